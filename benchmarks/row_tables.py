"""The tables of docs/row-kernels.md, from the record of one `assay bench`.

    assay bench perf-lengths --target native --out DIR
    python benchmarks/row_tables.py DIR

It prints `native`'s share of the copy rate and, if other targets ran, its lead over the fastest.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

OPS = ("softmax", "rmsnorm", "layernorm", "cumsum")
DTYPES = ("bf16", "f32")
CASE_ID = re.compile(rf"([^/]+)/tensor/({'|'.join(OPS)})/({'|'.join(DTYPES)})/batch=(\d+)/n=(\d+)")


class Case(NamedTuple):
    length: int
    rows: int
    op: str
    dtype: str


def read_figures(folder: Path) -> tuple[dict[Case, float], dict[Case, float]]:
    """The percentages of the copy rate, and the leads."""
    shares, own = {}, {}
    peers = defaultdict(list)
    with open(folder / "results.jsonl", encoding="utf-8") as record:
        for line in map(json.loads, record):
            if "timing" not in line or not (found := CASE_ID.fullmatch(line["id"])):
                continue
            target, op, dtype, rows, length = found.groups()
            case, timing = Case(int(length), int(rows), op, dtype), line["timing"]
            seconds = geometric_mean(median(each["samples"]) for each in timing["rounds"])
            if target == "native":
                own[case] = seconds
                shares[case] = 100 * timing["bytes"] / seconds / timing["copy_ceiling"]
            else:
                peers[case].append(seconds)
    return shares, {case: min(peers[case]) / own[case] for case in own if case in peers}


def print_table(title: str, figures: dict[Case, float], dtype: str, digits: int) -> None:
    figures = {case: figure for case, figure in figures.items() if case.dtype == dtype}
    if not figures:
        return
    print(f"{title} in {dtype}:\n")
    print("| Shape |" + "".join(f" `{op}` |" for op in OPS))
    print("|---|" + "--:|" * len(OPS))
    for length, rows in sorted({(case.length, case.rows) for case in figures}):
        cells = (figures.get(Case(length, rows, op, dtype)) for op in OPS)
        texts = ("-" if cell is None else f"{cell:.{digits}f}" for cell in cells)
        print(f"| {rows} x {length} | {' | '.join(texts)} |")
    mean, lowest = geometric_mean(figures.values()), min(figures.values())
    print(f"\nThe geometric mean is {mean:.{digits}f} and the lowest is {lowest:.{digits}f}.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="Tabulates the speed of the row kernels.")
    parser.add_argument("folder", type=Path, help="the --out folder of `assay bench`")
    folder = parser.parse_args().folder
    shares, leads = read_figures(folder)
    if not shares:
        parser.error(f"{folder} has no time of `native` for {', '.join(OPS)}")
    for dtype in DTYPES:
        print_table("Percentage of the copy rate", shares, dtype, 0)
        print_table("Speed over that of the fastest peer", leads, dtype, 2)


if __name__ == "__main__":
    main()
