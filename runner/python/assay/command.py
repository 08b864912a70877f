"""Runs the `assay` executable, and turns its exit code into an exception."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from .report import CouldNotRun, Report, UsageError, read_report

HELD, FINDINGS, BAD_INPUT = 0, 1, 2


def executable() -> Path:
    """In a wheel it is inside this package. Elsewhere the package is lib/assay/python/assay."""
    for package in map(Path, sys.modules[__package__].__path__):
        for place in ("prefix/bin/assay", "../../../../bin/assay", "../../../../assay"):
            if (package / place).is_file():
                return (package / place).resolve()
    raise CouldNotRun("this copy of the package has no executable; install assay with pip")


def as_arguments(options: Mapping[str, object]) -> list[str]:
    """A list repeats its option, and None leaves it out."""
    return [
        f"--{name}={value}"
        for name, values in options.items()
        for value in (values if isinstance(values, list) else [values])
        if value is not None
    ]


def run_command(arguments: Sequence[str], out: Path) -> Report:
    """Raises unless the command got as far as a verdict."""
    __tracebackhide__ = True
    options = {"python": sys.executable, "format": "pretty", "out": out}
    done = subprocess.run(
        [executable(), *arguments, *as_arguments(options), "--overwrite"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="backslashreplace",
    )
    text = done.stdout.strip()
    if done.returncode == BAD_INPUT:
        raise UsageError(text)
    if done.returncode not in (HELD, FINDINGS):
        raise CouldNotRun(text or f"assay ended with status {done.returncode}")
    return read_report(out, text, held=done.returncode == HELD)
