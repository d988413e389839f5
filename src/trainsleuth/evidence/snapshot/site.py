"""A line of a source file."""

from typing import NamedTuple


class Site(NamedTuple):
    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"
