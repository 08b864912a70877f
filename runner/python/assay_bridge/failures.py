"""What an exception means to assay, and how it reads."""

from __future__ import annotations

import os
import re
import traceback

from . import abi
from .offer import Refused, Unsupported

OUT_OF_MEMORY = re.compile("out.?of.?memory", re.IGNORECASE)


class Problem(Exception):
    """Why an adapter cannot be served. An environmental one is the machine's fault."""

    def __init__(self, message: str, *, environmental: bool = False) -> None:
        super().__init__(message)
        self.environmental = environmental


def summary(error: BaseException) -> str:
    return traceback.format_exception_only(type(error), error)[-1].strip()


def describe(error: BaseException) -> str:
    """The exception, then as much of the end of its traceback as assay has room for."""
    ours = (os.path.dirname(__file__) + os.sep, "<frozen importlib")
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(ours)
    ]
    headline = "".join(traceback.format_exception_only(type(error), error)).strip()
    headline = headline[: abi.TEXT_SIZE // 4]
    if not frames:
        return headline
    stack = "".join(traceback.format_list(frames)).rstrip()[-abi.TEXT_SIZE // 2 :]
    return f"{headline}\nTraceback (most recent call last):\n{stack}"


def is_out_of_memory(error: BaseException) -> bool:
    # Frameworks share no class for this, but they share the words.
    return isinstance(error, MemoryError) or bool(OUT_OF_MEMORY.search(summary(error)))


def status_of(error: BaseException) -> tuple[int, str]:
    if isinstance(error, Unsupported):
        return abi.UNSUPPORTED, str(error)
    if isinstance(error, Refused):
        return abi.REFUSED, str(error)
    if is_out_of_memory(error):
        return abi.UNAVAILABLE, summary(error)
    return abi.ERROR, describe(error)
