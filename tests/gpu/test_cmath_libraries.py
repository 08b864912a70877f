"""NVIDIA's complex functions on the GPU."""

import pytest
from harness import assay, run

INACCURATE_IN_LIBCUDACXX = [
    "log",
    "log10",
    "sqrt",
    "tan",
    "tanh",
    "asin",
    "acos",
    "atan",
    "asinh",
    "acosh",
    "atanh",
]


def skip_unless_cccl_3_0(done):
    if not done.header["targets"][0]["version"].startswith("3.0."):
        pytest.skip("the findings are for another version")


@pytest.mark.parametrize("target", ["libcudacxx", "thrust"])
def test_known_findings_cover_the_library(target):
    done = run("cmath", "--target", target, "--tier", "smoke", "--known", "bundled", "--seed", 5)
    skip_unless_cccl_3_0(done)
    assert done.code == 0, done
    assert len(done.having("pass")) > 100


def test_the_sweep_alone_finds_the_faults_of_libcudacxx_3_0():
    done = run("cmath-sweep", "--target", "libcudacxx", "--tier", "smoke")
    skip_unless_cccl_3_0(done)
    inaccurate = {
        tuple(result["id"].split("/")[2:4])
        for result in done.having("fail")
        if any(found["kind"] == "inaccurate" for found in result["findings"])
    }
    assert inaccurate >= {(op, t) for op in INACCURATE_IN_LIBCUDACXX for t in ("c64", "c128")}
    assert any("/abs/c128/" in result["id"] for result in done.having("fail"))


def test_eval_reaches_the_gpu():
    done = assay("eval", "sqrt", "--dtype", "c64", "--target", "thrust", -4, 0)
    assert done.stdout == "0x0p+0 0x1p+1 0x0p+0 0x1p+1 0 0\n"
