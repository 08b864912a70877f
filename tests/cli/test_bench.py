"""What `bench` records. Nothing here depends on how long anything takes."""

import json

from harness import run


def bench(*arguments, **options):
    return run(*arguments, "--repeats", 2, "--cache", "warm", command="bench", **options)


def test_every_case_is_timed_in_each_process(sums, tmp_path):
    done = run(sums, "--target", "cpu", "--repeats", 2, command="bench", out=tmp_path)
    assert done.code == 0 and "GB/s" in done.stdout and "ceiling" in done.stdout
    for result, size in zip(done.results, (2, 3, 4)):
        timing = result["timing"]
        assert (timing["bytes"], timing["items"], timing["cache"]) == (4 * size + 4, size, "cold")
        assert timing["ceiling"] >= timing["copy_ceiling"] > 0
        assert [len(each["samples"]) >= 3 and each["control"] > 0 for each in timing["rounds"]] == [
            True,
            True,
        ]
    rows = json.loads((tmp_path / "benchmark.json").read_text())["benchmarks"]
    assert {row["run_name"] for row in rows} == {result["id"] for result in done.results}


def test_a_wrong_result_has_no_time(sums, tmp_path):
    done = bench(sums, "--target", "planted:fault=prints-ok,size=3", out=tmp_path)
    assert done.code == 1
    timed = {result["id"][-1]: "timing" in result for result in done.results}
    assert timed == {"2": True, "3": False, "4": True}
    rows = json.loads((tmp_path / "benchmark.json").read_text())["benchmarks"]
    assert not any(row["name"].endswith("size=3") and row.get("real_time") for row in rows)


def test_targets_take_turns_at_each_case(sums):
    done = bench(sums, "--target", "a=cpu", "--target", "b=cpu", "--format", "tap")
    assert [result["id"][0] + result["id"][-1] for result in done.results] == (
        ["b2", "a2", "b3", "a3", "b4", "a4"]
    )
    assert all(
        line.startswith(("TAP", "1..6", "#", "ok", "  ")) for line in done.stdout.splitlines()
    )
