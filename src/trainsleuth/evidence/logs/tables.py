"""Delimited text: CSV and TSV with a header, and a bare list of numbers."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from trainsleuth.evidence.logs.names import counter, meaning
from trainsleuth.evidence.logs.rows import (
    NAME_COLUMNS,
    SPLIT_COLUMNS,
    Column,
    labelled,
    run_from_columns,
    run_from_rows,
)
from trainsleuth.evidence.logs.run import NotALog, Run
from trainsleuth.evidence.tables import Block, Table
from trainsleuth.evidence.tables.numbers import is_number

BARE_NAME = "value"

_ONLY_NUMBERS = re.compile(rb"(?:\xef\xbb\xbf)?[\s\[(]*+([\d\s.,;+\-eEnaNAifIF]++)[\s\])]*+")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?")
_PAIR = re.compile(r"[A-Za-z]\s*[:= ]\s*[-+]?\d*\.\d|[A-Za-z]\s*[:=]\s*\d")
_MONITOR_ROLES = {"r": "return", "l": "episode_length"}


def read_numbers(data: bytes) -> Run | None:
    """None unless the text is numbers alone, in one row or one column."""
    if not (numbers := _ONLY_NUMBERS.fullmatch(data)):
        return None
    lines = [line for line in numbers[1].decode().splitlines() if line.strip()]
    if len(lines) > 1 and any(_DECIMAL_COMMA.fullmatch(line.strip()) for line in lines):
        raise NotALog(f"{lines[0].strip()!r} may be one number or two: add a header line")
    try:
        rows = [[float(cell) for cell in re.findall(r"[^\s,;]+", line)] for line in lines]
    except ValueError:
        return None
    if len(rows) > 1 and len({len(row) for row in rows}) == 1 and len(rows[0]) > 1:
        raise NotALog("columns of numbers without names: add a header line")
    return run_from_rows(({BARE_NAME: value} for row in rows for value in row), "numbers")


def read_table(data: bytes) -> Run | None:
    """None if the text does not begin with a header and rows of numbers."""
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace", newline="")
    table = Table(text, lambda name: bool(counter(name) or meaning(name).role))
    header = table.layout.header
    if not header or not table.layout.numeric:
        return None
    if any(is_number(name) or _PAIR.search(name) for name in header):  # A line of console text.
        return None
    if len(header) == 1 and not all(is_number(row[0]) for row in table.layout.body[:20]):
        return None
    try:
        run = _run_of(table)
    except ValueError as error:
        raise NotALog(str(error)) from error
    if header[:3] == ["r", "l", "t"]:  # Stable-Baselines3's Monitor.
        run.unit = "episode"
        for name, role in _MONITOR_ROLES.items():
            run.assign(name, role)
    return run


def _run_of(table: Table) -> Run:
    notation = table.layout.notation()
    pieces: defaultdict[str, list[Column]] = defaultdict(list)
    unread: dict[str, str] = {}
    count = 0
    for block in table.blocks():
        named = {name: cells for name, cells in block.columns.items() if isinstance(name, str)}
        numbers = {name: notation.numbers(cells) for name, cells in named.items()}
        for name, column in numbers.items():
            if column.is_word.any():
                unread.setdefault(name, named[name][column.is_word.argmax()].as_py())
        numeric = {name: column for name, column in numbers.items() if column.is_number.any()}
        for labels, rows in _groups(block, set(numeric)):
            for name, column in labelled(dict(numeric), labels).items():
                if len(kept := rows[column.is_number[rows]]):
                    pieces[name].append(((count + kept).astype(np.int32), column.values[kept]))
        count += len(block)
    run = run_from_columns(
        {name: _joined(pieces.pop(name)) for name in list(pieces)}, count, "table"
    )
    run.notes += table.notes + [
        f"cells of {name} that are not numbers were skipped, such as {cell[:40]!r}"
        for name, cell in unread.items()
        if run.named(name) or counter(name)
    ]
    return run


def _groups(block: Block, numeric: set[str]) -> Iterator[tuple[dict[str, str], NDArray[np.intp]]]:
    """The rows that share a metric's name and a split, where columns give those."""
    has_values = any(name.lower() == BARE_NAME for name in numeric)
    wanted = SPLIT_COLUMNS + (NAME_COLUMNS if has_values else ())
    labels = {
        name: cells.fill_null("")
        for name, cells in block.columns.items()
        if isinstance(name, str) and name.lower() in wanted and name not in numeric
    }
    if not labels:
        yield {}, np.arange(len(block))
        return
    joined = pc.binary_join_element_wise(*labels.values(), "\n")
    codes = joined.dictionary_encode().indices.to_numpy()
    order = np.argsort(codes, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        yield {name: cells[rows[0]].as_py() for name, cells in labels.items()}, rows


def _joined(pieces: list[Column]) -> Column:
    rows, values = map(np.concatenate, zip(*pieces, strict=True))
    order = np.argsort(rows, kind="stable") if (rows[1:] < rows[:-1]).any() else slice(None)
    return rows[order], values[order]
