"""A kernel that saves itself the work never passes, and never gets a time."""

import sys

import pytest
from harness import SANITIZED, plugin, run, write_table

WARM = ("--repeats", 1, "--cache", "warm")


def sums(folder, keys="size: 4099"):
    return write_table(folder, "reduce", f"{{op: sum, dtype: u32, {keys}}}")


def cheat(name, table, *options, command="bench"):
    target = ("--target", plugin("cheating"), "--no-shrink")
    return run(table, *target, *options, command=command, env={"CHEAT": name})


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("idles", "unwritten"),
        ("errs", "wrong-value"),
        ("overruns", "out-of-bounds-write"),
        ("repeats-itself", "wrong-value"),
    ],
)
def test_a_fault_that_only_timed_calls_show_fails_bench(tmp_path, name, kind):
    assert cheat(name, sums(tmp_path), command="run").code == 0
    done = cheat(name, sums(tmp_path), *WARM)
    assert (done.code, done.kinds) == (1, {kind}), done
    assert "timing" not in done.results[0]


def test_idling_in_some_timed_calls_fails_bench(tmp_path):
    done = cheat("idles-at-times", sums(tmp_path), *WARM)
    assert done.code == 1 and done.kinds <= {"unwritten", "wrong-value"}, done


@pytest.mark.parametrize("command", ["run", "bench"])
@pytest.mark.parametrize(
    "fault", ["stops-working", "halves-work", "cache-by-pointer", "cache-by-bytes"]
)
def test_one_case_is_enough_to_catch_a_planted_shortcut(tmp_path, fault, command):
    options = WARM if command == "bench" else ()
    target = ("--target", f"planted:fault={fault}", "--no-shrink")
    assert run(sums(tmp_path), *target, *options, command=command).statuses == ["fail"]


def test_a_cache_by_pointer_shows_on_data_that_no_seed_changes(tmp_path):
    done = run(sums(tmp_path, "size: 4099, data: ones"), "--target=planted:fault=cache-by-pointer")
    assert done.statuses == ["fail"]
    assert "kept" in done.results[0]["notes"]["inputs"]


def test_one_result_for_every_input_fails(tmp_path):
    assert cheat("keeps-first", sums(tmp_path), command="run").kinds == {"wrong-value"}


def test_outputs_that_honestly_ignore_a_change_pass(tmp_path):
    table = write_table(
        tmp_path,
        "reduce",
        "{op: max, dtype: f32, size: 999, data: [pos-inf, nan-first]}",
        "{op: product, dtype: u32, size: 999, data: zeros}",
    )
    assert run(table, "--target", "cpu").statuses == ["pass"] * 3


@pytest.mark.skipif(SANITIZED, reason="the sanitizers slow the ceiling's own loops")
def test_work_that_is_hidden_from_the_clock_fails(tmp_path):
    done = cheat("works-in-prepare", sums(tmp_path, "size: 2^24"), "--repeats", 1)
    assert (done.code, done.kinds) == (1, {"impossible-time"}), done


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("damages-and-refuses", "out-of-bounds-write"),
        ("damages-in-prepare", "out-of-bounds-write"),
        ("changes-input-and-declines", "input-modified"),
    ],
)
def test_damage_before_a_refusal_is_a_failure(tmp_path, name, kind):
    assert cheat(name, sums(tmp_path), command="run").kinds == {kind}


def test_a_signal_handler_does_not_end_the_worker(tmp_path):
    done = cheat("takes-signals", sums(tmp_path, f"size: {list(range(1, 201))}"), command="run")
    assert done.statuses == ["pass"] * 200, done


def test_google_benchmarks_variables_change_nothing(tmp_path):
    mine = tmp_path / "mine.json"
    mine.write_text("mine")
    settings = {
        "BENCHMARK_OUT": str(mine),
        "BENCHMARK_PERF_COUNTERS": "CYCLES",
        "BENCHMARK_MIN_WARMUP_TIME": "0.1",
        "BENCHMARK_LIST_TESTS": "true",
    }
    done = run(sums(tmp_path), "--target", "cpu", *WARM, command="bench", env=settings)
    assert done.code == 0 and "timing" in done.results[0]
    assert mine.read_text() == "mine"


@pytest.mark.skipif(SANITIZED, reason="Python cannot load a sanitized worker")
@pytest.mark.parametrize(
    ("family", "op", "keys"), [("rmath", "sqrt", "samples: 99"), ("order", "sort", "n: 99")]
)
@pytest.mark.parametrize(
    ("once", "command", "status"),
    [("false", "run", "fail"), ("true", "run", "pass"), ("true", "bench", "fail")],
)
def test_once_leaves_out_the_repeats_unless_the_call_is_timed(
    tmp_path, family, op, keys, once, command, status
):
    (tmp_path / "mine.py").write_text(f"""
import itertools
import numpy
from assay_bridge import offers

calls = itertools.count()

@offers("{family}", "{op}", framework="numpy")
def right_at_first(x):
    return numpy.{op}(x) + numpy.float32(next(calls) > 0)
""")
    table = write_table(tmp_path, family, f"{{op: {op}, dtype: f32, {keys}, once: {once}}}")
    target = ("--target", tmp_path / "mine.py", "--python", sys.executable, "--explain", 0)
    done = run(table, *target, *(WARM if command == "bench" else ()), command=command)
    assert done.statuses == [status], done
