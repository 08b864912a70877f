"""Finds a decorator above @offers, whose wrapper assay would never call."""

from __future__ import annotations

import ast
import inspect
import linecache
import os
import traceback
from typing import NamedTuple


class Site(NamedTuple):
    file: str
    line: int


def calling_sites() -> set[Site]:
    """The adapter's lines that are running now."""
    ours = (os.path.dirname(__file__) + os.sep, "<")
    return {
        Site(frame.f_code.co_filename, line)
        for frame, line in traceback.walk_stack(inspect.currentframe())
        if not frame.f_code.co_filename.startswith(ours)
    }


def find_outer_decorator(offering: set[Site]) -> Site | None:
    """Goes by the source, since a wrapper need not keep any trace of what it wraps."""
    for file in sorted({site.file for site in offering}):
        lines = {site.line for site in offering if site.file == file}
        for node in ast.walk(ast.parse("".join(linecache.getlines(file)))):
            outer = None
            for decorator in getattr(node, "decorator_list", ()):
                if lines.isdisjoint(range(decorator.lineno, decorator.end_lineno + 1)):
                    outer = Site(file, decorator.lineno)
                elif outer is not None:
                    return outer
    return None
