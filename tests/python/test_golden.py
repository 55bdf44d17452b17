"""What `golden` and `suite` put in a case, judged by NumPy, Python's integers and jaxlib."""

import itertools
import json
import math
import operator
import subprocess
from pathlib import Path

import hloref
import jax
import ml_dtypes
import numpy as np
import pytest
from jax.interpreters import mlir

ROOT = Path(__file__).resolve().parents[2]
SUITE = hloref.suite()
F32 = np.finfo(np.float32)
SPECIALS = [0.0, -0.0, 1, -1, np.inf, -np.inf, np.nan, F32.max, F32.min, F32.smallest_subnormal]


def program(arguments, result, body):
    names = ", ".join(f"%a{i}: tensor<{t}>" for i, t in enumerate(arguments))
    return hloref.parse(
        f"func.func @main({names}) -> tensor<{result}> {{\n{body}\nreturn %r : tensor<{result}>\n}}"
    )


def one_op(name, tensor, count):
    operands = ", ".join(f"%a{i}" for i in range(count))
    return program([tensor] * count, tensor, f"%r = stablehlo.{name} {operands} : tensor<{tensor}>")


def lowered(function, *arrays):
    return hloref.parse(jax.jit(function).lower(*arrays))


def bits(values):
    return np.asarray(values, np.float32).view(np.uint32).tolist()


def marks_of(case):
    marks = case.unspecified[0]
    return np.zeros(case.expected[0].shape, bool) if marks is None else marks


def hard_rows(name):
    lines = (ROOT / "data/hard" / name).read_text().splitlines()
    return [
        [float.fromhex(x) for x in words] for li in lines if (words := li.split("#")[0].split())
    ]


def test_edge_fill_has_special_and_hard_values_with_their_neighbours():
    (x,) = one_op("exponential", "20x50xf32", 1).golden(fill="edge").inputs
    hard = np.float32([*np.ravel(hard_rows("exp.txt")), math.log(2) * 128, 1, F32.tiny])
    wanted = [*SPECIALS, *hard, *np.nextafter(hard, F32.max), *np.nextafter(hard, F32.min)]
    assert set(bits(wanted)) <= set(bits(x.ravel()))


def test_edge_fill_pairs_the_operands_of_a_binary_op():
    x, y = one_op("power", "2000xf32", 2).golden(fill="edge").inputs
    pairs = set(zip(bits(x), bits(y), strict=True))
    assert set(itertools.product(bits(SPECIALS), repeat=2)) <= pairs
    assert {tuple(bits(row)) for row in hard_rows("pow.txt")} <= pairs


@pytest.mark.parametrize(("name", "dtype"), [("i8", "i1"), ("i64", "i8"), ("ui32", "u4")])
def test_edge_fill_pairs_integer_limits(name, dtype):
    x, y = one_op("add", f"400x{name}", 2).golden(fill="edge").inputs
    limits = [0, 1, np.iinfo(dtype).min, np.iinfo(dtype).max]
    assert set(itertools.product(limits, repeat=2)) <= set(zip(x.tolist(), y.tolist(), strict=True))


def test_successive_seeds_take_a_short_tensor_through_the_edges():
    module = one_op("negate", "3xf32", 1)
    seen = np.concatenate([module.golden(fill="edge", seed=s).inputs[0] for s in range(5)])
    assert set(bits(SPECIALS)) <= set(bits(seen))


def test_random_fill_is_splitmix64():
    def step(state):
        state = z = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return state, z ^ z >> 31

    for index, array in enumerate(one_op("add", "50xf64", 2).golden(seed=7).inputs):
        state = step(step(7)[1] + index)[1]
        for value in array:
            state, random = step(state)
            share = (random >> 11) / 2**53
            assert value == share - (1 - share)


def test_random_fill_stays_in_the_domain():
    for name in "log", "sqrt", "log_plus_one":
        assert np.isfinite(one_op(name, "500xf16", 1).golden().expected[0]).all()


@pytest.mark.parametrize("fill", ["edge", "random"])
def test_ranges_hold(fill):
    x, y = (
        one_op("add", "3000xbf16", 2).golden(fill=fill, ranges={0: (0.1, 0.3), 1: (-9, -2)}).inputs
    )
    assert 0.1 <= float(x.min()) < 0.11 and 0.29 < float(x.max()) <= 0.3
    assert (float(y.min()), float(y.max())) == (-9, -2)
    (z,) = one_op("not", "99xui64", 1).golden(fill=fill, ranges=(2**64 - 3, 2**64 - 2)).inputs
    assert set(z.tolist()) == {2**64 - 3, 2**64 - 2}


def test_dynamic_sizes():
    module = one_op("add", "?x2xf32", 2)
    assert module.golden().manifest["result_types"] == ["tensor<4x2xf32>"]
    assert module.golden(dynamic_size=0).inputs[1].shape == (0, 2)
    assert module.golden(shapes={1: (7, 2)}).inputs[0].shape == (7, 2)
    given = np.ones((2, 5), np.float32).T
    first, second = module.golden(given).inputs
    assert np.array_equal(first, given) and second.shape == (5, 2)


@pytest.mark.parametrize("fill", ["edge", "random"])
def test_indices_stay_in_range(fill):
    def model(table, rows, places, start, count):
        picked = jax.numpy.take(table, rows, axis=0).sum() + table.at[:, places].add(1).sum()
        window = jax.lax.dynamic_slice(table, (start, 0), (8, 2))
        return jax.lax.fori_loop(0, count, lambda _, x: x + 1, picked), window

    indices, scalar = np.zeros(300, np.int32), np.int32(0)
    module = lowered(model, np.zeros((10, 5), np.float32), indices, indices, scalar, scalar)
    for seed in range(6):
        _, rows, places, start, count = module.golden(fill=fill, seed=seed).inputs
        assert (set(rows.tolist()), set(places.tolist())) == (set(range(10)), set(range(5)))
        assert 0 <= start <= 2 and 0 <= count <= 8


def wraps(function):
    return lambda info, *xs: not info.min <= function(*xs) <= info.max


def no_quotient(info, x, y):
    return y == 0 or (y == -1 and x == info.min)


def too_far(info, _, y):
    return not 0 <= y < info.bits


def no_power(info, x, y):
    return abs(x) != 1 if y < 0 else abs(x) > 1 and (y > 64 or wraps(pow)(info, x, y))


INTEGER_RULES = {
    "add": wraps(operator.add),
    "subtract": wraps(operator.sub),
    "multiply": wraps(operator.mul),
    "negate": wraps(operator.neg),
    "divide": no_quotient,
    "remainder": no_quotient,
    "power": no_power,
    "shift_left": too_far,
    "shift_right_arithmetic": too_far,
    "xor": lambda *_: False,
}


@pytest.mark.parametrize("name", INTEGER_RULES)
@pytest.mark.parametrize("element", ["i4", "ui8", "i32", "i64", "ui64"])
def test_integer_marks(name, element):
    case = SUITE[f"stablehlo.{name}/{element}"]
    info = ml_dtypes.iinfo(case.inputs[0].dtype)
    rows = zip(*(x.tolist() for x in case.inputs), strict=True)
    assert marks_of(case).tolist() == [INTEGER_RULES[name](info, *row) for row in rows]


@pytest.mark.parametrize(
    ("folder", "is_open"),
    [
        ("stablehlo.convert/f32-to_ui8", lambda x: ~((x > -1) & (x < 256))),
        ("stablehlo.convert/f64-to_i64", lambda x: ~((x >= -(2.0**63)) & (x < 2.0**63))),
        ("stablehlo.convert/i32-to_i8", lambda x: (x < -128) | (x > 127)),
        ("stablehlo.convert/f32-to_f16", lambda x: np.isfinite(x) & (abs(x) >= 65520)),
        ("stablehlo.convert/f32-to_f4E2M1FN", lambda x: ~(abs(x) < 7)),
        ("stablehlo.exponential/f8E4M3FN", lambda x: x > math.log(464)),
        ("stablehlo.log/f6E2M3FN", lambda x: x <= 0),
        ("stablehlo.log/f16", lambda x: np.zeros(x.shape, bool)),
        (
            "chlo.broadcast_divide/i32-mapped",
            lambda x, y: (y[:, None] == 0) | (x * y[:, None] == 2**31) & (y[:, None] == -1),
        ),
    ],
)
def test_other_marks(folder, is_open):
    case = SUITE[folder]
    with np.errstate(invalid="ignore"):
        assert np.array_equal(marks_of(case), is_open(*(x.astype(float) for x in case.inputs)))


def test_marks_follow_the_data():
    module = program(
        ["4xi32", "4xi32", "4xi1"],
        "4xi32",
        """%0 = stablehlo.divide %a0, %a1 : tensor<4xi32>
        %1 = stablehlo.select %a2, %0, %a0 : tensor<4xi1>, tensor<4xi32>
        %2 = stablehlo.add %1, %a0 : tensor<4xi32>
        %r = stablehlo.reverse %2, dims = [0] : tensor<4xi32>""",
    )
    inputs = np.int32([1, 1, 1, 2**30]), np.int32([0, 0, 1, 1]), np.array([1, 0, 1, 1], bool)
    for mark, wanted in ("disputed", [3]), ("spec", [0, 3]), ("none", []):
        assert np.flatnonzero(marks_of(module.golden(*inputs, mark=mark))).tolist() == wanted


def test_a_loop_on_an_unspecified_bound_ends():
    inputs = np.int32(1), np.int32(0)
    module = lowered(
        lambda a, b: jax.lax.fori_loop(-3, jax.lax.div(a, b), lambda _, x: x + 1, 0), *inputs
    )
    assert marks_of(module.golden(*inputs, ulp=0))


def run_check(case, old, new):
    """Runs check.mlir with a fault planted in the model."""
    text = case.read("check.mlir").decode()
    assert old in text
    hloref.parse(text.replace(old, new, 1)).run()


def test_the_check_program_skips_only_marked_elements():
    module = one_op("divide", "2xi32", 2)
    run_check(module.golden(np.int32([5, 0]), np.int32([0, 9])), ".divide", ".multiply")
    with pytest.raises(hloref.CheckError):
        run_check(module.golden(np.int32([5, 1]), np.int32([0, 9])), ".divide", ".multiply")


@pytest.mark.parametrize(
    ("x", "y", "bounds", "passes"),
    [
        (1, 2**-23, {"ulp": 3}, True),
        (1, 2**-23, {"ulp": 2}, False),
        (9, 1, {"rtol": 0.21}, True),
        (9, 1, {"rtol": 0.19}, False),
        (9, 1, {"rtol": 0.1, "atol": 1.1}, True),
        (3e38, 3e38, {"rtol": 9, "atol": 1e300}, False),
        (3e38, -3e38, {"rtol": 9, "atol": 1e300}, False),
        (np.nan, 1, {"rtol": 0.1}, True),
    ],
)
def test_the_check_program_applies_the_tolerance(x, y, bounds, passes):
    case = one_op("add", "f32", 2).golden(np.float32(x), np.float32(y), **bounds)
    if passes:
        run_check(case, ".add", ".subtract")
    else:
        with pytest.raises(hloref.CheckError):
            run_check(case, ".add", ".subtract")


def test_the_suite_has_every_elementwise_op_of_the_specification():
    names = """abs add and atan2 bitcast_convert cbrt ceil clamp compare complex convert cosine
        count_leading_zeros divide exponential exponential_minus_one floor imag is_finite log
        log_plus_one logistic maximum minimum multiply negate not or popcnt power real
        reduce_precision remainder round_nearest_afz round_nearest_even rsqrt select shift_left
        shift_right_arithmetic shift_right_logical sign sine sqrt subtract tan tanh xor"""
    ops = {folder.split("/")[0] for folder in SUITE}
    assert {op for op in ops if op.startswith("stablehlo.")} == {
        f"stablehlo.{name}" for name in names.split()
    }
    assert {"chlo.zeta", "chlo.next_after", "chlo.broadcast_select"} <= ops
    assert sum(folder.startswith("stablehlo.add/") for folder in SUITE) == 30


@pytest.mark.parametrize(("element", "width"), [("f16", 16), ("i16", 16), ("f6E3M2FN", 6)])
def test_narrow_unary_cases_are_exhaustive(element, width):
    (x,) = SUITE[f"stablehlo.abs/{element}"].inputs
    assert x.view(f"u{x.itemsize}").tolist() == list(range(2**width))


def test_jaxlib_reads_the_suite():
    with mlir.make_ir_context():
        for case in hloref.suite(types=["f32", "ui8", "complex<f32>"]).values():
            assert mlir.ir.Module.parse(case.text).operation.verify()
            lines = case.read("check.mlir").decode().splitlines()
            unchecked = "\n".join(line for line in lines if "check.expect_" not in line)
            assert mlir.ir.Module.parse(unchecked).operation.verify()


def tree(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_python_and_the_command_write_the_same_files(tmp_path):
    hloref.suite(tmp_path / "a/b", ops="divide", types=["i32"], seed=3)
    options = ["--op=divide", "--type=i32", "--seed=3"]
    subprocess.run(["hloref", "suite", "--out", tmp_path / "c", *options], check=True)
    assert tree(tmp_path / "a/b") == tree(tmp_path / "c")
    manifest = json.loads(
        (tmp_path / "c/chlo.broadcast_divide/i32-outer/manifest.json").read_text()
    )
    del manifest["options"]
    assert manifest == {
        "format_version": 2,
        "rms_limits": [None],
        "op": "chlo.broadcast_divide",
        "type": "i32",
        "variant": "outer",
        "seed": 3,
        "argument_types": ["tensor<13x1xi32>", "tensor<19xi32>"],
        "result_types": ["tensor<13x19xi32>"],
    }


def test_saving_replaces_an_old_case(tmp_path):
    SUITE["stablehlo.divide/i8"].save(tmp_path)
    (tmp_path / "notes").write_text("kept")
    case = SUITE["stablehlo.abs/f32"]
    case.save(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"notes", *case.files}
    assert np.array_equal(np.load(tmp_path / "expected0.npy"), abs(case.inputs[0]), equal_nan=True)


def test_a_loaded_case_is_the_saved_one(tmp_path):
    made = SUITE["stablehlo.divide/i8"]
    made.save(tmp_path)
    loaded = hloref.load_case(tmp_path)
    assert {n: loaded.read(n) for n in loaded.files} == {n: made.read(n) for n in made.files}
    assert np.array_equal(loaded.unspecified[0], np.load(tmp_path / "unspecified0.npy"))
    for name in "manifest.json", "expected0.npy":
        (tmp_path / name).unlink()
    with pytest.raises(hloref.InvalidError, match=r"expected0\.npy"):
        hloref.load_case(tmp_path)
    asked = hloref.load_case(tmp_path, with_results=False)
    assert (len(asked.inputs), asked.expected, asked.manifest) == (2, [], {})
    assert asked.tolerance == {"ulp": 0, "atol": 0, "rtol": 0}


@pytest.mark.parametrize("name", ["arg0.npy", "model.mlir", "manifest.json"])
def test_saving_spares_the_files_of_a_user(tmp_path, name):
    (tmp_path / name).write_text("mine")
    module = one_op("abs", "2xf32", 1)
    divergence = module.first_divergence(np.float32([-1, 2]), backend=lambda _, inputs: inputs)
    for saved in module.golden(), divergence:
        with pytest.raises(hloref.InvalidError, match=f"{name} is in the way"):
            saved.save(tmp_path)
    with pytest.raises(hloref.InvalidError, match="not an HTML page"):
        hloref.compare(0, 0).save_html(tmp_path / name)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


def test_a_failed_save_leaves_nothing(tmp_path):
    with pytest.raises(hloref.LimitError):
        hloref.suite(tmp_path / "a/b", ops="not", max_memory=100_000)
    assert not list(tmp_path.iterdir())
    (tmp_path / "stablehlo.not").write_text("in the way")
    with pytest.raises(hloref.InvalidError, match=r"stablehlo\.not"):
        hloref.suite(tmp_path, ops=["abs", "not"], types="i8")
    assert [path.name for path in tmp_path.iterdir()] == ["stablehlo.not"]


@pytest.mark.parametrize(
    "options",
    [{"fill": "all"}, {"seed": 1.5}, {"ranges": 3}, {"ranges": {1: (0, 1)}}, {"shapes": (2,)}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(hloref.InvalidError):
        one_op("abs", "2xf32", 1).golden(**options)


def test_every_case_of_the_suite_can_be_made():
    for folder, case in SUITE.items():
        manifest = case.manifest
        assert folder.startswith(manifest["op"] + "/")
        assert folder.endswith(manifest.get("variant", ""))


def test_a_cholesky_factor_has_an_unspecified_triangle():
    body = "%r = stablehlo.cholesky %a0, lower = true : tensor<3x3xf32>"
    case = program(["3x3xf32"], "3x3xf32", body).golden(np.eye(3, dtype=np.float32))
    assert np.array_equal(marks_of(case), np.triu(np.ones((3, 3), bool), 1))


def test_complex_exceptions_are_marked():
    case = SUITE["stablehlo.multiply/complex_f32"]
    is_finite = np.isfinite([*case.inputs, *case.expected]).all(axis=0)
    assert np.array_equal(marks_of(case), ~is_finite)
