"""Writes the tables of kernels/special: all, or those named (the keys of TABLES)."""

import sys
from collections.abc import Callable

from fitting import F32_BITS, Function, Header, Real, fit, nearest, split
from mpmath import mp  # type: ignore[import-untyped]

PIECES = 16
ERF_STEP_F32 = 65 / 256
QUICK_ERF_PIECES = 32
QUICK_ERF_STEP = 3 / 32
QUICK_ERF_NARROW_PIECES = 21
QUICK_ERF_MARGIN = 2.0**-22
QUICK_ZETA_TERMS = 2
DIGAMMA_ROOT = mp.findroot(mp.digamma, 1.46)

Piece = tuple[Real, Real, Real]  # low end, centre, high end


def even_pieces(step: float) -> list[Piece]:
    """Around the multiples of the step."""
    reach = step * 0.5001
    return [(max(0, i * step - reach), i * step, i * step + reach) for i in range(PIECES)]


def octave_pieces(offset: float) -> list[Piece]:
    """Four to each octave of x + offset, from 2 to 32."""
    edges = [2 ** (1 + i // 4) * (1 + i % 4 / 4) - offset for i in range(PIECES + 1)]
    return [(low, (low + high) / 2, high) for low, high in zip(edges, edges[1:], strict=False)]


def add_pieces(
    header: Header,
    name: str,
    comment: str,
    function: Function,
    pieces: list[Piece],
    degree: int,
) -> None:
    """One row a piece: the coefficients around its centre."""

    def around(centre: Real) -> Function:
        return lambda r: function(centre + r)

    fits = [fit(around(c), low - c, high - c, degree) for low, c, high in pieces]
    worst = max(fits, key=lambda polynomial: polynomial.error)
    header.matrix(name, f"{comment} Error {worst.bound}.", (piece.coefficients for piece in fits))


def erf_ratio(x: Real) -> Real:
    return mp.erf(x) / x


def scaled_erfc(x: Real) -> Real:
    return mp.erfc(x) * mp.exp(x * x)


def erf_inv_ratio(w: Real) -> Real:
    with mp.workprec(160):
        x = mp.sqrt(-mp.expm1(-w))
        return mp.erfinv(x) / x


def add_erf(header: Header) -> None:
    header.scalar("erf_f32_step", "The width of the pieces of erf.", ERF_STEP_F32)
    add_pieces(header, "erf_f32_pieces", "erf(x) / x.", erf_ratio, even_pieces(ERF_STEP_F32), 8)
    comment = "erfc(x) exp(x^2), by octaves of x + 2."
    add_pieces(header, "erfc_f32_pieces", comment, scaled_erfc, octave_pieces(2), 11)
    add_pieces(
        header,
        "erf_inv_f32_pieces",
        "erf_inv(x) / x in w = -log(1 - x^2), by octaves of w + 2.",
        erf_inv_ratio,
        octave_pieces(2),
        8,
    )


def i1e_ratio(x: Real) -> Real:
    return mp.besseli(1, x) * mp.exp(-x) / x


def i1e_far(u: Real) -> Real:
    return i1e_ratio(1 / u) / u**1.5


def add_bessel(header: Header) -> None:
    comment = "i1e(x) / x, by octaves of x + 2."
    add_pieces(header, "i1e_f32_pieces", comment, i1e_ratio, octave_pieces(2), 11)
    comment = "i1e(x) sqrt(x) in 1 / x, from x = 29 up."
    header.polynomial("i1e_f32_far", comment, fit(i1e_far, 0, 1 / 29, 6))


def stirling(u: Real) -> Real:
    z = 1 / mp.sqrt(u)
    return z * (mp.loggamma(z) - (z - 0.5) * mp.log(z) + z - mp.log(2 * mp.pi) / 2)


def digamma_rest(u: Real) -> Real:
    z = 1 / mp.sqrt(u)
    return (mp.log(z) - 1 / (2 * z) - mp.digamma(z)) / u


def lgamma_ratio(z: Real) -> Real:
    return mp.loggamma(z) / ((z - 1) * (z - 2))


def digamma_ratio(z: Real) -> Real:
    return mp.digamma(z) / (z - DIGAMMA_ROOT)


def add_gamma(header: Header) -> None:
    def sine(u: Real) -> Real:
        return mp.sincpi(mp.sqrt(u))

    def cotangent(u: Real) -> Real:
        return mp.cospi(mp.sqrt(u)) / sine(u) * (1 - u) / (0.25 - u)

    function: Function
    header.array(
        "digamma_root", "The positive root of digamma, in three parts.", split(DIGAMMA_ROOT, 3)
    )
    header.array("stirling_constant", "(log(2 pi) - 1) / 2.", split((mp.log(2 * mp.pi) - 1) / 2))
    for name, comment, function in (
        (
            "lgamma",
            "lgamma(z) / ((z - 1) (z - 2)), by octaves of 2 z.",
            lambda y: lgamma_ratio(y / 2),
        ),
        ("digamma", "digamma(z) / (z - root), by octaves of 2 z.", lambda y: digamma_ratio(y / 2)),
    ):
        add_pieces(header, f"{name}_f32_pieces", comment, function, octave_pieces(0), 11)
    for name, comment, function, high, degree in (
        ("stirling", "z times the rest of Stirling's formula, in z^-2.", stirling, 2**-8, 3),
        ("digamma_rest", "z^2 (log z - 1 / 2z - digamma z), in z^-2.", digamma_rest, 2**-8, 3),
        ("sine", "sin(pi f) / (pi f), in f^2.", sine, 0.25, 7),
        ("cotangent", "pi f cot(pi f) (1 - f^2) / (1/4 - f^2), in f^2.", cotangent, 0.25, 8),
    ):
        header.polynomial(f"{name}_f32", comment, fit(function, 0, high, degree))
    header.array("stirling_leading", "The first term of Stirling's series.", split(mp.mpf(1) / 12))
    header.array(
        "stirling_terms",
        "The next ones: B(2k) / (2k (2k - 1)), from k = 2.",
        (mp.bernoulli(2 * k) / (2 * k * (2 * k - 1)) for k in range(2, 7)),
    )
    header.array(
        "digamma_terms",
        "B(2k) / 2k, from k = 1.",
        (mp.bernoulli(2 * k) / (2 * k) for k in range(1, 7)),
    )


def add_zeta(header: Header) -> None:
    header.array(
        "bernoulli_terms",
        "B(2k) / (2k)!, from k = 1.",
        (mp.bernoulli(2 * k) / mp.factorial(2 * k) for k in range(1, 19)),
    )
    header.array("first_bernoulli_term", "The first, in two parts.", split(mp.mpf(1) / 12))


def quick_erf_row(index: int) -> list[Real]:
    """Coefficients of degree 0 to 5, then the low parts of the first two.

    The leading one is split so that its low part is negative, like the curvature, and so large that
    part of the margin on it covers the error of the fit.
    """
    wide = index - QUICK_ERF_NARROW_PIECES
    centre = (index + max(wide, 0)) * QUICK_ERF_STEP
    below, reach = (
        QUICK_ERF_STEP * (1.0001 if is_wide else 0.5001) for is_wide in (wide > 0, wide >= 0)
    )
    if index == 0:
        piece = fit(erf_ratio, 0, reach, 4, bits=F32_BITS, doubled=1)
    else:
        piece = fit(lambda r: mp.erf(centre + r), -below, reach, 5, bits=F32_BITS, doubled=2)
    leading = mp.mpf(piece.coefficients[0]) + piece.lows[0]
    share = max(2.5 * piece.error / QUICK_ERF_MARGIN, 2.0**-16)
    high = nearest(leading + share * (mp.erf(centre + reach) if index else leading), F32_BITS)
    if index == 0:
        return [0, high, *piece.coefficients[1:], 0, leading - high]
    return [high, *piece.coefficients[1:], leading - high, piece.lows[1]]


def add_plain(header: Header) -> None:
    reach = mp.ln2 / 2 * 1.0001
    header.polynomial("plain_exp_terms", "exp(r).", fit(mp.exp, -reach, reach, 8))
    reach = (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1) * 1.0001
    header.polynomial(
        "plain_log_terms",
        "log((1 + z) / (1 - z)) / z, in z^2.",
        fit(lambda u: 2 * mp.atanh(mp.sqrt(u)) / mp.sqrt(u), 0, reach**2, 5, weight=mp.sqrt),
    )
    header.polynomial(
        "plain_stirling_terms",
        "z times the rest of Stirling's formula, in z^-2, from z = 4.",
        fit(stirling, 0, 1 / 16, 5, weight=mp.sqrt),
    )
    header.polynomial(
        "plain_digamma_terms",
        "z^2 (log z - 1 / 2z - digamma z), likewise.",
        fit(digamma_rest, 0, 1 / 16, 5, weight=lambda u: u),
    )


def add_quick(header: Header) -> None:
    reach = mp.ln2 / 32 * 1.0001
    header.polynomial("short_exp_terms", "exp(r).", fit(mp.exp, -reach, reach, 4))
    header.polynomial(
        "short_log_terms",
        "log1p(r) / r.",
        fit(lambda r: mp.log1p(r) / r, -0.0343, 0.0313, 5, weight=lambda r: r),
    )
    header.polynomial(
        "quick_zeta_terms",
        "1 / (1 - e^-t) - 1 / t, with the weight (1 - e^-t) e^(-N t).",
        fit(
            lambda t: -1 / mp.expm1(-t) - 1 / t,
            0,
            36,
            14,
            weight=lambda t: mp.expm1(-t) * mp.exp(-QUICK_ZETA_TERMS * t),
        ),
    )
    header.text += f"enum {{ QUICK_ZETA_TERMS = {QUICK_ZETA_TERMS} }};\n"
    header.array(
        "polygamma_factors",
        "(-1)^(n + 1) n!.",
        ((-1) ** (n + 1) * mp.factorial(n) for n in range(PIECES)),
    )
    edges = [2.0 ** (i // 2 - 8) * (1 + i % 2 / 2) for i in range(PIECES + 1)]
    pieces = [(low, (low + high) / 2, high) for low, high in zip(edges, edges[1:], strict=False)]
    add_pieces(
        header,
        "quick_erf_inv_pieces",
        "erf_inv(x) / x in u = 1 - x^2, by half octaves from 2^-8, in the order of u's bits.",
        lambda u: erf_inv_ratio(-mp.log(u)),
        pieces[2:] + pieces[:2],
        9,
    )
    header.scalar("quick_erf_step", "The width of erf's narrow pieces.", QUICK_ERF_STEP, "float")
    header.scalar(
        "quick_erf_shift",
        "A sum with this counts pieces, in steps of 2 once it passes 2^24.",
        2**24 - QUICK_ERF_NARROW_PIECES,
        "float",
    )
    header.scalar("quick_erf_margin", "The error, over the low part.", QUICK_ERF_MARGIN, "float")
    rows = [quick_erf_row(index) for index in range(QUICK_ERF_PIECES)]
    rows = rows[QUICK_ERF_NARROW_PIECES:] + rows[:QUICK_ERF_NARROW_PIECES]
    comment = "erf: degrees 0 to 5, then the low parts of the first two."
    header.matrix("quick_erf_rows", comment, rows, "float")
    header.matrix("quick_erf_columns", "The same, transposed.", zip(*rows, strict=True), "float")


TABLES: dict[str, Callable[[Header], None]] = {
    "bessel": add_bessel,
    "erf": add_erf,
    "gamma": add_gamma,
    "plain": add_plain,
    "quick": add_quick,
    "zeta": add_zeta,
}


def main() -> None:
    for name in sys.argv[1:] or TABLES:
        header = Header(
            f"kernels/special/{name}_tables.h",
            f"The {name} constants of the special functions.",
            __file__,
        )
        TABLES[name](header)
        header.write()


if __name__ == "__main__":
    main()
