"""Starts the other runtimes on a program. Each gives a call that returns the first result.

As a script, it times IREE or ONNX Runtime on one model. They get a process of their own, because
compiling or converting a model can crash or take minutes.
"""

import json
import os
import re
import subprocess
import sys
import time
from importlib.util import find_spec

import hloref
import jax
import jax.extend
import numpy as np
import programs
from jax._src import compiler
from jax._src.lib import _jax
from processes import COMMAND
from timing import race


def with_static_shapes(text, arrays):
    """XLA needs static shapes, so a polymorphic export is refined for it, outside the timing."""
    arguments = text.partition("@main")[2].partition(" -> ")[0]
    if "?" not in arguments:
        return text
    elements = re.findall(r"%\w+: tensor<(?:[\d?]+x)*(\w+)", arguments)
    command = [COMMAND, "rewrite", "-", "--refine"]
    for array, element in zip(arrays, elements, strict=True):
        command.append(f"--input-type=tensor<{'x'.join([*map(str, array.shape), element])}>")
    refined = subprocess.check_output(command, input=text, text=True)
    return _jax.mlir.refine_polymorphic_shapes(refined.encode(), enable_shape_assertions=True)


def start_xla(text, arrays):
    """Also gives the seconds that compiling and the first run took."""
    backend = jax.extend.backend.get_backend()
    on_device = [jax.device_put(array) for array in arrays]
    text = with_static_shapes(text, arrays)
    start = time.perf_counter()
    executable = backend.compile_and_load(
        text, _jax.DeviceList((backend.devices()[0],)), compiler.get_compile_options(1, 1)
    )

    def call():
        return [result.block_until_ready() for result in executable.execute(on_device)][0]

    call()
    return call, time.perf_counter() - start


def start_iree(_model, text, arrays, isa):
    from iree import compiler, runtime

    flags = [
        "--iree-hal-target-device=local",
        "--iree-hal-local-target-device-backends=llvm-cpu",
        f"--iree-llvmcpu-target-cpu={'x86-64-v3' if isa == 'avx2' else 'host'}",
        "--iree-input-demote-f64-to-f32=false",
        "--iree-opt-level=O2",
    ]
    binary = compiler.compile_str(text, input_type="stablehlo", extra_args=flags)
    config = runtime.Config("local-task")
    module = runtime.VmModule.copy_buffer(config.vm_instance, binary)
    context = runtime.VmContext(config.vm_instance, [*config.default_vm_modules, module])
    views = []
    for array in arrays:  # As plain bits, since IREE's own conversions lack bf16.
        buffer = config.device.allocator.allocate_buffer_copy(
            runtime.MemoryType.DEVICE_LOCAL,
            runtime.BufferUsage.DEFAULT,
            config.device,
            np.frombuffer(array.tobytes(), np.uint8),
        )
        views.append(runtime.HalBufferView(buffer, list(array.shape), 8 * array.itemsize))

    def call():
        arguments, results = runtime.VmVariantList(len(views)), runtime.VmVariantList(1)
        for view in views:
            arguments.push_ref(view)
        context.invoke(module.lookup_function("main"), arguments, results)
        first = results.get_as_object(0, runtime.HalBufferView)
        return first.map().asarray([first.byte_length], np.dtype("u1"))

    return call


def start_onnx_runtime(model, _text, arrays, _isa):
    """jax2onnx converts the function. The weights are inputs, as they are for the others."""
    import jax2onnx
    import onnxruntime

    function, tree = model[0], jax.tree.structure(model[1])
    converted = jax2onnx.to_onnx(
        lambda *leaves: jax.tree.leaves(function(*tree.unflatten(leaves))),
        [jax.ShapeDtypeStruct(array.shape, array.dtype) for array in arrays],
        enable_double_precision=any(array.dtype == np.float64 for array in arrays),
    )
    session = onnxruntime.InferenceSession(converted.SerializeToString())
    feed = {entry.name: array for entry, array in zip(session.get_inputs(), arrays, strict=True)}
    return lambda: session.run(None, feed)[0]


OTHERS = {
    "IREE": (start_iree, ["iree"]),
    "ONNX Runtime": (start_onnx_runtime, ["onnxruntime", "jax2onnx"]),
}


def time_other(peer, name, options):
    """Gives the seconds per run, or a word that says why there are none."""
    if not all(find_spec(package) for package in OTHERS[peer][1]):
        return "not installed"
    if peer == "ONNX Runtime" and options.isa and "avx512" in options.isas:
        return "cannot be held to AVX2"
    # `timeout` also ends the compiler, which is a process of its own.
    command = ["timeout", "--signal=KILL", str(options.peer_seconds), sys.executable, __file__]
    start = time.perf_counter()
    run = subprocess.run(
        [*command, peer, name, str(options.rounds), options.isa or ""],
        capture_output=True,
        text=True,
    )
    if not run.returncode:
        return json.loads(run.stdout.splitlines()[-1])
    if time.perf_counter() - start >= options.peer_seconds:
        return f"not done in {options.peer_seconds} s"
    print(f"{peer} on {name}: {run.stderr.strip()[-300:]}", file=sys.stderr)
    return "fails"


def main(peer, name, rounds, isa):
    model = programs.MODELS[name]()
    text, arrays = programs.lower(*model)
    call = OTHERS[peer][0](model, text, arrays, isa)
    # A race between different computations would mean nothing.
    ours = hloref.parse(text).run(*arrays)[0].reshape(-1)
    theirs = np.asarray(call()).reshape(-1).view(ours.dtype).astype(float)
    ours = ours.astype(float)
    agrees = np.linalg.norm(theirs - ours) <= 0.1 * np.linalg.norm(ours)
    print(
        json.dumps(race({peer: call}, int(rounds))[peer] if agrees else "other values"), flush=True
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
    os._exit(0)  # The teardown of these runtimes would count against their time limit.
