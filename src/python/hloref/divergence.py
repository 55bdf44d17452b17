"""The first op that a backend gets wrong."""

import contextlib
import dataclasses
import functools
import os
from collections.abc import Callable, Sequence
from typing import Any, Literal, Unpack

from hloref import _core
from hloref._arrays import Array, make_wrappable
from hloref._inputs import in_order
from hloref.backend_failures import as_failure
from hloref.base import ModuleBase
from hloref.cases import CaseMethods, save_with_actual, settings_of
from hloref.errors import InvalidError
from hloref.isolation import Isolated
from hloref.options import RunOptions, context_for

# As hloref_outcome numbers them.
_OUTCOMES = {"ran": 0, "refused": 1, "crashed": 2, "timeout": 3, "malformed": 4}


@dataclasses.dataclass(frozen=True, eq=False)
class Divergence:
    """An op that a backend gets wrong or cannot run. `op` is "" for the whole program.

    `program` is the reproducer. It starts at `first_line`, which is before `line` if the fault
    takes several ops to show. `failures` holds the other ops that the backend could not run.
    """

    kind: Literal["wrong", "refused", "crashed", "timeout", "malformed"]
    op: str
    line: int
    location: str
    within: str
    message: str
    first_line: int
    program: str = dataclasses.field(repr=False)
    inputs: list[Array] = dataclasses.field(repr=False)
    expected: list[Array] = dataclasses.field(repr=False)
    actual: list[Array] = dataclasses.field(repr=False)
    tolerance: dict[str, Any] = dataclasses.field(repr=False)
    options: RunOptions = dataclasses.field(repr=False)
    failures: tuple["Divergence", ...] = ()

    def __str__(self) -> str:
        place = f"line {self.line}: {self.op}" if self.op else "the whole program"
        lines = [f"{place}: {self.kind}", self.message]
        lines += [f"from {self.location}"] if self.location else []
        lines += [f"in {self.within}"] if self.within else []
        return "\n  ".join(lines)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the reproducer as a case directory, with the backend's results in `actual`."""
        module = CaseMethods(self.program.encode(errors="surrogateescape"), "<reproducer>")
        case = module.golden(*self.inputs, **self.tolerance, **self.options)
        save_with_actual(case, self.actual, folder)


def _divergence(row: tuple[Any, ...], options: RunOptions) -> Divergence:
    words, text, *data = row
    fields: list[Any] = [*words, text.decode(errors="surrogateescape"), *data, options]
    return Divergence(*fields)


def _checked_results(results: Any, count: int) -> tuple[Array, ...]:
    if not isinstance(results, Sequence):
        raise InvalidError(f"it returned a {type(results).__name__}, not a list of arrays")
    if len(results) != count:
        raise InvalidError(f"it returned {len(results)} results for {count}")
    try:
        return tuple(make_wrappable(result, i, True) for i, result in enumerate(results))
    except InvalidError as error:
        raise InvalidError(error.message.replace("the input for argument", "result")) from error


def _ask(
    backend: Any, text: bytes, inputs: list[Array], count: int
) -> tuple[int, bytes, tuple[Array, ...]]:
    def failure(kind: str, message: str) -> tuple[int, bytes, tuple[Array, ...]]:
        return _OUTCOMES[kind], message.replace("\0", " ").encode(errors="replace"), ()

    try:
        results = backend(text.decode(errors="surrogateescape"), inputs)
    except Exception as error:
        problem = as_failure(error)
        return failure(problem.kind, problem.message)
    try:
        return _OUTCOMES["ran"], b"", _checked_results(results, count)
    except InvalidError as error:
        return failure("malformed", error.message)


class DivergenceMethods(ModuleBase):
    def first_divergence(
        self,
        *arrays: Any,
        backend: Callable[[str, list[Array]], Sequence[Any]],
        ulp: int = 4,
        atol: float = 0,
        rtol: float = 0,
        timeout: float | None = None,
        function: str | None = None,
        **options: Unpack[RunOptions],
    ) -> Divergence | None:
        """The first op with a wrong value, or else the first that `backend` cannot run, or None.

        `backend(text, inputs)` runs the `main` of parts of the program. Each op is recomputed from
        the backend's own operands, and may be off by `ulp`, or by atol + rtol * abs(right value).
        With a `timeout` in seconds, the backend runs in another process (see Isolated), so that it
        may crash or hang too.
        """
        if not callable(backend):
            raise InvalidError(f"backend must be callable, not {backend!r}")
        bounds = settings_of(ulp=ulp, atol=atol, rtol=rtol)
        with contextlib.ExitStack() as stack:
            if timeout is not None:
                backend = stack.enter_context(Isolated(backend, timeout))
            ask, context = functools.partial(_ask, backend), context_for(options)
            found = self._function(function)
            rows = _core.diverge(found, context, in_order(found, arrays), ask, bounds)
        findings = [_divergence(row, options) for row in rows]
        if not findings:
            return None
        first = findings.pop(-1 if findings[-1].kind == "wrong" else 0)
        return dataclasses.replace(first, failures=tuple(findings))
