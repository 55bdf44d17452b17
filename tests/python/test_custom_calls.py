"""Custom calls that Python runs, host callbacks, and what a program prints."""

import hloref
import jax
import jax.numpy as jnp
import numpy as np
import pytest

X = np.float32([1, 2, 4])


@pytest.fixture
def register():
    yield lambda handler: hloref.register_custom_call("mine", handler)
    hloref.register_custom_call("mine", None)


def calling_mine(results=X, **options):
    return hloref.load(jax.jit(lambda x: jax.ffi.ffi_call("mine", results)(x, **options)).lower(X))


def test_a_handler_gets_operands_and_options(register):
    seen = {}

    def handler(x, **options):
        seen.update(options)
        return x[::-1], x.astype(np.int8)

    options = {"n": np.uint32(2**32 - 1), "k": -3, "r": 0.5, "on": True, "s": "é", "d": {"a": 1}}
    module = calling_mine((X, np.int8(X)), row=np.int32([7, 8]), **options)
    assert "@mine" in module.inspect()
    register(handler)
    assert "@mine" not in module.inspect()
    for run_options in ({}, {"threads": 1}, {"precision": "f64"}):
        backwards, small = module.run(X, **run_options)
        assert (backwards.tolist(), small.tolist()) == ([4, 2, 1], [1, 2, 4])
    np.testing.assert_array_equal(seen.pop("row"), np.int32([7, 8]), strict=True)
    assert seen == options
    register(None)
    with pytest.raises(hloref.UnsupportedError, match="@mine"):
        module.run(X)


def test_a_handler_may_run_a_program_and_serve_a_case(register):
    inner = hloref.load(jax.jit(jnp.negative).lower(X))
    register(inner.run)
    case = calling_mine().golden(X)
    assert hloref.compare([-X], case)
    assert not hloref.compare([X], case)


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (np.float64(X), "is tensor<3xf64>, but must be tensor<3xf32>"),
        (X[:2], "is tensor<2xf32>"),
        (None, "gave 0 results, not 1"),
        ("text", "which no tensor has"),
    ],
)
def test_wrong_results_are_refused(register, result, message):
    register(lambda _: result)
    with pytest.raises(hloref.InvalidError, match=message):
        calling_mine().run(X)


def test_a_handlers_exception_is_the_cause(register):
    def fail(_):
        raise failure

    register(fail)
    failure = KeyError("two\nlines")
    with pytest.raises(hloref.InvalidError, match="@mine: KeyError") as raised:
        calling_mine().run(X)
    assert raised.value.__cause__ is failure
    failure = KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt):
        calling_mine().run(X)


def test_host_callbacks_are_skipped_or_fail_when_reached(capsys):
    def f(x):
        jax.debug.print("{}", x, ordered=True)
        return jax.lax.cond(x[0] < 0, lambda: jax.pure_callback(np.sin, X, x), lambda: x + x)

    module = hloref.load(jax.jit(f).lower(X))
    assert module.run(X)[0].tolist() == [2, 4, 8]
    assert "note: skipped a host callback" in capsys.readouterr().err
    with pytest.raises(hloref.UnsupportedError, match="host callback .* was reached"):
        module.run(-X)


def test_prints_and_outfeed_reach_python(capsys):
    module = hloref.parse("""func.func @main(%x: tensor<3xf32>, %t: !stablehlo.token) {
      interpreter.print %x : tensor<3xf32>
      %y = stablehlo.reverse %x, dims = [0] : tensor<3xf32>
      %u = "stablehlo.outfeed"(%y, %t) : (tensor<3xf32>, !stablehlo.token) -> !stablehlo.token
      %z = interpreter.probe %y, probe_id = "y" : tensor<3xf32>
      return }""")
    messages = []
    module.run(X, listener=messages.append)
    assert [(m.op, m.line, m.label, m.value.tolist()) for m in messages] == [
        ("interpreter.print", 2, "", [1, 2, 4]),
        ("stablehlo.outfeed", 4, "", [4, 2, 1]),
        ("interpreter.probe", 5, "y", [4, 2, 1]),
    ]
    assert capsys.readouterr().err == ""
    module.run(X)
    assert capsys.readouterr().err.splitlines() == [
        "line 2: interpreter.print: array([1., 2., 4.], dtype=float32)",
        "line 4: stablehlo.outfeed: array([4., 2., 1.], dtype=float32)",
    ]
