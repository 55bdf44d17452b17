from typing import Any, NewType

from hloref._arrays import Array
from hloref.shapes import Shape

# These are capsules, and exist only for the type checker.
Comparison = NewType("Comparison", object)
Context = NewType("Context", object)
Module = NewType("Module", object)
Function = NewType("Function", object)
Case = NewType("Case", object)
Process = NewType("Process", object)
Suite = NewType("Suite", object)

version: str

# compare_binding.c
def compare_arrays(
    actual: tuple[Any, ...],
    golden: tuple[Any, ...],
    inputs: tuple[Any, ...],
    bounds: tuple[bool, int, float, float, bool],
    /,
) -> Comparison: ...
def compare_paths(
    actual: bytes,
    golden: bytes,
    element_type: str | None,
    bounds: tuple[bool, int, float, float, bool],
    context: Context,
    /,
) -> Comparison: ...
def comparison_passed(comparison: Comparison, /) -> bool: ...
def write_comparison(comparison: Comparison, report_format: int, /) -> str: ...

# context_binding.c
def create_context(*options: tuple[str, str]) -> Context: ...
def describe_context(context: Context, /) -> str: ...

# golden_binding.c
def create_case(
    function: Function,
    context: Context,
    arrays: tuple[Any, ...],
    settings: tuple[tuple[bytes, bytes], ...],
    /,
) -> Case: ...
def describe_case(case: Case, /) -> tuple[list[str], int]: ...
def case_file(case: Case, name: str, /) -> bytes | None: ...
def case_array(case: Case, name: str, /) -> Array | None: ...
def is_tensor_file(name: bytes, /) -> bool: ...
def create_suite(context: Context, settings: tuple[tuple[bytes, bytes], ...], /) -> Suite: ...
def suite_folders(suite: Suite, /) -> list[str]: ...
def suite_case(suite: Suite, index: int, /) -> Case: ...

# diverge_binding.c
def trace(
    function: Function,
    context: Context,
    arrays: tuple[Any, ...],
    stop_at: str | None,
    steps: list[tuple[str, int, str, str, int, Array]],
    /,
) -> None: ...
def diverge(
    function: Function,
    context: Context,
    arrays: tuple[Any, ...],
    ask: object,
    ulp: int,
    atol: float,
    rtol: float,
    /,
) -> list[tuple[Any, ...]]: ...

# module_binding.c
def parse(text: bytes, name: bytes, /) -> Module: ...
def inspect(module: Module, context: Context, /) -> str: ...
def public_functions(module: Module, /) -> list[str]: ...
def find_function(module: Module, name: bytes = ..., /) -> Function: ...
def signature(
    function: Function, /
) -> tuple[str, list[tuple[bytes, str | None, Shape]], list[tuple[bytes, str | None, Shape]]]: ...
def run(function: Function, context: Context, arrays: tuple[Any, ...], /) -> list[Array]: ...

# process_binding.c
def start_process(words: tuple[bytes, ...], has_channel: bool, /) -> tuple[Process, int]: ...
def await_process(process: Process, timeout: float, /) -> tuple[int, bytes]: ...

# shape_binding.c
def broadcast_shapes(*shapes: tuple[int, ...]) -> Shape: ...
def infer(module: Module, entry: tuple[bytes | None, ...], /) -> str: ...
def rewrite(module: Module, entry: tuple[bytes | None, ...], rewrites: int, /) -> str: ...
