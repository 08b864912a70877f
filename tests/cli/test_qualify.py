"""`assay qualify`, on host targets."""

import subprocess
import time

import pytest
from harness import ASSAY, assay, plugin, read_record

SUMS = ["--level", "quick", "--filter", "*/reduce/sum/f32/size=*"]


def test_it_never_falls_back_to_the_cpu(tmp_path):
    done = assay("qualify", "--out", tmp_path / "out", env={"CUDA_VISIBLE_DEVICES": ""})
    assert done.returncode == 3 and "no GPU" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "arguments", [["reduce"], ["--level", "long", "--shard", "1/2"], ["--against", "nowhere"]]
)
def test_bad_usage_is_refused_before_any_work(tmp_path, arguments):
    done = assay("qualify", "--target", "cpu", "--out", tmp_path / "out", *arguments)
    assert done.returncode == 2 and not (tmp_path / "out").exists()


@pytest.mark.parametrize(("others", "part"), [([], ""), (["--target", "cpu"], " on tour")])
def test_a_stage_that_checked_nothing_is_named(tmp_path, others, part):
    done = assay("qualify", *SUMS, *others, "--target", plugin("abi_tour"), "--out", tmp_path)
    assert done.returncode == 3
    assert [trouble.split(":")[0] for trouble in read_record(tmp_path)[-1]["troubles"]] == [
        f"nothing was checked{part} in the stage '{stage}'" for stage in ("machine", "timed")
    ]


def test_a_killed_qualification_resumes_into_one_record(tmp_path):
    arguments = ["qualify", *SUMS, "--target", "cpu", "--out", tmp_path]
    running = subprocess.Popen([ASSAY, *arguments], stderr=subprocess.DEVNULL)
    while not (tmp_path / "stages/timed/results.jsonl").exists() and running.poll() is None:
        time.sleep(0.005)
    running.kill()
    assert running.wait() == -9
    checked = read_record(tmp_path / "stages/machine")[1:-1]
    assert "--resume" in assay(*arguments).stderr
    assert "another seed" in assay(*arguments, "--resume", "--seed", 2).stderr

    done = assay(*arguments, "--resume")
    assert done.returncode == 0 and done.stdout.startswith("PASS"), done.stderr
    header, *results, _ = read_record(tmp_path)
    assert results[:-1] == checked and results[-1]["variant"] == "timed"
    assert header["command"] == "qualify" and header["planned"] == len(results)
    assert any("NO GPU" in notice for notice in header["notices"])
    assert not (tmp_path / "stages").exists()

    record = (tmp_path / "results.jsonl").read_bytes()
    assert assay(*arguments).returncode == 2
    assert assay(*arguments, "--against", tmp_path, "--overwrite").returncode == 2
    assert assay(*arguments, "--resume").stdout == done.stdout
    assert "cannot resume" in assay(*arguments, "--resume", "--target", "other=cpu").stderr
    assert (tmp_path / "results.jsonl").read_bytes() == record


def test_long_soaks_and_compares(tmp_path):
    arguments = ["qualify", "--level", "long", "--soak", 0.1, "--target", "cpu"]
    arguments += ["--filter", "*/reduce/sum/f32/size=4*"]
    done = assay(*arguments, "--out", tmp_path / "a")
    assert done.returncode == 0, done.stderr
    _, *results, _ = read_record(tmp_path / "a")
    *repeated, memory = (result for result in results if result["variant"] == "soak")
    assert "digest" in repeated[0] and memory["id"] == "cpu/memory"
    assert memory["metrics"]["passes"] >= 2 and memory["metrics"]["bytes"] == 64 << 20

    options = ["--against", tmp_path / "a", "--same-bits"]
    again = assay(
        "report", tmp_path / "a", "--out", tmp_path / "b", *options, "--allow-inconclusive"
    )
    assert again.returncode == 0 and "What changed on" in again.stdout
