"""Holds a backend to hloref on a JAX function, in a test. JAX is imported at the first call."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from hloref import backends
from hloref.comparison import Comparison, compare
from hloref.errors import CheckError, InvalidError
from hloref.module import parse

_MOST_SHOWN_RESULTS = 4
_ARRAYS = (np.ndarray, np.generic)


def _is_key(jax: Any, leaf: Any) -> bool:
    return isinstance(leaf, jax.Array) and jax.dtypes.issubdtype(leaf.dtype, jax.dtypes.prng_key)


def _as_plain_array(jax: Any, leaf: Any) -> Any:
    """The gradient with respect to an integer has no values."""
    if _is_key(jax, leaf):
        return jax.random.key_data(leaf)
    return None if getattr(leaf, "dtype", None) == jax.dtypes.float0 else leaf


def _lower_tracing(
    jax: Any, f: Callable[..., Any], args: Sequence[Any], scalars: tuple[type, ...]
) -> tuple[Any, list[Any]]:
    """Arrays and those scalars become the inputs, and other leaves reach `f` as they are."""
    leaves, tree = jax.tree.flatten(tuple(args))
    traced = [
        i for i, leaf in enumerate(leaves) if isinstance(leaf, (jax.Array, *_ARRAYS, *scalars))
    ]

    def on_plain_arrays(*arrays: Any) -> Any:
        given = list(leaves)
        for i, array in zip(traced, arrays, strict=True):
            given[i] = (
                jax.random.wrap_key_data(array, impl=jax.random.key_impl(leaves[i]))
                if _is_key(jax, leaves[i])
                else array
            )
        return jax.tree.map(lambda leaf: _as_plain_array(jax, leaf), f(*tree.unflatten(given)))

    inputs = [_as_plain_array(jax, leaves[i]) for i in traced]
    return jax.jit(on_plain_arrays, keep_unused=True).lower(*inputs), inputs


def _lower(jax: Any, f: Callable[..., Any], args: Sequence[Any]) -> tuple[Any, list[Any]]:
    """Python's scalars are traced, as by jax.jit, unless `f` needs their values."""
    for scalars in (int, float, complex), (float, complex):
        try:
            return _lower_tracing(jax, f, args, scalars)
        except (TypeError, ValueError, IndexError):
            continue
    return _lower_tracing(jax, f, args, ())


def _describe_result(name: str, result: dict[str, Any]) -> str:
    if "message" in result:
        return f"  {name}: {result['message']}"
    heading = f"  {name}, a {result['type']}: "
    if not result["failed"]:
        ratios = result["over_bound"]
        return (
            f"{heading}each element is within its bound, but the root mean square of error over "
            f"bound is {ratios['rms']:.3g}, over its limit of {ratios['rms_limit']:.3g}"
        )
    worst = result["worst"][0]
    bound = f" within {worst['bound']:.3g}" if worst.get("bound") else ""
    return (
        f"{heading}{result['failed']} of {result['elements']} elements fail; at {worst['index']} "
        f"it is {worst['actual']['decimal']}, and should be {worst['golden']['decimal']}{bound}"
    )


def _describe(comparison: Comparison, names: list[str]) -> str:
    (case,), summary = comparison.findings["cases"], comparison.findings["summary"]
    wrong = [result for result in case["results"] if result["status"] != "passed"]
    lines = [
        f"the backend differs from hloref in {len(wrong)} of {len(case['results'])} results "
        f"({summary['unjudged']} of {summary['elements']} elements not judged)"
    ]
    for result in wrong[:_MOST_SHOWN_RESULTS]:
        index = result["index"]
        lines.append(_describe_result(names[index] if index < len(names) else "extra", result))
    if len(wrong) > _MOST_SHOWN_RESULTS:
        lines.append(f"  and {len(wrong) - _MOST_SHOWN_RESULTS} more")
    if "passes_with" in case:
        lines.append(f"It passes with allow={case['passes_with']}.")
    return "\n".join(lines)


def assert_matches(
    f: Callable[..., Any],
    *args: Any,
    backend: backends.Backend | str | None = None,
    allow: str | Iterable[str] = (),
) -> Comparison:
    """Raises CheckError, an AssertionError, unless the backend computes `f(*args)` rightly.

    `f` is a JAX function, and the arguments and results are pytrees. `backend` is JAX's own by
    default, or else "xla", "iree", or a function from MLIR text and arrays to arrays. `allow`
    widens the error model. Returns the comparison.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    if not (backend is None or callable(backend) or backend in list(backends.BY_NAME)):
        raise InvalidError(f"backend must be None, 'xla', 'iree' or a function, not {backend!r}")
    jax = backends.require("jax", "xla")
    lowered, inputs = _lower(jax, f, args)
    paths = [path for path, _ in jax.tree.leaves_with_path(lowered.out_info)]
    if not paths:
        raise InvalidError("the function returns no array, so there is nothing to compare")

    module = parse(lowered.as_text())
    types = module.signature().arguments
    arrays = [np.asarray(value, type_.dtype) for value, type_ in zip(inputs, types, strict=True)]
    case = module.golden(*arrays, allow=allow, check_program="never")
    if backend is None:
        actual = jax.tree.leaves(lowered.compile()(*inputs))
    else:
        run = backends.BY_NAME[backend] if isinstance(backend, str) else backend
        actual = run(module.text, case.inputs)
    comparison = compare(actual, case)
    if not comparison.passed:
        names = [f"result{jax.tree_util.keystr(path)}" for path in paths]
        raise CheckError(_describe(comparison, names))
    return comparison
