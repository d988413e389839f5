"""Delimited text as programs write it and people save it, for both logs and data."""

from trainsleuth.evidence.tables.numbers import Notation
from trainsleuth.evidence.tables.reader import Block, Table

__all__ = ["Block", "Notation", "Table"]
