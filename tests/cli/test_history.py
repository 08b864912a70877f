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


@pytest.mark.parametrize("together", [False, True])
def test_a_run_dated_in_the_future_stays_where_it_was_added(history, together):
    history.add(1, 1)
    runs = [history.record([timed("a")], started="2999-01-01T00:00:00Z")]
    runs.append(history.record([timed("a", 1.5e-4)]))
    batches = [runs] if together else [[run] for run in runs]
    said = "".join(history("add", *batch, "--commit", "c9").stderr for batch in batches)
    assert said.count("yet to come") == 1
    assert history.verdict() == (1, "step", "c9")


@pytest.mark.parametrize("started", ["1970-01-01T00:00:00Z", "2026-01-01T00:01:30Z"])
def test_a_clock_that_is_behind_hides_no_slowdown(history, started):
    history.add(1, 1)
    history.add(1, started=started)
    assert history.verdict() == (0,)
    history.add(1.5, started=started)
    assert history.verdict("--allow-inconclusive") == (3, "inconclusive", None)
    assert "check the clocks" in history("check").stdout
    history.add(1.5)
    assert history.verdict()[0] != 0
    history("accept", "--commit", "c5")
    assert history.verdict() == (0,)


def test_a_slow_run_from_1970_does_not_become_the_baseline(history):
    history.add(1)
    history.add(1.5, started="1970-01-01T00:00:00Z")
    history.add(1.5)
    assert history.verdict("--allow-inconclusive")[0] != 0


def test_a_case_that_only_misdated_runs_have_can_stop_the_gate(history):
    history.add(1, 1)
    for second, level in enumerate([1e-4, 2e-4]):
        run = history.record([timed("new", level)], started=f"1970-01-01T00:00:0{second}Z")
        assert "before that of a run" in history("add", run).stderr
    assert history("check").returncode == 1


def test_old_runs_may_be_added_together_in_any_order(history):
    runs = [history.record([timed("a", level * 1e-4)]) for level in (2, 2, 1, 1, 1)]
    assert "before that" not in history("add", *reversed(runs)).stderr
    assert history.verdict() == (0, "faster", None)


def add_foreign(history, nanoseconds, *options, **context):
    history.count += 1
    rows = repetitions("lib/a", nanoseconds) + repetitions("lib/b", 100)
    path = write_foreign(
        history.folder / "a.json", rows, date=f"2026-01-{history.count:02}", **context
    )
    done = history("add", path, "--commit", f"c{history.count}", *options)
    assert done.returncode == 0, done.stderr
    return done.stderr


MACHINE = {"host_name": "one", "num_cpus": 8, "caches": [{"size": 32768}], "mhz_per_cpu": 3000}


@pytest.mark.parametrize(
    ("change", "options", "code"),
    [
        ({"host_name": HOSTILE}, [], 3),
        ({"num_cpus": 64}, [], 3),
        ({"caches": [{"size": 49152}]}, [], 3),
        ({"mhz_per_cpu": 2871, "load_avg": [3], "executable": "./other"}, [], 1),
        ({"host_name": "two"}, ["--model", "pool"], 1),
    ],
)
def test_machines_are_told_apart_by_their_context(history, change, options, code):
    add_foreign(history, 100, *options, **MACHINE)
    add_foreign(history, 100, *options, **MACHINE)
    said = add_foreign(history, 200, *options, **{**MACHINE, **change})
    assert ("a new machine" in said) == (code == 3) and "\x1b" not in said
    assert history("check").returncode == code


def test_the_first_machine_continues_the_series_that_named_none(history):
    add_foreign(history, 100)
    add_foreign(history, 100)
    history.sql("DROP TABLE gaps")
    assert history.sql("SELECT DISTINCT model FROM series") == [("unknown",)]
    assert history.verdict() == (0,)
    assert "now taken to be" in add_foreign(history, 200, **MACHINE)
    assert history.verdict() == (1, "step", "c3")


def test_a_time_that_is_missing_is_no_pass(history):
    add_foreign(history, 100)
    add_foreign(history, 100)
    assert "left out 1 case with no time, first lib/a" in add_foreign(history, 0)
    done = history("check", "--allow-inconclusive")
    assert done.returncode == 3 and "not a positive number" in done.stdout
    add_foreign(history, 100)
    assert history.verdict() == (0,)


@pytest.mark.parametrize(("level", "code"), [(1.5, 0), (1000, 3)])
def test_inconclusive_is_no_excuse_for_a_huge_slowdown(history, level, code):
    history.add_cases({"a": 1}, jitter=[1])
    history.add_cases({"a": level}, jitter=[1])
    assert history.verdict("--allow-inconclusive") == (code, "inconclusive", None)


@pytest.mark.parametrize("latest", [[1] * 5, [1, 2, 2, 2, 2]])
def test_runs_that_were_set_aside_are_nothing_to_compare_with(history, latest):
    history.add_cases({"a": 1}, controls=[1, 2, 2, 2, 2])
    history.add_cases({"a": 1.5}, controls=latest)
    assert history.verdict("--allow-inconclusive") == (3, "inconclusive", None)
