"""The reducer, on backends with planted faults."""

import re

import hloref
import numpy as np
import planted
import pytest

MODEL = """
func.func @main(%x: tensor<16x24xf32>, %w: tensor<24x12xf32>)
    -> (tensor<16xf32>, tensor<16x12xf32>) {
  %h = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<16x24xf32>, tensor<24x12xf32>) -> tensor<16x12xf32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %loop:2 = stablehlo.while(%i = %zero, %v = %h) : tensor<i32>, tensor<16x12xf32>
  cond {
    %n = stablehlo.constant dense<5> : tensor<i32>
    %more = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %next = stablehlo.add %i, %one : tensor<i32>
    %u = func.call @layer(%v) : (tensor<16x12xf32>) -> tensor<16x12xf32>
    stablehlo.return %next, %u : tensor<i32>, tensor<16x12xf32>
  }
  %init = stablehlo.constant dense<0.0> : tensor<f32>
  %sum = stablehlo.reduce(%loop#1 init: %init) applies stablehlo.add across dimensions = [1]
      : (tensor<16x12xf32>, tensor<f32>) -> tensor<16xf32>
  %t = stablehlo.tanh %h : tensor<16x12xf32>
  return %sum, %t : tensor<16xf32>, tensor<16x12xf32>
}
func.func private @layer(%v: tensor<16x12xf32>) -> tensor<16x12xf32> {
  %0 = stablehlo.sine %v : tensor<16x12xf32>
  %1 = stablehlo.multiply %0, %v : tensor<16x12xf32>
  %2 = stablehlo.add %1, %0 : tensor<16x12xf32>
  %3 = stablehlo.tanh %2 : tensor<16x12xf32>
  return %3 : tensor<16x12xf32>
}
"""


@pytest.fixture(scope="module")
def case():
    return hloref.parse(MODEL).golden()


def ops_of(finding):
    return re.findall(r"= (?:stablehlo|func)\.(?!constant)(\w+)", finding.program)


def test_a_fault_in_a_call_in_a_loop_comes_down_to_one_op_on_one_element(case):
    found = hloref.reduce(case, planted.replacing("stablehlo.sine", "stablehlo.cosine"))
    assert (found.kind, found.op, ops_of(found)) == ("wrong", "stablehlo.sine", ["sine"])
    (x,) = found.inputs
    assert x.size == 1
    np.testing.assert_allclose(found.expected[0], np.sin(x), rtol=1e-6)
    np.testing.assert_allclose(found.actual[0], np.cos(x), rtol=1e-6)


def test_a_fault_of_two_ops_keeps_both(case):
    found = hloref.reduce(case, planted.fuses_wrongly)
    assert ops_of(found) == ["multiply", "add"]
    assert all(array.size == 1 for array in found.inputs)


def test_a_size_stays_as_large_as_the_fault_needs(case):
    def drops_the_tail_of_long_sums(text, inputs):
        results = planted.right(text, inputs)
        if re.search(r"contracting_dims[^:]*: \(tensor<\d+x(9|\d\d)xf32>", text):
            results[0] = results[0] + 1
        return results

    found = hloref.reduce(case, drops_the_tail_of_long_sums)
    assert ops_of(found) == ["dot_general"]
    assert [array.shape for array in found.inputs] == [(1, 9), (9, 1)]


def test_a_case_that_passes_gives_nothing(case):
    assert hloref.reduce(case, planted.right) is None


def test_a_refusal_does_not_slip_into_another(case, tmp_path):
    def backend(text, inputs):
        if "stablehlo.tanh" in text and "stablehlo.sine" not in text:
            raise NotImplementedError("tanh is missing")
        return planted.refuses_sine(text, inputs)

    case.save(tmp_path)
    found = hloref.reduce(tmp_path, backend)
    assert (found.kind, ops_of(found)) == ("refused", ["sine"])


def test_a_stated_tolerance_is_kept():
    module = hloref.parse(MODEL)
    backend = planted.replacing("stablehlo.sine", "stablehlo.cosine")
    assert hloref.reduce(module.golden(atol=100), backend) is None
    found = hloref.reduce(module.golden(atol=0.25), backend)
    assert ops_of(found) == ["sine"]
    assert found.tolerance["atol"] == 0.25


@pytest.mark.parametrize(("offset", "kind"), [(0, "overflow"), (1, "wrong")])
def test_a_skipped_overflow_is_told_from_a_wrong_value(offset, kind):
    def cancels(text, inputs):
        if re.search(r"exponential.*\n.*log.*\n *return %1 :", text):
            return [inputs[0] + np.float32(offset)]
        return planted.right(text, inputs)

    module = hloref.parse("""
        func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
          %0 = stablehlo.exponential %x : tensor<3xf32>
          %1 = stablehlo.log %0 : tensor<3xf32>
          return %1 : tensor<3xf32>
        }""")
    found = hloref.reduce(module.golden(np.array([2, 200, 3], np.float32)), cancels)
    assert (found.kind, ops_of(found)) == (kind, ["exponential", "log"])


def test_a_refused_op_comes_out_of_a_loop_that_does_not_need_it():
    text = MODEL.replace("%loop#1 init", "%h init").replace("return %sum,", "return %loop#0,")
    module = hloref.parse(
        text.replace("-> (tensor<16xf32>,", "-> (tensor<i32>,").replace(
            "%t : tensor<16xf32>,", "%t : tensor<i32>,"
        )
    )
    assert ops_of(hloref.reduce(module.golden(), planted.refuses_sine)) == ["sine"]
