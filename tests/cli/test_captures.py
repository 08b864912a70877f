"""What comes of capturing a call that has passed, on a mock GPU that is told the outcomes."""

import pytest
from harness import run, write_table
from mock_machine import gpu


def sums(having, folder, captures, *more, sizes="[1000]", command="run"):
    table = write_table(folder, "reduce", f"{{op: sum, dtype: u32, size: {sizes}}}")
    machine = having(gpu("a", captures=captures))
    return run(table, "--target", "native", *more, command=command, **machine)


@pytest.mark.parametrize("command", ["run", "bench"])
def test_unjoined_work_fails_with_no_time_and_replays(having, tmp_path, command):
    done = sums(having, tmp_path, "u", command=command)
    assert done.code == 1 and done.kinds == {"unjoined-work"}
    assert "timing" not in done.results[0]
    assert "fresh process, where it failed too" in done.stdout
    assert "--promise stream=own" in done.results[0]["findings"][0]["message"]


@pytest.mark.parametrize("captures", ["j", "x", "d", "xu"])
def test_a_capture_that_goes_wrong_accuses_nobody(having, tmp_path, captures):
    """After one has failed, the target may be in any state, so a finding there must be repeated."""
    done = sums(having, tmp_path, captures, sizes="[10, 100, 1000, 10000]")
    assert done.code == 0 and done.statuses == ["pass"] * 4


def test_each_class_of_size_is_captured_once(having, tmp_path):
    done = sums(having, tmp_path, "ju", "--no-shrink", sizes="[1100, 1101, 1102, 10000]")
    assert done.statuses == ["pass", "pass", "pass", "fail"]


@pytest.mark.parametrize("promise", ["stream=own", "synchronises=yes"])
def test_a_target_that_waits_for_itself_is_not_captured(having, tmp_path, promise):
    assert sums(having, tmp_path, "u", "--promise", promise).code == 0
