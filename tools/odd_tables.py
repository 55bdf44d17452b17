"""Writes the tables that kernels/elementary/odd_pass.h reads, for tanh and erf."""

import itertools
import math
import struct

from fitting import F32_BITS, Function, Header, Real, chebyshev_nodes, horner, nearest
from mpmath import mp  # type: ignore[import-untyped]

STEP = 2.0**-8
NARROW_PIECES = 512
WIDTH_BITS = 12
SAMPLES = 8
GRID_MARGIN = 1.05  # the fit's error passes the largest that the samples show by less than this
ROUNDING = 2.0**-F32_BITS


def half_ulp(value: Real) -> float:
    return math.ldexp(ROUNDING, math.frexp(value)[1] - 1)


def parabola(function: Function, low: float, high: float) -> list[Real]:
    """Through the Chebyshev nodes, which is all but minimax on so short a piece."""
    a, b, c = chebyshev_nodes(low, high, 3)
    at_a, at_b, at_c = function(a), function(b), function(c)
    slope = (at_b - at_a) / (b - a)
    curve = ((at_c - at_b) / (c - b) - slope) / (c - a)
    linear = slope - curve * (a + b)
    return [at_a - a * (linear + a * curve), linear, curve]


def bits_of(value: Real) -> int:
    return int.from_bytes(struct.pack(">f", value), "big")


def float_of(bits: int) -> float:
    return float(struct.unpack(">f", bits.to_bytes(4, "big"))[0])


def with_width(least: Real, most: Real) -> float:
    """An f32 not above `least` whose last bits begin an f32 that takes it to `most` or beyond."""
    unit, dropped = 1 << WIDTH_BITS, 32 - WIDTH_BITS
    leading = bits_of(least) // unit
    for width_bits in itertools.count(bits_of(most - least) >> dropped):
        candidates = (float_of((leading + step) * unit + width_bits) for step in (-1, 0, 1))
        packed = max(candidate for candidate in candidates if candidate <= least)
        if packed + float_of(width_bits << dropped) >= most:
            break
    return packed


def piece(function: Function, index: int) -> list[Real]:
    """A row that lies below function(x) / x, and above it once its width is added."""
    wide = index - NARROW_PIECES
    centre = (index + max(wide, 0)) * STEP
    below, reach = (STEP if is_wide else STEP / 2 for is_wide in (wide > 0, wide >= 0))
    low = -below if index else 0

    def ratio(r: Real) -> Real:
        x = max(centre + r, mp.ldexp(1, -60))
        return function(x) / x

    constant, *rest = parabola(ratio, low, reach)
    linear, curve = (nearest(term, F32_BITS) for term in rest)
    grid = [low + (reach - low) * mp.mpf(i) / SAMPLES for i in range(SAMPLES + 1)]
    fit_error = max(abs(horner([constant, linear, curve], r) - ratio(r)) for r in grid)

    # The slope and the low part are rounded, then its product with x, then the upper end.
    slope = abs(linear) + abs(curve) * reach
    low_part = slope * reach + 2 * ROUNDING
    error = GRID_MARGIN * fit_error + half_ulp(slope) * reach + half_ulp(low_part)
    error += ROUNDING * low_part
    high = nearest(constant, F32_BITS)
    rest = constant - high
    return [high, with_width(rest - error, rest + error + ROUNDING * low_part), linear, curve]


def write_table(path: str, name: str, function: Function, limit: float) -> None:
    count = (round(limit / STEP) + NARROW_PIECES) // 2 + 1
    with mp.workprec(80):
        rows = [piece(function, index) for index in range(count)]
    header = Header(path, f"The table of {name} for odd_pass.h.", __file__)
    header.scalar(f"odd_{name}_limit", "From here on the result rounds to 1.", limit, "float")
    comment = f"{name}(x) / x: the constant term in two parts, then degrees 1 and 2."
    header.matrix(f"odd_{name}_rows", comment, rows, "float", alignment=16)
    header.write()


def main() -> None:
    write_table("kernels/elementary/odd_tanh_tables.h", "tanh", mp.tanh, 9.125)
    write_table("kernels/special/odd_erf_tables.h", "erf", mp.erf, 4)


if __name__ == "__main__":
    main()
