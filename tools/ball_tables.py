"""Writes kernels/math/ball_tables.*, the constants of the functions in ball arithmetic."""

from collections.abc import Iterable

from fitting import Header, Real
from mpmath import mp  # type: ignore[import-untyped]

DIGITS = 128
WORD = 64
TURN_WORDS = 21  # the largest f64 needs 2 / pi to 2^-1225


def ball(value: Real) -> str:
    significand, exponent = mp.frexp(abs(value))
    scaled = mp.ldexp(significand, DIGITS)
    high, low = divmod(int(scaled), 2**WORD)
    radius, sign = int(scaled != int(scaled)), str(bool(value < 0)).lower()
    return f"{{BALL_DIGITS({high:#x}, {low:#x}), {radius}, {exponent - DIGITS}, {sign}}}"


def add_balls(header: Header, name: str, comment: str, values: Iterable[Real]) -> None:
    balls = [ball(value) for value in values]
    header.share(comment, f"hlo_ball {name}[{len(balls)}]", f"{{{', '.join(balls)}}}")


def main() -> None:
    header = Header("kernels/math/ball_tables.h", "Constants as balls.", __file__)
    header.text += '\n#include "kernels/math/ball.h"\n'
    header.share("pi.", "hlo_ball hlo_ball_pi", ball(+mp.pi))
    ln2_high = mp.ldexp(mp.floor(mp.ldexp(mp.ln2, WORD)), -WORD)
    add_balls(
        header, "hlo_ball_ln2", "log 2: 64 bits, and the rest.", [ln2_high, mp.ln2 - ln2_high]
    )
    add_balls(header, "hlo_inverse_factorials", "1 / n!.", (1 / mp.factorial(n) for n in range(34)))
    add_balls(
        header, "hlo_inverse_odds", "1 / (2n + 1).", (mp.mpf(1) / (2 * n + 1) for n in range(25))
    )
    with mp.workprec(WORD * (TURN_WORDS + 1)):
        words = [int(mp.ldexp(2 / mp.pi, WORD * i)) % 2**WORD for i in range(TURN_WORDS)]
    header.share(
        "2 / pi in base 2^64, from the zero before the point.",
        f"uint64_t hlo_two_over_pi[{TURN_WORDS}]",
        f"{{{', '.join(map(hex, words))}}}",
    )
    header.write()


if __name__ == "__main__":
    main()
