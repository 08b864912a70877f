"""Reads outside a tensor that change no result."""

import shlex
import subprocess

import pytest
from harness import plugin, run, write_table


def stray(folder, option, *more, keys="size: 64", **options):
    table = write_table(folder, "reduce", f"{{op: sum, dtype: f32, {keys}}}")
    return run(table, "--target", f"{plugin('straying')}:{option}", "--no-shrink", *more, **options)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("after=1", "it read past the end of input 0, at byte 256 of 256"),
        ("after=5000", "it read past the end of input 0, at byte 5255 of 256"),
        ("before=1", "it read before the start of input 0, at byte -1 of 256"),
        ("output=253", "it read past the end of output 0, at byte 256 of 4"),
        ("output=13", "it read past the end of output 0, at byte 16 of 4"),
        ("workspace=1", "it read past the end of the workspace, at byte 512 of 512"),
    ],
)
def test_the_tensor_and_the_side_are_named_and_the_replay_fails(tmp_path, option, message):
    [result] = stray(tmp_path, option).results
    assert [(found["kind"], found["message"]) for found in result["findings"]] == [
        ("out-of-bounds-read", message)
    ]
    again = subprocess.run(shlex.split(result["replay"]), capture_output=True, text=True)
    assert again.returncode == 1 and message in again.stdout


@pytest.mark.parametrize("option", ["after=0", "before=0"])
def test_whole_vectors_are_harmless_and_every_alignment_is_kept(tmp_path, option):
    done = stray(tmp_path, option, keys="size: [1, 59, 61, 62, 63, 64, 4099], offset: [0, 1, 3, 5]")
    assert done.statuses == ["pass"] * 28, done


@pytest.mark.parametrize("keys", ["size: 1", "size: 21", "size: 4099, offset: 3"])
def test_the_byte_after_the_last_whole_vector_is_not_harmless(tmp_path, keys):
    [result] = stray(tmp_path, "after=1", keys=keys).results
    assert "past the end of input 0" in result["findings"][0]["message"]


def test_a_target_that_declines_the_tight_alignment_is_not_given_it(tmp_path):
    assert stray(tmp_path, "aligned=1", keys="size: 21").statuses == ["pass"]


def test_an_error_that_only_fenced_memory_brings_is_a_note(tmp_path):
    [result] = stray(tmp_path, "settled=0").results
    assert result["status"] == "pass"
    assert result["notes"]["fences"].endswith("alone: cannot update the graph")


def test_an_error_that_comes_once_in_a_fenced_call_still_counts(tmp_path):
    # The third call has the tight fence, and the fourth the ordinary one.
    done = stray(tmp_path, "flaky=4")
    assert done.kinds == {"library-error"} and "cannot update the graph" in done.stdout


def test_later_cases_of_a_worker_have_a_fence_on_either_side(tmp_path):
    for option, offset in (
        ("after=1", "size: [65537, 65600]"),
        ("before=1", "offset: [4, 0], size: 64"),
    ):
        # The first case has room for the read, and takes the worker's long run of calls.
        seen = {
            tuple(stray(tmp_path, option, "--seed", seed, keys=offset).statuses)
            for seed in range(1, 9)
        }
        assert ("pass", "fail") in seen and seen <= {("pass", "fail"), ("pass", "pass")}


def test_a_later_small_case_has_a_tight_fence_on_every_seed(tmp_path):
    for seed in range(1, 7):
        done = stray(tmp_path, "after=1", "--seed", seed, keys="size: [65537, 21]")
        assert done.statuses == ["pass", "fail"], done


def test_a_fault_that_kills_the_worker_is_found_by_trying_again(tmp_path):
    [result] = stray(tmp_path, "fatal=1").results
    assert result["status"] == "crash"
    assert result["findings"][0]["message"].endswith("it reads past the end of input 0")


def test_it_gets_no_time(tmp_path):
    done = stray(
        tmp_path, "after=300", "--repeats", 1, keys="size: [64, 65, 66, 67]", command="bench"
    )
    assert done.kinds == {"out-of-bounds-read"}, done
    assert not any("timing" in result for result in done.having("fail"))
