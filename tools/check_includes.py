"""Fails if one of the given C files includes or uses something from a layer above its own."""

import functools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PUBLIC = "include"
# A layer may include itself and those before it.
LAYERS = [
    PUBLIC,
    "src/base",
    "src/numeric",
    "kernels",
    "src/tensor",
    "src/ir",
    "src/infer",
    "src/verify",
    "src/formats",
    "src/files",
    "src/exec",
    "src/ops",
    "src/passes",
    "src/runtime",
    "src/judge",
    "src/api",
]
# These use the library as any other program would.
CLIENTS = ["src/cli", "src/pjrt", "src/python"]

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
# Any layer may include the public headers, so the uses of their functions are checked one by one.
DEFINITION = re.compile(r"^\w.*\b(hloref_\w+)\([^;{]*\)\n\{", re.MULTILINE)
NAME = re.compile(r"\bhlo(?:ref)?_\w+")
COMMENT_OR_STRING = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'\\?.'""", re.DOTALL)


def layer_of(path: Path) -> str | None:
    return next((name for name in LAYERS + CLIENTS if path.is_relative_to(ROOT / name)), None)


def find_header(name: str, includer: Path) -> Path | None:
    """Searches as the compiler does. A system header gives None."""
    folders = [includer.parent, ROOT / "include", ROOT / "src", ROOT]
    return next(((f / name).resolve() for f in folders if (f / name).is_file()), None)


@functools.cache
def homes() -> dict[str, Path]:
    """The file that defines each public function."""
    return {
        name: path
        for path in (ROOT / "src").rglob("*.c")
        for name in DEFINITION.findall(path.read_text(encoding="utf-8"))
    }


def forbidden_names(text: str, layer: str, allowed: list[str]) -> Iterator[tuple[int, str]]:
    code = COMMENT_OR_STRING.sub(lambda match: "\n" * match[0].count("\n"), text)
    for number, line in enumerate(code.splitlines(), 1):
        for name in NAME.findall(line):
            if layer in [PUBLIC, *CLIENTS]:
                if name.startswith("hlo_"):
                    yield number, f"{name}, which is not public"
            elif name in homes() and layer_of(homes()[name]) not in allowed:
                yield number, f"{name}, which {homes()[name].relative_to(ROOT)} defines"


def is_hidden(header: Path, layer: str) -> bool:
    """What works on the IR knows no format. A row only names the hooks of its syntax."""
    return (
        layer in ["src/exec", "src/ops", "src/passes"]
        and layer_of(header) == "src/formats"
        and header.name != "syntax_hooks.h"
    )


def faults(name: str) -> Iterator[str]:
    path = Path(name).resolve()
    layer = layer_of(path)
    if layer is None:
        yield f"{name}: error: its folder has no place in the layers of {Path(__file__).name}"
        return
    allowed = [PUBLIC, layer] if layer in CLIENTS else LAYERS[: LAYERS.index(layer) + 1]
    text = path.read_text(encoding="utf-8")
    for number, what in forbidden_names(text, layer, allowed):
        yield f"{name}:{number}: error: {layer} may not use {what}"
    for number, line in enumerate(text.splitlines(), 1):
        match = INCLUDE.match(line)
        header = find_header(match[1], path) if match else None
        if header and (layer_of(header) not in allowed or is_hidden(header, layer)):
            yield f"{name}:{number}: error: {layer} may not include {header.relative_to(ROOT)}"


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults(name)) or None)
