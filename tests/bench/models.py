"""Whole programs against other runtimes, and a large product against BLAS."""

import re
import time

import hloref
import jax
import numpy as np
import peers
import programs
from programs import full_size
from timing import print_summary, print_table, race, runner


def chosen(family, options):
    return [name for name in family.MODELS if re.search(options.only, name)]


def race_xla(name, rounds):
    """Our seconds and XLA's, then XLA's over ours: by default, kept, with BLAS, and to start."""
    text, arrays = programs.lowered(name)
    start = time.perf_counter()
    module = hloref.parse(text)
    runner(module, arrays)()
    our_start = time.perf_counter() - start
    xla, xla_start = peers.start_xla(text, arrays)
    contenders = {
        "exact": runner(module, arrays),
        "kept": runner(module, [hloref.keep(array) for array in arrays]),
        "blas": runner(module, arrays, accumulate="blas"),
        "XLA": xla,
    }
    exact, kept, blas, theirs = race(contenders, rounds).values()
    return exact, theirs, theirs / exact, theirs / kept, theirs / blas, xla_start / our_start


def against_xla(family, title, unit):
    ratios = ["Ratio", "With `keep`", "With `blas`", "Load and first run"]

    def table(options):
        def row(name):
            ours, theirs, *rest = race_xla(name, options.rounds)
            return [name, ours / unit, theirs / unit, *rest]

        race_xla("lstm", 1)  # Neither side's own start-up belongs to the first model.
        rows = print_table(
            title, ["Model", "hloref", "XLA", *ratios], map(row, chosen(family, options))
        )
        for column, what in enumerate(ratios, 3):
            print_summary(what, [row[column] for row in rows])

    return table


small = against_xla(programs.small, "Small models, µs per run", 1e-6)
full = against_xla(full_size, "Models at full size, ms per run", 1e-3)
kinds = against_xla(programs.other_kinds, "Other kinds of models, ms per run", 1e-3)


def other_runtimes(family):
    def table(options):
        def row(name):
            times = (peers.time_other(peer, name, options) for peer in peers.OTHERS)
            return [name, *(t if isinstance(t, str) else 1e3 * t for t in times)]

        print_table(
            "Other runtimes, ms per run",
            ["Model", *peers.OTHERS],
            map(row, chosen(family, options)),
        )

    return table


def growth(options):
    width, layers = 768, 2

    def forward(blocks, x):
        for block in blocks:
            x = full_size.block(block, x, jax.numpy.tri(len(x), dtype=bool))
        return x

    def row(tokens):
        random = full_size.Random()
        arguments = [random.block(width) for _ in range(layers)], random.normal(tokens, width)
        text, arrays = programs.lower(forward, arguments)
        contenders = {
            "hloref": runner(hloref.parse(text), arrays),
            "XLA": peers.start_xla(text, arrays)[0],
        }
        ours, theirs = race(contenders, options.rounds).values()
        products = layers * tokens * width * (12 * width + 2 * tokens)
        return [str(tokens), 1e3 * ours, 1e3 * theirs, 1e6 * ours / tokens, 1e12 * ours / products]

    print_table(
        "Growth: two layers of GPT-2",
        [
            "Tokens",
            "hloref, ms",
            "XLA, ms",
            "hloref, µs per token",
            "hloref, ps per multiplication",
        ],
        map(row, (128, 256, 512, 1280)),
    )


def large_dot(options):
    random = np.random.default_rng(0)
    a, b = (random.normal(size=(1024, 1024)).astype(np.float32) for _ in range(2))
    wide_a, wide_b = a.astype(np.float64), b.astype(np.float64)
    module = hloref.parse(jax.jit(jax.numpy.dot).lower(a, b).as_text())
    # NumPy's OpenBLAS keeps spinning after a call, so its rounds and ours do not alternate.
    ours = race(
        {name: runner(module, (a, b), accumulate=name) for name in ("exact", "blas")},
        options.rounds,
    )
    theirs = race({"exact": lambda: wide_a @ wide_b, "blas": lambda: a @ b}, options.rounds)
    print_table(
        "A 1024^3 f32 dot, ms",
        ["`--accumulate`", "hloref", "NumPy's dgemm, sgemm", "hloref over BLAS"],
        ([f"`{n}`", 1e3 * ours[n], 1e3 * theirs[n], ours[n] / theirs[n]] for n in ours),
    )
