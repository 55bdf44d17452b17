"""Puts a program into the one form that XLA compiles: StableHLO with static shapes, whose function
`main` takes and returns tensors. Importing this needs JAX."""

import re
from collections.abc import Iterator
from typing import Any

from jax.interpreters.mlir import make_ir_context
from jaxlib import _jax
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import func, mhlo, stablehlo
from jaxlib.mlir.passmanager import PassManager

from hloref.module import Module, parse
from hloref.shapes import TensorType


def _read(module: Module) -> Any:
    """XLA reads the program as it was written, unless that is a spelling that MLIR has dropped."""
    try:
        return ir.Module.parse(module.text)
    except ir.MLIRError:
        return ir.Module.parse(module.rewrite().text)


def _is_token(type_: Any) -> bool:
    return str(type_).endswith(".token")


def _leaf_types(types: Any) -> Iterator[Any]:
    for type_ in types:
        if isinstance(type_, ir.TupleType):
            yield from _leaf_types(map(type_.get_type, range(type_.num_types)))
        elif not _is_token(type_):
            yield type_


def _assembled(dialect: Any, type_: Any, leaves: Iterator[Any]) -> Any:
    if isinstance(type_, ir.TupleType):
        members = map(type_.get_type, range(type_.num_types))
        return dialect.tuple([_assembled(dialect, member, leaves) for member in members])
    return dialect.create_token() if _is_token(type_) else next(leaves)


def _leaves(dialect: Any, values: Any) -> Iterator[Any]:
    for value in values:
        if isinstance(value.type, ir.TupleType):
            indices = range(value.type.num_types)
            yield from _leaves(dialect, [dialect.get_tuple_element(value, i) for i in indices])
        elif not _is_token(value.type):
            yield value


def _with_plain_main(module: Module) -> Any:
    program = _read(module)
    symbols = ir.SymbolTable(program.operation)
    entry = symbols[module.signature().name]
    arguments, results = list(entry.type.inputs), list(entry.type.results)
    types = list(_leaf_types(arguments)), list(_leaf_types(results))
    if entry.name.value == "main" and types == (arguments, results):
        return program
    name = entry.name.value
    while name == "main" or name in symbols:
        name += "_"
    symbols.replace_all_symbol_uses(entry.name.value, name, program.operation)
    symbols.set_symbol_name(entry, name)
    entry.sym_visibility = ir.StringAttr.get("private")
    dialect = mhlo if "!mhlo.token" in str(entry.type) else stablehlo
    main = func.FuncOp("main", types, ip=ir.InsertionPoint(program.body))
    with ir.InsertionPoint(main.add_entry_block()):
        leaves = iter(main.arguments)
        call = func.CallOp(entry, [_assembled(dialect, type_, leaves) for type_ in arguments])
        func.ReturnOp(list(_leaves(dialect, call.results)))
    return program


def _static_type(type_: TensorType, shape: tuple[int, ...]) -> str:
    element = type_.text.removeprefix("tensor<").lstrip("0123456789?*x").partition(",")[0]
    if element.count(">") > element.count("<"):
        element = element.removesuffix(">")
    return f"tensor<{'x'.join([*map(str, shape), element])}>"


def prepared(text: str, shapes: tuple[tuple[int, ...], ...]) -> Any:
    module = parse(text)
    with make_ir_context(), ir.Location.unknown():
        if not re.search(r"tensor<(\d+x)*[?*]", text):
            return str(_with_plain_main(module))
        if re.search(r"tuple<|\.token", text):  # input types are for whole arguments
            module = parse(str(_with_plain_main(module)))
        pairs = zip(module.signature().arguments, shapes, strict=True)
        types = [_static_type(*pair) for pair in pairs]
        refined = module.rewrite(*types, refine=True, expand_broadcasts=True, fold=True)
        program = _with_plain_main(refined)
        # This folds what is left of the shape and tensor dialects, which the next steps lack.
        PassManager.parse("builtin.module(symbol-dce,inline,canonicalize)").run(program.operation)
        return _jax.mlir.refine_polymorphic_shapes(
            _jax.mlir.mhlo_to_stablehlo(str(program).encode()),
            enable_shape_assertions=True,
            validate_static_shapes=False,
        )
