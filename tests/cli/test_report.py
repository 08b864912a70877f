"""`assay report`: shards, fleets and earlier runs."""

import random
import shutil

import pytest
from harness import SANITIZED, assay, read_record, run, write_table
from records import HOSTILE, case, failed, target, timed, write_record

ARGUMENTS = ["--target", "cpu", "--target", "wrong=planted:fault=max-from-zero"]


@pytest.fixture(scope="module")
def sharded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sharded")
    row = "{op: [sum, max], dtype: [i32, i64, f32], values: [-3, -1]}"
    table = write_table(folder, "reduce", row)
    for index in (1, 2, 3):
        run(table, *ARGUMENTS, "--shard", f"{index}/3", out=folder / "shards" / str(index))
    return folder / "shards", table


def timeless(results):
    return {result["id"]: {**result, "seconds": 0} for result in results}


def test_merged_shards_equal_the_whole_run(sharded, tmp_path):
    shards, table = sharded
    whole = run(table, *ARGUMENTS)
    done = assay("report", shards, "--out", tmp_path)
    header, *results, footer = read_record(tmp_path)
    assert done.returncode == whole.code == footer["exit"] == 1
    assert len(results) == header["planned"] == 12
    assert timeless(results) == timeless(whole.results)
    assert header["shard"] == {"index": 1, "count": 1} and len(header["merged"]) == 3
    assert "1..12" in (tmp_path / "results.tap").read_text()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (["--seed", 2, "--shard", "3/3"], "another seed"),
        (["--filter", "*/max/*", "--shard", "3/3"], "another plan"),
        (["--shard", "3/4"], "is shard 3/4"),
        (["--shard", "2/3"], "shard 2/3 is repeated"),
        ([], "is shard 1/1"),
    ],
)
def test_a_shard_that_does_not_belong_is_named(sharded, tmp_path, change, cause):
    shards, table = sharded
    run(table, *ARGUMENTS, *change, out=tmp_path / "odd")
    done = assay("report", shards / "1", shards / "2", tmp_path / "odd", "--out", tmp_path / "out")
    assert done.returncode == 2
    assert cause in done.stderr and str(tmp_path / "odd") in done.stderr
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text.replace('"build":"', '"build":"x'), "another build"),
        (lambda text: text.replace('"index":0,"name":"', '"index":0,"name":"x'), "device model"),
        (lambda text: text[:-200], "truncated"),
        (lambda text: "", "empty"),
    ],
)
def test_a_damaged_shard_is_named(sharded, tmp_path, damage, cause):
    shutil.copytree(sharded[0], tmp_path / "shards")
    record = tmp_path / "shards/2/results.jsonl"
    record.write_text(damage(record.read_text()))
    done = assay("report", tmp_path / "shards", "--out", tmp_path / "out")
    assert done.returncode == 2
    assert cause in done.stderr and str(record.parent) in done.stderr
    assert not list(tmp_path.glob("out/*"))


def test_missing_shards_are_named(sharded, tmp_path):
    done = assay("report", sharded[0] / "2", "--out", tmp_path)
    assert done.returncode == 2 and "missing: shard 1/3, shard 3/3" in done.stderr


def test_a_record_is_never_replaced_unasked(sharded, tmp_path):
    mine = write_record(tmp_path / "mine", [case("a")])
    before = (mine / "results.jsonl").read_bytes()
    assert assay("report", sharded[0], "--out", mine).returncode == 2
    assert assay("report", sharded[0], "--out", sharded[0] / "1", "--overwrite").returncode == 2
    assert assay("report", mine, "--out", f"{mine}/.").returncode == 0
    assert (mine / "results.jsonl").read_bytes() == before and (mine / "report.html").exists()
    assert assay("report", sharded[0], "--out", mine, "--overwrite").returncode == 1


@pytest.mark.parametrize(("result", "code"), [(case("a"), 3), (failed("a"), 1)])
def test_a_killed_run_is_rendered_as_incomplete(tmp_path, result, code):
    killed = write_record(tmp_path / "killed", [result], footer=False, planned=2)
    done = assay("report", killed, "--out", tmp_path / "out")
    assert done.returncode == code and "incomplete" in done.stdout
    assert "incomplete" in (tmp_path / "out/report.html").read_text()


def healthy(**changed):
    results = {"bits": case("bits", digest="01"), "speed": timed("speed"), "plain": case("plain")}
    return list({**results, **changed}.values())


def node(folder, name, *gpus, driver="580.1", sm_count=132, **header):
    """Each of `gpus` is a list of results. The UUIDs are GPU-NAME-INDEX."""
    targets = [target(index, driver=driver) for index in range(len(gpus))]
    for index, entry in enumerate(targets):
        entry["device"].update(uuid=f"GPU-{name}-{index}", sm_count=sm_count)
    results = [{**each, "device": index} for index, gpu in enumerate(gpus) for each in gpu]
    return write_record(folder / name, results, targets=targets, **header)


def report(folder, *arguments):
    done = assay("report", folder / "new", "--out", folder / "out", *arguments)
    rows = [line for line in done.stdout.splitlines() if line.startswith(("  FAIL", "  UNDEC"))]
    return done.returncode, rows, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("odd", "said"),
    [
        ({"bits": case("bits", digest="02")}, "bits in 1 case (lib/bits)"),
        ({"speed": timed("speed", 1.1e-4)}, "speed in 1 case (lib/speed +10.0%)"),
        ({"plain": case("plain", "skip")}, "verdicts in 1 case (lib/plain)"),
        ({"plain": failed("plain", known="why")}, "verdicts in 1 case (lib/plain)"),
    ],
)
def test_the_odd_gpu_is_named(tmp_path, odd, said):
    node(tmp_path / "new", "a", healthy(), healthy())
    node(tmp_path / "new", "b", healthy(), healthy(**odd))
    code, rows, _ = report(tmp_path)
    assert code == 1 and len(rows) == 1
    assert "GPU-b-1" in rows[0] and said in rows[0]


@pytest.mark.parametrize(("gpus", "undecided"), [(4, 1), (3, 3)])
def test_a_speed_that_was_not_judged_is_no_pass(tmp_path, gpus, undecided):
    node(tmp_path / "new", "a", *[healthy()] * (gpus - 1))
    node(tmp_path / "new", "b", healthy(speed=timed("speed", 2e-4, controls=[1, 2, 2, 2, 2])))
    code, rows, _ = report(tmp_path)
    assert code == 3 and len(rows) == undecided
    assert "GPU-b-0" in rows[-1] and "speed inconclusive in 1 case" in rows[-1]
    code, _, said = report(tmp_path, "--allow-inconclusive")
    assert code == 0 and "speed inconclusive in 1 case" in said


@pytest.mark.parametrize("side", ["old", "new"])
def test_two_records_of_one_gpu_are_refused(tmp_path, side):
    node(tmp_path / "old", "a", healthy())
    node(tmp_path / "new", "a", healthy())
    node(tmp_path, "a", healthy()).rename(tmp_path / side / "again")
    code, _, said = report(tmp_path, "--against", tmp_path / "old")
    assert code == 2 and f"{side}/a and {tmp_path}/{side}/again are both records of GPU-a-0" in said
    assert not list(tmp_path.glob("out/*"))


def test_records_without_a_uuid_are_peers(tmp_path):
    for name in "abc":
        write_record(tmp_path / "new" / name, healthy(), environment={"host": "one"})
    code, _, said = report(tmp_path)
    assert code == 0 and said.count("like its 2 peers") == 3
    code, _, said = report(tmp_path, "--against", tmp_path / "new")
    assert code == 0 and said.count("new/c, the last of this host's records") == 3


def test_out_is_required(tmp_path):
    done = assay("report", tmp_path, "--against", tmp_path)
    assert done.returncode == 2 and "--out DIR is required" in done.stderr


def test_only_gpus_of_one_kind_are_peers(tmp_path):
    node(tmp_path / "new", "whole", healthy(), healthy(), healthy())
    sliced = healthy(bits=case("bits", digest="02"), speed=timed("speed", 7e-4))
    node(tmp_path / "new", "sliced", sliced, sm_count=16, environment={"host": HOSTILE})
    assert report(tmp_path)[:2] == (0, [])
    page = (tmp_path / "out/report.html").read_text()
    assert "&lt;img" in page and "<img" not in page


def test_two_that_disagree_are_both_named(tmp_path):
    node(tmp_path / "new", "a", healthy(), healthy(bits=case("bits", digest="02")))
    assert len(report(tmp_path)[1]) == 2


def test_a_node_that_left_no_record_is_a_row(tmp_path):
    node(tmp_path / "new", "a", healthy())
    (tmp_path / "new/dead").mkdir()
    code, rows, _ = report(tmp_path)
    assert code == 3 and "new/dead" in rows[0]


def test_nodes_must_be_distinct_runs_of_one_plan(tmp_path):
    first = node(tmp_path / "new", "a", healthy())
    assert "the same run" in report(tmp_path, first)[2]
    node(tmp_path / "new", "b", healthy(), seed="2")
    code, _, said = report(tmp_path)
    assert code == 2 and "new/b" in said and "another seed" in said


@pytest.mark.parametrize(("counter", "code"), [("ecc_corrected", 0), ("ecc_uncorrected", 1)])
def test_ecc_errors_during_the_run(tmp_path, counter, code):
    readings = {"before": {counter: 1}, "after": {counter: 3}}
    node(tmp_path / "new", "a", healthy(), health={"gpus": {"GPU-a-0": readings}})
    found, _, said = report(tmp_path)
    assert found == code and "1 to 3" in said


def test_one_odd_gpu_in_a_thousand(tmp_path):
    draws = random.Random(1)
    count = 100 if SANITIZED else 1000
    for index in range(count):
        levels = [draws.gauss(1e-4, 1e-6) * (1.15 if index == 77 else 1) for _ in range(5)]
        node(tmp_path / "new", f"n{index}", [timed(f"c{i}", t) for i, t in enumerate(levels)])
    code, rows, said = report(tmp_path)
    assert code == 1 and len(rows) == 1 and "GPU-n77-0" in rows[0]
    assert len(said.splitlines()) < 10
    assert (tmp_path / "out/verdict.md").read_text().count("| PASS") == count - 1


def test_an_upgrade_on_one_page(tmp_path):
    before = healthy(mended=failed("mended"), ulp=case("ulp", metrics={"ulp": 1}))
    after = healthy(
        plain=failed("plain"),
        bits=case("bits", digest="02"),
        speed=timed("speed", 2e-4),
        mended=case("mended"),
        ulp=case("ulp", metrics={"ulp": 3}),
    )
    node(tmp_path / "old", "a", before)
    node(tmp_path / "new", "a", after, driver="590.2")
    code, _, said = report(tmp_path, "--against", tmp_path / "old")
    assert code == 1 and len(said.splitlines()) < 50
    for heading in ("New failures", "Slower", "Changed bits", "Changed accuracy", "Fixed"):
        assert f"{heading} (1)" in said
    assert "580.1  590.2" in said


def test_gpus_are_paired_by_uuid_and_not_by_place(tmp_path):
    other = healthy(bits=case("bits", digest="02"))
    node(tmp_path / "old", "a", healthy(), sm_count=1)
    node(tmp_path / "old", "b", other)
    node(tmp_path / "new", "b", other).rename(tmp_path / "new/0")
    code, rows, _ = report(tmp_path, "--against", tmp_path / "old", "--same-bits")
    assert code == 3 and len(rows) == 1 and "GPU-a-0" in rows[0] and "missing" in rows[0]
    node(tmp_path / "new", "a", healthy(), sm_count=1)
    options = ["--against", tmp_path / "old", "--same-bits"]
    assert assay("report", tmp_path / "new", "--out", tmp_path / "two", *options).returncode == 0
    node(tmp_path / "new", "c", other)
    assert assay("report", tmp_path / "new", "--out", tmp_path / "more", *options).returncode == 3
