import os
import re
import shutil
import subprocess

import pytest
from harness import ASSAY, SANITIZED, assay, write_table
from replays import caught_faults, check_report


def selftest(*arguments, **options):
    return assay("selftest", "--part", "cpu", *arguments, **options)


@pytest.mark.skipif(SANITIZED, reason="some faults are memory errors, and all together are slow")
@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="a race needs two cores")
def test_every_fault_on_the_cpu_is_caught_and_replays(tmp_path):
    done = selftest("--no-upstream")
    assert done.returncode == 0, done.stdout
    caught, planted = re.search(r"PASS (\d+) of (\d+) planted", done.stdout).groups()
    assert int(caught) == int(planted) >= 60
    assert "NO GPU WAS TESTED" in done.stdout
    rows = caught_faults(done.stdout)
    assert len(rows) == int(caught)
    # Each replay of these takes a quarter of a gigabyte or more, and rounds-to-one stands for them.
    long = {"short-period", "counter-in-f32", "log-of-zero"}
    rows = [row for row in rows if row[1] not in long]
    replays_all = os.environ.get("ASSAY_SLOW_TESTS") == "1"
    if not replays_all:
        # All of them take minutes, so one stands for each class of fault in each family.
        rows = {(row[2], row[3].split("/")[0]): row for row in rows}.values()
    failures = [check_report(tmp_path, *row) for row in rows]
    shrunk = sum("shrunk" in each for each in failures)
    assert len(failures) >= 50 and shrunk > 0.6 * len(failures)
    assert shrunk >= 150 or not replays_all


@pytest.mark.skipif(SANITIZED, reason="some faults are memory errors, and all together are slow")
@pytest.mark.parametrize("dtype", ["f32", "bf16", "f16"])
def test_the_default_sweep_catches_every_tensor_fault_in_one_dtype(dtype):
    done = selftest("tensor.*", "--filter", f"*/{dtype}/*", "--no-upstream")
    assert done.returncode == 0, done.stdout
    cases = [row[3].split("/") for row in caught_faults(done.stdout)]
    assert len(cases) >= 60 and {case[2] for case in cases} == {dtype}
    assert len({case[1] for case in cases}) == 17


def test_a_fault_that_is_left_out_is_listed_and_not_counted():
    done = selftest("tail-skipped", "halves-work", "--leave-out", "halves-*", "--no-upstream")
    assert done.returncode == 0 and "PASS 1 of 1" in done.stdout, done.stdout
    assert re.search(r"halves-work +shortcut +left-out", done.stdout), done.stdout


def test_a_filter_that_leaves_no_case_is_bad_usage():
    done = selftest("eps-lost", "--filter", "*/bfloat16/*")
    assert done.returncode == 2
    assert "'*/bfloat16/*' matches no case" in done.stderr


def test_it_names_the_case_and_says_what_upstream_misses():
    done = selftest("returns-new", "wrong-stride")
    assert done.returncode == 0, done.stdout
    assert re.search(r"returns-new .* caught +caught +wrong-value +atomics/", done.stdout)
    assert re.search(r"wrong-stride .* caught +missed .* atomics/.*stride=", done.stdout)
    assert "upstream tables alone catch 1." in done.stdout


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one core leaves it undecided")
def test_a_survivor_fails_the_command():
    done = selftest("atomic-flushes", "--tier", "smoke")
    assert done.returncode == 1
    assert "FAIL 0 of 1 planted faults caught, 1 survived" in done.stdout


@pytest.mark.skipif(SANITIZED, reason="slow, and the test above makes the same search")
def test_a_survivor_on_one_core_is_undecided():
    core = {min(os.sched_getaffinity(0))}
    done = selftest(
        "atomic-flushes", "--tier=smoke", preexec_fn=lambda: os.sched_setaffinity(0, core)
    )
    assert done.returncode == 3
    assert "needs two cores" in done.stdout


def test_planting_nothing_is_no_pass():
    done = selftest("index width")
    assert done.returncode == 3
    assert "needs --tier full" in done.stdout


def test_a_case_that_fails_without_the_fault_catches_nothing(tmp_path):
    home = tmp_path / "lib/assay"
    others = shutil.ignore_patterns("native*", "cu[bdr]*.so", "thrust*", "eigen*.so", "libcu*")
    shutil.copytree(ASSAY.parent / "lib/assay", home, ignore=others)
    copy = shutil.copy(ASSAY, tmp_path)
    write_table(home / "tables/cmath", "cmath", "{op: abs, dtype: c128, values: [1+1i], ulp: 0.01}")
    done = subprocess.run(
        [copy, "selftest", "--part", "cpu", "tanh-near-poles", "works-twice"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "2 false-alarm" in done.stdout


@pytest.mark.skipif(SANITIZED, reason="timing a family is slow")
def test_a_fault_is_held_to_bench_too_and_a_lookalike_passes():
    faults = ["halves-work", "polar-sqrt", "works-twice", "--no-upstream", "--tier", "smoke"]
    done = selftest(*faults)
    assert done.returncode == 0, done.stdout
    assert "PASS 2 of 2 planted faults caught, and 1 sound lookalike passed" in done.stdout
    assert re.findall(r"(\S+) +\w+ +caught +caught", done.stdout) == ["halves-work"]
    assert re.search(
        r"polar-sqrt .* caught +caught", selftest("polar-sqrt", "--no-upstream", "--bench").stdout
    )


def test_an_unknown_fault_is_bad_usage():
    done = selftest("no-such-fault")
    assert done.returncode == 2
    assert "matches no fault" in done.stderr


def test_a_gpu_that_is_asked_for_must_be_there():
    done = assay("selftest", "--part", "gpu", env={"CUDA_VISIBLE_DEVICES": ""})
    assert done.returncode == 3
    assert "no GPU" in done.stderr
