"""Writes kernels/math/math_tables.h, the constants of the exp and log cores."""

from fitting import Header, Real, fit, nearest_multiple, split
from mpmath import mp  # type: ignore[import-untyped]

TABLE_SIZE = 16
LOG_START = 45 / 64  # puts 1 in the middle of an interval, counting in bit patterns
SHORT_STEP = 2.0**-37  # a multiple of this, times an exponent in sixteenths, is exact


def short_split(value: Real) -> list[Real]:
    high = nearest_multiple(value, SHORT_STEP)
    return [high, value - high]


def log_intervals(start: float, count: int) -> list[tuple[float, float]]:
    """Cuts [start, 2 start), with start in [1/2, 1), into equal runs of bit patterns."""
    edges = [start + i / (2 * count) for i in range(count + 1)]
    edges = [edge if edge < 1 else 2 * edge - 1 for edge in edges]
    return list(zip(edges, edges[1:], strict=False))


def exact_inverse(low: float, high: float, scales: list[int]) -> float:
    """The c that keeps |c m - 1| least on [low, high), of those for which it is exact."""
    if low < 1 < high:
        return 1.0

    def reach(c: float) -> float:
        return max(abs(c * low - 1), abs(c * high - 1))

    # c m is a multiple of ulp(m) / scale, and a significand's worth of such steps must span the
    # reach, in any precision.
    span = 2.0 if low >= 1 else 1.0
    candidates = [(n / scale, scale) for scale in scales for n in range(2 * scale)]
    return min((c for c, scale in candidates if reach(c) <= span / scale), key=reach)


def log_table(start: float, count: int) -> tuple[list[float], float, float]:
    """The c of each interval, and the least and greatest c m - 1."""
    intervals = log_intervals(start, count)
    scales = [16, 32, 64, 128] if count <= 32 else [count, 2 * count, 4 * count]
    inverses = [exact_inverse(*interval, scales) for interval in intervals]
    rests = [c * m - 1 for c, interval in zip(inverses, intervals, strict=True) for m in interval]
    return inverses, min(rests), max(rests)


def add_exp(header: Header) -> None:
    powers = [split(mp.mpf(2) ** (mp.mpf(j) / TABLE_SIZE)) for j in range(TABLE_SIZE)]
    header.array("vm_exp2_high", "2^(j / 16).", (high for high, _ in powers))
    header.array("vm_exp2_low", "", (low for _, low in powers))
    reach = mp.ln2 / (2 * TABLE_SIZE) * 1.0001
    header.polynomial(
        "vm_expm1_terms",
        "expm1(r) = r + r^2 P(r) for |r| <= log(2) / 32.",
        fit(lambda r: (mp.expm1(r) - r) / r**2, -reach, reach, 5, weight=lambda r: r),
    )


def add_log(header: Header) -> None:
    inverses, low, high = log_table(LOG_START, TABLE_SIZE)
    logs = [-mp.log(c) for c in inverses]
    header.scalar("vm_log_start", "The least reduced significand.", LOG_START)
    header.array("vm_log_inverse", "c, for each of the 16 intervals from there.", inverses)
    header.array("vm_log_rounded", "-log(c).", logs)
    header.polynomial(
        "vm_log1p_terms",
        f"log1p(r) = r + r^2 P(r) for r in [{low:.4f}, {high:.4f}].",
        fit(lambda r: (mp.log1p(r) - r) / r**2, low, high, 7, weight=lambda r: r),
    )


def main() -> None:
    header = Header("kernels/math/math_tables.h", "Constants of the exp and log cores.", __file__)
    header.array("vm_ln2", "Double-double constants.", split(mp.ln2))
    header.array("vm_log2_e", "", split(1 / mp.ln2))
    header.array("vm_pi", "", split(mp.pi))
    header.array("vm_third", "", split(mp.mpf(1) / 3))
    header.array("vm_ln2_split", "log 2, with a high part of 37 bits.", short_split(mp.ln2))
    add_exp(header)
    add_log(header)
    header.write()


if __name__ == "__main__":
    main()
