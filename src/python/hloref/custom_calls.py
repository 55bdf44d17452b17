"""Python functions as the targets of custom calls."""

import os
from collections.abc import Callable
from typing import Any

from hloref import _core, errors
from hloref.base import encode
from hloref.options import context_for

_handlers: dict[bytes, Callable[..., Any]] = {}


def _dispatch(
    target: bytes, operands: tuple[Any, ...], options: dict[str, Any], count: int
) -> tuple[Any, ...]:
    try:
        given = _handlers[target](*operands, **options)
    except BaseException as failure:
        raise errors.InvalidError(errors.hold_cause(failure)) from None
    results = () if given is None else tuple(given) if isinstance(given, tuple | list) else (given,)
    if len(results) != count:
        raise errors.InvalidError(f"the handler gave {len(results)} results, not {count}")
    return results


def register_custom_call(target: str, handler: Callable[..., Any] | None) -> None:
    """Has `handler` run each `custom_call` to `target`, in every later run. None takes it away.

    The handler gets the operands as NumPy arrays, and the entries of `backend_config` as keyword
    arguments. It returns an array, a tuple or list of arrays, or None, in the declared types.
    """
    name = encode("the target", target)
    if handler is not None and not callable(handler):
        raise errors.InvalidError(f"the handler of @{os.fsdecode(name)} is not callable")
    if handler is not None:
        _handlers[name] = handler
    try:
        _core.register_call(context_for({}), name, None if handler is None else _dispatch)
    except errors.Error:
        handler = None
        raise
    finally:
        if handler is None:
            _handlers.pop(name, None)
