"""Inputs that a run may overwrite."""

import gc
import weakref

import hloref
import jax
import numpy as np
import pytest
from jax import lax


def parsed(function, *arrays):
    return hloref.parse(jax.jit(function).lower(*arrays).as_text())


def write_row(cache, row, place):
    return lax.dynamic_update_slice(cache, row[None], (place, np.int32(0)))


ROW, PLACE = np.ones(64, np.float32), np.int32(1)
WRITE_ROW = parsed(write_row, np.zeros((8, 64), np.float32), ROW, PLACE)
WRITTEN = np.float32(np.arange(8) == 1)[:, None] * ROW


def test_a_donated_cache_is_updated_where_it_lies():
    cache = np.zeros((8, 64), np.float32)
    first, address = weakref.ref(cache), cache.ctypes.data
    for place in range(8):
        (cache,) = WRITE_ROW.run(cache, place * ROW, np.int32(place), donate=[cache])
        gc.collect(0)
        assert cache.ctypes.data == address
        assert cache.base is first()
    np.testing.assert_array_equal(cache, np.arange(8)[:, None] * ROW)


@pytest.mark.parametrize("kind", ["read-only", "Fortran", "big-endian", "kept", "overlapping"])
def test_an_array_that_is_unfit_is_left_alone(kind):
    cache = np.zeros(
        (8, 64), ">f4" if kind == "big-endian" else "f4", "F" if kind == "Fortran" else "C"
    )
    cache[7] = 1
    cache.flags.writeable = kind != "read-only"
    cache = hloref.keep(cache) if kind == "kept" else cache
    row = cache[7] if kind == "overlapping" else ROW
    (result,) = WRITE_ROW.run(cache, row, PLACE, donate=[cache])
    np.testing.assert_array_equal(result[:7], WRITTEN[:7])
    assert not cache[:7].any()
    assert not np.shares_memory(result, cache)


def test_results_share_no_memory_with_each_other():
    def function(x, y):
        return x, x, x[1:], y[:200] + 1

    x, y = np.arange(600, dtype=np.int32).reshape(2, 300)
    expected = [array.copy() for array in function(x, y)]
    results = parsed(function, x, y).run(x, y, donate=[x, y])
    for index, result in enumerate(results):
        np.testing.assert_array_equal(result, expected[index])
        assert not any(np.shares_memory(result, other) for other in results[:index])


def test_only_inputs_can_be_donated():
    with pytest.raises(hloref.InvalidError, match="among the inputs"):
        WRITE_ROW.run(WRITTEN, ROW, PLACE, donate=[0])
