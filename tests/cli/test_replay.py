"""A failure's replay command brings it back, and its note says no more than was tried."""

import os
import shutil
import sys

import pytest
from harness import ASSAY, SANITIZED, plugin, run, write_table
from replays import replay

UNRULY = plugin("unruly")


def sums_of(folder, sizes):
    return write_table(folder, "reduce", f"{{op: sum, dtype: u32, size: {list(sizes)}}}")


@pytest.mark.parametrize("folder", ["plain", "it's a=b", os.fsdecode(b"caf\xe9")])
def test_paths_work_from_any_folder(tmp_path, monkeypatch, folder):
    monkeypatch.setenv("UNRULY", "changes-input")
    here = tmp_path / folder
    here.mkdir()
    shutil.copy(UNRULY, here / "mine.so")
    sums_of(here, [3]).rename(here / "sums")
    done = run("sums", "--target", "x=mine.so", "--no-guards", "--no-shrink", cwd=here)
    (failure,) = done.results
    assert failure["replay_note"] == "tried in a fresh process, where it failed too"
    assert "--no-guards" in failure["replay"]
    assert replay(failure, tmp_path / "elsewhere")[0]["findings"] == failure["findings"]


@pytest.mark.skipif(SANITIZED, reason="Python cannot load a sanitized worker")
def test_so_do_the_interpreter_and_a_file_named_in_options(tmp_path):
    (tmp_path / "python").write_text(f'#!/bin/sh\nexec {sys.executable} "$@"\n')
    (tmp_path / "python").chmod(0o755)
    (tmp_path / "weights.txt").touch()
    (tmp_path / "mine.py").write_text(
        "import assay_bridge\nFRAMEWORK = 'numpy'\n"
        "def open_device(device, weights, mode): open(weights).close(); assert mode == '1.5'\n"
        "assay_bridge.offers('reduce', 'sum')(lambda x: x[:1].sum(dtype=x.dtype))\n"
    )
    target = "mine.py:weights=weights.txt,mode=1.5"
    arguments = [sums_of(tmp_path, [3]), "--target", target, "--python", "./python", "--no-shrink"]
    replay(run(*arguments, cwd=tmp_path).results[0], tmp_path / "elsewhere")


def test_a_failure_while_timed_replays_with_bench(tmp_path, monkeypatch):
    monkeypatch.setenv("UNRULY", "tires")
    table = sums_of(tmp_path, [3])
    assert run(table, "--target", UNRULY).code == 0
    options = ["--repeats", "1", "--cache", "warm", "--warm-up", "0.2"]
    (failure,) = run(table, "--target", UNRULY, *options, command="bench").results
    assert " bench " in failure["replay"] and " ".join(options) in failure["replay"]
    assert "failed too" in failure["replay_note"] and "shrunk" not in failure
    replay(failure, tmp_path / "elsewhere")


def test_a_failure_that_needs_an_earlier_case_names_it(tmp_path, monkeypatch):
    monkeypatch.setenv("UNRULY", "remembers")
    done = run(sums_of(tmp_path, [4, 5, 6, 7, 8, 9, 10, 3, 2]), "--target", UNRULY)
    (failure,) = done.having("fail")
    assert failure["replay_note"].endswith("fails after 1 earlier case: reduce/sum/u32/size=7")
    assert "shrunk" not in failure
    assert [result["id"][-2:] for result in replay(failure, tmp_path / "elsewhere")] == ["=7", "=3"]


def test_one_that_needs_very_many_repeats_the_whole_run(tmp_path, monkeypatch):
    monkeypatch.setenv("UNRULY", "leaks")
    (failure,) = run(sums_of(tmp_path, [*range(4, 44), 3]), "--target", UNRULY).having("fail")
    assert "40 earlier cases, from reduce/sum/u32/size=4 to" in failure["replay_note"]
    assert len(replay(failure, tmp_path / "elsewhere")) == 41


def test_a_failure_that_does_not_come_back_is_said_not_to(tmp_path):
    environment = {"UNRULY": "once", "ONCE": str(tmp_path / "once")}
    (failure,) = run(sums_of(tmp_path, [2, 3]), "--target", UNRULY, env=environment).having("fail")
    assert "where it passed" in failure["replay_note"]
    assert "--promise" not in failure["findings"][0]["message"]


def test_a_crash_in_close_replays(tmp_path, monkeypatch):
    monkeypatch.setenv("UNRULY", "crash-in-close")
    (failure,) = run(sums_of(tmp_path, [2, 4]), "--target", UNRULY).having("crash")
    assert "failed too" in failure["replay_note"]
    replay(failure, tmp_path / "elsewhere")


def test_every_table_that_has_the_case_is_named_and_no_idle_promise(tmp_path):
    row = "{op: sum, dtype: f32, values: [1, 2]%s}"
    tables = [
        write_table(tmp_path, "reduce", row % "", name="plain.yaml"),
        write_table(tmp_path, "argmax", "{op: argmax, dtype: f32, size: 2}", name="other.yaml"),
        write_table(tmp_path, "reduce", row % ", expect: [3]", name="expects.yaml"),
    ]
    promises = ["--promise", "ties=first deterministic=yes"]
    failure = run(*tables, "--target", "planted:fault=prints-ok", *promises).results[0]
    assert f"{ASSAY} run {tables[0]} {tables[2]} --target" in failure["replay"]
    assert "deterministic=yes" in failure["replay"]
    replay(failure, tmp_path / "elsewhere")


def test_only_the_first_of_many_failures_are_tried(tmp_path):
    table = sums_of(tmp_path, range(1, 61))
    done = run(table, "--target", UNRULY, "--no-shrink", env={"UNRULY": "slow-and-wrong"})
    notes = [result["replay_note"] for result in done.results]
    assert notes[0].startswith("tried") and notes[45:] == ["not tried"] * 15


def test_a_failure_that_a_promise_would_lift_says_so(tmp_path):
    table = write_table(tmp_path, "reduce", "{op: max, dtype: f32, values: [1e-40, 0]}")
    for fault, lifted in [("reduce-flushes", True), ("prints-ok", False)]:
        (failure,) = run(table, "--target", f"planted:fault={fault}").results
        said = "goes away with --promise subnormals=flush" in failure["findings"][0]["message"]
        assert said == lifted
