"""HLO text: programs of our own with values worked out by hand, and what jaxlib prints."""

import subprocess
from pathlib import Path

import hloref
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax._src.interpreters import mlir
from jaxlib import _hlo
from jaxlib.mlir import ir

PARTS = (Path(__file__).parents[1] / "hlo_text/programs.hlo").read_text().split("// -----\n")
RANDOM = np.random.default_rng(0)


def normal(*shape):
    return RANDOM.standard_normal(shape).astype(np.float32)


def rewritten(text):
    done = subprocess.run(["hloref", "rewrite", "-"], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    with mlir.make_ir_context():
        assert ir.Module.parse(done.stdout).operation.verify()
    return done.stdout


@pytest.mark.parametrize("part", range(len(PARTS)))
@pytest.mark.parametrize(
    "saved", [str, rewritten, lambda text: "\ufeff" + text.replace("\n", "\r\n")]
)
def test_results_come_in_equal_pairs(part, saved):
    results = hloref.parse(saved(PARTS[part])).run()
    assert results
    for got, wanted in zip(results[::2], results[1::2], strict=True):
        np.testing.assert_array_equal(got, wanted, strict=True)


def attention(p, x):
    scores = jnp.einsum("qhd,khd->hqk", x * p["scale_1"], x)
    return jax.lax.top_k(jax.nn.softmax(scores).reshape(-1, 5), 2), scores.transpose(2, 0, 1)


def convolution(x, kernel):
    y = jax.lax.conv_general_dilated(x, kernel, (2, 1), ((1, 0), (2, 2)), feature_group_count=2)
    pool = lambda y: jax.lax.reduce_window(y, -jnp.inf, jax.lax.max, (1, 1, 2, 2), (1,) * 4, "SAME")  # noqa: E731
    return y, jax.grad(lambda y: pool(y).sum())(y)


def indexing(x, places):
    def step(total, row):
        return jax.lax.cond(row[0] > 0, jnp.add, jnp.subtract, total, row), total.argmax()

    return jax.lax.scan(step, x[0], x.at[places].add(1)[places]), jnp.sort(x, 0), x[::-1].cumsum(1)


def algebra(x):
    square = x @ x.T + 4 * jnp.eye(4)
    return jnp.linalg.cholesky(square), jnp.linalg.solve(square, x), jnp.fft.rfft(x), jnp.arcsinh(x)


FUNCTIONS = {
    attention: ({"scale_1": normal(3)}, normal(5, 2, 3)),
    convolution: (normal(1, 4, 5, 5), normal(2, 2, 2, 3)),
    indexing: (normal(4, 3), np.int32([2, 0, 3])),
    algebra: (normal(4, 4),),
}


@pytest.mark.parametrize("f", FUNCTIONS)
def test_what_xla_prints_gives_its_results(f):
    lowered = jax.jit(f).lower(*FUNCTIONS[f])
    compiled = lowered.compile()
    options = _hlo.HloPrintOptions()
    options.print_large_constants = True
    optimised = compiled.runtime_executable().hlo_modules()[0].to_string(options)
    for text in lowered.as_text(dialect="hlo"), optimised, rewritten(optimised):
        results = hloref.parse(text).run(*jax.tree.leaves(FUNCTIONS[f]))
        for got, wanted in zip(results, jax.tree.leaves(compiled(*FUNCTIONS[f])), strict=True):
            np.testing.assert_allclose(got, wanted, rtol=1e-4, atol=1e-5, strict=True)


def test_parameters_bind_by_name_with_or_without_metadata():
    lowered = jax.jit(lambda p, x: p["w_1"] - x).lower({"w_1": np.float32(0)}, np.float32(0))
    for text in lowered.as_text(dialect="hlo"), lowered.compile().as_text():
        assert hloref.parse(text).run({"x": np.float32(1), "w_1": np.float32(5)}) == [4]


def test_metadata_gives_locations(tmp_path):
    (tmp_path / "m.hlo").write_text(PARTS[-1])
    subprocess.run(["hloref", "run", "m.hlo", "--trace", "trace"], cwd=tmp_path, check=True)
    index = "".join(path.read_text() for path in (tmp_path / "trace").glob("*.json*"))
    assert "model.py:12" in index


def entry(*lines):
    return "HloModule m\nENTRY e {\n" + "\n".join(lines) + "\n}"


X = "x = f32[2] parameter(0)"
INVALID, UNSUPPORTED = hloref.InvalidError, hloref.UnsupportedError


@pytest.mark.parametrize(
    ("line", "error", "message"),
    [
        ("y = f32[2] constant({...})", UNSUPPORTED, "--xla_dump_large_constants"),
        ("y = f32[9999,99] constant({...})", UNSUPPORTED, "--xla_dump_large_constants"),
        ("y = f32[99999999999] constant({1})", INVALID, "do not have the shape"),
        ("y = f32[2] constant({1, 2, 3})", INVALID, "do not have the shape"),
        ("y = s8[] constant(200)", INVALID, "out of range"),
        ("y = f32[2] frobnicate(x)", UNSUPPORTED, "frobnicate"),
        ("y = f32[2] negate(x), twist=1", UNSUPPORTED, "'twist'"),
        ("y = s1[2] convert(x)", UNSUPPORTED, "'s1'"),
        ("y = f32[1,2]{1,0:T(8,128)} bitcast(x)", UNSUPPORTED, "tiled"),
        ("y = f32[1,2]{1,1} bitcast(x)", INVALID, "each of the 2 dimensions once"),
        ("y = f32[3] negate(x)", INVALID, "tensor<3xf32>"),
        ("y = f32[3] copy(x)", INVALID, "tensor<3xf32>"),
        ("y = f32[2] negate(z)", INVALID, "'z' is not defined"),
        ("y = f32[2] get-tuple-element(x), index=0", INVALID, "expected a tuple"),
        ("y = f32[2] parameter(2)", INVALID, "from 0 to 1"),
        ("y = f32[2] call(x), to_apply=e", INVALID, "calls itself"),
        ("y = f32[2] slice(x)", INVALID, "'slice' is missing"),
        ("y = f32[2] /* negate(x)", INVALID, "close this comment"),
    ],
)
def test_bad_input_is_refused_with_its_line(line, error, message):
    with pytest.raises(error, match=message) as caught:
        hloref.parse(entry(X, line))
    assert caught.value.line == 4


def test_a_protocol_buffer_is_named():
    with pytest.raises(UNSUPPORTED, match="protocol buffer"):
        hloref.parse('name: "m"\nentry_computation_name: "e"')


def test_doubling_is_refused_before_it_grows():
    tuples = [f"t{i + 1} = tuple(t{i}, t{i})" for i in range(30)]
    fusions = "".join(
        f"f{i + 1} {{ {X} y = fusion(x), calls=f{i} z = fusion(y), calls=f{i} }}" for i in range(60)
    )
    for text in entry("t0 = f32[] parameter(0)", *tuples), f"f0 {{ {X} }} {fusions}":
        with pytest.raises(hloref.LimitError):
            hloref.parse(text)


def test_every_prefix_is_read_or_refused():
    text = PARTS[-1]
    for end in range(text.index("ENTRY") + 1, text.rindex("}"), 3):
        with pytest.raises(hloref.Error):
            hloref.parse(text[:end])
