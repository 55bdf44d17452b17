"""Prints the table of docs/accuracy.md on fft: the errors of hloref and SciPy in complex<f64>.

The true values are SciPy's in long double. It needs the hloref package.
"""

import hloref
import numpy as np
from scipy import fft

UNIT = 2.0**-53
LENGTHS = {"400": 400, "10,007 (prime)": 10_007, "2^20": 2**20, "1,000,003 (prime)": 1_000_003}
PROGRAM = """
func.func @main(%x: {type}) -> {type} {{
  %y = stablehlo.fft %x, type = FFT, length = [{length}] : ({type}) -> {type}
  return %y : {type}
}}"""


def root_mean_square(values):
    return np.sqrt(np.mean(np.abs(values) ** 2))


def cells(result, truth):
    errors = np.abs(result - truth) / root_mean_square(truth) / UNIT
    return f"{root_mean_square(errors):.1f} u | {errors.max():.1f} u"


def main():
    print("| Length | Root mean square | Largest | SciPy in f64: root mean square | Largest |")
    print("|---|--:|--:|--:|--:|")
    for name, length in LENGTHS.items():
        x = np.random.default_rng(0).normal(size=2 * length).view(np.complex128)
        truth = fft.fft(x.astype(np.clongdouble))
        program = PROGRAM.format(type=f"tensor<{length}xcomplex<f64>>", length=length)
        (ours,) = hloref.parse(program).run(x)
        print(f"| {name} | {cells(ours, truth)} | {cells(fft.fft(x), truth)} |")


if __name__ == "__main__":
    main()
