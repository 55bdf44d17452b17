"""The platform hloref under JAX, beside XLA's CPU and beside module.run."""

import time

import hloref
import jax
import jax.numpy as jnp
import numpy as np
import programs
from models import chosen
from timing import print_summary, print_table, race, runner

PLATFORMS = "hloref", "cpu"
SMALL_CALLS = {
    "add of two scalars": (lambda x, y: x + y, [(), ()]),
    "tanh(x @ w + b), 8 x 8": (lambda x, w, b: jnp.tanh(x @ w + b), [(8, 8), (8, 8), (8,)]),
    "20 arguments and results": (lambda *xs: [2 * x for x in xs], [(4,)] * 20),
}


def caller(function, arguments):
    return lambda: jax.block_until_ready(function(*arguments))


def on(platform, arguments):
    return jax.device_put(arguments, jax.devices(platform)[0])


def small_calls(options):
    def row(name):
        function, shapes = SMALL_CALLS[name]
        arrays = [np.ones(shape, np.float32) for shape in shapes]
        contenders = {p: caller(jax.jit(function), on(p, arrays)) for p in PLATFORMS}
        ours, theirs = race(contenders, options.rounds).values()
        return [name, 1e6 * ours, 1e6 * theirs, theirs / ours]

    print_table(
        "A jitted call under JAX, µs", ["Call", "hloref", "XLA", "Ratio"], map(row, SMALL_CALLS)
    )


def first_call(platform, function, arguments):
    """Gives the seconds that compiling and one run take, and a function for further runs."""
    arguments = on(platform, arguments)
    lowered = jax.jit(function).lower(*arguments)
    start = time.perf_counter()
    call = caller(lowered.compile(), arguments)
    call()
    return time.perf_counter() - start, call


def whole_models(family):
    def table(options):
        def row(name):
            function, arguments, *_ = family.MODELS[name]()
            arrays = jax.tree.leaves(arguments)
            with jax.enable_x64(any(array.dtype == "float64" for array in arrays)):
                (ours, call), (theirs, _) = (first_call(p, function, arguments) for p in PLATFORMS)
                module = hloref.parse(programs.lower(function, arguments)[0])
                direct = runner(module, [hloref.keep(array) for array in arrays])
                steady, kept = race({"JAX": call, "kept": direct}, options.rounds).values()
            return [name, 1e3 * ours, 1e3 * theirs, theirs / ours, 1e3 * steady, kept / steady]

        for platform in PLATFORMS:  # Neither side's own start-up belongs to the first model.
            first_call(platform, jnp.tanh, [np.float32(1)])
        columns = ["First call", "XLA's", "Ratio", "Later calls", "`module.run` over that"]
        rows = print_table(
            "Models under JAX, ms", ["Model", *columns], map(row, chosen(family, options))
        )
        print_summary("First call", [row[3] for row in rows])
        print_summary("Later calls", [row[5] for row in rows])

    return table
