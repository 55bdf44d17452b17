"""Shapes, tensor types and signatures."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from hloref import _core
from hloref._arrays import DTYPES
from hloref.errors import InvalidError

# None is an unknown size or, in place of the tuple, an unknown rank.
Shape: TypeAlias = tuple[int | None, ...] | None


@dataclass(frozen=True)
class TensorType:
    """An argument or a result. `dtype` is None if no array can have the type."""

    text: str
    dtype: np.dtype[Any] | None
    shape: Shape

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Signature:
    """A tuple counts as its members in order, and a token not at all.

    `argument_names` has None for an argument that the program does not name.
    """

    name: str
    arguments: tuple[TensorType, ...]
    results: tuple[TensorType, ...]
    argument_names: tuple[str | None, ...] = ()

    def __str__(self) -> str:
        arguments, results = (", ".join(map(str, t)) for t in (self.arguments, self.results))
        return f"@{self.name}({arguments}) -> ({results})"


def signature_of(function: "_core.Function") -> Signature:
    def types(parts: list[tuple[bytes, str | None, Shape]]) -> tuple[TensorType, ...]:
        return tuple(
            TensorType(text.decode(errors="backslashreplace"), DTYPES.get(element or ""), shape)
            for text, element, shape in parts
        )

    name, names, arguments, results = _core.signature(function)
    texts = (None if text is None else text.decode(errors="backslashreplace") for text in names)
    return Signature(name, types(arguments), types(results), tuple(texts))


def _sizes(shape: Iterable[int | None]) -> tuple[int, ...]:
    try:
        sizes = [size if size is None else operator.index(size) for size in shape]
    except TypeError as error:
        raise InvalidError(f"{shape!r} is not a shape: {error}") from error
    if not all(size is None or 0 <= size < 2**63 for size in sizes):
        raise InvalidError(f"{shape!r} is not a shape: a size is None, or from 0 to 2**63 - 1")
    return tuple(-1 if size is None else size for size in sizes)


def broadcast_shapes(*shapes: Iterable[int | None] | None) -> Shape:
    """The most precise shape that broadcasting gives, aligning the last dimensions.

    None is an unknown size or, in place of a shape, an unknown rank.
    """
    ranked = _core.broadcast_shapes(*(_sizes(() if shape is None else shape) for shape in shapes))
    return None if any(shape is None for shape in shapes) else ranked
