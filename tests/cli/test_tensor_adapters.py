"""The tensor operations of the bundled NumPy adapter, and the README's guide."""

import sys

import pytest
from harness import ROOT, SANITIZED, assay, run, write_table

pytestmark = pytest.mark.skipif(SANITIZED, reason="a build with sanitizers cannot run adapters")
PYTHON = ("--python", sys.executable, "--no-shrink")


def test_numpy_keeps_what_its_adapter_promises(tmp_path):
    table = write_table(
        tmp_path,
        "tensor",
        "{op: [mean, var, cumsum], dtype: [f16, f32], batch: 17, n: 33, data: mixed}",
        "{op: var, dtype: f64, n: 9, ddof: 1, layout: reversed}",
        "{op: cumsum, dtype: i32, n: 9, in_place: [false, true]}",
        "{op: index_add, dtype: f32, m: 3, d: 2, n: 9, in_place: [false, true]}",
    )
    done = run(table, "--target=numpy", *PYTHON)
    assert done.statuses == ["pass"] * 11, done


def run_numpy(tmp_path, source, *rows):
    head = "import numpy\nfrom assay_bridge import offers\nFRAMEWORK = 'numpy'\n"
    (tmp_path / "mine.py").write_text(head + source)
    return run(write_table(tmp_path, "tensor", *rows), "--target", tmp_path / "mine.py", *PYTHON)


@pytest.mark.parametrize("loss", ["(log + top) - chosen", "log - (chosen - top)"])
def test_cross_entropy_may_shift_the_logit_or_subtract_it_from_logsumexp(tmp_path, loss):
    source = f"""
@offers("tensor", "cross_entropy")
def cross_entropy(x, target):
    top = x.max(-1)
    log = numpy.log(numpy.exp(x - top[:, None]).sum(-1))
    chosen = x[numpy.arange(len(x)), target.clip(0)]
    return numpy.where(target < 0, numpy.float32(0), {loss})
"""
    row = "{op: cross_entropy, dtype: f32, batch: 140, n: 3, data: [offset, large, constant]}"
    done = run_numpy(tmp_path, source, row)
    assert done.statuses == ["pass"] * 3, done


def test_a_mean_square_may_come_from_moments_but_a_mean_keeps_its_infinity(tmp_path):
    source = """
@offers("tensor", "rmsnorm")
def rmsnorm(x, w):
    return x / numpy.sqrt(x.var(-1, keepdims=True) + x.mean(-1, keepdims=True) ** 2 + 1e-6) * w

@offers("tensor", "mean")
def mean(x):
    return x.mean(-1) + (x - x).sum(-1)
"""
    row = "{op: [rmsnorm, mean], dtype: f32, batch: 28, n: 33, data: inf}"
    done = run_numpy(tmp_path, source, row)
    assert done.statuses == ["pass", "fail"], done


def test_f16_steps_are_named_where_sums_cancel_or_could_overflow(tmp_path):
    source = """
@offers("tensor", "cumsum")
def cumsum(x):
    return x.cumsum(-1)

@offers("tensor", "rmsnorm")
def rmsnorm(x, w):
    wide = numpy.float32(x)
    return numpy.float16(wide / numpy.sqrt((wide * wide).mean(-1, keepdims=True) + 1e-6)) * w
"""
    rows = [
        f"{{op: {op}, dtype: f16, batch: 5, n: 1203, data: {data}}}"
        for op, data in (("cumsum", "[normal, inf, nan, huge]"), ("rmsnorm", "[large, negative]"))
    ]
    done = run_numpy(tmp_path, source, *rows)
    assert done.statuses == ["fail"] * 6, done
    assert all("working=f16" in result["findings"][0]["message"] for result in done.results), done


@pytest.mark.parametrize(
    "sums, promised, status",
    [
        ("float16", "working=f16", "pass"),
        ("float32", "working=f16 accumulator=f32", "pass"),
        ("float16", "working=f16 accumulator=f32", "fail"),
        ("float16", "accumulator=f16", "pass"),
    ],
)
def test_a_promised_accumulator_sets_the_bound_on_a_long_sum(tmp_path, sums, promised, status):
    source = f"""
@offers("tensor", "var", promises="{promised}")
def var(x):
    d = x - x.mean(-1, keepdims=True)
    return numpy.float16(numpy.float32((d * d).cumsum(-1, "{sums}")[:, -1]) / x.shape[-1])
"""
    done = run_numpy(tmp_path, source, "{op: var, dtype: f16, batch: 2, n: 20000}")
    assert done.statuses == [status], done


def test_an_attribute_arrives_as_its_table_and_its_parameter_say(tmp_path):
    (tmp_path / "shift.yaml").write_text(
        "family: tensor\noperations:\n  shift:\n    inputs: {x: n}\n    outputs: {y: n}\n"
        "    attributes: {offset: 0, twice: false}\n    formula: y = x + offset * (1 + twice)\n"
        "cases:\n  - {op: shift, dtype: f32, n: 3, offset: -2, twice: true}\n"
    )
    (tmp_path / "shift.py").write_text(
        "from assay_bridge import offers\n@offers('tensor', 'shift', framework='numpy')\n"
        "def shift(x, offset=0, twice=False):\n"
        "    return x + offset * (2 if twice is True else 1)\n"
    )
    done = run(tmp_path / "shift.yaml", "--target", tmp_path / "shift.py", *PYTHON)
    assert done.statuses == ["pass"], done


def test_the_guide_shows_the_example_files_in_under_twenty_lines():
    files = [(ROOT / "examples" / name).read_text() for name in ("l2norm.yaml", "l2norm.py")]
    assert all(f"\n{text}```" in (ROOT / "README.md").read_text() for text in files)
    assert sum(bool(line) for line in "".join(files).splitlines()) < 20
    listed = assay("list", ROOT / "examples/l2norm.yaml", "--target=cpu")
    assert "/tensor/l2norm/bf16/" in listed.stdout, listed
