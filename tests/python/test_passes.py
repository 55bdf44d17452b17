"""Naming the pass that changed the values, in XLA's own dumps and in logs like MLIR's."""

import os
import re
import shutil
import subprocess
import sys

import hloref
import numpy as np
import pytest

SCRIPT = """
import jax, numpy as np
def model(w, x): return jax.nn.softmax(jax.nn.gelu(x @ w) + np.arange(24, dtype="f") / 9).T
def other(x): return x.sum(0) * 3
jax.jit(model).lower(np.ones((8, 24), "f"), np.ones((4, 8), "f")).compile()
jax.jit(other).lower(np.ones((4, 8), "f")).compile()
"""


@pytest.fixture(scope="module")
def xla_dumps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")
    flags = f"--xla_dump_to={folder} --xla_dump_hlo_pass_re=.* --xla_dump_large_constants"
    subprocess.run(
        [sys.executable, "-c", SCRIPT], env=os.environ | {"XLA_FLAGS": flags}, check=True
    )
    return folder


@pytest.fixture
def dumps(xla_dumps, tmp_path):
    return shutil.copytree(xla_dumps, tmp_path / "dumps")


def command(*words):
    done = subprocess.run(["hloref", "passes", *words], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_xla_changes_nothing(dumps):
    found = hloref.judge_passes(dumps)
    assert found.culprit is None
    assert [stage.verdict for stage in found.stages].count("reference") == 2
    assert {stage.verdict for stage in found.stages} == {"reference", "agrees"}
    places = [stage.place for stage in found.stages if "jit_model" in stage.module]
    assert len(places) > 10
    assert "before_optimizations" in places[0] and "after_optimizations" in places[-1]
    assert command(dumps)[0] == 0
    assert command(*sorted(dumps.glob("*jit_other*.0*.txt"), reverse=True))[0] == 0


def test_a_planted_fault_is_named(dumps):
    planted = next(dumps.glob("*jit_model*.after_fusion.*"))
    edit(planted, " subtract(", " add(")
    edit(planted, " exponential(", " exponential-minus-one(")
    status, text = command(dumps)
    assert status == 1 and "The pass fusion changed" in text and f"first bad {planted}" in text
    assert command(dumps, "--module", "other")[0] == 0
    culprit = hloref.judge_passes(dumps, {"x": np.eye(4, 8, dtype="f")}, module="model").culprit
    assert (culprit.place, culprit.pass_name) == (str(planted), "fusion")


def test_a_small_module_does_not_pass_for_one_that_cannot_run(dumps):
    for path in dumps.glob("*jit_model*.txt"):
        path.write_text(re.sub(r"constant\(\{[^)]*\)", "constant({...})", path.read_text()))
    status, text = command(dumps)
    assert status == 3 and "--xla_dump_large_constants" in text


def test_nothing_to_compare_is_an_error(tmp_path):
    assert command(tmp_path)[0] == 2
    (tmp_path / "only.mlir").write_text(module("add"))
    with pytest.raises(hloref.InvalidError, match="no two stages"):
        hloref.judge_passes(tmp_path)


def helper(op):
    return f"""func.func private @helper(%x: tensor<4xf32>) -> tensor<4xf32> {{
  %0 = stablehlo.{op} %x, %x : tensor<4xf32>
  return %0 : tensor<4xf32>
}}
"""


MAIN = """func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = call @helper(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
"""


def module(op, name="m"):
    lines = "".join(f"  {line}\n" for line in (MAIN + helper(op)).splitlines())
    return f"module @{name} {{\n{lines}}}\n"


def log(*stages):
    return "a warning\n" + "".join(
        f"// -----// IR Dump {title} //----- //\n{text}\n" for title, text in stages
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_log_with_dumps_of_single_functions(tmp_path, newline):
    text = log(
        ("After Inliner (inline)", module("add")),
        ("After CSE (cse)", MAIN),
        ("After CSE (cse)", helper("add")),
        ("After First (first)", module("multiply", "another")),
        ("After Second (second)", module("multiply", "another")),
        ("After Third (third)", module("add")),
        ("After Folder (fold) ('func.func' operation: @helper)", helper("multiply")),
        ("After CSE (cse)", MAIN),
    )
    (tmp_path / "log").write_text(text, newline=newline)
    found = hloref.judge_passes(tmp_path / "log")
    verdicts = [stage.verdict for stage in found.stages if stage.module == "m"]
    assert verdicts == ["reference", "agrees", "agrees", "agrees", "differs", "differs"]
    assert found.culprit.pass_name == "Folder (fold)"


def test_the_program_goes_before_its_log(tmp_path):
    (tmp_path / "model.mlir").write_text(module("add"))
    (tmp_path / "log").write_text(log(("After APass: a{option=1}", helper("multiply"))))
    found = hloref.judge_passes([tmp_path / "model.mlir", tmp_path / "log"])
    assert found.culprit.pass_name == "APass: a"


def test_dumps_before_passes_and_stages_that_cannot_run(tmp_path):
    stages = [("Before A", "add"), ("Before B", "mystery"), ("Before C", "multiply")]
    (tmp_path / "log").write_text(log(*((title, module(op)) for title, op in stages)))
    status, text = command(tmp_path / "log")
    assert status == 1 and "The pass B changed the values, or else" in text
    assert "1 not run" in text and "mystery" in text


def test_a_tree_of_dumps_goes_by_its_numbers(tmp_path):
    (tmp_path / "builtin_module_m/func_func_helper").mkdir(parents=True)
    for name, text in {
        "2_first": module("add"),
        "func_func_helper/2_0_wrong": helper("multiply"),
        "10_last": module("multiply"),
    }.items():
        content = log((f"After {name.split('_')[-1]}", text))
        (tmp_path / f"builtin_module_m/{name}.mlir").write_text(content)
    assert hloref.judge_passes(tmp_path).culprit.pass_name == "wrong"


def test_a_pass_that_breaks_a_loop_is_named(tmp_path):
    stage = """// -----// IR Dump After {name} ({name}) //----- //
module {{
  func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {{
    %step = stablehlo.constant dense<{step}> : tensor<i32>
    %zero = stablehlo.constant dense<0> : tensor<i32>
    %end = stablehlo.constant dense<5> : tensor<i32>
    %r:2 = stablehlo.while(%i = %zero, %y = %x) : tensor<i32>, tensor<4xf32> cond {{
      %more = stablehlo.compare LT, %i, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %more : tensor<i1>
    }} do {{
      %j = stablehlo.add %i, %step : tensor<i32>
      %z = stablehlo.negate %y : tensor<4xf32>
      stablehlo.return %j, %z : tensor<i32>, tensor<4xf32>
    }}
    return %r#1 : tensor<4xf32>
  }}
}}
"""
    steps = {"first": 1, "right": 1, "breaking": 0, "later": 0}
    (tmp_path / "log").write_text("".join(stage.format(name=n, step=s) for n, s in steps.items()))
    status, report = command(tmp_path / "log")
    assert status == 1 and "The pass breaking" in report and "does not end within" in report
