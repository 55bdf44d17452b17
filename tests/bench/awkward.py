"""Ordinary data that could leave a fast path, against random data of the same shape."""

import re

import hloref
import jax
import numpy as np
from jax import lax
from timing import print_table, race, runner

SIDE, COUNT = 512, 1 << 14


def products(random):
    a, b = random.normal(size=(2, SIDE, SIDE))
    blocks = np.kron(np.eye(8), np.ones((SIDE // 8, SIDE // 8)))
    orthogonal = np.linalg.qr(a)[0]
    fourier = np.cos(2 * np.pi / SIDE * np.outer(np.arange(SIDE), np.arange(SIDE)))

    def sparse(matrix):
        return matrix * (random.random(matrix.shape) < 0.02)

    for name, limit, operands in (
        ("sparse", 3, (sparse(a), sparse(b))),
        ("triangular", 3, (np.tril(a), np.tril(b))),
        ("block-diagonal", 3, (a * blocks, b * blocks)),
        ("masked", 3, (a * (random.random((SIDE, 1)) < 0.5), b * (random.random(SIDE) < 0.5))),
        ("a matrix and its inverse", 5, (a, np.linalg.inv(a))),
        ("orthogonal", 5, (orthogonal, orthogonal.T)),
        ("DFT", 5, (fourier, fourier)),
    ):
        yield f"f32 dot, {name}", limit, jax.numpy.dot, np.float32, (a, b), operands


def functions(random):
    a, b, c, d = random.uniform(1.1, 9, (4, COUNT))
    yield "f32 remainder, wide gap", 30, lax.rem, np.float32, (a, b), (1e30 * a, 1e-30 * b)
    yield "f64 remainder, wide gap", 30, lax.rem, np.float64, (a, b), (1e300 * a, 1e-300 * b)
    z, w = a + 1j * b, c + 1j * d
    yield "complex64 power, huge", 30, lax.pow, np.complex64, (z, w), (1e30 * z, 1e6 * w)
    yield "complex128 power, huge", 30, lax.pow, np.complex128, (z, w), (1e200 * z, 1e12 * w)
    yield "f64 zeta, huge", 30, lax.zeta, np.float64, (a, b), (100 * a, 1e100 * b)
    order = np.floor(a)
    yield "f64 polygamma, huge", 30, lax.polygamma, np.float64, (order, b), (30 * order, 1e100 * b)


def awkward_data(options):
    def row(name, limit, function, dtype, *operands):
        usual, awkward = ([np.ascontiguousarray(a, dtype) for a in pair] for pair in operands)
        module = hloref.parse(jax.jit(function).lower(*usual).as_text())
        contenders = {"usual": runner(module, usual), "awkward": runner(module, awkward)}
        usual_seconds, seconds = race(contenders, options.rounds).values()
        return [name, 1e3 * usual_seconds, 1e3 * seconds, seconds / usual_seconds, str(limit)]

    random = np.random.default_rng(0)
    cases = [*products(random), *functions(random)]
    print_table(
        f"Awkward data, ms: dots of {SIDE}^3, and functions of {COUNT:,} elements",
        ["Op and data", "Random data", "This data", "Times as long", "Aim: at most"],
        (row(*case) for case in cases if re.search(options.only, case[0])),
    )
