"""Checkpoints in the safetensors format."""

from typing import Any

import numpy.typing as npt

from hloref import _core
from hloref.files import PathLike, encode_path
from hloref.options import context_for


def load_safetensors(path: PathLike) -> dict[str, npt.NDArray[Any]]:
    """The arrays of a safetensors file, or of the files that an index.json names.

    The files are mapped, so an array costs no memory until it is read. Writing to one does not
    change its file. `run` and `golden` take the dict, and bind its arrays by name.
    """
    return dict(_core.load_weights(encode_path(path), context_for({})))
