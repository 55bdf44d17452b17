"""Module, and the ways to get one."""

import os
from typing import Any

from hloref import _core
from hloref.base import ModuleBase, encode
from hloref.cases import CaseMethods
from hloref.divergence import DivergenceMethods
from hloref.errors import InvalidError
from hloref.inference import InferenceMethods
from hloref.tracing import TraceMethods


class Module(
    CaseMethods,
    InferenceMethods,
    TraceMethods,
    DivergenceMethods,
    ModuleBase,
):
    """A parsed and verified program. It is immutable: threads may share it, and it pickles."""


def _text_of(program: Any) -> Any:
    if hasattr(program, "mlir_module"):  # jax.export.Exported
        return program.mlir_module()
    if hasattr(program, "compiler_ir"):  # jax.stages.Lowered
        program = program.compiler_ir("stablehlo")
    if hasattr(program, "operation"):  # a module of any copy of MLIR's bindings
        return program.operation.get_asm(enable_debug_info=True)
    return program


def parse(program: Any, name: str = "<text>") -> Module:
    """Reads and verifies a str or bytes in any format, a Lowered, an Exported or an MLIR module.

    Diagnostics call the program `name`.
    """
    if isinstance(program, Module):
        return program
    text = _text_of(program)
    if isinstance(text, str):
        try:
            text = text.encode(errors="surrogateescape")
        except UnicodeEncodeError as error:
            raise InvalidError(f"the program is not text: {error}") from error
    if isinstance(text, bytearray | memoryview):  # as Exported.serialize() gives
        text = bytes(text)
    if not isinstance(text, bytes):
        raise InvalidError(
            "expected MLIR text, JAX's Lowered or Exported, or an MLIR module, "
            f"not {type(program).__name__}"
        )
    return Module(text, name)


def load(path: str | os.PathLike[str] | Any) -> Module:
    """Reads a program in any format. What is not a path goes to `parse`."""
    if not isinstance(path, str | os.PathLike):
        return parse(path)
    name = os.fsdecode(path)
    if "\0" in name:
        raise InvalidError(f"cannot read {name!r:.200}: the path holds a NUL")
    return Module(_core.load(encode("the path", name)), name)
