"""Loads the PJRT plugin into JAX, and tells JAX how to lower programs for it."""

import functools
import itertools
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np
from jax import lax
from jax.interpreters import mlir

from hloref import _core, options
from hloref import _jax_internals as internals
from hloref.custom_calls import register_custom_call

PLATFORM = "hloref"
LIBRARY = Path(__file__).parent / "lib" / "libhloref_pjrt.so"

# On their way to a plugin these would be expanded into formulas, which round at every step. A
# custom call that is named after an op arrives as it is, and hloref reads it as that op.
_WHOLE_OPS = {
    lax.acos_p: "chlo.acos",
    lax.acosh_p: "chlo.acosh",
    lax.asin_p: "chlo.asin",
    lax.asinh_p: "chlo.asinh",
    lax.atan_p: "chlo.atan",
    lax.atanh_p: "chlo.atanh",
    lax.bessel_i1e_p: "chlo.bessel_i1e",
    lax.cosh_p: "chlo.cosh",
    lax.digamma_p: "chlo.digamma",
    lax.erf_inv_p: "chlo.erf_inv",
    lax.erf_p: "chlo.erf",
    lax.erfc_p: "chlo.erfc",
    lax.lgamma_p: "chlo.lgamma",
    lax.logistic_p: "mhlo.logistic",
    lax.nextafter_p: "chlo.next_after",
    lax.polygamma_p: "chlo.polygamma",
    lax.sinh_p: "chlo.sinh",
    lax.zeta_p: "chlo.zeta",
}
_WHOLE_COMPLEX_OPS = {
    lax.cos_p: "mhlo.cosine",
    lax.exp_p: "mhlo.exponential",
    lax.log1p_p: "mhlo.log_plus_one",
    lax.log_p: "mhlo.log",
    lax.sin_p: "mhlo.sine",
    lax.sqrt_p: "mhlo.sqrt",
    lax.square_p: "chlo.square",
}
# These are lowered as for the CPU, to calls of LAPACK.
_LINEAR_ALGEBRA = {
    "cholesky",
    "eig",
    "eigh",
    "geqp3",
    "geqrf",
    "hessenberg",
    "householder_product",
    "lu",
    "ormqr",
    "schur",
    "svd",
    "triangular_solve",
    "tridiagonal",
    "tridiagonal_solve",
}

_CALLBACK_TARGET = "hloref_jax_callback"
_callback_numbers = itertools.count()
# A compiled program keeps its callbacks alive.
_callbacks: weakref.WeakValueDictionary[int, Callable[..., Any]] = weakref.WeakValueDictionary()


def _lower_whole(name: str, ctx: Any, *operands: Any, **_: Any) -> Any:
    (result,) = ctx.avals_out
    operands = internals.broadcast_operands(
        ctx, operands, ctx.avals_in, result.shape, result.sharding
    )
    return internals.custom_call(name, result_types=[operands[0].type], operands=operands).results


def _lower_whole_if_complex(primitive: Any, ctx: Any, operand: Any, **parameters: Any) -> Any:
    if ctx.avals_in[0].dtype.kind == "c":
        return _lower_whole(_WHOLE_COMPLEX_OPS[primitive], ctx, operand)
    return internals.common_rules[primitive].rule(ctx, operand, **parameters)


def _checked_results(results: Sequence[Any], types: Sequence[Any]) -> list[Any]:
    if len(results) != len(types):
        raise RuntimeError(f"the callback gave {len(results)} results, not {len(types)}")
    arrays = [np.asarray(result) for result in results]
    return [a.astype(jax.dtypes.canonicalize_dtype(a.dtype), copy=False) for a in arrays]


def _emit_callback(
    ctx: Any,
    callback: Callable[..., Any],
    token: Any,
    operands: Sequence[Any],
    operand_avals: Sequence[Any],
    result_avals: Sequence[Any],
    **settings: Any,
) -> tuple[Any, Any, Any]:
    if tuple(ctx.module_context.platforms) != (PLATFORM,):
        return internals.emit_callback(  # type: ignore[no-any-return]
            ctx, callback, token, operands, operand_avals, result_avals, **settings
        )

    def call(*arrays: Any) -> list[Any]:
        return _checked_results(callback(*arrays), result_avals)

    index = next(_callback_numbers)
    _callbacks[index] = call
    ctx.module_context.add_host_callback(call)
    tokens = [] if token is None else [token]
    token_avals = [internals.token_type for _ in tokens]
    ctx = ctx.replace(
        avals_in=[*token_avals, *operand_avals], avals_out=[*token_avals, *result_avals]
    )
    lower = jax.ffi.ffi_lowering(_CALLBACK_TARGET, has_side_effect=settings["has_side_effect"])
    results = list(lower(ctx, *tokens, *operands, index=np.int64(index)))
    return results[len(tokens) :], results[0] if tokens else None, call


def _run_callback(*arrays: Any, index: int) -> Any:
    return _callbacks[index](*arrays)


def _register_lowerings() -> None:
    for primitive, name in _WHOLE_OPS.items():
        mlir.register_lowering(primitive, functools.partial(_lower_whole, name), PLATFORM)
    for primitive in _WHOLE_COMPLEX_OPS:
        rule = functools.partial(_lower_whole_if_complex, primitive)
        mlir.register_lowering(primitive, rule, PLATFORM)
    internals.exportable_targets.update(_WHOLE_OPS.values(), _WHOLE_COMPLEX_OPS.values())
    for primitive, rule in internals.rules_by_platform["cpu"].items():
        if primitive.name in _LINEAR_ALGEBRA or primitive in internals.callback_primitives:
            internals.rules_by_platform[PLATFORM][primitive] = rule
    internals.platforms_with_donation.append(PLATFORM)
    internals.replace_callback_emitter(_emit_callback)
    register_custom_call(_CALLBACK_TARGET, _run_callback)


@functools.cache
def _start() -> "_core.Context":
    """Gives the context that every client borrows, so that runs can call back into Python."""
    internals.load_plugin(PLATFORM, str(LIBRARY))
    _register_lowerings()
    return options.create_context()


def create_client() -> Any:
    return internals.make_client(PLATFORM, {"hloref_context": _core.lend_context(_start())})
