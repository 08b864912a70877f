"""The arithmetic that `cpu` shares with `native`."""

import math
import re
import subprocess
import sys

import pytest
from complex_kernels import BOUND, method_rows, region_rows
from harness import ROOT, SANITIZED, assay, run, write_table

SOURCES = ROOT / "kernels/reference/native/cmath"
WORST_KNOWN = re.compile(
    r"Worst known (c\d+): ([\d.]+) ULP at (.+?)(?= \* Worst| \*/)(?=.*?CMATH_INLINE \S+ (\w+)\()",
    re.DOTALL,
)


def evaluate(function, dtype, point):
    """The target's two parts."""
    done = assay("eval", function, "--dtype", dtype, "--target", "cpu", input=point + "\n")
    return [float.fromhex(part) for part in done.stdout.split()[2:4]]


def test_constants_are_what_their_script_prints():
    printed = subprocess.check_output([sys.executable, SOURCES / "make_constants.py"], text=True)
    assert printed == (SOURCES / "constants.hpp").read_text()


def test_error_bounds_hold_where_the_method_changes(tmp_path):
    done = run(write_table(tmp_path, "cmath", *method_rows()), "--target", "cpu")
    assert done.code == 0 and set(done.statuses) == {"pass"}, done


def test_error_bounds_hold_over_the_whole_range(tmp_path):
    rows = region_rows("ordinary, mixed", 64 if SANITIZED else 1024)
    done = run(write_table(tmp_path, "cmath", *rows), "--target", "cpu")
    assert done.code == 0 and set(done.statuses) == {"pass"}, done


def test_stored_worst_inputs_are_misrounded_but_within_the_bounds():
    done = run("cmath-worst", "--target", "cpu")
    assert done.code == 0 and done.results, done
    for result in done.results:
        dtype = result["id"].split("/")[3]
        assert 0.5 < result["metrics"]["ulp"] <= BOUND[dtype], result["id"]


def test_comments_give_the_true_error_at_each_worst_input(tmp_path):
    stated, rows = {}, []
    for header in SOURCES.glob("*.hpp"):
        for dtype, error, point, op in WORST_KNOWN.findall(header.read_text()):
            stated[op, dtype] = float(error)
            values = " ".join(point.replace("*", "").split())
            rows.append(f"{{op: {op}, dtype: {dtype}, values: [{values}]}}")
    done = run(write_table(tmp_path, "cmath", *rows), "--target", "cpu")
    measured = {tuple(r["id"].split("/")[2:4]): r["metrics"]["ulp"] for r in done.results}
    assert len(stated) == 34
    assert measured == pytest.approx(stated, abs=1e-4)


@pytest.mark.parametrize("dtype", ["c64", "c128"])
@pytest.mark.parametrize(
    "function, point, size",
    [
        ("mul", "inf inf 1 0", math.inf),
        ("mul", "inf nan 0 2", math.inf),
        ("div", "1 0 0 0", math.inf),
        ("div", "inf nan 1 2", math.inf),
        ("div", "3e38 3e38 inf inf", 0),
        ("pow", "0 0 2 0", 0),
        ("pow", "0 0 0 0", 1),
        ("pow", "2 0 1e30 0", math.inf),
        ("log_base", "2 0 1 0", math.inf),
        ("log_base", "2 0 0 0", 0),
        ("rect", "-inf 0", math.inf),
        ("rect", "0 inf", 0),
    ],
)
def test_special_values_that_the_family_leaves_unjudged(function, dtype, point, size):
    assert math.hypot(*evaluate(function, dtype, point)) == size


@pytest.mark.parametrize("function", ["exp", "sqrt", "cosh", "tanh", "acos", "atanh"])
def test_the_sign_of_a_nan_changes_no_result(function):
    """Machines disagree on the signs of NaNs, so a result that followed one would differ too."""

    def results(nan):
        points = "".join(f"{x} {nan}\n{nan} {x}\n" for x in ("0", "inf", "-inf"))
        done = assay("eval", function, "--dtype", "c128", "--target", "cpu", input=points)
        return [line.split()[2:4] for line in done.stdout.splitlines()]

    assert results("nan") == results("-nan") != []
