"""Runs JAX's own tests on the platform hloref, and those that fail on XLA's CPU too.

Outcomes are logged as they come, so the same command goes on where it was stopped. It fails if a
test that XLA passes fails here without a cause in upstream_failures.toml, or a target is missed.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).resolve().parent
FILES = """
    ann batching fft image lax lax_autodiff lax_control_flow lax_numpy lax_numpy_einsum
    lax_numpy_indexing lax_numpy_operators lax_numpy_reducers lax_numpy_setops lax_numpy_ufuncs
    lax_numpy_vectorize lax_scipy lax_scipy_sparse lax_scipy_special_functions lax_vmap lax_vmap_op
    linalg nn ode random random_lax scipy_fft scipy_interpolate scipy_ndimage scipy_optimize
    scipy_signal scipy_spatial scipy_stats
"""
LEAST_PASSING, MOST_SKIPPED = 0.996, 0.1
CAUSES = tomllib.loads((HERE / "upstream_failures.toml").read_text())["failure"]


def read(log):
    return {name: (status, message) for name, status, message in map(json.loads, log.open())}


def run(options, file, platform, wanted=None):
    """Gives each test's status and message. A crash costs one test and a new process."""
    bits = 64 if options.x64 else 32
    setting = f"jax-{version('jax')}-x{bits}-cases-{options.cases}-devices-{options.devices}"
    log = options.out / setting / f"{file}.{platform}.jsonl"
    log.parent.mkdir(parents=True, exist_ok=True)
    log.touch()
    finished = log.with_suffix(".finished")
    if options.retry and platform == "hloref":
        kept = [[name, *rest] for name, rest in read(log).items() if rest[0] != "failed"]
        if len(kept) < len(read(log)):
            log.write_text("".join(json.dumps(line) + "\n" for line in kept))
            finished.unlink(missing_ok=True)
    log.with_suffix(".wanted").write_text(json.dumps(wanted))
    environment = os.environ | {
        "JAX_PLATFORMS": platform,
        "JAX_ENABLE_X64": str(int(options.x64)),
        "JAX_NUM_GENERATED_CASES": str(options.cases),
        "JAX_NUM_CPU_DEVICES": str(options.devices),
        "HLOREF_DEVICES": str(options.devices),
        "PYTHONPATH": os.pathsep.join([str(HERE), os.environ.get("PYTHONPATH", str(HERE))]),
        "RECORDER_LOG": str(log),
        "RECORDER_WANTED": str(log.with_suffix(".wanted")),
    }
    # Without the checkout's conftest.py, which would put its own jax before the installed one.
    command = [sys.executable, "-m", "pytest", "-p", "upstream_recorder", "--noconftest"]
    command += ["-p", "no:cacheprovider", "-c", os.devnull, "--assert=plain", "--tb=short", "-q"]
    command += ["--capture=no", options.checkout / "tests" / f"{file}_test.py"]
    while not (finished.exists() if wanted is None else read(log).keys() >= set(wanted)):
        count = len(read(log))
        process = subprocess.run(command, env=environment, cwd=log.parent, capture_output=True)
        if len(read(log)) > count:
            if process.returncode in (0, 1) and re.search(rb" in [\d.]+s", process.stdout):
                finished.touch()
        elif process.returncode == 5 and count and wanted is None:  # Nothing was left.
            finished.touch()
        else:
            output = (process.stdout + process.stderr).decode(errors="replace")
            sys.exit(f"error: {file}_test.py did not run on {platform}:\n{output[-3000:]}")
    return read(log)


def cause_of(file, name):
    found = (c["cause"] for c in CAUSES if re.match(c["tests"], f"{file}::{name}", re.VERBOSE))
    return next(found, None)


def parse_options():
    parser = argparse.ArgumentParser(prog="./dev jax-tests", description=__doc__)
    parser.add_argument("checkout", type=Path, help="of JAX, at the tag of the installed version")
    parser.add_argument(
        "files", nargs="*", default=FILES.split(), help="such as lax, for lax_test.py"
    )
    parser.add_argument("--x64", action="store_true", help="enable 64-bit types")
    parser.add_argument("--cases", type=int, default=1, help="generated from each test")
    parser.add_argument("--devices", type=int, default=1)
    parser.add_argument("--retry", action="store_true", help="run the logged failures again")
    parser.add_argument("--out", type=Path, default="build/jax-tests", help="for the logs")
    options = parser.parse_intermixed_args()
    options.checkout, options.out = options.checkout.resolve(), options.out.resolve()
    if not (options.checkout / "tests/lax_test.py").is_file():
        parser.error(f"{options.checkout} is not a checkout of JAX")
    return options


def main():
    options = parse_options()
    print("| File | Pass | Fail | Fail on XLA too | Skip |\n|---|--:|--:|--:|--:|")
    rows, failures = [], {}
    for file in options.files:
        ours = run(options, file, "hloref")
        failed = [name for name, (status, _) in ours.items() if status == "failed"]
        theirs = run(options, file, "cpu", failed)
        only_ours = [name for name in failed if theirs[name][0] == "passed"]
        for name in only_ours:
            failures.setdefault(cause_of(file, name), []).append(f"{file}::{name}")
        passed, skipped = (
            sum(s == kind for s, _ in ours.values()) for kind in ("passed", "skipped")
        )
        rows.append([passed, len(only_ours), len(failed) - len(only_ours), skipped])
        print(f"| {file} | {' | '.join(map(str, rows[-1]))} |", flush=True)
    passed, failed, shared, skipped = totals = [sum(column) for column in zip(*rows, strict=True)]
    print(f"| All | {' | '.join(map(str, totals))} |")
    for cause, names in failures.items():
        print(f"\n{cause or f'The cause is unknown; see the logs in {options.out}.'}")
        print(*(f"    {name}" for name in names), sep="\n")
    passing, skipping = passed / max(passed + failed, 1), skipped / sum(totals)
    print(f"\n{passing:.2%} pass, leaving out the {shared} that XLA fails; {skipping:.1%} skip.")
    return None in failures or passing < LEAST_PASSING or skipping >= MOST_SKIPPED


if __name__ == "__main__":
    sys.exit(main())
