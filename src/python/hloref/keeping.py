"""Inputs that stay from run to run."""

from typing import Any

from hloref import _core
from hloref._arrays import Array


def keep(array: Any) -> Array:
    """A read-only copy of an input that many runs will use, such as a matrix of weights.

    Products keep their packed forms of it for as long as it lives, within `max_packed`.
    """
    return _core.keep(array)
