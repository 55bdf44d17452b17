"""Where the package keeps the C library, for programs that compile against it."""

from pathlib import Path
from typing import NamedTuple

from hloref import _core


class CLibrary(NamedTuple):
    """The folder to give the compiler with -I, and the one for -L and -rpath."""

    include_dir: Path
    library_dir: Path


def c_library() -> CLibrary:
    """Returns the folders of hloref/hloref.h and of libhloref.so."""
    package = Path(_core.__file__).parent
    return CLibrary(package / "include", package / "lib")
