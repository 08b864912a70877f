"""Conversions on a GPU."""

import importlib.util
import sys

import pytest
from harness import run


@pytest.mark.parametrize("target", ["native", "cudamath", "cudamath:saturate=no"])
def test_every_conversion_is_correctly_rounded(target):
    done = run("cast", "--target", target, "--known", "bundled")
    assert done.code == 0, done
    assert len({tuple(result["id"].split("/")[3:5]) for result in done.having("pass")}) == 30


@pytest.mark.skipif(importlib.util.find_spec("torch") is None, reason="torch is not installed")
def test_the_sweep_finds_that_pytorch_rounds_twice():
    done = run("cast-sweep", "--target", "torch", "--python", sys.executable, "--no-shrink")
    assert done.kinds == {"double-rounding"}, done
    assert {result["id"].split("/")[3] for result in done.having("fail")} == {"f64"}
