import re
from pathlib import Path

import pytest
from harness import SANITIZED, assay, plugin, run, write_table

PYTHON = ("--python", "/usr/bin/python3")


def product(**keys):
    return "{op: gemm, " + ", ".join(f"{key}: {value}" for key, value in keys.items()) + "}"


def check(tmp_path, target, *rows, options=()):
    table = write_table(tmp_path, "matmul", *rows)
    return run(table, "--target", target, "--no-shrink", *options)


def styled(style):
    return f"{plugin('gemm_styles')}:style={style}"


def finding(done):
    assert done.code == 1, done
    return done.having("fail")[0]["findings"][0]


def test_cpu_passes_the_smoke_tier():
    done = run("matmul", "--target", "cpu", "--tier", "smoke")
    assert done.code == 0 and set(done.statuses) == {"pass"}, done
    assert len({result["id"].split("/")[3] for result in done.results}) == 9


@pytest.mark.skipif(SANITIZED, reason="Python cannot load a sanitized worker")
def test_numpy_passes_the_smoke_tier():
    done = run("matmul", "--target", "numpy", "--tier", "smoke", *PYTHON)
    assert done.code == 0 and len(done.having("pass")) > 40, done


DATA = "[exact, ones, nan, subnormal, sparse, normal]"


@pytest.mark.parametrize(
    "style, dtypes, promises",
    [
        ("plain", "[f16, bf16, f32, e4m3, e5m2]", []),
        ("truncating", "[f16, bf16, f32]", []),
        ("split", "[f16, f32]", []),
        ("14-bits", "[e4m3, e5m2]", []),
        ("tf32", "f32", ["working=tf32"]),
        ("bf16-operands", "[f16, f32]", ["working=bf16", "accumulator=f32"]),
        ("f16-sums", "[f16, e4m3]", ["accumulator=f16"]),
        ("f16-sums", "f32", ["working=f16"]),
    ],
)
def test_honest_arithmetic_is_not_accused(tmp_path, style, dtypes, promises):
    done = check(
        tmp_path,
        styled(style),
        product(dtype=dtypes, m=7, n=5, k="[1, 9, 600]", data=DATA),
        product(dtype=dtypes, m=2, n=1, k=17011, data="[exact, sparse]"),
        product(dtype=dtypes, m=5, n=3, k=70, alpha="[0.3, -2]", beta="[0.5, 1e3]", data=DATA),
        options=[word for promise in promises for word in ("--promise", promise)],
    )
    assert done.code == 0, done
    assert all(
        r["status"] == "pass"
        for r in done.results
        if "data=" not in r["id"] and "alpha=0.3" not in r["id"]
    )


@pytest.mark.parametrize(
    "style, row, promise",
    [
        ("tf32", product(dtype="f32", m=3, n=3, k=20011, data="sparse"), "working=tf32"),
        ("bf16-operands", product(dtype="f32", m=9, n=9, k=64, data="normal"), "working=bf16 acc"),
        ("f16-sums", product(dtype="f16", m=9, n=9, k=600), "working=f16"),
    ],
)
def test_narrow_arithmetic_is_named(tmp_path, style, row, promise):
    found = finding(check(tmp_path, styled(style), row))
    assert found["kind"] == "narrow-arithmetic" and promise in found["message"]


def test_a_product_may_be_rounded_before_the_old_output_is_added(tmp_path):
    row = product(dtype="[f16, bf16]", m=16, n=40, k=304, alpha=2, beta=1, data="[exact, normal]")
    assert check(tmp_path, styled("adds-last"), row).statuses == ["pass"] * 4
    assert check(tmp_path, styled("f16-sums"), row).statuses[0] == "fail"


def test_only_fp8_may_sum_in_14_bits(tmp_path):
    assert check(tmp_path, styled("14-bits"), product(dtype="bf16", m=9, n=9, k=600)).code == 1
    row = product(dtype="e4m3", m=9, n=9, k=600, data="normal")
    promised = check(tmp_path, styled("14-bits"), row, options=("--promise", "accumulator=f32"))
    assert promised.code == 1, promised


@pytest.mark.parametrize("data", ["exact", "normal"])
def test_one_wrong_output_among_many_is_found(tmp_path, data):
    row = product(dtype="f32", batch=2, m=70, n=300, k=3, data=data)
    found = finding(check(tmp_path, styled("one-wrong"), row))
    assert found["message"].startswith("out[1, 69, 297] is wrong")
    assert found["share"] == pytest.approx(1 / 42000)


def test_rows_longer_than_one_read_are_checked_to_the_end(tmp_path):
    found = finding(
        check(tmp_path, styled("one-wrong"), product(dtype="f32", m=1, n="2^22+9", k=0))
    )
    assert found["message"].startswith("out[0, 4194310] is wrong")


def test_a_dropped_tail_is_measured_and_shrunk(tmp_path):
    table = write_table(tmp_path, "matmul", product(dtype="bf16", m=40, n=9, k=2059, a_pitch=2100))
    done = run(table, "--target", "planted:fault=gemm-drops-k-tail")
    assert (finding(done)["kind"], finding(done)["error"]) == ("dropped-tail", 11)
    assert "m: 1, n: 1, k: 10" in done.results[0]["shrunk"]


def test_a_dropped_tail_is_named_whatever_the_data(tmp_path):
    row = product(dtype="bf16", m=40, n="[3, 29]", k=1039, beta="[0, 1]", data="[exact, sparse]")
    assert check(tmp_path, "planted:fault=gemm-drops-k-tail", row).kinds == {"dropped-tail"}


def test_a_lost_split_is_not_taken_for_a_tail_or_for_narrow_arithmetic(tmp_path):
    row = product(dtype="f32", m=9, n=9, k=4099, data="[exact, normal]")
    done = check(tmp_path, "planted:fault=gemm-loses-split", row)
    assert done.statuses == ["fail", "fail"] and done.kinds == {"wrong-value"}


def test_a_stray_read_of_nan_is_not_taken_for_overflow(tmp_path):
    row = product(dtype="f32", m=6, n=2, k=573, b_pitch=8)
    found = finding(check(tmp_path, "planted:fault=gemm-ignores-pitch", row))
    assert found["kind"] == "wrong-value" and "between their rows" in found["message"]


def test_the_finding_for_cublaslt_hides_no_other_wrong_product(tmp_path):
    text = (Path(__file__).parents[2] / "known/cublaslt.yaml").read_text()
    known = tmp_path / "known.yaml"
    known.write_text(re.sub(r" +(version: \"|witness: ).*\n", "", text))

    def is_covered(fault, **keys):
        target = f"cublaslt=planted:fault={fault}"
        done = check(tmp_path, target, product(**keys), options=("--known", known))
        assert done.statuses == ["fail"], done
        return done.code == 0

    long = {"m": 8, "n": 8, "k": 11528}
    assert is_covered("gemm-drops-k-tail", dtype="f16", **long)
    assert is_covered("gemm-drops-k-tail", dtype="f16", shapes=60)
    assert not is_covered("gemm-drops-k-tail", dtype="f32", **long)
    assert not is_covered("gemm-drops-k-tail", dtype="f16", m=8, n=8, k=1032)
    assert not is_covered("gemm-narrow-accumulator", dtype="f16", **long)
    assert not is_covered("gemm-ignores-pitch", dtype="f16", shapes=60)


def test_a_bound_that_would_accept_zeros_is_no_pass(tmp_path):
    done = check(tmp_path, "cpu", product(dtype="e4m3", m=4, n=4, k=20000, data="normal"))
    assert done.statuses == ["skip"] and "would accept zeros" in done.results[0]["reason"]


def test_a_promised_model_demands_its_bits(tmp_path):
    promise = ("--promise", "model=hopper-mma")
    row = product(dtype="f16", out_dtype="f32", m=40, n=40, k=64, data="[normal, patterns]")
    done = check(tmp_path, "cpu", row, options=promise)
    assert done.statuses == ["fail", "fail"] and done.kinds == {"off-model"}
    assert check(tmp_path, "cpu", row).statuses == ["pass", "skip"]


def test_a_slice_goes_on_past_a_failure_and_names_a_row_that_fails_alone(tmp_path):
    target = "planted:fault=gemm-drops-k-tail"
    done = check(tmp_path, target, product(dtype="f32", shapes=40))
    assert "of 40 that the target took" in done.results[0]["notes"]["shapes"]
    assert check(tmp_path, target, finding(done)["input"]).kinds == {finding(done)["kind"]}


def test_bench_counts_operations(tmp_path):
    table = write_table(tmp_path, "matmul", product(dtype="f32", batch=2, m=8, n=16, k=32))
    done = run(table, "--target", "cpu", "--repeats", 1, command="bench")
    assert done.code == 0 and "FLOP/s" in done.stdout and "cliff" not in done.stdout
    assert done.results[0]["timing"]["items"] == 2 * 2 * 8 * 16 * 32


@pytest.mark.parametrize(
    "keys, message",
    [
        ("dtype: f32, m: 2, n: 2", "needs m, n and k"),
        ("dtype: u8, m: 2, n: 2, k: 2", "only integer operands are i8"),
        ("dtype: f32, m: 2, n: 2, k: 5, a_pitch: 4", "a_pitch must be at least 5"),
        ("dtype: f32, m: 2, n: 2, k: 2, out_dtype: f16", "no output of f16"),
        ("dtype: f16, m: 2, n: 2, k: 2, scales: row", "only FP8"),
        ("dtype: f16, m: 2, n: 2, k: 2, broadcast: a", "need `batch`"),
        ("dtype: f16, m: 2, n: 2, k: 2, alpha: nan", "alpha is 0, or"),
        ("dtype: i8, m: 2, n: 2, k: 2, beta: 0.5", "whole number"),
        ("dtype: f16, shapes: 9, k: 2", "draws k itself"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(tmp_path, keys, message):
    done = assay("run", write_table(tmp_path, "matmul", f"{{op: gemm, {keys}}}"), "--target", "cpu")
    assert done.returncode == 2 and "table.yaml:3" in done.stderr and message in done.stderr


def test_extents_that_overflow_are_skipped(tmp_path):
    done = check(
        tmp_path,
        "cpu",
        product(dtype="f32", batch="2^62", m="2^62", n="2^62", k="[0, 2^62]"),
        product(dtype="e4m3", m=0, n=0, k="2^61", scales="[none, block]"),
        product(dtype="f32", batch="2^30", m="2^29", n=0, k=0),
    )
    assert done.statuses == ["skip", "skip", "pass", "pass", "pass"], done
