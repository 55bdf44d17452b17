"""The op that a backend gets wrong."""

import contextlib
import dataclasses
import functools
import json
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack

from hloref import _core
from hloref._arrays import Array, make_wrappable
from hloref.backend_failures import as_failure
from hloref.base import ModuleBase
from hloref.cases import Case, allowances, save_with_actual, settings_of
from hloref.errors import InvalidError
from hloref.files import save_report
from hloref.isolation import Isolated
from hloref.options import RunOptions, context_for

# As hloref_outcome numbers them.
_OUTCOMES = {"ran": 0, "refused": 1, "crashed": 2, "timeout": 3, "malformed": 4}


@dataclasses.dataclass(frozen=True)
class Excess:
    """The ops of one name and element type that exceed their bounds, by one of the worst.

    `effect` is the error that they cause in the results, over the results' bounds.
    """

    op: str
    line: int
    location: str
    within: str
    count: int
    over_bound: float
    effect: float


@dataclasses.dataclass(frozen=True, eq=False)
class Divergence:
    """An op that a backend gets wrong or cannot run. `op` is "" for the whole program.

    `program` is the reproducer. It starts at `first_line`, which is before `line` if the fault
    takes several ops to show. `failures` holds the other ops that the backend could not run,
    and `excesses` all that exceed their bounds, by their effect on the results.
    """

    kind: Literal["wrong", "overflow", "refused", "crashed", "timeout", "malformed"]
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
    unjudged: int = 0  # elements of the reproducer's results
    excesses: tuple[Excess, ...] = ()
    # Of a campaign's finding: what it is grouped by, its case directory, and how often it was met.
    cause: str = ""
    folder: Path | None = None
    programs: int = 1
    _settings: tuple[tuple[bytes, bytes], ...] = dataclasses.field(default=(), repr=False)
    _json: str = dataclasses.field(default="{}", repr=False)
    _page: str = dataclasses.field(default="", repr=False)

    @property
    def growth(self) -> list[dict[str, Any]]:
        """Each checked op's own error, and the error that has built up there."""
        cases = json.loads(self._json).get("cases", [])
        return [point for case in cases for point in case["growth"]]

    def __str__(self) -> str:
        place = f"line {self.line}: {self.op}" if self.op else "the whole program"
        lines = [f"{place}: {self.kind}", self.message]
        lines += [f"from {self.location}"] if self.location else []
        lines += [f"in {self.within}"] if self.within else []
        lines += [
            f"also over its bound: line {other.line}: {other.op}, with effect {other.effect:.3g}"
            for other in self.excesses
            if (other.op, other.line) != (self.op, self.line)
        ]
        return "\n  ".join(lines)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the reproducer as a case directory, with the backend's results in `actual`."""
        module = ModuleBase(self.program.encode(errors="surrogateescape"), "<reproducer>")
        function, context = module._function(None), context_for(self.options)
        handle = _core.make_reproducer(function, context, tuple(self.inputs), self._settings)
        save_with_actual(Case(handle), self.actual, folder)

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Writes one self-contained page, on the program's results and the error's growth."""
        save_report(path, "html", self._page)


def divergence_of(row: tuple[Any, ...], options: RunOptions, **search: Any) -> Divergence:
    words, text, *data, unjudged, settings = row
    fields: list[Any] = [*words, text.decode(errors="surrogateescape"), *data, options]
    divergence = Divergence(*fields)
    return dataclasses.replace(divergence, unjudged=unjudged, _settings=settings, **search)


def check_backend(backend: object) -> None:
    if not callable(backend):
        raise InvalidError(f"backend must be callable, not {backend!r}")


def _checked_results(results: Any, count: int) -> tuple[Array, ...]:
    if not isinstance(results, Sequence):
        raise InvalidError(f"it returned a {type(results).__name__}, not a list of arrays")
    if len(results) != count:
        raise InvalidError(f"it returned {len(results)} results for {count}")
    try:
        return tuple(make_wrappable(result, i, True) for i, result in enumerate(results))
    except InvalidError as error:
        raise InvalidError(error.message.replace("the input for argument", "result")) from error


def ask_backend(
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
        allow: str | Iterable[str] = (),
        mark: str | None = None,
        ulp: int | None = None,
        atol: float | None = None,
        rtol: float | None = None,
        timeout: float | None = None,
        function: str | None = None,
        **options: Unpack[RunOptions],
    ) -> Divergence | None:
        """The op to blame for wrong results, or else the first that `backend` cannot run, or None.

        `backend(text, inputs)` runs the `main` of parts of the program. The error model judges the
        results, and each op from the backend's own operands. If a tolerance is stated, the first op
        is blamed that is off by more than `ulp`, which is then 4 by default, and by more than
        atol + rtol * abs(right value). With a `timeout` in seconds, the backend runs in another
        process (see Isolated), so that it may crash or hang too.
        """
        check_backend(backend)
        settings = settings_of(allow=allowances(allow), mark=mark, ulp=ulp, atol=atol, rtol=rtol)
        with contextlib.ExitStack() as stack:
            if timeout is not None:
                backend = stack.enter_context(Isolated(backend, timeout))
            ask, context = functools.partial(ask_backend, backend), context_for(options)
            found = self._function(function)
            inputs = self._inputs(function, arrays)
            rows, over, text, page = _core.diverge(found, context, inputs, ask, settings)
        findings = [divergence_of(row, options, _json=text, _page=page) for row in rows]
        if not findings:
            return None
        first = findings.pop(-1 if findings[-1].kind == "wrong" else 0)
        excesses = tuple(Excess(*row) for row in over)
        return dataclasses.replace(first, failures=tuple(findings), excesses=excesses)
