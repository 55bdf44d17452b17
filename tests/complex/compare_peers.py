"""Prints a table of the worst complex error of hloref, XLA and NumPy on the same inputs.

Usage: compare_peers.py MEASURE_COMPLEX [COUNT]. Needs jax, numpy and scipy.
"""

import subprocess
import sys
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
import numpy.typing as npt
import scipy.special
from jax import lax

Array = npt.NDArray[Any]
Function = Callable[..., Any]

# By hloref's name: XLA's op, and NumPy's or SciPy's function if there is one.
UNARY: dict[str, tuple[Function, Function | None]] = {
    "square": (lax.square, np.square),
    "abs": (lax.abs, np.abs),
    "sign": (lax.sign, np.sign),
    "sqrt": (lax.sqrt, np.sqrt),
    "rsqrt": (lax.rsqrt, None),
    "cbrt": (lax.cbrt, None),
    "exp": (lax.exp, np.exp),
    "expm1": (lax.expm1, scipy.special.expm1),
    "log": (lax.log, np.log),
    "log1p": (lax.log1p, scipy.special.log1p),
    "logistic": (lax.logistic, None),
    "sin": (lax.sin, np.sin),
    "cos": (lax.cos, np.cos),
    "tan": (lax.tan, np.tan),
    "asin": (lax.asin, np.arcsin),
    "acos": (lax.acos, np.arccos),
    "atan": (lax.atan, np.arctan),
    "sinh": (lax.sinh, np.sinh),
    "cosh": (lax.cosh, np.cosh),
    "tanh": (lax.tanh, np.tanh),
    "asinh": (lax.asinh, np.arcsinh),
    "acosh": (lax.acosh, np.arccosh),
    "atanh": (lax.atanh, np.arctanh),
}
BINARY: dict[str, tuple[Function, Function | None]] = {
    "multiply": (lax.mul, np.multiply),
    "divide": (lax.div, np.divide),
    "pow": (lax.pow, np.power),
    "atan2": (lax.atan2, None),
}


def run(*command: str, given: bytes = b"") -> bytes:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def evaluate(function: Function | None, operands: list[Array]) -> Array | None:
    """None if the peer lacks the function, or refuses it for complex numbers."""
    try:
        return None if function is None else np.asarray(function(*operands))
    except TypeError:
        return None


def errors(tool: str, name: str, bits: str, kind: str, count: str) -> list[Array | None]:
    """In ULP, for hloref, XLA and NumPy."""
    raw = run(tool, "samples", name, bits, kind, count)
    records = np.frombuffer(raw, np.complex128).reshape(-1, 3)
    operands = [records[:, i].astype(f"complex{bits}") for i in range(1 + (name in BINARY))]
    peers = (UNARY | BINARY).get(name, (None, None))
    found: list[Array | None] = []
    for result in [records[:, 2], *(evaluate(peer, operands) for peer in peers)]:
        if result is None:
            found.append(None)
        else:
            given = np.column_stack([records[:, :2], result]).tobytes()
            found.append(np.frombuffer(run(tool, "judge", name, bits, given=given)))
    return found


def worst(ulps: Array) -> str:
    return f"{ulps.max():.2f}" if ulps.max() < 100 else f"{ulps.max():.0e}"


def row(tool: str, name: str, bits: str, count: str) -> list[str]:
    ordinary = errors(tool, name, bits, "ordinary", count)
    demanding = errors(tool, name, bits, "demanding", count)
    cells: list[str] = []
    for easy, hard in zip(ordinary, demanding, strict=True):
        if easy is None or hard is None:
            cells.append("-")
        elif not cells:
            cells.append(worst(np.concatenate([easy, hard])))
        else:
            cells.append(f"{worst(easy)} / {100 * np.mean(hard > 2):.1f}%")
    return cells


def main() -> None:
    jax.config.update("jax_enable_x64", True)
    np.seterr(all="ignore")
    tool, count = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else "20000"
    print("| Function | f32: hloref | XLA | NumPy | f64: hloref | XLA | NumPy |")
    print("|---" * 7 + "|")
    for name in [*BINARY, *UNARY, "asin_acos_kernel"]:
        cells = [name, *row(tool, name, "64", count), *row(tool, name, "128", count)]
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
