"""--debug, --debugger and --sanitize."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest
from harness import ROOT, SANITIZED, assay, run, write_table

pytestmark = pytest.mark.skipif(SANITIZED, reason="an interpreter cannot load the ASan worker")

RACE = (
    "========= Error: Race reported between Write access at total(float *)+0x90 in mine.cu:41\n"
    "=========     and Read access at total(float *)+0x100 in mine.cu:51 [508 hazards]\n"
    "========= \n"
)
STRAY_READ = (
    "========= Invalid __global__ read of size 4 bytes\n"
    "=========     at total(float *)+0x70 in mine.cu:7\n"
    "=========     by thread (3,0,0) in block (0,0,0)\n"
    "=========     Address 0x7f00000c is out of bounds\n"
    "=========     Saved host backtrace up to driver entry point at kernel launch time\n"
    "=========         Host Frame: main [0xae66] in mine\n"
    "========= \n"
)
UNTRACKED = "========= Internal Sanitizer Error: The Sanitizer didn't track the launch.\n"


def summing(folder, on_three):
    """Three sums, and an adapter that is right but does `on_three` for the middle one."""
    (folder / "mine.py").write_text(
        "import os, time\nfrom assay_bridge import offers\n"
        "@offers('reduce', 'sum', dtypes='u32', framework='numpy')\n"
        f"def total(x):\n    if x.size == 3:\n        {on_three}\n    return x.sum(dtype=x.dtype)\n"
    )
    table = write_table(folder, "reduce", "{op: sum, dtype: u32, size: [2, 3, 4]}")
    return [table, "--target", folder / "mine.py", "--python", sys.executable, "--no-shrink"]


def reporting(report):
    return f"open(os.environ['PRETEND_REPORTS'], 'a').write({report!r})"


@pytest.fixture
def pretend(tmp_path):
    program = tmp_path / "bin/compute-sanitizer"
    program.parent.mkdir()
    source = ROOT / "tests/plugins/pretend_sanitizer.py"
    program.write_text(f'#!/bin/sh\nexec {sys.executable} -S {shlex.quote(str(source))} "$@"\n')
    program.chmod(0o755)
    return {"PATH": f"{program.parent}:{os.environ['PATH']}"}


@pytest.mark.parametrize(
    ("tool", "report", "says"),
    [
        ("racecheck", RACE, "mine.cu:41; and Read access at total(float *)+0x100"),
        ("memcheck", STRAY_READ, "in block (0,0,0); Address 0x7f00000c is out of bounds"),
    ],
    ids=["race", "stray-read"],
)
def test_a_report_fails_the_case_that_caused_it(tmp_path, pretend, tool, report, says):
    arguments = [*summing(tmp_path, reporting(report)), "--dump", tmp_path / "dump"]
    done = run(*arguments, "--sanitize", tool, env=pretend)
    assert (done.code, done.statuses, done.kinds) == (1, ["pass", "fail", "pass"], {tool}), done
    failure = done.results[1]
    assert says in failure["findings"][0]["message"]
    assert "backtrace" not in failure["findings"][0]["message"]
    assert f"--sanitize {tool}" in failure["replay"] and "failed too" in failure["replay_note"]
    assert os.path.exists(failure["notes"]["dump"] + "/input.npy")
    assert f"under compute-sanitizer's {tool}" in done.stdout


def test_only_the_sanitizer_s_own_log_counts(tmp_path, pretend):
    done = run(*summing(tmp_path, f"print({RACE!r})"), "--sanitize=racecheck", env=pretend)
    assert (done.code, done.statuses) == (0, ["pass"] * 3), done


def test_a_report_that_comes_at_exit_is_not_lost(tmp_path, pretend):
    done = run(
        *summing(tmp_path, "pass"), "--sanitize=racecheck", env={**pretend, "PRETEND_AT_EXIT": RACE}
    )
    assert (done.code, done.statuses) == (1, ["pass", "pass", "fail"]), done


def test_a_launch_that_was_not_watched_is_no_pass_and_no_failure(tmp_path, pretend):
    done = run(*summing(tmp_path, reporting(UNTRACKED)), "--sanitize=memcheck", env=pretend)
    assert (done.code, done.statuses) == (3, ["pass", "error", "pass"]), done
    assert "didn't track the launch" in done.stderr


def test_a_crash_under_the_sanitizer_costs_one_case(tmp_path, pretend):
    done = run(*summing(tmp_path, "os.abort()"), "--sanitize=memcheck", env=pretend)
    assert (done.statuses, done.kinds) == (["pass", "crash", "pass"], {"crash"}), done


def test_a_missing_sanitizer_is_named(tmp_path):
    done = assay(
        "run", "reduce", "--target=cpu", "--sanitize=memcheck", env={"PATH": str(tmp_path)}
    )
    assert done.returncode == 3 and "cannot start compute-sanitizer" in done.stderr


def test_a_breakpoint_talks_to_the_terminal(tmp_path):
    arguments = [*summing(tmp_path, "breakpoint()"), "--filter=*/size=3", "--debug"]
    done = run(*arguments, input="p 'size', x.size\n" + "c\n" * 200)
    assert (done.code, done.statuses) == (0, ["pass"]), done
    assert "(Pdb) ('size', 3)" in done.stdout


def test_debugging_has_no_timeout(tmp_path):
    arguments = [*summing(tmp_path, "time.sleep(0.02)"), "--filter=*/size=3", "--timeout=0.01"]
    assert run(*arguments, "--debug").statuses == ["pass"]


def test_debugging_takes_one_case(tmp_path):
    done = assay("run", *summing(tmp_path, "pass"), "--debugger", "echo started")
    assert done.returncode == 2 and "these options choose 3" in done.stderr
    assert "started" not in done.stdout


def test_gdb_stops_at_the_crash(tmp_path):
    if (
        not shutil.which("gdb")
        or subprocess.run(["gdb", "-batch", "-ex", "run", "true"]).returncode
    ):
        pytest.skip("gdb cannot run a program here")
    table = write_table(tmp_path, "reduce", "{op: sum, dtype: u32, size: 3}")
    gdb = "gdb -batch -nx -ex run -ex backtrace"
    done = run(table, "--target=planted:fault=segfault", "--debugger", gdb)
    assert (done.code, done.statuses) == (1, ["crash"]), done
    assert "SIGSEGV" in done.stdout and "plugin_call" in done.stdout
    assert run(table, "--target=cpu", "--debugger", gdb).statuses == ["pass"]
