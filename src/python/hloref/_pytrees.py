"""The pytrees that a serialised jax.export takes and returns, without JAX."""

import dataclasses
import json
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from typing import Any

from hloref.errors import InvalidError

# As hloref_module_print_pytrees writes one.
Node = dict[str, Any]


def _keys(node: Node) -> list[Any] | None:
    """None for a node whose children go by position."""
    if node.get("name") == "collections.OrderedDict":
        try:
            keys = list(json.loads(node["data"]))
        except (TypeError, ValueError):
            return None
        is_sound = len(keys) == len(node["children"]) and all(isinstance(k, str) for k in keys)
        return keys if is_sound else None
    return node["keys"] if node["kind"] == "dict" else None


def _members(value: Any) -> list[Any] | None:
    """Of a sequence, or of a class that JAX has been taught to flatten."""
    if isinstance(value, list | tuple):
        return list(value)
    if hasattr(value, "tree_flatten"):
        return list(value.tree_flatten()[0])
    if dataclasses.is_dataclass(value):
        fields = dataclasses.fields(value)
        return [getattr(value, f.name) for f in fields if not f.metadata.get("static")]
    return None


def _leaves(node: Node, value: Any, path: str) -> Iterator[Any]:
    children, keys = node["children"], _keys(node)
    if node["kind"] == "leaf":
        if value is None or isinstance(value, Mapping):
            raise InvalidError(f"{path} must be an array, not {type(value).__name__}")
        yield value
    elif node["kind"] == "none":
        if value is not None:
            raise InvalidError(f"{path} must be None")
    elif keys is not None:
        if not isinstance(value, Mapping) or set(value) != set(keys):
            given = list(value) if isinstance(value, Mapping) else type(value).__name__
            raise InvalidError(f"{path} must be a mapping with the keys {keys}, not {given}")
        for key, child in zip(keys, children, strict=True):
            yield from _leaves(child, value[key], f"{path}[{key!r}]")
    else:
        members = _members(value)
        if members is None or len(members) != len(children):
            found = type(value).__name__ if members is None else len(members)
            raise InvalidError(f"{path} must have {len(children)} members, not {found}")
        for i, (child, member) in enumerate(zip(children, members, strict=True)):
            yield from _leaves(child, member, f"{path}[{i}]")


def _leaf_count(node: Node) -> int:
    return 1 if node["kind"] == "leaf" else sum(map(_leaf_count, node["children"]))


def _build(node: Node, leaves: Iterator[Any]) -> Any:
    if node["kind"] in ("leaf", "none"):
        return next(leaves) if node["kind"] == "leaf" else None
    children, keys = [_build(child, leaves) for child in node["children"]], _keys(node)
    if keys is not None:
        return (dict if node["kind"] == "dict" else OrderedDict)(zip(keys, children, strict=True))
    return children if node["kind"] == "list" else tuple(children)


class Pytrees:
    def __init__(self, description: str):
        trees = json.loads(description)
        if len(trees["arguments"]["children"]) != 2:
            raise InvalidError("the export is damaged: it does not take args and kwargs")
        self._args, self._kwargs = trees["arguments"]["children"]
        self._results = trees["results"]
        self._count = _leaf_count(trees["arguments"])

    @property
    def keywords(self) -> list[str]:
        """The arguments that the exported function took by name."""
        return list(self._kwargs["keys"])

    def flatten(self, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> tuple[Any, ...]:
        """Also takes the leaves themselves, in order."""
        are_leaves = all(hasattr(arg, "dtype") or arg is ... for arg in args)
        if are_leaves and not kwargs and len(args) <= self._count:
            return args
        return (*_leaves(self._args, args, "args"), *_leaves(self._kwargs, kwargs, "kwargs"))

    def unflatten(self, results: list[Any]) -> Any:
        return _build(self._results, iter(results))
