"""Finds a backend's bugs with random programs, and reduces failing cases."""

import concurrent.futures
import contextlib
import dataclasses
import functools
import os
import sys
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from typing import Any, Unpack

from hloref import _core
from hloref.backends import Backend
from hloref.cases import Case, allowances, load_case, selection, settings_of
from hloref.divergence import Divergence, ask_backend, check_backend, divergence_of
from hloref.errors import InvalidError
from hloref.files import PathLike, encode_path
from hloref.isolation import Isolated
from hloref.options import RunOptions, context_for


@dataclasses.dataclass(frozen=True)
class Progress:
    """A campaign's counts, which include those from before it was resumed."""

    count: int  # of the programs that it is to run
    done: int
    refused: int
    unjudged: int  # because hloref itself met a limit
    requests: int  # runs of the backend
    findings: int

    def __str__(self) -> str:
        return (
            f"{self.done}/{self.count} programs, {self.refused} refused, {self.findings} findings"
        )


def _finding(diagnosis: "_core.Diagnosis", options: RunOptions, **group: Any) -> Divergence | None:
    rows, _, text, page = diagnosis
    return divergence_of(rows[0], options, _json=text, _page=page, **group) if rows else None


@contextlib.contextmanager
def _supervised(backend: Backend, timeout: float | None) -> Iterator[Backend]:
    if timeout is None:
        yield backend
    else:
        with Isolated(backend, timeout) as isolated:
            yield isolated


def reduce(
    case: Case | PathLike,
    backend: Backend,
    *,
    allow: str | Iterable[str] = (),
    mark: str | None = None,
    timeout: float | None = None,
    **options: Unpack[RunOptions],
) -> Divergence | None:
    """The least program and inputs on which `backend` fails as on `case`, or None if it passes.

    With a `timeout` in seconds, the backend runs in another process, and may crash or hang too.
    """
    check_backend(backend)
    golden = case if isinstance(case, Case) else load_case(case)
    settings = settings_of(allow=allowances(allow), mark=mark)
    with _supervised(backend, timeout) as supervised:
        ask = functools.partial(ask_backend, supervised)
        return _finding(_core.reduce(golden._handle, context_for(options), ask, settings), options)


def _run_task(task: str, backend: Backend, options: RunOptions) -> str:
    return _core.run_task(task, context_for(options), functools.partial(ask_backend, backend))


# A compiler takes long to start, so each of an executor's threads keeps its process. That ends with
# the thread, or at the first task of another campaign.
_worker = threading.local()


def _run_on_worker(
    task: str, backend: Backend, options: RunOptions, timeout: float | None, campaign_id: str
) -> str:
    if timeout is not None and getattr(_worker, "campaign_id", None) != campaign_id:
        _worker.backend, _worker.campaign_id = Isolated(backend, timeout), campaign_id
    return _run_task(task, backend if timeout is None else _worker.backend, options)


def _answers_from(
    executor: concurrent.futures.Executor,
    run: Callable[[str], str],
    next_task: Callable[[], str | None],
    most_open: int,
) -> Generator[str, None, None]:
    """Hands out tasks only as answers come, so that each profits from what has been learnt."""
    running: set[concurrent.futures.Future[str]] = set()
    try:
        while True:
            while len(running) < most_open and (task := next_task()) is not None:
                running.add(executor.submit(run, task))
            if not running:
                return
            done, running = concurrent.futures.wait(running, return_when="FIRST_COMPLETED")
            yield from (future.result() for future in done)
    finally:
        for future in running:
            future.cancel()


class _TerminalLine:
    """Shows the progress on a terminal, once the campaign has taken half a second."""

    def __init__(self) -> None:
        self._is_shown = bool(sys.stderr and sys.stderr.isatty()) and os.getenv("TERM") != "dumb"
        self._due = time.monotonic() + 0.5
        self._is_drawn = False

    def __call__(self, progress: Progress) -> None:
        if self._is_shown and time.monotonic() >= self._due:
            print(f"\rfuzz: {progress}\033[K", end="", file=sys.stderr, flush=True)
            self._due, self._is_drawn = time.monotonic() + 0.1, True

    def close(self) -> None:
        if self._is_drawn:
            print("\r\033[K", end="", file=sys.stderr, flush=True)


def _findings(
    campaign: "_core.Campaign", folder: PathLike, options: RunOptions
) -> list[Divergence]:
    groups = [_core.campaign_group(campaign, i) for i in range(_core.count_campaign(campaign)[5])]
    found = [
        _finding(diagnosis, options, folder=Path(folder, name), cause=cause, programs=programs)
        for diagnosis, name, cause, programs in groups
    ]
    return [finding for finding in found if finding is not None]


def fuzz(
    backend: Backend,
    folder: PathLike,
    seed: int = 0,
    count: int = 1000,
    stop_after: int | None = None,
    executor: concurrent.futures.Executor | None = None,
    *,
    ops: str | Iterable[str] | None = None,
    types: str | Iterable[str] | None = None,
    allow: str | Iterable[str] = (),
    mark: str | None = None,
    timeout: float | None = None,
    open_tasks: int = 32,
    progress: Callable[[Progress], object] | None = None,
    **options: Unpack[RunOptions],
) -> list[Divergence]:
    """Runs `backend` on `count` random programs, and gives a reproducer for each cause of failure.

    The findings are saved in `folder` as they come, and a campaign that is there already is
    resumed. With a `timeout` in seconds, the backend runs in another process, and may crash or hang
    too. An `executor` gets up to `open_tasks` programs at a time. `progress` is called after each
    program; by default a line on the terminal shows it.
    """
    check_backend(backend)
    if executor is not None and not isinstance(executor, concurrent.futures.Executor):
        raise InvalidError(
            "executor must be a concurrent.futures.Executor, such as the result of "
            f"a Dask client's get_executor(), not {executor!r}"
        )
    if not isinstance(open_tasks, int) or open_tasks < 1:
        raise InvalidError(f"open_tasks must be at least 1, not {open_tasks!r}")
    settings = settings_of(
        seed=seed,
        count=count,
        stop_after=stop_after,
        op=selection(ops),
        type=selection(types),
        allow=allowances(allow),
        mark=mark,
    )
    with contextlib.ExitStack() as stack:
        supervised = stack.enter_context(_supervised(backend, timeout))
        campaign = _core.open_campaign(encode_path(folder), context_for(options), settings)
        stack.callback(_core.save_campaign, campaign)
        show = progress or stack.enter_context(contextlib.closing(_TerminalLine()))
        next_task = functools.partial(_core.next_task, campaign)
        if executor is None:
            answers = (_run_task(task, supervised, options) for task in iter(next_task, None))
        else:
            run = functools.partial(
                _run_on_worker,
                backend=backend,
                options=options,
                timeout=timeout,
                campaign_id=uuid.uuid4().hex,
            )
            answers = _answers_from(executor, run, next_task, open_tasks)
        for answer in stack.enter_context(contextlib.closing(answers)):
            _core.take_answer(campaign, answer)
            *counts, has_enough = _core.count_campaign(campaign)
            show(Progress(*counts))
            if has_enough:
                break
    return _findings(campaign, folder, options)
