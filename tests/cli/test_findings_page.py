"""scripts/findings.py, on real runs."""

import shlex
import subprocess
import sys

import pytest
from harness import ROOT, SANITIZED, assay, run


def page(*folders):
    script = ROOT / "scripts/findings.py"
    return subprocess.run([sys.executable, script, *folders], capture_output=True, text=True)


@pytest.mark.skipif(SANITIZED, reason="an interpreter cannot load the ASan worker")
def test_it_lists_the_causes_that_a_record_shows_with_commands_that_replay(tmp_path):
    python = ("--python", sys.executable)
    done = run("cmath", "--target=numpy", *python, "--tier=smoke", "--filter=*/pow/*", out=tmp_path)
    text = page(tmp_path).stdout
    assert f"| {len(done.having('pass'))} | {len(done.having('fail'))} | 0 |" in text
    assert text.count("\n- ") == 1 and "1 / z^n" in text
    (command,) = [shlex.split(line) for line in text.splitlines() if " assay run " in line]
    assert "--python" not in command
    assert assay(*command[1:], *python).returncode == 1


def test_a_failure_without_a_known_cause_is_listed_too(tmp_path):
    target = "--target=planted:fault=segfault"
    (kind,) = run("reduce", target, "--filter=*/sum/f32/size=1", "--no-shrink", out=tmp_path).kinds
    assert f"- Not yet explained: {kind}. (sum: 1 case)" in page(tmp_path).stdout


def test_a_folder_without_a_record_is_refused(tmp_path):
    done = page(tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and "--out" in done.stderr
