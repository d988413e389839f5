"""Streams a table's rows as blocks of named columns. Arrow does the parsing."""

import csv
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from trainsleuth.evidence.tables.layout import (
    BLANK,
    LONGEST_ROW,
    Cells,
    as_names,
    find_layout,
    repeats_header,
    split_rows,
)
from trainsleuth.evidence.tables.numbers import as_mask, is_word

Rows = NDArray[np.intp]

_FIRST_CHUNK = 1 << 18
_CHUNK = 2 << 20
_CHANGED = "the header changes part of the way down, and each part was read under its own"
_SUMMARY = r"(?i)^(?:grand |sub)?(?:totals?|sum|mean|average)\b"


@dataclass(frozen=True)
class Block:
    """Consecutive rows under one header. A column without a name has its position for a key."""

    columns: dict[str | int, pa.Array]
    rows: int

    def __len__(self) -> int:
        return self.rows

    def cut(self, rows: int) -> Iterator["Block"]:
        for start in range(0, self.rows, rows):
            columns = {name: cells.slice(start, rows) for name, cells in self.columns.items()}
            yield Block(columns, min(rows, self.rows - start))


class Table:
    """Raises ValueError for a table that cannot be read without guessing."""

    def __init__(
        self, file: TextIO, is_known_name: Callable[[str], bool] = lambda name: False
    ) -> None:
        """`file` must be opened with `newline=""`."""
        self._file, self._is_known_name = file, is_known_name
        self._head = file.read(_FIRST_CHUNK) + file.readline(LONGEST_ROW)
        self._head += file.readline(LONGEST_ROW)  # The header alone may have filled the chunk.
        self.layout = find_layout(self._head, is_known_name)
        self.notes: list[str] = []
        self._header = self.layout.header or [""] * max(map(len, self.layout.body[:1]), default=0)
        self._rows_read = 0
        # A quote opens a cell only at the cell's start; elsewhere it is a letter like any other.
        edge = rf"[^{re.escape(self.layout.delimiter)}\r\n]"
        self._whole_rows = re.compile(rf'(?:[^"]++|(?<={edge})"|"(?:[^"]++|"")*+")*+')

    def blocks(self) -> Iterator[Block]:
        if self.layout.units:
            self.notes.append("the row under the header was taken for units")
        above = self.layout.rows_above_body
        for text, is_last in self._chunks():
            grid = _Grid(self._parse(text))
            rows = np.flatnonzero(~grid.blank_rows())
            rows, above = rows[above:], max(above - len(rows), 0)
            if is_last and len(rows) and not text.endswith(("\n", "\r")):
                if len(grid.row(rows[-1])) < len(self._header):
                    rows = rows[:-1]
                    self.notes.append("the last row is cut off")
            yield from self._sections(grid, self._without_remarks(grid, rows))

    def _chunks(self) -> Iterator[tuple[str, bool]]:
        """Text that ends where a row does, and whether it is the last."""
        text = self._head
        while more := self._file.read(_CHUNK) + self._file.readline(LONGEST_ROW):
            if '"' not in text or self._whole_rows.fullmatch(text):
                yield text, False
                text = ""
            elif len(text) > LONGEST_ROW:
                raise ValueError(f"a quote after row {self._rows_read:,} is never closed")
            text += more
        if text.count("\n", text.rfind('"')) > 1 and not self._whole_rows.fullmatch(text):
            raise ValueError(f"a quote after row {self._rows_read:,} is never closed")
        yield text, True

    def _parse(self, text: str) -> list[pa.Array]:
        delimiter, names = self.layout.delimiter, list(map(str, range(len(self._header) or 1)))
        # Arrow takes neither a space before a quote nor rows of unequal length, such as titles.
        if f'{delimiter} "' not in text:
            try:
                table = pyarrow.csv.read_csv(
                    pa.BufferReader(data := text.encode()),
                    pyarrow.csv.ReadOptions(
                        use_threads=False, block_size=len(data) + 1, column_names=names
                    ),
                    pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
                    pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
                )
                return [column.combine_chunks() for column in table.columns]
            except pa.ArrowInvalid:
                pass
        try:
            columns = itertools.zip_longest(*split_rows(text, delimiter))
            return [pa.array(cells, pa.string()) for cells in columns]
        except csv.Error as error:
            raise ValueError(f"not a readable table: {error}") from error

    def _without_remarks(self, grid: "_Grid", rows: Rows) -> Rows:
        """Leaves out comments, and a spreadsheet's totals."""
        if len(self._header) < 2 or not len(rows):
            return rows
        first = grid.columns[0]
        # A whole row that starts with "#" is data: "#N/A", a hashtag or a colour.
        is_remark = as_mask(pc.starts_with(first, "#")) & (grid.lengths() != len(self._header))
        if 0 in self.layout.numeric:
            is_remark |= as_mask(pc.match_substring_regex(first, _SUMMARY))
            is_remark |= as_mask(pc.starts_with(first, "# "))
            for row in np.flatnonzero(grid.lengths() == 1).tolist():
                is_remark[row] |= is_word(grid.row(row)[0])
        for row in np.flatnonzero(is_remark).tolist():
            is_remark[row] = not self._is_header(as_names(grid.row(row)))
        return rows.compress(~is_remark[rows])

    def _sections(self, grid: "_Grid", rows: Rows) -> Iterator[Block]:
        """Splits the rows wherever the header is written again with other columns."""
        is_body, start = np.ones(len(rows), bool), 0
        may_be_header = grid.rows_with_any(self.layout.header)
        if 0 in self.layout.numeric:
            may_be_header |= as_mask(pc.match_substring_regex(grid.columns[0], r"^\pL"))
        for index in np.flatnonzero(may_be_header[rows]).tolist():
            row = as_names(_after_cut_row(grid.row(rows[index]), self._header))
            if not self._is_header(row):
                continue
            is_body[index] = False
            for after, units in enumerate(self.layout.units, index + 1):
                if after < len(rows) and {*units} <= {*grid.row(rows[after])}:
                    is_body[after] = False
            spellings = {name.lower(): name for name in self._header}
            header = [n if n in self._header else spellings.get(n.lower(), n) for n in row]
            if header != self._header:
                yield from self._block(grid, rows[start:index][is_body[start:index]])
                self._header, start = header, index
                if _CHANGED not in self.notes:
                    self.notes.append(_CHANGED)
        yield from self._block(grid, rows[start:][is_body[start:]])

    def _is_header(self, row: Cells) -> bool:
        is_renamed = all(map(is_word, row)) and sum(map(self._is_known_name, row)) > 1
        return is_renamed or repeats_header(row, self._header, bool(self.layout.numeric))

    def _block(self, grid: "_Grid", rows: Rows) -> Iterator[Block]:
        header = self._header
        if len(set(names := list(filter(None, header)))) < len(names):
            repeated = next(name for name in names if names.count(name) > 1)
            raise ValueError(f"two columns are named {repeated!r}: rename one")
        for column in grid.columns[len(header) :]:
            if len(beyond := np.flatnonzero(as_mask(pc.binary_length(column))[rows])):
                raise ValueError(
                    f"row {self._rows_read + beyond[0] + 1:,} has "
                    f"{len(grid.row(rows[beyond[0]]))} cells under {len(header)} names"
                )
        if len(rows):
            self._rows_read += len(rows)
            columns = {
                name or index: cells.take(rows) if len(rows) < len(cells) else cells
                for index, (name, cells) in enumerate(zip(header, grid.columns, strict=False))
                if name or as_mask(pc.binary_length(cells))[rows].any()  # Not a stray separator.
            }
            yield Block(columns, len(rows))


class _Grid:
    """One chunk's cells, trimmed. Those that a short row lacks are null."""

    def __init__(self, columns: list[pa.Array]) -> None:
        self.columns = [pc.utf8_trim_whitespace(cells) for cells in columns or [pa.array([""])]]

    def row(self, index: int) -> Cells:
        return [cell for cells in self.columns if (cell := cells[index].as_py()) is not None]

    def lengths(self) -> NDArray[np.intp]:
        lengths = np.full(len(self.columns[0]), len(self.columns))
        for cells in self.columns:
            if cells.null_count:
                lengths -= as_mask(cells.is_null())
        return lengths

    def blank_rows(self) -> NDArray[np.bool_]:
        is_blank = np.ones(len(self.columns[0]), bool)
        for cells in self.columns:
            if not is_blank.any():
                break
            is_blank &= as_mask(pc.match_substring_regex(cells.fill_null(""), BLANK))
        return is_blank

    def rows_with_any(self, names: Cells) -> NDArray[np.bool_]:
        wanted = pc.ascii_lower(pa.array(filter(None, names), pa.string()))
        found = as_mask(pc.is_in(pc.ascii_lower(pa.concat_arrays(self.columns)), wanted))
        return np.asarray(found.reshape(len(self.columns), -1).any(axis=0))


def _after_cut_row(row: Cells, header: Cells) -> Cells:
    """A run that was killed in mid-row leaves the next one's header joined to that row."""
    tail = row[-len(header) :]
    ends_alike = len(header) > 1 and tail[1:] == header[1:] and tail[0].endswith(header[0])
    return header if ends_alike and row[0][:1].isdigit() else row
