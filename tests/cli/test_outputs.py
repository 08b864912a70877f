"""TAP, JUnit and the terminal, as their real readers see them."""

import json
import os
import pty
import subprocess
from xml.etree import ElementTree

import pytest
from harness import ASSAY, assay, plugin, run

UNRULY = plugin("unruly")

PARSE_TAP = """
use TAP::Parser; use JSON::PP;
my $parser = TAP::Parser->new({tap => do { local $/; <STDIN> }});
my @yaml;
while (my $line = $parser->next) { push @yaml, $line->data if $line->is_yaml }
print JSON::PP->new->latin1->encode({yaml => \\@yaml,
    map { $_ => [$parser->$_] } qw(parse_errors actual_passed failed todo skipped)});
"""


def parse_tap(tap):
    done = subprocess.run(["perl", "-e", PARSE_TAP], input=tap.encode(), capture_output=True)
    parsed = json.loads(done.stdout.decode(errors="replace"))
    assert parsed["parse_errors"] == []
    return parsed


@pytest.mark.parametrize(
    "target, passes",
    [
        ("cpu", True),
        ("planted:fault=prints-ok,size=3", False),
        ("planted:fault=exit,size=3", False),
        (plugin("abi_tour"), False),  # only skips
    ],
)
def test_prove_agrees_with_the_exit_code(sums, tmp_path, target, passes):
    done = run(sums, "--target", target, out=tmp_path)
    assert (tmp_path / "results.tap").read_text() == done.stdout
    proved = subprocess.run(["prove", "-e", "cat", tmp_path / "results.tap"], capture_output=True)
    assert b"Parse errors" not in proved.stdout
    assert (proved.returncode == 0) == (done.code == 0) == passes


def test_a_failure_in_tap_is_a_bug_report(sums):
    done = run(sums, "--target", UNRULY, env={"UNRULY": "assumes-zeros"})
    [report] = parse_tap(done.stdout)["yaml"]
    [found] = report["findings"]
    assert found["got"] != found["want"] and found["input"] and "--filter" in report["replay"]


def test_a_hostile_message_stays_text(sums, tmp_path):
    environment = {"UNRULY": "hostile-error"}
    parsed = parse_tap(run(sums, "--target", UNRULY, env=environment, out=tmp_path).stdout)
    assert (parsed["actual_passed"], parsed["failed"], parsed["todo"]) == ([1, 3], [2], [])
    assert "a # TODO b\nok 9\n<b>&\"'\\ " in parsed["yaml"][0]["findings"][0]["message"]

    [failure] = ElementTree.parse(tmp_path / "junit.xml").iter("failure")
    assert "<b>&\"'\\ \\x1b[2J \\xff \\x9b ]]> \xe9" in failure.text and len(failure) == 0

    shown = assay("run", sums, "--target", UNRULY, "--format", "pretty", env=environment).stdout
    assert "\\x1b[2J" in shown and "\x1b" not in shown and "\x9b" not in shown


@pytest.mark.parametrize(
    "misbehaviour, skipped", [("hostile-skip", [1, 2, 3]), ("hostile-name", [])]
)
def test_hostile_names_and_reasons_start_no_directive(sums, tmp_path, misbehaviour, skipped):
    done = run(sums, "--target", UNRULY, env={"UNRULY": misbehaviour}, out=tmp_path)
    parsed = parse_tap(done.stdout)
    assert (parsed["actual_passed"], parsed["todo"], parsed["skipped"]) == ([1, 2, 3], [], skipped)
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().get("failures") == "0"


def test_junit_counts_and_names(sums, tmp_path):
    targets = ["cpu", "planted:fault=abort,size=3", plugin("abi_tour")]
    run(sums, *(f"--target={target}" for target in targets), out=tmp_path)
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    totals = [suite.get(name) for name in ("tests", "failures", "skipped", "errors")]
    assert totals == ["10", "1", "3", "1"]  # the error is that a target skipped everything
    assert len({case.get("name") for case in suite}) == 10
    assert all(case.get("classname") and float(case.get("time")) >= 0 for case in suite)
    assert "replay:" in suite.find("testcase/failure").text


def test_a_terminal_gets_a_bar_the_failures_and_a_summary(sums):
    leader, follower = pty.openpty()
    command = [ASSAY, "run", sums, "--target", "planted:fault=prints-ok,size=3"]
    subprocess.run(command, stdout=follower, env={**os.environ, "TERM": "xterm", "NO_COLOR": "1"})
    os.write(follower, b"THE END")
    shown = b""
    while b"THE END" not in shown:
        shown += os.read(leader, 1 << 16)
    os.close(leader)
    os.close(follower)
    assert b"\r[...................." in shown and b"TAP version" not in shown
    assert b"FAIL planted/reduce/sum/u32/size=3" in shown and b"2 passed, 1 failed" in shown
