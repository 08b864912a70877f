"""The rng family on the CPU: the real cuRAND host library, a user's plugin and planted faults."""

import subprocess

import pytest
from harness import ASSAY, SANITIZED, assay, has_target, plugin, run, write_table

needs_curand = pytest.mark.skipif(not has_target("curand-host"), reason="built without cuRAND")


def filters(*patterns):
    return [word for pattern in patterns for word in ("--filter", pattern)]


def splitmix(flaw):
    return f"{plugin('own_generator')}:flaw={flaw}"


def test_cpu_passes_and_meets_the_reference():
    done = run("rng", "--target", "cpu", "--tier", "smoke" if SANITIZED else "standard")
    assert done.code == 0, done
    passed = {result["id"]: result for result in done.having("pass")}
    assert passed["cpu/rng/raw/u32"]["notes"]["reference"] == "philox"
    assert 0 < passed["cpu/rng/normal/f32"]["metrics"]["epsilons"] < 4
    assert "cpu/rng/poisson/f64/rate=10000000000/size=4" in passed


@needs_curand
def test_curand_fails_only_as_known():
    done = run("rng", "--target", "curand-host", "--known", "bundled")
    assert done.code == 0, done
    assert len({result["known"] for result in done.having("fail")}) == 5
    assert not [result["id"] for result in done.results if "fixed" in result]
    references = {result.get("notes", {}).get("reference") for result in done.having("pass")}
    assert references >= {"philox", "xorwow", "mrg32k3a", "sobol32", "scrambled-sobol64"}


@needs_curand
def test_known_offset_faults_are_matched_wherever_they_show(tmp_path):
    philox = "op: uniform, dtype: f64, generator: philox"
    sobol = "op: raw, dtype: u64, generator: scrambled-sobol64, size: 64"
    table = write_table(
        tmp_path,
        "rng",
        f"{{{philox}, offset: [4, 10, 100, 4097, 99999]}}",
        f"{{{philox}, check: [values, offset], offset: [4, 4097], size: 262142}}",
        f"{{{sobol}, offset: [2^32, 4294968000, 4294970000, 4295000000, 4300000000, 2^33, 2^40]}}",
        f"{{{sobol}, check: split, offset: 2^32-2}}",
    )
    done = run(table, "--target", "curand-host", "--known", "bundled")
    assert (done.code, set(done.statuses)) == (0, {"fail"}), done


@pytest.mark.parametrize(
    ("fault", "cases", "kind"),
    [
        ("offset-ignored", "*/raw/u32/check=offset/offset=1", "wrong-offset"),
        ("counter-halved", "*/raw/u32/check=split", "wrong-split"),
        ("seed-high-word-dropped", "*/raw/u32/check=seeds", "same-stream"),
        ("seed-joins-counter", "*/uniform/f32/check=seeds", "same-stream"),
        ("stream-follows-grid", "*/f32/check=geometry", "shape-dependent"),
        ("last-value-unwritten", "*/check=lengths", "unwritten"),
        ("value-past-end", "*/check=lengths", "out-of-bounds-write"),
        ("endpoint-leaks", "*/uniform/f32/*seed=1/*", "out-of-range"),
        ("wrong-variance", "*/normal/f32/check=statistics", "wrong-variance"),
        ("wrong-variance", "*/lognormal/f64", "wrong-value"),
        ("poisson-as-normal", "*/u32/check=statistics/rate=65", "wrong-distribution"),
    ],
)
def test_the_sweep_catches_planted_faults(fault, cases, kind):
    done = run("rng-sweep", "--target", f"planted:fault={fault}", *filters(cases))
    assert done.code == 1 and kind in done.kinds, done


@pytest.mark.skipif(SANITIZED, reason="slow, and the flawed generators meet the same checks")
def test_a_generator_of_its_own_gets_properties_and_statistics():
    done = run("rng-sweep", "--target", splitmix("none"))
    assert done.code == 0, done
    passed = " ".join(result["id"] for result in done.having("pass"))
    assert "check=successive" in passed and "check=bits" in passed
    for check in ("lengths", "repeat", "restart", "seeds", "offset", "split", "statistics"):
        assert f"check={check}" in passed
    assert "poisson/f64/check=statistics/rate=10000000000" in passed
    assert "generator=" not in passed


@pytest.mark.parametrize(
    ("flaw", "cases", "kind"),
    [
        ("narrow", "*/lognormal/f32/check=statistics", "wrong-variance"),
        ("short-period", "*/uniform/f32/check=statistics", "correlated"),
        ("stuck-bit", "*/raw/u64/check=statistics", "wrong-distribution"),
        ("word-twice", "*/raw/u64/check=statistics", "wrong-distribution"),
        ("one-short", "*/raw/u64/check=lengths", "unwritten"),
        ("32-bit-counts", "*/f64/check=statistics/rate=10000000000", "out-of-range"),
        ("32-bit-offset", "*/uniform/f32/check=offset/offset=4294967297", "wrong-offset"),
    ],
)
def test_flaws_show_without_a_reference(flaw, cases, kind):
    done = run("rng-sweep", "--target", splitmix(flaw), *filters(cases))
    assert done.code == 1 and kind in done.kinds, done


def check_own(folder, flaw, row, *more):
    table = write_table(folder, "rng", f"{{{row}}}")
    return run(table, "--target", splitmix(flaw), "--no-shrink", *more).results


def test_calls_that_repeat_fail_in_every_distribution_with_no_promise(tmp_path):
    for row in (
        "op: [raw, uniform, normal, lognormal], dtype: [u64, f32, f64], size: [3, 1025]",
        "op: poisson, dtype: f64, rate: 1000",
    ):
        row += ", check: successive"
        assert {result["status"] for result in check_own(tmp_path, "no-promises", row)} == {"pass"}
        for result in check_own(tmp_path, "last-value-again", row):
            if "/poisson/" not in result["id"]:  # One count is no evidence.
                assert result["findings"][0]["kind"] == "repeated-values", result
        for result in check_own(tmp_path, "no-advance", row):
            assert "index 0 of call 2 are those from index 0 of call 1" in str(result), result


def test_a_period_is_found_with_its_length(tmp_path):
    row = "op: uniform, dtype: f32, check: period, size: 2^18+128"
    [result] = check_own(tmp_path, "short-period", row)
    assert "index 262144 of call 1 are those from index 0 " in result["findings"][0]["message"]


def test_missing_bits_are_pointed_out_and_fail_only_if_promised(tmp_path):
    row = "op: uniform, dtype: [f32, f64], check: bits"
    single, double = check_own(tmp_path, "none", row)
    assert single["metrics"] == double["metrics"] == {"random_bits": 24}
    assert "notes" not in single and "only 24 of the 53" in double["notes"]["random_bits"]
    single, double = check_own(tmp_path, "none", row, "--promise", "random_bits=25")
    assert (single["status"], double["findings"][0]["kind"]) == ("pass", "missing-bits")


@pytest.mark.parametrize("target", ["cpu", pytest.param("curand-host", marks=needs_curand)])
def test_a_known_stream_meets_both_ends_at_once(tmp_path, target):
    table = write_table(tmp_path, "rng", "{op: uniform, dtype: f32, check: ends}")
    [result] = run(table, "--target", target, "--promise", "range=open", "--no-shrink").results
    assert "met at once" in result["notes"]["ends"] and result["findings"][0]["got"] == "1"


STREAMS = {"raw/u64"} | {
    f"{op}/{dtype}"
    for op in ("uniform", "normal", "lognormal", "poisson")
    for dtype in ("f32", "f64")
}


@pytest.mark.skipif(SANITIZED, reason="it is slow, and the planted faults take the same paths")
@pytest.mark.parametrize(
    ("flaw", "check", "kind", "streams"),
    [
        ("no-seed", "seeds", "same-stream", STREAMS),
        ("32-bit-seed", "seeds", "same-stream", STREAMS),
        ("no-offset", "offset", "wrong-offset", STREAMS),
        ("32-bit-offset", "offset", "wrong-offset", STREAMS),
        ("gap-after-call", "split", "wrong-split", STREAMS),
        ("process-id", "restart", "nondeterministic", {"raw/u64", "uniform/f32", "normal/f32"}),
    ],
)
def test_a_broken_promise_shows_in_each_distribution(flaw, check, kind, streams):
    done = run("rng-sweep", "--target", splitmix(flaw), *filters(f"*/check={check}*"))
    assert kind in done.kinds, done
    assert {"/".join(result["id"].split("/")[2:4]) for result in done.having("fail")} == streams


def restarts(tmp_path, *rows):
    return write_table(
        tmp_path, "rng", "{op: uniform, dtype: f32, check: restart, seed: [1, 2, 3]}", *rows
    )


def test_neighbouring_restarts_share_one_fresh_process(tmp_path):
    table = restarts(
        tmp_path, "{op: normal, dtype: f32}", "{op: normal, dtype: f32, check: restart}"
    )
    log = tmp_path / "processes"
    done = run(table, "--target", f"{plugin('own_generator')}:log={log}")
    assert done.statuses == 5 * ["pass"], done
    assert ["restart" in result["id"] for result in done.results] == [True] * 3 + [False, True]
    assert log.read_text().split().count("opened") == 3


def test_no_case_follows_restarts_whose_results_cannot_be_written(tmp_path):
    table = restarts(tmp_path, "{op: normal, dtype: f32}")
    log = tmp_path / "calls"
    arguments = [ASSAY, "run", table, "--target", f"{plugin('own_generator')}:log={log}"]
    with open("/dev/full", "w") as full:
        done = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 3, done.stderr
    assert set(log.read_text().split()) == {"opened", "rng.uniform"}


def test_a_stream_that_depends_on_earlier_cases_fails_each_restart(tmp_path):
    done = run(restarts(tmp_path), "--target", splitmix("keeps-first-seed"), "--explain", 1)
    assert (done.statuses, done.kinds) == (3 * ["fail"], {"nondeterministic"}), done


def test_restarts_stop_at_max_failures(tmp_path):
    done = run(restarts(tmp_path), "--target", splitmix("process-id"), "--max-failures", 1)
    assert sorted(done.statuses) == ["fail", "skip", "skip"], done


def test_restarts_keep_their_order_and_their_close_is_judged_once(tmp_path):
    table = restarts(tmp_path, "{op: raw, dtype: u32, check: restart}")
    done = run(table, "--target", splitmix("aborts-in-close"), "--explain", 1)
    assert (done.statuses, done.kinds) == (3 * ["pass"] + ["crash"], {"crash-in-close"}), done


def test_what_is_not_promised_is_skipped(tmp_path):
    row = "{op: uniform, dtype: f32, check: [statistics, repeat, seeds, split, offset], offset: 1}"
    done = run(write_table(tmp_path, "rng", row), "--target", splitmix("no-promises"))
    assert sorted(done.statuses) == ["pass"] + 4 * ["skip"], done


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        ("steps: [dimensions 2]", "wrong-status"),
        ("steps: [seed 2 -> refused]", "wrong-status"),
        ("steps: [destroy, seed 2 -> refused]", "wrong-status"),
        ("steps: [raw u32 64], same_as: [seed 1, raw u32 64]", "not-repeatable"),
        ("steps: [raw u32 64], differs_from: [seed 0, raw u32 64]", "same-stream"),
    ],
)
def test_scripts_fail_on_what_they_demand(tmp_path, keys, kind):
    done = run(
        write_table(tmp_path, "rng", f"{{op: script, dtype: i32, {keys}}}"), "--target", "cpu"
    )
    assert done.kinds == {kind}, done


@pytest.mark.parametrize(
    ("row", "hint"),
    [
        ("op: raw, dtype: f32", "raw takes u32 and u64"),
        ("op: raw, dtype: u32, generator: filox", "philox"),
        ("op: raw, dtype: u32, check: offset", "offset: 4097"),
        ("op: raw, dtype: u32, dimensions: 2", "Sobol"),
        ("op: raw, dtype: u32, check: statistics, size: 10", "from 1024"),
        ("op: raw, dtype: u32, check: ends", "use uniform ones"),
        ("op: raw, dtype: u32, check: period, generator: sobol32", "use a pseudo one"),
        ("op: normal, dtype: f32, check: bits, mean: 1e6", "leave it out"),
        ("op: normal, dtype: f32, stddev: 0", "positive"),
        ("op: lognormal, dtype: f32, stddev: 50", "wider dtype"),
        ("op: poisson, dtype: u32, rate: 1e10", "wider dtype"),
        ("op: poisson, dtype: u32, rate: nan", "op: script"),
        ("op: poisson, dtype: u32, check: seeds, rate: 0.5", "1 or more"),
        ("op: script, dtype: i32", "needs steps"),
        ("op: script, dtype: i32, steps: [sead 1]", "'seed'"),
        ("op: script, dtype: i32, steps: [raw u32]", "raw DTYPE COUNT"),
        ("op: script, dtype: i32, steps: [seed 1 -> no]", "0|105"),
        ("op: script, dtype: i32, steps: [poisson u32 4 0]", "-> refused"),
        ("op: script, dtype: i32, steps: [raw u32 4], same_as: [raw u32 5]", "same dtypes"),
    ],
)
def test_bad_rows_get_a_hint(tmp_path, row, hint):
    done = assay("list", write_table(tmp_path, "rng", f"{{{row}}}"), "--target", "cpu")
    assert done.returncode == 2 and hint in done.stderr, done.stderr
