"""The ready backends, and grading."""

import json
import sys

import hloref
import jax
import ml_dtypes
import numpy as np
import planted
import pytest
from hloref import case_runner, grading

MAXIMUM = """func.func @main(%a: tensor<3xT>, %b: tensor<3xT>) -> (tensor<3xT>, tensor<3xi1>) {
  %r = stablehlo.maximum %a, %b : tensor<3xT>
  %p = stablehlo.compare LT, %a, %b : (tensor<3xT>, tensor<3xT>) -> tensor<3xi1>
  return %r, %p : tensor<3xT>, tensor<3xi1>
}"""


@pytest.fixture(params=["xla", "iree"])
def ready(request):
    return hloref.backends.BY_NAME[request.param]


@pytest.mark.parametrize(
    ("element", "dtype"), [("f64", np.float64), ("bf16", ml_dtypes.bfloat16), ("ui64", np.uint64)]
)
def test_types_arrive_and_return_unchanged(ready, element, dtype):
    a, b = np.array([[1, 2**40 + 1, 5], [2, 3, 4]]).astype(dtype)
    larger, is_less = ready(MAXIMUM.replace("T>", f"{element}>"), [a, b])
    assert (larger.dtype, larger.tolist()) == (dtype, np.maximum(a, b).tolist())
    assert (is_less.dtype, is_less.tolist()) == (np.bool_, [True, False, False])


def test_big_endian_inputs(ready):
    a, b = np.array([[1, 7, 5], [2, 3, 4]], ">f4")
    assert ready(MAXIMUM.replace("T>", "f32>"), [a, b])[0].tolist() == [2, 7, 5]


@pytest.mark.parametrize("axes", ["", '"x"=1'])
def test_shardings_on_one_device(ready, axes):
    text = f"""module {{
      sdy.mesh @m = <[{axes}]>
      func.func @main(%x: tensor<2xf32> {{sdy.sharding = #sdy.sharding<@m, [{{}}]>, z.z}})
          -> (tensor<2xf32> {{sdy.sharding = #sdy.sharding<@m, [{{}}]>}}) {{
        %y = stablehlo.negate %x
            {{sdy.sharding = #sdy.sharding_per_value<[<@m, [{{}}]>]>}} : tensor<2xf32>
        %z = sdy.sharding_constraint %y <@m, [{{}}]> : tensor<2xf32>
        return %z : tensor<2xf32>
      }}
    }}"""
    assert ready(text, [np.float32([1, -2])])[0].tolist() == [-1, 2]


NEGATIONS = {
    "plain": """func.func @NAME(%x: T, %y: T) -> (T, T) {
      %a = DIALECT.negate %x : T
      %b = DIALECT.negate %y : T
      return %a, %b : T, T }""",
    "tuples and tokens": """func.func @NAME(%k: !DIALECT.token, %t: tuple<T, tuple<T>>)
        -> (tuple<T, !DIALECT.token>, T) {
      %x = DIALECT.get_tuple_element %t[0] : (tuple<T, tuple<T>>) -> T
      %u = DIALECT.get_tuple_element %t[1] : (tuple<T, tuple<T>>) -> tuple<T>
      %y = DIALECT.get_tuple_element %u[0] : (tuple<T>) -> T
      %a = DIALECT.negate %x : T
      %b = DIALECT.negate %y : T
      %r = DIALECT.tuple %a, %k : tuple<T, !DIALECT.token>
      return %r, %b : tuple<T, !DIALECT.token>, T }""",
    "old spelling, broadcast": """func @NAME(%x: T, %y: T) -> (T, T) {
      %k = DIALECT.constant dense<-1.0> : tensor<f32>
      %a = chlo.broadcast_multiply %x, %k : (T, tensor<f32>) -> T
      %b = "DIALECT.negate"(%y) : (T) -> T
      return %a, %b : T, T }""",
}


@pytest.mark.parametrize("form", NEGATIONS)
@pytest.mark.parametrize(
    ("dialect", "name", "size"),
    [
        ("mhlo", "main", "?"),
        ("mhlo", "f", "2"),
        ("stablehlo", "f", "?"),
        ("stablehlo", "main", "2"),
    ],
)
def test_xla_takes_what_hloref_takes(form, dialect, name, size):
    text = NEGATIONS[form].replace("DIALECT", dialect).replace("NAME", name)
    results = hloref.backends.xla(
        text.replace("T", f"tensor<{size}xf32>"), list(np.float32([[1, 2], [3, 4]]))
    )
    assert [result.tolist() for result in results] == [[-1, -2], [-3, -4]]


def test_xla_takes_unranked_arguments():
    text = NEGATIONS["plain"].replace("DIALECT", "mhlo").replace("T", "tensor<*xf32>")
    assert hloref.backends.xla(text, [np.float32([[1]]), np.float32(2)]) == [[[-1]], -2]


def test_xla_passes_until_it_flushes():
    module = hloref.parse("""func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
      %square = stablehlo.multiply %x, %x : tensor<?xf32>
      %r = stablehlo.subtract %square, %x : tensor<?xf32>
      return %r : tensor<?xf32>
    }""")
    near_one = np.linspace(0.999, 1.001, 64, dtype=np.float32)
    assert module.first_divergence(near_one, backend=hloref.backends.xla) is None
    found = module.first_divergence(np.float32([1e-20]), backend=hloref.backends.xla, ulp=4)
    assert (found.line, found.message.partition(":")[0]) == (2, "flushed subnormal result")


def test_backend_command(tmp_path, monkeypatch, capsys):
    case, results = tmp_path / "case", tmp_path / "results"
    a, b = np.array([[1, 7, 5], [2, 3, 4]], ml_dtypes.float8_e5m2)
    hloref.parse(MAXIMUM.replace("T>", "f8E5M2>")).golden(a, b).save(case)
    monkeypatch.setattr(sys, "argv", ["hloref-xla", str(case), str(results)])
    monkeypatch.setitem(hloref.backends.BY_NAME, "xla", planted.right)
    assert case_runner.xla_main() == 0
    hloref.assert_close(results, case)
    monkeypatch.setitem(hloref.backends.BY_NAME, "xla", lambda text, inputs: 1 / 0)
    assert case_runner.xla_main() == 1
    assert capsys.readouterr().err == "ZeroDivisionError: division by zero\n"
    assert not hloref.compare(results, case)


def test_grading_goes_on_after_a_crash(tmp_path):
    ops = ["cosine", "floor", "sine", "sqrt"]
    comparison = hloref.grade(planted.has_every_fault, tmp_path, ops=ops, types=["f32"])
    assert repr(comparison) == "<hloref.Comparison: 1 passed, 3 failed>"
    for op, kind in ("cosine", "refused"), ("sine", "crashed"):
        failure = json.loads((tmp_path / f"actual/stablehlo.{op}/f32/failure.json").read_text())
        assert failure["kind"] == kind
    assert json.loads((tmp_path / "report.json").read_text()) == comparison.findings
    assert "floor" in (tmp_path / "report.html").read_text()
    # What failed before must not count against the next backend in the same folder.
    assert hloref.grade("planted:right", tmp_path, ops=ops, types=["f32"]).passed


@pytest.mark.parametrize(
    ("backend", "status", "text"),
    [("planted:right", 0, "report.html"), ("planted:refuses_sine", 1, "no sine"), ("x", 2, "'x'")],
)
def test_grade_command(tmp_path, monkeypatch, capsys, backend, status, text):
    words = ["hloref-grade", backend, f"--out={tmp_path}", "--op=sine", "--type=f8E4M3FN"]
    monkeypatch.setattr(sys, "argv", words)
    assert grading.main() == status
    assert text in "".join(capsys.readouterr())


def test_grading_an_executable(tmp_path):
    """It copies the golden values for one op, and fails in each way on the others."""
    program = tmp_path / "my: backend"
    program.write_text("""#!/bin/sh
      case $1 in
        *.floor/*) cp "$1/expected0.npy" "$2/result0.npy" ;;
        *.cosine/*) seq 100000; echo no cosine >&2; exit 5 ;;
        *.sine/*) kill -KILL $$ ;;
        *) yes ;;
      esac""")
    program.chmod(0o755)
    ops = ["cosine", "floor", "sine", "sqrt"]
    comparison = hloref.grade(program, tmp_path / "out", ops=ops, types=["f8E4M3FN"], timeout=3)
    assert repr(comparison) == "<hloref.Comparison: 1 passed, 3 failed>"
    paths = sorted(tmp_path.glob("out/actual/*/*/failure.json"))
    assert [json.loads(path.read_text()) for path in paths] == [
        {"kind": "refused", "message": "exit code 5: no cosine"},
        {"kind": "crashed", "message": "signal 9"},
        {"kind": "timeout", "message": "no answer within 3 s"},
    ]


def test_a_worker_that_exits_is_replaced():
    with hloref.Isolated(planted.exits_on_sine) as safe:
        with pytest.raises(hloref.BackendError, match="exit code 0: goodbye") as caught:
            safe("stablehlo.sine", [])
        assert caught.value.kind == "crashed"
        larger = safe(MAXIMUM.replace("T>", "f32>"), list(np.float32([[1, 7, 5], [2, 3, 4]])))[0]
        assert larger.tolist() == [2, 7, 5]


def test_a_backend_that_another_process_cannot_load():
    with pytest.raises(hloref.InvalidError, match="cannot go to another process"):
        hloref.Isolated(lambda text, inputs: [])


def test_xla_can_refine_the_parts_of_a_polymorphic_export():
    shape = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n, 4"), np.float32)
    exported = jax.export.export(jax.jit(lambda x: jax.numpy.tanh(x.reshape(-1) + 1)))(shape)
    x = np.linspace(-2, 2, 64, dtype=np.float32).reshape(16, 4)
    assert hloref.parse(exported).first_divergence(x, backend=hloref.backends.xla, ulp=8) is None
