"""Writes the fuzzers' first inputs and their dictionary, all from the project's own tests.

usage: seeds.py FOLDER
"""

import hashlib
import json
import re
import shutil
import struct
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MOST_BYTES = 6000
ARRAYS = {"f32": "<f4", "f64": ">f8", "i1": "|b1", "ui16": "<u2", "complex<f32>": ">c8"}
ARRAYS |= {"bf16": "<V2", "f8E5M2": "<f1", "i4": "<V1", "tf32": "<f4", "f16": "<f2"}


def parts(pattern):
    for path in sorted(ROOT.glob(pattern)):
        for part in path.read_text().split("\n// -----"):
            yield re.sub(r"(?m)^\s*//.*\n", "", part)


def split_functions(part):
    """Gives each public function of a long program, with the functions that it names."""
    head, *functions = re.split(r"(?m)^(?=func\b)", part)
    by_name = {re.search(r"@[^(]*", text)[0]: text for text in functions}
    public = [name for name, text in by_name.items() if " private " not in text.split("@")[0]]
    if len(public) < 2:
        yield part
        return
    for name in public:
        needed = [name]
        for caller in needed:
            named = dict.fromkeys(re.findall(r"@\w+", by_name[caller]))
            needed += [other for other in named if other in by_name and other not in needed]
        yield head + "".join(by_name[other] for other in needed)


def npy(dtype, version):
    header = f"{{'descr': '{dtype}', 'fortran_order': {version == 2}, 'shape': (2, 3), }}\n"
    length = struct.pack("<H" if version == 1 else "<I", len(header))
    data = bytes(range(6 * int(dtype[2:])))
    return b"\x93NUMPY" + bytes([version, 0]) + length + header.encode() + data


def cases():
    tolerances = [b'{"ulp": 4}', b'{"atol": 1e-3, "rtol": 0.5, "ulp": null}']
    for i, (element, dtype) in enumerate(ARRAYS.items()):
        head = [f"tensor<2x?x{element}>".encode(), tolerances[i % 2]]
        yield b"\n--\n".join([*head, npy(dtype, 1), npy(dtype, 2)])


def safetensors():
    """As the target takes them: it puts the header's length in front."""
    for offset, (dtype, size) in enumerate({"F32": 4, "BF16": 2, "BOOL": 1, "C64": 8}.items()):
        array = {"dtype": dtype, "shape": [2, 3], "data_offsets": [offset, offset + 6 * size]}
        empty = {"dtype": "I8", "shape": [0], "data_offsets": [0, 0]}
        header = json.dumps({"__metadata__": {"format": "pt"}, "e": empty, "w": array})
        shard = header.encode() + b" " + bytes(range(offset + 6 * size))
        yield shard
        yield b'{"weight_map": {"w": "a", "e": "a"}}\n--\n' + shard


def main(folder):
    programs = [text for part in parts("tests/programs/*/*.mlir") for text in split_functions(part)]
    invalid = list(parts("tests/invalid/*/*.mlir"))
    hlo = list(parts("tests/hlo_text/*.hlo"))
    everything = "\n".join(programs + invalid)
    literals = re.findall(r"dense<[^>]*> : tensor<[^<>]*(?:<[^<>]*>)?>", everything)
    one_per_type = {literal.split(" : ")[1]: literal for literal in literals}
    seeds = {
        "bytecode": [],  # binary_seeds.py makes more of these two
        "export": [],
        "text": [text.encode() for text in programs + invalid],
        "program": [text.encode() for text in programs],
        "literal": [text.encode() for text in one_per_type.values()],
        "array": [npy(dtype, version) for dtype in ARRAYS.values() for version in (1, 2, 3)]
        + [path.read_bytes() for path in ROOT.glob("tests/cli/*.npz")],
        "case": list(cases()),
        "hlo": [text.encode() for text in hlo],
        "safetensors": list(safetensors()),
    }
    for target, inputs in seeds.items():
        shutil.copytree(ROOT / "tests/fuzz/inputs" / target, folder / target, dirs_exist_ok=True)
        for data in inputs:
            if len(data) <= MOST_BYTES:
                (folder / target / hashlib.sha1(data).hexdigest()).write_bytes(data)
    words = sorted(set(re.findall(r"(?<![%@\w])[#!]?[A-Za-z][\w.]{2,40}", everything)))
    (folder / "words.dict").write_text("".join(f'"{word}"\n' for word in words))
    reader = "".join(path.read_text() for path in ROOT.glob("src/formats/hlo_text/*.c"))
    words = sorted(set(re.findall(r'"([A-Za-z][\w-]{1,40})"', reader)))
    (folder / "hlo.dict").write_text("".join(f'"{word}"\n' for word in words))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
