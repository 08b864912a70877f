"""`assay compare` on records."""

import json
import re

import numpy as np
import pytest
from harness import SANITIZED, assay
from records import HOSTILE, case, failed, target, timed, write_record
from scipy import stats

ANCHOR = case("anchor")


@pytest.fixture
def compare(tmp_path):
    def run(old, new, *options, old_header=None, **new_header):
        write_record(tmp_path / "old", old, **(old_header or {}))
        write_record(tmp_path / "new", new, **new_header)
        return assay("compare", tmp_path / "old", tmp_path / "new", *options)

    return run


@pytest.fixture
def judge(compare):
    def run(old, new, *options, **headers):
        done = compare(old, new, "--format", "json", *options, **headers)
        return done.returncode, [change["kind"] for change in json.loads(done.stdout)["changes"]]

    return run


NOISY = (1, 1.3, 0.8, 1.1, 0.9)


@pytest.mark.parametrize(
    ("new", "options", "code", "kind"),
    [
        (timed("a"), [], 0, "same"),
        (timed("a", 1.015e-4), [], 0, "same"),
        (timed("a", 1.03e-4), [], 1, "slower"),
        (timed("a", 1.03e-4), ["--threshold", "5%"], 0, "same"),
        (timed("a", 1.015e-4), ["--threshold", "1"], 1, "slower"),
        (timed("a", 1.15e-4), ["--threshold", "20%"], 0, "same"),
        (timed("a", 0.9e-4), [], 0, "faster"),
        (timed("a", 1e-3, NOISY), [], 1, "slower"),
        (timed("a", 1e-4, NOISY), [], 3, "inconclusive"),
        (timed("a", 1e-4, NOISY), ["--allow-inconclusive"], 0, "inconclusive"),
        (timed("a", 2e-4, cache="warm"), [], 3, "inconclusive"),
        (timed("a", 2e-4, held=False), [], 3, "inconclusive"),
        (case("a"), [], 3, "inconclusive"),
    ],
)
def test_speed(judge, new, options, code, kind):
    assert judge([timed("a")], [new], *options) == (code, [kind])


@pytest.mark.parametrize(
    ("new", "kind"),
    [
        (timed("a", 2e-4, controls=[2] * 5), "inconclusive"),
        (timed("a", 1e-4, (2, 2, 2, 1, 1), [2, 2, 2, 1, 1]), "inconclusive"),
        (timed("a", 1.06e-4, controls=[1.06] * 5), "inconclusive"),
        (timed("a", 1e-4, (9, 1, 1.001, 1, 1), [2, 1, 1, 1, 1]), "same"),
        (timed("a", 1.5e-4, (9, 1, 1.001, 1, 1), [2, 1, 1, 1, 1]), "slower"),
        (timed("a", 1.5e-4, controls=[1.06] * 5), "slower"),
    ],
)
def test_a_tenant_is_not_blamed_on_the_target(judge, new, kind):
    assert judge([timed("a")], [new])[1] == [kind]


def test_a_tenant_in_the_old_run_is_no_speedup(judge):
    assert judge([timed("a", 2e-4, controls=[2] * 5)], [timed("a")]) == (3, ["inconclusive"])


def test_controls_of_different_models_are_not_compared(judge):
    slow = [timed("a", 2e-4, controls=[2] * 5)]
    assert judge([timed("a")], slow, targets=[target(model="Other GPU")]) == (1, ["slower"])


def test_intervals_are_welch_with_bonferroni(compare):
    times = np.exp(np.random.default_rng(1).normal(0, [[[0.01]], [[0.03]]], (2, 20, 5)))
    old, new = ([timed(f"c{i}", 1e-4, row) for i, row in enumerate(side)] for side in times)
    changes = json.loads(compare(old, new, "--format", "json").stdout)["changes"]
    assert len(changes) == 20
    for change, before, after in zip(changes, *np.log(times)):
        for edge in ("low", "high"):
            tested = stats.ttest_ind(after - np.log1p(change[edge]), before, equal_var=False)
            assert tested.pvalue == pytest.approx(0.05 / 20, rel=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "code", "kinds"),
    [
        (case("a"), failed("a"), 1, ["broke"]),
        (case("a"), case("a", "crash"), 1, ["broke"]),
        (None, failed("a"), 1, ["broke"]),
        (failed("a"), failed("a", "wrong-sign"), 1, ["broke"]),
        (failed("a", known="why"), failed("a"), 1, ["broke"]),
        (failed("a"), failed("a"), 0, []),
        (case("a"), failed("a", known="why"), 0, ["verdict"]),
        (failed("a"), case("a"), 0, ["fixed"]),
        (case("a"), None, 1, ["vanished"]),
        (case("a", "skip"), None, 0, ["removed"]),
        (None, case("a"), 0, ["added"]),
        (timed("a"), case("a", "skip"), 1, ["now-skipped"]),
        (case("a", "skip"), case("a"), 0, ["verdict"]),
        (case("a"), case("a", "error"), 3, ["unchecked"]),
        (case("a", metrics={"ulp": 1}), case("a", metrics={"ulp": "inf"}), 0, ["ulp"]),
        (case("a", metrics={"ulp": "inf"}), case("a", metrics={"ulp": "inf"}), 0, []),
        (case("a", metrics={"max_ulp": 1}), case("a", metrics={"ulp": 3}), 0, ["ulp"]),
        (
            case("a", metrics={"bound_used": 0}),
            case("a", metrics={"bound_used": 1}),
            0,
            ["bound_used"],
        ),
        (case("a", metrics={"calls": 1}), case("a", metrics={"calls": 9}), 0, []),
        (case("a", variant="ptx"), case("a"), 1, ["added", "vanished"]),
    ],
)
def test_verdicts(judge, old, new, code, kinds):
    runs = ([ANCHOR, result] if result else [ANCHOR] for result in (old, new))
    assert judge(*runs) == (code, kinds)


def test_bits(judge):
    one, other = [case("a", digest="01")], [case("a", digest="02")]
    assert judge(one, other) == (0, ["bits"])
    assert judge(one, other, "--same-bits") == (1, ["bits"])
    assert judge(one, [case("a")], "--same-bits") == (1, ["bits"])
    assert judge(one, one, "--same-bits") == (0, [])
    assert judge(one, other, "--same-bits", seed="2") == (3, [])
    assert judge([ANCHOR], [ANCHOR], "--same-bits") == (3, [])


@pytest.mark.parametrize("results", [[], [case("b")], [case("a", "skip")]])
def test_nothing_to_compare(compare, results):
    done = compare([case("a", "skip")], results, "--allow-inconclusive")
    assert done.returncode == 3
    assert "nothing to compare" in done.stdout


def test_a_lone_device_matches_whatever_its_index(judge):
    assert judge([timed("a")], [timed("a", device=3)], targets=[target(3)]) == (0, ["same"])


def test_several_devices_stay_apart(judge):
    both = {"targets": [target(0), target(1)]}
    old, new = ([timed("a"), timed("a", seconds, device=1)] for seconds in (1e-4, 2e-4))
    assert judge(old, new, old_header=both, **both) == (1, ["same", "slower"])


def test_text_has_the_verdict_the_figures_and_the_environment(compare):
    old, new = [timed("a"), case("b")], [timed("a", 1.5e-4), failed("b")]
    text = compare(old, new, targets=[target(driver="590.2")]).stdout
    assert text.startswith("FAIL: 1 newly failing, 1 slower\n")
    assert re.search(r"lib/a +100 us +150 us +\+50.0% +\+49.7% to \+50.3%", text)
    assert "assay run --filter b" in text
    assert re.search(r"GPU driver +580.1 +590.2", text)


@pytest.mark.parametrize("style", ["text", "markdown"])
def test_hostile_text_stays_text(compare, style):
    shown = compare([ANCHOR], [ANCHOR, failed(HOSTILE, message=HOSTILE)], "--format", style).stdout
    assert "\x1b" not in shown
    assert "\n# " not in shown
    if style == "markdown":
        heading, _, row = (line for line in shown.splitlines() if line.startswith("|"))
        assert len(re.findall(r"(?<!\\)\|", row)) == heading.count("|")
        assert not re.search("[<@*]", re.sub(r"(`+)(?!`).*?(?<!`)\1(?!`)", "", shown))


def test_markdown_keeps_the_largest_changes_when_cut_short(compare):
    old = [timed(f"c{i}") for i in range(100)]
    new = [timed(f"c{i}", 2e-4 + i * 1e-5) for i in range(100)]
    short = compare(old, new, "--format", "markdown").stdout
    assert "`lib/c99`" in short and "`lib/c0`" not in short and "and 75 more" in short
    assert "`lib/c0`" in compare(old, new, "--format", "markdown", "--all").stdout


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda whole: "", "empty"),
        (lambda whole: whole[:40], "cut off"),
        (lambda whole: whole[:-70], "truncated"),
        (lambda whole: whole[: whole.rindex("{")], "no footer"),
        (lambda whole: whole.replace('"version": 1', '"version": 2', 1), "version 2"),
        (lambda whole: whole.replace("lib/b", "lib/a"), "a second result for lib/a"),
        (lambda whole: "hello\n", "not a line of an assay record"),
    ],
)
def test_bad_records(tmp_path, damage, cause):
    good = write_record(tmp_path / "good", [timed("a"), timed("b")])
    (tmp_path / "results.jsonl").write_text(damage((good / "results.jsonl").read_text()))
    for pair in ((good, tmp_path), (tmp_path, good)):
        done = assay("compare", *pair)
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr


@pytest.mark.parametrize("threshold", ["-1%", "fast", "nan", "%", ""])
def test_bad_threshold(compare, threshold):
    done = compare([ANCHOR], [ANCHOR], f"--threshold={threshold}")
    assert done.returncode == 2
    assert "--threshold" in done.stderr


def test_one_slowdown_among_a_hundred_thousand_cases(compare):
    count = 2000 if SANITIZED else 100_000
    rounds = {"rounds": [{"samples": [1 + i / 1000]} for i in range(3)]}
    old = [case(f"c{i}", timing=rounds) for i in range(count)]
    done = compare(old, [*old[1:], timed("c0", 9, cache=None, held=False)], "--format", "markdown")
    assert done.stdout.startswith(f"## FAIL: 1 slower, {count - 1} at the same speed")


@pytest.mark.parametrize(
    ("old", "new", "command"),
    [
        (case("a"), timed("a"), "run"),
        (timed("a"), case("a"), "run"),
        (timed("a"), failed("a", known="why"), "bench"),
        (failed("a", known="why"), failed("a", known="why"), "bench"),
        (timed("a"), timed("a", cache="warm"), "bench"),
        (case("a"), case("a"), "qualify"),
    ],
)
def test_a_gate_that_compared_no_time_is_undecided(compare, old, new, command):
    done = compare([old], [new], "--allow-inconclusive", command=command)
    assert done.returncode == 3 and "no time was compared" in done.stdout


def test_runs_that_were_never_to_be_timed_need_no_times(judge):
    known, header = [failed("a", known="why")], {"command": "run"}
    assert judge(known, known, old_header=header, **header) == (0, [])


@pytest.mark.parametrize(("jitter", "control"), [([1], 1), ([0.4, 2.5], 1), ([1] * 5, 2)])
@pytest.mark.parametrize(("ratio", "code"), [(1.5, 0), (4, 3), (1000, 3)])
def test_inconclusive_is_no_excuse_for_a_huge_slowdown(judge, jitter, control, ratio, code):
    old = [timed("a", jitter=jitter), timed("b")]
    new = [timed("a", ratio * 1e-4, jitter, [control] * len(jitter)), timed("b")]
    assert judge(old, new, "--allow-inconclusive") == (code, ["inconclusive", "same"])


@pytest.mark.parametrize("metric", ["ulp", "ulp_norm", "bound_used", "epsilons"])
def test_accuracy_drift_is_shown_and_fails_on_request(compare, judge, metric):
    old, near, far = ([case("a", metrics={metric: value})] for value in (1, 1.25, 509))
    assert re.search(f"{metric} from 1.00 to 509 .*worse", compare(old, far).stdout)
    gate = ["--accuracy-threshold", "50%"]
    assert judge(old, far, *gate) == (1, ["less-accurate"])
    assert judge(old, near, *gate) == judge(far, old, *gate) == (0, [metric])
    assert judge(old, far, *gate, seed="2") == judge(old, [case("a")], *gate) == (3, [])
