"""hloref.testing.assert_matches, on XLA and on backends that spoil its results."""

import functools
import subprocess
import sys

import hloref
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hloref.backends import xla
from hloref.testing import assert_matches

X = np.random.default_rng(0).standard_normal((16, 32)).astype("f4")
PARAMS = {"w1": X.T / 4, "b1": jnp.linspace(-1, 1, 16), "unused": np.arange(3), "absent": None}


def step(params, x, rate, key):
    def loss(w1, b1):
        return jnp.mean(jnp.tanh(x @ w1 + b1) ** 2 * jax.random.uniform(key, (16,)))

    value, (w1, b1) = jax.value_and_grad(loss, (0, 1))(params["w1"], params["b1"])
    updated = {"w1": params["w1"] - rate * w1, "b1": params["b1"] - rate * b1}
    return {"params": updated, "loss": value, "key": jax.random.fold_in(key, 1), "nothing": None}


def spoiling(index, change):
    def backend(text, inputs):
        results = xla(text, inputs)
        results[index] = change(results[index])
        return results

    return backend


def test_a_training_step_needs_no_glue():
    comparison = assert_matches(step, PARAMS, X, 0.5, jax.random.key(1))
    assert [result["name"] for result in comparison.results] == [
        "result['key']",
        "result['loss']",
        "result['params']['b1']",
        "result['params']['w1']",
    ]


def test_a_failure_is_short_and_names_the_result():
    backend = spoiling(2, np.negative)
    with pytest.raises(AssertionError, match=r"\['params'\]\['b1'\].* 16 of 16 elements") as caught:
        assert_matches(jax.jit(step), PARAMS, X, 0.5, jax.random.key(1), backend=backend)
    assert len(str(caught.value).splitlines()) == 2
    assert "not judged" in str(caught.value)


def test_a_failure_is_explained():
    def in_bf16(text, inputs):
        return xla(text, [x.astype(jnp.bfloat16).astype("f4") for x in inputs])

    with pytest.raises(AssertionError, match=r"passes with allow=\['bf16-dots'\]"):
        assert_matches(jnp.dot, X, X.T / 3, backend=in_bf16)
    assert_matches(jnp.dot, X, X.T / 3, backend=in_bf16, allow=["bf16-dots"])


def test_many_failures_stay_short():
    def wrong_types(text, inputs):
        return [result.astype("f8") for result in xla(text, inputs)]

    with pytest.raises(AssertionError, match=r"(?s)result\[3\]: expected a .*\n  and 12 more$"):
        assert_matches(list, X, backend=wrong_types)


@functools.partial(jax.jit, static_argnums=(1, 2), donate_argnums=0)
def with_static_arguments(x, count, name):
    return getattr(jnp, name)(x[:count])


@pytest.mark.parametrize(
    "f, args",
    [
        (with_static_arguments, (jnp.asarray(X), 3, "exp")),
        (lambda x, scale: x * scale if scale > 1 else x, (X, 2.5)),
        (lambda a, b, c: jnp.where(c, a * b, 0), (3, 1.5, True)),
        (lambda keys: jax.vmap(jax.random.bits)(keys), (jax.random.split(jax.random.key(0)),)),
        (jax.grad(lambda p: p["x"].sum() * p["n"], allow_int=True), ({"x": X, "n": np.int32(2)},)),
        (lambda x: x * 2, (X.astype(jnp.bfloat16),)),
        (lambda: jnp.exp(jnp.arange(4.0)), ()),
    ],
)
def test_any_arguments(f, args):
    assert assert_matches(f, *args).findings["summary"]["unjudged"] == 0


@pytest.mark.parametrize("backend", [None, "xla"])
@pytest.mark.parametrize("x64, bits", [(False, 32), (True, 64)])
def test_64_bit_types_follow_jax(backend, x64, bits):
    with jax.enable_x64(x64):
        comparison = assert_matches(
            lambda x, n: (jnp.sin(x), n + 1), np.linspace(1, 2, 4), np.arange(4), backend=backend
        )
    assert [r["type"] for r in comparison.results] == [f"tensor<4x{k}{bits}>" for k in "fi"]


def test_misuse_is_no_verdict():
    with pytest.raises(hloref.InvalidError, match="returns no array"):
        assert_matches(lambda x: None, X)
    with pytest.raises(hloref.InvalidError, match="backend must be"):
        assert_matches(jnp.sin, X, backend="abacus")


def test_importing_leaves_jax_alone():
    script = "import hloref, sys; hloref.testing.assert_matches; sys.exit('jax' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
