"""The adapter file that stands for a function, so that the command line can run and replay it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, Callable

from assay_bridge.offer import offer_alone

from .shipping import pack, unpack

SOURCE = """\
from assay.adapter import restore

globals().update(restore(__file__))
"""


@dataclass(frozen=True)
class Subject:
    """A function under test, with the arguments of its `offers` and the names of its adapter."""

    function: Callable[..., Any]
    terms: dict[str, Any]
    header: dict[str, object]


def write_adapter(subject: Subject, caller: ModuleType | None, path: Path) -> None:
    pack(subject, caller, path.with_suffix(".pickle"))
    path.write_text(SOURCE)


def restore(file: str) -> dict[str, object]:
    """In the worker: offers the function, and gives the adapter's names."""
    subject: Subject = unpack(Path(file).with_suffix(".pickle"))
    # The function's module may be an adapter too, whose offers would be tried first.
    offer_alone(subject.function, subject.terms)
    return subject.header
