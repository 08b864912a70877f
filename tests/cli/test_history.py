"""`assay history`."""

import re
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from harness import ASSAY, assay
from records import HOSTILE, case, repetitions, target, timed, write_foreign, write_record


class History:
    def __init__(self, folder):
        self.folder = folder
        self.db = folder / "speed.db"
        self.count = 0

    def __call__(self, action, *arguments):
        return assay("history", action, "--db", self.db, *arguments)

    def record(self, results, **header):
        self.count += 1
        header = {"started": f"2026-01-01T00:{self.count:02}:00Z", **header}
        return write_record(self.folder / f"run{self.count}", results, **header)

    def add(self, *levels, control=1, **header):
        """Run N is labelled cN. Case a takes each level in turn, and b stays as it is."""
        for level in levels:
            results = [timed("a", level * 1e-4, controls=[control] * 5), timed("b")]
            done = self("add", self.record(results, **header), "--commit", f"c{self.count}")
            assert done.returncode == 0, done.stderr

    def add_cases(self, levels, *options, **members):
        results = [timed(name, level * 1e-4, **members) for name, level in levels.items()]
        done = self("add", self.record(results), *options)
        assert done.returncode == 0, done.stderr

    def sql(self, statement):
        with closing(sqlite3.connect(self.db, isolation_level=None)) as connection:
            return connection.execute(statement).fetchall()

    def verdict(self, *options):
        done = self("check", *options)
        row = re.search(r"^  (\w+) +lib/a .*?%(?: +(c\d+))?", done.stdout, re.MULTILINE)
        return (done.returncode, *(row.groups() if row else ()))


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


@pytest.mark.parametrize(
    ("levels", "wanted"),
    [
        ([1], (3,)),
        ([1, 1.001, 0.999], (0,)),
        ([1, 1.05], (1, "step", "c2")),
        ([1, 1, 1, 1, 1.05, 1.05, 1.05], (1, "step", "c5")),
        ([1, 1, 1, 1, 1.05, 1.05, 1.05, 1.05, 1.1], (1, "step", "c5")),
        ([1, 1, 1, 1.5, 1, 1], (0,)),
        ([1, 1, 1.5, 1, 1, 1, 1, 1.05], (1, "step", "c8")),
        ([1, 1, 1, 0.8, 1, 1], (0,)),
        ([1, 1, 1, 0.9, 0.9], (0, "faster", None)),
        ([1, 1, 1, 0.9, 0.9, 0.9, 1], (1, "step", "c7")),
        # c9 is the first run that is 2% above the level of the first three.
        ([1.003**run for run in range(20)], (1, "drift", "c9")),
    ],
)
def test_check(history, levels, wanted):
    history.add(*levels)
    assert history.verdict() == wanted


def test_accept_makes_a_new_baseline(history):
    history.add(1, 1, 1, 1.1, 1.1)
    assert history.verdict("--threshold", "15%") == (0,)
    assert history.verdict("--filter", "*/b") == (0,)
    assert "accepted 0" in history("accept", "--filter", "*/b").stdout
    assert history.verdict() == (1, "step", "c4")
    assert "Accepted 1 case" in history("accept", "--note", "more checks").stdout
    assert history.verdict() == (0,)
    assert re.search(r"c4 .* accepted \(more checks\)", history("show").stdout)
    history.add(1.2)
    assert history.verdict() == (1, "step", "c6")
    assert history("accept", "--commit", "c7").returncode == 2
    assert history("accept", "--commit", "c6").returncode == 0
    assert history.verdict() == (0,)


def test_accepted_drift_stays_accepted(history):
    history.add(*(1.01**run for run in range(8)))
    assert history.verdict()[:2] == (1, "drift")
    history("accept")
    history.add(1.01**7)
    assert history.verdict() == (0,)


def test_a_tenant_is_inconclusive_and_then_forgotten(history):
    history.add(1, 1, 1)
    history.add(2, control=2)
    assert history.verdict() == (3, "inconclusive", None)
    assert history("check", "--allow-inconclusive").returncode == 0
    history.add(1)
    assert history.verdict() == (0,)


def test_driver_changes_are_marked(history):
    history.add(1, 1, 1)
    history.add(1.1, targets=[target(driver="590.2")])
    for action in ("check", "show"):
        assert re.search("c4 .*driver changed from 580.1 to 590.2", history(action).stdout)


def test_models_are_kept_apart(history):
    history.add(1, 1)
    history.add(3, 3, targets=[target(model="Slow GPU")])
    assert history("check").stdout.startswith("PASS: 4 steady")


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize(
    ("name", "options", "cache", "tally"),
    [
        ("a", [], "warm", "1 with one run, 2 not in the latest run"),
        ("renamed", [], "cold", "1 with one run, 2 not in the latest run"),
        ("a", ["--model", "Other"], "cold", "2 steady, 1 with one run"),
    ],
)
def test_a_latest_run_with_no_past_does_not_pass(history, labelled, name, options, cache, tally):
    history.add(1, 1)
    history.add_cases({name: 5}, *options, *(["--commit", "c3"] if labelled else []), cache=cache)
    done = history("check", "--allow-inconclusive")
    assert done.returncode == 3 and f": {tally}; nothing in the latest run" in done.stdout


@pytest.mark.parametrize("options", [[], ["--commit", "c4"]])
def test_a_deleted_case_no_longer_counts(history, options):
    history.add(1, 1, 1.5)
    history.add_cases({"b": 1}, *options)
    assert history("check").stdout.startswith("PASS: 1 steady, 1 not in the latest run")
    assert "lib/a on Test GPU: not in the latest run" in history("show").stdout
    assert history("check", "--filter", "*/a").returncode == 3


@pytest.mark.parametrize("labelled", [False, True])
def test_an_earlier_shard_of_the_commit_still_fails(history, labelled):
    for commit, level in enumerate([1, 1, 1.5]):
        options = ["--commit", f"c{commit}"] if labelled else []
        history.add_cases({"a": level}, *options)
        history.add_cases({"b": 1}, *options)
    assert history("check").stdout.startswith("FAIL: 1 slower by a step, 1 steady\n")


def test_a_late_shard_does_not_hide_the_next_commit(history):
    history.add(1, 1)
    for levels, commit in [({"a": 1}, "c3"), ({"a": 1.5}, "c4"), ({"b": 1}, "c3")]:
        history.add_cases(levels, "--commit", commit)
    assert history.verdict() == (1, "step", "c4")


@pytest.mark.parametrize("levels", [[1, 9.97], [1, 1.2, 1.2], [1, 1.2, 1.12, 1.26, 1.15, 1.22]])
def test_a_slowdown_in_noise_stays_inconclusive(history, levels):
    for run, level in enumerate(levels):
        history.add_cases({"a": level}, "--commit", f"c{run}", jitter=[1])
        assert history("check").returncode == 3
    assert re.search(r"inconclusive +lib/a +Test GPU +100(\.0*)? us", history("check").stdout)
    history.add_cases({"a": 1.02}, jitter=[1])
    assert history.verdict()[0] == 0


def test_times_with_the_launch_are_kept_apart(history):
    history.add(1, 1, 1)
    for commit in ("c4", "c5"):
        history.add_cases({"a": 1.5}, "--commit", commit, held=False)
        assert history.verdict() == (3, "inconclusive", None)
        assert "includes the launch" in history("check").stdout
    history("accept", "--commit", "c4")
    assert history.verdict() == (0,)
    history.add_cases({"a": 2}, "--commit", "c6", held=False)
    assert history.verdict() == (1, "step", "c6")


def test_one_run_with_the_launch_is_forgotten(history):
    history.add(1, 1)
    history.add_cases({"a": 1.5}, held=False)
    history.add(1)
    assert history.verdict() == (0,)
    assert history("show").stdout.count("includes the launch") == 1


def test_runs_are_ordered_by_their_start(history):
    history.add(1.1, started="2026-03-01T00:00:00Z")
    history.add(1, 1)
    assert history.verdict() == (1, "step", "c1")


def test_foreign_files(history, tmp_path):
    for day, nanoseconds in enumerate([100, 100, 100, 120], 1):
        date = f"2026-01-0{day}T10:00:00+02:00"
        path = write_foreign(tmp_path / "a.json", repetitions("BM_a", nanoseconds), date=date)
        history("add", path, "--model", HOSTILE)
    done = history("check")
    assert done.returncode == 1
    assert "2026-01-04T08:00:00Z" in done.stdout and "\x1b" not in done.stdout


def test_adding_twice_changes_nothing(history):
    history.add(1)
    before = history.db.read_bytes()
    done = history("add", history.folder / "run1", "--commit", "other", "--model", "Other")
    assert done.returncode == 0 and "already in the history as 'c1' on 'Test GPU'" in done.stdout
    assert history.db.read_bytes() == before


def test_one_bad_run_adds_none(history):
    history.add(1)
    before = history.db.read_bytes()
    good = history.record([timed("a")])
    for bad, cause in [
        (history.record([timed("a")], footer=False), "truncated"),
        (history.record([case("a")]), "no timings"),
    ]:
        done = history("add", good, bad)
        assert done.returncode == 2 and cause in done.stderr
    assert history.db.read_bytes() == before


def start_adding(history, record):
    command = [ASSAY, "history", "add", "--db", history.db, record]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)


def test_parallel_adds_to_a_new_file(history):
    records = [history.record([timed(f"c{i}") for i in range(50)]) for _ in range(6)]
    jobs = [start_adding(history, record) for record in records * 2]
    assert [job.wait() for job in jobs] == [0] * 12
    assert history.sql("SELECT count(DISTINCT run), count(*) FROM points") == [(6, 300)]


def test_an_add_killed_in_its_transaction_leaves_no_trace(history):
    history.add(1, 1)
    record = history.record([timed(f"c{i}") for i in range(500)])
    journal = history.db.with_name("speed.db-journal")
    # An open reader keeps the writer from committing, so the kill cannot come too late.
    with closing(sqlite3.connect(history.db, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM runs").fetchall()
        job = start_adding(history, record)
        while not journal.exists() and job.poll() is None:
            time.sleep(0.001)
        job.kill()
        assert job.wait() == -9
    assert history("check").stdout.startswith("PASS: 2 steady\n")
    assert "added 500 cases" in history("add", record).stdout
    assert history.sql("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda history: history.sql("PRAGMA user_version = 2"), "schema version 2"),
        (lambda history: history.sql("PRAGMA application_id = 0"), "some other SQLite file"),
        (lambda history: history.db.write_text("my notes\n" * 99), "not an assay history"),
        (lambda history: history.db.write_bytes(history.db.read_bytes()[:5000]), "damaged"),
    ],
)
def test_other_files_are_refused_and_left_alone(history, damage, cause):
    history.add(1)
    damage(history)
    before = history.db.read_bytes()
    for arguments in (["check"], ["accept"], ["add", history.record([timed("a")])]):
        done = history(*arguments)
        assert done.returncode == 2 and cause in done.stderr
    assert history.db.read_bytes() == before


def test_usage(history, tmp_path):
    assert history("check").returncode == 2
    assert not history.db.exists()
    assert "check" in history("chek").stderr
    assert "--db" in assay("history", "check").stderr
    history.add(1, 1)
    assert history("check", "--filter", "nothing").returncode == 3
    assert history("check", tmp_path / "run1").returncode == 2
    assert assay("history", "add", "--db", tmp_path / "no/a.db", tmp_path / "run1").returncode == 3


def test_metrics_are_kept_with_the_times(history):
    history.add_cases({"a": 1}, metrics={"bound_used": 0.25})
    history.sql("DROP TABLE metrics")
    assert history("show").returncode == 0
    history.add_cases({"a": 1}, metrics={"bound_used": 0.5, "max_ulp": 3})
    shown = history("show").stdout
    assert re.search(r"bound_used 0\.5", shown) and re.search(r"\bulp 3", shown)
