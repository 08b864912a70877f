import pytest
from harness import run, write_table


@pytest.mark.parametrize("target", ["native", "libcudacxx"])
def test_the_sweep_passes_with_threads_that_overlap(target):
    done = run("atomics", "--target", target)
    assert done.code == 0, done
    assert len(done.having("pass")) > 400
    assert not [result["id"] for result in done.having("skip") if "interleave" in result["reason"]]


def test_a_plain_update_fails_twenty_runs_of_twenty(tmp_path):
    steps = list(range(2, 22))
    row = f"{{op: add, dtype: c64, space: [global, shared], threads: 256, steps: {steps}}}"
    done = run(
        write_table(tmp_path, "atomics", row),
        "--target",
        "planted-gpu:fault=plain-update",
        "--no-shrink",
    )
    assert done.statuses == ["fail"] * 40, done


@pytest.mark.parametrize(("fault", "kind"), [("plain-update", "no-order"), ("torn-pair",) * 2])
def test_the_sweep_catches_each_planted_fault(fault, kind):
    target = f"planted-gpu:fault={fault}"
    done = run(
        "atomics-sweep", "--target", target, "--filter", "*/add/c64/part=whole/*", "--no-shrink"
    )
    assert done.code == 1, done
    assert kind in done.kinds
