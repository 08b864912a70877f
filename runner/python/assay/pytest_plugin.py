"""Gives pytest assay's options, and ends its output with what each test checked."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from . import session
from .report import Report

PROPERTY = "assay"


def pytest_addoption(parser: Any) -> None:
    group = parser.getgroup("assay")
    group.addoption("--assay-tier", choices=("smoke", "standard", "full"), help="of every check")
    group.addoption("--assay-seed", type=int, metavar="N", help="of every check's inputs")
    group.addoption("--assay-out", type=Path, metavar="DIR", help="keep each check's reports here")


def _session_of(request: Any) -> session.Session:
    option = request.config.getoption
    given = {name: option(f"assay_{name}") for name in ("tier", "seed")}
    checks = itertools.count(1)

    def make_folder() -> Path:
        if option("assay_out") is None:
            return Path(request.getfixturevalue("tmp_path_factory").mktemp("assay"))
        test = re.sub(r"[^\w.-]+", "-", request.node.nodeid)[-200:]
        return Path(
            request.config.invocation_params.dir, option("assay_out"), test, str(next(checks))
        )

    def keep(title: str, report: Report) -> None:
        # A property reaches JUnit files, and comes back from pytest-xdist's workers.
        if report.held:
            request.node.user_properties.append((PROPERTY, f"{title}\n{report.text}"))

    overrides = {name: value for name, value in given.items() if value is not None}
    return session.Session(overrides, make_folder, keep)


@pytest.fixture(autouse=True)  # type: ignore[untyped-decorator]
def _assay_session(request: Any) -> Iterator[None]:
    outer, session.current = session.current, _session_of(request)
    yield
    session.current = outer


def pytest_terminal_summary(terminalreporter: Any) -> None:
    kept = [
        f"{report.nodeid}: {text}"
        for report in terminalreporter.getreports("passed") + terminalreporter.getreports("failed")
        for name, text in report.user_properties
        if name == PROPERTY
    ]
    if kept and terminalreporter.verbosity >= 0:
        terminalreporter.section("assay")
        terminalreporter.line(
            "\n\n".join(text.replace("\n\n", "\n").replace("\n", "\n  ") for text in kept)
        )
