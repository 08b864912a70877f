"""Conversions on a GPU."""

import importlib.util
import sys

import pytest
from harness import run


@pytest.mark.parametrize("target", ["native", "cudamath", "cudamath:saturate=no"])
def test_every_conversion_is_correctly_rounded(target):
    done = run("cast", "--target", target)
    assert done.code == 0, done
    assert len({tuple(result["id"].split("/")[3:5]) for result in done.having("pass")}) == 30


@pytest.mark.parametrize(
    ("framework", "kind", "pairs"),
    [
        ("torch", "double-rounding", {"f64 e4m3", "f64 e5m2", "f64 f16", "f64 bf16"}),
        ("jax", "double-rounding", {"f64 e4m3", "f64 e5m2"}),
        ("cupy", "flushed-subnormal", {"f32 f64", "f64 f32"}),
    ],
)
def test_the_sweep_finds_the_faults_of_a_framework(framework, kind, pairs):
    if importlib.util.find_spec(framework) is None:
        pytest.skip(f"{framework} is not installed")
    target = ("--target", framework, "--python", sys.executable)
    done = run("cast-sweep", *target, "--tier", "smoke", "--no-shrink")
    assert done.kinds == {kind}, done
    failed = (result["id"].replace("out_dtype=", "").split("/") for result in done.having("fail"))
    assert {" ".join(parts[3:5]) for parts in failed} == pairs
