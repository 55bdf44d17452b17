"""Writes tests/accuracy/ties_f64.txt: operands whose f64 results are ties, or nearly.

Give it the path of `measure`. It needs mpmath, and takes a few minutes.
"""

import math
import subprocess
import sys
from pathlib import Path

from mpmath import mp

mp.prec = 128

KEPT = 10
SAMPLES = 1 << 24
LEAST = 2.0**-1074

NAMED_ALIKE = (
    "exp expm1 log log1p sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh"
)
FUNCTIONS = {name: getattr(mp, name) for name in NAMED_ALIKE.split()} | {
    "pow": mp.power,
    "erf": mp.erf,
    "erfc": mp.erfc,
    "erf_inv": mp.erfinv,
    "lgamma": lambda x: mp.loggamma(x).real,
    "digamma": mp.digamma,
    "polygamma": lambda n, x: mp.psi(int(n), x),
    "zeta": lambda s, q: mp.zeta(s, q).real,
    "bessel_i1e": lambda x: mp.besseli(1, x) * mp.exp(-abs(x)),
}


def ties_by_form():
    """The result, or the first terms of its series, is a tie."""
    for n in (2, 3, 5, 11):
        base = math.ceil(2 ** (53 / n)) | 1
        yield from (("pow", sign * (base + k), n) for sign in (1, -1) for k in (0, 2))
    yield from (("pow", base**2, 1.5) for base in (208065, 208067))
    yield from (("pow", 3**16, 2.125), ("pow", 2, -1075), ("pow", 2**-43, 25), ("pow", 4, -537.5))
    for odd in (1, 3, 5, 7, 2**52 + 1, 2**53 - 1):
        yield from (("atan2", odd * LEAST, 2), ("atan2", -odd * 2.0**-75, 2.0**1000))
        yield "bessel_i1e", odd * LEAST
    for odd in (3, 5, 7):
        yield from (("pow", odd * 2.0**-215, 5), ("logistic", odd * 2.0**-52))
        yield from (
            ("logistic", -odd * 2.0**-53),
            ("exp", odd * 2.0**-53),
            ("exp", -odd * 2.0**-54),
        )
        yield from (("rsqrt", 1 - odd * 2.0**-52), ("log", 1 - odd * 2.0**-52))
        yield from (("cos", odd * 2.0**-26), ("cosh", odd * 2.0**-26))
    yield from (("expm1", 2.0**-52), ("log1p", -(2.0**-52)), ("log1p", 2.0**-53))
    yield from (("zeta", 1075, 2), ("zeta", 215, 32), ("zeta", 3, 2.0**537), ("zeta", 53, 1))
    yield from (("zeta", 2, 2.0**52 - 0.5), ("polygamma", 5, 2.0**215), ("polygamma", 1, 2.0**-512))
    for power in (53, 60, 105, 108, 111):
        yield from (("digamma", sign * (1 - 2.0**-53) * 2.0**-power) for sign in (1, -1))


def distance_from_tie(name, operands):
    significand, _ = mp.frexp(abs(FUNCTIONS[name](*map(mp.mpf, operands))))
    return abs(mp.frac(mp.ldexp(significand, 53)) - 0.5)


def nearest_samples(measure, name):
    """Those that the kernel leaves open are the only candidates."""
    count = SAMPLES // 8 if name in ("zeta", "polygamma") else SAMPLES
    listed = subprocess.check_output([measure, "open", name, str(count)], text=True)
    cases = [[float.fromhex(word) for word in line.split()] for line in listed.splitlines()]
    cases.sort(key=lambda operands: distance_from_tie(name, operands))
    return [(name, *operands) for operands in cases[:KEPT]]


def lines(cases):
    return [" ".join([name, *(float(x).hex() for x in operands)]) for name, *operands in cases]


def main():
    found = [case for name in FUNCTIONS for case in nearest_samples(sys.argv[1], name)]
    text = ["# Written by tests/accuracy/make_ties.py.", *lines(ties_by_form()), *lines(found)]
    Path(__file__).with_name("ties_f64.txt").write_text("\n".join(text) + "\n")


if __name__ == "__main__":
    main()
