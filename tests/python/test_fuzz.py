"""Campaigns, on backends with planted faults."""

import concurrent.futures
import json
import re

import hloref
import numpy as np
import planted
import pytest

FLOORS = {"ops": "floor", "types": "f32"}
SINES = {"ops": "sine", "types": "f32"}


def ops_of(finding):
    return re.findall(r"= (?:stablehlo|chlo)\.(?!constant)(\w+)", finding.program)


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_right_backend_has_no_findings(tmp_path):
    seen = []
    assert hloref.fuzz(planted.right, tmp_path, count=40, progress=seen.append) == []
    assert [progress.done for progress in seen] == list(range(1, 41))
    assert seen[-1] == hloref.Progress(40, 40, refused=0, unjudged=0, requests=40, findings=0)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["campaign.json", "findings.html"]


def test_one_bug_is_one_finding_with_a_case_and_a_report(tmp_path):
    (found,) = hloref.fuzz(planted.floors_upwards, tmp_path, count=20, **FLOORS)
    assert (found.kind, found.cause, ops_of(found)) == ("wrong", "wrong: floor (float)", ["floor"])
    assert found.programs > 1
    np.testing.assert_array_equal(found.expected, np.floor(found.inputs))
    np.testing.assert_array_equal(found.actual, np.ceil(found.inputs))

    assert found.folder == tmp_path / "wrong/001-floor"
    assert hloref.load_case(found.folder).text == found.program
    assert not hloref.compare(found.folder / "actual", found.folder).passed
    assert found.program in (found.folder / "report.txt").read_text()
    page = (tmp_path / "findings.html").read_text()
    shown = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    assert [case["name"] for case in shown["cases"]] == ["wrong/001-floor"]


def test_it_stops_after_enough_findings(tmp_path):
    seen = []
    hloref.fuzz(planted.floors_upwards, tmp_path, stop_after=1, progress=seen.append, **FLOORS)
    assert [progress.findings for progress in seen] == [0] * (len(seen) - 1) + [1]


def test_a_refused_op_is_soon_left_out(tmp_path):
    seen = []
    options = {"ops": ["sine", "add"], "types": "f32", "progress": seen.append}
    (found,) = hloref.fuzz(planted.refuses_sine, tmp_path, count=60, **options)
    assert (found.kind, ops_of(found)) == ("refused", ["sine"])
    assert found.message == "NotImplementedError: no sine here"
    assert 1 <= seen[-1].refused <= 4


def test_a_backend_that_refuses_everything_is_one_finding(tmp_path):
    def backend(text, inputs):
        raise RuntimeError("no licence")

    found = hloref.fuzz(backend, tmp_path, count=20, **SINES)
    assert [finding.cause for finding in found] == ["refused: no op (RuntimeError no licence)"]


def test_a_crash_is_reported_apart(tmp_path):
    """tests/cli/test_fuzz.c has real ones, which would each cost a start of Python here."""

    def backend(text, inputs):
        if "stablehlo.sine" in text:
            raise hloref.BackendError("crashed", "signal 11")
        return planted.floors_upwards(text, inputs)

    found = hloref.fuzz(backend, tmp_path, count=30, ops=["sine", "floor"], types="f32")
    assert sorted((f.folder.parent.name, ops_of(f)) for f in found) == [
        ("crashed", ["sine"]),
        ("wrong", ["floor"]),
    ]


def test_an_interrupted_campaign_ends_as_one_that_was_not(tmp_path):
    calls = iter(range(10**6))

    def interrupted(text, inputs):
        if next(calls) in (3, 40):
            raise KeyboardInterrupt
        return planted.floors_upwards(text, inputs)

    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            hloref.fuzz(interrupted, tmp_path / "parts", count=40, **FLOORS)
    assert len(hloref.fuzz(interrupted, tmp_path / "parts", count=40, **FLOORS)) == 1
    hloref.fuzz(planted.floors_upwards, tmp_path / "whole", count=40, **FLOORS)
    assert files_in(tmp_path / "parts") == files_in(tmp_path / "whole")


def test_another_seed_does_not_resume(tmp_path):
    hloref.fuzz(planted.right, tmp_path, count=1)
    before = files_in(tmp_path)
    with pytest.raises(hloref.InvalidError, match="another seed"):
        hloref.fuzz(planted.right, tmp_path, seed=1, count=2)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("name", ["campaign.json", "findings.html"])
def test_a_users_file_is_not_replaced(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(hloref.InvalidError, match=name):
        hloref.fuzz(planted.right, tmp_path, count=1)
    assert list(files_in(tmp_path).values()) == [b"{}"]


@pytest.mark.parametrize(
    "options",
    [{"count": 0}, {"seed": -1}, {"ops": "nothing"}, {"allow": "all"}, {"executor": 4}],
    ids=str,
)
def test_wrong_options_leave_no_folder(tmp_path, options):
    with pytest.raises(hloref.InvalidError):
        hloref.fuzz(planted.right, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("timeout", [None, 60])
def test_answers_in_any_order_make_one_finding(tmp_path, timeout):
    seen = []
    with concurrent.futures.ThreadPoolExecutor(1 if timeout else 3) as executor:
        options = {"executor": executor, "timeout": timeout, "progress": seen.append, **FLOORS}
        (found,) = hloref.fuzz(planted.floors_upwards, tmp_path, count=10, **options)
    assert ops_of(found) == ["floor"]
    assert seen[-1].done == 10


def test_one_assertion_is_one_finding_and_its_type_is_soon_left_out(tmp_path):
    def backend(text, inputs):
        if re.search(r"= (stablehlo|chlo)\.(?!constant).*f64>", text):
            raise hloref.BackendError("crashed", f"F{len(text)} src/types.cc:12] no f64")
        return planted.right(text, inputs)

    (found,) = hloref.fuzz(backend, tmp_path, count=80, types=["f32", "f64"])
    assert found.cause == "crashed: at types.cc:12"
    assert 3 <= found.programs <= 6
