"""The error model: right backends pass, wrong ones fail, and open choices excuse nothing else.

The right results come from XLA and NumPy.
"""

import json
from pathlib import Path

import hloref
import jax
import jax.numpy as jnp
import ml_dtypes
import numpy as np
import pytest
from hloref.backends import xla
from jax import lax, nn

bf16, f16 = ml_dtypes.bfloat16, np.float16
SAMPLES = Path(__file__).parents[1] / "golden"


def normal(*shape, dtype=np.float32, std=1.0, seed=0):
    return (std * np.random.default_rng([seed, *shape]).standard_normal(shape)).astype(dtype)


def case_of(function, *inputs, **options):
    with jax.enable_x64(True):
        lowered = jax.jit(function, keep_unused=True).lower(*inputs)
    return hloref.parse(lowered.as_text()).golden(*inputs, **options)


def by_xla(function, *inputs):
    with jax.enable_x64(True):
        return [np.asarray(result) for result in jax.tree.leaves(jax.jit(function)(*inputs))]


def judge(results, case):
    return hloref.compare(results, case, explain=False)


X, Y = normal(48, 48), normal(48, 48, seed=1)
POSITIVE = X @ X.T + 8 * np.eye(48, dtype=np.float32)
ROWS = np.random.default_rng(0).integers(0, 48, 48, np.int32)

# Each takes the factor that is planted in it, which is 1 for the right program.
PROGRAMS = {
    "sizes apart": (
        lambda s, a: jnp.concatenate([1e4 * (a @ a), s * 1e-3 * jnp.tanh(a)]),
        [X],
        1.0001,
    ),
    "bf16 dot": (
        lambda s, a, b: s * (a @ b),
        [normal(16, 256, dtype=bf16), normal(256, 16, dtype=bf16)],
        1.03,
    ),
    "f16 dot": (
        lambda s, a, b: s * (a @ b),
        [normal(16, 4096, dtype=f16), normal(4096, 16, dtype=f16)],
        1.004,
    ),
    "f64 chain": (
        lambda s, a: jnp.log1p(jnp.exp(s * a @ a / 8)),
        [X.astype(np.float64)],
        1 + 1e-12,
    ),
    "f32 beside bf16": (
        lambda s, a, b: (b @ b, s * jnp.tanh(a @ a / 48)),
        [X, X.astype(bf16)],
        1.00001,
    ),
    "subnormal tails": (lambda s, a: nn.softmax(s * a), [30 * X], 1.00001),
    "fused product": (lambda s, a, b: a * b * s - a * b + a * b, [X, Y], 1.00001),
    "product and its maximum": (lambda s, a, b: nn.log_softmax(30 * a * (s * b)), [X, Y], 1.00001),
    "equal terms": (lambda s, a: s * a.sum(-1), [np.full((4, 3000), 0.1, np.float32)], 1.01),
    "bf16 fold": (
        lambda s, a: s * lax.reduce(a, bf16(0), lax.add, [1]),
        [normal(256, 500, dtype=bf16)],
        1.2,
    ),
    "cumsum": (lambda s, a: s * jnp.cumsum(a, 1), [X], 1.00001),
    "scatter of sums": (lambda s, a, i: a.at[i].add(s * a), [X, ROWS], 1.00001),
    "convolution": (
        lambda s, a, w: s * lax.conv(a, w, (1, 1), "SAME"),
        [normal(2, 8, 9, 9), normal(4, 8, 3, 3)],
        1.00001,
    ),
    "fft": (lambda s, a: s * jnp.fft.irfft(jnp.fft.rfft(a) ** 2), [normal(6, 202)], 1.00001),
    "complex": (lambda s, a, b: s * jnp.exp(a + 1j * b) / (b + 1j * a), [X, Y], 1.00002),
    "cholesky": (lambda s, a: s * jnp.linalg.cholesky(a), [POSITIVE], 1.0001),
    "solve": (lambda s, a, b: s * jnp.linalg.solve(a, b), [POSITIVE, Y], 1.0001),
    "growing pivots": (lambda s, a: s * jnp.linalg.inv(a), [normal(300, 300)], 1.01),
    "graded cholesky": (
        lambda s, a: s * jnp.linalg.cholesky(a),
        [POSITIVE * np.outer(*[np.logspace(-3, 3, 48, dtype="f4")] * 2)],
        1.0001,
    ),
    "f16 logistic": (lambda s, a: s * lax.logistic(a), [normal(48, 48, dtype=f16, std=6)], 1.01),
    "relu gradient": (
        lambda s, a, w: jax.grad(lambda w: (s * nn.relu(a @ w) ** 2).sum())(w),
        [X, Y],
        1.00001,
    ),
    "loop": (
        lambda s, a: lax.fori_loop(0, 30, lambda _, v: v + s * 0.1 * jnp.sin(v), a),
        [X],
        1.0001,
    ),
    "f8 operands": (
        lambda s, a, b: s * a.astype(jnp.float8_e4m3fn).astype(bf16) @ b.astype(bf16),
        [X, Y],
        1.05,
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_xla_passes_and_a_slight_fault_fails(name):
    function, inputs, factor = PROGRAMS[name]
    case = case_of(lambda *a: function(1, *a), *inputs)
    right = judge(by_xla(lambda *a: function(1, *a), *inputs), case)
    assert right.passed, str(right)
    assert (
        sum(r["unjudged"] for r in right.results) <= sum(r["elements"] for r in right.results) / 5
    )
    assert not judge(by_xla(lambda *a: function(factor, *a), *inputs), case).passed


@pytest.mark.parametrize("shape", [(4, 100_000), (1500, 1000)], ids=["long", "many"])
def test_a_plain_loop_over_equal_terms_passes(shape):
    terms = np.full(shape, 0.1, np.float32)
    assert judge([np.cumsum(terms, 1)[:, -1]], case_of(lambda a: a.sum(1), terms)).passed


def test_a_plain_loop_over_equal_terms_in_windows_passes():
    terms = np.full((8, 1000), 0.1, np.float32)
    case = case_of(lambda a: lax.reduce_window(a, 0.0, lax.add, (1, 500), (1, 1), "VALID"), terms)
    assert judge([np.full((8, 501), np.cumsum(terms[0, :500])[-1])], case).passed


def test_a_bias_fails_as_a_whole_although_each_element_is_within_its_bound():
    case = case_of(jnp.matmul, X, Y)
    (result,) = judge([case.expected[0] + case.bounds[0] / 3], case).results
    assert (result["status"], result["failed"]) == ("failed", 0)
    assert result["over_bound"]["rms"] > result["over_bound"]["rms_limit"]


@pytest.mark.parametrize(
    ("folder", "ulps"),
    [
        ("stablehlo.add/f32", 0),
        ("stablehlo.multiply/bf16", 0),
        ("stablehlo.sqrt/f64", 0),
        ("stablehlo.convert/f16-to_f32", 0),
        ("stablehlo.convert/i32-to_f32", 2),
        ("stablehlo.tanh/bf16", 1),
        ("stablehlo.tanh/f32", 8),
    ],
)
def test_one_op_gets_its_own_worst_error(folder, ulps):
    case = hloref.suite(ops=folder.partition("/")[0])[folder]
    (expected,), (bound,) = case.expected, case.bounds
    with np.errstate(all="ignore"):
        size = np.abs(expected)
        gap = np.nextafter(size, size.dtype.type(np.inf)).astype(float) - size.astype(float)
        below = size.astype(float) - np.nextafter(size, size.dtype.type(0)).astype(float)
        steps = 0 if bound is None else np.nanmax(bound / (gap if ulps else below + (size == 0)))
    assert ulps / 2 <= steps < ulps + 1 or ulps == steps == 0


def test_exact_arithmetic_in_floats_stays_exact():
    def positions(mask):
        counts = jnp.cumsum(mask, 1) - 1
        return counts.astype(np.int32), jnp.floor(counts * 0.5), mask @ mask.T

    case = case_of(positions, (X > 0).astype(np.float32))
    assert case.unspecified == case.bounds == [None] * 3


def test_random_numbers_from_a_seed_are_judged():
    case = case_of(lambda seed: jax.random.bits(jax.random.key(seed), (20,), "u4"), np.int32(7))
    assert case.unspecified == [None]


def marks(case, index=0):
    found = case.unspecified[index]
    return np.zeros(case.expected[index].shape, bool) if found is None else found


@pytest.mark.parametrize("is_stable", [False, True])
def test_only_the_payloads_of_ties_are_open(is_stable):
    keys = np.float32([3, 1, 1, 2, 5, 5, 5, 7, 7])
    payloads = np.int32([0, 1, 2, 3, 4, 4, 6, 8, 8])
    case = case_of(lambda k, p: lax.sort((k, p), num_keys=1, is_stable=is_stable), keys, payloads)
    assert not marks(case, 0).any()
    assert np.flatnonzero(marks(case, 1)).tolist() == ([] if is_stable else [0, 1, 4, 5, 6])


def test_what_no_order_of_ties_changes_is_judged():
    keys = np.float32([2, 1, 1, 2, 3])
    case = case_of(lambda k: k[jnp.argsort(k, stable=False)], keys)
    assert not marks(case).any()


def test_only_the_targets_of_different_updates_are_open():
    places, updates = np.int32([0, 2, 2, 3, 3, 9]), np.float32([1, 2, 3, 4, 4, 5])
    assert marks(
        case_of(lambda i, u: jnp.zeros(5).at[i].set(u), places, updates.astype(float))
    ).tolist() == [0, 0, 1, 0, 0]
    assert not marks(case_of(lambda i, u: jnp.zeros(5, "f4").at[i].max(u), places, updates)).any()


def test_a_window_that_is_partly_outside_is_open():
    numbers = lax.ScatterDimensionNumbers((1,), (), (0,))

    def add(x, i, u):
        return lax.scatter_add(x, i, u, numbers, mode="promise_in_bounds")

    inputs = np.zeros(8, np.float32), np.int32([[0], [6]]), np.ones((2, 3), np.float32)
    case = case_of(add, *inputs)
    assert np.flatnonzero(marks(case)).tolist() == [6, 7]
    assert judge(xla(case.text, list(inputs)), case).passed


def test_only_an_argmax_that_nearly_ties_is_open():
    weights = normal(48, 6)
    weights[:, 1] = weights[:, 0] * np.float32(1 + 2**-23)
    case = case_of(lambda a, w: (a @ w).argmax(1), X, weights)
    assert np.array_equal(marks(case), (X.astype(float) @ weights).argmax(1) < 2)


def test_only_a_sum_that_may_overflow_is_open():
    terms = np.float32([[3e38, 3e38, -3e38, -3e38], [1e38, 1, -1, 1e38], [np.inf, 1, 2, 3]])
    assert marks(case_of(lambda a: a.sum(1), terms)).tolist() == [1, 0, 0]


def open_elements(text, *inputs):
    return marks(hloref.parse(text).golden(*inputs))


def folding(op, element, identity):
    """Folds each row of three, as a window."""
    return f"""func.func @main(%x: tensor<3x3x{element}>) -> tensor<3x1x{element}> {{
      %init = stablehlo.constant dense<{identity}> : tensor<{element}>
      %r = "stablehlo.reduce_window"(%x, %init) ({{
      ^body(%a: tensor<{element}>, %b: tensor<{element}>):
        %c = stablehlo.{op} %a, %b : tensor<{element}>
        stablehlo.return %c : tensor<{element}>
      }}) {{window_dimensions = array<i64: 1, 3>}}
        : (tensor<3x3x{element}>, tensor<{element}>) -> tensor<3x1x{element}>
      return %r : tensor<3x1x{element}>
    }}"""


@pytest.mark.parametrize(
    ("text", "dtype", "rows"),
    [
        (folding("multiply", "f16", 1.0), f16, [[300, 0.01, 300], [1e-4, 2e4, 1e-4]]),
        (folding("add", "f6E2M3FN", 0.0), ml_dtypes.float6_e2m3fn, [[6, -6, 6], [-4, -4, 4]]),
        (
            folding("multiply", "complex<f32>", "(1.0, 0.0)"),
            np.complex64,
            [[np.inf, 1j, 2], [1, np.nan, 2]],
        ),
    ],
    ids=["product", "sum without infinities", "complex product"],
)
def test_only_a_fold_that_leaves_its_type_in_some_order_is_open(text, dtype, rows):
    found = open_elements(text, np.array([*rows, [1, 2, 0.5]], dtype))
    assert found.ravel().tolist() == [True, True, False]


def test_a_body_that_ignores_one_side_may_give_the_initial_value():
    text = """func.func @main(%x: tensor<2x1xf32>) -> tensor<2xf32> {
      %init = stablehlo.constant dense<0.0> : tensor<f32>
      %r = "stablehlo.reduce"(%x, %init) ({
      ^body(%a: tensor<f32>, %b: tensor<f32>):
        stablehlo.return %a : tensor<f32>
      }) {dimensions = array<i64: 1>} : (tensor<2x1xf32>, tensor<f32>) -> tensor<2xf32>
      return %r : tensor<2xf32>
    }"""
    assert marks(hloref.parse(text).golden(np.ones((2, 1), np.float32), ulp=0)).all()


def test_only_what_is_not_finite_is_open_in_a_transform_or_a_solve():
    rows = np.float32([[np.nan, 0, 0, 0], [1, 2, 3, 4]])
    assert marks(case_of(jnp.fft.rfft, rows)).tolist() == [[True] * 3, [False] * 3]
    matrices, sides = np.float32([np.zeros((2, 2)), np.eye(2)]), np.ones((2, 2, 1), np.float32)
    text = """func.func @main(%a: tensor<2x2x2xf32>, %b: tensor<2x2x1xf32>) -> tensor<2x2x1xf32> {
      %x = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = false,
        unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>}
        : (tensor<2x2x2xf32>, tensor<2x2x1xf32>) -> tensor<2x2x1xf32>
      return %x : tensor<2x2x1xf32>
    }"""
    assert open_elements(text, matrices, sides).ravel().tolist() == [True, True, False, False]


def test_an_open_choice_follows_explicit_broadcast_dimensions():
    text = """func.func @main(%x: tensor<2x3x2xi32>, %y: tensor<3xi32>) -> tensor<2x3x2xi32> {
      %r = chlo.broadcast_divide %x, %y {broadcast_dimensions = array<i64: 1>}
        : (tensor<2x3x2xi32>, tensor<3xi32>) -> tensor<2x3x2xi32>
      return %r : tensor<2x3x2xi32>
    }"""
    x, y = np.ones((2, 3, 2), np.int32), np.array([1, 0, -1], np.int32)
    x[1, 2, 0] = np.iinfo(np.int32).min
    expected = (y[:, None] == 0) | (x < 0)
    assert np.array_equal(open_elements(text, x, y), expected)


def test_narrow_sums_let_a_variance_overflow():
    text = """func.func @main(%x: tensor<8x2xf16>, %one: tensor<2xf16>) -> tensor<2xf16> {
      %r:3 = "stablehlo.batch_norm_training"(%x, %one, %one)
        {epsilon = 0.25 : f32, feature_index = 1 : i64}
        : (tensor<8x2xf16>, tensor<2xf16>, tensor<2xf16>)
        -> (tensor<8x2xf16>, tensor<2xf16>, tensor<2xf16>)
      return %r#2 : tensor<2xf16>
    }"""
    x, one = np.array([[100, 1], [-100, -1]] * 4, f16), np.ones(2, f16)
    with np.errstate(over="ignore"):
        in_f16 = (x * x).sum(0, dtype=f16) / f16(8)
    assert in_f16.tolist() == [np.inf, 1]
    assert judge([in_f16], hloref.parse(text).golden(x, one, allow=["narrow-sums"])).passed
    assert not judge([in_f16], hloref.parse(text).golden(x, one)).passed


def test_a_body_that_minds_the_order_is_open():
    def fold(a):
        return a, lax.reduce(a, np.int32(0), lambda x, y: 2 * x + y, [1])

    assert marks(case_of(fold, np.int32([[1, 2, 3], [0, 0, 0]])), 1).tolist() == [1, 0]


SUM_FROM = """func.func @main(%x: tensor<200x12xf32>, %start: tensor<f32>) -> tensor<f32> {
  %r = stablehlo.reduce(%x init: %start) applies stablehlo.add across dimensions = [0, 1]
      : (tensor<200x12xf32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}"""


def test_an_initial_value_is_made_up_as_the_identity_and_any_other_is_open():
    case = hloref.parse(SUM_FROM).golden()
    assert case.inputs[1] == 0
    assert judge(xla(case.text, case.inputs), case).passed
    with pytest.raises(hloref.InvalidError, match="only 0 of the 1 elements.*no identity"):
        hloref.parse(SUM_FROM).golden(case.inputs[0], np.float32(5))


def test_a_chaotic_program_is_refused_unless_a_tolerance_is_stated():
    def logistic_map(x):
        return lax.fori_loop(0, 200, lambda _, x: 3.9 * x * (1 - x), x)

    start = np.linspace(0.1, 0.9, 50, dtype=np.float32)
    with pytest.raises(hloref.InvalidError, match="as large as the values"):
        case_of(logistic_map, start)
    assert case_of(logistic_map, start, ulp=4).tolerance["ulp"] == 4


def rounded(array, mantissa_bits):
    return np.asarray(lax.reduce_precision(array, 8, mantissa_bits))


def narrow_sum(a, b):
    total = np.zeros((len(a), b.shape[1]), a.dtype)
    for k in range(len(b)):
        total = total + np.outer(a[:, k], b[k])
    return total


@pytest.mark.parametrize(
    ("allow", "inputs", "backend"),
    [
        ("tf32", [X, Y], lambda a, b: rounded(a, 10) @ rounded(b, 10)),
        ("bf16-dots", [X, Y], lambda a, b: rounded(a, 7) @ rounded(b, 7)),
        ("narrow-sums", [normal(24, 700, dtype=f16), normal(700, 24, dtype=f16)], narrow_sum),
    ],
)
def test_an_allowance_admits_its_backend_and_no_worse(allow, inputs, backend):
    results = [backend(*inputs)]
    assert not judge(results, case_of(jnp.matmul, *inputs)).passed
    case = case_of(jnp.matmul, *inputs, allow=[allow])
    assert case.manifest["options"]["allow"] == ["flush", allow]
    assert judge(results, case).passed
    assert not judge([results[0] * results[0].dtype.type(1.05)], case).passed


def test_the_highest_precision_gets_no_allowance():
    case = case_of(lambda a, b: jnp.matmul(a, b, precision="highest"), X, Y, allow="tf32")
    assert not judge([rounded(X, 10) @ rounded(Y, 10)], case).passed


def test_a_program_may_flush_unless_that_is_taken_back():
    tiny = np.float32([1e-20, 2, 1e-40])
    flushed = [np.float32([0, 4, 0])]
    assert judge(flushed, case_of(lambda a: a * a, tiny)).passed
    assert not judge([np.float32([0, 0, 0])], case_of(lambda a: a * a, tiny)).passed
    assert not judge(flushed, case_of(lambda a: a * a, tiny, allow="none")).passed
    with pytest.raises(hloref.InvalidError, match="not 'tf16'"):
        case_of(lambda a: a * a, tiny, allow="tf16")


def test_what_rounds_up_to_the_least_normal_may_be_flushed():
    inputs = np.float32([2**-126, 1]), np.float32([1 - 2**-24, 2])
    case = case_of(jnp.multiply, *inputs)
    assert case.expected[0][0] == np.float32(2**-126)
    assert judge([np.float32([0, 2])], case).passed


QUANTIZED_DOT = """
!a = tensor<32x300x!quant.uniform<i8:f32, 0.02:3>>
!b = tensor<300x32x!quant.uniform<i8:f32, 0.01>>
!r = tensor<32x32x!quant.uniform<%s>>
func.func @main(%%a: !a, %%b: !b) -> !r {
  %%r = stablehlo.dot_general %%a, %%b, contracting_dims = [1] x [0] : (!a, !b) -> !r
  return %%r : !r
}"""


def test_a_quantised_dot_may_sum_in_integers():
    case = hloref.parse(QUANTIZED_DOT % "i32:f32, 0.0002").golden(
        ranges={0: (50, 127), 1: (50, 127)}
    )
    a, b = (x.astype(np.int32) for x in case.inputs)
    assert judge([(a - 3) @ b], case).passed
    assert not judge([a @ b], case).passed

    case = hloref.parse(QUANTIZED_DOT % "i8:f32, 0.5").golden()
    a, b = (x.astype(np.int32) for x in case.inputs)
    steps = ((a - 3) @ b * 0.0004).clip(-128, 127)
    assert judge([np.floor(steps + 0.5).astype(np.int8)], case).passed
    assert not judge([np.floor(steps).astype(np.int8)], case).passed


def test_a_case_has_the_same_bytes_on_any_threads_and_kernels():
    def model(a, b):
        return nn.softmax(a @ a.T), jnp.tanh(b @ b.T)

    inputs = normal(200, 64), normal(200, 64, dtype=bf16)
    one, other = (
        case_of(model, *inputs, **o) for o in ({"threads": 3}, {"threads": 1, "isa": "generic"})
    )
    assert all(one.read(name) == other.read(name) for name in one.files)


def test_a_large_case_holds_its_inputs_once():
    inputs = normal(1024, 1024), normal(1024)
    assert "check.mlir" not in case_of(jnp.matmul, *inputs).files
    assert "check.mlir" in case_of(jnp.matmul, *inputs, check_program="always").files


def test_the_covering_tolerance_covers_every_bound():
    case = case_of(lambda a, b: jnp.tanh(a @ b), X, Y)
    hloref.assert_close(
        case.expected[0] + 0.99 * case.bounds[0], case.expected[0], **case.tolerance
    )
    assert case.tolerance["atol"] <= case.bounds[0].max()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda c: (c / "bound0.npy").unlink(), r"bound0\.npy is missing"),
        (lambda c: (c / "manifest.json").unlink(), r"lost the manifest\.json"),
        (lambda c: np.save(c / "bound0.npy", np.full(8, np.nan, "f4")), "finite number"),
        (lambda c: np.save(c / "bound0.npy", np.ones(7, "f4")), "bound0"),
    ],
)
def test_a_case_that_has_lost_its_bounds_gives_no_verdict(damage, message, tmp_path):
    hloref.load_case(SAMPLES / "version2").save(tmp_path / "case")
    (tmp_path / "got").mkdir()
    damage(tmp_path / "case")
    with pytest.raises(hloref.InvalidError, match=message):
        hloref.compare(tmp_path / "got", tmp_path / "case")


def test_the_stored_sample_of_version_2_keeps_its_verdicts():
    case = hloref.load_case(SAMPLES / "version2")
    assert json.loads(case.read("manifest.json"))["format_version"] == 2
    right = np.tanh(case.inputs[0].astype(float) ** 2).astype(np.float32)
    assert judge([right, np.int32([1, 77])], case).passed
    assert not judge([right, np.int32([2, 77])], case).passed
    assert not judge([right * np.float32(1.0001), np.int32([1, 77])], case).passed


@pytest.mark.parametrize("allow", ["flush", "none"])
def test_subnormal_products_that_cancel_may_each_round(allow):
    module = hloref.parse("""
    func.func @main(%a: tensor<2x2xf64>, %b: tensor<2xf64>) -> tensor<2xf64> {
      %r = stablehlo.dot %a, %b : (tensor<2x2xf64>, tensor<2xf64>) -> tensor<2xf64>
      return %r : tensor<2xf64>
    }""")
    a, b = np.array([[-1.618, 1.453], [1e300, 1e300]]), np.full(2, 1.5e-323)
    case = module.golden(a, b, allow=[allow])
    hloref.assert_close([(a * b).sum(1)], case)
    with pytest.raises(AssertionError):
        hloref.assert_close([(a * b).sum(1) + [1e-300, 0]], case)


def test_an_integer_power_that_overflows_is_open():
    module = hloref.parse("""
    func.func @main(%a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<2xi32> {
      %r = stablehlo.power %a, %b : tensor<2xi32>
      return %r : tensor<2xi32>
    }""")
    case = module.golden(np.int32([3, 3]), np.int32([4, 70]))
    hloref.assert_close([np.int32([81, 5])], case)
    with pytest.raises(AssertionError):
        hloref.assert_close([np.int32([80, 5])], case)
