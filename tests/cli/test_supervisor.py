"""A target that misbehaves costs its case and no more."""

import json
import os
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness import ASSAY, BUILD, SANITIZED, assay, plugin, read_record, run, write_table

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


@pytest.mark.skipif(SANITIZED, reason="Python cannot load a sanitized worker")
def test_killing_assay_leaves_nothing_that_a_worker_started(sums, tmp_path):
    """Under a sanitizer the worker itself is such a process, and would keep the GPU busy."""
    marker = f"{os.getpid()}-started"
    (tmp_path / "mine.py").write_text(
        "import os, subprocess, assay_bridge\nFRAMEWORK = 'numpy'\n"
        "assay_bridge.offers('reduce', 'sum')(lambda x: subprocess.run(\n"
        f"    ['sleep', '90'], env={{**os.environ, 'MARKER': '{marker}'}}))\n"
    )
    command = [ASSAY, "run", sums, "--target", tmp_path / "mine.py", "--python", sys.executable]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as running:
        wait_until(lambda: living(marker))
        running.kill()
    wait_until(lambda: not living(marker))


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


def resume_after(change, *arguments, out, **options):
    """What --resume says to a run that was killed after one case, once `change` has been made."""
    assert run(*arguments, out=out, **options).code == 0
    record = out / "results.jsonl"
    cut = "".join(record.read_text().splitlines(keepends=True)[:2])
    record.write_text(cut)
    assert run(*arguments, "--resume", out=out, **options).code == 0
    record.write_text(cut)
    change()
    done = run(*arguments, "--resume", out=out, **options)
    assert done.code == 2 and record.read_text() == cut
    return done.stderr


def test_resume_refuses_another_build_of_a_library_behind_the_target(sums, tmp_path):
    for name in ("planted.so", "cpu.so"):
        shutil.copy(ASSAY.parent / "lib/assay/targets" / name, tmp_path)

    def rebuild():
        with open(tmp_path / "cpu.so", "ab") as library:
            library.write(b"\0")

    said = resume_after(rebuild, sums, "--target", tmp_path / "planted.so", out=tmp_path / "out")
    assert "library or module that a target loads" in said


@pytest.mark.parametrize("kept", ["results.jsonl", "rounds.jsonl"])
def test_resume_refuses_another_build_of_a_library_that_is_loaded_late(tmp_path, kept):
    sums = write_table(tmp_path, "reduce", "{op: sum, dtype: f32, size: [2, 3]}")
    late = tmp_path / os.fsdecode(b"caf\xe9.so")
    shutil.copy(BUILD / "examples/sum_host.so", late)
    out = tmp_path / "out"
    arguments = [sums, "--target", plugin("late_loading")]
    options = {"cwd": tmp_path, "errors": "replace"}

    def rebuild():
        late.write_bytes(late.read_bytes() + b"\0")

    if kept == "results.jsonl":
        said = resume_after(rebuild, *arguments, out=out, **options)
    else:
        arguments = ["bench", *arguments, "--repeats=999", "--cache=warm", "--out", out]
        with subprocess.Popen([ASSAY, *arguments], cwd=tmp_path) as running:
            wait_until(lambda: (out / kept).exists() and "\n" in (out / kept).read_text())
            running.kill()
        rebuild()
        said = assay(*arguments, "--resume", timeout=60, **options).stderr
    assert f"{kept}:" in said and f"a target loads: {tmp_path}/./caf" in said


@pytest.mark.skipif(SANITIZED, reason="Python cannot load a sanitized worker")
@pytest.mark.parametrize("early", ["import my_kernels", ""])
def test_resume_refuses_another_module_behind_an_adapter(sums, tmp_path, early):
    module = tmp_path / "my_kernels.py"
    module.write_text("def total(x): return x.sum(dtype=x.dtype)")
    (tmp_path / "mine.py").write_text(
        f"import assay_bridge\n{early}\nFRAMEWORK = 'numpy'\n"
        "assay_bridge.offers('reduce', 'sum')(lambda x: __import__('my_kernels').total(x))\n"
    )
    arguments = [sums, "--target", tmp_path / "mine.py", "--python", sys.executable]
    said = resume_after(
        lambda: module.write_text("def total(x): return x[0]"), *arguments, out=tmp_path / "out"
    )
    assert "library or module that a target loads" in said


def test_resume_refuses_a_table_that_has_gained_an_expectation(tmp_path):
    row = "{op: sum, dtype: u32, values: [1, 2]%s}"
    table = write_table(tmp_path, "reduce", row % "")
    said = resume_after(
        lambda: write_table(tmp_path, "reduce", row % ", expect: [3]"),
        *(table, "--target", "cpu"),
        out=tmp_path / "out",
    )
    assert "`expect`" in said


def test_a_killed_bench_keeps_its_rounds_and_its_options(tmp_path):
    table = write_table(tmp_path, "reduce", "{op: sum, dtype: u32, size: [2, 3]}")
    arguments = ["bench", table, "--target", "cpu", "--out", tmp_path]
    options = ["--repeats", "4", "--cache", "warm", "--warm-up", "0.05"]
    rounds = tmp_path / "rounds.jsonl"
    with subprocess.Popen([ASSAY, *arguments, *options], stdout=subprocess.DEVNULL) as running:
        wait_until(lambda: rounds.exists() and rounds.read_text().count("\n") >= 3)
        running.kill()
    lines = rounds.read_text().split("\n")[:3]
    rounds.write_text("\n".join(lines) + '\n{"cut": ')
    for index, other in [(1, "5"), (3, "cold"), (5, "0.1")]:
        done = assay(*arguments, *options[:index], other, *options[index + 1 :], "--resume")
        assert done.returncode == 2 and "--repeats, --cache or --warm-up" in done.stderr
    assert assay(*arguments, *options, "--resume").returncode == 0
    first, second = (result["timing"]["rounds"] for result in read_record(tmp_path)[1:-1])
    assert (len(first), len(second), rounds.exists()) == (4, 4, False)
    kept = [json.loads(line)["timing"]["rounds"][0] for line in lines]
    assert [first[0], second[0], first[1]] == kept


@pytest.mark.parametrize("command", ["run", "bench"])
def test_a_crash_in_close_is_reported_with_the_last_case(tmp_path, command):
    table = write_table(tmp_path, "reduce", "{op: sum, dtype: u32, size: 2}")
    done = run(table, "--target", UNRULY, command=command, env={"UNRULY": "crash-in-close"})
    assert (done.code, done.statuses, done.kinds) == (1, ["crash"], {"crash-in-close"})


@pytest.mark.parametrize(
    ("words", "target"),
    [
        ("eval sqrt --dtype bf16 4", f"{plugin('half_root')}:does=crash-in-close"),
        ("hunt sqrt --dtype bf16", f"{plugin('half_root')}:does=crash-in-close"),
        ("hunt reduce.sum --dtype u32 --shapes 2", UNRULY),
    ],
)
def test_hunt_and_eval_report_a_crash_in_close(words, target):
    done = assay(*words.split(), "--target", target, env={"UNRULY": "crash-in-close"})
    assert done.returncode == 1 and "in the target's `close`" in done.stderr
    last = done.stdout.splitlines()[-1]
    assert last == "0x1p+1 0x1p+1 0" or (last.startswith("# FAIL") and "crash-in-close" in last)


@pytest.mark.parametrize("closed", [">&-", "<&- >&- 2>&-"])
def test_closed_standard_streams_accuse_nobody(sums, tmp_path, closed):
    command = shlex.join(map(str, [ASSAY, "run", sums, "--target", "cpu", "--out", tmp_path]))
    assert subprocess.run(f"{command} {closed}", shell=True).returncode == 0
    assert [line.get("status") for line in read_record(tmp_path)[1:-1]] == ["pass"] * 3


def test_time_spent_suspended_is_no_hang(sums):
    marker = f"{os.getpid()}-suspended"
    command = [ASSAY, "run", sums, "--target", UNRULY, "--timeout", "1.5"]
    environment = {**os.environ, "MARKER": marker, "UNRULY": "suspends"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as running:
        os.waitid(os.P_PID, running.pid, os.WSTOPPED)
        time.sleep(2)
        running.send_signal(signal.SIGCONT)
    assert running.returncode == 0


@pytest.mark.parametrize("folder", ["arch=x86", "a:b=c", os.fsdecode(b"caf\xe9")])
@pytest.mark.parametrize("label", ["", "mine="])
def test_any_path_may_have_a_label_and_options(sums, tmp_path, folder, label):
    (tmp_path / folder).symlink_to(ASSAY.parent / "lib/assay/targets")
    target = f"{label}{folder}/planted.so:fault=prints-ok,size=3"
    done = run(sums, "--target", target, cwd=tmp_path)
    assert done.statuses == ["pass", "fail", "pass"]
    assert done.results[0]["id"].startswith("mine/" if label else "planted/")


def test_options_that_a_plugin_cannot_read_are_pointed_out(sums):
    done = run(sums, "--target", f"{UNRULY}:fast=1")
    assert done.code == 0 and "never sees the options 'fast=1'" in done.stdout


def test_a_promise_must_apply_to_a_family_of_the_run(sums, tmp_path):
    ties = write_table(tmp_path, "argmax", "{op: argmax, dtype: f32, size: 2}", name="ties.yaml")
    arguments = ["--target", "cpu", "--promise", "ties=first"]
    assert assay("run", sums, ties, *arguments).returncode == 0
    for command in (
        ["run", sums],
        ["run", sums, ties, "--filter", "*/sum/*"],
        ["hunt", "sqrt", "--dtype=c64"],
    ):
        done = assay(*command, *arguments)
        assert done.returncode == 2 and "ties=first belongs to a family" in done.stderr


def test_skips_alone_spoil_a_filter_but_not_a_shard(tmp_path):
    table = write_table(tmp_path, "reduce", "{op: sum, dtype: u32, size: 2, layout: [row, gapped]}")
    arguments = [table, "--target", UNRULY]
    filters = ["--filter", "*size=2", "--filter", "*gapped*"]
    done = run(*arguments, *filters)
    assert done.code == 3 and "nothing was checked under the filter '*gapped*'" in done.stderr
    for name, chosen, code in [("all", [], 0), ("filtered", filters, 3)]:
        for shard in (1, 2):
            out = tmp_path / name / str(shard)
            assert run(*arguments, *chosen, "--shard", f"{shard}/2", out=out).code == 0
        assert assay("report", tmp_path / name, "--out", tmp_path / f"m{code}").returncode == code


def test_a_file_that_cannot_be_written_whole_is_left_as_it_was(sums, tmp_path):
    known = tmp_path / "known" / "known.yaml"
    known.parent.mkdir()
    arguments = [sums, "--target", "planted:fault=prints-ok", "--write-known", known, "--overwrite"]
    assay("run", *arguments)
    before = known.read_text()
    done = assay(
        "run", *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))
    )
    assert "cannot write" in done.stderr
    assert known.read_text() == before and list(known.parent.iterdir()) == [known]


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
