"""Writes kernels/special/octave_tables.*, the pieces of the special functions in f64.

kernels/special/octaves.h describes the rows and how they are evaluated.
"""

import math

from fitting import Function, Header, Real, chebyshev_nodes, horner, nearest, split
from mpmath import mp  # type: ignore[import-untyped]
from special_tables import (
    digamma_ratio,
    erf_inv_ratio,
    erf_ratio,
    i1e_far,
    i1e_ratio,
    lgamma_ratio,
    scaled_erfc,
)

STEP_BITS = 5
DEGREE = 9
DOUBLED = 3
CHECKS = 60
CHECK_MARGIN = 1.1  # the error, a wave of degree 10, peaks less than this above the checked points
UNIT = 2.0**-53
ASYMPTOTIC_FROM = 63


def centre(index: int) -> Real:
    octave, step = divmod(index, 2**STEP_BITS)
    return mp.ldexp(2**STEP_BITS + step, octave - STEP_BITS) - 1


def interpolate(function: Function, low: Real, high: Real) -> list[Real]:
    """The coefficients of the polynomial that meets the function at Chebyshev's nodes."""
    nodes = chebyshev_nodes(low, high, DEGREE + 1)
    differences = [function(r) for r in nodes]
    for k in range(1, DEGREE + 1):
        for i in range(DEGREE, k - 1, -1):
            differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - k])
    result: list[Real] = []
    for node, difference in zip(nodes[::-1], differences[::-1], strict=True):
        result = [a - node * b for a, b in zip([difference, *result], [*result, 0], strict=True)]
    return result


def rounding_error(coefficients: list[Real], reach: Real) -> Real:
    """Bounds what the evaluation adds, with room for a few double-double operations after it.

    A plain step rounds its sum and leaves out the low part of r. A doubled one is good to 2^-102,
    unless its product can pass half of a coefficient that is not zero: then it rounds as much as
    that product.
    """
    sizes = [abs(c) * reach**k for k, c in enumerate(coefficients)]
    error = sum(sizes) * 2.0**-96
    for k, size in enumerate(sizes):
        product = sum(sizes[k + 1 :])
        if k >= DOUBLED:
            error += UNIT * (size + 2 * product)
        elif 0 < size < 2 * product:
            error += UNIT * product
    return error


def row(function: Function, index: int) -> list[float]:
    at = centre(index)
    low = (centre(index - 1) - at) * 0.5001 if index else 0
    high = (centre(index + 1) - at) * 0.5001
    exact = interpolate(lambda r: function(at + r), low, high)
    parts = [split(c) if k < DOUBLED else [nearest(c)] for k, c in enumerate(exact)]
    if (
        index == 0 and abs(exact[1]) < UNIT
    ):  # An even function's, which is only an artefact of the fit.
        parts[1] = [0, parts[1][0]]
    rounded = [mp.fsum(part) for part in parts]
    values = [(r, function(at + r)) for r in chebyshev_nodes(low, high, CHECKS)]
    fit_error = max(abs(horner(rounded, r) - y) for r, y in values)
    error = CHECK_MARGIN * (fit_error + rounding_error([part[0] for part in parts], high))
    return [*(number for part in parts for number in part), nearest(error, 8)]


def add_octaves(header: Header, name: str, comment: str, function: Function, last: float) -> None:
    rows: list[list[float]] = []
    with mp.workprec(140):
        while not rows or centre(len(rows) - 1) + centre(len(rows)) <= 2 * last:
            rows.append(row(function, len(rows)))
    bits = sorted(math.log2(abs(numbers[-1] / numbers[0])) for numbers in rows)
    errors = f"Relative error: median 2^{bits[len(bits) // 2]:.1f}, worst 2^{bits[-1]:.1f}."
    header.shared_matrix(f"hlo_{name}_octaves", f"{comment} {errors}", rows)
    header.scalar(f"{name}_octaves_last", "", last)


def cotangent_ratio(t: Real) -> Real:
    return mp.cospi(t) / mp.sincpi(t) * (1 - t) / (0.5 - t)


def main() -> None:
    header = Header(
        "kernels/special/octave_tables.h", "Pieces of the special functions in f64.", __file__
    )
    header.text += (
        f"\nenum {{ OCTAVE_STEP_BITS = {STEP_BITS}, OCTAVE_DOUBLED = {DOUBLED},"
        f" OCTAVE_COLUMNS = {DEGREE + DOUBLED + 2} }};\n"
    )
    function: Function
    for name, comment, function, last in (
        ("erf", "erf(t) / t.", erf_ratio, 6),
        ("erfc", "erfc(t) exp(t^2).", scaled_erfc, 28),
        (
            "erf_inv",
            "erf_inv(x) / x in t = -log(1 - x^2) / 2.",
            lambda t: erf_inv_ratio(2 * t),
            18.1,
        ),
        ("i1e", "i1e(t) / t.", i1e_ratio, ASYMPTOTIC_FROM + 2),
        ("far_i1e", "i1e(x) sqrt(x) in t = 1 / x.", i1e_far, 1 / (ASYMPTOTIC_FROM + 2)),
        ("lgamma", "lgamma(1 + t) / (t (t - 1)).", lambda t: lgamma_ratio(1 + t), ASYMPTOTIC_FROM),
        (
            "digamma",
            "digamma(1 + t) / (1 + t - root).",
            lambda t: digamma_ratio(1 + t),
            ASYMPTOTIC_FROM,
        ),
        ("sine", "sin(pi t) / (pi t).", mp.sincpi, 0.5),
        ("cotangent", "pi t cot(pi t) (1 - t) / (1/2 - t).", cotangent_ratio, 0.5),
    ):
        add_octaves(header, name, comment, function, last)
    header.shared_matrix(
        "hlo_log_factorials",
        "log(n!).",
        (split(mp.loggamma(n + 1)) for n in range(ASYMPTOTIC_FROM + 1)),
    )
    header.write()


if __name__ == "__main__":
    main()
