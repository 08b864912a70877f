"""`compare` and `history` on the JSON of nvbench and of pytest-benchmark."""

import json

import pytest
from harness import assay


def summary(tag, value):
    return {"tag": tag, "data": [{"name": "value", "type": "float64", "value": str(value)}]}


def nvbench(seconds, noise=0.005, samples=3000, gpu="NVIDIA H100", major=1, **changes):
    summaries = [
        summary("nv/cold/sample_size", samples),
        summary("nv/cold/time/cpu/mean", 1.0),
        summary("nv/cold/time/gpu/mean", seconds),
        summary("nv/cold/time/gpu/stdev/relative", noise),
        summary("nv/batch/time/gpu/mean", 1e-9),
    ]
    state = {"name": "Device=1 T=F32", "device": 1, "summaries": summaries, "is_skipped": False}
    return {
        "meta": {"version": {"json": {"major": major}, "nvbench": {"string": "0.1.0"}}},
        "devices": [{"id": 0, "name": "another"}, {"id": 1, "name": gpu}],
        "benchmarks": [{"name": "copy", "index": 0, "states": [{**state, **changes}]}],
    }


def pytest_benchmark(seconds, noise=0.005, samples=3000):
    # One interrupted round has spoilt the mean and the deviation.
    figures = {"median": seconds, "iqr": 1.349 * noise * seconds, "mean": 1.0, "stddev": 50.0}
    row = {"name": "test_copy", "fullname": "test_a.py::test_copy", "group": None}
    return {
        "machine_info": {"node": "runner", "cpu": {"brand_raw": "AMD EPYC"}},
        "benchmarks": [{**row, "stats": {**figures, "rounds": samples}}],
        "datetime": "2024-05-01T10:57:32.579447+00:00",
    }


def write(path, content):
    path.write_text(json.dumps(content, indent=1))
    return path


def compare(folder, old, new):
    files = write(folder / "old.json", old), write(folder / "new.json", new)
    return assay("compare", *files, "--format=json")


@pytest.mark.parametrize(
    ("tool", "name"),
    [(nvbench, "copy [Device=1 T=F32]"), (pytest_benchmark, "test_a.py::test_copy")],
)
@pytest.mark.parametrize(
    ("seconds", "options", "code", "kind"),
    [
        (1.00e-3, {}, 0, "same"),
        (1.05e-3, {}, 1, "slower"),
        (0.90e-3, {}, 0, "faster"),
        (1.03e-3, {"noise": 0.04}, 0, "same"),
        (1.05e-3, {"noise": 0.5}, 3, "inconclusive"),
        (2.00e-3, {"samples": 1}, 3, "inconclusive"),
    ],
)
def test_verdicts(tmp_path, tool, name, seconds, options, code, kind):
    done = compare(tmp_path, tool(1e-3, **options), tool(seconds, **options))
    (change,) = json.loads(done.stdout)["changes"]
    assert (done.returncode, change["kind"], change["case"]) == (code, kind, name)


@pytest.mark.parametrize(
    ("changes", "code", "kind"),
    [
        ({"is_skipped": True, "skip_reason": "too large", "summaries": None}, 1, "now-skipped"),
        ({"is_skipped": True, "skip_reason": "Unexpected error: bad_alloc"}, 1, "broke"),
        ({"summaries": None}, 3, "unchecked"),
    ],
)
def test_a_state_without_a_time_is_no_pass(tmp_path, changes, code, kind):
    done = compare(tmp_path, nvbench(1e-3), nvbench(1e-3, **changes))
    assert (done.returncode, json.loads(done.stdout)["changes"][0]["kind"]) == (code, kind)


def test_files_that_cannot_be_read_are_refused(tmp_path):
    rows = nvbench(1)["benchmarks"]
    for content, says in [
        (nvbench(1, major=2), "version 2 of nvbench's format"),
        (nvbench(1, name=None), "has no name"),
        ({"benchmarks": rows * 2}, "two benchmarks are called"),
        ({"benchmarks": [*rows, {"name": "b", "real_time": 1}]}, "not in nvbench's format"),
    ]:
        done = compare(tmp_path, nvbench(1), content)
        assert done.returncode == 2 and "new.json:" in done.stderr and says in done.stderr


@pytest.mark.parametrize(
    ("tool", "model"), [(nvbench, "NVIDIA H100"), (pytest_benchmark, "runner, AMD EPYC")]
)
def test_a_history_finds_the_slow_run(tmp_path, tool, model):
    database = ["--db", tmp_path / "speed.db"]
    for number, seconds in enumerate([1.0, 1.001, 0.999, 1.002, 0.998, 1.3]):
        if seconds == 1.3:
            assert assay("history", "check", *database).returncode == 0
        path = write(tmp_path / "run.json", tool(seconds * 1e-3))
        assert "added 1" in assay("history", "add", *database, f"--commit=c{number}", path).stdout
    assert assay("history", "check", *database).returncode == 1
    assert model in assay("history", "show", *database).stdout
