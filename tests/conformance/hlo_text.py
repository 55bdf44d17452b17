"""Checks the reader of HLO text, and `hloref passes`, on more than the quick tests do. Needs JAX.

usage: hlo_text.py HLOREF forms SHARED [MODEL...]   both HLO forms of each model give its results
       hlo_text.py HLOREF dumps SHARED MODEL...     XLA's dumps pass, and a planted fault is named
       hlo_text.py HLOREF files FOLDER              the exit codes of `verify` on each .hlo file
"""

import collections
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FAULTS = [(" add(", " subtract("), (" multiply(", " add("), (" maximum(", " minimum(")]


def call(*words):
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


def write_forms(shared, scratch, names, flags=""):
    script = (
        "import sys, make_formats as f, make_models as m\n"
        "f.FORMS = {name: write for name, write in f.FORMS.items() if name.endswith('.hlo')}\n"
        "f.main(m.MODELS, sys.argv[1], sys.argv[2:])"
    )
    command = [sys.executable, "-B", "-c", script, scratch / "forms", *names]
    subprocess.run(command, cwd=shared / "cases", env=os.environ | {"XLA_FLAGS": flags}, check=True)


def forms(hloref, shared, names, scratch):
    write_forms(shared, scratch, names)
    for form in sorted(scratch.glob("forms/*/*.hlo")):
        case = shutil.copytree(shared / "cases/models" / form.parent.name, f"{form}.case")
        shutil.copy(form, Path(case, "model.mlir"))
        status, text = call(hloref, "check", case)
        print(form.parent.name, form.name, text.strip())
        yield status == 0


def dumps(hloref, shared, names, scratch):
    for name in names:
        folder = scratch / name
        flags = f"--xla_dump_to={folder} --xla_dump_hlo_pass_re=.* --xla_dump_large_constants"
        write_forms(shared, scratch, [name], flags)
        case = shared / "cases/models" / name
        inputs = [f"--input={case}/arg{i}.npy" for i in range(len(list(case.glob("arg*.npy"))))]
        command = [hloref, "passes", folder, "--module", "jit_", *inputs]
        status, text = call(*command)
        print(name, text)
        yield status == 0 and ", 0 not run" in text
        stages = sorted(folder.glob("*.after_*.before_*.txt"))
        planted = stages[2 * len(stages) // 3]
        old, new = next(fault for fault in FAULTS if fault[0] in planted.read_text())
        planted.write_text(planted.read_text().replace(old, new))
        status, text = call(*command)
        print(f"with a fault in {planted.name}:", text)
        yield status == 1 and f"first bad {planted}" in text


def files(hloref, folder, _names, _scratch):
    counts = collections.Counter()
    for path in sorted(folder.rglob("*.hlo")):
        status, text = call(hloref, "verify", path)
        counts[status] += 1
        if status:
            print(status, next(line for line in text.splitlines() if "error" in line))
    print("files by exit code:", dict(counts))
    yield counts[0] >= 0.9 * counts.total() > 0 and set(counts) <= {0, 2, 3}


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    check = {"forms": forms, "dumps": dumps, "files": files}[sys.argv[2]]
    with tempfile.TemporaryDirectory() as scratch:
        passed = list(check(sys.argv[1], Path(sys.argv[3]).resolve(), sys.argv[4:], Path(scratch)))
    sys.exit(not passed or not all(passed))
