"""The benchmark's whole programs. Their weights are seeded and random, so nothing is stored."""

import jax

from . import full_size, other_kinds, small

MODELS = small.MODELS | full_size.MODELS | other_kinds.MODELS


def lower(function, arguments, options=None):
    """Gives the StableHLO text and the flat list of input arrays."""
    options, arrays = options or {}, jax.tree.leaves(arguments)
    jitted = jax.jit(function, keep_unused=True)
    with jax.enable_x64(any(array.dtype == "float64" for array in arrays)):
        if "symbolic" in options:
            specs = jax.export.symbolic_args_specs(arguments, options["symbolic"])
            return jax.export.export(jitted)(*specs).mlir_module(), arrays
        platforms = (options.get("platform", "cpu"),)
        program = jitted.trace(*arguments).lower(lowering_platforms=platforms)
        return program.as_text(debug_info=options.get("debug_info", False)), arrays


def lowered(name):
    return lower(*MODELS[name]())
