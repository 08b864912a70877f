#!/usr/bin/env python3
"""Rewrites docs/findings.md from the files in known/."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parent.parent
INTRODUCTION = """\
# Findings

These are the faults that assay finds in the libraries it has targets for, one cause to a line. Most
have a *witness*, a case that shows the fault. Run it to see the input, the result and the right
answer; the target is the first part of its id:

```sh
assay run --target cub --tier full --filter cub/reduce/max/f32/size=3/data=neg-inf
```

Not every line is a broken promise. The limit of ten ULP for each part of a complex result, and the
special values of C's Annex G, are [assay's standard](families/cmath.md#verdicts), which not every
library claims, and `cudamath-fast` gives up accuracy by design.

`scripts/findings.py` makes this page from the [known findings](known-findings.md) in `known/`,
which also bound each fault's error and say which cases it may touch. A `*` stands for any text.
"""

Row = dict[str, Any]


def values(rows: list[Row], key: str) -> list[str]:
    """All that the rows have under a key, which holds one value or a list, each once."""
    given = (row[key] for row in rows if key in row)
    return list(dict.fromkeys(v for one in given for v in (one if type(one) is list else [one])))


def code(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def operations(rows: list[Row]) -> str:
    families: dict[str, set[str]] = {}
    for glob in values(rows, "id"):
        _, family, operation, *_ = [*glob.split("/"), "*", "*"]
        families.setdefault(family, set()).add(operation)
    return "; ".join(f"{family}: {code(sorted(named))}" for family, named in families.items())


def table(heads: list[str], lines: Iterable[list[str]]) -> str:
    rows = [heads, ["---"] * len(heads), *lines]
    return "".join("| " + " | ".join(c.replace("|", r"\|") for c in row) + " |\n" for row in rows)


def section(library: str, rows: list[Row]) -> str:
    lines = []
    for reason in values(rows, "reason"):
        own = [row for row in rows if row["reason"] == reason]
        cause = re.sub(r"[*<\\]", r"\\\g<0>", " ".join(reason.split()))
        kinds = ", ".join(values(own, "kind"))
        lines.append([cause, operations(own), kinds, code(values(own, "witness")[:1])])
    return f"## {library}\n\n" + table(["Cause", "Operations", "Fails as", "Witness"], lines)


def page(known: Path) -> str:
    files = sorted(known.glob("*.yaml"), key=lambda path: path.stem)
    libraries = {path.stem: yaml.safe_load(path.read_text())["findings"] for path in files}
    index = (
        [f"[{name}](#{name})", code(values(rows, "version")), str(len(values(rows, "reason")))]
        for name, rows in libraries.items()
    )
    sections = (section(name, rows) for name, rows in libraries.items())
    return "\n".join([INTRODUCTION, table(["Library", "Versions", "Causes"], index), *sections])


if __name__ == "__main__":
    draft = ROOT / "docs/findings.md.part"
    draft.write_text(page(ROOT / "known"))
    draft.replace(ROOT / "docs/findings.md")
