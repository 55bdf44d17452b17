"""Inputs that stay from run to run."""

import hloref
import ml_dtypes
import numpy as np
import pytest

DOT = """
!x = tensor<24x64xf32>
!w = tensor<64x64xf32>
func.func @main(%x: !x, %w: !w) -> (!x, !w) {
  %r = stablehlo.dot %x, %w : (!x, !w) -> !x
  %n = stablehlo.negate %w : !w
  return %r, %n : !x, !w
}"""


def integers(*shape):
    return np.random.default_rng(0).integers(-9, 10, shape).astype(np.float32)


@pytest.mark.parametrize("budget", [None, 0, "1M"])
def test_kept_weights_and_their_views_give_the_same_results(budget):
    module, x, w = hloref.parse(DOT), integers(24, 64), integers(64, 64)
    kept = hloref.keep(w)
    for _ in range(3):
        for given, plain in (kept, w), (kept.T, w.T), (kept[::-1], w[::-1]):
            product, negated = module.run(x, given, max_packed=budget)
            np.testing.assert_array_equal(product, x @ plain)
            np.testing.assert_array_equal(negated, -plain)


@pytest.mark.parametrize("shape", [(), (0, 3), (5, 40)])
def test_a_kept_array_is_a_copy_that_cannot_be_written(shape):
    original = np.ones(shape, ml_dtypes.bfloat16)
    kept = hloref.keep(original)
    original[...] = 2
    assert (kept.shape, kept.dtype) == (shape, original.dtype)
    assert (kept == 1).all()
    with pytest.raises(ValueError, match="WRITEABLE"):
        kept.setflags(write=True)


def test_a_run_uses_the_kept_tensor_itself():
    kept = hloref.keep(integers(64, 64))
    assert np.shares_memory(hloref.keep(kept), kept)
    assert not np.shares_memory(hloref.keep(kept.T), kept)
    kept.shape = (32, 128)
    assert hloref.keep(kept).shape == (32, 128)


def test_what_is_no_tensor_is_refused():
    with pytest.raises(hloref.InvalidError, match="dtype"):
        hloref.keep(np.array(["a"]))
