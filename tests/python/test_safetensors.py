"""Safetensors files, from the command and from Python."""

import json
import struct
import subprocess

import hloref
import ml_dtypes
import numpy as np
import pytest

DTYPES = {
    "BOOL": np.bool_, "U8": np.uint8, "I16": np.int16, "I64": np.int64, "F16": np.float16,
    "BF16": ml_dtypes.bfloat16, "F8_E4M3": ml_dtypes.float8_e4m3fn, "F32": np.float32,
    "F64": np.float64, "C64": np.complex64,
}  # fmt: skip
PROGRAM = """
func.func @main(%w: tensor<2xf32> loc("p['h.0.w']"), %b: tensor<2xf32> loc("p['h.0.b']"))
    -> tensor<2xf32> { %r = stablehlo.subtract %w, %b : tensor<2xf32> return %r : tensor<2xf32> }"""
W, B = np.float32([5, 7]), np.float32([1, 2])
DIFFERENCE = "dense<[4.0, 5.0]> : tensor<2xf32>\n"


def packed(header, data=b"", misalignment=0):
    text = json.dumps(header).encode()
    text += b" " * ((misalignment - len(text)) % 8)
    return struct.pack("<Q", len(text)) + text + data


def save(path, arrays, misalignment=0):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, array in arrays.items():
        dtype = next(key for key, value in DTYPES.items() if array.dtype == value)
        ends = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": ends}
        data += array.tobytes()
    path.write_bytes(packed(header, data, misalignment))
    return path


@pytest.fixture
def run(tmp_path):
    (tmp_path / "p.mlir").write_text(PROGRAM)

    def run(*sources):
        command = ["hloref", "run", "p.mlir", *(f"--input={source}" for source in sources)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.mark.parametrize("misalignment", [0, 3])
def test_every_type_loads(tmp_path, misalignment):
    arrays = {name: np.arange(6).reshape(2, 3).astype(dtype) for name, dtype in DTYPES.items()}
    arrays |= {"empty": np.zeros((0, 2), np.float32), "größe": np.array(1.5)}
    loaded = hloref.load_safetensors(save(tmp_path / "w.safetensors", arrays, misalignment))
    assert list(loaded) == list(arrays)
    for name, array in arrays.items():
        np.testing.assert_array_equal(loaded[name], array, strict=True)
        assert loaded[name].flags.aligned


def test_arrays_are_mapped_while_they_live_and_leave_the_file_alone(tmp_path):
    path = save(tmp_path / "w.safetensors", {"h.0.b": B, "h.0.w": W})
    before, loaded = path.read_bytes(), hloref.load_safetensors(path)
    assert hloref.parse(PROGRAM).run(loaded)[0].tolist() == [4, 5]
    loaded["h.0.w"][0] = 0
    assert path.read_bytes() == before
    with open("/proc/self/maps") as maps:
        assert str(path) in maps.read()
    del loaded
    with open("/proc/self/maps") as maps:
        assert str(path) not in maps.read()


def test_shards_bind_by_name(tmp_path, run):
    (tmp_path / "m").mkdir()
    save(tmp_path / "m/1.safetensors", {"h.0.b": B}, misalignment=1)
    save(tmp_path / "m/2.safetensors", {"h.0.w": W})
    index = {"weight_map": {"h.0.b": "1.safetensors", "h.0.w": "2.safetensors"}}
    (tmp_path / "m/model.safetensors.index.json").write_text(json.dumps(index))
    assert run("m/1.safetensors", "p=m/2.safetensors") == (0, DIFFERENCE)
    assert run("m/model.safetensors.index.json") == (0, DIFFERENCE)
    (tmp_path / "m/2.safetensors").unlink()
    status, message = run("m/model.safetensors.index.json")
    assert status == 2 and "cannot open m/2.safetensors" in message


@pytest.mark.parametrize("prefix", ["", "model."])
def test_the_advice_for_a_whole_checkpoint_works(tmp_path, run, prefix):
    arrays = {"h.0.mask": np.ones(3, bool), "h.0.w": W, "h.0.b": B}
    save(tmp_path / "w.safetensors", {prefix + name: array for name, array in arrays.items()})
    status, message = run("w.safetensors")
    assert status == 2 and "fits no argument" in message and f"'FILE:{prefix}*'" in message
    assert run(f"w.safetensors:{prefix}*") == (0, DIFFERENCE)
    status, message = run("w.safetensors:other.*")
    assert status == 2 and "no name in w.safetensors:other.*" in message


def described(dtype="F32", shape=(2,), ends=(0, 8)):
    return {"dtype": dtype, "shape": shape, "data_offsets": ends}


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (b"", 2, "is empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", 2, "git lfs pull"),
        (struct.pack("<Q", 2**63) + b"{}", 2, "at offset 0"),
        (struct.pack("<Q", 4) + b"{,} ", 2, "at offset 10"),
        (packed({"w": described()}, bytes(7)), 2, "truncated"),
        (packed({"w": described(shape=[2**40], ends=[0, 2**42])}), 2, "truncated"),
        (packed({"w": described(shape=[2**40] * 2)}), 4, "too large"),
        (packed({"w": described(shape=[3])}, bytes(8)), 2, "need 12"),
        (packed({"w": described(ends=[8, 0])}, bytes(8)), 2, "data_offsets"),
        (packed({"w": described(), "b": described()}, bytes(8)), 2, "overlap"),
        (packed({"w": described("F4")}, bytes(8)), 3, "F4 is not supported"),
        (packed({"w": described("BF16", ends=[0, 4])}, bytes(4)), 2, "take that type"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, run, content, status, message):
    (tmp_path / "w.safetensors").write_bytes(content)
    given, text = run("w.safetensors")
    assert given == status and message in text and "w.safetensors" in text
