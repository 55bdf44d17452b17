"""Bytecode and portable artifacts, against jaxlib's writer and reader."""

import io
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import hloref
import numpy as np
import pytest
from jax._src.interpreters import mlir
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

SOURCE = Path(__file__).parents[1] / "formats" / "attributes.mlir"
OLD, NEW, QUANTIZED, SHARDY, MESH, OTHER_DIALECTS = PROGRAMS = SOURCE.read_text().split("// -----")
VERSIONS = ["0.9.0", "0.10.0", "0.12.0", "0.14.0", "0.15.0", "1.0.0", "1.5.0", "1.12.0", "1.17.0"]
ADD = """func.func @main(%x: tensor<2xf32> loc("x")) -> tensor<2xf32> {
  %c = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %y = stablehlo.add %x, %c : tensor<2xf32> loc("sum"("model.py":7:3))
  return %y : tensor<2xf32>
}"""


@pytest.fixture(autouse=True)
def context():
    with mlir.make_ir_context() as made:
        made.allow_unregistered_dialects = True
        yield made


def bytecode(text, version=None):
    stream = io.BytesIO()
    ir.Module.parse(text).operation.write_bytecode(stream, desired_version=version)
    return stream.getvalue()


def artifact(text, version):
    # Shardy's collectives cannot be checked among VHLO's ops.
    text = re.sub(r".*sdy\.all_.*", "", text).replace("return %2", "return %1")
    return stablehlo.serialize_portable_artifact(ir.Module.parse(text), version, True)


def canonical(program):
    """As jaxlib prints it, but for what says nothing."""
    module = ir.Module.parse(program) if isinstance(program, str) else program
    text = module.operation.get_asm(print_generic_op_form=True)
    return text.replace(', sym_visibility = "public"', "")


def as_hloref_prints(text):
    return canonical(hloref.parse(text).rewrite().text)


@pytest.mark.parametrize("version", [0, 1, 2, 3, 4, 5, 6])
@pytest.mark.parametrize("index", range(len(PROGRAMS)))
def test_bytecode_is_the_program_of_its_text(index, version):
    text = PROGRAMS[index]
    assert canonical(hloref.parse(bytecode(text, version)).text) == as_hloref_prints(text)


@pytest.mark.parametrize(
    ("text", "version"),
    [(OLD, v) for v in VERSIONS] + [(p, "1.17.0") for p in (NEW, SHARDY, MESH)],
    ids=[*VERSIONS, "new", "shardy", "mesh"],
)
def test_an_artifact_is_the_program_that_jaxlib_reads(context, text, version):
    data = artifact(text, version)
    expected = str(stablehlo.deserialize_portable_artifact(context, data))
    assert canonical(hloref.parse(data).text) == as_hloref_prints(expected)


@pytest.mark.parametrize(
    ("text", "version"), [(OLD, v) for v in VERSIONS] + [(NEW, "1.9.0")], ids=[*VERSIONS, "new"]
)
def test_jaxlib_reads_back_what_hloref_writes(context, text, version):
    ours, theirs = hloref.parse(text).portable_artifact(version), artifact(text, version)
    assert ours[:20] == theirs[:20]
    read = [stablehlo.deserialize_portable_artifact(context, data) for data in (ours, theirs)]
    assert canonical(read[0]) == canonical(read[1])


def test_quantised_types_go_both_ways():
    """jaxlib's Python lacks their dialect, but its converters between bytecodes have it."""
    module = hloref.parse(QUANTIZED)
    theirs = stablehlo.serialize_portable_artifact_str(QUANTIZED, "1.0.0")
    plain = stablehlo.deserialize_portable_artifact_str(module.portable_artifact("1.0.0"))
    assert hloref.parse(theirs).text == hloref.parse(plain).text == module.rewrite().text


def one_op(op, kind="f32"):
    return f"!t = tensor<2x{kind}>\nfunc.func @main(%x: !t) {{\n  %y = {op} : !t\n  return\n}}"


@pytest.mark.parametrize(
    ("text", "version", "message"),
    [
        (one_op("stablehlo.tan %x"), "1.3.0", "1.3.0 lacks the op tan, which came with 1.4.0"),
        (one_op("stablehlo.abs %x", "i2"), "1.1.0", "lacks the type i2, which came with 1.2.0"),
        (NEW, "1.8.0", "lacks the attribute result_accuracy, which came with 1.9.0"),
        (QUANTIZED, "0.17.0", "lacks quantisation per axis"),
        (
            one_op("chlo.erfc %x").replace("x : !t", "x : !t -> !t"),
            "1.20.0",
            "chlo.erfc: .* only StableHLO",
        ),
        (SHARDY, "1.20.0", "sdy.mesh"),
        (ADD, "1.21.0", "cannot write StableHLO 1.21.0"),
    ],
    ids=lambda value: value[:8],
)
def test_what_a_version_lacks_is_refused_by_name(text, version, message):
    with pytest.raises(hloref.UnsupportedError, match=message):
        hloref.parse(text).portable_artifact(version)


@pytest.mark.parametrize("version", ["", "1.8", "0.8.0", "0.21.0", "1.8.0x"])
def test_a_version_must_exist(version):
    with pytest.raises(hloref.InvalidError, match="no version of StableHLO"):
        hloref.parse(ADD).portable_artifact(version)


def test_the_future_names_itself():
    data = artifact(ADD, "1.17.0")
    with pytest.raises(hloref.UnsupportedError, match=r"StableHLO 1\.99\.0"):
        hloref.parse(data.replace(b"1.17.0", b"1.99.0"))
    with pytest.raises(hloref.UnsupportedError, match="has version 7"):
        hloref.parse(data[:4] + b"\x0f" + data[5:])
    with pytest.raises(hloref.UnsupportedError, match=r"vhlo\.add_v7"):
        hloref.parse(data.replace(b"add_v1", b"add_v7"))


def test_a_cut_file_gives_its_offset():
    data = bytecode(OLD)
    for size in range(4, len(data), 7):
        with pytest.raises(hloref.InvalidError, match=r"^cut: byte \d+: error: .*cut off"):
            hloref.parse(data[:size], "cut")


def test_errors_give_the_location_of_the_op():
    with pytest.raises(hloref.InvalidError, match=r"byte \d+: .*\(from sum at model.py:7\)"):
        hloref.parse(bytecode(ADD).replace(b"add\0", b"abs\0"))
    unknown = hloref.parse(
        bytecode(ADD.replace("add %x, %c : t", "custom_call @odd() : () -> t")), "m"
    )
    with pytest.raises(hloref.UnsupportedError, match=r"^m:4:\d: .*\(from sum at model.py:7\)"):
        unknown.run(np.ones(2, "f4"))
    assert "@odd" in unknown.text.splitlines()[3]


def test_each_module_has_its_own_symbols():
    inner = """module @{0} {{
      func.func @{0}() -> tensor<i32> {{
        %0 = call @f() : () -> tensor<i32>  return %0 : tensor<i32> }}
      func.func private @f() -> tensor<i32> {{
        %0 = stablehlo.constant dense<{1}> : tensor<i32>  return %0 : tensor<i32> }}
    }}"""
    module = hloref.parse(bytecode(inner.format("a", 1) + inner.format("b", 2)))
    assert [module.run(function=name) for name in "ab"] == [[1], [2]]


def test_shared_attributes_cannot_make_a_huge_program():
    levels = "".join(f"#a{i + 1} = [#a{i}, #a{i}]\n" for i in range(40))
    with pytest.raises(hloref.LimitError, match="too large for its file"):
        hloref.parse(bytecode(f"#a0 = [1]\n{levels}module attributes {{a.a = #a40}} {{}}"))


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_constants_are_right_at_every_alignment(dtype):
    weights = np.arange(300).astype(dtype)
    kind = f"tensor<300xf{8 * weights.itemsize}>"
    for padding in range(8):
        text = f"""func.func @main() -> {kind} attributes {{a.a = array<i8: {"1, " * padding}1>}} {{
          %c = stablehlo.constant dense<"0x{weights.tobytes().hex()}"> : {kind}
          return %c : {kind}
        }}"""
        module = hloref.parse(bytecode(text))
        for same in module, pickle.loads(pickle.dumps(module)):
            np.testing.assert_array_equal(same.run()[0], weights, strict=True)


def test_large_constants_are_not_copied(tmp_path):
    size = 8 << 20
    kind = f"tensor<{size // 4}xf32>"
    text = f"""func.func @main() -> {kind} {{
      %c = stablehlo.constant dense<"0x{"01" * size}"> : {kind}
      return %c : {kind}
    }}"""
    (tmp_path / "m").write_bytes(hloref.parse(text).portable_artifact("1.0.0"))
    show = "print(open('/proc/self/status').read())"
    script = f"import hloref; {show}; hloref.load('m'); {show}"
    paths = os.pathsep.join(map(os.path.abspath, sys.path))
    command = [sys.executable, "-c", script]
    status = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths})
    before, after = map(int, re.findall(rb"VmHWM:\s*(\d+)", status))
    assert (after - before) * 1024 < 1.25 * size


def test_a_case_of_bytecode_holds_text(tmp_path):
    (tmp_path / "program").write_bytes(artifact(ADD, "1.0.0"))
    module = hloref.load(tmp_path / "program")
    x = np.array([3, 4], "f4")
    assert module.run({"x": x})[0].tolist() == [4, 6]
    module.golden(x).save(tmp_path / "case")
    assert (tmp_path / "case" / "model.mlir").read_text() == module.text
    assert module.infer() == [(3, "tensor<2xf32>"), (4, "tensor<2xf32>")]
    found = module.first_divergence(
        x, backend=lambda text, xs: [y + 1 for y in hloref.parse(text).run(*xs)]
    )
    assert "model.py:7" in found.location


def test_the_command_reads_and_writes_through_pipes(context):
    def command(data, *words):
        return subprocess.check_output(["hloref", *words], input=data)

    written = command(bytecode(OLD), "rewrite", "-", "--portable", "1.0.0")
    assert written == hloref.parse(bytecode(OLD)).rewrite().portable_artifact("1.0.0")
    stablehlo.deserialize_portable_artifact(context, written).operation.verify()
    assert command(written, "verify", "-") == b""
    assert command(written, "rewrite", "-").decode() == hloref.parse(written).text
