"""`assay probe`, against a plugin that imitates known arithmetic."""

import json

import pytest
from harness import SANITIZED, assay, plugin, run, write_table


def probe(options, *cases, **keywords):
    filters = [word for case in cases for word in ("--filter", f"*/{case}")]
    target = f"{plugin('imitating')}:{options}"
    return run("--target", target, *filters, command="probe", **keywords)


def traits(options, case):
    done = probe(options, case)
    assert done.code == 0, done
    return done.results[0]["notes"]


@pytest.mark.parametrize(
    ("model", "dtype", "taken_as", "block", "alignment", "accumulator"),
    [
        ("hopper-wgmma", "f16", "f16", 16, 25, 23),
        ("hopper-wgmma", "bf16", "bf16", 16, 25, 23),
        ("hopper-wgmma", "f32", "tf32", 8, 25, 23),
        ("hopper-wgmma", "e4m3", "e4m3", 32, 13, 13),
        ("hopper-wgmma", "e5m2", "e5m2", 32, 13, 13),
        ("hopper-wgmma,takes=scales", "e4m3", "e4m3", 32, 13, 13),
        ("hopper-mma", "e4m3", "e4m3", 16, 25, 23),
        ("hopper-mma,takes=narrow", "f16", "f16", 16, 25, 23),
    ],
)
def test_it_recovers_the_tensor_core_model(model, dtype, taken_as, block, alignment, accumulator):
    found = traits(f"model={model}", f"gemm/{dtype}")
    names = ("input_format", "block", "alignment_bits", "accumulator_bits", "rounding", "promotion")
    wanted = (taken_as, block, alignment, accumulator, "toward zero", "none seen")
    assert [found[name] for name in names] == list(map(str, wanted))


@pytest.mark.parametrize("case", ["gemm/f32", "sum/f32"])
@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ("lanes=1", {"input_format": "f32", "block": "1", "accumulator_bits": "23"}),
        ("lanes=1", {"subnormal_inputs": "kept", "subnormal_results": "kept"}),
        ("lanes=32", {"rounding": "nearest even", "repeatable": "yes", "batch_invariant": "yes"}),
        ("inputs=10,input_rounding=away", {"input_format": "tf32", "input_bits": "10"}),
        ("inputs=10,input_rounding=away", {"input_rounding": "nearest, ties away"}),
        ("inputs=7,input_rounding=zero", {"input_format": "bf16", "input_rounding": "toward zero"}),
        ("inputs=15", {"input_format": "unknown", "input_bits": "15"}),
        ("accumulator=52", {"accumulator_bits": "52", "rounding": "nearest even"}),
        ("accumulator=7,lanes=4", {"accumulator_bits": "7", "input_bits": "unknown"}),
        ("rounding=zero,lanes=8", {"rounding": "toward zero", "block": "1"}),
        ("rounding=up", {"rounding": "upward"}),
        ("rounding=down,lanes=2", {"rounding": "downward"}),
        ("rounding=random", {"rounding": "unknown", "repeatable": "no"}),
        ("block=4", {"block": "4", "accumulator_bits": "23", "alignment_bits": "52"}),
        ("flush=inputs", {"subnormal_inputs": "flushed", "subnormal_results": "kept"}),
        ("flush=results", {"subnormal_inputs": "kept", "subnormal_results": "flushed"}),
        ("lanes=0", {"repeatable": "yes", "batch_invariant": "no"}),
        ("lanes=-1", {"repeatable": "no", "batch_invariant": "unknown"}),
    ],
)
def test_it_finds_what_is_imitated(case, options, wanted):
    found = traits(options, case)
    assert {name: found[name] for name in wanted} == wanted


@pytest.mark.parametrize(
    ("options", "case", "name", "value"),
    [
        ("products=rounded", "gemm/f32", "products", "rounded"),
        ("lanes=4", "gemm/f32", "products", "exact"),
        ("model=hopper-wgmma,promote=128", "gemm/e4m3", "promotion", "every 128"),
        ("model=hopper-wgmma,promote=96", "gemm/e5m2", "promotion", "every 96"),
        ("model=hopper-wgmma,takes=columns", "gemm/e4m3", "batch_invariant", "yes"),
        ("takes=narrow,lanes=0", "gemm/bf16", "batch_invariant", "no"),
        ("accumulator=10", "sum/f16", "accumulator_bits", "10"),
        ("accumulator=52", "sum/f16", "accumulator_bits", "at least 29"),
        ("accumulator=52", "sum/f16", "rounding", "unknown"),
    ],
)
def test_one_trait(options, case, name, value):
    assert traits(options, case)[name] == value


@pytest.mark.parametrize(("promised", "status"), [("wgmma", "pass"), ("mma", "fail")])
def test_matmul_tells_the_models_apart(tmp_path, promised, status):
    row = "{op: gemm, dtype: [e4m3, e5m2], m: 1, n: 40, k: 4608, data: patterns}"
    target = ("--target", f"{plugin('imitating')}:model=hopper-wgmma", "--no-shrink")
    done = run(
        write_table(tmp_path, "matmul", row), *target, "--promise", f"model=hopper-{promised}"
    )
    assert done.statuses == [status, status], done


def test_the_table_has_a_column_for_each_dtype():
    lines = [line.split() for line in probe("model=hopper-wgmma", "gemm/*").stdout.splitlines()]
    assert ["imitating/probe/gemm", "e4m3", "e5m2", "f16", "bf16", "f32"] in lines
    assert ["alignment", "bits", "13", "13", "25", "25", "25"] in lines


def test_a_target_that_cannot_add_is_not_described():
    done = probe("wrong=yes", "sum/f32")
    assert (done.code, done.kinds) == (1, {"wrong-value"})
    assert "accumulator" not in done.stdout


def test_probing_nothing_is_no_pass():
    assert probe("takes=columns", "sum/*").code == 3
    assert assay("probe", "--target", "libm").returncode in (2, 3)


def test_compare_says_what_changed_whatever_the_seed(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    probe("lanes=1", "gemm/f32", "gemm/bf16", out=old)
    target = f"{plugin('imitating')}:inputs=10"
    run("probe", "--target", target, "--seed=2", "--filter=*/gemm/*f[13]*", out=new)
    done = assay("compare", old, new)
    assert done.returncode == 0
    assert "1 with changed arithmetic" in done.stdout
    assert "inputs taken as from f32 to tf32; input bits from 23 to 10" in done.stdout
    assert assay("compare", old, new, "--same-bits").returncode == 1
    assert assay("compare", old, old, "--same-bits").returncode == 0
    changes = json.loads(assay("compare", old, new, "--format=json").stdout)["changes"]
    (change,) = (change for change in changes if change["kind"] == "arithmetic")
    assert (change["old"]["input_bits"], change["new"]["input_bits"]) == ("23", "10")


@pytest.mark.skipif(SANITIZED, reason="qualifying twice is slow")
def test_a_qualification_says_so_too(tmp_path):
    def qualify(options, out, *more):
        target = f"{plugin('imitating')}:{options}"
        return assay(
            "qualify", "--target", target, "--filter=*/sum/f32*", "--out", tmp_path / out, *more
        )

    assert " 0 failed, " in qualify("accumulator=52", "old").stdout
    done = qualify("accumulator=40", "new", "--against", tmp_path / "old")
    assert "accumulator bits from 52 to 40" in done.stdout, done.stderr
