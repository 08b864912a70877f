"""The cmath family, through `assay run`."""

import re

import pytest
import yaml
from harness import ROOT, SANITIZED, assay, has_target, plugin, run, write_table

TIER = "smoke" if SANITIZED else "standard"

# fault: the function that it spoils, and how that must show
PLANTED = {
    "plain-modulus": ("abs", "spurious-overflow"),
    "textbook-division": ("div", "wrong-special-value"),
    "exp-then-cosine": ("exp", "spurious-overflow"),
    "log-of-modulus": ("log", "inaccurate"),
    "polar-sqrt": ("sqrt", "inaccurate"),
    "asinh-by-log": ("asinh", "inaccurate"),
    "atanh-by-log": ("atanh", "inaccurate"),
    "tanh-near-poles": ("tanh", "inaccurate"),
    "cut-by-comparison": ("sqrt", "wrong-zero-sign"),
    "nan-unless-finite": ("acosh", "wrong-special-value"),
    "positive-zeros": ("cosh", "wrong-zero-sign"),
    "complex-flush-results": ("sin", "flushed-subnormal"),
    "complex-flush-inputs": ("log", "flushed-subnormal"),
}


def dtypes_failing(done, op, kind):
    return {
        result["id"].split("/")[3]
        for result in done.results
        if result["id"].split("/")[2] == op
        and any(found["kind"] == kind for found in result.get("findings", []))
    }


def run_quirk(folder, row, options):
    table = write_table(folder, "cmath", row)
    return run(table, "--target", f"{plugin('complex_quirks')}:{options}")


@pytest.mark.parametrize(("target", "tier"), [("libm", TIER), ("cpu", "smoke")])
def test_sound_targets_pass_with_no_known_findings(target, tier):
    done = run("cmath", "--target", target, "--tier", tier, "--seed", 7)
    assert done.code == 0, done
    assert len(done.having("pass")) > 200
    dense = [result for result in done.having("skip") if "'layout'" not in result["reason"]]
    assert {result["id"].split("/")[2] for result in dense} <= {"rect", "mul", "div"}


@pytest.mark.skipif(SANITIZED, reason="so many runs of one sweep are slow")
@pytest.mark.parametrize("fault", PLANTED)
def test_sweep_catches_planted_fault(fault):
    op, kind = PLANTED[fault]
    done = run("cmath-sweep", "--target", f"planted:fault={fault}", "--filter", f"*/cmath/{op}/*")
    assert done.code == 1, done
    assert dtypes_failing(done, op, kind) == {"c64", "c128"}, done


def skip_unless_version(done, start):
    if not done.header["targets"][0]["version"].startswith(start):
        pytest.skip("the known findings are for another version")


@pytest.mark.skipif(not has_target("libcudacxx-host"), reason="needs the CUDA toolkit")
@pytest.mark.parametrize("library", ["libcudacxx", "thrust"])
def test_known_findings_cover_the_host_libraries(library):
    target = f"{library}-host"
    done = run("cmath", "--target", target, "--tier", "smoke", "--known", "bundled", "--seed", 11)
    skip_unless_version(done, "3.0.")
    assert done.code == 0, done
    assert done.having("fail")


@pytest.mark.skipif(not has_target("libcudacxx-host"), reason="needs the CUDA toolkit")
@pytest.mark.parametrize("library", ["libcudacxx", "thrust"])
def test_known_findings_leave_a_users_rows_alone(tmp_path, library):
    rows = [
        "{op: sqrt, dtype: c64, values: [2+1i], ulp: 0.01}",
        "{op: log, dtype: c64, values: [1e-45+1e-45i]}",
        "{op: log, dtype: c128, region: ordinary, samples: 256, ulp: 0.5}",
    ]
    table = write_table(tmp_path, "cmath", *rows)
    done = run(table, "--target", f"{library}-host", "--known", "bundled")
    assert (done.code, done.statuses) == (1, ["fail"] * 3), done
    assert not any("known" in result for result in done.results)


def first_release(versions):
    return [int(part) for part in re.search(r"(\d+)\.(\d+)", versions).groups()]


@pytest.mark.parametrize(
    ("library", "target", "version"),
    [
        ("libcudacxx", "libcudacxx-host", "3.0."),
        ("thrust", "thrust-host", "3.0."),
        ("libm", "libm", "2.36"),
    ],
)
def test_witnesses_still_fail(library, target, version):
    if not has_target(target):
        pytest.skip("needs the CUDA toolkit")
    rows = yaml.safe_load((ROOT / "known" / f"{library}.yaml").read_text())["findings"]
    witnesses = {
        row["witness"]
        for row in rows
        if row.get("witness", "").startswith(f"{target}/cmath/")
        and first_release(row.get("version", "0.0")) <= first_release(version)
    }
    filters = [word for witness in witnesses for word in ("--filter", witness)]
    done = run("cmath", "--target", target, "--tier", "full", "--known", "bundled", *filters)
    skip_unless_version(done, version)
    assert done.code == 0, done
    assert {result["id"] for result in done.having("fail")} == witnesses


def test_metrics_describe_the_errors(tmp_path):
    row = "{op: [log, atanh], dtype: [c64, c128], region: unit-circle, samples: 4096, ulp: 10}"
    done = run(write_table(tmp_path, "cmath", row), "--target", "libm")
    assert done.statuses == ["pass"] * 4, done
    assert done.results[0]["id"] == "libm/cmath/log/c64/region=unit-circle/samples=4096"
    for result in done.results:
        _, _, op, dtype, *_ = result["id"].split("/")
        metrics = result["metrics"]
        assert sum(metrics["ulp_histogram"]) == 4096
        assert len(metrics["error_map"]) == 256
        assert min(metrics["error_map"]) == -1
        assert max(metrics["error_map"]) == pytest.approx(10 * metrics["ulp"] + 0.5, abs=0.5)
        assert 0.5 < metrics["ulp_norm"] <= metrics["ulp"]
        worst = result["notes"]["worst_input"]
        again = assay("eval", op, "--dtype", dtype, "--target", "libm", input=worst)
        assert max(map(float, again.stdout.split()[4:])) == pytest.approx(metrics["ulp"], rel=1e-5)


def test_a_finding_is_a_bug_report(tmp_path):
    table = write_table(tmp_path, "cmath", "{op: sqrt, dtype: c64, values: [-4+0i, -1-0i]}")
    (result,) = run(table, "--target", "planted:fault=cut-by-comparison").results
    (found,) = result["findings"]
    assert (found["input"], found["got"], found["want"]) == ("-1-0i", "0+1i", "0-1i")
    assert (found["kind"], found["error"], found["share"]) == ("inaccurate", 2**24, 0.5)


def test_inputs_follow_the_seed_and_not_the_threads(tmp_path):
    table = write_table(tmp_path, "cmath", "{op: conj, dtype: c128, region: mixed, samples: 9000}")

    def digest(seed, threads):
        done = run(table, "--target", "libm", "--seed", seed, env={"OMP_NUM_THREADS": threads})
        return done.results[0]["digest"]

    assert digest(1, "1") == digest(1, "3") != digest(2, "1")


TINY = "{op: sin, dtype: c64, values: [1e-20+1e-20i]}"
SUBNORMAL = "{op: conj, dtype: c64, region: subnormal}"
RECT = "{op: rect, dtype: c64, region: numba-basic, numba_ulps: 1}"


@pytest.mark.parametrize(
    ("row", "options", "kinds"),
    [
        (SUBNORMAL, "quirk=flush", {"flushed-subnormal"}),
        (SUBNORMAL, "quirk=flush,promise=subnormals=flush", set()),
        (TINY, "quirk=last-off", set()),
        (TINY, "quirk=last-off,promise=ulp=0.6", {"inaccurate"}),
        (TINY.replace("}", ", ulp: 0.6}"), "quirk=last-off,promise=ulp=5", {"inaccurate"}),
        (RECT, "quirk=none", set()),
        (RECT, "quirk=none,promise=rect=python", {"wrong-special-value"}),
        (TINY, "quirk=flicker", set()),
        (TINY, "quirk=flicker,promise=deterministic=yes", {"nondeterministic"}),
        ("{op: conj, dtype: c64, values: [nan+nani]}", "quirk=skip-nan", {"unwritten"}),
        ("{op: conj, dtype: c64, samples: 7, size: 2^20+1}", "quirk=none", set()),
        ("{op: conj, dtype: c64, samples: 7, size: 2^20+1}", "quirk=last-off", {"inaccurate"}),
    ],
)
def test_promises_repeats_and_copies(tmp_path, row, options, kinds):
    done = run_quirk(tmp_path, row, options)
    assert (done.code, done.kinds) == (1 if kinds else 0, kinds), done


def test_unspecified_points_alone_are_a_skip(tmp_path):
    table = write_table(tmp_path, "cmath", "{op: div, dtype: c64, values: [1e30+0i, 1e30+1i]}")
    assert run(table, "--target", "libm").statuses == ["skip"]
    assert run(table, "--target", "cpu").statuses == ["pass"]


def test_expect_takes_each_form_of_result(tmp_path):
    rows = [
        "{op: polar, dtype: c64, values: [2+0i], expect: [2, 0]}",
        "{op: rect, dtype: c128, values: [2, 0], expect: [2+0i]}",
        "{op: isnan, dtype: c64, values: [nan+0i, 1+0i], expect: [1, 0]}",
        "{op: pow, dtype: c128, values: [0+1i, 2+0i], expect: [-1+0i]}",
        "{op: sqrt, dtype: c64, values: [-inf+nani], expect: [nan-infi]}",
    ]
    assert run(write_table(tmp_path, "cmath", *rows), "--target", "cpu").statuses == ["pass"] * 5


@pytest.mark.parametrize(
    ("row", "hint"),
    [
        ("{op: sqrt, dtype: f32}", "c64 or c128"),
        ("{op: sqrt, dtype: c64, region: unit-cirlce}", "unit-circle"),
        ("{op: sqrt, dtype: c64, samples: 0}", "from 1 to"),
        ("{op: sqrt, dtype: c64, ulp: -1}", "from 0 to"),
        ("{op: sqrt, dtype: c64, ulp: nan}", "from 0 to"),
        ("{op: sqrt, dtype: c64, values: []}", "empty"),
        ("{op: sqrt, dtype: c64, values: [1, 2], size: 1}", "from 2 to"),
        ("{op: sqrt, dtype: c64, values: [1], region: wide}", "remove one"),
        ("{op: sqrt, dtype: c64, values: [1e39]}", "does not fit"),
        ("{op: mul, dtype: c64, values: [1, 2, 3]}", "pairs"),
        ("{op: sqrt, dtype: c64, expect: [1]}", "needs values"),
        ("{op: sqrt, dtype: c64, values: [1, 4], expect: [1]}", "give 2"),
        ("{op: sqrt, dtype: c64, values: [-4-0i], expect: [0+2i]}", "is 0-2i"),
        ("{op: sqrt, dtype: c64, values: [4-0i], expect: [2+0i]}", "is 2-0i"),
    ],
)
def test_bad_rows_are_explained(tmp_path, row, hint):
    done = assay("run", write_table(tmp_path, "cmath", row), "--target", "libm")
    assert done.returncode == 2
    assert hint in done.stderr
    assert "table.yaml:3" in done.stderr
