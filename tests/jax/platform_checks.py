"""Run by tests/python/test_jax_platform.py, with four devices on each of two platforms."""

import signal
import threading

import hloref
import jax
import jax.numpy as jnp
import ml_dtypes
import numpy as np
import pytest
from jax import lax
from jax.sharding import Mesh, NamedSharding
from jax.sharding import PartitionSpec as P

X = np.arange(64, dtype="f4").reshape(8, 8) / 7
NARROW = (
    "bfloat16 float8_e4m3fn float8_e5m2 float8_e4m3 float8_e3m4 float8_e4m3fnuz float8_e5m2fnuz"
)
NARROW += " float8_e4m3b11fnuz float8_e8m0fnu float4_e2m1fn int4 uint4 int2 uint2"
DTYPES = [*map(np.dtype, "?bhiqBHIQefdFD")]
DTYPES += [np.dtype(getattr(ml_dtypes, name)) for name in NARROW.split()]


def mesh_of(platform):
    return Mesh(np.array(jax.devices(platform))[[2, 0, 3, 1]].reshape(2, 2), ("i", "j"))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_every_dtype_goes_there_and_back(dtype):
    x = np.float32([[1, 0, 1], [0, 1, 1]] if dtype != "float8_e8m0fnu" else [[1, 2], [4, 8]])
    x = x.astype(dtype)[:, ::-1]
    with jax.enable_x64():
        y, wide = jax.jit(lambda x: (x.T, x.astype("c16" if dtype.kind == "c" else "f8")))(x)
    assert {device.platform for device in y.devices()} == {"hloref"}
    np.testing.assert_array_equal(np.asarray(y), x.T, strict=True)
    np.testing.assert_array_equal(np.asarray(wide), x.astype(wide.dtype))


def test_subnormals_stay():
    assert jax.jit(lambda x: x / 4)(np.float32(2**-140)).item() == 2**-142


@pytest.mark.parametrize(
    ("function", "op", "dtype"),
    [
        (lax.erfc, "chlo.erfc", "f4"),
        (lax.lgamma, "chlo.lgamma", "f4"),
        (lax.digamma, "chlo.digamma", "f4"),
        (lax.erf_inv, "chlo.erf_inv", "f4"),
        (lax.atan, "chlo.atan", "f4"),
        (lax.logistic, "stablehlo.logistic", "f4"),
        (lax.exp, "stablehlo.exponential", "c8"),
        (lax.log1p, "stablehlo.log_plus_one", "c8"),
        (lax.sqrt, "stablehlo.sqrt", "c8"),
        (lax.sin, "stablehlo.sine", "c8"),
        (lax.asinh, "chlo.asinh", "c8"),
    ],
)
def test_functions_arrive_whole(function, op, dtype):
    x = np.random.default_rng(0).uniform(-1, 1, 2000).astype("f4").view(dtype)[:1000]
    tensor = f"tensor<1000x{'f32' if dtype == 'f4' else 'complex<f32>'}>"
    module = hloref.parse(f"""func.func @main(%x: {tensor}) -> {tensor} {{
        %y = "{op}"(%x) : ({tensor}) -> {tensor}
        return %y : {tensor} }}""")
    np.testing.assert_array_equal(function(x), module.run(x)[0])


def test_a_donated_buffer_is_reused_unless_the_host_sees_it():
    step = jax.jit(lambda x: x + 1, donate_argnums=0)
    x = jnp.arange(4096.0) * 2
    address = x.unsafe_buffer_pointer()
    y = step(x)
    assert x.is_deleted() and y.unsafe_buffer_pointer() == address
    seen = np.asarray(y)
    np.testing.assert_array_equal(step(y), 2 * np.arange(4096) + 2)
    np.testing.assert_array_equal(seen, 2 * np.arange(4096) + 1)


def test_prints_and_callbacks(capsys):
    def f(x):
        jax.debug.print("sum {}", x.sum(), ordered=True)
        return jax.pure_callback(np.cumsum, x, x + 1)

    np.testing.assert_array_equal(jax.jit(f)(jnp.arange(3)), [1, 3, 6])
    jax.effects_barrier()
    assert capsys.readouterr().out == "sum 3\n"


def test_errors_are_exceptions():
    def fail(_):
        raise ValueError("no good")

    with pytest.raises(jax.errors.JaxRuntimeError, match="no good"):
        jax.jit(lambda x: jax.pure_callback(fail, x, x))(X)
    with pytest.raises(jax.errors.JaxRuntimeError, match="@absent is not supported"):
        jax.ffi.ffi_call("absent", jax.ShapeDtypeStruct((), "f4"))(X)


def test_a_users_custom_call():
    hloref.register_custom_call("scale", lambda x, factor: x * np.float32(factor))
    scale = jax.ffi.ffi_call("scale", jax.ShapeDtypeStruct(X.shape, X.dtype))
    np.testing.assert_array_equal(scale(X, factor=np.float32(3)), 3 * X)


def test_ctrl_c_ends_a_run():
    endless = jax.jit(lambda x: lax.while_loop(lambda x: x >= 0, jnp.abs, x)).lower(1.0).compile()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        try:
            endless(1.0)
        finally:
            sum(i for i in range(1000))


def nested(mesh):
    def inner(a):
        return a * lax.axis_index("j") + lax.psum(a, "j")

    def outer(a):
        spec = P(None, "j")
        return lax.pmax(
            jax.shard_map(inner, in_specs=spec, out_specs=spec, axis_names={"j"})(a), "i"
        )

    return jax.shard_map(outer, mesh=mesh, in_specs=P("i"), out_specs=P(), axis_names={"i"})


def on_shards(f, into, out):
    return lambda mesh: jax.shard_map(f, mesh=mesh, in_specs=into, out_specs=out, check_vma=False)


SHARDED = {
    "gather": on_shards(lambda a: lax.all_gather(a, ("j", "i"), tiled=True), P(("i", "j")), P()),
    "scatter": on_shards(
        lambda a: lax.psum_scatter(a, "j", tiled=True), P("i", "j"), P(("i", "j"))
    ),
    "permute": on_shards(lambda a: lax.ppermute(a, "j", [(0, 1)]), P("j", "i"), P("j", "i")),
    "gradient": lambda mesh: jax.grad(
        lambda a: on_shards(lambda a: lax.pmean(a * a, "i"), P("i"), P())(mesh)(a).sum()
    ),
    "nested": nested,
    "automatic": lambda mesh: lambda a: jnp.tanh(a @ jnp.ones((8, 4)) / 100).T + 1,
}


@pytest.mark.parametrize("name", SHARDED)
def test_sharded_programs_agree_with_xla(name):
    def run(platform):
        mesh = mesh_of(platform)
        return jax.jit(SHARDED[name](mesh))(jax.device_put(X, NamedSharding(mesh, P("i"))))

    ours, theirs = run("hloref"), run("cpu")
    np.testing.assert_allclose(ours, theirs, rtol=1e-6)
    if name == "nested":  # XLA also cuts this result along the axis that is left to it.
        return
    for own, other in zip(ours.addressable_shards, theirs.addressable_shards, strict=True):
        assert (own.device.id, own.index) == (other.device.id, other.index)


def test_a_sharded_program_without_results():
    x = jax.device_put(X, NamedSharding(mesh_of("hloref"), P("i")))
    assert jax.jit(lambda x: (), keep_unused=True)(x) == ()


def test_pmap():
    mean = jax.pmap(lambda a: a - lax.pmean(a, "i"), "i")(X[:4])
    np.testing.assert_allclose(mean, X[:4] - X[:4].mean(0), atol=1e-6)


@pytest.mark.parametrize("name", ["scatter", "gradient", "nested"])
def test_the_bounds_reach_into_sharded_bodies(name):
    f = jax.jit(SHARDED[name](mesh_of("cpu")))
    case = hloref.load(jax.export.export(f, platforms=["cpu"])(X)).golden(X)
    right = np.asarray(f(jax.device_put(X, NamedSharding(mesh_of("cpu"), P()))))
    hloref.assert_close([right], case)
    with pytest.raises(AssertionError):
        hloref.assert_close([right * np.float32(1.0001)], case)
