"""Measurements that need a process of their own."""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from programs import full_size, lowered
from timing import SETTINGS, print_table, race
from workloads import CHAIN, MEMORY_BOUND

HERE = Path(__file__).parent
COMMAND = shutil.which("hloref")


@contextmanager
def saved(text, arrays):
    """Gives a folder with the program and its inputs, and the command's arguments for them."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "model.mlir").write_text(text)
        arguments = [folder / "model.mlir"]
        for index, array in enumerate(arrays):
            np.save(folder / f"arg{index}.npy", array)
            arguments += ["--input", folder / f"arg{index}.npy"]
        yield folder, arguments


def seconds_from_c(text, arrays):
    with saved(text, arrays) as (_, arguments):
        arguments += [f"--{name}={value}" for name, value in SETTINGS.items()]
        output = subprocess.check_output([COMMAND, "bench", "--json", *arguments])
    return json.loads(output)["steady_run_seconds"]


def official_seconds(text, arrays):
    """None if the official interpreter cannot run the program."""
    if "chlo." in text:
        return None
    with saved(text, arrays) as (folder, _):
        run = subprocess.run([sys.executable, HERE / "official.py", folder], capture_output=True)
    return None if run.returncode else float(run.stdout)


def spawn_and_wait(arguments):
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    _, status = os.waitpid(os.posix_spawn(arguments[0], arguments, {}, file_actions=quiet), 0)
    assert status == 0, arguments


def start_up(options):
    """The empty program links what the command links, which leaves out OpenBLAS."""
    workload = MEMORY_BOUND[0]
    arrays = workload.arrays(16, np.float32)
    headers = subprocess.check_output(["objdump", "-p", COMMAND], text=True).splitlines()
    libraries = [f"-l:{line.split()[1]}" for line in headers if "NEEDED" in line]
    with saved(workload.text(arrays), arrays) as (folder, arguments):
        empty = folder / "empty"
        build = ["cc", "-xc", "-", "-o", empty, "-Wl,--no-as-needed", *libraries]
        subprocess.run(build, input=b"int main(void) { return 0; }", check=True)
        seconds = race(
            {
                "hloref": lambda: spawn_and_wait([COMMAND, "run", *arguments]),
                "empty": lambda: spawn_and_wait([empty]),
            },
            options.rounds,
        )
    ours, theirs = seconds["hloref"], seconds["empty"]
    print_table(
        "Start to exit, ms",
        ["Program", "hloref", "Empty C program", "hloref over empty"],
        [["add, 4 x 4", 1e3 * ours, 1e3 * theirs, ours / theirs]],
    )


# A child starts with its parent's peak, so a small process must be the parent.
PEAK_OF_CHILD = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def peak_memory(_options):
    def row(workload, power):
        arrays = workload.arrays(1 << power, np.float32)
        with saved(workload.text(arrays), arrays) as (folder, arguments):
            run = [COMMAND, "run", *arguments, "--output", folder / "result.npy"]
            peak = int(subprocess.check_output([sys.executable, "-Sc", PEAK_OF_CHILD, *run]))
            data = sum(path.stat().st_size for path in folder.glob("*.npy"))
        return [f"{workload.name}, 2^{power}", data / 2**20, peak / 2**10]

    print_table(
        "Peak memory, MiB",
        ["Program", "Inputs and results", "Peak"],
        (row(workload, power) for workload in (MEMORY_BOUND[0], CHAIN) for power in (22, 25)),
    )


# Writing 5 to clear_refs starts the peak afresh.
GROWTH_OF_A_RUN = r"""
import hloref, pathlib, pickle, re, sys
def kib(key):
    return int(re.search(key + r":\s*(\d+)", pathlib.Path("/proc/self/status").read_text())[1])
text, arrays = pickle.load(sys.stdin.buffer)
pathlib.Path("/proc/self/clear_refs").write_text("5")
before = kib("VmRSS")
results = hloref.parse(text).run(*arrays)
print(sum(result.nbytes for result in results), 1024 * (kib("VmHWM") - before))"""


def peak_memory_of_models(options):
    def row(name):
        text, arrays = lowered(name)
        command = [sys.executable, "-c", GROWTH_OF_A_RUN]
        output = subprocess.check_output(command, input=pickle.dumps((text, arrays)))
        results, growth = map(int, output.split())
        inputs = sum(array.nbytes for array in arrays)
        return [name, inputs / 2**20, results / 2**20, (growth - results) / 2**20]

    print_table(
        "Peak memory of models, MiB",
        ["Model", "Inputs", "Results", "All else, at the peak"],
        (row(name) for name in full_size.MODELS if re.search(options.only, name)),
    )
