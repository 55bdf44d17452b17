"""Has Autotools build the library, the extension and the hloref command, for pip.

HLOREF_CONFIGURE holds further options for configure, and JOBS the number of parallel jobs.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist

ROOT = Path(__file__).resolve().parent
# Each tool with its Debian package. The configure script looks for the libraries.
GENERATORS = {
    "autoreconf": "autoconf",
    "automake": "automake",
    "libtoolize": "libtool",
    "pkg-config": "pkg-config",
}


def version() -> str:
    return str(
        re.findall(r"AC_INIT\(\[hloref\], \[(.+?)\]", (ROOT / "configure.ac").read_text())[0]
    )


def require(tools: dict[str, str]) -> None:
    if missing := [package for tool, package in tools.items() if not shutil.which(tool)]:
        sys.exit(f"error: tools are missing; on Debian and Ubuntu install {' '.join(missing)}")


def run(*command: str, folder: Path) -> None:
    if subprocess.run(command, cwd=folder).returncode != 0:
        sys.exit(f"error: {Path(command[0]).name} failed; see its message above")


def generate_configure() -> None:
    is_sdist = (ROOT / "PKG-INFO").exists()
    if not is_sdist:
        require(GENERATORS)
        run("autoreconf", "--install", folder=ROOT)


class BuildWithMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        require({"make": "make", "pkg-config": "pkg-config"})
        require({shlex.split(os.environ.get("CC") or "cc")[0]: "gcc"})
        if not Path(sysconfig.get_path("include"), "Python.h").exists():
            sys.exit("error: Python.h is missing; on Debian and Ubuntu install python3-dev")
        generate_configure()
        folder = Path(self.build_temp).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        run(
            os.path.relpath(ROOT / "configure", folder),
            "--quiet",
            "--disable-maintainer-mode",
            f"PYTHON={sys.executable}",
            f"CFLAGS={os.environ.get('CFLAGS', '-O2')}",
            *shlex.split(os.environ.get("HLOREF_CONFIGURE", "")),
            folder=folder,
        )
        jobs = os.environ.get("JOBS") or len(os.sched_getaffinity(0))
        run("make", f"--jobs={jobs}", "python", folder=folder)
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)
        built = folder / "python/hloref"
        shutil.copy(built / "_core.abi3.so", target)
        for name in ("bin", "include", "lib"):
            shutil.rmtree(target.parent / name, ignore_errors=True)
            shutil.copytree(built / name, target.parent / name)


class SdistWithConfigure(sdist):
    def run(self) -> None:
        generate_configure()
        super().run()


setup(
    version=version(),
    ext_modules=[Extension("hloref._core", sources=[], py_limited_api=True)],
    scripts=["src/python/scripts/hloref"],
    cmdclass={"build_ext": BuildWithMake, "sdist": SdistWithConfigure},
    options={"build": {"build_base": "build/pip"}, "bdist_wheel": {"py_limited_api": "cp311"}},
)
