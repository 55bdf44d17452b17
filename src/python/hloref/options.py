"""The options of a run, and the contexts that carry them."""

import functools
from typing import Literal, TypedDict

from hloref import _core
from hloref.errors import InvalidError
from hloref.listening import Hearer, Listener


class RunOptions(TypedDict, total=False):
    """The command's run options, and who gets what a program prints. None means the default."""

    threads: int | None
    isa: Literal["generic", "avx2", "avx512", "neon"] | None
    accumulate: Literal["exact", "ordered", "blas"] | None
    denormals: Literal["keep", "flush"] | None
    precision: Literal["declared", "f64"] | None
    max_memory: int | str | None
    max_packed: int | str | None
    max_steps: int | None
    listener: Listener | None


# Its handlers of custom calls serve every other context too.
_default = _core.create_context()
_core.connect_context(_default, Hearer())


def create_context(*options: tuple[str, str], listener: Listener | None = None) -> "_core.Context":
    for name, value in options:
        if not value.isprintable():
            raise InvalidError(f"{name}: {value!r} is not one of its values")
    context = _core.create_context(*((name.replace("_", "-"), value) for name, value in options))
    _core.connect_context(context, Hearer(listener), _default)
    return context


# A context keeps its threads and its freed memory, so a second run on it starts warm.
_reuse = functools.lru_cache(maxsize=8)(create_context)


def context_for(options: RunOptions) -> "_core.Context":
    if not options:
        return _default
    if not RunOptions.__optional_keys__.issuperset(options):
        unknown = min(options.keys() - RunOptions.__optional_keys__)
        raise InvalidError(f"there is no option named {unknown!r}")
    chosen = [
        (n, str(value)) for n, value in options.items() if value is not None and n != "listener"
    ]
    if (listener := options.get("listener")) is not None:
        if not callable(listener):
            raise InvalidError(f"listener: {listener!r} is not callable")
        return create_context(*chosen, listener=listener)
    if not chosen:
        return _default
    # On a shared context, the results of earlier runs would count against the limit.
    return create_context(*chosen) if options.get("max_memory") else _reuse(*chosen)


def info() -> dict[str, str]:
    """What `hloref info` prints: instruction sets, threads and library versions."""
    lines = _core.describe_context(_default).splitlines()
    return dict(line.split(": ", 1) for line in lines)
