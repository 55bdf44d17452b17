"""Compares results with golden values. docs/testing.md gives the rules."""

import functools
import json
import os
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict, Unpack

import numpy as np

from hloref import _core
from hloref._arrays import DTYPES
from hloref.base import encode
from hloref.cases import Case, allowances, settings_of
from hloref.errors import CheckError, InvalidError
from hloref.files import encode_path, save_report
from hloref.options import context_for

# As hloref_report_format counts them.
_TEXT, _FULL_TEXT, _JSON, _HTML = range(4)
_PATH = (str, os.PathLike)


class CompareOptions(TypedDict, total=False):
    """An element passes if it is within `ulp`, or within `atol + rtol * abs(golden)`.

    Without any of the three, a case's own bounds apply, or else equality.
    """

    ulp: int | None
    atol: float | None
    rtol: float | None
    allow: str | Iterable[str]  # makes the case's bounds anew, with these allowances too
    explain: bool  # whether to look for allowances under which a failure passes; default: True
    signed_zeros: bool  # a zero of the wrong sign fails, and is not only reported
    inputs: Sequence[Any]  # for arrays: shown beside the worst elements
    element_type: str | None  # for two .npy files whose dtype does not tell, as "f8E4M3FN"


class Comparison:
    """What `compare` found. It is true if everything passed, and prints as the command's report."""

    def __init__(self, handle: "_core.Comparison"):
        self._handle = handle
        self.passed = _core.comparison_passed(handle)

    @functools.cached_property
    def findings(self) -> dict[str, Any]:
        """What `hloref compare --json` prints."""
        findings: dict[str, Any] = json.loads(_core.write_comparison(self._handle, _JSON))
        return findings

    @property
    def results(self) -> list[dict[str, Any]]:
        """The findings about each result, of every case."""
        return [result for case in self.findings["cases"] for result in case["results"]]

    def text(self, verbose: bool = False) -> str:
        return _core.write_comparison(self._handle, _FULL_TEXT if verbose else _TEXT).rstrip("\n")

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Writes one self-contained page."""
        save_report(path, "html", _core.write_comparison(self._handle, _HTML))

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        summary = self.findings["summary"]
        return f"<hloref.Comparison: {summary['passed']} passed, {summary['failed']} failed>"


def _bounds(options: CompareOptions) -> tuple["_core.Settings", bool]:
    if unknown := options.keys() - CompareOptions.__annotations__.keys():
        raise InvalidError(f"there is no option named {min(unknown)!r}")
    bounds = settings_of(ulp=options.get("ulp"), atol=options.get("atol"), rtol=options.get("rtol"))
    return bounds, options.get("signed_zeros", False)


def _results(value: Any, *, are_listed: bool = False) -> tuple[Any, ...]:
    """A list of arrays is several results: stacking them could change their types."""
    if isinstance(value, list | tuple) and are_listed:
        return tuple(value)
    if isinstance(value, list | tuple) and value:
        are_arrays = (hasattr(item, "dtype") and not isinstance(item, np.generic) for item in value)
        if any(are_arrays):
            return tuple(value)
    return (value,)


def compare_with_case(
    actual: Any, golden: Any, options: CompareOptions, *, flushing_is_a_trait: bool = False
) -> Comparison:
    bounds, element_type = _bounds(options), options.get("element_type")
    if options.get("inputs"):
        raise InvalidError("inputs are only for arrays; a case has its own")
    if element_type is not None and element_type not in DTYPES:
        raise InvalidError(f"unknown element type {element_type!r}")
    allowed = b",".join(encode("allow", name) for name in allowances(options.get("allow", ())))
    return Comparison(
        _core.compare_with_case(
            encode_path(actual) if isinstance(actual, _PATH) else _results(actual, are_listed=True),
            golden._handle if isinstance(golden, Case) else encode_path(golden),
            element_type,
            bounds,
            allowed.decode(errors="replace") or None,
            options.get("explain", True),
            flushing_is_a_trait,
            context_for({}),
        )
    )


def compare(actual: Any, golden: Any, **options: Unpack[CompareOptions]) -> Comparison:
    """Compares results with a case, or else two arrays or two lists of arrays.

    A case is a `Case` or its folder, and its results are a list of arrays, one array or a folder.
    Two paths may be of any kinds that the command takes. Nothing is converted or broadcast: another
    type or shape is a failure.
    """
    inputs = options.get("inputs", ())
    if not isinstance(inputs, list | tuple):
        raise InvalidError("inputs must be a list of arrays")
    if isinstance(actual, Case):
        raise InvalidError("the actual results come first, and then the case")
    if isinstance(golden, (Case, *_PATH)):
        return compare_with_case(actual, golden, options)
    bounds = _bounds(options)
    if isinstance(actual, _PATH):
        raise InvalidError("the golden values for a path must be a path or a case, not arrays")
    if options.get("element_type") is not None:
        raise InvalidError("element_type is only for .npy files; an array has its dtype")
    if allowances(options.get("allow", ())):
        raise InvalidError("allow needs a case, whose program gives the bounds")
    return Comparison(
        _core.compare_arrays(_results(actual), _results(golden), tuple(inputs), bounds)
    )


def assert_close(actual: Any, golden: Any, **options: Unpack[CompareOptions]) -> None:
    """Raises CheckError, which is also an AssertionError, unless `compare` passes."""
    __tracebackhide__ = True  # pytest then points at the caller
    comparison = compare(actual, golden, **options)
    if not comparison.passed:
        raise CheckError(comparison.text())
