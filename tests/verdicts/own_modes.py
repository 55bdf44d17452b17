"""Fuzzes hloref's own `blas` and `ordered` sums. They are right, so a finding is a false alarm.

Usage: own_modes.py [COUNT [SEED]]
"""

import sys
import tempfile
import time

import hloref

count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
seed = int(sys.argv[2]) if len(sys.argv) > 2 else 0
alarms = 0
for mode, allow in ("blas", ()), ("ordered", ["narrow-sums"]):

    def backend(text, inputs, mode=mode):
        return hloref.parse(text).run(*inputs, accumulate=mode, threads=1)

    start = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        found = hloref.fuzz(backend, folder, seed, count, allow=allow, threads=1)
    rate = count / (time.process_time() - start)
    print(f"{mode}: {len(found)} findings in {count} programs, {rate:.0f} a second", flush=True)
    for finding in found:
        print(finding.program, *finding.inputs, sep="\n", flush=True)
    alarms += len(found)
sys.exit(alarms > 0)
