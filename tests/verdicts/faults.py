"""Faults to plant in a program, through jaxlib's IR. Each changes one op in place."""

import hloref.backends
import ml_dtypes
import numpy as np
from jax._src.interpreters import mlir
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

FLOATS = {"f32": np.float32, "f64": np.float64, "bf16": ml_dtypes.bfloat16, "f16": np.float16}
SCALAR_BODIES = {"reduce", "reduce_window", "sort", "scatter", "select_and_scatter"}


def ops_in(operation):
    """Every op but those in a body on scalars."""
    for region in operation.regions:
        for block in region:
            for op in list(block):
                yield op
                if op.operation.name.partition(".")[2] not in SCALAR_BODIES:
                    yield from ops_in(op.operation)


def format_of(value):
    return ml_dtypes.finfo(FLOATS[str(value.type.element_type)])


def change_result(op, change):
    value = op.results[0]
    with ir.InsertionPoint.after(op):
        wrong = change(value)
    value.replace_all_uses_except(wrong, wrong.owner.operation)


def multiply_result(op, factors):
    type_ = op.results[0].type
    array = np.ascontiguousarray(factors.astype(FLOATS[str(type_.element_type)]))
    bits = array.view(f"u{array.itemsize}")
    attribute = ir.DenseElementsAttr.get(bits, type=type_.element_type, shape=type_.shape)
    change_result(op, lambda value: stablehlo.multiply(value, stablehlo.constant(attribute)))


def scaled(factor):
    return lambda op: multiply_result(op, np.full(op.results[0].type.shape, factor))


def biased(op):
    """Too large by 64 epsilons, or by 8 in a 16-bit type."""
    info = format_of(op.results[0])
    scaled(1 + (64 if info.bits > 16 else 8) * float(info.eps))(op)


def narrowed(op):
    """Stored with under half of its digits, as tf32 does to f32."""
    info = format_of(op.results[0])
    change_result(op, lambda v: stablehlo.reduce_precision(v, info.nexp, info.nmant // 2 - 1))


def last_element(op):
    """The remainder of its loop is off by an eighth."""
    factors = np.ones(op.results[0].type.shape)
    factors.flat[-1] = 1.125
    multiply_result(op, factors)


def coarse_operands(mantissa_bits):
    def plant(op):
        with ir.InsertionPoint(op):
            for i, operand in enumerate(list(op.operands)):
                exponent_bits = format_of(operand).nexp
                op.operands[i] = stablehlo.reduce_precision(operand, exponent_bits, mantissa_bits)

    return plant


def strict_comparison(op):
    """A comparison of two matrices leaves out the diagonal."""
    if (
        "GE" in str(op.attributes["comparison_direction"])
        and min(op.results[0].type.shape or [0]) > 1
    ):
        op.attributes["comparison_direction"] = stablehlo.ComparisonDirectionAttr.get("GT")


def planted(text, name, fault, result_type=None):
    with mlir.make_ir_context(), ir.Location.unknown():
        module = ir.Module.parse(text)
        for op in [op for op in ops_in(module.operation) if op.operation.name == name]:
            if result_type is None or [str(r.type) for r in op.results] == [result_type]:
                fault(op)
        return str(module)


def backend(name, fault, result_type=None):
    """XLA, with the fault in every op of that name, or only in those of one result type."""
    return lambda text, inputs: hloref.backends.xla(planted(text, name, fault, result_type), inputs)
