"""Writing files through the library, which loses none. docs/commands.md gives the rules."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from hloref import _core
from hloref.errors import InvalidError

PathLike = str | os.PathLike[str]

# As hloref_file_kind numbers them.
_KINDS = {"html": 2, "json": 3}


def encode_path(path: object) -> bytes:
    if not isinstance(path, str | os.PathLike) or path == "":
        raise InvalidError(f"expected a path, not {path!r}")
    try:
        encoded = os.fsencode(path)
    except UnicodeEncodeError as error:
        raise InvalidError(f"the path {path!r} cannot be encoded") from error
    if b"\0" in encoded:
        raise InvalidError(f"the path {path!r} has a null character")
    return encoded


@contextlib.contextmanager
def outputs() -> Iterator["_core.Outputs"]:
    """Commits what the block has saved, unless the block raises."""
    handle, is_complete = _core.create_outputs(), False
    try:
        yield handle
        is_complete = True
    finally:
        _core.end_outputs(handle, is_complete)


def save_report(path: PathLike, kind: Literal["html", "json"], text: str) -> None:
    with outputs() as handle:
        _core.save_file(handle, encode_path(path), _KINDS[kind], text.encode())


def save_results(folder: PathLike, results: Iterable[Any]) -> None:
    """Writes result0.npy, ... in place of an earlier answer."""
    with outputs() as handle:
        _core.save_results(handle, encode_path(folder), tuple(results))


def save_failure(folder: PathLike, kind: str, message: str) -> None:
    """Writes failure.json in place of an earlier answer."""
    text = message.replace("\0", " ").encode(errors="replace")
    with outputs() as handle:
        _core.save_failure(handle, encode_path(folder), kind, text)
