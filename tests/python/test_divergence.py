"""Planted faults are found and named, and right backends pass."""

import functools
import json
import re
import subprocess

import hloref
import numpy as np
import planted
import pytest

X = np.linspace(0.1, 1.5, 8, dtype=np.float32)


def chain(*ops):
    """Op i stands on line i + 2. A binary op takes the argument as its second operand."""
    lines = ["func.func @main(%v0: tensor<8xf32>) -> tensor<8xf32> {"]
    for i, op in enumerate(ops):
        operands = f"%v{i}, %v0" if op in ("add", "multiply", "divide") else f"%v{i}"
        lines.append(f'%v{i + 1} = stablehlo.{op} {operands} : tensor<8xf32> loc("m.py":{i}:1)')
    return hloref.parse("\n".join([*lines, f"return %v{len(ops)} : tensor<8xf32>", "}"]))


def ops_in(program):
    return re.findall(r"= \"?stablehlo\.(\w+)", program)


LOOP = """func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %r:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<f32>, tensor<8xf32>
  cond {
    %end = stablehlo.constant dense<6.0> : tensor<f32>
    %more = stablehlo.compare LT, %i, %end : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1.0> : tensor<f32>
    %next = stablehlo.add %i, %one : tensor<f32>
    %w = func.call @step(%i, %v) : (tensor<f32>, tensor<8xf32>) -> tensor<8xf32>
    stablehlo.return %next, %w : tensor<f32>, tensor<8xf32>
  }
  return %r#1 : tensor<8xf32>
}
func.func private @step(%i: tensor<f32>, %v: tensor<8xf32>) -> tensor<8xf32> {
  %square = stablehlo.multiply %i, %i : tensor<f32> loc(#here)
  %all = stablehlo.broadcast_in_dim %square, dims = [] : (tensor<f32>) -> tensor<8xf32>
  %sum = stablehlo.add %v, %all : tensor<8xf32>
  %root = stablehlo.sqrt %sum : tensor<8xf32>
  return %root : tensor<8xf32>
}
#file = loc("model.py":12:4 to :20)
#here = loc("jit(f)/mul"(callsite(#file at "caller.py":1:1)))
"""
# max(i, i) is i * i for 0 and 1, and so first goes wrong in the third iteration.
SQUARES_WRONGLY = planted.replacing("stablehlo.multiply", "stablehlo.maximum")


def test_one_element_five_ulps_off():
    module = chain("exponential", "sine", "tanh", "add")
    found = module.first_divergence(X, backend=planted.off_by(5), ulp=4)
    assert (found.kind, found.op, found.line) == ("wrong", "stablehlo.tanh", 4)
    assert found.location == "m.py:2:1"
    assert re.match(r"rounding.*: 1 of 8 elements of result 0; at \[3\].*5 ULPs off", found.message)
    assert ops_in(found.program) == ["tanh"]
    assert module.first_divergence(X, backend=planted.off_by(5), ulp=5) is None


def test_a_function_that_calls_main():
    module = hloref.parse(
        chain("sqrt", "multiply").text
        + """
        func.func @other(%x: tensor<8xf32>) -> tensor<8xf32> {
          %0 = func.call @main(%x) : (tensor<8xf32>) -> tensor<8xf32>
          %1 = stablehlo.negate %0 : tensor<8xf32>
          return %1 : tensor<8xf32>
        }"""
    )
    assert module.first_divergence(X, function="other", backend=planted.right) is None
    found = module.first_divergence(X, function="other", backend=SQUARES_WRONGLY)
    assert (found.op, found.line) == ("stablehlo.multiply", 3)


def test_inherited_error_is_not_blamed():
    # The sine of a large argument turns 4 ULPs into thousands.
    module = chain("tanh", "exponential", "exponential", "exponential", "sine")
    backend = planted.off_by(4)
    assert abs(backend(module.text, [X])[0] - module.run(X)[0]).max() > 1e-4
    assert module.first_divergence(X, backend=backend, ulp=4) is None


def test_flushed_subnormals():
    def backend(text, inputs):
        return planted.right(text, inputs, denormals="flush")

    module, tiny = chain("abs", "multiply", "sqrt"), X * np.float32(1e-20)
    assert module.first_divergence(tiny, backend=backend) is None
    for strict in {"allow": "none"}, {"ulp": 4}:
        found = module.first_divergence(tiny, backend=backend, **strict)
        assert (found.op, found.line) == ("stablehlo.multiply", 3)
        assert found.message.startswith("flushed subnormal")
        assert module.first_divergence(tiny, backend=backend, denormals="flush", **strict) is None


@pytest.mark.parametrize(("stated", "after"), [({"ulp": 4}, 120), ({}, 3)])
def test_wrong_op_deep_in_a_model(tmp_path, stated, after):
    layers = ["multiply", "add", "tanh"] * 40
    module = chain(*layers, "logistic", *layers[:after])
    found = module.first_divergence(X, backend=planted.replacing(".logistic", ".cosine"), **stated)
    assert (found.op, found.line, found.failures) == ("stablehlo.logistic", 122, ())
    np.testing.assert_allclose(found.expected[0], 1 / (1 + np.exp(-found.inputs[0])), rtol=1e-6)
    np.testing.assert_allclose(found.actual[0], np.cos(found.inputs[0]), rtol=1e-6)

    found.save(tmp_path)
    assert ops_in((tmp_path / "model.mlir").read_text()) == ["logistic"]
    if stated:
        assert json.loads((tmp_path / "tolerance.json").read_text())["ulp"] == 4
    else:
        assert hloref.load_case(tmp_path).bounds[0].min() > 0
    assert subprocess.run(["hloref", "check", tmp_path]).returncode == 0
    assert subprocess.run(["hloref", "compare", tmp_path, tmp_path / "actual"]).returncode == 1


def test_third_iteration():
    found = hloref.parse(LOOP).first_divergence(X, backend=SQUARES_WRONGLY)
    assert (found.op, found.line) == ("stablehlo.multiply", 17)
    assert found.within == "stablehlo.while at line 3, iteration 3 > func.call @step at line 11"
    assert found.location == "jit(f)/mul at model.py:12:4"
    assert (found.inputs, found.expected, found.actual) == ([2], [4], [2])


def test_third_iteration_only_while_the_loop_is_whole():
    def backend(text, inputs):
        return (SQUARES_WRONGLY if "stablehlo.while" in text else planted.right)(text, inputs)

    found = hloref.parse(LOOP).first_divergence(X, backend=backend)
    assert (found.op, found.line) == ("stablehlo.while", 3)
    assert found.message.endswith("the loop goes wrong in iteration 3")


def test_fault_that_exposure_hides():
    module = chain(*["sine", "add"] * 5, "multiply", "add", *["cosine", "add"] * 5)
    found = module.first_divergence(X, backend=planted.fuses_wrongly)
    assert (found.op, found.first_line, found.line) == ("stablehlo.add", 12, 13)
    assert ops_in(found.program) == ["multiply", "add"]


def test_hidden_fault_in_a_loop():
    text = LOOP.replace("add %v, %all", "add %p, %all").replace(
        "  %sum =", "  %p = stablehlo.multiply %v, %v : tensor<8xf32>\n  %sum ="
    )
    found = hloref.parse(text).first_divergence(X, backend=planted.fuses_wrongly)
    assert (found.op, found.first_line, found.line) == ("stablehlo.add", 19, 20)
    assert "iteration 2 > func.call @step" in found.within


def test_fault_that_only_the_original_text_has():
    module = chain("sine", "cosine")

    def backend(text, inputs):
        return [result + (text == module.text) for result in planted.right(text, inputs)]

    found = module.first_divergence(X, backend=backend)
    assert (found.kind, found.op, found.program) == ("wrong", "", module.text)


@pytest.mark.parametrize(
    ("backend", "timeout", "kind", "message"),
    [
        (planted.refuses_sine, None, "refused", "NotImplementedError: no sine here"),
        (planted.refuses_sine, 60, "refused", "NotImplementedError: no sine here"),
        (planted.crashes_on_sine, 60, "crashed", "signal 9"),
        (planted.hangs_on_sine, 1, "timeout", "no answer within 1 s"),
    ],
)
def test_backend_that_cannot_run_an_op(backend, timeout, kind, message):
    found = chain("sine", "abs").first_divergence(X, backend=backend, timeout=timeout)
    assert (found.kind, found.op, found.line) == (kind, "stablehlo.sine", 2)
    assert found.message == message
    assert ops_in(found.program) == ["sine"]


def test_search_goes_on_after_failures():
    module = chain("abs", "cosine", "add", "sine", "floor", "abs")
    found = module.first_divergence(X, backend=planted.has_every_fault, timeout=60)
    assert (found.kind, found.op) == ("wrong", "stablehlo.floor")
    assert [(f.kind, f.line) for f in found.failures] == [("refused", 3), ("crashed", 5)]


@pytest.mark.parametrize(("word", "line"), [("stablehlo.sqrt", 20), ("stablehlo.while", 3)])
def test_refusal_in_a_loop_is_reported_once(word, line):
    def backend(text, inputs):
        assert word not in text
        return planted.right(text, inputs)

    found = hloref.parse(LOOP).first_divergence(X, backend=backend)
    assert (found.kind, found.op, found.line, found.failures) == ("refused", word, line, ())


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda results: [], "it returned 0 results for 1"),
        (lambda results: results[0], "it returned a ndarray, not a list"),
        (lambda results: [results[0][:4]], "result 0 is tensor<4xf32>, but must be tensor<8xf32>"),
        (lambda results: [results[0].astype("f8")], "result 0 is tensor<8xf64>"),
        (lambda results: ["text"], "result 0 has the dtype"),
    ],
)
def test_malformed_results(spoil, message):
    found = chain("abs").first_divergence(X, backend=lambda *job: spoil(planted.right(*job)))
    assert found.kind == "malformed"
    assert found.message.startswith(message)


def test_interrupt_ends_the_search():
    def backend(text, inputs):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        chain("abs").first_divergence(X, backend=backend)


SUMS = """func.func @main(%a: tensor<16x300xT>, %b: tensor<300x16xT>) -> tensor<16xT> {
  %dot = stablehlo.dot %a, %b : (tensor<16x300xT>, tensor<300x16xT>) -> tensor<16x16xT>
  %zero = stablehlo.constant dense<0.0> : tensor<T>
  %sum = stablehlo.reduce(%a init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<16x300xT>, tensor<T>) -> tensor<16xT>
  %r = stablehlo.dot %dot, %sum : (tensor<16x16xT>, tensor<16xT>) -> tensor<16xT>
  return %r : tensor<16xT>
}"""


def sums(element):
    module = hloref.parse(SUMS.replace("T>", f"{element}>"))
    random = np.random.default_rng(1)
    return module, [
        random.normal(size=t.shape).astype(t.dtype) for t in module.signature().arguments
    ]


@pytest.mark.parametrize("element", ["bf16", "f16", "f32", "f64"])
@pytest.mark.parametrize("how", [{"accumulate": "ordered"}, {"precision": "f64"}])
@pytest.mark.parametrize("bounds", [{"ulp": 4}, {"allow": "narrow-sums"}])
def test_any_order_of_summing_passes(element, how, bounds):
    module, inputs = sums(element)
    backend = functools.partial(planted.right, **how)
    assert module.first_divergence(*inputs, backend=backend, **bounds) is None


def test_a_dot_that_loses_precision_does_not_pass():
    def backend(text, inputs):
        coarse = [(a.view("u4") & 0xFFFF0000).view("f4") if a.ndim else a for a in inputs]
        return planted.right(text, coarse)

    module, inputs = sums("f32")
    assert module.first_divergence(*inputs, backend=backend, ulp=4).line == 2
    found = module.first_divergence(*inputs, backend=backend)
    assert found.line == 2
    assert "passes with --allow bf16-dots" in found.message


def test_a_value_that_the_specification_leaves_open_passes():
    module = hloref.parse("""func.func @f(%a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<2xi32> {
      %q = stablehlo.divide %a, %b : tensor<2xi32>
      %r = stablehlo.add %q, %a : tensor<2xi32>
      return %r : tensor<2xi32>
    }""")

    def divides_zero_by_one(text, inputs):
        return planted.right(text, [np.where(a == 0, np.int32(1), a) for a in inputs])

    a, b = np.array([[7, 8], [2, 0]], np.int32)
    assert divides_zero_by_one(module.text, [a, b])[0][1] != module.run(a, b)[0][1]
    assert module.first_divergence(a, b, backend=divides_zero_by_one) is None


def test_tuples_dynamic_shapes_and_another_function():
    module = hloref.parse("""func.func @main() { return }
    func.func @other(%x: tensor<?xf32>) -> tensor<?xf32> {
      %t = stablehlo.tuple %x : tuple<tensor<?xf32>>
      %u = func.call @inner(%t) : (tuple<tensor<?xf32>>) -> tuple<tensor<?xf32>>
      %y = stablehlo.get_tuple_element %u[0] : (tuple<tensor<?xf32>>) -> tensor<?xf32>
      return %y : tensor<?xf32>
    }
    func.func private @inner(%t: tuple<tensor<?xf32>>) -> tuple<tensor<?xf32>> {
      %x = stablehlo.get_tuple_element %t[0] : (tuple<tensor<?xf32>>) -> tensor<?xf32>
      %y = stablehlo.sine %x : tensor<?xf32>
      %u = stablehlo.tuple %y : tuple<tensor<?xf32>>
      return %u : tuple<tensor<?xf32>>
    }""")
    assert module.first_divergence(X, backend=planted.right, function="other") is None
    wrong = planted.replacing(".sine", ".tan")
    assert module.first_divergence(X, backend=wrong, function="other").line == 10


@pytest.mark.parametrize(
    "options",
    [{"ulp": -1}, {"atol": float("nan")}, {"timeout": 0}, {"precision": "f64"}, {"backend": "xla"}],
)
def test_bad_options(options):
    with pytest.raises(hloref.InvalidError):
        chain("abs").first_divergence(X, **{"backend": planted.right, **options})


def test_the_op_with_most_effect_is_blamed(tmp_path):
    module = hloref.parse("""func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
      %tiny = stablehlo.constant dense<1.0e-12> : tensor<8xf32>
      %a = stablehlo.sine %x : tensor<8xf32>
      %b = stablehlo.multiply %a, %tiny : tensor<8xf32>
      %c = stablehlo.tanh %x : tensor<8xf32>
      %d = stablehlo.add %b, %c : tensor<8xf32>
      %e = stablehlo.tanh %d : tensor<8xf32>
      return %e : tensor<8xf32>
    }""")
    harmless = planted.replacing(".sine", ".cosine")
    assert module.first_divergence(X, backend=harmless) is None
    assert module.first_divergence(X, backend=harmless, ulp=4).line == 3

    def backend(text, inputs):
        return planted.off_by(1000)(text.replace(".sine", ".cosine"), inputs)

    found = module.first_divergence(X, backend=backend)
    assert (found.op, found.line, found.unjudged) == ("stablehlo.tanh", 5, 0)
    tanh, sine = found.excesses
    assert (tanh.line, tanh.count, sine.line, sine.count) == (5, 2, 3, 1)
    assert sine.effect < 1 < tanh.effect
    assert sine.over_bound > tanh.over_bound > 1
    assert "also over its bound: line 3: stablehlo.sine" in str(found)

    growth = {point["line"]: point for point in found.growth}
    assert [line for line, point in growth.items() if point["own"] > 1] == [3, 5, 7]
    assert [line for line, point in growth.items() if point["blamed"]] == [5]
    actual, right = backend(module.text, [X])[0], np.tanh(np.tanh(X.astype(float)))
    expected = np.linalg.norm(actual - right) / np.linalg.norm(right)
    assert growth[7]["carried"] == pytest.approx(expected, rel=0.01)
    found.save_html(tmp_path / "page.html")
    assert '"growth":[{"op":"stablehlo.sine"' in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("ulps", [1, 4, 16, 32, 64, 256])
def test_it_agrees_with_compare(ulps):
    module, backend = chain("sine", "tanh", "add"), planted.off_by(ulps)
    passed = hloref.compare(backend(module.text, [X]), module.golden(X)).passed
    found = module.first_divergence(X, backend=backend)
    assert (found and found.op) == (None if passed else "stablehlo.tanh")
    assert passed if ulps == 1 else ulps < 256 or not passed


def test_ops_give_the_verdict_where_the_results_cannot():
    module = chain("tanh", "exponential", "exponential", "exponential", "exponential", "sine")
    x = np.linspace(0.1, 0.3, 8, dtype=np.float32)
    with pytest.raises(hloref.InvalidError, match="can be judged"):
        module.golden(x)
    assert module.first_divergence(x, backend=planted.off_by(1)) is None
    assert module.first_divergence(x, backend=planted.off_by(100)).op == "stablehlo.tanh"


def test_a_small_excess_does_not_hide_a_bad_fusion():
    module = hloref.parse("""func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
      %a = stablehlo.tanh %x : tensor<8xf32>
      %b = stablehlo.sine %a : tensor<8xf32>
      %c = stablehlo.multiply %b, %x : tensor<8xf32>
      %d = stablehlo.add %c, %x : tensor<8xf32>
      return %d : tensor<8xf32>
    }""")

    def backend(text, inputs):
        return planted.off_by(12)(planted.wrongly_fused(text), inputs)

    found = module.first_divergence(X, backend=backend)
    assert (found.op, found.first_line, found.line) == ("stablehlo.add", 4, 5)
    assert [excess.op for excess in found.excesses] == ["stablehlo.tanh"]


def test_a_loop_that_a_fault_keeps_going_ends():
    def backend(text, inputs):
        assert "stablehlo.while" not in text
        return planted.right(text.replace("stablehlo.add", "stablehlo.minimum"), inputs)

    found = hloref.parse(LOOP).first_divergence(X, backend=backend)
    assert (found.kind, found.op) == ("wrong", "stablehlo.add")


def test_the_growth_of_a_long_loop_is_bounded():
    module = hloref.parse(LOOP.replace("6.0", "600.0"))
    growth = module.first_divergence(X, backend=SQUARES_WRONGLY).growth
    assert 1024 <= len(growth) <= 2048
    # An iteration has 7 ops, and the first two calls are right as a whole.
    assert sum(point["count"] for point in growth) == 600 * 7 - 2 * 4 + 2
    assert sum(point["blamed"] for point in growth) == 1


QUANTIZED = """!q = tensor<8x!quant.uniform<i8:f32, 0.02>>
func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %q = stablehlo.uniform_quantize %x : (tensor<8xf32>) -> !q
  %a = func.call @twice(%q) : (!q) -> !q
  %b = stablehlo.sine %a : !q
  %r = stablehlo.uniform_dequantize %b : (!q) -> tensor<8xf32>
  return %r : tensor<8xf32>
}
func.func private @twice(%q: !q) -> !q {
  %a = stablehlo.tanh %q : !q
  %b = stablehlo.add %a, %a : !q
  return %b : !q
}"""


@pytest.mark.parametrize(("op", "line"), [("sine", 5), ("tanh", 10)])
def test_a_quantised_program(tmp_path, op, line):
    module = hloref.parse(QUANTIZED)
    assert module.first_divergence(X, backend=planted.right) is None
    found = module.first_divergence(X, backend=planted.replacing(f".{op}", ".negate"))
    assert (found.op, found.line, ops_in(found.program)) == (f"stablehlo.{op}", line, [op])
    assert found.inputs[0].dtype == found.actual[0].dtype == np.int8
    found.save(tmp_path)
    assert not hloref.compare(tmp_path / "actual", tmp_path).passed


def test_memory_is_that_of_a_window():
    text = chain(*["negate", "abs"] * 40, "floor").text.replace("8xf32", "524288xf32")
    x = np.linspace(1, 2, 524288, dtype=np.float32)
    lent = []

    def backend(text, inputs):
        lent.extend(np.shares_memory(a, x) and not a.flags.writeable for a in inputs)
        return planted.right(text.replace(".floor", ".ceil"), inputs)

    found = hloref.parse(text).first_divergence(x, backend=backend, max_memory=32 * x.nbytes)
    assert found.op == "stablehlo.floor"
    assert lent[0]


def test_trace():
    steps = hloref.parse(LOOP).trace(X)
    squares = [step for step in steps if step.op == "stablehlo.multiply"]
    assert [step.value for step in squares] == [0, 1, 4, 9, 16, 25]
    assert squares[2].within.startswith("stablehlo.while at line 3, iteration 3")
    expected = X
    for i, root in enumerate(step for step in steps if step.line == 20):
        expected = np.sqrt(expected + np.float32(i * i))
        np.testing.assert_array_equal(root.value, expected)
    assert (steps[-1].op, steps[-1].result) == ("stablehlo.while", 1)


def test_trace_stops():
    module = chain("floor", "log", "sine")
    with pytest.raises(hloref.CheckError, match=r"log: result 0 has an infinity at \[0\]"):
        module.trace(X, stop_at="nonfinite")
    with pytest.raises(hloref.CheckError, match=r"sine: result 0 has a NaN at \[0\]"):
        module.trace(X, stop_at="nan")
