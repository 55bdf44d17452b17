"""Checks the readers of binary programs, and the writer of portable artifacts, on outside files.

usage: binary_formats.py --models MODELS FORMS --artifacts FOLDER

MODELS holds case directories, and FORMS a folder of binary programs for each, under its name.
FOLDER is stablehlo/tests/vhlo in openxla/stablehlo. It needs the hloref package and jaxlib.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import hloref
import numpy as np
from jax._src.interpreters import mlir
from jaxlib.mlir.dialects import stablehlo

BINARY_FORMS = ["*.mlirbc", "*.vhlo", "*.jaxexport"]


def functions_of(module):
    """Without what an artifact may leave out, or order in another way, since it says nothing."""
    canonical = hloref.parse(module.portable_artifact("1.20.0")).text
    return sorted(re.split(r"(?m)^  (?=func\.func )", canonical.removesuffix("}\n"))[1:])


def without_meshes(module):
    """hloref does not write groups of replicas that are given by a mesh."""
    head, *functions = re.split(r"(?m)^  (?=func\.func )", module.rewrite().text[: -len("}\n")])
    kept = [text for text in functions if "replica_group_mesh_axes" not in text]
    meshes = [re.sub(r"#stablehlo.mesh_axis", "", text) for text in functions if text not in kept]
    return hloref.parse(head.split("\n")[0] + "".join(kept) + "}"), sorted(meshes)


def check_artifact(path):
    module, meshes = without_meshes(hloref.load(path))
    text, text_meshes = without_meshes(hloref.load(path.with_suffix("")))
    for ours, theirs in zip(
        functions_of(module) + meshes, functions_of(text) + text_meshes, strict=True
    ):
        assert ours == theirs, f"{ours}is in the text\n{theirs}"

    version = path.name.split(".")[1].replace("_", ".")
    if stablehlo.get_smaller_version(version, stablehlo.get_current_version()) == version:
        # Only these two converters of jaxlib know quantised types.
        ours, theirs = (
            functions_of(
                without_meshes(hloref.parse(stablehlo.deserialize_portable_artifact_str(data)))[0]
            )
            for data in (module.portable_artifact(version), path.read_bytes())
        )
        assert ours == theirs, "jaxlib reads another program from what hloref writes"


def check_future(path):
    try:
        hloref.load(path)
    except hloref.UnsupportedError as error:
        assert "2.0.0" in str(error)
    else:
        raise AssertionError("it was read")


def check_model(path, case):
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(case, Path(scratch, "case")))
        shutil.copy(path, copy / "model.mlir")
        done = subprocess.run(
            ["hloref", "check", copy], capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
    if path.suffix == ".mlirbc":
        inputs = hloref.load_case(case).inputs
        ours, text = (hloref.load(p).run(*inputs) for p in (path, case / "model.mlir"))
        assert [np.asarray(x).tobytes() for x in ours] == [np.asarray(x).tobytes() for x in text]
    elif path.suffix == ".vhlo":
        with mlir.make_ir_context() as context:
            for version in "1.3.0", stablehlo.get_current_version():
                data = hloref.load(path).portable_artifact(version)
                stablehlo.deserialize_portable_artifact(context, data).operation.verify()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs=2, type=Path)
    parser.add_argument("--artifacts", type=Path)
    options = parser.parse_args()
    checks = []
    if options.artifacts:
        for path in sorted(options.artifacts.glob("*.mlir.bc")):
            checks.append((check_future if "future" in path.name else check_artifact, path))
    if options.models:
        models, forms = options.models
        paths = sorted(path for pattern in BINARY_FORMS for path in forms.glob(f"*/{pattern}"))
        checks += [(check_model, path, models / path.parent.name) for path in paths]
    failures = 0
    for check, *arguments in checks:
        try:
            check(*arguments)
        except (AssertionError, ValueError, hloref.Error) as error:
            failures += 1
            print(f"FAIL {arguments[0]}: {error}")
    print(f"{len(checks) - failures} of {len(checks)} passed")
    return failures > 0 or not checks


if __name__ == "__main__":
    sys.exit(main())
