#!/usr/bin/env python3
"""Runs the conformance suites. Fails on an unlisted difference, and on a stale entry.

from_clones.py gathers the tests for it from clones of their repositories.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import inference
import known
import mhlo_interpreter
import rewrites
import self_checking
import verifier
from cases import Hloref, Suite

MODULES = (self_checking, verifier, mhlo_interpreter, inference, rewrites)
SUITES = {suite.name: suite for module in MODULES for suite in module.SUITES}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hloref", type=Path, help="the command to test")
    parser.add_argument("shared", type=Path, help="the folder that holds corpus/ and cases/")
    parser.add_argument("suites", nargs="*", metavar="suite", help=f"of: {', '.join(SUITES)}")
    parser.add_argument("--grep", default="", metavar="TEXT", help="only cases with it in the name")
    parser.add_argument("--jobs", type=int, default=1, help="processes at a time (default 1)")
    parser.add_argument("--known", action="store_true", help="print known differences too")
    options = parser.parse_intermixed_args()
    if unknown := [name for name in options.suites if name not in SUITES]:
        parser.error(f"no suite {unknown[0]}; choose from {', '.join(SUITES)}")
    if not options.hloref.is_file():
        parser.error(f"{options.hloref} is not a file")
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    return options


def has_repository_of(case_name: str, shared: Path) -> bool:
    """Some suites draw on two repositories, and a user may have only one."""
    return shared.joinpath(*Path(case_name).parts[:2]).is_dir()


def run_suite(
    suite: Suite, reasons: dict[str, str], options: argparse.Namespace
) -> tuple[int, int]:
    """Prints the suite's differences and its figure. Returns the counts of cases and of faults."""
    every_case = list(suite.cases(options.shared))
    cases = [case for case in every_case if options.grep in case.name]
    hloref = Hloref(options.hloref.resolve())
    faults = [
        f"STALE {name}: no such case"
        for name in reasons.keys() - {case.name for case in every_case}
        if has_repository_of(name, options.shared)
    ]
    if not every_case:
        faults.append(f"EMPTY: no case found below {options.shared}")
    agreed = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        differences = list(pool.map(lambda case: case.judge(hloref), cases))
    for case, difference in zip(cases, differences, strict=True):
        if difference is None:
            agreed += 1
            if case.name in reasons:
                faults.append(f"STALE {case.name}: listed as a known difference, but agrees")
        elif case.name not in reasons:
            faults.append(f"FAIL {case.name}: {difference}")
        elif options.known:
            print(f"  KNOWN {case.name}: {difference} ({reasons[case.name]})")
    for fault in faults:
        print(f"  {fault}")
    if cases:
        print(f"{suite.name}: {agreed} of {len(cases)} ({agreed / len(cases):.1%})", flush=True)
    return len(cases), len(faults)


def main() -> int:
    options = parse_arguments()
    reasons = known.load()
    if unknown := reasons.keys() - SUITES.keys():
        sys.exit(f"{known.LIST}: no suite {min(unknown)}")
    counts = [run_suite(SUITES[name], reasons[name], options) for name in options.suites or SUITES]
    cases, faults = (sum(column) for column in zip(*counts, strict=True))
    print(f"{cases} cases, {faults} unexpected")
    return 0 if cases and not faults else 1


if __name__ == "__main__":
    sys.exit(main())
