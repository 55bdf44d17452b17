"""Writes kernels/elementary/elementary_tables.h, the constants of the elementary functions."""

from fitting import F32_BITS, F64_BITS, Header, Real, fit, nearest, nearest_multiple, split
from math_tables import log_table
from mpmath import mp  # type: ignore[import-untyped]

TABLE_SIZE = 16
MARGIN = 1.0001  # a reduced argument passes its nominal range by its rounding errors
LARGE_GROUP = 64  # binades that share an entry in the reduction of large angles
LARGE_PARTS = 5
QUICK_LOG_STEP = 2.0**-17  # the multiples of this up to 128 are f32


def add_quick_table(header: Header, name: str, comment: str, columns: list[list[Real]]) -> None:
    header.matrix(f"{name}_rows", comment, zip(*columns, strict=True), "float")
    header.matrix(f"{name}_columns", "The same, transposed.", columns, "float")


def add_quick_exp(header: Header, size: int, degree: int) -> None:
    logs = [mp.ln2 * j / size for j in range(size)]
    powers = [nearest(mp.exp(log), F32_BITS) for log in logs]
    shortfalls = [log - mp.log(power) for log, power in zip(logs, powers, strict=True)]
    comment = f"2^(j / {size}) = power exp(shortfall)."
    add_quick_table(header, "quick_exp", comment, [powers, shortfalls])
    reach = mp.ln2 / (2 * size) + 2**-16
    header.polynomial(
        "quick_exp_terms",
        f"exp(r) = 1 + r + r^2 P(r) for |r| <= log(2) / {2 * size}.",
        fit(lambda r: (mp.expm1(r) - r) / r**2, -reach, reach, degree, bits=F32_BITS),
        "float",
    )


def add_quick_log(header: Header, size: int, degree: int, start: float) -> None:
    """The start must put 1 in the middle of an interval, counting in bit patterns."""
    inverses, low, high = log_table(start, size)
    header.scalar("quick_log_start", "The least reduced significand.", start, "float")
    logs = [-mp.log(c) for c in inverses]
    highs = [nearest_multiple(log, QUICK_LOG_STEP) for log in logs]
    lows = [log - high for log, high in zip(logs, highs, strict=True)]
    comment = f"For {size} intervals from there: c; -log(c) as a multiple of 2^-17 and a rest."
    add_quick_table(header, "quick_log", comment, [inverses, highs, lows, [0] * size])
    header.polynomial(
        "quick_log_terms",
        f"log1p(r) = r + r^2 P(r) for r in [{low:.4f}, {high:.4f}].",
        fit(lambda r: (mp.log1p(r) - r) / r**2, low, high, degree, bits=F32_BITS),
        "float",
    )


def add_quick(header: Header) -> None:
    header.array("quick_ln2", "log 2.", split(mp.ln2, 2, F32_BITS), "float")
    ln2_high = nearest_multiple(mp.ln2, QUICK_LOG_STEP)
    comment = "log 2, as a multiple of 2^-17 and a rest."
    header.array("quick_ln2_split", comment, [ln2_high, mp.ln2 - ln2_high], "float")
    header.text += "\n#if defined(HLO_AVX2)"
    add_quick_exp(header, size=8, degree=3)
    add_quick_log(header, size=8, degree=5, start=23 / 32)
    header.text += "#else"
    add_quick_exp(header, size=32, degree=2)
    add_quick_log(header, size=32, degree=3, start=91 / 128)
    header.text += "#endif\n"


def add_trigonometric(header: Header) -> None:
    header.array("pi_parts", "pi to 159 bits.", split(mp.pi, 3))
    header.scalar("inverse_pi", "", 1 / mp.pi)
    header.polynomial(
        "quick_sin_terms",
        "sin(r) = r P(r^2) for |r| <= pi / 2.",
        fit(lambda z: mp.sinc(mp.sqrt(z)), 0, (mp.pi / 2) ** 2 * MARGIN, 6),
    )


def add_large_angles(header: Header) -> None:
    exponents = [LARGE_GROUP * group + 1 - (F64_BITS - 1) for group in range(TABLE_SIZE)]
    header.array(
        "large_scale",
        "2^-E, where 2^E divides every f64 from 2^(64 j + 1) on.",
        (mp.ldexp(1, -exponent) for exponent in exponents),
    )
    with mp.workprec(max(exponents) + mp.prec):
        turns = [split(mp.fmod(mp.ldexp(1, e) / mp.pi, 2), LARGE_PARTS) for e in exponents]
    header.matrix("large_turns", "2^E / pi mod 2, a row for each part.", zip(*turns, strict=True))


def add_arctangent(header: Header) -> None:
    angles = [mp.atan(mp.mpf(j) / TABLE_SIZE) for j in range(TABLE_SIZE)]
    header.array("atan_angles", "atan(j / 16).", angles)
    reach = MARGIN / (2 * TABLE_SIZE - 1) ** 2
    header.polynomial(
        "atan_terms",
        "atan(z) = z + z^3 P(z^2) for |z| <= 1 / 31.",
        fit(lambda z: (mp.atan(mp.sqrt(z)) / mp.sqrt(z) - 1) / z, 0, reach, 3, weight=lambda z: z),
    )


def main() -> None:
    header = Header(
        "kernels/elementary/elementary_tables.h", "Constants of the elementary functions.", __file__
    )
    add_quick(header)
    add_trigonometric(header)
    add_large_angles(header)
    add_arctangent(header)
    header.write()


if __name__ == "__main__":
    main()
