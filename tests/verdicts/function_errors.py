"""Measures the error of XLA's and IREE's element-wise functions, against hloref's error model.

Usage: function_errors.py [--type T]... [NAME...]

For each function it prints the worst error in ULPs, and the worst error over its bound. The rows
of the ops take their figures from this.
"""

import argparse

import hloref
import ml_dtypes
import numpy as np
from hloref.backends import BY_NAME

COUNT = 1 << 16
TYPES = {"f32": np.float32, "f64": np.float64, "bf16": ml_dtypes.bfloat16, "f16": np.float16}
rng = np.random.default_rng(0)


def spread(low, high):
    """Half evenly, and half with magnitudes down to a thousandth of the range."""
    shrunk = rng.uniform(low, high, COUNT // 2) * 10 ** rng.uniform(-3, 0, COUNT // 2)
    even = rng.uniform(low, high, COUNT // 2)
    return np.concatenate([even, shrunk if low <= 0 else low + shrunk * (1 - low / high)])


DOMAINS = {
    "stablehlo.divide": [(-100, 100), (-100, 100)],
    "stablehlo.sqrt": [(0, 1e4)],
    "stablehlo.rsqrt": [(0, 1e4)],
    "stablehlo.cbrt": [(-1e4, 1e4)],
    "stablehlo.exponential": [(-80, 80)],
    "stablehlo.exponential_minus_one": [(-20, 20)],
    "stablehlo.log": [(0, 100)],
    "stablehlo.log_plus_one": [(-1, 10)],
    "stablehlo.logistic": [(-30, 30)],
    "stablehlo.sine": [(-100, 100)],
    "stablehlo.cosine": [(-100, 100)],
    "stablehlo.tan": [(-10, 10)],
    "stablehlo.tanh": [(-10, 10)],
    "stablehlo.power": [(0, 100), (-8, 8)],
    "stablehlo.atan2": [(-10, 10), (-10, 10)],
    "chlo.asin": [(-1, 1)],
    "chlo.acos": [(-1, 1)],
    "chlo.atan": [(-30, 30)],
    "chlo.sinh": [(-20, 20)],
    "chlo.cosh": [(-20, 20)],
    "chlo.asinh": [(-100, 100)],
    "chlo.acosh": [(1, 100)],
    "chlo.atanh": [(-1, 1)],
    "chlo.erf": [(-5, 5)],
    "chlo.erfc": [(-5, 9)],
    "chlo.erf_inv": [(-1, 1)],
    "chlo.lgamma": [(0, 50)],
    "chlo.digamma": [(0, 50)],
    "chlo.bessel_i1e": [(-50, 50)],
    "chlo.zeta": [(1.1, 10), (0.1, 20)],
    "chlo.polygamma": [(1, 4), (0.1, 20)],
}


def program(name, type_name, count):
    tensor = f"tensor<{COUNT}x{type_name}>"
    names = ["%x", "%y"][:count]
    return f"""func.func @main({", ".join(f"{n}: {tensor}" for n in names)}) -> {tensor} {{
      %r = "{name}"({", ".join(names)}) : ({", ".join([tensor] * count)}) -> {tensor}
      return %r : {tensor}
    }}"""


def operands(name, dtype):
    values = [spread(*domain) for domain in DOMAINS[name]]
    if name == "chlo.polygamma":
        values[0] = np.round(values[0])
    return [v.astype(dtype) for v in values]


def measure(name, type_name, backend):
    inputs = operands(name, TYPES[type_name])
    case = hloref.parse(program(name, type_name, len(inputs))).golden(
        *inputs, check_program="never"
    )
    (result,) = hloref.compare(BY_NAME[backend](case.text, inputs), case).results
    return f"{result['max_ulp']:>8} {result.get('over_bound', {}).get('max', 0):5.2f}", result[
        "failed"
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(DOMAINS))
    parser.add_argument("--type", action="append", choices=TYPES)
    options = parser.parse_args()
    columns = [(t, b) for t in options.type or TYPES for b in BY_NAME if (t, b) != ("f64", "iree")]
    print(" " * 32, *(f"{t + ' ' + b:>15}" for t, b in columns))
    for name in options.names:
        cells = []
        for type_name, backend in columns:
            try:
                cell, failed = measure(name, type_name, backend)
                cells.append(cell + ("!" if failed else " "))
            except hloref.BackendError:
                cells.append(f"{'refused':>14} ")
        print(f"{name:32}", *cells, flush=True)


if __name__ == "__main__":
    main()
