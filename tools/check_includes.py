"""Fails if one of the given C files includes a header from a layer above its own."""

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
    "src/formats",
    "src/files",
    "src/verify",
    "src/exec",
    "src/ops",
    "src/passes",
    "src/runtime",
    "src/judge",
    "src/api",
]
# These use the library as any other program would.
CLIENTS = ["src/cli", "src/python"]

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def layer_of(path: Path) -> str | None:
    return next((name for name in LAYERS + CLIENTS if path.is_relative_to(ROOT / name)), None)


def find_header(name: str, includer: Path) -> Path | None:
    """Searches as the compiler does. A system header gives None."""
    folders = [includer.parent, ROOT / "include", ROOT / "src", ROOT]
    return next(((f / name).resolve() for f in folders if (f / name).is_file()), None)


def faults(name: str) -> Iterator[str]:
    path = Path(name).resolve()
    layer = layer_of(path)
    if layer is None:
        yield f"{name}: error: its folder has no place in the layers of {Path(__file__).name}"
        return
    allowed = [PUBLIC, layer] if layer in CLIENTS else LAYERS[: LAYERS.index(layer) + 1]
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        header = find_header(match[1], path) if match else None
        if header and layer_of(header) not in allowed:
            yield f"{name}:{number}: error: {layer} may not include {header.relative_to(ROOT)}"


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults(name)) or None)
