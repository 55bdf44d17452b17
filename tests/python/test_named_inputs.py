"""Arrays by name, from the command and from Python. Each program returns its arguments."""

import collections
import re
import subprocess

import hloref
import jax
import ml_dtypes
import numpy as np
import pytest


def identity(*marks, types=None, attributes=""):
    """`marks` follow the arguments' types."""
    types = types or ["tensor<f32>"] * len(marks)
    pairs = enumerate(zip(types, marks, strict=True))
    arguments = ", ".join(f"%a{i}: {type_} {mark}" for i, (type_, mark) in pairs)
    values, results = ", ".join(f"%a{i}" for i in range(len(marks))), ", ".join(types)
    return f"func.func @main({arguments}) -> ({results}) {attributes} {{\n" + (
        f"return {values} : {results} }}"
    )


def located(*names):
    return identity(*(f'loc("{name}")' if name else "" for name in names))


def numbered(*names):
    return {name: np.float32(number) for number, name in enumerate(names)}


@pytest.fixture
def command(tmp_path):
    def run(text, *words, **archives):
        (tmp_path / "p.mlir").write_text(text)
        for name, arrays in archives.items():
            np.savez(tmp_path / name, **arrays)
        done = subprocess.run(
            ["hloref", words[0], "p.mlir", *words[1:]], cwd=tmp_path, capture_output=True, text=True
        )
        if done.returncode:
            assert done.returncode == 2
            raise hloref.InvalidError(done.stderr)
        return done.stdout

    return run


def numbers_in(printed):
    return [float(number) for number in re.findall(r"dense<\[?([-\d.]+)", printed)]


@pytest.fixture(params=["command", "python"])
def run(request, command):
    if request.param == "python":
        return lambda text, named: [a.item(0) for a in hloref.parse(text).run(named)]
    return lambda text, named: numbers_in(command(text, "run", "--input=w.npz", w=named))


@pytest.mark.parametrize(
    ("names", "keys"),
    [
        (["p['a']", "p['b']"], ["b", "a"]),
        (["p['a']", "p['b']"], ["p['b']", "p.a"]),
        (["params['layer']['w']", "params['layer']['b']"], ["layer/b", "layer.w"]),
        (["w['h.0.attn.weight']", "w['h.1.attn.weight']"], ["h/1/attn/weight", "0.attn.weight"]),
        (["s.layers[0].w", "s.layers[1].w"], ["layers.1.w", "layers/0/w"]),
        (["s['fc']['kernel'].value", "s['fc']['bias'].value"], ["fc.bias", "fc.kernel"]),
        (["p['head']['bias']", "p['bias']"], ["bias", "head.bias"]),
        (["p['x']", "x"], ["x", "p/x"]),
        (["p['a.b']", "p['a']['b']"], ["p['a']['b']", "p['a.b']"]),
        (["p['\\C3\\A9']", "p['e']"], ["e", "é"]),
        (["a", "b"], ["arr_1", "arr_0"]),
        (["a", "b"], ["arr_1", "a"]),
        (["a", ""], ["arr_0", "a"]),
        (["", ""], ["arr_1", "arr_0"]),
    ],
)
def test_keys_find_their_arguments(run, names, keys):
    assert run(located(*names), numbered(*keys)) == [1, 0]


@pytest.mark.parametrize(
    "mark",
    [
        "{jax.arg_info = \"p['NAME']\"} loc(unknown)",
        '{tf_saved_model.index_path = [0, "NAME"]}',
        '{tf._user_specified_name = "NAME"}',
        '{ml_program.identifier = "NAME:0"}',
        '{ttir.name = "NAME"} loc("p0.1")',
        'loc("NAME"("model.py":1:2))',
    ],
)
def test_names_as_exporters_write_them(run, mark):
    text = identity(mark.replace("NAME", "a"), mark.replace("NAME", "b"))
    assert run(text, numbered("b", "a")) == [1, 0]


def test_the_nodes_of_a_tensorflow_graph(run):
    text = identity("", "", attributes='attributes {tf.entry_function = {inputs = "a:0,b:0"}}')
    assert run(text, numbered("b:0", "a")) == [1, 0]


@pytest.mark.parametrize(
    ("names", "keys", "message"),
    [
        (["a", "b"], ["a", "c"], "'c' fits no argument"),
        (["a", ""], ["a", "c"], "'c' fits no argument"),
        (["bias", "b"], ["ias", "b"], "'ias' fits no argument"),
        (["p['a']", "q['a']"], ["a", "q.a"], r"'a' fits both argument 0 \(p\['a'\]\) and arg"),
        (["p['x']", "x"], ["x", "arr_0"], "'x' fits both"),
        (["x", "x"], ["x", "arr_0"], "'x' fits both"),
        (["p['a']", "b"], ["a", "p.a"], "both 'a' and 'p.a' are inputs for argument 0"),
        (["a", "b"], ["b"], "argument 0, a, a tensor<f32>, has no"),
        (["a"], ["a", "arr_0"], "more arrays"),
        (["", ""], ["b", "a"], "'b' could be for argument 0 or 1.*debug_info=True"),
        (["Arg_0.1", "Arg_1.2"], ["b", "a"], "does not name its arguments"),
    ],
)
def test_nothing_is_guessed(run, names, keys, message):
    with pytest.raises(hloref.InvalidError, match=message):
        run(located(*names), numbered(*keys))


def test_without_names_only_the_types_can_settle_the_order(run):
    def unnamed(*types):
        return identity("", "", types=[f"tensor<{type_}>" for type_ in types])

    arrays = {"z": np.float32([5]), "a": np.float32([6, 6])}
    assert run(unnamed("1xf32", "2xf32"), arrays) == [5, 6]
    with pytest.raises(hloref.InvalidError, match="tensor<2xf32>"):
        run(unnamed("2xf32", "1xf32"), arrays)
    with pytest.raises(hloref.InvalidError, match="could be for"):
        run(unnamed("?xf32", "?xf32"), arrays)
    narrow = {"z": np.ones(1, ml_dtypes.int4), "a": np.ones(1, ml_dtypes.float8_e4m3fn)}
    with pytest.raises(hloref.InvalidError, match="could be for"):
        run(unnamed("1xi4", "1xf8E4M3FN"), narrow)


def test_the_members_of_a_tuple(run):
    types = ["!stablehlo.token", "tuple<tensor<f32>, tensor<f32>>"]
    assert run(identity('loc("k")', 'loc("t")', types=types), numbered("t.1", "t.0")) == [1, 0]


@pytest.mark.parametrize(
    "inputs",
    [
        ["i1=f32=2", "p/a=dense<0.0> : tensor<f32>", "q['a']=one.npy"],
        ["f32=2", "q=w.npz", "p.a=f32=0"],
        ["arr_2=f32=2", "f32=0", "q/a=@one.npy"],
        ["f32=0", "lr=0.1/one.npy", "f32=2"],
    ],
)
def test_names_on_the_command_line(command, tmp_path, inputs):
    (tmp_path / "lr=0.1").mkdir()
    for path in "one.npy", "lr=0.1/one.npy":
        np.save(tmp_path / path, np.float32(1))
    words = [f"--input={value}" for value in inputs]
    printed = command(located("p['a']", "q['a']", "i1"), "run", *words, w={"a": np.float32(1)})
    assert numbers_in(printed) == [0, 1, 2]


def test_golden_makes_up_what_is_not_named(command, tmp_path):
    text = located("a", "b", "c")
    command(text, "golden", "--input=b=f32=70", "--out=case")
    from_command = [np.load(tmp_path / f"case/arg{i}.npy").item() for i in range(3)]
    case = hloref.parse(text).golden({"b": np.float32(70)})
    assert [array.item() for array in case.inputs] == from_command
    assert from_command.index(70) == 1
    assert case.manifest["options"]["given_inputs"] == 1


def test_a_rewrite_keeps_the_names():
    module = hloref.parse(identity('loc("a")', 'loc("p[\\22b\\22]")', types=["tensor<*xf32>"] * 2))
    for rewritten in module.rewrite(), module.rewrite("tensor<f32>", "tensor<f32>", fold=True):
        assert rewritten.signature().argument_names == ("a", 'p["b"]')
        assert rewritten.run(numbered("b", "a")) == [1, 0]


def test_jax_pytrees():
    Layer = collections.namedtuple("Layer", "w b")
    params = {"z": [Layer(*np.float32([2, 3]))], "a": np.float32(100), "unset": None}
    x = np.float32(10)
    f = jax.jit(lambda x, params: params["a"] - (params["z"][0].w * x + params["z"][0].b))
    for module in hloref.load(f.lower(x, params)), hloref.load(jax.export.export(f)(x, params)):
        assert module.run(x, params) == module.run({"params": params, "x": x}) == [77]
        assert module.trace(params, x)[-1].value == 77
        assert module.first_divergence(params, x, backend=hloref.backends.xla) is None


def test_signatures_have_names_and_whole_types(command):
    scales = ", ".join(f"{scale}.5" for scale in range(60))
    quantized = f"tensor<60x!quant.uniform<i8:f32:0, {{{scales}}}>>"
    text = identity("loc(\"p['w']\")", "", types=[quantized, "tensor<f32>"])
    signature = hloref.parse(text).signature()
    assert signature.argument_names == ("p['w']", None)
    whole = signature.arguments[0].text
    assert len(re.findall(",", whole)) == 60
    assert whole.endswith("}>>")
    assert f"@main(\n       0 p['w']: {whole}\n       1 arr_1: tensor<f32>\n  ) ->" in command(
        text, "inspect"
    )
