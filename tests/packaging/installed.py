"""Runs a small model with an installed hloref, through Python and through the command.

Its argument is "wheel" or "source". A wheel must bring its libraries, with their licences.
"""

import importlib.metadata
import shutil
import subprocess
import sys
from pathlib import Path

import hloref
import numpy as np

MODEL = """
func.func @main(%x: tensor<256x256xf32>, %w: tensor<256x256xf32>) -> tensor<256x256xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<256x256xf32>, tensor<256x256xf32>) -> tensor<256x256xf32>
  %z = stablehlo.tanh %y : tensor<256x256xf32>
  return %z : tensor<256x256xf32>
}"""
C_PROGRAM = """
#include <hloref/hloref.h>
#include <stdio.h>
int main(void) { fputs(hloref_version(), stdout); }
"""
LIBRARIES = ["libsleef", "libmpfr", "libgmp", "libjansson", "libminizip", "libopenblas"]

home = Path(sys.prefix).resolve()
package = Path(hloref.__file__).resolve().parent
assert package.is_relative_to(home), package
assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
assert importlib.metadata.version("hloref") == hloref.__version__

x, w = np.random.default_rng(0).normal(0, 0.25, (2, 256, 256)).astype(np.float32)
expected = np.tanh(x.astype(np.float64) @ w.astype(np.float64))
module = hloref.parse(MODEL)
(result,) = module.run(x, w)
np.testing.assert_allclose(result, expected, rtol=0, atol=2e-7)
np.testing.assert_allclose(module.run(x, w, accumulate="blas")[0], expected, rtol=0, atol=1e-5)

Path("model.mlir").write_text(MODEL)
np.savez("inputs.npz", x, w)
command = [home / "bin/hloref", "run", "model.mlir", "--input=inputs.npz", "--output=z.npy"]
subprocess.run(command, check=True)
np.testing.assert_array_equal(np.load("z.npy"), result)

Path("version.c").write_text(C_PROGRAM)
include, library = hloref.c_library()
flags = [f"-I{include}", f"-L{library}", "-lhloref", f"-Wl,-rpath,{library}"]
subprocess.run(["cc", "version.c", "-o", "version", *flags], check=True)
assert subprocess.check_output("./version", text=True) == hloref.__version__
for client in (package / "bin/hloref", package / "_core.abi3.so"):
    assert client.stat().st_size < (library / "libhloref.so.0").stat().st_size / 4, client

if sys.argv[1] == "wheel":
    mapped = {Path(line.split()[-1]) for line in Path("/proc/self/maps").read_text().splitlines()}
    for name in LIBRARIES:
        copies = [path for path in mapped if path.name.startswith(name)]
        assert copies and all(path.is_relative_to(home) for path in copies), (name, copies)

    (licences,) = package.parent.glob("hloref-*.dist-info/licenses")
    notice = (licences / "README.txt").read_text()
    bundled = list((package.parent / "hloref.libs").iterdir())
    for path in bundled:
        assert not path.name.startswith("libcrypto")
        (line,) = (line for line in notice.splitlines() if line.startswith(path.name))
        assert (licences / line.split()[-1] / "copyright").stat().st_size > 0
    assert "LESSER GENERAL PUBLIC LICENSE" in (licences / "texts/LGPL-3").read_text()

    # The notice says that another build of an LGPL library can take the bundled one's place.
    (mpfr,) = (path for path in bundled if path.name.startswith("libmpfr"))
    other = subprocess.check_output(["cc", "-print-file-name=libmpfr.so"], text=True).strip()
    mpfr.unlink()
    shutil.copy(other, mpfr)
    subprocess.run(command, check=True)
    np.testing.assert_array_equal(np.load("z.npy"), result)
print(f"hloref {hloref.__version__} works in {home}")
