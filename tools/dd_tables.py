"""Writes kernels/math/dd_tables.*, the constants of the elementary functions' first pass in f64."""

import math

from fitting import Header, fit, nearest_multiple, split
from math_tables import log_intervals, log_table
from mpmath import mp  # type: ignore[import-untyped]

SIZE = 256
MARGIN = 1.0001  # a reduced argument passes its nominal range by its rounding errors
LOG_START = 723 / 1024  # puts 1 in the middle of an interval, counting in bit patterns
LOG_STEP = 2.0**-42  # a multiple of this, times an exponent, is exact


def add_exp(header: Header) -> None:
    logs = [mp.ln2 * j / SIZE for j in range(SIZE)]
    header.shared_matrix(
        "hlo_exp_rows",
        "2^(j / 256) = entry exp(shortfall).",
        ([entry, log - mp.log(entry)] for log in logs for entry in split(mp.exp(log), 1)),
    )
    reach = mp.ln2 / (2 * SIZE) * MARGIN
    header.polynomial(
        "dd_exp_terms",
        "exp(r) = 1 + r + r^2 P(r) for |r| <= log(2) / 512.",
        fit(lambda r: (mp.expm1(r) - r) / r**2, -reach, reach, 4),
    )
    header.polynomial(
        "dd_exp_cubic_terms",
        "exp(r) = 1 + r + r^2 / 2 + r^3 P(r) on the same interval.",
        fit(lambda r: (mp.expm1(r) - r - r**2 / 2) / r**3, -reach, reach, 4),
    )


def add_log(header: Header) -> None:
    inverses, low, high = log_table(LOG_START, SIZE)
    ln2_high = nearest_multiple(mp.ln2, LOG_STEP)
    comment = "log 2, as a multiple of 2^-42 and a rest."
    header.array("dd_ln2_split", comment, [ln2_high, mp.ln2 - ln2_high])
    header.scalar("dd_log_start", "The least reduced significand.", LOG_START)
    highs = [nearest_multiple(-mp.log(c), LOG_STEP) for c in inverses]
    header.shared_matrix(
        "hlo_log_rows",
        "For 256 intervals from there: c, then -log(c) split as log 2 is.",
        ([c, part, -mp.log(c) - part] for c, part in zip(inverses, highs, strict=True)),
    )
    cube = max(
        abs((c * m - 1) ** 3 / math.log(m))
        for c, interval in zip(inverses, log_intervals(LOG_START, SIZE), strict=True)
        for m in interval
    )
    header.polynomial(
        "dd_log_terms",
        f"log1p(r) = r - r^2 / 2 + r^3 P(r) for r in [{low:.5f}, {high:.5f}],"
        f" where |r|^3 is at most 2^{math.ceil(10 * math.log2(cube)) / 10} |log m|.",
        fit(lambda r: (mp.log1p(r) - r + r**2 / 2) / r**3, low, high, 5),
    )


def add_sine(header: Header) -> None:
    header.shared_matrix(
        "hlo_sine_rows",
        "sin(j pi / 256).",
        (split(mp.sinpi(mp.mpf(j) / SIZE)) for j in range(2 * SIZE)),
    )
    reach = (mp.pi / (2 * SIZE) * MARGIN) ** 2
    header.polynomial(
        "dd_sin_terms",
        "sin(r) = r + r^3 P(r^2) for |r| <= pi / 512.",
        fit(lambda z: (mp.sinc(mp.sqrt(z)) - 1) / z, 0, reach, 2),
    )
    header.polynomial(
        "dd_cos_terms",
        "cos(r) = 1 + r^2 P(r^2) on the same interval.",
        fit(lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, 0, reach, 2),
    )


def add_arctangent(header: Header) -> None:
    header.shared_matrix(
        "hlo_atan_rows", "atan(j / 256).", (split(mp.atan(mp.mpf(j) / SIZE)) for j in range(SIZE))
    )
    reach = MARGIN / (2 * SIZE - 1) ** 2
    header.polynomial(
        "dd_atan_terms",
        "atan(z) = z + z^3 P(z^2) for |z| <= 1 / 511.",
        fit(lambda z: (mp.atan(mp.sqrt(z)) / mp.sqrt(z) - 1) / z, 0, reach, 2),
    )


def main() -> None:
    header = Header(
        "kernels/math/dd_tables.h", "Constants of the elementary functions in f64.", __file__
    )
    header.text += f"\nenum {{ DD_TABLE_SIZE = {SIZE} }};\n"
    add_exp(header)
    add_log(header)
    add_sine(header)
    add_arctangent(header)
    header.write()


if __name__ == "__main__":
    main()
