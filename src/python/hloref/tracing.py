"""Every intermediate tensor of a run."""

from dataclasses import dataclass
from typing import Any, Literal, Unpack

from hloref import _core
from hloref._arrays import Array
from hloref.base import ModuleBase
from hloref.errors import InvalidError
from hloref.options import RunOptions, context_for


@dataclass(frozen=True, eq=False)
class TracedValue:
    """One result of one execution of an op.

    `location` comes from the op's loc(...), and `within` names the calls and loop iterations
    around it. Either may be empty.
    """

    op: str
    line: int
    location: str
    within: str
    result: int
    value: Array


class TraceMethods(ModuleBase):
    def trace(
        self,
        *arrays: Any,
        function: str | None = None,
        stop_at: Literal["nan", "nonfinite"] | None = None,
        **options: Unpack[RunOptions],
    ) -> list[TracedValue]:
        """Runs op by op, and gives every result in the order of the run.

        With `stop_at`, raises CheckError at the first such value that is an input, is computed or
        is returned.
        """
        if stop_at not in (None, "nan", "nonfinite"):
            raise InvalidError(f"stop_at must be 'nan' or 'nonfinite', not {stop_at!r}")
        steps: list[tuple[str, int, str, str, int, Array]] = []
        found = self._function(function)
        _core.trace(found, context_for(options), self._inputs(function, arrays), stop_at, steps)
        return [TracedValue(*step) for step in steps]
