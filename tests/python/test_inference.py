"""Shapes, inference and rewrites."""

import itertools
import pickle

import hloref
import numpy as np
import pytest

BROADCAST = """func.func @main(%a: tensor<*xf32>, %b: tensor<*xf32>) -> tensor<*xf32> {
  %sum = chlo.broadcast_add %a, %b : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %sum : tensor<*xf32>
}"""
TYPES = "tensor<2x1xf32>", "tensor<3xf32>"


def test_the_text_comes_back_with_its_weights():
    weights = bytes(range(256)) * 8
    text = f"""// caf\udce9
    func.func @main() -> tensor<2048xui8> {{
      %0 = stablehlo.constant dense<"0x{weights.hex()}"> : tensor<2048xui8>
      return %0 : tensor<2048xui8>
    }}"""
    assert hloref.parse(text).text == text
    rewritten = hloref.parse(text).rewrite()
    assert rewritten.run()[0].tobytes() == weights
    [(line, _)] = rewritten.infer()
    assert weights.hex().upper() in rewritten.text.splitlines()[line - 1]


def test_static_shapes_broadcast_as_in_numpy():
    shapes = [s for rank in range(3) for s in itertools.product(range(4), repeat=rank)]
    for pair in itertools.product(shapes, repeat=2):
        try:
            expected = np.broadcast_shapes(*pair)
        except ValueError:
            with pytest.raises(hloref.InvalidError, match="incompatible"):
                hloref.broadcast_shapes(*pair)
        else:
            assert hloref.broadcast_shapes(*pair) == expected


def test_unknown_sizes_and_ranks():
    assert hloref.broadcast_shapes() == ()
    assert hloref.broadcast_shapes((2, None), (1,)) == (2, None)
    assert hloref.broadcast_shapes((None, None), [np.int64(5)], (1, 1, 1)) == (1, None, 5)
    assert hloref.broadcast_shapes((2,), None) is None
    for shapes in ([(2,), None, (3,)], [(-1,)], [(2**63,)], [(1.5,)], [3], [(1,) * 33]):
        with pytest.raises(hloref.Error):
            hloref.broadcast_shapes(*shapes)


def test_infer():
    module = hloref.parse(BROADCAST)
    assert module.infer() == [(2, "tensor<*xf32>")]
    assert module.infer(*TYPES, function="main") == [(2, "tensor<2x3xf32>")]
    for types in (TYPES[:1], ("tensor<2xf32>", "tensor<3xf32>"), ("nonsense", "f32"), (1, 2)):
        with pytest.raises(hloref.InvalidError):
            module.infer(*types)


def test_rewrite():
    module = hloref.parse(BROADCAST)
    assert module.rewrite(*TYPES).signature().results[0].shape == (2, 3)
    assert "chlo" in module.rewrite(*TYPES, fold=True).text
    expanded = pickle.loads(pickle.dumps(module.rewrite(*TYPES, expand_broadcasts=True)))
    assert "chlo" not in expanded.text
    a, b = np.float32([[10], [20]]), np.float32([1, 2, 3])
    np.testing.assert_array_equal(expanded.run(a, b)[0], a + b)
