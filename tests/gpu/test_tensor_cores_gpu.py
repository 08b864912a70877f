"""The model of the tensor cores and `assay probe`, on the hardware that they describe."""

import importlib.util
import sys

import pytest
from harness import run

DTYPES = ("e4m3", "e5m2", "f16", "bf16", "f32")
TRAITS = ("input_format", "block", "alignment_bits", "accumulator_bits", "rounding")
WGMMA = {
    "e4m3": ["e4m3", "32", "13", "13", "toward zero"],
    "e5m2": ["e5m2", "32", "13", "13", "toward zero"],
    "f16": ["f16", "16", "25", "23", "toward zero"],
    "bf16": ["bf16", "16", "25", "23", "toward zero"],
    "f32": ["tf32", "8", "25", "23", "toward zero"],
}


def on_hopper(done):
    if done.header["targets"][0]["device"]["architecture"] != "sm_90":
        pytest.skip("the model is of sm_90")
    return done


def probe(target, dtype="*"):
    options = ("--target", target, "--python", sys.executable, "--filter", f"*/gemm/{dtype}")
    done = on_hopper(run(*options, command="probe"))
    assert done.code == 0, done
    return {result["id"].split("/")[3]: result["notes"] for result in done.having("pass")}


def test_the_model_gives_a_million_outputs_of_each_type_and_instruction():
    done = on_hopper(run("tensor-cores", "--target", "native"))
    assert set(done.statuses) == {"pass"}, done
    large = [result for result in done.results if "/k=72/" in result["id"]]
    assert {(result["id"].split("/")[3], result["promises"]["model"]) for result in large} == {
        (dtype, model) for dtype in DTYPES for model in ("hopper-mma", "hopper-wgmma")
    }


def test_one_instruction_does_not_pass_for_the_other():
    target = ("--target", "native:instruction=mma", "--promise", "model=hopper-wgmma")
    done = run("tensor-cores", *target, "--filter", "*/e4m3/m=1024/*", "--no-shrink")
    assert on_hopper(done).kinds == {"off-model"}, done


def test_the_probe_measures_the_model():
    found = probe("native:instruction=wgmma")
    assert {dtype: [notes[name] for name in TRAITS] for dtype, notes in found.items()} == WGMMA


@pytest.mark.parametrize(
    ("framework", "variable", "value", "taken_as"),
    [
        ("torch", "TORCH_ALLOW_TF32_CUBLAS_OVERRIDE", "0", "f32"),
        ("torch", "TORCH_ALLOW_TF32_CUBLAS_OVERRIDE", "1", "tf32"),
        ("jax", "JAX_DEFAULT_MATMUL_PRECISION", "default", "tf32"),
        ("jax", "JAX_DEFAULT_MATMUL_PRECISION", "highest", "f32"),
    ],
)
def test_the_probe_tells_f32_from_tf32(monkeypatch, framework, variable, value, taken_as):
    if importlib.util.find_spec(framework) is None:
        pytest.skip(f"{framework} is not installed")
    monkeypatch.setenv(variable, value)
    assert probe(framework, "f32")["f32"]["input_format"] == taken_as
