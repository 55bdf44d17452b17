"""Grades a backend against the suite. The command hloref-grade starts here."""

import argparse
import contextlib
import functools
import importlib
import json
import os
import shutil
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias, Unpack

from hloref import backends
from hloref._arrays import make_wrappable
from hloref.backend_failures import BackendError
from hloref.case_runner import read_case
from hloref.cases import allowances, suite
from hloref.comparison import CompareOptions, Comparison, compare, compare_with_case
from hloref.errors import BY_STATUS, Error, InvalidError
from hloref.files import save_failure, save_report, save_results
from hloref.isolation import Isolated, check_timeout, run_program

_BAR_WIDTH = 30

# From a case's folder to a folder of results.
_Runner: TypeAlias = Callable[[Path, Path], None]


def _with_progress(cases: list[Path]) -> Iterator[Path]:
    """Draws a bar on standard error, if that is a terminal."""
    is_shown = sys.stderr.isatty()
    try:
        for done, case in enumerate(cases):
            if is_shown:
                bar = ("#" * (_BAR_WIDTH * done // len(cases))).ljust(_BAR_WIDTH, "-")
                line = f"[{bar}] {done}/{len(cases)} {case}"
                print(f"\r{line:.79}\x1b[K", end="", file=sys.stderr, flush=True)
            yield case
    finally:
        if is_shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _run_case(run: _Runner, case: Path, folder: Path) -> None:
    save_results(folder, [])  # a backend may write nothing, and must not inherit an earlier answer
    try:
        run(case, folder)
    except BackendError as error:
        save_failure(folder, error.kind, error.message)


def _run_function(backend: Isolated, case: Path, folder: Path) -> None:
    results = backend(*read_case(case))
    try:
        tensors = [make_wrappable(result, i, False) for i, result in enumerate(results)]
    except InvalidError as error:
        message = error.message.replace("the input for argument", "result")
        raise BackendError("refused", message) from error
    save_results(folder, tensors)


def _backend_named(name: str) -> backends.Backend:
    if name in backends.BY_NAME:
        return backends.BY_NAME[name]
    module, _, function = name.partition(":")
    try:
        backend: backends.Backend = getattr(importlib.import_module(module), function)
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise InvalidError(
            f"{name!r} is not xla, iree, an executable or a MODULE:FUNCTION: {error}"
        ) from error
    return backend


@contextlib.contextmanager
def _runner(
    backend: backends.Backend | str | os.PathLike[str], timeout: float
) -> Iterator[_Runner]:
    if isinstance(backend, os.PathLike):
        backend = str(Path(backend).absolute())
    if isinstance(backend, str) and backend not in backends.BY_NAME and shutil.which(backend):
        check_timeout(timeout)
        yield functools.partial(run_program, backend, timeout=timeout)
        return
    with Isolated(
        _backend_named(backend) if isinstance(backend, str) else backend, timeout
    ) as safe:
        yield functools.partial(_run_function, safe)


def grade(
    backend: backends.Backend | str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    ops: Sequence[str] | None = None,
    types: Sequence[str] | None = None,
    timeout: float = 60,
    **options: Unpack[CompareOptions],
) -> Comparison:
    """Makes the suite in `folder`/golden, runs the backend on it in another process, and compares.

    The results go to `folder`/actual, and the report to report.html and report.json. `backend` is
    "xla", "iree", "MODULE:FUNCTION", a function that can be imported by name, or an executable that
    is run as PROGRAM CASE_DIR RESULT_DIR.

    Flushed subnormals count as a trait of the backend, and fail no case, unless `allow` has "none"
    or a tolerance is stated.
    """
    golden, actual = Path(folder, "golden"), Path(folder, "actual")
    allow = allowances(options.pop("allow", ()))
    compare(0, 0, **options)  # refuses bad options before the long part
    has_tolerance = any(options.get(name) is not None for name in ("ulp", "atol", "rtol"))
    if allow and has_tolerance:
        raise InvalidError("allow widens the error model, which a stated tolerance sets aside")
    with _runner(backend, timeout) as run:
        suite(golden, ops=ops, types=types, allow=allow)
        cases = sorted(path.parent.relative_to(golden) for path in golden.glob("*/*/model.mlir"))
        for case in _with_progress(cases):
            _run_case(run, golden / case, actual / case)
    is_strict = has_tolerance or any("none" in names for names in allow)
    comparison = compare_with_case(actual, golden, options, flushing_is_a_trait=not is_strict)
    save_report(Path(folder, "report.json"), "json", json.dumps(comparison.findings) + "\n")
    comparison.save_html(Path(folder, "report.html"))
    return comparison


def main() -> int:
    parser = argparse.ArgumentParser(
        "hloref-grade", description="Grade a backend on every element-wise op and type."
    )
    add = parser.add_argument
    add("backend", metavar="BACKEND", help="xla, iree, an executable, or MODULE:FUNCTION")
    add("--out", dest="folder", required=True, help="gets golden/, actual/ and report.html")
    add("--op", dest="ops", metavar="NAME", action="append", help="default: all")
    add("--type", dest="types", metavar="TYPE", action="append", help="default: all")
    add("--ulp", metavar="N", type=int, help="default: the error model")
    add(
        "--allow",
        metavar="A,B",
        action="append",
        default=[],
        help="widens the error model; with none, flushed subnormals fail",
    )
    add("--timeout", metavar="SECONDS", type=float, default=60, help="for one case; default: 60")
    arguments = parser.parse_args()
    for ending in signal.SIGHUP, signal.SIGTERM:  # as an exception, which ends the backend too
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    sys.path.append(str(Path.cwd()))  # for MODULE:FUNCTION
    try:
        comparison = grade(**vars(arguments))
    except Error as error:
        print(f"hloref-grade: error: {error}", file=sys.stderr)
        return next((status for status, kind in BY_STATUS.items() if isinstance(error, kind)), 2)
    except KeyboardInterrupt:
        return 130
    print(comparison)
    print(f"report: {Path(arguments.folder, 'report.html')}")
    return 0 if comparison.passed else 1
