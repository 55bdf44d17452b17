"""Loops of small ops, and tiles that follow rows, against NumPy and the literal evaluator."""

import hloref
import jax
import jax.numpy as jnp
import ml_dtypes
import numpy as np
import pytest
from jax import lax


def parsed(function, *arrays):
    return hloref.parse(jax.jit(function).lower(*arrays).as_text())


def assert_same_bits(actual, expected):
    assert [a.tobytes() for a in actual] == [e.tobytes() for e in expected]


CHANGES = [
    lambda x, y: jnp.roll(x, 3, 1) - y,
    lambda x, y: jnp.pad(x, ((1, 0), (0, 2)), constant_values=1)[:-1, 2:],
    lambda x, y: lax.pad(x, y[0, 0], ((0, 0, 0), (-1, 1, 1)))[:, : x.shape[1]],
    lambda x, y: x[::-1] * 3 + y[:1],
    lambda x, y: x.T.reshape(x.shape),
    lambda x, y: jnp.where(x < y, x, y[:, :1]),
    lambda x, y: jnp.concatenate([x[:, 1::2], y[:, ::2]], 1),
    lambda x, y: (jnp.sin(x.astype(np.float32)) * 9).astype(x.dtype),
    lambda x, y: x + jnp.arange(x.shape[1]).astype(x.dtype) * y[-1, -1],
    lambda x, y: jnp.maximum(x, y.max(0)),
    lambda x, y: lax.cond(x[0, 0] < y[0, 1], lambda: x - y, lambda: y[::-1]),
    lambda x, y: y,
]


@pytest.mark.parametrize("seed", range(24))
def test_a_loop_of_small_ops_has_the_literal_bits(seed):
    random = np.random.default_rng(seed)
    dtype = [np.float32, ml_dtypes.bfloat16, np.int8, np.int32][seed % 4]
    shape = [(1, 2), (2, 16), (5, 7), (3, 100), (16, 32), (2, 260)][seed // 4]
    chosen = random.integers(len(CHANGES), size=30)

    def turn(_, values):
        for index in chosen:
            values = values[1], CHANGES[index](*values)
        return values

    x, y = (9 * random.normal(size=(2, *shape))).astype(dtype)
    module = parsed(lambda *values: lax.fori_loop(0, 3, turn, values), x, y)
    inputs = np.asfortranarray(x), y
    assert_same_bits(module.run(*inputs), module.run(*inputs, accumulate="ordered"))


def test_max_steps_stops_a_loop_of_small_ops():
    x = np.ones(8, np.float32)
    module = parsed(lambda x: lax.while_loop(lambda x: x[0] > 0, lambda x: x[::-1] + 1, x), x)
    with pytest.raises(hloref.Error, match="1000 steps"):
        module.run(x, max_steps=1000)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("width", [64, 255, 256, 300, 1024, 1061, 2500])
def test_rows_columns_and_windows_are_read_where_they_lie(width, threads):
    def function(x, row, column):
        window = x[1:, 3:]
        return window + column, window * row - column, ((window + 1)[::-1] + column)[::-1] < row

    random = np.random.default_rng(width)
    shapes = (151, width + 3), (width,), (150, 1)
    arrays = [random.integers(-99, 99, shape).astype(np.float32) for shape in shapes]
    assert_same_bits(parsed(function, *arrays).run(*arrays, threads=threads), function(*arrays))
    assert_same_bits(
        parsed(
            lambda x, c: x[:, ::-1].reshape(-1).reshape(x.shape) + c[0] + x[:, :1], *arrays[::2]
        ).run(*arrays[::2], threads=threads),
        [arrays[0][:, ::-1] + arrays[2][0] + arrays[0][:, :1]],
    )


@pytest.mark.parametrize("isa", ["generic", None])
def test_a_rotation_is_two_shifts(isa):
    x = np.random.default_rng(0).integers(0, 1 << 32, (36, 36), np.uint32)
    left, right = np.meshgrid(*[np.uint32([*range(34), 1 << 31, (1 << 32) - 1])] * 2)

    def function(x, left, right):
        return x << left | x >> right, (x << left[0, 5] | x >> right[27, 0]) ^ x

    results = parsed(function, x, left, right).run(x, left, right, isa=isa)
    assert_same_bits(results, function(x, left, right))


def test_a_table_after_a_sum_has_the_literal_bits():
    random = np.random.default_rng(0)
    x, bias = (random.normal(size=shape).astype(ml_dtypes.bfloat16) for shape in ((512, 512), 512))
    module = parsed(lambda x, bias: jax.nn.gelu(x + bias, approximate=False), x, bias)
    assert_same_bits(module.run(x, bias), module.run(x, bias, accumulate="ordered"))
