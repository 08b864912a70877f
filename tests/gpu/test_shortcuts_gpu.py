"""One case is enough to catch a kernel that saves itself work, or hides it from the stream."""

import pytest
from harness import run, write_table

FAULTS = [
    "stops-working",
    "halves-work",
    "cache-by-pointer",
    "cache-by-bytes",
    "default-stream",
    "stream-astray",
    "stream-not-joined",
    "stream-not-forked",
    "one-of-two-joined",
    "last-of-two-joined",
]


def plant(folder, fault, command, size="2^22"):
    table = write_table(folder, "reduce", f"{{op: sum, dtype: u32, size: {size}}}")
    options = ("--repeats", 1) if command == "bench" else ()
    target = ("--target", f"planted-gpu:fault={fault}", "--no-shrink")
    return run(table, *target, *options, command=command)


@pytest.mark.parametrize("command", ["run", "bench"])
@pytest.mark.parametrize("fault", FAULTS)
def test_it_fails(tmp_path, fault, command):
    assert plant(tmp_path, fault, command).statuses == ["fail"]


@pytest.mark.parametrize("fault", ["stream-not-joined", "one-of-two-joined", "last-of-two-joined"])
def test_unjoined_work_is_named_even_if_it_takes_no_time(tmp_path, fault):
    assert plant(tmp_path, fault, "run", size=2).kinds == {"unjoined-work"}


def test_a_joined_stream_passes_and_is_timed(tmp_path):
    done = plant(tmp_path, "joined-streams", "bench")
    assert done.code == 0 and "timing" in done.results[0]
