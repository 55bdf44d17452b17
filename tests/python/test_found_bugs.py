"""Confirms the reproducers in data/bugs. Each oracle follows the specification, without hloref."""

import math
from pathlib import Path

import hloref
import numpy as np
import pytest

BUGS = Path(__file__).parents[2] / "data/bugs"


def dynamic_slice(x, starts, sizes):
    starts = [
        min(max(int(s), 0), n - size) for s, n, size in zip(starts, x.shape, sizes, strict=True)
    ]
    return x[tuple(slice(s, s + size) for s, size in zip(starts, sizes, strict=True))]


def loop_of_no_turns(x):
    for _ in range(4, 2, 3):
        x = np.zeros_like(x)
    return x


def unsigned_countdown(_):
    i = 2
    while i > 0:
        i -= 1
    return i


def scatter_shared_input(indices, updates, x, _):
    """The second result, which only the second updates may change."""
    x = x.copy()
    for window, (first, last) in enumerate(indices):
        for offset in range(2):
            if first + offset < 2 and last < 1:
                x[first + offset, 0, last] = updates[offset, window, 0, 0]
    return x


def complex_clamp(x, high, low):
    def parts(z):
        return z.real, z.imag

    return [min(max(x[0], low[()], key=parts), high[0], key=parts)]


def trigamma(x, order):
    """The sum of 1 / (x + k)^2, with an integral for its tail."""
    assert order == 1
    x, terms = float(x[0]), 10**4
    return [math.fsum((x + k) ** -2 for k in range(terms)) + 1 / (x + terms - 0.5)]


def negative_convolution_padding(x):
    padded = np.pad(x[:, 1:], [(0, 0), (0, 1), (0, 0)])
    return np.einsum("bsf,osf->bo", padded, x)[..., None]


def scatter_i8_index(x, index, update):
    x = x.copy()
    x[index[0], index[1], 0, index[2]] = update[0, 0]
    return x


ORACLES = {
    "xla/loop_of_no_turns": loop_of_no_turns,
    "xla/unsigned_countdown": unsigned_countdown,
    "xla/nested_slices": lambda x, i, j: dynamic_slice(dynamic_slice(x, [i], [3]), [j], [1]),
    "xla/unsigned_slice_index": lambda x: dynamic_slice(x, [65535], [1]),
    "xla/leading_zeros": lambda: [32 - (-2 % 2**32).bit_length()],
    "xla/scatter_shared_input": scatter_shared_input,
    "xla/integer_power": lambda exponent, base: pow(int(base), int(exponent), 2**64),
    "xla/round_f8": lambda: [math.floor(1.0 + 0.5)],
    "xla/grouped_convolution": lambda x, kernel: x.reshape(8, 1, 1) * kernel,
    "xla/complex_clamp": complex_clamp,
    "xla/polygamma": trigamma,
    "xla/negative_convolution_padding": negative_convolution_padding,
    "xla/zeta": lambda s, q: [math.fsum((q.item() + k) ** -s.item() for k in range(9))],
    "xla/scatter_i8_index": scatter_i8_index,
    "xla/maximum_i2": lambda x: np.maximum([0, -1], x.astype(int)),
    "iree/negative_i8_index": lambda x, j, i: dynamic_slice(x, [i, j], [1, 1]),
    "iree/two_pads": lambda x, value: np.insert(x, 1, value, axis=0)[:, :-1],
    "iree/reduce_of_constant": lambda x: np.ones_like(x).sum(axis=2),
    "iree/top_k_ties": lambda x: np.argsort(-x, kind="stable")[:1],
    "iree/boolean_add": lambda x: np.logical_or(x, x),
}


def test_each_reproducer_has_an_oracle_and_is_in_the_manual():
    assert {f"{case.parent.name}/{case.name}" for case in BUGS.glob("*/*/")} == set(ORACLES)
    manual = (BUGS.parents[1] / "docs/fuzzing.md").read_text()
    assert [name for name in ORACLES if name not in manual] == []


@pytest.mark.parametrize("name", ORACLES)
def test_hloref_is_right_and_the_compiler_was_wrong(name):
    """The fault is in the last result."""
    case = hloref.load_case(BUGS / name)
    right = np.array(ORACLES[name](*case.inputs), complex)
    for results in case.expected, hloref.parse(case.text).run(*case.inputs):
        np.testing.assert_allclose(results[-1].astype(complex), right, rtol=1e-7, strict=True)
    path = BUGS / name / f"actual/result{len(case.expected) - 1}.npy"
    given = np.load(path).view(case.expected[-1].dtype)
    assert not np.allclose(given.astype(complex), right, rtol=0.01, equal_nan=True)
    assert not hloref.compare(path.parent, case).passed
