"""Operations that tables define by formulas."""

import re
import shlex
import subprocess
import sys

import pytest
from harness import ROOT, SANITIZED, assay, plugin, run, write_table

GATED_NORM = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/tensor.md").read_text(), re.S)[1]
needs_python = pytest.mark.skipif(SANITIZED, reason="an interpreter cannot load the ASan worker")


def gated(folder, *rows, source=GATED_NORM):
    path = folder / "gated_norm.yaml"
    path.write_text(source + ("cases:\n" if rows else "") + "".join(f"  - {r}\n" for r in rows))
    return path


def gated_row(keys):
    return f"{{op: gated_norm, dtype: f32, {keys}}}"


def target(options=""):
    return f"--target={plugin('gated_norm')}{':' if options else ''}{options}"


def defined(folder, definition, *rows):
    path = folder / "mine.yaml"
    cases = f"cases: [{', '.join(rows)}]\n" if rows else ""
    path.write_text(f"family: tensor\noperations:\n  mine: {{{definition}}}\n{cases}")
    return path


def adapt(folder, table, source, *arguments, dtypes="f32"):
    (folder / "mine.py").write_text(
        "import numpy as np\nfrom assay_bridge import offers\nnp.seterr(all='ignore')\n"
        f"@offers('tensor', 'mine', dtypes='{dtypes}', framework='numpy', strides='any')\n{source}"
    )
    return run(table, "--target", folder / "mine.py", "--python", sys.executable, *arguments)


def test_an_honest_plugin_passes_the_default_sweep(tmp_path):
    done = run(gated(tmp_path), target(), "--filter=*/f32/*")
    assert done.code == 0 and not done.having("skip"), done
    ids = " ".join(result["id"] for result in done.results)
    for part in ("n=4097", "n=50257", "batch=65539", "eps=", "layout=", "in_place", "data=masked"):
        assert part in ids
    assert 0 < max(result["metrics"]["bound_used"] for result in done.results) < 1


@pytest.mark.parametrize(
    "options, keys, kind",
    [
        ("slip=eps", "batch: 3, n: 5, eps: [1e-6, 0.5]", "wrong-value"),
        ("slip=scratch", "batch: 3, n: 5, in_place: [false, true]", "wrong-value"),
        ("slip=strides", "batch: 3, n: 5, layout: pitched, only: [y, gate]", "wrong-value"),
        ("slip=tail", "n: [20000, 200001]", "wrong-value"),
        ("slip=order,promise=batch_invariant=yes", "batch: [1, 20], n: 999", "batch-dependent"),
    ],
)
def test_a_slip_fails_only_the_case_that_shows_it(tmp_path, options, keys, kind):
    done = run(gated(tmp_path, gated_row(keys)), target(options), "--no-shrink")
    assert (done.statuses, done.kinds) == (["pass", "fail"], {kind}), done


def test_an_element_lost_from_a_long_row_takes_planting(tmp_path):
    done = run(gated(tmp_path, gated_row("n: 200001")), target("slip=tail"), "--no-shrink")
    assert "planted" in done.results[0]["findings"][0]["input"], done


def test_dependence_on_the_batch_is_only_noted_without_the_promise(tmp_path):
    table = gated(tmp_path, gated_row("batch: 2, n: 9999"))
    done = run(table, target("slip=order"))
    assert done.code == 0 and "batch" in done.results[0]["notes"], done
    assert "batch" not in run(table, target()).results[0].get("notes", {})


def test_narrow_arithmetic_is_named_with_the_promise_that_accepts_it(tmp_path):
    table = gated(tmp_path, gated_row("batch: 64, n: 3"))
    done = run(table, target("slip=narrow"), "--no-shrink")
    assert done.kinds == {"narrow-arithmetic"}, done
    found = done.results[0]["findings"][0]
    assert re.match(r"y\[\d+, \d\] .* to .* allowance is for `.+` on line \d", found["message"])
    assert 0 < abs(float(found["got"]) / float(found["want"]) - 1) < 2**-8
    promise = re.search(r"working=\w+", found["message"])[0]
    assert run(table, target("slip=narrow"), "--promise", promise).code == 0


def test_an_error_far_below_a_narrow_rounding_is_not_put_down_to_one(tmp_path):
    table = gated(tmp_path, gated_row("batch: 3, n: 5, eps: 2e-6"))
    assert run(table, target("slip=eps"), "--no-shrink").kinds == {"wrong-value"}


def test_a_bound_that_means_nothing_is_a_skip_until_depth_tightens_it(tmp_path):
    table = write_table(tmp_path, "tensor", "{op: var, dtype: f32, n: 30000}")
    done = run(table, "--target=cpu", "--promise=working=bf16")
    assert done.code != 0 and done.results[0]["reason"].startswith("too loose"), done
    done = run(table, "--target=cpu", "--promise=working=bf16", "--promise=depth=8")
    assert done.statuses == ["pass"], done


def test_a_failure_shrinks_replays_and_can_be_known(tmp_path):
    table = gated(tmp_path, gated_row("batch: 4x5, n: 300, eps: 0.5, layout: pitched, offset: 1"))
    known = tmp_path / "known.yaml"
    failure = run(table, target("slip=eps"), "--write-known", known).results[0]
    assert re.fullmatch(r".*batch: 1, n: 1, eps: 0.5, values: \[\S+\]}", failure["shrunk"])
    again = subprocess.run(shlex.split(failure["replay"]), capture_output=True, text=True)
    assert again.returncode == 1 and failure["findings"][0]["got"] in again.stdout
    assert run(table, target("slip=eps"), "--known", known).code == 0
    assert run(gated(tmp_path, failure["shrunk"]), target("slip=eps")).statuses == ["fail"]


def test_a_run_is_not_resumed_under_another_formula(tmp_path):
    row, out = gated_row("n: [3, 4]"), tmp_path / "out"
    assert run(gated(tmp_path, row), target(), out=out).code == 0
    assert run(gated(tmp_path, row), target(), "--resume", out=out).code == 0
    changed = gated(tmp_path, row, source=GATED_NORM.replace("* w", "+ w"))
    done = run(changed, target(), "--resume", out=out)
    assert done.code == 2 and "cannot resume" in done.stderr


def test_bench_takes_only_the_timed_part_of_the_default_sweep(tmp_path):
    table = gated(tmp_path, "{op: gated_norm, dtype: f32}")
    done = run(table, target(), "--repeats=1", command="bench")
    assert done.statuses == ["pass"], done
    assert done.results[0]["timing"]["bytes"] == (3 * 16 + 1) * 4096 * 4


def test_the_full_tier_passes_32_bits(tmp_path):
    listed = assay("list", gated(tmp_path), target(), "--tier=full").stdout
    sizes = [(int(b), int(n)) for b, n in re.findall(r"batch=(\d+)/n=(\d+)", listed)]
    assert max(sizes)[0] > 2**31 and max(n for _, n in sizes) > 2**31
    assert any(b * n > 2**32 and max(b, n) < 2**24 for b, n in sizes)


def test_an_operation_without_extents_still_has_a_sweep(tmp_path):
    table = defined(tmp_path, 'inputs: {x: 3}, outputs: {y: ""}, formula: y = sum(x)')
    assert "cpu/tensor/mine/bf16/data=nan\n" in assay("list", table, "--target=cpu").stdout


def test_empty_tensors_f64_and_given_values(tmp_path):
    rows = ["{op: softmax, dtype: f32, batch: 0, n: 3}", "{op: var, dtype: f64, n: [9, 99999]}"]
    rows.append("{op: softmax, dtype: f32, values: [-inf, 0, 88]}")
    done = run(write_table(tmp_path, "tensor", *rows), "--target=cpu")
    assert done.statuses == ["pass"] * 4, done
    assert ["reference" in result.get("notes", {}) for result in done.results] == [0, 0, 1, 0]


UNSEEN = {
    "product": (
        'inputs: {a: m k, b: k n, bias: n}, outputs: {y: m n}, formula: "y = a @ b + bias"',
        "def mine(a, b, bias): return a[:, :CUT] @ b[:CUT] + bias",
    ),
    "columns": (
        "inputs: {x: r c}, outputs: {y: r c, top: {shape: c, dtype: f64}}, "
        'formula: "y = x - mean(x, axis=0); top = max(x, axis=0)"',
        "def mine(x): return x - x[:CUT].sum(0) / np.float32(len(x)), x.max(0).astype('f8')",
    ),
    "halves": (
        'inputs: {x: "... n", keep: {shape: "... n/2", domain: mask}}, outputs: {y: "..."}, '
        'formula: "y = sum(where(keep, x[..., ::2], x[..., 1::2]))"',
        "def mine(x, k): return np.where(k, x[..., ::2], x[..., 1::2])[..., :CUT // 2].sum(-1)",
    ),
    "lookup": (
        "inputs: {table: {shape: v d, domain: positive}, "
        'at: {shape: "... s", domain: index below v}}, '
        'outputs: {y: "... s d"}, extents: {d: "multiple of 8, at most 64"}, '
        'formula: "y = sqrt(take(table, at, axis=0))"',
        "def mine(table, at): return np.sqrt(table[:CUT].take(at, 0, mode='wrap'))",
    ),
}


@needs_python
@pytest.mark.parametrize("name", UNSEEN)
def test_the_default_sweep_fits_other_operations_and_finds_a_capacity(tmp_path, name):
    definition, source = UNSEEN[name]
    table = defined(tmp_path, definition + ", dtypes: f32")
    done = adapt(tmp_path, table, source.replace("CUT", "2**16"), "--no-shrink")
    failed = [result["id"] for result in done.having("fail")]
    assert len(done.having("pass")) > 90 and len(done.having("skip")) < 10, done
    longest = [max(map(int, re.findall(r"=(\d+)", each))) for each in failed]
    assert failed and min(longest) > 2**16, done


@pytest.mark.parametrize(
    "old, new, place, words",
    [
        ("exp(-gate)", "exp(-gaet)", "9:32", "gate"),
        ("rsqrt(", "rsqr(", "10:15", "rsqrt"),
        ("      y = h", "      z = h", "", "y"),
        ('w: "n"', 'w: "m"', "10:", "broadcast"),
        ('w: "n"', "w: {shape: n, domain: postive}", "5:", "positive"),
        ('w: "n"', "w: {shape: n, dtype: c64}", "5:", "real"),
        ("eps: 1e-6", "eps: small", "7:23", "number"),
        ("eps: 1e-6", "eps: 1e-6, layout: 2", "7:29", "another name"),
        ("attributes:", "atributes:", "7:5", "attributes"),
        ("    formula:", "    extents: {n: odd}\n    formula:", "8:18", "multiple of 8"),
        ("h * rsqrt", "(" * 3000 + "h" + ")" * 3000 + " * rsqrt", "10:", "nest"),
        ("family: tensor", "family: reduce", "4", "family: tensor"),
    ],
)
def test_a_bad_definition_is_refused_with_its_place(tmp_path, old, new, place, words):
    assert old in GATED_NORM
    done = assay("list", gated(tmp_path, source=GATED_NORM.replace(old, new)), "--target=cpu")
    assert done.returncode == 2
    assert f"gated_norm.yaml:{place}" in done.stderr and words in done.stderr, done.stderr


@pytest.mark.parametrize(
    "row, words",
    [
        ("{op: softmx, dtype: f32, n: 3}", "softmax"),
        ("{op: softmax, dtype: f32, batch: 3}", "needs `n`"),
        ("{op: softmax, n: 3}", "dtype"),
        ("{op: softmax, dtype: c64, n: 3}", "real numbers"),
        ("{op: softmax, dtype: f32, n: 3, values: [1, 2]}", "3 elements"),
        ("{op: softmax, dtype: f32, batch: 2^40, n: 2^40}", "smaller extents"),
        ("{op: mean, dtype: f32, batch: 2, n: 3, in_place: true}", "one shape"),
        ("{op: swiglu, dtype: f32, n: 3, offset: 1, only: gat}", "gate"),
        ("{op: var, dtype: f32, n: 3, ddof: 0.5}", "ddof"),
        ("{op: rope, dtype: f32, s: 2, d: 7}", "nearest"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(tmp_path, row, words):
    done = assay("list", write_table(tmp_path, "tensor", row), "--target=cpu")
    assert done.returncode == 2 and "table.yaml:3" in done.stderr and words in done.stderr
