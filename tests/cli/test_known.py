"""Known findings excuse exactly what they name."""

import pytest
from harness import assay, plugin, run, write_table

UNRULY = plugin("unruly")
ROW = {"id": '"unruly/*"', "kind": "wrong-value", "reason": "reads its workspace"}
WITNESS = "unruly/reduce/sum/u32/size=3"


def known_file(folder, **changes):
    row = [f"{key}: {value}" for key, value in {**ROW, **changes}.items() if value is not None]
    path = folder / "known.yaml"
    path.write_text("version: 1\nfindings:\n  - " + "\n    ".join(row) + "\n")
    return path


def run_known(table, known, misbehaviour="assumes-zeros", target=UNRULY):
    return run(table, "--target", target, "--known", known, env={"UNRULY": misbehaviour})


@pytest.mark.parametrize(
    "changes, code",
    [
        ({}, 0),
        ({"kind": "[crash, wrong-value]", "id": "[other/*, unruly/*/size=3]"}, 0),
        ({"kind": "crash"}, 1),
        ({"kind": '"*"'}, 1),
        ({"id": "unruly/*/size=2"}, 1),
        ({"version": '">=2.5 <2.10"'}, 0),
        ({"version": "2.5"}, 0),
        ({"version": '"<2.5"'}, 1),
        ({"version": '">2.5"'}, 1),
        ({"version": "2.50"}, 1),
        ({"gpu": '"*H100*"'}, 1),
        ({"driver": '">=580"'}, 1),
        ({"max_share": 0.5}, 1),
    ],
)
def test_what_a_row_covers(sums, tmp_path, changes, code):
    done = run_known(sums, known_file(tmp_path, **changes))
    assert done.code == code
    assert (f"not ok 2 - {WITNESS} # TODO reads its workspace" in done.stdout) == (code == 0)


def test_a_crash_must_be_named(sums, tmp_path):
    assert run_known(sums, known_file(tmp_path), "forks-and-dies").code == 1
    assert run_known(sums, known_file(tmp_path, kind="exit"), "forks-and-dies").code == 0


def test_a_row_of_another_kind_is_pointed_out(sums, tmp_path):
    done = run_known(sums, known_file(tmp_path, kind="wrong-vaule"))
    assert done.code == 1
    assert "this kind is not named by the known finding at" in done.stdout


@pytest.mark.parametrize(("witness", "noted"), [(WITNESS, False), (WITNESS + "3", True)])
def test_a_witness_that_is_no_case_is_pointed_out(sums, tmp_path, witness, noted):
    done = run_known(sums, known_file(tmp_path, witness=witness))
    assert done.code == 0
    assert (f"known.yaml:3: the witness {witness} is no case" in done.stdout) == noted


def test_a_ceiling_does_not_cover_a_failure_of_no_size(sums, tmp_path):
    known = known_file(tmp_path, kind="input-modified", max_error=1)
    assert run_known(sums, known, "changes-input").code == 1


def test_a_run_is_not_resumed_under_other_findings(sums, tmp_path):
    arguments = [sums, "--target", UNRULY, "--known", known_file(tmp_path), "--resume"]
    options = {"env": {"UNRULY": "assumes-zeros"}, "out": tmp_path}
    assert run(*arguments, **options).code == 0
    known_file(tmp_path, kind="crash")
    done = run(*arguments, **options)
    assert done.code == 2 and "another set of known findings" in done.stderr


def test_a_renamed_target_keeps_its_findings(sums, tmp_path):
    assert run_known(sums, known_file(tmp_path), target=f"new={UNRULY}").code == 0


def test_a_witness_that_passes_fails_a_users_file(sums, tmp_path):
    done = run_known(sums, known_file(tmp_path, witness=WITNESS), "nothing")
    assert (done.code, done.kinds) == (1, {"stale-known-finding"})
    assert done.results[1]["fixed"] == ROW["reason"] and "known.yaml:3" in done.stdout


@pytest.mark.parametrize("misbehaviour", ["assumes-zeros", "hostile-error", "nothing"])
def test_written_findings_read_back(sums, tmp_path, misbehaviour):
    path = tmp_path / "written.yaml"
    arguments = [sums, "--target", UNRULY, "--write-known", path]
    assert run(*arguments, env={"UNRULY": misbehaviour}).code == (misbehaviour != "nothing")
    assert run_known(sums, path, misbehaviour).code == 0
    assert assay("run", *arguments).returncode == 2


def test_an_error_past_its_ceiling_fails(tmp_path):
    table = write_table(tmp_path, "cmath", "{op: exp, dtype: c64, region: ordinary, ulp: 0.25}")
    error = run(table, "--target", "cpu").results[0]["findings"][0]["error"]
    for ceiling, code in [(error * 1.01, 0), (error * 0.99, 1)]:
        known = known_file(tmp_path, id="cpu/*", kind="inaccurate", max_error=ceiling)
        done = run_known(table, known, target="cpu")
        assert done.code == code and ("past a ceiling" in done.stdout) == bool(code)


@pytest.mark.parametrize(
    "changes, line, hint",
    [
        ({"id": "*/sum/*"}, 3, "quotes"),
        ({"version": ">=3.0"}, 6, "quotes"),
        ({"version": '"~>3"'}, 6, "version range"),
        ({"reason": None}, 3, "reason"),
        ({"max_eror": 3}, 6, "did you mean 'max_error'"),
        ({"max_share": 5}, 6, "from 0 to 1"),
        ({"max_error": "nan"}, 6, "no ceiling"),
        ({"witness": "cpu/reduce/sum/u32/size=3"}, 6, "witness"),
    ],
)
def test_a_bad_file(sums, tmp_path, changes, line, hint):
    done = run_known(sums, known_file(tmp_path, **changes))
    assert done.code == 2 and f"known.yaml:{line}: " in done.stderr and hint in done.stderr
