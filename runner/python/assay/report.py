"""What a check gives back, read from its record."""

from __future__ import annotations

import json
import statistics
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# How much slower than the quietest a round's control may be, as in reports/record/timings.c.
_TENANT_ON_GPU, _TENANT_ON_HOST = 1.15, 1.5


@dataclass(frozen=True)
class Finding:
    """One way in which a case failed."""

    kind: str
    message: str


@dataclass(frozen=True)
class Result:
    """What became of one case on one function."""

    target: str
    case: str
    """Such as "tensor/softmax/f32/batch=4/n=33"."""
    status: str
    """"pass", "fail", "crash", "timeout", "skip" or "error"."""
    reason: str | None
    """Of a skip or an error."""
    findings: tuple[Finding, ...]
    known: str | None
    """Why the failure is expected, if known findings cover it."""
    shrunk: str | None
    replay: str | None
    record: dict[str, Any] = field(repr=False)
    """The result's whole line of the record."""
    nature: str | None = None
    """Of a known failure: "defect", "documented" or "policy", if its row says."""


@dataclass(frozen=True)
class Timing:
    target: str
    case: str
    seconds: float
    """As in the printed table: the geometric mean of those `rounds` whose control did not move."""
    bytes_per_second: float
    share_of_ceiling: float
    rounds: tuple[float, ...]
    """The median time in each fresh process."""


@dataclass(frozen=True, repr=False)
class Report:
    """Printing it gives what the command line would have shown."""

    held: bool
    results: tuple[Result, ...]
    timings: tuple[Timing, ...]
    text: str

    @property
    def passed(self) -> tuple[Result, ...]:
        return tuple(result for result in self.results if result.status == "pass")

    @property
    def skipped(self) -> tuple[Result, ...]:
        return tuple(result for result in self.results if result.status == "skip")

    @property
    def failures(self) -> tuple[Result, ...]:
        """Those that no known finding covers."""
        return tuple(result for result in self.results if result.findings and not result.known)

    def __repr__(self) -> str:
        return self.text


class Failure(AssertionError):
    """The function is wrong, or slower than the baseline."""

    report: Report


class UsageError(ValueError):
    """An argument is wrong, so nothing was checked."""


class CouldNotRun(RuntimeError):
    """assay could not do the job, as with no GPU or every case skipped. It accuses nobody."""


def read_report(folder: Path, text: str, *, held: bool) -> Report:
    with open(folder / "results.jsonl", encoding="utf-8") as record:
        header, *lines = map(json.loads, record)
    memories = {target["label"]: target.get("memory") for target in header["targets"]}
    results = tuple(_read_result(line) for line in lines if line["type"] == "result")
    timed = (result for result in results if "timing" in result.record)
    timings = tuple(_read_timing(result, memories[result.target] == "host") for result in timed)
    return Report(held, results, timings, text)


def _read_result(line: dict[str, Any]) -> Result:
    target, _, case = line["id"].partition("/")
    return Result(
        target=target,
        case=case,
        status=line["status"],
        reason=line.get("reason"),
        findings=tuple(Finding(each["kind"], each["message"]) for each in line.get("findings", ())),
        known=line.get("known"),
        nature=line.get("nature"),
        shrunk=line.get("shrunk"),
        replay=line.get("replay"),
        record=line,
    )


def _read_timing(result: Result, on_host: bool) -> Timing:
    timing = result.record["timing"]
    rounds = tuple(statistics.median(each["samples"]) for each in timing["rounds"])
    controls = [each["control"] for each in timing["rounds"]]
    limit = min(controls) * (_TENANT_ON_HOST if on_host else _TENANT_ON_GPU)
    quiet = [time for time, control in zip(rounds, controls) if control <= limit]
    # Of the ratios, so that a lone round's time comes back with the same bits.
    seconds = quiet[0] * statistics.geometric_mean(time / quiet[0] for time in quiet)
    rate = timing["bytes"] / seconds
    return Timing(result.target, result.case, seconds, rate, rate / timing["ceiling"], rounds)
