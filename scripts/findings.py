#!/usr/bin/env python3
"""Writes the page of findings from records of `assay run`, to standard output.

Usage: scripts/findings.py RESULTS_FOLDER... > docs/findings.md

The causes are the reasons in known/. One is listed only where a record shows it.
"""

from __future__ import annotations

import collections
import json
import re
import shlex
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

import yaml

KNOWN = Path(__file__).resolve().parent.parent / "known"
INTRODUCTION = """\
# Findings

What assay shows in the libraries that it has targets for. Each cause has a row in
`lib/assay/known`, one failure from a real run, and the command that replays it. The limit of ten
ULP for each part of a complex result, and the special values of C's Annex G, are
[assay's standard](families/cmath.md#verdicts), which not every library claims.

`scripts/findings.py RESULTS_FOLDER... > docs/findings.md` makes this page. The counts are those of
the records that it was given, which need not hold every case of a tier.
"""

Json = dict[str, Any]


class Failure(NamedTuple):
    result: Json
    finding: Json


@dataclass
class Library:
    """One version of a target."""

    devices: set[str] = field(default_factory=set)
    statuses: dict[tuple[str, str], str] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)


def read_records(folders: list[str]) -> dict[tuple[str, str], Library]:
    libraries: dict[tuple[str, str], Library] = collections.defaultdict(Library)
    for folder in folders:
        lines = (Path(folder) / "results.jsonl").read_text().split("\n")[:-1]
        header, *results = map(json.loads, lines)
        targets = {target["label"]: target for target in header["targets"]}
        for result in (line for line in results if line["type"] == "result"):
            target = targets[result["id"].partition("/")[0]]
            library = libraries[target["name"], target["version"]]
            library.devices.add(target["device"]["name"])
            case = result["id"], header["seed"]
            if case not in library.statuses:
                library.statuses[case] = result["status"]
                library.failures += [Failure(result, each) for each in result.get("findings", [])]
    return libraries


def as_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def covers(row: Json, failure: Failure) -> bool:
    return (
        failure.finding["kind"] in as_list(row["kind"])
        and failure.finding.get("share", 0) <= float(row.get("max_share", 1))
        and float(failure.finding.get("error", 0)) <= float(row.get("max_error", "inf"))
        and any(fnmatchcase(failure.result["id"], glob) for glob in as_list(row["id"]))
    )


def by_cause(failures: list[Failure], rows: list[Json]) -> dict[str, list[Failure]]:
    """In the order of the rows. A failure belongs to the first row that covers it."""
    causes: dict[str, list[Failure]] = collections.defaultdict(list)
    for row in rows:
        rest: list[Failure] = []
        for failure in failures:
            (causes[row["reason"]] if covers(row, failure) else rest).append(failure)
        failures = rest
    for failure in failures:
        causes[f"Not yet explained: {failure.finding['kind']}."].append(failure)
    return causes


def code(text: str) -> str:
    return "`" + " ".join(text.replace("`", "'").split()) + "`"


def describe(finding: Json) -> str:
    if "got" not in finding:
        return code(finding["message"].partition("\n")[0])
    words = [code(finding["input"])] if "input" in finding else []
    words += ["gives" if words else "It gives", code(finding["got"])]
    return " ".join(words) + (f"; wanted {code(finding['want'])}" if "want" in finding else "")


def replay(result: Json) -> str:
    """Without the paths of the machine that made the record."""
    return re.sub(
        r" --(python|known) \S+", "", shlex.join(["assay", *shlex.split(result["replay"])[1:]])
    )


def render_cause(reason: str, failures: list[Failure], witnesses: set[str]) -> Iterator[str]:
    cases = {failure.result["id"] for failure in failures}
    operations = ", ".join(sorted({case.split("/")[2] for case in cases}))
    example = next((each for each in failures if each.result["id"] in witnesses), failures[0])
    cause = f"- {reason} ({operations}: {len(cases)} case{'s' * (len(cases) != 1)})"
    yield textwrap.fill(cause, 100, subsequent_indent="  ", break_on_hyphens=False) + "\n"
    yield f"  {example.finding['kind']}: {describe(example.finding)}\n"
    yield f"      {replay(example.result)}\n"


def render(libraries: dict[tuple[str, str], Library], rows: list[Json]) -> Iterator[str]:
    yield INTRODUCTION
    yield "| Target | Version | Device | Passed | Failed | Skipped |\n|---|---|---|---|---|---|"
    for key, library in sorted(libraries.items()):
        counts = collections.Counter(library.statuses.values())
        failed = counts["fail"] + counts["crash"] + counts["timeout"]
        cells = *key, ", ".join(sorted(library.devices)), counts["pass"], failed, counts["skip"]
        yield f"| {' | '.join(map(str, cells))} |"
    yield ""
    for (name, version), library in sorted(libraries.items()):
        if library.failures:
            yield f"## {name} {version}\n"
        for reason, failures in by_cause(library.failures, rows).items():
            witnesses = {row.get("witness", "") for row in rows if row["reason"] == reason}
            yield from render_cause(reason, failures, witnesses)


def main(folders: list[str]) -> int:
    if not folders:
        print(__doc__, file=sys.stderr)
        return 2
    try:
        libraries = read_records(folders)
    except (OSError, ValueError, KeyError) as error:
        print(f"cannot read a record: {error}; name folders made by --out", file=sys.stderr)
        return 2
    files = (yaml.safe_load(path.read_text()) for path in sorted(KNOWN.glob("*.yaml")))
    rows = [row for file in files for row in file["findings"]]
    print("\n".join(render(libraries, rows)).rstrip())
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
