"""Operations that have a reference function in place of a formula."""

import sys
from dataclasses import replace

import harness
import numpy
import pytest
from harness import HOME, SANITIZED
from numpy.lib.stride_tricks import sliding_window_view

sys.path.insert(0, str(HOME / "python"))
import assay  # noqa: E402

pytestmark = pytest.mark.skipif(SANITIZED, reason="an interpreter cannot load the ASan worker")

CONV = assay.Operation(
    "conv",
    inputs={"x": "... n", "w": "k"},
    outputs={"y": "... (n-k+1)"},
    attributes={"gain": 1.0},
    extents={"k": "usually 3 5, at most n"},
    reference=lambda x, w, gain=1.0: sliding_window_view(x, len(w), -1) @ w * gain,
)
NORMAL = {"batch": 3, "n": 40}


def by_fft(x, w, gain=1.0):
    n = x.shape[-1]
    spectrum = numpy.fft.rfft(x) * numpy.fft.rfft(w[::-1], n)
    return (numpy.fft.irfft(spectrum, n)[..., len(w) - 1 :] * gain).astype(x.dtype)


def check(function, op=CONV, cases=NORMAL, **options):
    options = {"framework": "numpy", "arguments": ["--no-shrink"], **options}
    return assay.check(function, op, cases=cases, **options)


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


def test_another_algorithm_passes_the_sweep_and_the_report_says_how():
    report = check(by_fft, cases=None, dtypes="f32", strides="any")
    assert len(report.passed) > 100
    assert any("gain=" in result.case for result in report.passed)
    assert any("layout=" in result.case for result in report.passed)
    assert "conv is held to a reference function: its tolerance was estimated, not" in str(report)
    assert report.passed[0].record["notes"]["tolerance"] == "estimated, not derived"


def test_another_order_passes_where_a_sum_cancels():
    dot = assay.Operation("dot", {"x": "... n"}, {"y": "..."}, reference=lambda x: x.sum(-1))
    rows = {"batch": 2000, "n": [2, 300], "data": ["normal", "mixed"]}
    assert len(check(lambda x: x.cumsum(-1)[..., -1], dot, rows, dtypes="f32 f64").passed) == 8


def overrun(x, w, out):
    out[0][...] = by_fft(x, w)
    numpy.lib.stride_tricks.as_strided(out[0], (out[0].size + 1,), (4,))[-1] = 0


@pytest.mark.parametrize(
    ("function", "row", "kind"),
    [
        (lambda x, w: by_fft(x, w.astype("f2").astype("f4")), {}, "wrong-value"),
        (lambda x, w, gain=1: by_fft(x, w), {"gain": 1.001}, "wrong-value"),
        (lambda x, w: numpy.nan_to_num(by_fft(x, w)), {"data": "nan"}, "wrong-value"),
        (lambda x, w: by_fft(x, w) * numpy.float32("nan"), {}, "wrong-value"),
        (lambda x, w, out: None, {}, "unwritten"),
        (overrun, {}, "out-of-bounds-write"),
    ],
)
def test_a_wrong_kernel_fails(function, row, kind):
    with pytest.raises(assay.Failure, match=f"with {kind} on"):
        check(function, cases={**NORMAL, **row})


def test_a_kernel_cannot_pass_with_what_the_reference_left_behind():
    left = [numpy.zeros((3, 38))]
    op = replace(CONV, reference=lambda x, w: left.append(by_fft(x, w)) or left[-1])
    with pytest.raises(assay.Failure):
        check(lambda x, w: left[-1].astype(x.dtype), op)


def test_a_given_tolerance_holds_as_written():
    def rough(x, w):
        return by_fft(x, w) * numpy.float32(1.001)

    report = check(rough, replace(CONV, rtol=0.0011, atol=1e-6), {**NORMAL, "data": "normal"})
    assert 0.89 < report.passed[0].record["metrics"]["bound_used"] < 0.92
    with pytest.raises(assay.Failure, match="a tolerance that was given and not derived"):
        check(rough, replace(CONV, rtol=0.0009, atol=1e-6))
    with pytest.raises(assay.CouldNotRun, match="too loose"):
        check(rough, replace(CONV, atol=100))


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        (lambda x, w: 1 / 0, "ZeroDivisionError"),
        (lambda x, w: x, "shape"),
        (lambda x, w: by_fft(x, w) * 1j, "complex"),
    ],
)
def test_a_broken_reference_accuses_nobody(reference, words):
    with pytest.raises(assay.CouldNotRun, match=f"reference function gave no result.*{words}"):
        check(by_fft, replace(CONV, reference=reference))


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("tolerance: loose", "tolerance: estimated"),
        ("tolerance: {rtol: -1}", "not negative"),
        ("tolerance: {rtoll: 1}", "did you mean 'rtol'"),
        ("tolerance: estimated\n    formula: y = x", "a formula needs no `tolerance`"),
    ],
)
def test_a_bad_tolerance_is_refused_with_its_line(tmp_path, lines, words):
    start = "family: tensor\noperations:\n  same:\n    inputs: {x: n}\n    outputs: {y: n}\n    "
    (tmp_path / "table.yaml").write_text(start + lines)
    done = harness.assay("list", tmp_path / "table.yaml")
    assert done.returncode == 2 and "table.yaml:6" in done.stderr and words in done.stderr
