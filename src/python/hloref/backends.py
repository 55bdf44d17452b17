"""Ready backends. A backend takes MLIR text and a list of arrays, and returns a list of arrays."""

import functools
import importlib
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np

from hloref._arrays import Array, make_wrappable
from hloref.backend_failures import BackendError, MissingBackendError
from hloref.module import parse

Backend: TypeAlias = Callable[[str, list[Array]], Sequence[Any]]

# A loop's body comes again with every iteration.
_COMPILED_PROGRAMS = 32


def require(name: str, extra: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise MissingBackendError(f"{error}; install hloref[{extra}]") from error


def _in_native_order(inputs: list[Array]) -> list[Array]:
    return [make_wrappable(array, index, False) for index, array in enumerate(inputs)]


@functools.lru_cache(_COMPILED_PROGRAMS)
def _compile_for_xla(text: str, shapes: tuple[tuple[int, ...], ...]) -> Any:
    backend = require("jax.extend.backend", "xla")
    client = backend.get_backend()
    return client.compile_and_load(
        require("hloref._for_xla", "xla").prepared(text, shapes),
        require("jaxlib._jax", "xla").DeviceList((client.devices()[0],)),
        backend.get_compile_options(num_replicas=1, num_partitions=1),
    )


def xla(text: str, inputs: list[Array]) -> list[Array]:
    """XLA on JAX's default device. JAX_PLATFORMS and XLA_FLAGS apply."""
    jax = require("jax", "xla")
    inputs = _in_native_order(inputs)
    with jax.enable_x64(True):
        executable = _compile_for_xla(text, tuple(array.shape for array in inputs))
        results = executable.execute([jax.device_put(array) for array in inputs])
        return [np.asarray(result) for result in results]


_IREE_FLAGS = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=host",
    "--iree-input-demote-f64-to-f32=false",
]


def _bits(dtype: np.dtype[Any]) -> int:
    if dtype.kind != "V":
        return 8 * dtype.itemsize
    return int((ml_dtypes.iinfo if "int" in dtype.name else ml_dtypes.finfo)(dtype).bits)


def _without_shardy(text: str) -> str:
    """IREE lacks the dialect, which says where values are and does not change them."""
    if "sdy." not in text:
        return text
    text = parse(text).rewrite().text  # which has one op on each line
    for pattern, plain in (
        (r"^ *sdy\.mesh .*", ""),
        (r'#sdy\.\w+<.*?>(?=, [\w"]|\})', "unit"),
        (r"= sdy\.(?:sharding_constraint|reshard) (%\S+) .* :", r"= stablehlo.convert \1 :"),
        (r"= sdy\.constant ", "= stablehlo.constant "),
    ):
        text = re.sub(pattern, plain, text, flags=re.MULTILINE)
    return text


@functools.lru_cache(_COMPILED_PROGRAMS)
def _compile_for_iree(text: str) -> bytes:
    compiler = require("iree.compiler", "iree")
    text = _without_shardy(text)
    try:
        return bytes(compiler.compile_str(text, input_type="stablehlo", extra_args=_IREE_FLAGS))
    except compiler.CompilerToolError as error:
        lines = str(error).splitlines()
        if any(line.startswith("Error code: -") for line in lines):
            raise BackendError("crashed", "iree-compile ended on a signal") from error
        reasons = [line.partition("error: ")[2] for line in lines if "error: " in line]
        raise BackendError("refused", f"iree-compile: {(reasons or lines)[0]}") from error


def _call_iree(runtime: Any, binary: bytes, name: str, inputs: list[Array]) -> list[Any]:
    """Passes plain bits, since IREE's own conversions know only NumPy's types."""
    config = runtime.Config("local-sync")
    module = runtime.VmModule.copy_buffer(config.vm_instance, binary)
    context = runtime.VmContext(config.vm_instance, [*config.default_vm_modules, module])
    arguments, results = runtime.VmVariantList(len(inputs)), runtime.VmVariantList(1)
    for array in inputs:
        buffer = config.device.allocator.allocate_buffer_copy(
            runtime.MemoryType.DEVICE_LOCAL,
            runtime.BufferUsage.DEFAULT,
            config.device,
            np.frombuffer(array.tobytes(), np.uint8),
        )
        opaque_type = 8 * array.itemsize
        arguments.push_ref(runtime.HalBufferView(buffer, list(array.shape), opaque_type))
    context.invoke(module.lookup_function(name), arguments, results)
    views = [results.get_as_object(i, runtime.HalBufferView) for i in range(len(results))]
    return [(v.shape, v.map().asarray([v.byte_length], np.dtype("u1")).copy()) for v in views]


def iree(text: str, inputs: list[Array]) -> list[Array]:
    """IREE's llvm-cpu target, for this CPU, with f64 kept as f64."""
    runtime = require("iree.runtime", "iree")
    signature = parse(text).signature()
    for type_ in signature.arguments + signature.results:
        if type_.dtype is None or _bits(type_.dtype) < 8:
            raise BackendError("refused", f"hloref has no way to pass a {type_} to or from IREE")
    results = _call_iree(runtime, _compile_for_iree(text), signature.name, _in_native_order(inputs))
    return [
        data.view(type_.dtype).reshape(shape)
        for (shape, data), type_ in zip(results, signature.results, strict=True)
    ]


BY_NAME: dict[str, Backend] = {"xla": xla, "iree": iree}
