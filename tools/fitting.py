"""Fits polynomials and writes tables of constants as C headers. Needs mpmath and clang-format."""

import math
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mpmath import mp  # type: ignore[import-untyped]

mp.prec = 400

ROOT = Path(__file__).resolve().parent.parent
F32_BITS = 24
F64_BITS = 53
REWEIGHTINGS = 12

Real = Any  # an mpmath number, or anything that converts to one
Function = Callable[[Real], Real]


def nearest(value: Real, bits: int = F64_BITS) -> float:
    """The nearest number with that many significant bits."""
    exact = mp.mpf(value)
    with mp.workprec(bits):
        return float(+exact)


def nearest_multiple(value: Real, step: float) -> float:
    return float(mp.nint(mp.mpf(value) / step) * step)


def split(value: Real, parts: int = 2, bits: int = F64_BITS) -> list[float]:
    """Numbers of that many bits, largest first, whose sum approaches the value."""
    high = nearest(value, bits)
    return [high] if parts == 1 else [high, *split(mp.mpf(value) - high, parts - 1, bits)]


@dataclass
class Polynomial:
    coefficients: list[float]  # lowest degree first
    lows: list[float]  # second parts of the leading coefficients, if any were asked for
    error: float  # the largest weighted error on a fine grid, were it evaluated exactly

    @property
    def bound(self) -> str:
        return f"2^{math.ceil(10 * math.log2(self.error)) / 10}"


def chebyshev_nodes(low: Real, high: Real, count: int) -> list[Real]:
    """With an even count, neither the ends nor the middle are among them."""
    middle, radius = (mp.mpf(high) + low) / 2, (mp.mpf(high) - low) / 2
    return [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * count)) for i in range(count)]


def least_squares(
    powers: list[list[Real]], targets: list[Real], weights: list[Real], first: int, last: int
) -> list[Real]:
    """The best coefficients of degrees first to last; powers[k] holds x^k at each node."""
    degrees = range(first, last + 1)
    moments = [mp.fdot(weights, power) for power in powers]
    weighted = [weight * target for weight, target in zip(weights, targets, strict=True)]
    normal = mp.matrix([[moments[i + j] for j in degrees] for i in degrees])
    return list(mp.lu_solve(normal, [mp.fdot(weighted, powers[i]) for i in degrees]))


def horner(coefficients: list[Real], x: Real) -> Real:
    total = mp.mpf(0)
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def fit(
    function: Function,
    low: Real,
    high: Real,
    degree: int,
    *,
    weight: Function | None = None,
    bits: int = F64_BITS,
    doubled: int = 0,
) -> Polynomial:
    """A near-minimax polynomial p for |weight (p - function)|; by default, the relative error.

    Lawson's reweighting takes least squares toward the minimax. The coefficients are then rounded
    one by one, and the remaining ones fitted again to make up for it. The first `doubled` of them
    get a second part.
    """

    def sample(count: int) -> list[tuple[Real, Real, Real]]:
        values = [(x, function(x)) for x in chebyshev_nodes(low, high, count)]
        return [(x, y, abs(weight(x) if weight else 1 / y)) for x, y in values]

    nodes = sample(6 * (degree + 2))
    powers = [[x**k for x, _, _ in nodes] for k in range(2 * degree + 1)]
    targets = [y for _, y, _ in nodes]
    weights = [w * w for _, _, w in nodes]
    for _ in range(REWEIGHTINGS):
        trial = least_squares(powers, targets, weights, 0, degree)
        errors = [w * abs(horner(trial, x) - y) for x, y, w in nodes]
        largest = max(errors)
        weights = [w * error / largest for w, error in zip(weights, errors, strict=True)]

    parts = []
    for k in range(degree + 1):
        best = least_squares(powers, targets, weights, k, degree)[0]
        parts.append(split(best, 2 if k < doubled else 1, bits))
        targets = [y - mp.fsum(parts[k]) * p for y, p in zip(targets, powers[k], strict=True)]

    rounded = [mp.fsum(part) for part in parts]
    error = max(w * abs(horner(rounded, x) - y) for x, y, w in sample(20 * (degree + 2)))
    return Polynomial([p[0] for p in parts], [p[1] for p in parts[:doubled]], float(error))


def literal(value: Real, c_type: str) -> str:
    is_f32 = c_type == "float"
    significand, exponent = nearest(value, F32_BITS if is_f32 else F64_BITS).hex().split("p")
    return f"{significand.rstrip('0').rstrip('.')}p{exponent}{'f' if is_f32 else ''}"


class Header:
    """Collects constants, rounding each to its C type, and writes them to a path under the root.

    Shared constants are defined in a C file beside the header, so that they are compiled once.
    """

    def __init__(self, path: str, purpose: str, generator: str) -> None:
        self.path = ROOT / path
        guard = "HLO_" + path.upper().replace("/", "_").replace(".", "_")
        opening = f"/* {purpose}\n * Written by tools/{Path(generator).name}; do not edit. */\n"
        self.text = f"{opening}#ifndef {guard}\n#define {guard}\n"
        self.source_opening = f'{opening}#include "{path}"\n'
        self.definitions = ""

    def declare(self, comment: str, declaration: str, storage: str = "static") -> None:
        self.text += f"\n/* {comment} */\n" if comment else ""
        self.text += f"{storage} const {declaration};\n"

    def share(self, comment: str, declaration: str, initializer: str) -> None:
        self.declare(comment, declaration, "extern")
        self.definitions += f"\nconst {declaration} = {initializer};\n"

    def scalar(self, name: str, comment: str, value: Real, c_type: str = "double") -> None:
        self.declare(comment, f"{c_type} {name} = {literal(value, c_type)}")

    def array(
        self, name: str, comment: str, values: Iterable[Real], c_type: str = "double"
    ) -> None:
        literals = [literal(value, c_type) for value in values]
        self.declare(comment, f"{c_type} {name}[{len(literals)}] = {{{', '.join(literals)}}}")

    def matrix(
        self,
        name: str,
        comment: str,
        rows: Iterable[Iterable[Real]],
        c_type: str = "double",
        alignment: int = 0,
    ) -> None:
        literals = [[literal(value, c_type) for value in row] for row in rows]
        body = "".join(f"{{{', '.join(row)}}}," for row in literals)
        aligned = f"_Alignas({alignment}) {c_type}" if alignment else c_type
        self.declare(comment, f"{aligned} {name}[{len(literals)}][{len(literals[0])}] = {{{body}}}")

    def shared_matrix(self, name: str, comment: str, rows: Iterable[Iterable[Real]]) -> None:
        literals = [[literal(value, "double") for value in row] for row in rows]
        body = "".join(f"{{{', '.join(row)}}}," for row in literals)
        shape = f"[{len(literals)}][{len(literals[0])}]"
        self.share(comment, f"_Alignas(16) double {name}{shape}", f"{{{body}}}")

    def polynomial(
        self, name: str, comment: str, polynomial: Polynomial, c_type: str = "double"
    ) -> None:
        self.array(name, f"{comment} Error {polynomial.bound}.", polynomial.coefficients, c_type)
        if polynomial.lows:
            self.array(f"{name}_low", "", polynomial.lows, c_type)

    def write(self) -> None:
        self.path.write_text(self.text + "\n#endif\n")
        subprocess.run(["clang-format", "-i", self.path], check=True)
        if self.definitions:
            source = self.path.with_suffix(".c")
            source.write_text(self.source_opening + self.definitions)
            subprocess.run(["clang-format", "-i", source], check=True)
