"""Golden values: a test case from any program, and a suite of every element-wise op."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Unpack

import numpy as np

from hloref import _core
from hloref._arrays import Array
from hloref.base import ModuleBase, encode
from hloref.errors import InvalidError
from hloref.files import PathLike, encode_path, outputs
from hloref.options import RunOptions, context_for

Range = tuple[float, float]


class Case:
    """A case directory in memory. Each array that it gives is a new copy."""

    def __init__(self, handle: "_core.Case"):
        self._handle = handle
        names, unstable = _core.describe_case(handle)
        self.files: list[str] = names
        self.unstable: int = unstable  # elements whose rounding errors are as large as they

    def __repr__(self) -> str:
        return f"<hloref.Case: {', '.join(self.files)}>"

    def read(self, name: str) -> bytes:
        """The content of one of `files`."""
        content = _core.case_file(self._handle, name) if name in self.files else None
        if content is None:
            raise InvalidError(f"the case has no file {name!r}")
        return content

    def _arrays(self, stem: str, counted_stem: str) -> list[Any]:
        count = sum(name.startswith(counted_stem) for name in self.files)
        return [_core.case_array(self._handle, f"{stem}{i}.npy") for i in range(count)]

    def _json(self, name: str) -> dict[str, Any]:
        return dict(json.loads(self.read(name))) if name in self.files else {}

    @property
    def text(self) -> str:
        """The program, whose `main` is to be run."""
        return self.read("model.mlir").decode(errors="surrogateescape")

    @property
    def inputs(self) -> list[Array]:
        return self._arrays("arg", "arg")

    @property
    def expected(self) -> list[Array]:
        return self._arrays("expected", "expected")

    @property
    def unspecified(self) -> list[Array | None]:
        """For each result, where any value is right; None if that is nowhere."""
        return self._arrays("unspecified", "expected")

    @property
    def bounds(self) -> list[Array | None]:
        """For each result, how far each element may be off; None if that is nowhere above 0."""
        return self._arrays("bound", "expected")

    def _covering_tolerance(self) -> dict[str, Any]:
        pairs = [
            (bound.astype(float).ravel(), np.abs(expected.astype(complex)).ravel())
            for bound, expected in zip(self.bounds, self.expected, strict=True)
            if bound is not None
        ]
        bounds, sizes = (np.concatenate(arrays) for arrays in zip(*pairs, strict=True))
        bounds, sizes = bounds[np.isfinite(sizes)], sizes[np.isfinite(sizes)]
        with np.errstate(all="ignore"):
            shares = (bounds / sizes)[bounds < sizes]
        rtol = float(np.quantile(shares, 0.9)) if shares.size else 0.0
        return {"ulp": 0, "atol": float(np.max(bounds - rtol * sizes, initial=0)), "rtol": rtol}

    @property
    def tolerance(self) -> dict[str, Any]:
        """`ulp`, `atol` and `rtol`: those that were stated, or else ones that cover every bound.

        The latter are for tools that take nothing else. `compare(actual, case)` is far tighter.
        """
        if "tolerance.json" not in self.files and any(n.startswith("bound") for n in self.files):
            return self._covering_tolerance()
        stated = self._json("tolerance.json")
        ulp = min(int(stated.get("ulp") or 0), 2**64 - 1)
        return {"ulp": ulp, "atol": stated.get("atol") or 0.0, "rtol": stated.get("rtol") or 0.0}

    @property
    def manifest(self) -> dict[str, Any]:
        return self._json("manifest.json")

    def save(self, folder: PathLike) -> None:
        """Writes the case directory, or nothing if that fails."""
        with outputs() as handle:
            _core.save_case(handle, encode_path(folder), self._handle)


class Suite(Mapping[str, Case]):
    """Cases by their folders, such as "stablehlo.add/f32". Each is made when it is asked for."""

    def __init__(self, handle: "_core.Suite"):
        self._handle = handle
        self._indices = {folder: i for i, folder in enumerate(_core.suite_folders(handle))}

    def __repr__(self) -> str:
        return f"<hloref.Suite: {len(self)} cases>"

    def __len__(self) -> int:
        return len(self._indices)

    def __iter__(self) -> Iterator[str]:
        return iter(self._indices)

    def __contains__(self, folder: object) -> bool:
        return folder in self._indices

    def __getitem__(self, folder: str) -> Case:
        return Case(_core.suite_case(self._handle, self._indices[folder]))

    def save(self, folder: PathLike) -> None:
        """Writes every case directory, or nothing if that fails."""
        root = encode_path(folder)
        with outputs() as handle:
            for name, case in self.items():
                _core.save_case(handle, os.path.join(root, name.encode()), case._handle)


def load_case(folder: PathLike, *, with_results: bool = True) -> Case:
    """Reads a case directory. Without `with_results`, only its program, inputs and manifest."""
    return Case(_core.load_case(encode_path(folder), with_results, context_for({})))


def save_with_actual(case: Case, actual: Iterable[Array], folder: PathLike) -> None:
    with outputs() as handle:
        _core.save_case(handle, encode_path(folder), case._handle, tuple(actual))


def settings_of(**values: object) -> tuple[tuple[bytes, bytes], ...]:
    """As the command's options: a list repeats one, and None leaves it out."""
    return tuple(
        (name.replace("_", "-").encode(), encode(name, str(item)))
        for name, value in values.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    )


def allowances(allow: str | Iterable[str]) -> list[str]:
    return list(allow) if isinstance(allow, Iterable) and not isinstance(allow, str) else [allow]


def _join(what: str, separator: str, numbers: object) -> str:
    if isinstance(numbers, str) or not isinstance(numbers, Iterable):
        raise InvalidError(f"{what} must be a tuple of numbers, not {numbers!r}")
    return separator.join(str(number) for number in numbers)


def selection(names: str | Iterable[str] | None) -> list[str] | None:
    if names is None:
        return None
    listed = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    if not listed:
        raise InvalidError("an empty list of ops or types selects no case")
    return listed


class CaseMethods(ModuleBase):
    def golden(
        self,
        *arrays: Any,
        function: str | None = None,
        fill: str = "random",
        seed: int = 0,
        ranges: Range | Mapping[int, Range] | None = None,
        shapes: Mapping[int, Sequence[int]] | None = None,
        dynamic_size: int | None = None,
        mark: str = "disputed",
        allow: str | Iterable[str] = (),
        check_program: str = "auto",
        ulp: int | None = None,
        atol: float | None = None,
        rtol: float | None = None,
        **options: Unpack[RunOptions],
    ) -> Case:
        """Makes a test case, as `hloref golden` does.

        `arrays` are some of the inputs, as for `run`, and `fill` makes up the rest. `ranges` is
        (low, high) for all of those, or like `shapes` a dict by the argument's number.
        """
        if isinstance(ranges, Mapping):
            range_texts = [f"{i}={_join('a range', ':', ends)}" for i, ends in ranges.items()]
        else:
            range_texts = [] if ranges is None else [_join("a range", ":", ranges)]
        if not isinstance(shapes, Mapping | None):
            raise InvalidError(f"shapes must be a dict, such as {{0: (2, 3)}}, not {shapes!r}")
        settings = settings_of(
            fill=fill,
            seed=seed,
            range=range_texts,
            shape=[f"{i}={_join('a shape', 'x', sizes)}" for i, sizes in (shapes or {}).items()],
            dynamic_size=dynamic_size,
            mark=mark,
            allow=allowances(allow),
            check_program=check_program,
            ulp=ulp,
            atol=atol,
            rtol=rtol,
        )
        context = context_for(options)
        found = self._function(function)
        return Case(_core.create_case(found, context, self._inputs(function, arrays), settings))


def suite(
    out: PathLike | None = None,
    *,
    ops: str | Iterable[str] | None = None,
    types: str | Iterable[str] | None = None,
    seed: int = 0,
    mark: str = "spec",
    allow: str | Iterable[str] = (),
    check_program: str = "auto",
    ulp: int | None = None,
    atol: float | None = None,
    rtol: float | None = None,
    **options: Unpack[RunOptions],
) -> Suite:
    """A case for every element-wise op and type, as `hloref suite` makes. Saves it to `out`."""
    settings = settings_of(
        op=selection(ops),
        type=selection(types),
        seed=seed,
        mark=mark,
        allow=allowances(allow),
        check_program=check_program,
        ulp=ulp,
        atol=atol,
        rtol=rtol,
    )
    cases = Suite(_core.create_suite(context_for(options), settings))
    if out is not None:
        cases.save(out)
    return cases
