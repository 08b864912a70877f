"""`assay compare` on Google Benchmark's JSON from other programs."""

import json
import math

import pytest
from harness import assay
from records import repetitions, write_foreign

USUAL = repetitions("BM_a", 1000)


def aggregates(mean, deviation):
    shared = {"run_name": "BM_a", "run_type": "aggregate", "repetitions": 5, "time_unit": "ns"}
    figures = {"mean": mean, "median": mean, "stddev": deviation, "cv": math.nan}
    return [
        {"name": f"BM_a_{name}", "aggregate_name": name, "real_time": value, **shared}
        for name, value in figures.items()
    ]


def judge(old, new):
    done = assay("compare", old, new, "--format", "json")
    return done.returncode, [change["kind"] for change in json.loads(done.stdout)["changes"]]


@pytest.mark.parametrize(
    ("old", "new", "code", "kinds"),
    [
        (USUAL, repetitions("BM_a", 10000), 1, ["slower"]),
        (USUAL, repetitions("BM_a", 1, "us"), 0, ["same"]),
        (USUAL, repetitions("BM_a", 0.0011, "ms"), 1, ["slower"]),
        (USUAL[:1] * 3, USUAL[:1] * 3, 0, ["same"]),
        (USUAL[:1] * 3, repetitions("BM_a", 1100, jitter=[1] * 3), 1, ["slower"]),
        (USUAL[:1], repetitions("BM_a", 10000)[:1], 3, ["inconclusive"]),
        (USUAL, repetitions("BM_a", 2000)[:1], 1, ["slower"]),
        (USUAL, USUAL + aggregates(5000, 1), 0, ["same"]),
        (aggregates(1000, 2), aggregates(1100, 2), 1, ["slower"]),
        (aggregates(1000, 200), aggregates(1100, 200), 3, ["inconclusive"]),
        (USUAL, [*USUAL, {"name": "BM_a_BigO", "big_o": "N"}, {"name": "BM_a_RMS"}], 0, ["same"]),
        (USUAL, repetitions("BM_a", 1000, loss=math.nan, peak=-math.inf, big=2**70), 0, ["same"]),
        (USUAL, repetitions("BM_a", math.nan), 3, ["unchecked"]),
        (USUAL, repetitions("BM_a", 0), 3, ["unchecked"]),
        (USUAL, [*USUAL, {"name": "BM_a", "error_occurred": True}], 1, ["broke"]),
        (USUAL, repetitions("BM_a", 0, skipped=True), 1, ["now-skipped"]),
        (USUAL + repetitions("BM_b", 5), USUAL, 1, ["same", "vanished"]),
        (USUAL, [], 3, ["vanished"]),
    ],
)
def test_rows(tmp_path, old, new, code, kinds):
    files = write_foreign(tmp_path / "old.json", old), write_foreign(tmp_path / "new.json", new)
    assert judge(*files) == (code, kinds)


def test_names_are_not_mistaken_for_numbers_or_aggregates(tmp_path):
    names = ['BM<"NaN", -Infinity>\\', "BM_mean"]
    path = write_foreign(tmp_path / "a.json", [r for name in names for r in repetitions(name, 5)])
    changes = json.loads(assay("compare", path, path, "--format", "json").stdout)["changes"]
    assert [change["case"] for change in changes] == names


def test_byte_order_mark_and_pipe(tmp_path):
    path = write_foreign(tmp_path / "a.json", USUAL)
    done = assay("compare", path, "/dev/stdin", input="\ufeff" + path.read_text())
    assert done.returncode == 0, done.stderr


def test_contexts_are_compared(tmp_path):
    old = write_foreign(tmp_path / "old.json", USUAL, num_cpus=8, date="2026-01-01")
    new = write_foreign(tmp_path / "new.json", USUAL, num_cpus=16, date="2026-01-02")
    shown = json.loads(assay("compare", old, new, "--format", "json").stdout)
    assert shown["environment"] == {"num_cpus": ["8", "16"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "empty"),
        ("name,real_time\n", "neither"),
        ("[1]", "neither"),
        ('{"results": []}', "no 'benchmarks'"),
        ('{"benchmarks": [] "more": 1}', "not valid JSON"),
        ('{"benchmarks": []} {}', "more follows"),
        ('{"benchmarks": [\n\n7]}', ":3: a row of 'benchmarks' has no name"),
        ('{"benchmarks": [{"name": "a"}]}', "no real_time"),
        ('{"benchmarks": [{"name": "a", "real_time": 1, "time_unit": "min"}]}', "time_unit"),
        ('{"context": {"json_schema_version": 2}, "benchmarks": []}', "version 2"),
        (None, "No such file"),
    ],
)
def test_bad_files(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.json").write_text(content)
    done = assay("compare", write_foreign(tmp_path / "a.json", USUAL), tmp_path / "bad.json")
    assert done.returncode == 2
    assert "bad.json" in done.stderr and cause in done.stderr


def test_a_file_cut_anywhere_is_truncated(tmp_path):
    whole = write_foreign(tmp_path / "a.json", USUAL[:2], debug=False)
    content = whole.read_text()
    for length in [*range(1, len(content), 11), len(content) - 1]:
        (tmp_path / "cut.json").write_text(content[:length])
        done = assay("compare", whole, tmp_path / "cut.json")
        assert done.returncode == 2 and "truncated" in done.stderr, content[:length]
