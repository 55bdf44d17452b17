"""Holds hloref to jaxlib's verdict on any folder of .mlir files, such as another project's tests.

A part that jaxlib parses and verifies must run, or be refused as unsupported (exit 3) or as past
a limit (exit 4). It must not be called invalid (exit 2), and no part may crash hloref. A part
with checks is run, and must pass them. Files without StableHLO, MHLO or CHLO are left out.
"""

import argparse
import json
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import parts
from cases import Hloref

FAULTS = ("called invalid", "crashed", "failed a check")
CHECK = re.compile(r"^[^/\n]*\bcheck\.(expect_|eq\b)", re.MULTILINE)


def uses_hlo(path: Path) -> bool:
    return path.is_file() and bool(re.search(rb"(stable|m|c)hlo\.", path.read_bytes()))


def parses_in_jaxlib(text: str) -> bool:
    from jax._src.interpreters import mlir  # noqa: PLC0415 - only the child process loads jaxlib
    from jaxlib.mlir import ir  # noqa: PLC0415

    try:
        ir.Module.parse(text, mlir.make_ir_context())
    except (ir.MLIRError, UnicodeError):
        return False
    return True


class Jaxlib:
    """Asks in a child process, since jaxlib aborts on some programs."""

    def __init__(self) -> None:
        self.child = ProcessPoolExecutor(1)

    def accepts(self, text: str) -> bool:
        try:
            return self.child.submit(parses_in_jaxlib, text).result()
        except BrokenProcessPool:
            self.child = ProcessPoolExecutor(1)
            return False


def judge(hloref: Hloref, part: parts.Part, is_valid: bool) -> tuple[str, str]:
    """The outcome, and what hloref said."""
    text = part.in_place()
    reply = hloref("inspect", "-", stdin=text)
    lacking = reply.stdout.partition("Unsupported:\n")[2].strip()
    if reply.status == 0 and lacking != "none":
        return "unsupported", lacking.splitlines()[0]
    if reply.status == 0 and CHECK.search(text):
        reply = hloref("check", "-", stdin=text)
        if reply.status == 0:
            return "passed its checks", ""
    outcomes = {
        0: "can run",
        1: "failed a check",
        2: "called invalid" if is_valid else "refused by both",
        3: "unsupported",
        4: "past a limit",
    }
    return outcomes.get(reply.status, "crashed"), reply.complaint() if reply.status else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hloref", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--verdicts", type=Path, help="keep jaxlib's verdicts in this JSON file")
    parser.add_argument("--all", action="store_true", help="list every part, not only the faults")
    options = parser.parse_args()
    hloref, jaxlib = Hloref(options.hloref.resolve()), Jaxlib()
    has_verdicts = options.verdicts and options.verdicts.exists()
    verdicts: dict[str, bool] = json.loads(options.verdicts.read_text()) if has_verdicts else {}

    fault_count = 0
    for folder in options.folders:
        counts: Counter[tuple[str, str]] = Counter()
        for path in sorted(filter(uses_hlo, folder.rglob("*.mlir"))):
            for part in parts.split(path):
                name = f"{path}:{part.first_line}"
                if name not in verdicts:
                    verdicts[name] = jaxlib.accepts(part.text)
                outcome, message = judge(hloref, part, verdicts[name])
                side = "jaxlib accepts" if verdicts[name] else "jaxlib refuses"
                counts[side, outcome] += 1
                fault_count += outcome in FAULTS
                if options.all or outcome in FAULTS:
                    print(f"{name}: {side}; {outcome}: {message}")
        for (side, outcome), count in sorted(counts.items()):
            print(f"{folder}: {side}, {outcome}: {count}")
    if options.verdicts:
        options.verdicts.write_text(json.dumps(verdicts))
    return 1 if fault_count else 0


if __name__ == "__main__":
    sys.exit(main())
