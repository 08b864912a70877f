"""benchmarks/row_tables.py, on a real record whose times are replaced by known ones."""

import json
import subprocess
import sys

from harness import ROOT, read_record, run, write_table

MICROSECONDS = {"native": 2, "fast": 3.2, "slow": 8}


def tabulate(folder):
    command = [sys.executable, "-B", ROOT / "benchmarks/row_tables.py", folder]
    return subprocess.run(command, capture_output=True, text=True)


def bench(folder, *labels):
    table = write_table(folder, "tensor", "{op: [softmax, cumsum], dtype: f32, batch: 5, n: 20}")
    targets = [f"--target={label}=cpu" for label in labels]
    done = run(table, *targets, "--repeats", 1, "--cache", "warm", command="bench", out=folder)
    assert done.code == 0, done


def test_native_is_held_to_the_copy_rate_and_to_the_fastest_peer(tmp_path):
    bench(tmp_path, *MICROSECONDS)
    lines = read_record(tmp_path)
    for line in filter(lambda line: "timing" in line, lines):
        label, _, op, *_ = line["id"].split("/")
        slowed = 4 if (label, op) == ("native", "cumsum") else 1
        line["timing"]["rounds"][0]["samples"] = [slowed * MICROSECONDS[label] * 1e-6]
        line["timing"]["copy_ceiling"] = 5e8
    (tmp_path / "results.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))

    printed = tabulate(tmp_path).stdout.splitlines()
    assert [line for line in printed if line.startswith(("| 5", "The"))] == [
        "| 5 x 20 | 80 | - | - | 20 |",
        "The geometric mean is 40 and the lowest is 20.",
        "| 5 x 20 | 1.60 | - | - | 0.40 |",
        "The geometric mean is 0.80 and the lowest is 0.40.",
    ]


def test_a_record_without_native_is_refused(tmp_path):
    bench(tmp_path, "other")
    done = tabulate(tmp_path)
    assert done.returncode == 2 and "no time of `native`" in done.stderr
