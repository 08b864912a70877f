"""What the pytest plugin shares with the checks that a test makes."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable

from .report import Report


@dataclass
class Session:
    overrides: dict[str, object] = field(default_factory=dict)
    """Options of the command line that replace a check's own."""
    make_folder: Callable[[], Path] | None = None
    """Gives a check a folder that outlasts it."""
    on_report: Callable[[str, Report], None] = lambda title, report: None


current = Session()
