"""What an exception means to assay, and how it reads."""

from __future__ import annotations

import os
import re
import traceback

from . import abi
from .offer import Refused, Unsupported

# Frameworks share no class for this, so it goes by the words of their allocators and libraries.
OUT_OF_MEMORY = re.compile(
    "out.?of.?memory|can(no|')t allocate memory|STATUS_ALLOC(ATION)?_FAILED|bad_alloc",
    re.IGNORECASE,
)


class Problem(Exception):
    """Why an adapter cannot be served. An environmental one is the machine's fault."""

    def __init__(self, message: str, *, environmental: bool = False) -> None:
        super().__init__(message)
        self.environmental = environmental


def summary(error: BaseException) -> str:
    """The exception's class and message, without the notes that a framework may have added."""
    return f"{type(error).__name__}: {error}".strip().removesuffix(":")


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
    """A compiler or an autotuner may have raised an error of its own from the allocator's."""
    return any(
        isinstance(each, MemoryError) or OUT_OF_MEMORY.search(summary(each))
        for each in (error, error.__cause__)
        if each is not None
    )


def status_of(error: BaseException) -> tuple[int, str]:
    if isinstance(error, Unsupported):
        return abi.UNSUPPORTED, str(error)
    if isinstance(error, Refused):
        return abi.REFUSED, str(error)
    if is_out_of_memory(error):
        return abi.UNAVAILABLE, summary(error)
    return abi.ERROR, describe(error)
