"""benchmark.json from a real `assay bench`, and those who read it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from harness import assay, run, write_table

COMPARE_PY = Path("/usr/share/benchmark/compare.py")


@pytest.fixture(scope="module")
def benched(tmp_path_factory):
    """A folder, with a case that is timed and one that the planted fault spoils."""
    folder = tmp_path_factory.mktemp("bench")
    table = write_table(folder, "reduce", "{op: max, dtype: i32, values: [-3, -1]}")
    targets = ["--target", "cpu", "--target", "wrong=planted:fault=max-from-zero"]
    done = run(table, *targets, "--repeats", 2, "--cache", "warm", command="bench", out=folder)
    assert sorted(done.statuses) == ["fail", "pass"], done
    return folder, done.having("pass")[0]


def test_rows_are_the_timed_case_alone(benched):
    folder, result = benched
    written = json.loads((folder / "benchmark.json").read_text())
    rows = written["benchmarks"]
    assert written["context"]["caches"] == []
    assert {row["name"] for row in rows} == {result["id"]}
    samples = [each["samples"] for each in result["timing"]["rounds"]]
    assert sum(row["iterations"] for row in rows) == sum(map(len, samples))
    compared = json.loads(assay("compare", folder, folder, "--format", "json").stdout)
    nanoseconds = 1e9 * compared["changes"][0]["new"]["seconds"]
    distances = [abs(row["real_time"] - nanoseconds) for row in rows]
    assert distances[0] == pytest.approx(min(distances), abs=1e-3)


def test_compare_py_runs_its_u_test(benched):
    if not COMPARE_PY.exists():
        pytest.skip("libbenchmark-tools is not installed")
    path = benched[0] / "benchmark.json"
    command = [sys.executable, "-B", COMPARE_PY, "--no-color", "benchmarks", path, path]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert f"{benched[1]['id']}_pvalue" in done.stdout
    assert "U Test" in done.stdout and "unreliable" not in done.stdout


def test_compare_judges_it_as_it_judges_the_record(benched):
    folder, _ = benched
    of_record, of_file = (
        json.loads(assay("compare", path, path, "--format", "json").stdout)["changes"][0]
        for path in (folder, folder / "benchmark.json")
    )
    assert of_file["kind"] == of_record["kind"]
    assert of_file["new"]["seconds"] == pytest.approx(of_record["new"]["seconds"], rel=1e-9)
    assert of_file.get("low") == pytest.approx(of_record.get("low"), rel=1e-6)


def test_history_knows_both_as_one_run(benched, tmp_path):
    folder, _ = benched
    done = assay("history", "add", "--db", tmp_path / "a.db", folder, folder / "benchmark.json")
    first, second = (line.split(": ")[1] for line in done.stdout.splitlines())
    assert first == "added 1 case" and second.startswith("already in the history as ")


def test_the_folder_has_its_report(benched):
    assert "<b>FAIL</b> 1 of 2 checked cases failed." in (benched[0] / "report.html").read_text()
