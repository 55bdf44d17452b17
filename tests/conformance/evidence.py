"""Checks, with mpmath and NumPy, the reason for each known difference in value.

usage: evidence.py SHARED, with the hloref package importable

An entry of known_differences.toml names its check in `evidence`.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

import hloref
import known
import mpmath
import numpy as np

mpmath.mp.prec = 200


@dataclass
class Outcome:
    """What a file of the corpus holds, and what hloref makes of it."""

    name: str
    text: str
    inputs: list
    expected: np.ndarray
    ours: np.ndarray


def outcome_of(path, accumulate):
    text = path.read_text(encoding="utf-8")
    module = hloref.parse(re.sub(r"^.*@check\..*$", "", text, flags=re.MULTILINE))
    is_testdata = "@inputs" in text
    inputs = module.run(function="inputs" if is_testdata else "samples")
    if is_testdata:
        ours = module.run(accumulate=accumulate)[0]
    else:
        kind = re.search(r"tensor<\d+xcomplex<f\d+>>", text)[0]
        ours = hloref.parse(f"""func.func @main(%z: {kind}) -> {kind} {{
            %r = stablehlo.exponential %z : {kind}
            return %r : {kind} }}""").run(*inputs)[0]
    return Outcome(path.stem, text, inputs, module.run(function="expected")[0], ours)


def exactly(array):
    return np.frompyfunc(mpmath.mpmathify, 1, 1)(array.astype(np.complex128).astype(object))


def in_long_double(array):
    return array.astype(np.clongdouble if np.iscomplexobj(array) else np.longdouble)


def each(function):
    return lambda *arrays: np.frompyfunc(function, len(arrays), 1)(*arrays)


def dilated_depthwise_convolution(signal, kernel):
    group = len(kernel) // signal.shape[1]
    taps = np.lib.stride_tricks.sliding_window_view(signal, 5, axis=2)[..., ::2]
    return (np.repeat(taps, group, axis=1) * kernel[None]).sum(axis=3)


def window_sums(image):
    return np.lib.stride_tricks.sliding_window_view(image, (2, 2)).sum(axis=(2, 3))


def padded_window_sums(image):
    padded = np.pad(image, ((0, 1), (0, 1)))
    return np.lib.stride_tricks.sliding_window_view(padded, (3, 3))[::2, ::2].sum(axis=(2, 3))


def solve_upper_from_right(a, b):
    x = b.copy()
    for j in range(a.shape[-1]):
        x[..., j] = (b[..., j] - (x[..., :j] * a[:, None, :j, j]).sum(axis=2)) / a[:, None, j, j]
    return x


# By the start of the file's name: what the program stands for, in exact arithmetic.
MEANINGS = {
    "conv_general_dilated": dilated_depthwise_convolution,
    "cosh": each(mpmath.cosh),
    "cumprod": lambda x: np.cumprod(x, axis=0),
    "cumsum": lambda x: np.cumsum(x, axis=0),
    "dot_general": np.dot,
    "pow": each(mpmath.power),
    "reduce_window_add_float32": padded_window_sums,
    "reduce_window_add_float64": window_sums,
    "sin_": each(mpmath.sin),
    "sinh": each(mpmath.sinh),
    "triangular_solve": solve_upper_from_right,
}


def is_nearer(outcome, truth, widen):
    is_nonzero = truth != 0

    def mean_error(values):
        return float(abs((widen(values) - truth)[is_nonzero] / truth[is_nonzero]).mean())

    ours, theirs = mean_error(outcome.ours), mean_error(outcome.expected)
    return ours < theirs, f"mean relative error {ours:.2g}, the file's {theirs:.2g}"


def nearer(outcome):
    meaning = next(f for start, f in MEANINGS.items() if outcome.name.startswith(start))
    return is_nearer(outcome, meaning(*map(exactly, outcome.inputs)), exactly)


def nearer_transform(outcome):
    kind, lengths = re.search(r"type = +(\w+), length = \[(.*?)\]", outcome.text).groups()
    shape = [int(length) for length in lengths.split(",")]
    transform = getattr(np.fft, f"{kind.lower()}n")
    truth = transform(in_long_double(outcome.inputs[0]), shape, range(-len(shape), 0))
    return is_nearer(outcome, truth, in_long_double)


def left_fold(outcome):
    lhs, rhs = (array.astype(outcome.ours.dtype) for array in outcome.inputs)
    total = np.zeros_like(outcome.ours)
    for k in range(len(rhs)):
        total = total + lhs[:, k, None] * rhs[k]
    return np.array_equal(total, outcome.ours), "NumPy's left fold in the result type"


def equal_but_for_nan(outcome):
    holds = np.isnan(outcome.expected).any() and np.array_equal(
        outcome.ours, outcome.expected, equal_nan=True
    )
    return holds, "equal, with NaN in the same places"


def annex_g(outcome):
    (z,) = outcome.inputs
    differs = np.isnan(outcome.ours.real) != np.isnan(outcome.expected.real)
    with np.errstate(all="ignore"):
        in_c = np.exp(z[differs])
    holds = (
        differs.any()
        and np.isinf(z[differs].real).all()
        and np.array_equal(abs(in_c.real), abs(outcome.ours[differs].real), equal_nan=True)
    )
    return holds, f"C's cexp agrees on the {differs.sum()} infinite inputs that differ"


CHECKS = {
    check.__name__: check
    for check in (nearer, nearer_transform, left_fold, equal_but_for_nan, annex_g)
}


def main(shared):
    verdicts = []
    for entry in known.entries():
        for suite in entry["suites"] if "evidence" in entry else []:
            for case in entry["cases"]:
                accumulate = "ordered" if suite.endswith("-ordered") else "exact"
                holds, finding = CHECKS[entry["evidence"]](outcome_of(shared / case, accumulate))
                print(f"{'ok' if holds else 'FAIL'} {Path(case).name}, {accumulate}: {finding}")
                verdicts.append(holds)
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
