"""Measures how often the error model fails a right backend, and how often it misses a fault.

Usage: rates.py [--seed N] [--faults N] [--iree] [--diverge] [NAME_OR_CASE_DIR...]

The programs are those of tests/jax/programs.py, on inputs from the seed, or case directories.
The right backends are XLA with and without its optimiser, and hloref's `ordered` and `blas` sums.
A fault makes every op of one name and result type slightly wrong. It counts if it is visible: in
some result, its root-mean-square error is over VISIBLE times that of every right backend.
"""

import argparse
import collections
import random
import sys
from pathlib import Path

import faults
import hloref
import jax
import numpy as np
from hloref.backends import iree, xla
from jax._src.interpreters import mlir
from jax.extend import backend as jax_backend
from jaxlib import _jax
from jaxlib.mlir import ir

sys.path.insert(0, str(Path(__file__).parents[1] / "jax"))
from programs import PROGRAMS

VISIBLE = 8
TARGETS = [
    "dot_general",
    "convolution",
    "reduce",
    "exponential",
    "log",
    "tanh",
    "rsqrt",
    "sqrt",
    "divide",
    "multiply",
    "add",
    "subtract",
    "erf",
    "erfc",
    "lgamma",
    "digamma",
    "zeta",
    "sine",
    "cosine",
]


def unoptimised_xla(text, inputs):
    cpu, options = jax_backend.get_backend(), jax_backend.get_compile_options(1, 1)
    options.env_option_overrides = [
        ("xla_backend_optimization_level", 0),
        ("xla_allow_excess_precision", False),
    ]
    executable = cpu.compile_and_load(text, _jax.DeviceList((cpu.devices()[0],)), options)
    with jax.enable_x64(True):
        return [np.asarray(r) for r in executable.execute([jax.device_put(a) for a in inputs])]


def load(name, seed):
    if name not in PROGRAMS:
        case = hloref.load_case(name, with_results=False)
        return case.text, case.inputs
    program = PROGRAMS[name](np.random.default_rng(seed))
    with jax.enable_x64(program.x64):
        text = jax.jit(program.function, keep_unused=True).lower(*program.arguments).as_text()
        leaves = jax.tree.leaves(program.arguments)
        return text, [np.asarray(jax.numpy.asarray(leaf)) for leaf in leaves]


def sites(text):
    with mlir.make_ir_context():
        module = ir.Module.parse(text)
        types = [
            (op.operation.name, op.results[0].type)
            for op in faults.ops_in(module.operation)
            if op.operation.name.partition(".")[2] in TARGETS and len(op.results) == 1
        ]
        return sorted(
            {
                (name, str(t))
                for name, t in types
                if str(t.element_type) in faults.FLOATS and 0 not in t.shape
            }
        )


def errors(results, case):
    """Over the elements that are not left open."""
    sizes = []
    for actual, golden, marks in zip(results, case.expected, case.unspecified, strict=True):
        counts = np.isfinite(golden.astype(complex)) & (True if marks is None else ~marks)
        difference = (actual.astype(complex) - golden.astype(complex))[counts]
        sizes.append(np.sqrt(np.mean(np.abs(difference) ** 2)) if difference.size else 0)
    return np.array(sizes)


def judge(name, options, record):
    text, inputs = load(name, options.seed)
    module = hloref.parse(text)
    try:
        case = module.golden(*inputs)
    except hloref.InvalidError as error:
        print(f"{name}: refused: {error}"[:120], flush=True)
        return
    right = {"xla": xla(text, inputs), "xla -O0": unoptimised_xla(text, inputs)}
    is_narrow = "f16" in text or "f8E" in text
    for mode in ["blas"] if is_narrow else ["ordered", "blas"]:
        right[mode] = module.run(*inputs, accumulate=mode)
    noise = np.max([errors(results, case) for results in right.values()], axis=0)
    for label, results in right.items():
        comparison = hloref.compare(results, case)
        record("right runs pass", comparison.passed, f"{name}: {label}\n{comparison}")
    if options.iree:
        try:
            bounds = module.golden(*inputs, allow="narrow-sums") if is_narrow else case
            comparison = hloref.compare(iree(text, inputs), bounds)
            record("IREE passes", comparison.passed, f"{name}\n{comparison}")
        except hloref.BackendError as error:
            print(f"{name}: IREE {error.kind}", flush=True)
    if options.diverge:
        record(
            "right runs pass", not module.first_divergence(*inputs, backend=xla), f"{name}: diverge"
        )
    plans = [
        (s, f) for s in sites(text) for f in (faults.biased, faults.narrowed, faults.last_element)
    ]
    chosen = random.Random(f"{options.seed} {Path(name).name}").sample(
        plans, min(options.faults, len(plans))
    )
    for (op, result_type), fault in chosen:
        backend, what = (
            faults.backend(op, fault, result_type),
            f"{name}: {fault.__name__} {op} {result_type}",
        )
        results = backend(text, inputs)
        if not np.all(errors(results, case) <= VISIBLE * noise):
            record(
                "visible faults fail", not hloref.compare(results, case, explain=False).passed, what
            )
            if options.diverge:
                found = module.first_divergence(*inputs, backend=backend)
                record(
                    "are blamed rightly",
                    bool(found) and found.op == op,
                    f"{what}; got {found and found.op}",
                )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("programs", nargs="*", default=list(PROGRAMS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--faults", type=int, default=6, help="for each program")
    parser.add_argument("--iree", action="store_true")
    parser.add_argument("--diverge", action="store_true")
    options = parser.parse_args()
    tally = collections.defaultdict(list)

    def record(claim, holds, what):
        tally[claim].append(holds)
        if not holds:
            print(f"not true that {claim}: {what}"[:1500], flush=True)

    for name in options.programs:
        judge(name, options, record)
    for claim, verdicts in tally.items():
        print(f"{sum(verdicts)} of {len(verdicts)} {claim}")


if __name__ == "__main__":
    main()
