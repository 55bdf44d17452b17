"""Inference and rewrites."""

from typing import Self

from hloref import _core
from hloref.base import ModuleBase, encode


def _entry(function: str | None, input_types: tuple[str, ...]) -> tuple[bytes | None, ...]:
    name = None if function is None else encode("function", function)
    return name, *(encode("an input type", text) for text in input_types)


class InferenceMethods(ModuleBase):
    def infer(self, *input_types: str, function: str | None = None) -> list[tuple[int, str]]:
        """The line and the most precise provable type of each op result.

        `input_types` are spelled as in MLIR: one for each argument in the text, or none.
        """
        lines = _core.infer(self._handle, _entry(function, input_types)).splitlines()
        return [(int(number), text) for number, text in (line.split("\t", 1) for line in lines)]

    def rewrite(
        self,
        *input_types: str,
        function: str | None = None,
        refine: bool = False,
        expand_broadcasts: bool = False,
        fold: bool = False,
        reify_shapes: bool = False,
        lower_shapes: bool = False,
    ) -> Self:
        """A module in today's spelling, after the chosen rewrites. Input types imply `refine`."""
        in_order_of_bits = refine, expand_broadcasts, fold, reify_shapes, lower_shapes
        bits = sum(1 << bit for bit, is_chosen in enumerate(in_order_of_bits) if is_chosen)
        handle = _core.rewrite(self._handle, _entry(function, input_types), bits)
        return type(self)(handle, f"{self._name} (rewritten)")
