"""What the page draws, in Chromium. NumPy works out where the faults are."""

import json
import re
import subprocess
from html.parser import HTMLParser

import hloref
import numpy as np
import pytest

MODEL = """func.func @main(%a: tensor<96x16xf32>, %b: tensor<16x1280xf32>, %n: tensor<4x8xi32>)
    -> (tensor<96x1280xf32> {jax.result_info = "result['<b>']"}, tensor<4x8xi32>) {
  %r = stablehlo.dot %a, %b : (tensor<96x16xf32>, tensor<16x1280xf32>) -> tensor<96x1280xf32>
  %q = stablehlo.divide %n, %n : tensor<4x8xi32>
  return %r, %q : tensor<96x1280xf32>, tensor<4x8xi32>
}"""


class Drawn(HTMLParser):
    """The text of a page once its script has run, and the shapes in each of its charts."""

    def __init__(self, path):
        super().__init__()
        self.text, self.charts, self.is_code, self.shapes = "", {}, False, []
        command = [
            "chromium",
            "--headless",
            "--no-sandbox",  # which root cannot have
            "--disable-gpu",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--enable-logging=stderr",
            f"--user-data-dir={path.parent / 'profile'}",
            "--dump-dom",
            path.as_uri(),
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
        assert ":CONSOLE" not in done.stderr
        self.feed(done.stdout)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.is_code = tag in ("script", "style")
        if tag == "svg":
            self.shapes = self.charts.setdefault(attributes["class"], [])
        elif tag in ("rect", "circle", "polyline", "polygon", "line"):
            assert not re.search("NaN|Infinity|undefined", " ".join(attributes.values()))
            self.shapes.append({"tag": tag, "class": None, **attributes})

    def handle_data(self, data):
        self.text += "" if self.is_code else data

    def find(self, chart, name):
        return [shape for shape in self.charts[chart] if name in (shape["tag"], shape["class"])]


def draw(comparison, folder):
    comparison.save_html(folder / "page.html")
    return Drawn(folder / "page.html")


@pytest.fixture(scope="module")
def model():
    random = np.random.default_rng(0)
    a, b = random.standard_normal((96, 16), "f4"), random.standard_normal((16, 1280), "f4")
    n = np.ones((4, 8), "i4")
    n[2, 3:6] = 0
    return hloref.parse(MODEL).golden(a, b, n), a @ b


def test_a_model_shows_where_it_fails(model, tmp_path):
    case, product = model[0], model[1].copy()
    product[10:14, 640:] += 1
    quotient = np.ones((4, 8), "i4")
    quotient[0, 0] = 5
    comparison = hloref.compare([product, quotient], case, explain=False)

    large, small = comparison.results
    failed = np.zeros(product.shape, int)
    failed[10:14, 640:] = 1
    by_cell = failed.reshape(48, 2, 128, 10).sum((1, 3))
    assert large["map"]["failed"] == by_cell.ravel().tolist()
    ratios = abs(product.astype("f8") - case.expected[0]) / case.bounds[0]
    worst = ratios.reshape(48, 2, 128, 10).max((1, 3)).ravel()
    assert large["map"]["worst"] == pytest.approx(worst, rel=0.006)
    cells = np.array(large["density"]["cells"])
    assert cells[:, 2:].sum(0).tolist() == [np.sum(product != case.expected[0]), failed.sum()]
    assert np.flatnonzero(small["map"]["unjudged"]).tolist() == [19, 20, 21]

    page = draw(comparison, tmp_path)
    assert "result['<b>']" in page.text
    assert "3 of 122,912 elements not judged" in page.text
    assert len(page.find("map", "passing")) + len(page.find("map", "failing")) == 48 * 128 + 32
    assert len(page.find("map", "unjudged")) == 3
    grid = page.find("map", "rect")[: 48 * 128]
    assert [shape["class"] == "failing" for shape in grid] == (by_cell > 0).ravel().tolist()
    (bound,) = page.find("density", "limit")
    lowest_bound = max(float(point.split(",")[1]) for point in bound["points"].split())
    failing = [shape for shape in page.find("density", "rect") if "gross" in shape["style"]]
    assert failing and all(float(shape["y"]) < lowest_bound for shape in failing)


def test_a_bias_and_its_growth_are_drawn(model, tmp_path):
    case = model[0]
    biased = (case.expected[0] + 0.6 * case.bounds[0]).astype("f4")
    comparison = hloref.compare([biased, case.expected[1]], case)
    comparison.save_html(tmp_path / "page.html")
    findings = comparison.findings
    findings["cases"][0]["growth"] = [
        {"op": "stablehlo.add", "line": 2, "own": 0, "carried": 0, "effect": None},
        {"op": "stablehlo.tanh", "line": 3, "own": 40, "carried": 1e-3, "blamed": True},
        {"op": "stablehlo.dot", "line": 4, "own": 0.2, "carried": 2e-3},
    ]
    embedded = json.dumps(findings).replace("<", r"\u003C")
    text = (tmp_path / "page.html").read_text()
    text = re.sub(r'(?<=type="application/json">)[^<]*', lambda _: embedded, text)
    (tmp_path / "page.html").write_text(text)

    page = Drawn(tmp_path / "page.html")
    assert "errors are too large as a whole" in page.text
    assert "Passes with --allow tf32" in page.text
    assert "Blamed: stablehlo.tanh at line 3" in page.text
    assert len(page.find("growth carried", "circle")) == 3 and "growth effect" not in page.charts
    (limit,), (blamed,) = page.find("growth own", "limit"), page.find("growth own", "blamed")
    height = float(limit["points"].rpartition(",")[2])
    assert (
        float(blamed["cy"]) < height < min(float(s["cy"]) for s in page.find("growth own", "step"))
    )


def test_a_suite_has_its_matrix_and_plots(tmp_path):
    ops = ["stablehlo.floor", "stablehlo.multiply"]
    hloref.grade("planted:flushes", tmp_path, ops=ops, types=["f32"])
    page = Drawn(tmp_path / "report.html")
    assert "1 passed, 1 failed" in page.text and "stablehlo.floor/f32 failed" in page.text
    assert page.text.count("flushes subnormals") == 1
    assert page.find("plot", "circle") and page.find("plot", "limit")


def test_a_campaigns_page_lists_each_finding_with_its_report(tmp_path):
    def backend(text, inputs):
        if "stablehlo.sine" in text:
            raise NotImplementedError("no <b>sine</b>")
        return hloref.parse(text.replace("stablehlo.floor", "stablehlo.ceil")).run(*inputs)

    found = hloref.fuzz(backend, tmp_path, count=30, ops=["sine", "floor"], types="f32")
    page = Drawn(tmp_path / "findings.html")
    assert "2 findings in 30 programs" in page.text
    assert all(finding.folder.name in page.text for finding in found)
    assert next(f.program for f in found if f.kind == "wrong") in page.text
