"""`hloref generate` writes cases that jaxlib accepts, and the same ones for a seed."""

import subprocess

from jax._src.interpreters import mlir
from jaxlib.mlir import ir


def generate(folder, *options):
    return subprocess.run(
        ["hloref", "generate", "--out", folder, *options], capture_output=True, text=True
    )


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*")}


def test_jaxlib_verifies_every_program(tmp_path):
    assert generate(tmp_path, "--count", "400").stdout == "400 cases\n"
    programs = list(tmp_path.glob("*/model.mlir"))
    assert len(programs) == 400
    with mlir.make_ir_context():
        for path in programs:
            assert ir.Module.parse(path.read_text()).operation.verify(), path


def test_a_seed_gives_the_same_cases_and_they_pass(tmp_path):
    for name, seed in [("a", "3"), ("b", "3"), ("c", "4")]:
        generate(tmp_path / name, "--count", "10", "--seed", seed).check_returncode()
    assert files_of(tmp_path / "a") == files_of(tmp_path / "b") != files_of(tmp_path / "c")
    subprocess.run(["hloref", "check", tmp_path / "a"], check=True)


def test_wrong_options_write_nothing(tmp_path):
    for options in [("--count", "-1"), ("--allow", "all"), ("--op", "tanh", "--type", "i8")]:
        done = generate(tmp_path / "out", *options)
        assert done.returncode == 2, done.stderr
        assert not (tmp_path / "out").exists()
