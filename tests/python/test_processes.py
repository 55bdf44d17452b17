"""Threads, signals, fork and Dask. Each script has a process to itself, without JAX's threads."""

import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
PRELUDE = '''
import os, signal, sys, threading, time
import hloref, numpy as np

SQUARE = hloref.parse("""func.func @main(%x: tensor<?xi32>) -> tensor<?xi32> {
  %y = stablehlo.multiply %x, %x : tensor<?xi32>
  return %y : tensor<?xi32> }""")
ENDLESS = hloref.parse("""
func.func @loop() -> tensor<i1> {
  %true = stablehlo.constant dense<true> : tensor<i1>
  %r = stablehlo.while(%b = %true) : tensor<i1>
  cond { stablehlo.return %b : tensor<i1> } do { stablehlo.return %b : tensor<i1> }
  return %r : tensor<i1>
}
func.func @grid() -> tensor<i1> {
  %r:2 = "interpreter.run_parallel"() {programs = [[@loop], [@loop]]}
      : () -> (tensor<i1>, tensor<i1>)
  return %r#0 : tensor<i1>
}
func.func @product(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %y = stablehlo.dot_general %x, %x, contracting_dims = [1] x [1]
      : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}""")

def squares_are_right(offset):
    x = np.arange(offset, offset + 1_000_000, dtype=np.int32)
    return bool((SQUARE.run(x, threads=3)[0] == x * x).all())
'''


def output_of(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("function", ["loop", "grid", "product"])
def test_ctrl_c_stops_a_run(function):
    """The signal comes from another Python thread, which could not run if the GIL were held."""
    script = f"""
signal.signal(signal.SIGINT, signal.default_int_handler)
# A view of little memory, whose product would take many minutes.
long = np.lib.stride_tricks.sliding_window_view(np.ones(1 << 17, np.float32), 100_000)
threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    ENDLESS.run(*[long[:16_000]] * {function == "product"}, function="{function}")
except KeyboardInterrupt:
    print("interrupted", squares_are_right(0))
"""
    assert output_of("-c", PRELUDE + script) == "interrupted True"


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_ends_grading_and_the_backend(tmp_path, number, status):
    program = tmp_path / "backend"
    program.write_text(f"#!/bin/sh\necho $$ >{tmp_path}/id; kill -{number:d} $PPID; exec sleep 600")
    program.chmod(0o755)
    script = "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    script += "import hloref.grading; sys.exit(hloref.grading.main())"
    words = [program, f"--out={tmp_path}/out", "--op=sine", "--type=f8E4M3FN"]
    assert subprocess.call([sys.executable, "-c", PRELUDE + script, *words]) == status
    assert not Path("/proc", (tmp_path / "id").read_text().strip()).exists()


def test_a_run_goes_on_after_a_handler_that_returns():
    script = """
ticks = []
def tick(*_):
    ticks.append(squares_are_right(0))
    if len(ticks) == 3:
        raise TimeoutError
    signal.setitimer(signal.ITIMER_REAL, 0.1)
signal.signal(signal.SIGALRM, tick)
signal.setitimer(signal.ITIMER_REAL, 0.1)
try:
    ENDLESS.run(function="loop")
except TimeoutError:
    print(ticks)
"""
    assert output_of("-c", PRELUDE + script) == "[True, True, True]"


def test_threads_share_a_module():
    script = """
from concurrent.futures import ThreadPoolExecutor
print(all(ThreadPoolExecutor(4).map(squares_are_right, range(24))))
"""
    assert output_of("-c", PRELUDE + script) == "True"


def test_fork_while_another_thread_is_running():
    script = """
def keep_busy():
    while squares_are_right(0):
        pass
assert squares_are_right(0)
threading.Thread(target=keep_busy, daemon=True).start()
for offset in range(10):
    child = os.fork()
    if not child:
        os._exit(not squares_are_right(offset))
    print(os.waitpid(child, 0)[1], end="")
"""
    assert output_of("-c", PRELUDE + script) == "0" * 10


def test_the_dask_example_on_a_local_cluster():
    """The oracle is NumPy in f64, rounded to f32 after each op."""
    start, end = np.float32([0.25, 0.5]).view(np.int32)
    x = np.arange(start, end, dtype=np.int32).view(np.float32)
    power = np.exp(2 * x.astype(np.float64)).astype(np.float32)
    exact = np.tanh(x.astype(np.float64)).astype(np.float32)
    errors = np.abs(exact.view(np.int32) - ((power - 1) / (power + 1)).view(np.int32))

    printed = output_of(EXAMPLES / "dask_sweep.py", "--low=0.25", "--high=0.5")
    assert printed.startswith(f"worst error: {errors.max()} ULP, at x = ")
    assert float.fromhex(printed.split()[-1]) in x[errors == errors.max()]


def test_a_campaign_on_a_local_dask_cluster(tmp_path):
    script = """if __name__ == "__main__":
    import sys, hloref
    from distributed import Client

    def backend(text, inputs):
        return hloref.parse(text.replace("stablehlo.floor", "stablehlo.ceil")).run(*inputs)

    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        executor = client.get_executor()
        found = hloref.fuzz(backend, sys.argv[1], 0, 12, None, executor, ops="floor", types="f32")
    print(*(finding.cause for finding in found))
    """
    (tmp_path / "campaign.py").write_text(script)
    assert output_of(tmp_path / "campaign.py", tmp_path / "out") == "wrong: floor (float)"
