"""Names the compiler pass that changed a program's values."""

import dataclasses
import os
from collections.abc import Iterable
from typing import Any, Literal, Unpack

from hloref import _core
from hloref._inputs import with_names
from hloref.cases import allowances, settings_of
from hloref.files import PathLike, encode_path
from hloref.options import RunOptions, context_for

Verdict = Literal["not run", "reference", "agrees", "differs"]
# As hloref_stage_verdict numbers them.
_VERDICTS: tuple[Verdict, ...] = ("not run", "reference", "agrees", "differs")


@dataclasses.dataclass(frozen=True)
class Stage:
    """A module as it was after one pass. `details` says why it was not run, or how it differs."""

    module: str
    place: str
    pass_name: str
    verdict: Verdict
    details: str


@dataclasses.dataclass(frozen=True, repr=False)
class Passes:
    """The verdicts on all stages. It prints as the command's report."""

    stages: list[Stage]
    report: str

    @property
    def culprit(self) -> Stage | None:
        """The first stage that differs."""
        return next((stage for stage in self.stages if stage.verdict == "differs"), None)

    def __repr__(self) -> str:
        return self.report.rstrip()


def judge_passes(
    dumps: PathLike | Iterable[PathLike],
    *arrays: Any,
    module: str | None = None,
    function: str | None = None,
    seed: int = 0,
    mark: str = "disputed",
    allow: str | Iterable[str] = (),
    ulp: int | None = None,
    atol: float | None = None,
    rtol: float | None = None,
    **options: Unpack[RunOptions],
) -> Passes:
    """Runs each stage in a folder or a log of dumps and judges it, as `hloref passes` does.

    `arrays` are some of the inputs, as for `run`, and the rest are made up. It raises an error if
    it could compare nothing.
    """
    paths = [dumps] if isinstance(dumps, str) or not isinstance(dumps, Iterable) else dumps
    inputs = list(with_names(arrays))
    stages, report = _core.judge_passes(
        tuple(encode_path(path) for path in paths),
        module,
        function,
        tuple(name for name, _ in inputs),
        tuple(array for _, array in inputs),
        settings_of(seed=seed, mark=mark, allow=allowances(allow), ulp=ulp, atol=atol, rtol=rtol),
        context_for(options),
    )
    text = os.fsdecode
    return Passes(
        [
            Stage(text(owner), text(place), text(name), _VERDICTS[verdict], text(details))
            for owner, place, name, verdict, details in stages
        ],
        report,
    )
