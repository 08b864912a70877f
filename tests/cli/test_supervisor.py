"""A target that misbehaves costs its case and no more."""

import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import ASSAY, assay, plugin, read_record, run

UNRULY = plugin("unruly")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def living(marker):
    """The processes, other than zombies, that have the marker in their environment."""
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        try:
            if marker.encode() in environment.read_bytes():
                found.append(environment.parent.name)
        except OSError:
            pass
    return found


@pytest.mark.parametrize(
    "fault, status, kind",
    [
        ("segfault", "crash", "crash"),
        ("abort", "crash", "crash"),
        ("exit", "crash", "exit"),
        ("hang", "timeout", "timeout"),
        ("prints-ok", "fail", "unwritten"),
    ],
)
def test_a_process_fault_costs_one_case(sums, fault, status, kind):
    done = run(sums, "--target", f"planted:fault={fault},size=3", "--timeout", 3)
    assert (done.code, done.statuses, done.kinds) == (1, ["pass", status, "pass"], {kind})
    verdicts = [line.split(" - ")[0] for line in done.stdout.splitlines() if line[0] in "on1"]
    assert verdicts == ["1..3", "ok 1", "not ok 2", "ok 3"]


@pytest.mark.parametrize(
    "misbehaviour, kind",
    [
        ("past-output", "out-of-bounds-write"),
        ("before-output", "out-of-bounds-write"),
        ("past-workspace", "out-of-bounds-write"),
        ("changes-input", "input-modified"),
        ("assumes-zeros", "wrong-value"),
        ("wrong-dtype", "wrong-dtype"),
        ("wrong-shape", "wrong-shape"),
        ("hostile-error", "library-error"),
        ("floods", "timeout"),
        ("forks-and-dies", "exit"),
    ],
)
def test_the_traps_around_a_call(sums, misbehaviour, kind):
    marker = f"{os.getpid()}-{misbehaviour}"
    environment = {"UNRULY": misbehaviour, "MARKER": marker}
    done = run(sums, "--target", UNRULY, "--timeout", 3, env=environment)
    assert (done.code, done.kinds) == (1, {kind})
    assert [status == "pass" for status in done.statuses] == [True, False, True]
    wait_until(lambda: not living(marker))


def test_printing_is_no_fault(sums):
    done = run(sums, "--target", UNRULY, env={"UNRULY": "chatty"})
    assert done.code == 0
    assert "not ok" not in done.stdout + done.stderr


def test_what_a_crashing_target_printed_is_in_its_result(sums):
    done = run(sums, "--target", "planted:fault=abort,size=3")
    assert "assertion failed in reduce.sum" in done.having("crash")[0]["output"]


def test_the_replay_command_runs_that_case_alone(tmp_path):
    table = tmp_path / "it's a table.yaml"
    table.write_text("family: reduce\ncases:\n- {op: sum, dtype: u32, size: [2, 3], tier: full}\n")
    done = run(table, "--target", "x=planted:fault=prints-ok,size=3", "--tier", "full", "--seed", 7)
    failure = done.having("fail")[0]
    again = run(*shlex.split(failure["replay"])[2:])
    assert [(result["id"], result["findings"]) for result in again.results] == [
        ("x/reduce/sum/u32/size=3", failure["findings"])
    ]


def test_killing_assay_leaves_no_worker_and_a_readable_record(sums, tmp_path):
    marker = f"{os.getpid()}-killed"
    out = tmp_path / "out"
    command = [ASSAY, "run", sums, "--target", "planted:fault=hang,size=3", "--out", out]
    with subprocess.Popen(
        command, env={**os.environ, "MARKER": marker}, stdout=subprocess.PIPE, text=True
    ) as running:
        assert any(line.startswith("ok 1") for line in running.stdout)
        assert len(living(marker)) == 2
        running.send_signal(signal.SIGKILL)
    wait_until(lambda: not living(marker))
    assert [line["type"] for line in read_record(out)] == ["header", "result"]


def test_resuming_from_any_cut_loses_and_repeats_nothing(sums, tmp_path):
    out = tmp_path / "out"
    whole = run(sums, "--target", "cpu", out=out)
    stored = (out / "results.jsonl").read_bytes()
    ends = [index + 1 for index, byte in enumerate(stored) if byte == ord("\n")]
    for cut in [0, 9, *ends, *(end - 1 for end in ends), *(end - 9 for end in ends)]:
        (out / "results.jsonl").write_bytes(stored[:cut])
        resumed = run(sums, "--target", "cpu", "--resume", out=out)
        assert (resumed.code, resumed.stdout) == (0, whole.stdout), cut
        assert [line["type"] for line in read_record(out)] == ["header", *["result"] * 3, "footer"]


def test_a_record_is_never_replaced_unasked(sums, tmp_path):
    out = tmp_path / "out"
    run(sums, "--target", "cpu", out=out)
    stored = (out / "results.jsonl").read_text()
    for options, hint in [([], "--overwrite"), (["--resume", "--seed", 2], "another seed")]:
        done = assay("run", sums, "--target", "cpu", "--out", out, *options)
        assert done.returncode == 2 and hint in done.stderr
        assert (out / "results.jsonl").read_text() == stored
    assert run(sums, "--target", "cpu", "--overwrite", "--seed", 2, out=out).header["seed"] == "2"


def outcomes(*runs):
    return sorted(
        json.dumps([result[name] for name in ("id", "status", "digest")])
        for done in runs
        for result in done.results
    )


def test_results_depend_on_the_seed_and_not_on_shard_or_threads():
    arguments = ["cccl-reduce", "--target", "cpu", "--tier", "smoke"]
    whole = run(*arguments)
    shards = [
        run(*arguments, "--shard", f"{index}/3", env={"OMP_NUM_THREADS": str(index)})
        for index in (1, 2, 3)
    ]
    assert outcomes(*shards) == outcomes(whole) != outcomes(run(*arguments, "--seed", 2))
    assert {shard.header["plan"] for shard in shards} == {whole.header["plan"]}
