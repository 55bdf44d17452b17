"""Serialised jax.export, against JAX itself."""

import collections
import importlib
import pickle
import pkgutil
import re

import hloref
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax._src.internal_test_util import export_back_compat_test_data as kept_by_jax
from jax._src.interpreters import mlir
from jaxlib.mlir.dialects import stablehlo

X = np.arange(6, dtype="f4").reshape(2, 3)
Pair = collections.namedtuple("Pair", "left right")
jax.export.register_namedtuple_serialization(Pair, serialized_name="tests.Pair")


def serialised(f, *args, platforms=None, **kwargs):
    return jax.export.export(jax.jit(f), platforms=platforms)(*args, **kwargs).serialize()


def assert_same_trees(actual, expected):
    assert jax.tree.structure(actual) == jax.tree.structure(expected)
    for a, b in zip(jax.tree.leaves(actual), jax.tree.leaves(expected), strict=True):
        np.testing.assert_array_equal(a, b, strict=True)


def test_it_takes_and_returns_pytrees():
    def f(p, pair, *, scale):
        ordered = collections.OrderedDict(z=pair.left, a=p["o"]["k"])
        return {"y": [p["w"] * scale, None], "t": (p["b"][1] + pair.right, ordered)}

    p = {"w": X, "b": [None, X + 1], "o": collections.OrderedDict(k=X + 2, j=X + 3)}
    args, scale = (p, Pair(X + 4, X + 5)), np.float32(2)
    module = hloref.parse(serialised(f, *args, scale=scale))
    for same in module, pickle.loads(pickle.dumps(module)), module.rewrite():
        assert_same_trees(same.run(*args, scale=scale, threads=1), f(*args, scale=scale))
    assert_same_trees(module.run(*jax.tree.leaves(args), scale), f(*args, scale=scale))
    with pytest.raises(hloref.InvalidError, match=r"args\[0\] must be a mapping with the keys"):
        module.run({"w": X}, args[1], scale=scale)
    with pytest.raises(hloref.InvalidError, match=r"kwargs must .* \['scale'\]"):
        module.run(*args)


def test_other_methods_take_pytrees_too():
    module = hloref.parse(serialised(lambda p: p["b"] - p["a"][0], {"a": [X], "b": X}))
    np.testing.assert_array_equal(module.golden({"b": 3 * X, "a": [X]}).expected[0], 2 * X)


def test_unused_arguments_keep_their_places():
    key, flags = jax.random.key(0), np.ones(4, bool)
    module = hloref.parse(serialised(lambda k, x, f, y: x - y, key, X, flags, X))
    assert "(%arg0: tensor<2xui32>, %arg1: tensor<2x3xf32>" in module.text
    assert_same_trees(module.run(np.zeros(2, "u4"), 3 * X, flags, X), 2 * X)


def test_symbolic_shapes_are_checked():
    shapes = [jax.ShapeDtypeStruct(jax.export.symbolic_shape("n, 2 * n"), "f4")]
    module = hloref.parse(serialised(lambda x: x.reshape(-1, 2) * x.shape[0], *shapes))
    for n in 1, 3:
        x = np.ones((n, 2 * n), "f4")
        assert_same_trees(module.run(x), x.reshape(-1, 2) * n)
    with pytest.raises(hloref.Error, match="do not match the polymorphic shapes"):
        module.run(X)


@pytest.mark.parametrize("accumulate", ["exact", "ordered"])
@pytest.mark.parametrize("platforms", [("cpu", "cuda"), ("tpu", "cuda", "cpu")])
def test_the_branch_of_the_cpu_runs(platforms, accumulate):
    def f(x):
        factor = jax.jit(jax.lax.linalg.lu)(x)[0]  # which has a custom call for each platform
        return jax.lax.platform_dependent(factor, cpu=jnp.abs, default=jnp.zeros_like)

    x = np.diag(np.array([2, 3], "f4"))
    module = hloref.parse(serialised(f, x, platforms=platforms))
    assert_same_trees(module.run(x, accumulate=accumulate), x)


def test_chlo_goes_back_into_its_composite():
    module = hloref.parse(serialised(lambda x: (jax.lax.erf(x), jax.lax.top_k(x, 2)), X))
    data = module.portable_artifact("1.0.0")
    with mlir.make_ir_context() as context:
        text = str(stablehlo.deserialize_portable_artifact(context, data))
    assert 'composite "chlo.erf"' in text
    assert_same_trees(hloref.parse(data).run(X), jax.tree.leaves(module.run(X)))


def test_a_cut_export_is_refused():
    data = serialised(lambda x: x, X)
    for size in range(100, len(data) - 8, 13):
        with pytest.raises(hloref.InvalidError, match=r"byte \d+: error: .*cut off"):
            hloref.parse(data[:size])


def records(value):
    if isinstance(value, dict) and {"mlir_module_serialized", "exported_serialized"} & set(value):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from records(member)


def test_what_jax_keeps_for_compatibility_loads():
    counts = collections.Counter()
    for info in pkgutil.walk_packages(kept_by_jax.__path__, kept_by_jax.__name__ + "."):
        data = vars(importlib.import_module(info.name))
        for record in records([v for k, v in data.items() if not k.startswith("_")]):
            kind = "exported" if "exported_serialized" in record else "mlir_module"
            module = hloref.parse(record[f"{kind}_serialized"], info.name)
            assert "main" in module.functions
            counts[kind] += 1
    assert counts["mlir_module"] > 100
    assert counts["exported"] > 10


def test_what_jax_keeps_for_compatibility_gives_the_stored_results():
    """Those come from real CPUs, GPUs and TPUs, so they also try the bounds on decompositions."""
    counts, refused = collections.Counter(), set()
    for info in pkgutil.iter_modules(kept_by_jax.__path__, kept_by_jax.__name__ + "."):
        data = vars(importlib.import_module(info.name))
        for record in records([v for k, v in data.items() if k.startswith("data")]):
            if "mlir_module_serialized" not in record:
                continue
            module = hloref.parse(record["mlir_module_serialized"], info.name)
            inputs, stored = (
                [np.asarray(array) for array in jax.tree.leaves(record[key])]
                for key in ("inputs", "expected_outputs")
            )
            # All of these results are open, but hloref chooses as XLA does.
            mark = {"mark": "none"} if re.search("rng_bit|Approx", info.name) else {}
            try:
                hloref.assert_close(stored, module.golden(*inputs, **mark))
                counts[record["platform"]] += 1
            except hloref.UnsupportedError as error:
                refused.add(re.search(r"@\w+", str(error))[0])
            except hloref.InvalidError as error:  # One has an initial value that is no identity.
                assert "reduce_window" in info.name and "only 0 of" in str(error)
    assert counts == {"cpu": 48, "cuda": 36, "rocm": 32, "tpu": 13}
    assert refused == {"@hipsolver_syevd", "@hipsolver_syevj", "@SPMDFullToShardShape"}
