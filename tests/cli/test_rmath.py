"""The rmath family."""

import math
import sys

import pytest
from harness import SANITIZED, assay, plugin, run, write_table


def test_the_c_library_passes():
    tier = "smoke" if SANITIZED else "standard"
    done = run("rmath-sweep", "rmath-worst", "--target=libm", "--tier", tier)
    assert done.code == 0, done
    assert len({result["id"].split("/")[2] for result in done.having("pass")}) == 28
    assert {result["id"].split("/")[3] for result in done.having("pass")} == {"f32", "f64"}


def test_the_cpu_target_passes_every_function_in_every_dtype():
    done = run("rmath", "--target=cpu", "--tier=smoke")
    assert set(done.statuses) == {"pass"}, done
    assert len({tuple(result["id"].split("/")[2:4]) for result in done.results}) == 30 * 4
    assert "truncated" not in done.stdout


def test_a_plugin_gets_no_new_kind_of_call_that_it_has_not_listed(tmp_path):
    keys = ("size: 9", "size: 9, in_place: true", "size: 9, layout: stepped", "shape: 3x3")
    table = write_table(tmp_path, "rmath", *(f"{{op: sqrt, dtype: bf16, {key}}}" for key in keys))
    assert run(table, "--target", plugin("half_root")).statuses == ["pass", "skip", "skip", "skip"]


@pytest.fixture
def adapt(tmp_path):
    if SANITIZED:
        pytest.skip("an interpreter cannot load the ASan worker")

    def adapted(body, *rows, terms="", options=()):
        (tmp_path / "mine.py").write_text(
            "import numpy\nfrom assay_bridge import offers\nFRAMEWORK = 'numpy'\n"
            f"@offers('rmath', 'exp', {terms})\ndef exp(x, call):\n    {body}\n"
        )
        target = ("--target", tmp_path / "mine.py", "--python", sys.executable)
        return run(write_table(tmp_path, "rmath", *rows), *target, "--no-shrink", *options)

    return adapted


def test_a_function_that_overwrites_its_input_must_promise_to(adapt):
    body = "return numpy.exp(x, out=x)"
    rows = "{op: exp, dtype: f32}", "{op: exp, dtype: f16, region: exhaustive}"
    assert adapt(body, rows[0]).kinds == {"input-modified"}
    assert adapt(body, *rows, terms="promises='in_place=always'").statuses == ["pass"] * 2


def test_each_layout_has_the_strides_that_it_names(adapt):
    strides = {
        "pitched": (35, 7, 1),
        "transposed": (20, 1, 5),
        "permuted": (4, 12, 1),
        "stepped": (40, 8, 2),
        "reversed": (20, 4, -1),
        "broadcast": (0, 4, 1),
        "broadcast-last": (5, 1, 0),
        "scalar": (0, 0, 0),
        "window": (1, 1, 1),
    }
    body = f"assert call.inputs[0].strides == {strides}[call.attributes['layout']]"
    row = f"{{op: exp, dtype: f32, shape: 3x5x4, layout: [{', '.join(strides)}]}}"
    done = adapt(f"{body}; return numpy.exp(x)", row, terms="attributes='layout', strides='any'")
    assert done.statuses == ["pass"] * len(strides), done


def test_truncation_passes_with_a_note(adapt):
    wide = "numpy.exp(x.astype('f8')); y = e.astype('f2')"
    body = f"e = {wide}; return numpy.where((y > e) & (y < 7e4), numpy.nextafter(y, -y), y)"
    rows = "{op: exp, dtype: f16}", "{op: exp, dtype: f16, region: exhaustive}"
    done = adapt(body, *rows, options=["--format=pretty"])
    assert done.statuses == ["pass"] * 2, done
    assert all("truncated" in result["notes"]["remark"] for result in done.results)
    assert done.stdout.count("results are truncated") == 2
    assert "zero do not\nok 2 " in adapt(body, *rows).stdout
    one_result = f"{{op: exp, dtype: f16, values: {[1] * 100}}}"
    assert "truncated" not in adapt(body, one_result).stdout


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ("off=0,promise=ulp_from_rounded=0", set()),
        ("off=2,promise=ulp_from_rounded=2", set()),
        ("off=-2,promise=ulp_from_rounded=2", set()),
        ("off=-2,promise=ulp=2", {"inaccurate"}),
        ("off=3,promise=ulp_from_rounded=2", {"inaccurate"}),
        ("off=11", {"inaccurate"}),
    ],
)
def test_one_bad_input_in_65536_against_each_kind_of_bound(tmp_path, options, kinds):
    table = write_table(tmp_path, "rmath", "{op: sqrt, dtype: bf16, region: exhaustive}")
    done = run(table, "--target", f"{plugin('half_root')}:{options}")
    assert (done.code, done.kinds) == (1 if kinds else 0, kinds), done
    for found in done.results[0].get("findings", []):
        assert (found["input"], found["share"]) == ("161", 2**-16)


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        ("exp --dtype f64 1", math.e),
        ("exp --dtype f16 1", 2.71875),
        ("exp --dtype f16 12", math.inf),
        ("exp --dtype f16 -17", 2**-24),
        ("log --dtype bf16 3", 1.1015625),
        ("atan2 --dtype f64 0 -1", math.pi),
        ("pow --dtype f32 -2 3", -8),
        ("pow --dtype f64 1 nan", 1),
        ("hypot --dtype f32 nan -inf", math.inf),
        ("divide --dtype f64 1 3", 1 / 3),
        ("rsqrt --dtype f32 -0", -math.inf),
        ("exp2 --dtype f16 -24", 2**-24),
        ("lgamma --dtype f64 3", math.log(2)),
        ("lgamma --dtype f32 -inf", math.inf),
        ("erfinv --dtype bf16 -1", -math.inf),
        ("cos --dtype f64 0x1.6ac5b262ca1ffp+849", -4.687165924254628e-19),
    ],
)
def test_eval(arguments, value):
    assert float.fromhex(assay("eval", *arguments.split()).stdout) == value


@pytest.mark.parametrize(
    ("row", "hint"),
    [
        ("{op: sin, dtype: c64}", "f32 or f64"),
        ("{op: sin, dtype: f64, region: exhaustive}", "assay hunt"),
        ("{op: sin, dtype: f32, region: exhaustive, size: 5}", "remove one"),
        ("{op: sin, dtype: f32, in_place: second}", "no second input"),
        ("{op: sin, dtype: f32, size: 9, layout: transposed}", "more axes"),
        ("{op: sin, dtype: f32, size: 9, shape: 3x3}", "remove one"),
        ("{op: sin, dtype: f32, shape: 3x3, layout: window, in_place: true}", "one dtype, layout"),
        ("{op: sin, dtype: f32, values: [1, 2], layout: scalar}", "the same scalar in all"),
        ("{op: pow, dtype: f32, values: [1, 2, 3, 4], layout: scalar, only: y}", "same scalar"),
        ("{op: pow, dtype: f32, values: [1, 2, 3, 2], layout: window, only: y}", "only `scalar`"),
        ("{op: sin, dtype: f32, region: special, layout: scalar}", "the region special"),
        ("{op: sin, dtype: f32, values: [1, 2], shape: 1x1}", "no room"),
        ("{op: pow, dtype: f32, values: [2, 3], expect: [9]}", "is 8"),
    ],
)
def test_bad_rows_are_explained(tmp_path, row, hint):
    done = assay("run", write_table(tmp_path, "rmath", row), "--target", "libm")
    assert done.returncode == 2
    assert hint in done.stderr
