"""The cast family."""

import sys

import pytest
from harness import SANITIZED, assay, run, write_table


def planted(tmp_path, fault, row, *options):
    table = write_table(tmp_path, "cast", f"{{op: convert, {row}}}")
    return run(table, "--target", f"planted:fault={fault}", "--no-shrink", *options)


def test_the_cpu_converts_every_pair():
    done = run("cast", "--target", "cpu", "--tier", "smoke" if SANITIZED else "standard")
    assert (done.code, set(done.statuses)) == (0, {"pass"}), done
    pairs = {tuple(result["id"].split("/")[3:5]) for result in done.results}
    assert len(pairs) == (14 if SANITIZED else 30)


@pytest.mark.skipif(SANITIZED, reason="Python is not built with the sanitizers")
def test_numpy_agrees_with_the_reference():
    done = run("cast", "--target", "numpy", "--python", sys.executable, "--filter", "*/size=4099")
    assert (done.code, len(done.having("pass"))) == (0, 4), done


@pytest.mark.parametrize(
    ("fault", "source", "result", "kind", "words"),
    [
        ("through-f32", "f64", "bf16", "double-rounding", "as if through f32"),
        ("through-f16", "f32", "e5m2", "double-rounding", "as if through f16"),
        ("truncates", "f16", "e4m3", "misrounded", "always toward zero"),
        ("ties-away", "f32", "f16", "misrounded", "ties go away from zero"),
        ("one-lane", "f32", "e5m2", "misrounded", "rounded the wrong way"),
        ("saturates", "f32", "e4m3", "wrong-overflow", "under overflow=nan"),
        ("flushes", "f32", "f16", "flushed-subnormal", "subnormals=flush"),
        ("infinity-to-nan", "f32", "e5m2", "wrong-special-value", "lose a NaN or an infinity"),
    ],
)
def test_a_fault_is_named(tmp_path, fault, source, result, kind, words):
    done = planted(tmp_path, f"cast-{fault}", f"dtype: {source}, out_dtype: {result}, size: 2^18")
    assert kind in done.kinds, done
    assert done.kinds == {kind} or fault == "saturates"
    assert words in done.results[0]["findings"][0]["message"]


@pytest.mark.parametrize(
    ("fault", "source", "result", "value", "kind"),
    [
        ("flushes", "f64", "f32", "0x1.8p-150", "flushed-subnormal"),
        ("flushes", "f32", "f16", "0x1.8p-25", "flushed-subnormal"),
        ("through-f32", "f64", "f16", "0x1.0000000001p-25", "double-rounding"),
    ],
)
def test_a_lone_zero_for_the_least_subnormal(tmp_path, fault, source, result, value, kind):
    row = f"dtype: {source}, out_dtype: {result}, values: [{value}]"
    assert planted(tmp_path, f"cast-{fault}", row).kinds == {kind}


def test_the_lane_of_a_fault_is_named(tmp_path):
    row = "dtype: f32, out_dtype: e4m3, values: [0x1p-10], size: 1000"
    (found,) = planted(tmp_path, "cast-one-lane", row).results[0]["findings"]
    assert found["message"].endswith("all are in lane 11 of 16")


@pytest.mark.parametrize(
    ("fault", "promise", "code"),
    [
        ("flushes", "subnormals=flush", 0),
        ("truncates", "subnormals=flush", 1),
        ("saturates", "overflow=saturate", 0),
        ("saturates", "overflow=nan", 1),
        ("saturates-nan", "overflow=saturate", 1),
    ],
)
def test_a_promise_allows_only_what_it_names(tmp_path, fault, promise, code):
    row = "dtype: f32, out_dtype: e5m2"
    assert planted(tmp_path, f"cast-{fault}", row, "--promise", promise).code == code


@pytest.mark.skipif(SANITIZED, reason="Python is not built with the sanitizers")
@pytest.mark.parametrize(("beyond", "code"), [("65504", 0), ("inf", 0), ("nan", 0), ("65472", 1)])
def test_without_a_promise_any_usual_overflow_passes(tmp_path, beyond, code):
    adapter = tmp_path / "mine.py"
    adapter.write_text(
        "from numpy import copysign, float16, inf, isinf, nan, where\n"
        "from assay_bridge import offers\n"
        "@offers('cast', 'convert', framework='numpy')\n"
        "def convert(x, out_dtype):\n"
        "    y = x.astype(float16)\n"
        f"    return where(isinf(y), copysign({beyond}, y), y).astype(float16)\n"
    )
    table = write_table(tmp_path, "cast", "{op: convert, dtype: f32, out_dtype: f16, size: 2^16}")
    done = run(table, "--target", adapter, "--python", sys.executable, "--no-shrink")
    assert done.code == code, done


def test_a_failure_shrinks(tmp_path):
    row = "{op: convert, dtype: f32, out_dtype: f16, size: 5000, stride: 3, offset: 1}"
    done = run(write_table(tmp_path, "cast", row), "--target", "planted:fault=cast-truncates")
    shrunk = done.results[0]["shrunk"]
    assert "stride" not in shrunk and "offset" not in shrunk and "5000" not in shrunk


@pytest.mark.parametrize(
    ("row", "hint"),
    [
        ("dtype: f32", "needs out_dtype"),
        ("dtype: i32, out_dtype: f16", "needs a float dtype"),
        ("dtype: f32, out_dtype: f32", "no conversion"),
        ("dtype: f32, out_dtype: f16, data: exhaustive, size: 5", "remove one"),
        ("dtype: f32, out_dtype: e4m3, values: [17], expect: [18]", "17 rounds to 16"),
        ("dtype: f32, out_dtype: f16, stride: 0", "stride"),
    ],
)
def test_bad_rows_are_explained(tmp_path, row, hint):
    done = assay("run", write_table(tmp_path, "cast", f"{{op: convert, {row}}}"), "--target", "cpu")
    assert done.returncode == 2
    assert "table.yaml:3" in done.stderr and hint in done.stderr
