"""What fails a gate fails in TAP, JUnit and HTML too."""

import json
import re
import subprocess
from xml.etree import ElementTree

import pytest
from harness import assay, plugin, read_record, run, write_table
from records import HOSTILE, case, failed, target, timed, write_record

# What Jenkins' schema lets each element have: the attributes that it must, those that it may, and
# its children.
TOTALS = {"name", "tests", "failures", "errors"}
ALLOWED = {
    "testsuites": (set(), TOTALS | {"time"}, {"testsuite"}),
    "testsuite": (TOTALS, {"time", "skipped", "timestamp", "hostname"}, {"testcase"}),
    "testcase": ({"name"}, {"classname", "time"}, {"failure", "error", "skipped"}),
    **{tag: (set(), {"type", "message"}, set()) for tag in ("failure", "error", "skipped")},
}


def junit(folder):
    """The type and message of each failure and error, by case, of a file that keeps the rules."""
    root = ElementTree.parse(folder / "junit.xml").getroot()
    for element in root.iter():
        required, optional, children = ALLOWED[element.tag]
        assert required <= set(element.attrib) <= required | optional
        assert {child.tag for child in element} <= children
        assert re.fullmatch(r"\d+(\.\d{1,3})?", element.get("time", "0"))
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for total, tag in tags.items():
        assert int(root[0].get(total)) == len(list(root.iter(tag)))
    return {
        test.get("name"): (bad.get("type"), bad.get("message"))
        for test in root.iter("testcase")
        for bad in test
        if bad.tag != "skipped"
    }


def assert_all_agree(folder, code):
    proved = subprocess.run(["prove", "-e", "cat", folder / "results.tap"], capture_output=True)
    assert (proved.returncode == 0) == (not junit(folder)) == (code == 0)
    word = {0: "PASS", 1: "FAIL", 3: "UNDECIDED"}[code]
    assert f"<title>assay: {word}<" in (folder / "report.html").read_text()


def test_junit_keeps_to_the_schema_whatever_the_results(tmp_path):
    odd = HOSTILE + "\ufffe\uffff"
    results = [case("a", seconds=1e-7), case("b", "skip", reason=odd), failed("c", message=odd)]
    results += [failed("d", known=odd), case("e", "error", reason=odd), case("f", "crash")]
    write_record(tmp_path, results, footer=False, planned=7)
    assay("report", tmp_path, "--out", tmp_path)
    kinds = [kind for kind, _ in junit(tmp_path).values()]
    assert kinds == ["wrong-value", "error", "crash", "run", "run"]


@pytest.mark.parametrize(
    ("new", "options", "code", "kind"),
    [
        ([timed("a", digest="02", metrics={"bound_used": 0.9})], [], 0, None),
        ([timed("a", 2e-4)], [], 1, "slower"),
        ([timed("a", digest="02")], ["--same-bits"], 1, "bits"),
        (
            [timed("a", metrics={"bound_used": 0.9})],
            ["--accuracy-threshold=50"],
            1,
            "less-accurate",
        ),
        ([case("a", "skip")], [], 1, "now-skipped"),
        ([timed("a", jitter=[0.5, 2])], [], 3, "run"),
        ([], [], 1, "run"),
    ],
)
def test_against_an_earlier_run(tmp_path, new, options, code, kind):
    old = [timed("a", digest="01", metrics={"bound_used": 0.1}), timed("b")]
    write_record(tmp_path / "old", old)
    write_record(tmp_path / "new", [*new, timed("b")])
    arguments = [tmp_path / "new", "--against", tmp_path / "old", "--out", tmp_path / "out"]
    assert assay("report", *arguments, *options).returncode == code
    assert_all_agree(tmp_path / "out", code)
    assert [found for found, _ in junit(tmp_path / "out").values()] == ([kind] if kind else [])
    if kind == "slower":
        assert "from 100 us to 200 us" in junit(tmp_path / "out")["lib/a"][1]
        assert "not ok 1 - lib/a\n" in (tmp_path / "out/results.tap").read_text()
        assert re.search('"slower".*"speed"', (tmp_path / "out/report.html").read_text())
        assert "lib/a" in (tmp_path / "out/benchmark.json").read_text()


@pytest.mark.parametrize(("control", "code"), [(1, 1), (2, 3)])
def test_a_gpu_far_slower_than_its_peers(tmp_path, control, code):
    targets = [target(index) for index in range(4)]
    results = [timed("a", device=index) for index in range(3)]
    results.append(timed("a", 0.1, controls=[1] + [control] * 4, device=3))
    write_record(tmp_path, results, targets=targets)
    assert assay("report", tmp_path, "--out", tmp_path, "--allow-inconclusive").returncode == code
    assert_all_agree(tmp_path, code)


def test_a_failed_gate_of_the_first_release_lists_no_regressions(tmp_path):
    record = write_record(tmp_path, [timed("a")]) / "results.jsonl"
    record.write_text(record.read_text().replace('"exit": 0', '"exit": 1'))
    assert assay("report", tmp_path, "--out", tmp_path).returncode == 1
    assert_all_agree(tmp_path, 1)


def baseline(table, new, *options, **members):
    arguments = [table, "--target", "old=cpu", "--target", f"new={new}", "--baseline", "old"]
    return run(*arguments, "--repeats=1", "--cache=warm", *options, command="bench", **members)


def test_what_the_baseline_gate_objects_to_survives_a_merge(sums, tmp_path):
    for index in (1, 2):
        shard = tmp_path / "shards" / str(index)
        done = baseline(sums, plugin("abi_tour"), "--shard", f"{index}/2", out=shard)
        assert done.code == 1, done
        assert_all_agree(shard, 1)
    done = assay("report", tmp_path / "shards", "--out", tmp_path / "all")
    assert done.returncode == 1 and "against old" in json.dumps(read_record(tmp_path / "all")[-1])
    assert [kind for kind, _ in junit(tmp_path / "all").values()].count("now-skipped") == 3


def test_a_baseline_gate_that_timed_nothing_in_both(tmp_path):
    table = write_table(tmp_path, "reduce", "{op: max, dtype: i32, values: [-3, -1]}")
    known = tmp_path / "known.yaml"
    known.write_text("findings: [{id: new/*, kind: wrong-value, reason: starts at zero}]")
    options = ["--known", known, "--allow-inconclusive"]
    done = baseline(table, "planted:fault=max-from-zero", *options, out=tmp_path)
    assert done.code == 3 and "no time was compared" in done.stderr
    assert_all_agree(tmp_path, 3)
