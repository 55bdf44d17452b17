"""What every part of Module builds on: a parsed program and its functions."""

import os
from collections.abc import Iterable
from typing import Any, Unpack

from hloref import _core
from hloref._arrays import Array
from hloref._donation import run_donating
from hloref._inputs import in_order
from hloref._pytrees import Pytrees
from hloref.errors import InvalidError
from hloref.options import RunOptions, context_for
from hloref.shapes import Signature, signature_of


def encode(what: str, text: object) -> bytes:
    """For a name that becomes a C string."""
    if not isinstance(text, str) or "\0" in text:
        raise InvalidError(f"{what} must be a str without NUL, not {text!r}")
    try:
        return os.fsencode(text)
    except UnicodeEncodeError as error:
        raise InvalidError(f"{what} cannot be encoded: {error}") from error


class ModuleBase:
    def __init__(self, source: "bytes | _core.Module", name: str, pytrees: str = ""):
        if isinstance(source, bytes):
            source = _core.parse(source, encode("the name", name))
        self._handle = source
        self._name = name
        self._functions: dict[str | None, _core.Function] = {}
        self._described_trees = pytrees or _core.pytrees(source)
        self._trees = Pytrees(self._described_trees) if self._described_trees else None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (
            self.text.encode(errors="surrogateescape"),
            self._name,
            self._described_trees,
        )

    def __repr__(self) -> str:
        return f"<hloref.Module {self._name}: {', '.join(self.functions)}>"

    def _function(self, name: str | None) -> "_core.Function":
        try:
            return self._functions[name]
        except (KeyError, TypeError):
            pass
        names = [] if name is None else [encode("function", name)]
        found = self._functions[name] = _core.find_function(self._handle, *names)
        return found

    def _trees_of(self, function: str | None) -> Pytrees | None:
        return self._trees if function in (None, "main", "@main") else None

    def _inputs(self, function: str | None, arrays: tuple[Any, ...]) -> tuple[Any, ...]:
        """One array for each argument, from an export's pytrees or by names and positions."""
        trees = self._trees_of(function)
        return trees.flatten(arrays, {}) if trees else in_order(self._function(function), arrays)

    @property
    def name(self) -> str:
        """What diagnostics call the program."""
        return self._name

    @property
    def text(self) -> str:
        """The program as it was given, or as StableHLO text if it was not MLIR text."""
        return _core.source(self._handle)

    @property
    def functions(self) -> list[str]:
        """The names of the public functions."""
        return _core.public_functions(self._handle)

    def signature(self, function: str | None = None) -> Signature:
        """The types of a function's arguments and results."""
        return signature_of(self._function(function))

    def portable_artifact(self, version: str) -> bytes:
        """The program as VHLO for a version of StableHLO, such as "1.8.0"."""
        return _core.portable_artifact(self._handle, encode("the version", version))

    def inspect(self, **options: Unpack[RunOptions]) -> str:
        """Signatures, op counts, and every unsupported op with its line."""
        return _core.inspect(self._handle, context_for(options))

    def run(
        self,
        *arrays: Any,
        function: str | None = None,
        donate: Iterable[Array] | None = None,
        **options: Unpack[RunOptions],
    ) -> Any:
        """Runs `function`: by default `main`, or else the only public function.

        A mapping among the inputs gives arrays by name. Each input must have its argument's dtype,
        since nothing is converted. The results are new, writable arrays in C order, in a list.
        A serialised jax.export takes and returns its pytrees instead. The inputs in `donate` may be
        overwritten, and a result may be a view of one.
        """
        found = self._function(function)
        trees = self._trees and self._trees_of(function)
        if trees:
            rest: Any = options
            arrays = trees.flatten(arrays, {k: rest.pop(k) for k in trees.keywords if k in rest})
        else:
            arrays = in_order(found, arrays)
        if donate is None:
            results = _core.run(found, context_for(options), arrays)
        else:
            results = run_donating(found, context_for(options), arrays, donate)
        return trees.unflatten(results) if trees else results
