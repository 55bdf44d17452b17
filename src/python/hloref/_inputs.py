"""Puts arrays that come by name, in mappings, among those that come by position."""

from collections.abc import Iterator, Mapping
from typing import Any

from hloref import _core
from hloref._arrays import NDARRAY
from hloref.errors import InvalidError


def _leaves(name: str, tree: Any) -> Iterator[tuple[bytes, Any]]:
    """Mappings, lists and tuples nest, and None is empty, as in JAX's pytrees."""
    if hasattr(tree, "_asdict"):
        tree = tree._asdict()
    if isinstance(tree, Mapping | list | tuple):
        for key, branch in tree.items() if isinstance(tree, Mapping) else enumerate(tree):
            yield from _leaves(f"{name}/{key}", branch)
    elif "\0" in name:
        raise InvalidError(f"the name {name!r} holds a NUL")
    elif tree is not None:
        yield name.encode(errors="backslashreplace"), tree


def with_names(inputs: tuple[Any, ...]) -> Iterator[tuple[bytes | None, Any]]:
    for given in inputs:
        if not isinstance(given, Mapping):
            yield None, given
            continue
        named, number = dict(given), 0
        while f"arr_{number}" in named:  # as np.load gives what np.savez took by position
            yield None, named.pop(f"arr_{number}")
            number += 1
        for key, tree in named.items():
            yield from _leaves(str(key), tree)


def in_order(function: "_core.Function", inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    """One array for each argument, up to the last that is given. An Ellipsis stands in the gaps."""
    for given in inputs:
        if type(given) is not NDARRAY and isinstance(given, Mapping):
            break
    else:
        return inputs
    pairs = list(with_names(inputs))
    arguments = _core.bind(function, tuple(name for name, _ in pairs))
    arrays = {argument: array for argument, (_, array) in zip(arguments, pairs, strict=True)}
    return tuple(arrays.get(i, ...) for i in range(max(arrays, default=-1) + 1))
