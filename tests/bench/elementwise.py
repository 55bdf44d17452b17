"""The element-wise tables."""

import re
import statistics

import hloref
import jax
import ml_dtypes
import numexpr
import numpy as np
from processes import official_seconds, seconds_from_c
from timing import print_summary, print_table, race, runner
from workloads import CHAIN, FUNCTIONS, MEMORY_BOUND, POWERS

COUNT = 1 << 20
OFFICIAL_COUNT = 1 << 14
PEERS = ["XLA", "NumPy", "NumExpr"]


def chosen(workloads, options):
    return [workload for workload in workloads if re.search(options.only, workload.name)]


def in_numexpr(workload, arrays):
    names = {name: a[:, None] if a.ndim == 1 else a for name, a in zip("abc", arrays, strict=False)}
    names["half"] = arrays[-1].dtype.type(0.5)
    return lambda: numexpr.evaluate(workload.in_numexpr, names)


def contenders_for(workload, arrays):
    module = hloref.parse(workload.text(arrays))
    jitted = jax.jit(workload.in_jax)
    on_device = [jax.device_put(array) for array in arrays]
    contenders = {
        "hloref": runner(module, arrays),
        "XLA": lambda: jitted(*on_device).block_until_ready(),
    }
    is_bf16 = arrays[-1].dtype == ml_dtypes.bfloat16
    if not is_bf16:
        contenders["NumPy"] = lambda: workload.in_numpy(*arrays)
    if not is_bf16 and workload.in_numexpr:
        contenders["NumExpr"] = in_numexpr(workload, arrays)
    # A race between different computations would mean nothing.
    ours, theirs = contenders["hloref"]()[0], np.asarray(contenders["XLA"]())
    tolerance = 0.3 if is_bf16 else 1e-3
    np.testing.assert_allclose(ours.astype(float), theirs.astype(float), tolerance, tolerance)
    return module, contenders


def cells(seconds, count):
    """Nanoseconds per element of each contender, then the fastest peer's time over ours."""
    fastest = min(seconds[peer] for peer in PEERS if peer in seconds)
    times = [1e9 * seconds[n] / count if n in seconds else None for n in ["hloref", *PEERS]]
    return [*times, fastest / seconds["hloref"]]


def copying(size):
    """Half a page out of step: some CPUs copy ten times slower between nearly equal offsets."""
    gap = 2048 + -size % 4096
    memory = np.ones(2 * size + gap, np.uint8)
    source, target = memory[:size], memory[size + gap :]
    return lambda: np.copyto(target, source)


def memory_bound(options):
    def row(workload, label, arrays):
        count = arrays[0].size
        module, contenders = contenders_for(workload, arrays)
        moved = sum(array.nbytes for array in [*arrays, *module.run(*arrays)])
        contenders["memcpy"] = copying(moved // 2)
        seconds = race(contenders, options.rounds)
        if count == 1 << 14:
            text = workload.text(arrays)
            seconds["hloref"] = statistics.median(seconds_from_c(text, arrays) for _ in range(3))
        return [
            f"{workload.name}, {label}",
            *cells(seconds, count),
            moved / seconds["memcpy"] / 1e9,
            seconds["memcpy"] / seconds["hloref"],
        ]

    def rows():
        for workload in chosen(MEMORY_BOUND, options):
            for power in (14, 20, 24):
                yield row(workload, f"2^{power}", workload.arrays(1 << power, np.float32))
            if "column" in workload.inputs:
                yield row(workload, "1000 x 1061", workload.shaped((1000, 1061), np.float32))

    print_table(
        "Bound by memory: f32, ns per element",
        ["Op", "hloref", *PEERS, "Ratio", "memcpy, GB/s", "Share of memcpy's rate"],
        rows(),
    )


def functions(dtype, name, workloads):
    def table(options):
        def row(workload):
            arrays = workload.arrays(COUNT, dtype)
            return [
                workload.name,
                *cells(race(contenders_for(workload, arrays)[1], options.rounds), COUNT),
            ]

        rows = print_table(
            f"{name}, 2^20 elements, ns per element",
            ["Op", "hloref", *PEERS, "Ratio"],
            map(row, chosen(workloads, options)),
        )
        names = [workload.name for workload in FUNCTIONS]
        print_summary("From exp on", [row[-1] for row in rows if row[0] in names])

    return table


f32 = functions(np.float32, "f32", POWERS + FUNCTIONS)
f64 = functions(np.float64, "f64", POWERS + FUNCTIONS)
bf16 = functions(ml_dtypes.bfloat16, "bf16", FUNCTIONS)


def variants(options):
    def row(workload):
        arrays = workload.arrays(COUNT, np.float32)
        text = workload.text(arrays)
        module = hloref.parse(text)
        contenders = {"best": runner(module, arrays)}
        if "avx512" in options.isas:
            contenders["avx2"] = lambda: module.run(*arrays, isa="avx2")
        if workload is CHAIN:
            contenders["dynamic"] = dynamic_twin(workload, arrays)
        seconds = race(contenders, options.rounds)
        few = workload.arrays(OFFICIAL_COUNT, np.float32)
        official = official_seconds(workload.text(few), few)
        seconds["official"] = official and official * COUNT / OFFICIAL_COUNT
        others = (seconds.get(name) for name in ("avx2", "dynamic", "official"))
        return [workload.name, *(other and other / seconds["best"] for other in others)]

    print_table(
        "Time over hloref's default: f32, 2^20 elements",
        ["Op", "`--isa avx2`", "Dynamic shapes", "Official interpreter"],
        map(row, chosen(MEMORY_BOUND + POWERS + FUNCTIONS, options)),
    )


def dynamic_twin(workload, arrays):
    shape = jax.ShapeDtypeStruct(jax.export.symbolic_shape("rows, columns"), np.float32)
    exported = jax.export.export(jax.jit(workload.in_jax))(*[shape] * len(arrays))
    module = hloref.parse(exported.mlir_module())
    return runner(module, arrays)


def scalar_call(options):
    scalars = [np.array(1.5, np.float32)] * 2
    jitted = jax.jit(lambda a, b: a + b)
    module = hloref.parse(jitted.lower(*scalars).as_text())
    on_device = [jax.device_put(scalar) for scalar in scalars]
    contenders = {
        "hloref": runner(module, scalars),
        "JAX": lambda: jitted(*on_device).block_until_ready(),
    }
    seconds = race(contenders, options.rounds)
    ours, theirs = seconds["hloref"], seconds["JAX"]
    print_table(
        "A call from Python, µs",
        ["Program", "hloref", "Jitted JAX", "Ratio"],
        [["add two scalars", 1e6 * ours, 1e6 * theirs, theirs / ours]],
    )
