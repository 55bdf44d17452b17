"""Writes inputs for the fuzzers of bytecode and of exports, from the project's own tests.

usage: binary_seeds.py FOLDER        It needs jax and flatbuffers.
"""

import collections
import contextlib
import hashlib
import io
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import seeds
from jax._src.interpreters import mlir
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

VERSIONS = ["0.9.0", "0.12.0", "0.14.0", "1.0.0", "1.17.0"]
MOST_BYTES = 3000


def bytecode():
    texts = [t for p in seeds.parts("tests/programs/*/*.mlir") for t in seeds.split_functions(p)]
    texts += seeds.parts("tests/formats/*.mlir")
    with mlir.make_ir_context() as context:
        context.allow_unregistered_dialects = True
        context.attach_diagnostic_handler(lambda _: True)
        for i, text in enumerate(texts):
            # jaxlib lacks the ops that check values, and some other dialects.
            lines = [line for line in text.splitlines() if "check." not in line]
            with contextlib.suppress(ir.MLIRError, ValueError):
                module, stream = ir.Module.parse("\n".join(lines)), io.BytesIO()
                module.operation.write_bytecode(stream, desired_version=(6, 6, 0, 6, 4)[i % 5])
                yield stream.getvalue()
                yield stablehlo.serialize_portable_artifact(module, VERSIONS[i % len(VERSIONS)])


def exports():
    (n,) = jax.export.symbolic_shape("n")
    x, key = jnp.ones((2, 3)), jax.random.key(0)

    def branches(x):
        return jax.lax.platform_dependent(x, cpu=jnp.sin, default=jnp.cos)

    nested = {"a": [x, None], "b": collections.OrderedDict(k=key)}
    for f, args, platforms in [
        (lambda x, unused: x, (x, key), None),
        (lambda p: {"y": (p["a"][0], None)}, (nested,), None),
        (lambda x: x.sum(0), (jax.ShapeDtypeStruct((n, 3), "f4"),), None),
        (branches, (x,), ("tpu", "cpu")),
    ]:
        yield bytes(jax.export.export(jax.jit(f), platforms=platforms)(*args).serialize())


def main(folder):
    jax.config.update("jax_traceback_in_locations_limit", 0)
    for target, inputs in {"bytecode": bytecode(), "export": exports()}.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for data in inputs:
            if len(data) <= MOST_BYTES:
                (folder / target / hashlib.sha1(data).hexdigest()).write_bytes(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
