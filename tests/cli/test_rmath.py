"""The rmath family."""

import math

import pytest
from harness import SANITIZED, assay, plugin, run, write_table


def test_the_c_library_passes():
    done = run("rmath", "--target", "libm", "--tier", "smoke" if SANITIZED else "standard")
    assert done.code == 0, done
    assert len({result["id"].split("/")[2] for result in done.having("pass")}) == 24
    assert {result["id"].split("/")[3] for result in done.having("skip")} == {"f16", "bf16"}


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
        ("{op: pow, dtype: f32, values: [2, 3], expect: [9]}", "is 8"),
    ],
)
def test_bad_rows_are_explained(tmp_path, row, hint):
    done = assay("run", write_table(tmp_path, "rmath", row), "--target", "libm")
    assert done.returncode == 2
    assert hint in done.stderr
