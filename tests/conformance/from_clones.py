"""Runs the conformance suites on clones of openxla/stablehlo and tensorflow/mlir-hlo.

It reads the tests at the commits in sources.toml, whatever is checked out, and changes no clone.
Run it with build/test-venv/bin/python, after `./dev test`.
"""

import argparse
import io
import os
import shlex
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from run import SUITES

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
SOURCES = tomllib.loads((HERE / "sources.toml").read_text(encoding="utf-8"))
ARTIFACTS = "stablehlo/tests/vhlo"


def files_at(clone: Path, commit: str, path: str, names: list[str]) -> Iterator[tuple[Path, bytes]]:
    """Those with these names below `path`, or else all. Their paths are relative to it."""
    done = subprocess.run(
        ["git", "-C", clone, "archive", f"{commit}:{path}", *names],
        capture_output=True,
        check=False,
    )
    if done.returncode:
        fetch = shlex.join(["git", "-C", str(clone), "fetch", "origin", commit])
        sys.exit(
            f"cannot read {path} from {clone}: {done.stderr.decode(errors='replace').strip()}\n"
            f"If that is the right repository, but shallow or old, run: {fetch}"
        )
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        for member in archive:
            if member.isfile():
                yield Path(member.name), archive.extractfile(member).read()


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def gather(repository: str, clone: Path, folder: Path) -> None:
    for source in SOURCES[repository]:
        names = [f"{name}.mlir" for name in source.get("names", "").split()]
        for path, data in files_at(clone, source["commit"], source["path"], names):
            if path.suffix == ".mlir":
                write(folder / "corpus" / repository / source["folder"] / path, data)


def passes(script: str, *arguments: str | Path) -> bool:
    print(f"== {script}", flush=True)
    environment = os.environ | {"PYTHONPATH": str(BUILD / "python")}
    command = [sys.executable, HERE / script, *arguments]
    return subprocess.run(command, env=environment, check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stablehlo", type=Path, help="a clone of openxla/stablehlo")
    parser.add_argument("mlir_hlo", type=Path, nargs="?", help="a clone of tensorflow/mlir-hlo")
    parser.add_argument("--jobs", default=str(os.cpu_count()), help="processes at a time")
    parser.add_argument("--known", action="store_true", help="print known differences too")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        gather("stablehlo", options.stablehlo, folder)
        if options.mlir_hlo:
            gather("mlir-hlo", options.mlir_hlo, folder)
        else:
            print("NOT RUN: MLIR-HLO's tests, since no clone of it was named")
        commit = SOURCES["stablehlo"][0]["commit"]
        for path, data in files_at(options.stablehlo, commit, ARTIFACTS, []):
            write(folder / "artifacts" / path, data)

        suites = [name for name, suite in SUITES.items() if any(suite.cases(folder))]
        flags = ["--jobs", options.jobs, *(["--known"] if options.known else [])]
        verdicts = [
            passes("run.py", BUILD / "hloref", folder, *suites, *flags),
            passes("evidence.py", folder),
            passes("binary_formats.py", "--artifacts", folder / "artifacts"),
        ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
