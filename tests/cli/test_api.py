"""`assay.check`, `assay.bench` and the pytest plugin, on NumPy."""

import ctypes
import functools
import os
import subprocess
import sys
import textwrap
import threading
import time
from dataclasses import replace

import numpy
import pytest
import records
from harness import HOME, SANITIZED
from harness import assay as command

sys.path.insert(0, str(HOME / "python"))
import assay  # noqa: E402
from assay.report import read_report  # noqa: E402

pytestmark = pytest.mark.skipif(SANITIZED, reason="an interpreter cannot load the ASan worker")

FIRST = 0
LOCK = threading.Lock()
LIBC = ctypes.CDLL(None)


def total(x, axes=None, keepdims=False):
    return x[FIRST:].sum(axis=axes, keepdims=keepdims)


def check(function, size=9, op="reduce.sum", **options):
    return assay.check(function, op, **{"framework": "numpy", "cases": {"size": size}, **options})


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


def python(folder, source, *arguments):
    (folder / "test_mine.py").write_text(textwrap.dedent(source))
    env = {**os.environ, "PYTHONPATH": str(HOME / "python"), "COLUMNS": "200"}
    command = [sys.executable, "-B", *arguments, "test_mine.py"]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def test_a_sweep_covers_the_dtypes_that_were_named_and_leaves_nothing_behind(tmp_path):
    dtypes = [numpy.float32, "f64"]
    report = assay.check(total, "reduce.sum", framework="numpy", dtypes=dtypes, tier="smoke")
    cases = {tuple(result.case.split("/")[:3]) for result in report.results}
    assert cases == {("reduce", "sum", "f32"), ("reduce", "sum", "f64")}
    assert len(report.passed) > 10 and f"{len(report.passed)} passed" in str(report)
    assert not list(tmp_path.iterdir())


def test_a_bundled_operation_and_one_defined_on_the_spot():
    def softmax(x):
        return numpy.exp(x) / numpy.exp(x).sum(-1, keepdims=True)

    with pytest.raises(AssertionError, match="softmax fails tensor.softmax with wrong-value on {"):
        assay.check(softmax, "tensor.softmax", framework="numpy", dtypes="f32", tier="smoke")
    formula = """
        doubled = 2 * x
        y = doubled + shift
    """
    op = assay.Operation("line", {"x": "... n"}, {"y": "... n"}, formula, {"shift": 0.5})
    report = check(lambda x, shift=0.5: x + x + shift, op=op, cases={"n": 5, "shift": [0.5, 3]})
    assert len(report.passed) == 2
    assert check(
        lambda x: x + x, op=replace(op, formula="y = 2 * x"), cases=None, tier="smoke", dtypes="i32"
    ).passed


def test_a_librarys_own_function_keeps_its_optional_out():
    assert check(numpy.sum).passed


def test_a_failure_is_an_assertion_that_is_shrunk_and_replays():
    skip = 1
    with pytest.raises(AssertionError) as caught:
        check(lambda x: x[skip:].sum(), size=1000)
    [failure] = caught.value.report.failures
    assert str(caught.value).startswith(
        f"lambda fails reduce.sum with wrong-value on {failure.shrunk}\n"
    )
    replayed = subprocess.run(failure.replay, shell=True, cwd="/", capture_output=True, text=True)
    assert replayed.returncode == 1 and "wrong-value" in replayed.stdout


def test_a_sweep_ends_after_enough_failures_and_only_the_first_is_shrunk():
    with pytest.raises(assay.Failure) as caught:
        check(lambda x: x[1:].sum(), size=[100, 200, 300], max_failures=2)
    first, second, third = caught.value.report.results
    assert first.shrunk and second.replay and not second.shrunk
    assert third.status == "skip" and "--max-failures" in third.reason


def test_a_function_sees_its_modules_variables_as_they_are_now(monkeypatch):
    monkeypatch.setitem(globals(), "FIRST", 1)
    with pytest.raises(assay.Failure, match="total fails"):
        check(functools.partial(total, keepdims=False))


def test_a_crash_costs_one_case_and_what_cannot_be_pickled_comes_from_the_module():
    def fragile(x):
        with LOCK:
            return LIBC.abort() if x.size == 2 else x.sum()

    with pytest.raises(assay.Failure) as caught:
        check(fragile, size=range(1, 4), arguments=["--no-shrink"])
    assert [result.status for result in caught.value.report.results] == ["pass", "crash", "pass"]


def test_what_cannot_reach_the_worker_is_never_replaced_by_something_else(monkeypatch):
    local = threading.Lock()
    with pytest.raises(assay.UsageError, match="cannot be sent to a worker.*top level"):
        check(lambda x: local and x.sum())
    monkeypatch.setitem(globals(), "FIRST", local)
    with pytest.raises(assay.UsageError, match="FIRST was set after its module was imported"):
        check(total)


def test_promises_are_checked_and_known_findings_expected(tmp_path):
    options = {"op": "argmax.argmax", "cases": {"values": [1, 3, 3]}, "promises": {"ties": "last"}}
    known = tmp_path / "known.yaml"
    with pytest.raises(assay.Failure, match="wrong-tie"):
        check(lambda x: x.argmax(), arguments=[f"--write-known={known}"], **options)
    assert check(lambda x: x.argmax(), known=known, **options).results[0].known


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"op": "sum"}, assay.UsageError, "name the family"),
        ({"dtypes": "float"}, assay.UsageError, "unknown dtype 'float'"),
        ({"size": "many"}, assay.UsageError, "'many'"),
        ({"framework": "numpi"}, assay.UsageError, "did you mean 'numpy'"),
        ({"dtypes": "bf16"}, assay.CouldNotRun, "NumPy has no bf16"),
    ],
)
def test_a_check_that_checks_nothing_raises_but_accuses_nobody(options, error, words):
    with pytest.raises(error, match=words):
        check(total, **options)


def test_bench_gives_the_figures_of_each_function():
    functions = {"plain": total, "late": lambda x: time.sleep(0.002) or x.sum()}
    cases = {"shape": (4, 25)}
    report = assay.bench(functions, "reduce.sum", framework="numpy", cases=cases, repeats=1)
    plain, late = report.timings
    assert (plain.target, late.target) == ("plain", "late") and plain.case == late.case
    assert late.seconds >= 0.002 and late.rounds == (late.seconds,)
    assert late.bytes_per_second == 404 / late.seconds


@pytest.mark.parametrize("memory, microseconds", [("cuda", 200), ("host", 400)])
def test_a_time_is_the_one_that_the_reports_give(tmp_path, memory, microseconds):
    result = records.timed("case", 1e-4, jitter=(1, 4, 16, 64), controls=(1, 1.1, 1.4, 2))
    folder = records.write_record(
        tmp_path / "run", [result], targets=[records.target(memory=memory)]
    )
    (timing,) = read_report(folder, "", held=True).timings
    assert timing.seconds == pytest.approx(microseconds * 1e-6)
    assert f" {microseconds} us " in command("compare", folder, folder).stdout


def test_a_script_is_not_run_again_in_the_worker(tmp_path):
    source = """
        import assay
        print("started", file=open("log", "a"))
        assay.check(lambda x: x.sum(), "reduce.sum", framework="numpy", cases={"size": 3})
    """
    assert python(tmp_path, source).returncode == 0
    assert (tmp_path / "log").read_text() == "started\n"


def test_the_plugin_takes_options_and_says_what_was_checked(tmp_path):
    source = """
        import assay, threading
        from assay_bridge import offers

        LOCK = threading.Lock()

        @offers("reduce", "sum")
        def right(x):
            return LOCK and x.sum()

        def test_right():
            assay.check(right, "reduce.sum", framework="numpy", cases={"size": 3})

        def test_wrong():
            assay.check(lambda x: x[0], "reduce.sum", framework="numpy", cases={"size": 3})
    """
    plugin = "-m", "pytest", "-p", "assay.pytest_plugin", "--import-mode=importlib"
    done = python(tmp_path, source, *plugin, "--assay-seed=7", "--assay-out=kept")
    assert "1 failed, 1 passed" in done.stdout, done.stdout
    assert "test_right: reduce.sum\n" in done.stdout and "seed 7" in done.stdout
    assert "api.py" not in done.stdout
    assert (tmp_path / "kept/test_mine.py-test_wrong/1/report.html").exists()


def test_files_start_at_the_working_directory_and_give_their_dtype(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    numpy.save("x.npy", numpy.ones((2, 3)))
    cases = {"files": {"x": "x.npy"}}
    report = assay.check(lambda x: x.mean(-1), "tensor.mean", framework="numpy", cases=cases)
    assert ["/f64/batch=2/n=3/" in result.case for result in report.passed] == [True]
