"""Finds the lines where the calling code made its choices, by their usual names.

These lines only place a finding. Whether there is one is always decided by measurement.
"""

from __future__ import annotations

import functools
import linecache
import re

from ...sites import Site, Sites


def line_that_sets(name: str, sites: Sites) -> Site | None:
    """The first `name = ...` or `"name": ...` in the calling files, the outermost file first."""
    for path, frame in reversed(list(sites.frames())):
        if line := _first_setting(frame.f_code.co_filename, name):
            return Site(path, line)
    return None


@functools.lru_cache(maxsize=256)
def _first_setting(filename: str, name: str) -> int | None:
    pattern = re.compile(rf"""^[^#]*\b{name}["']?\s*(:|=(?!=))""", re.I)
    lines = enumerate(linecache.getlines(filename), 1)
    return next((number for number, text in lines if pattern.match(text)), None)
