"""Judges XLA, IREE and three planted faults on DistilGPT-2, and measures what a verdict costs.

Usage: distilgpt2.py [--type T]... [--text N] [--no-diverge]

It downloads the model, and needs JAX, IREE, huggingface_hub, safetensors and tokenizers.
"""

import argparse
import sys
import time

import faults
import gpt2
import hloref
import jax
import ml_dtypes
import numpy as np
from hloref.backends import iree, xla

TYPES = {"f32": np.float32, "bf16": ml_dtypes.bfloat16, "f16": np.float16}
FAULTS = {
    "tanh 2% off": ("stablehlo.tanh", faults.scaled(1.02)),
    "dot operands cut to 3 bits": ("stablehlo.dot_general", faults.coarse_operands(3)),
    "mask off by one": ("stablehlo.compare", faults.strict_comparison),
}


class Timed:
    """A backend that counts the CPU time that it takes."""

    def __init__(self, backend):
        self.backend, self.seconds = backend, 0.0

    def __call__(self, text, inputs):
        results, seconds = timed(lambda: self.backend(text, inputs))
        self.seconds += seconds
        return results


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def judge(type_name, text, diverges):
    arguments = gpt2.load(TYPES[type_name], text)
    inputs = jax.tree.leaves(arguments)
    module = hloref.parse(jax.jit(gpt2.logits).lower(*arguments).as_text())
    run = min(timed(lambda: module.run(*inputs, threads=1))[1] for _ in range(3))
    case, seconds = timed(lambda: module.golden(*inputs, threads=1))
    print(
        f"{type_name}: a run takes {run:.2f} s on one thread, and golden {seconds / run:.0f} runs"
    )
    rows = [
        ("XLA", None, xla, ()),
        ("IREE", None, iree, () if type_name == "f32" else ["narrow-sums"]),
    ]
    rows += [(name, op, faults.backend(op, fault), ()) for name, (op, fault) in FAULTS.items()]
    for name, op, backend, allow in rows:
        bounds = module.golden(*inputs, allow=allow) if allow else case
        comparison = hloref.compare(backend(module.text, inputs), bounds, explain=False)
        (result,) = comparison.results
        ratios = ", ".join(f"{key} {value:.2g}" for key, value in result["over_bound"].items())
        line = f"  {' '.join([name, *allow])}: {result['status']} "
        line += f"({ratios}; {result['unjudged']} not judged)"
        is_right = comparison.passed == (op is None)
        if diverges and backend is not iree:
            clock = Timed(backend)
            found, seconds = timed(
                lambda b=clock: module.first_divergence(*inputs, backend=b, threads=1)
            )
            own_runs = (seconds - clock.seconds) / run
            line += f"; diverge blames {found and found.op} in {own_runs:.0f} runs"
            is_right &= (found and found.op) == op
        print(line + ("" if is_right else "  WRONG"), flush=True)
        yield is_right


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--type", action="append", choices=TYPES)
    parser.add_argument("--text", type=int, default=0, choices=range(len(gpt2.TEXTS)))
    parser.add_argument("--no-diverge", action="store_true")
    options = parser.parse_args()
    verdicts = [
        v for t in options.type or TYPES for v in judge(t, options.text, not options.no_diverge)
    ]
    print(f"{sum(verdicts)} passed, {len(verdicts) - sum(verdicts)} failed")
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
