from typing import Any, NewType, TypeAlias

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
Outputs = NewType("Outputs", object)

Settings: TypeAlias = tuple[tuple[bytes, bytes], ...]

version: str

# compare_binding.c
def compare_arrays(
    actual: tuple[Any, ...],
    golden: tuple[Any, ...],
    inputs: tuple[Any, ...],
    bounds: tuple[Settings, bool],
    /,
) -> Comparison: ...
def compare_with_case(
    actual: bytes | tuple[Any, ...],
    golden: bytes | Case,
    element_type: str | None,
    bounds: tuple[Settings, bool],
    allow: str | None,
    explains: bool,
    flushing_is_a_trait: bool,
    context: Context,
    /,
) -> Comparison: ...
def comparison_passed(comparison: Comparison, /) -> bool: ...
def write_comparison(comparison: Comparison, report_format: int, /) -> str: ...

# context_binding.c
def create_context(*options: tuple[str, str]) -> Context: ...
def describe_context(context: Context, /) -> str: ...

# files_binding.c
def create_outputs() -> Outputs: ...
def end_outputs(outputs: Outputs, commits: bool, /) -> None: ...
def save_file(outputs: Outputs, path: bytes, kind: int, content: bytes, /) -> None: ...
def save_results(outputs: Outputs, folder: bytes, results: tuple[Any, ...], /) -> None: ...
def save_failure(outputs: Outputs, folder: bytes, kind: str, message: bytes, /) -> None: ...

# passes_binding.c
def judge_passes(
    paths: tuple[bytes, ...],
    module: str | None,
    function: str | None,
    names: tuple[bytes | None, ...],
    arrays: tuple[Any, ...],
    settings: tuple[tuple[bytes, bytes], ...],
    context: Context,
    /,
) -> tuple[list[tuple[bytes, bytes, bytes, int, bytes]], str]: ...

# weights_binding.c
def load_weights(path: bytes, context: Context, /) -> list[tuple[str, Any]]: ...

# golden_binding.c
def create_case(
    function: Function,
    context: Context,
    arrays: tuple[Any, ...],
    settings: Settings,
    /,
) -> Case: ...
def describe_case(case: Case, /) -> tuple[list[str], int]: ...
def case_file(case: Case, name: str, /) -> bytes | None: ...
def case_array(case: Case, name: str, /) -> Array | None: ...
def load_case(folder: bytes, with_results: bool, context: Context, /) -> Case: ...
def save_case(
    outputs: Outputs, folder: bytes, case: Case, actual: tuple[Any, ...] = ..., /
) -> None: ...
def create_suite(context: Context, settings: Settings, /) -> Suite: ...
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
    settings: Settings,
    /,
) -> tuple[list[tuple[Any, ...]], list[tuple[Any, ...]], str, str]: ...
def make_reproducer(
    function: Function, context: Context, arrays: tuple[Any, ...], settings: Settings, /
) -> Case: ...

# module_binding.c
def parse(text: bytes, name: bytes, /) -> Module: ...
def source(module: Module, /) -> str: ...
def inspect(module: Module, context: Context, /) -> str: ...
def public_functions(module: Module, /) -> list[str]: ...
def find_function(module: Module, name: bytes = ..., /) -> Function: ...
def signature(
    function: Function, /
) -> tuple[
    str,
    list[bytes | None],
    list[tuple[bytes, str | None, Shape]],
    list[tuple[bytes, str | None, Shape]],
]: ...
def bind(function: Function, names: tuple[bytes | None, ...], /) -> list[int]: ...
def run(function: Function, context: Context, arrays: tuple[Any, ...], /) -> list[Array]: ...

# process_binding.c
def start_process(words: tuple[bytes, ...], has_channel: bool, /) -> tuple[Process, int]: ...
def await_process(process: Process, timeout: float, /) -> tuple[int, bytes]: ...

# shape_binding.c
def broadcast_shapes(*shapes: tuple[int, ...]) -> Shape: ...
def infer(module: Module, entry: tuple[bytes | None, ...], /) -> str: ...
def rewrite(module: Module, entry: tuple[bytes | None, ...], rewrites: int, /) -> Module: ...
