"""Times hloref beside its peers, and prints the tables of docs/performance.md.

A ratio is the fastest peer's time over hloref's, so above 1 hloref is ahead.
"""

import argparse
import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import awkward
import elementwise
import jax
import jax_platform
import models
import processes
import programs
import timing

TABLES = {
    "memory": elementwise.memory_bound,
    "f32": elementwise.f32,
    "f64": elementwise.f64,
    "bf16": elementwise.bf16,
    "variants": elementwise.variants,
    "models": models.small,
    "full": models.full,
    "kinds": models.kinds,
    "peers": models.other_runtimes(programs.full_size),
    "kinds-peers": models.other_runtimes(programs.other_kinds),
    "jax-calls": jax_platform.small_calls,
    "jax-models": jax_platform.whole_models(programs.small),
    "jax-full": jax_platform.whole_models(programs.full_size),
    "growth": models.growth,
    "awkward": awkward.awkward_data,
    "dot": models.large_dot,
    "call": elementwise.scalar_call,
    "start": processes.start_up,
    "peak": processes.peak_memory,
    "full-peak": processes.peak_memory_of_models,
}

HELD_TO_AVX2 = {
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Haswell",
}


def cpu_name():
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{found[1] if found else os.uname().machine}, {len(os.sched_getaffinity(0))} CPUs"


def main():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TABLES)}; default: all")
    parser.add_argument("--only", default="", metavar="REGEX", help="only the rows that match")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--isa", choices=["avx2"], help="hold hloref and its peers to it")
    parser.add_argument(
        "--peer-seconds",
        type=int,
        default=120,
        help="what IREE or ONNX Runtime may take over one model, compiling included",
    )
    options = parser.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"there is no table named {unknown.pop()}")
    if options.isa:
        timing.SETTINGS["isa"] = options.isa
        if not HELD_TO_AVX2.items() <= os.environ.items():  # They are read on import.
            os.execve(sys.executable, sys.orig_argv, os.environ | HELD_TO_AVX2)

    jax.config.update("jax_platforms", "cpu,hloref")
    jax.config.update("jax_enable_x64", True)
    info = subprocess.check_output([processes.COMMAND, "info"], text=True)
    options.isas = next(line for line in info.splitlines() if "available" in line).split()
    print(info, *(f"{p}: {version(p)}\n" for p in ("jaxlib", "numpy", "numexpr", "scipy")), sep="")
    for name in options.tables or TABLES:
        TABLES[name](options)
        print(f"\nMeasured on {cpu_name()}{', held to AVX2' if options.isa else ''}.")


if __name__ == "__main__":
    main()
