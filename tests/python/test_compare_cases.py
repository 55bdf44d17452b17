"""Comparisons with cases: forms, allowances, explanations and traits. NumPy is the backend."""

import json
import shutil
from pathlib import Path

import hloref
import ml_dtypes
import numpy as np
import pytest

DOT = """func.func @main(%a: tensor<48x64xT>, %b: tensor<64x40xT>)
    -> (tensor<48x40xT> {jax.result_info = "result['y']"}) {
  %r = stablehlo.dot %a, %b : (tensor<48x64xT>, tensor<64x40xT>) -> tensor<48x40xT>
  return %r : tensor<48x40xT>
}"""
HALF_OPEN = """func.func @main(%a: tensor<4xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
  %r = stablehlo.divide %a, %b : tensor<4xi32>
  return %r : tensor<4xi32>
}"""
RANDOM = np.random.default_rng(0)
A, B = RANDOM.standard_normal((48, 64), "f4"), RANDOM.standard_normal((64, 40), "f4")


def dot_case(**options):
    return hloref.parse(DOT.replace("T>", "f32>")).golden(A, B, **options)


def with_bits(x, bits):
    half = np.uint32(1 << (22 - bits))
    return ((x.view("u4") + half) & ~(2 * half - 1)).view("f4")


def only_case(comparison):
    (case,) = comparison.findings["cases"]
    return case


@pytest.mark.parametrize("wrong", [False, True])
def test_every_form_gives_the_same_findings(tmp_path, wrong):
    case, actual = dot_case(), A @ B
    actual[7, 9] += wrong
    case.save(tmp_path / "case")
    (tmp_path / "got").mkdir()
    np.save(tmp_path / "got/result0.npy", actual)
    first, *others = (
        hloref.compare(results, golden)
        for results in (actual, [actual], (np.asfortranarray(actual),), tmp_path / "got")
        for golden in (case, tmp_path / "case", hloref.load_case(tmp_path / "case"))
    )
    assert first.passed != wrong and first.results[0]["failed"] == wrong
    assert all(other.results == first.results for other in others)
    assert "result 0, result['y']: tensor<48x40xf32>" in str(first)


def test_results_that_do_not_fit():
    case = dot_case()
    for actual, statuses in [
        ([], ["missing"]),
        ([A @ B, A], ["passed", "extra"]),
        ((A @ B).T, ["wrong_shape"]),
        ((A @ B).astype("f8"), ["wrong_type"]),
    ]:
        assert [result["status"] for result in hloref.compare(actual, case).results] == statuses


@pytest.mark.parametrize("name", ["index", "tf32"])
def test_types_that_numpy_lacks(name):
    text = "func.func @main(%x: tensor<9xT>) -> tensor<9xT> { return %x : tensor<9xT> }"
    case = hloref.parse(text.replace("T", name)).golden()
    hloref.assert_close(case.expected, case)
    assert hloref.compare(-case.expected[0], case).results[0]["status"] == "failed"
    assert not hloref.compare((case.expected[0].view("u4") + 1).view(case.expected[0].dtype), case)


def test_misuse_is_refused(tmp_path):
    case, actual = dot_case(), A @ B
    case.save(tmp_path / "case")
    for arguments, options, message in [
        ((case, actual), {}, "come first"),
        ((actual, tmp_path), {}, "no case directory"),
        ((actual, hloref.load_case(tmp_path / "case", with_results=False)), {}, "without its"),
        ((actual, case), {"allow": "fp8"}, "allow: expected flush"),
        ((actual, case), {"allow": "tf32", "ulp": 1}, "only one of the two"),
        ((actual, actual), {"allow": "tf32"}, "needs a case"),
    ]:
        with pytest.raises(hloref.InvalidError, match=message):
            hloref.compare(*arguments, **options)


@pytest.mark.parametrize("bits, needed", [(10, ["tf32"]), (7, ["bf16-dots"]), (2, None)])
def test_coarse_operands_are_explained(bits, needed):
    case, actual = dot_case(), with_bits(A, bits) @ with_bits(B, bits)
    comparison = hloref.compare(actual, case)
    assert not comparison and only_case(comparison).get("passes_with") == needed
    assert ("passes with --allow" in str(comparison)) == bool(needed)
    assert "passes_with" not in only_case(hloref.compare(actual, case, explain=False))

    allow = needed or ["bf16-dots"]
    widened = hloref.compare(actual, case, allow=allow)
    assert widened.passed == bool(needed)
    assert widened.results == hloref.compare(actual, dot_case(allow=allow)).results
    assert not hloref.compare(actual, case), "the case itself must stay as it was"


def test_narrow_sums_are_explained():
    a, b = (np.abs(x).astype(ml_dtypes.bfloat16) for x in (A, B))
    total = np.zeros((48, 40), ml_dtypes.bfloat16)
    for k in range(64):
        total += a[:, k, None] * b[k]
    comparison = hloref.compare(total, hloref.parse(DOT.replace("T>", "bf16>")).golden(a, b))
    assert only_case(comparison)["passes_with"] == ["narrow-sums"]


def test_wrong_expected_values_do_not_widen_the_bounds(tmp_path):
    dot_case().save(tmp_path)
    np.save(tmp_path / "expected0.npy", A @ B + 1)
    assert not hloref.compare(A @ B, tmp_path, allow="tf32")
    assert "passes_with" not in only_case(hloref.compare(A @ B, tmp_path))


def test_allow_gives_a_version_1_case_the_model(tmp_path):
    sample = Path(__file__).parents[1] / "golden/version1"
    expected = hloref.load_case(sample).expected
    assert "allow" not in only_case(hloref.compare(expected, sample))
    comparison = hloref.compare(expected, sample, allow="flush")
    assert comparison and only_case(comparison)["allow"] == ["flush"]

    shutil.copy(sample / "expected0.npy", tmp_path)
    with pytest.raises(hloref.InvalidError, match="has no model.mlir"):
        hloref.compare(expected, tmp_path, allow="flush")


def test_an_allowance_that_leaves_nothing_to_judge_passes_nothing():
    a = np.concatenate([A[:, :32], -A[:, :32] * np.float32(1 + 2**-12)], 1)
    b = np.concatenate([B[:32], B[:32]])
    case = hloref.parse(DOT.replace("T>", "f32>")).golden(a, b)
    zeros = np.zeros((48, 40), "f4")
    assert only_case(hloref.compare(zeros, case, allow="bf16-dots"))["status"] == "not_judged"


def test_a_bias_within_every_bound_is_named(tmp_path):
    case = dot_case()
    actual = (case.expected[0] + 0.7 * case.bounds[0]).astype("f4")
    for name in "ab":
        case.save(tmp_path / "golden" / name)
        (tmp_path / "got" / name).mkdir(parents=True)
        np.save(tmp_path / "got" / name / "result0.npy", actual)
    comparison = hloref.compare(tmp_path / "got", tmp_path / "golden")
    result = comparison.results[0]
    assert (result["status"], result["failed"]) == ("failed", 0)
    assert result["over_bound"]["rms"] == pytest.approx(0.7, rel=0.05)
    assert not result["over_bound"]["rms_passed"]
    assert comparison.findings["summary"]["kinds"] == {"rms": 2}
    assert "fails as a whole, although none of its 1920 elements does" in str(comparison)
    assert "2 errors too large as a whole" in str(comparison)


def test_a_passing_tree_counts_what_was_not_judged(tmp_path):
    case = hloref.parse(HALF_OPEN).golden(np.int32([6, 6, 6, 6]), np.int32([1, 0, 2, 3]))
    for name in "ab":
        case.save(tmp_path / "golden" / name)
        (tmp_path / "got" / name).mkdir(parents=True)
        np.save(tmp_path / "got" / name / "result0.npy", np.int32([6, 99, 3, 2]))
    comparison = hloref.compare(tmp_path / "got", tmp_path / "golden")
    assert str(comparison) == "2 of 8 elements not judged\n2 passed, 0 failed"


@pytest.mark.parametrize("allow, failing", [((), ["floor"]), ("none", ["floor", "multiply"])])
def test_grading_reports_flushing_once(tmp_path, allow, failing):
    ops = ["stablehlo.floor", "stablehlo.multiply"]
    comparison = hloref.grade("planted:flushes", tmp_path, ops=ops, types=["f32"], allow=allow)
    findings = json.loads((tmp_path / "report.json").read_text())
    failed = {case["op"] for case in findings["cases"] if case["status"] != "passed"}
    assert failed == {f"stablehlo.{op}" for op in failing}
    assert str(comparison).count("the backend flushes subnormals") == (not allow)
    assert ("flushed_input" in findings["summary"]["kinds"]) == bool(allow)
