"""The element-wise workloads, each written for every contender that can run it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
import scipy.special
from jax import lax

ROW = 1024


@dataclass
class Workload:
    name: str
    inputs: list  # of each argument: (low, high), "mask" or "column"
    in_jax: Callable  # hloref runs what JAX lowers this to, unless there is a `program`
    in_numpy: Callable
    in_numexpr: str | None = None  # of a, b and c
    program: str | None = None

    def arrays(self, count, dtype):
        width = min(ROW, math.isqrt(count))
        return self.shaped((count // width, width), dtype)

    def shaped(self, shape, dtype):
        random = np.random.default_rng(0)

        def make(kind):
            if kind == "mask":
                return random.random(shape) < 0.5
            if kind == "column":
                return random.uniform(-4, 4, shape[0]).astype(dtype)
            return random.uniform(*kind, shape).astype(dtype)

        return [make(kind) for kind in self.inputs]

    def text(self, arrays):
        if not self.program:
            return jax.jit(self.in_jax).lower(*arrays).as_text()
        rows, columns = arrays[0].shape
        return self.program.replace("ROWS", str(rows)).replace("COLUMNS", str(columns))


ADD_COLUMN = """
!matrix = tensor<ROWSxCOLUMNSxf32>
func.func @main(%a: !matrix, %b: tensor<ROWSxf32>) -> !matrix {
  %r = chlo.broadcast_add %a, %b {broadcast_dimensions = array<i64: 0>}
      : (!matrix, tensor<ROWSxf32>) -> !matrix
  return %r : !matrix
}"""

IS_INF = """
func.func @main(%a: tensor<ROWSxCOLUMNSxf32>) -> tensor<ROWSxCOLUMNSxi1> {
  %r = chlo.is_inf %a : tensor<ROWSxCOLUMNSxf32> -> tensor<ROWSxCOLUMNSxi1>
  return %r : tensor<ROWSxCOLUMNSxi1>
}"""

ANY = (-4, 4)
POSITIVE = (0.1, 10)


def add_column(a, b):
    return a + b[:, None]


def chain(a, b, c):
    return ((a + b) * c - a) * b + c * 0.5


def gelu(erf):
    return lambda a: a * 0.5 * (1 + erf(a * math.sqrt(0.5)))


def softmax(library):
    def of(a):
        powers = library.exp(a - a.max(axis=1, keepdims=True))
        return powers / powers.sum(axis=1, keepdims=True)

    return of


MEMORY_BOUND = [
    Workload("add", [ANY, "column"], add_column, add_column, "a + b", ADD_COLUMN),
    Workload("compare", [ANY, ANY], jnp.less, np.less, "a < b"),
    Workload("select", ["mask", ANY, ANY], lax.select, np.where, "where(a, b, c)"),
    Workload("is_inf", [ANY], jnp.isinf, np.isinf, "isinf(a)", IS_INF),
]

POWERS = [
    Workload("pow", [POSITIVE, ANY], lax.pow, np.power, "a ** b"),
    Workload("zeta", [(1.1, 12), POSITIVE], lax.zeta, scipy.special.zeta),
]

CHAIN = Workload("six-op chain", [ANY, ANY, ANY], chain, chain, "((a + b) * c - a) * b + c * half")

FUNCTIONS = [
    Workload("exp", [(-10, 10)], jnp.exp, np.exp, "exp(a)"),
    Workload("log", [(0.01, 100)], jnp.log, np.log, "log(a)"),
    Workload("tanh", [ANY], jnp.tanh, np.tanh, "tanh(a)"),
    Workload("sin", [(-10, 10)], jnp.sin, np.sin, "sin(a)"),
    Workload("erf", [ANY], lax.erf, scipy.special.erf),
    Workload("erf_inv", [(-0.99, 0.99)], lax.erf_inv, scipy.special.erfinv),
    Workload("lgamma", [(0.1, 30)], lax.lgamma, scipy.special.gammaln),
    Workload("digamma", [(0.1, 30)], lax.digamma, scipy.special.digamma),
    CHAIN,
    Workload("erf-GELU", [ANY], gelu(lax.erf), gelu(scipy.special.erf)),
    Workload("row softmax", [ANY], softmax(jnp), softmax(np)),
]
