"""Runs a function that may write to some of its input arrays."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from hloref import _core
from hloref._arrays import NDARRAY, Array
from hloref.errors import InvalidError


def _address(array: Array) -> int:
    return int(array.ctypes.data)


def _as_view_of(memory: Array | None, result: Array) -> Array:
    """A result that lies in a donated array must keep that array's memory alive."""
    if memory is None or not result.size:
        return result
    return memory.reshape(-1).view(np.uint8).view(result.dtype).reshape(result.shape)


def run_donating(
    function: "_core.Function",
    context: "_core.Context",
    arrays: tuple[Any, ...],
    donate: Iterable[Array],
) -> list[Array]:
    donated = {id(array): array for array in ([donate] if type(donate) is NDARRAY else donate)}
    if not donated.keys() <= {id(array) for array in arrays if type(array) is NDARRAY}:
        raise InvalidError("donate must list NumPy arrays that are among the inputs")
    by_address = {_address(array): array for array in donated.values() if array.size}
    results = _core.run(function, context, arrays, bytes(id(array) in donated for array in arrays))
    return [_as_view_of(by_address.get(_address(result)), result) for result in results]
