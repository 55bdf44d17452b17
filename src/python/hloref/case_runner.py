"""Runs a backend on a case directory. The commands hloref-xla and hloref-iree start here."""

import argparse
import sys
from pathlib import Path

import numpy as np

from hloref import backends
from hloref._arrays import Array
from hloref.backend_failures import as_failure
from hloref.cases import load_case
from hloref.errors import Error
from hloref.files import save_results

_REFUSED, _INVALID, _CRASHED = 1, 2, 134  # the last as a shell reports an abort


def read_case(folder: Path) -> tuple[str, list[Array]]:
    case = load_case(folder, with_results=False)
    return case.text, case.inputs


def _run(name: str, case: Path, folder: Path) -> int:
    save_results(folder, [])  # if this run fails, an earlier one must not pass in its place
    text, inputs = read_case(case)
    try:
        results = [np.asarray(result) for result in backends.BY_NAME[name](text, inputs)]
    except Exception as error:
        failure = as_failure(error)
        print(failure.message, file=sys.stderr)
        return _CRASHED if failure.kind == "crashed" else _REFUSED
    save_results(folder, results)
    return 0


def _main(name: str) -> int:
    parser = argparse.ArgumentParser(f"hloref-{name}", description=backends.BY_NAME[name].__doc__)
    parser.add_argument("case", metavar="CASE_DIR", type=Path, help="model.mlir, arg0.npy, ...")
    parser.add_argument("results", metavar="RESULT_DIR", type=Path, help="gets result0.npy, ...")
    arguments = parser.parse_args()
    try:
        return _run(name, arguments.case, arguments.results)
    except (Error, OSError) as error:
        print(f"hloref-{name}: error: {error}", file=sys.stderr)
        return _INVALID


def xla_main() -> int:
    return _main("xla")


def iree_main() -> int:
    return _main("iree")
