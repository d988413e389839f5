"""Works out from a table's first rows what separates its cells, and which row names them."""

import contextlib
import csv
import io
import itertools
import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from trainsleuth.evidence.tables.numbers import Notation, is_number, is_word

Cells = list[str]

LONGEST_ROW = 64 << 20  # RLlib writes every episode's return into one cell.
BLANK = r"^(?:[-:=`+]{2,})?$"
"""A cell of an empty row or of a ruled line."""

_DELIMITERS = "\t;,|"
_MOST_ROWS_ABOVE = 20
_SAMPLE_ROWS = 200
_MOST_UNIT_ROWS = 3


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: Cells
    """Empty if the table has none."""
    rows_above_body: int
    """Titles, the header and units. Blank rows do not count."""
    units: list[Cells]
    body: list[Cells]
    """Its first rows."""
    numeric: frozenset[int]
    """The columns that hold mostly numbers."""

    def notation(self) -> Notation:
        cells = (row[i] for row in self.body for i in self.numeric if i < len(row))
        return Notation.of(cells, self.delimiter)


def split_rows(text: str, delimiter: str) -> Iterator[Cells]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def find_layout(head: str, is_known_name: Callable[[str], bool]) -> Layout:
    """Of several rows that might be the header, `is_known_name` picks one."""
    samples = {delimiter: _sample(head, delimiter) for delimiter in _DELIMITERS}
    delimiter = max(_DELIMITERS, key=lambda mark: _share_split(samples[mark]))
    rows, lines = samples[delimiter], samples["\t"]
    if (_share_split(rows) < 0.5 and not (rows and len(rows[0]) > 1)) or _is_one_column(lines):
        delimiter, rows = "\t", lines
    numeric = _numeric_columns(rows)
    start = _first_row(rows, numeric, is_known_name)
    header = rows[start] if rows and any(map(is_word, rows[start])) else []
    below = rows[start + bool(header) :]
    units = list(
        itertools.takewhile(lambda row: _is_units(row, header, numeric), below[:_MOST_UNIT_ROWS])
    )
    return Layout(
        delimiter=delimiter,
        header=as_names(header),
        rows_above_body=start + bool(header) + len(units),
        units=units,
        body=below[len(units) :],
        numeric=numeric,
    )


def as_names(row: Cells) -> Cells:
    """Without NumPy's comment sign, or the byte order mark of a file that was appended."""
    return [row[0].lstrip("\ufeff# ") or row[0], *row[1:]] if row else []


def repeats_header(row: Sequence[str], header: Sequence[str], has_numbers: bool) -> bool:
    """Whether a resumed run wrote the header again, perhaps reordered or with other columns."""
    new, old = ({cell.lower() for cell in cells if cell} for cells in (row, header))
    if new == old:
        return True
    least_shared = 1 if has_numbers and all(row) else 2
    if len(new & old) < least_shared or len(new) < 2 or not all(map(is_word, new)):
        return False
    # In a table of text, a row may well hold some of the columns' names as words.
    return has_numbers or new >= old


def _sample(head: str, delimiter: str) -> list[Cells]:
    rows: list[Cells] = []
    with contextlib.suppress(csv.Error):
        stripped = ([cell.strip() for cell in row] for row in split_rows(head, delimiter))
        filled = (row for row in stripped if not all(re.match(BLANK, cell) for cell in row))
        rows += itertools.islice(filled, _SAMPLE_ROWS)
    return rows


def _share_split(rows: list[Cells]) -> float:
    rows = [row for row in rows if not row[0].startswith("sep=")]
    return sum(len(row) > 1 for row in rows) / max(len(rows), 1)


def _is_one_column(lines: list[Cells]) -> bool:
    """Under `loss`, a row `1,9` has a decimal comma. Under `step,loss` it is two numbers."""
    has_one_name = len(lines) > 1 and not any(mark in lines[0][0] for mark in _DELIMITERS)
    return has_one_name and all(len(line) == 1 and is_number(line[0]) for line in lines[1:])


def _numeric_columns(rows: list[Cells]) -> frozenset[int]:
    """Judged by the rows with a number in them, unless those are too few to be the body."""
    with_numbers = [row for row in rows if any(map(is_number, row))]
    is_short = len(rows) < _MOST_ROWS_ABOVE and with_numbers[-1:] == rows[-1:]
    body = with_numbers if is_short or len(with_numbers) > len(rows) / 3 else rows
    return frozenset(
        index
        for index, cells in enumerate(itertools.zip_longest(*body, fillvalue=""))
        if sum(map(is_number, cells)) > sum(map(is_word, cells))
    )


def _first_row(
    rows: list[Cells], numeric: frozenset[int], is_known_name: Callable[[str], bool]
) -> int:
    """The header, or in a table without one the first row, below any titles and comments."""
    top = range(min(len(rows), _MOST_ROWS_ABOVE))

    def wide() -> Iterator[int]:
        return (i for i in top if _spans_table(rows[i], rows[i + 1 :], bool(numeric)))

    above_numbers = itertools.takewhile(
        lambda i: numeric and not _is_data(rows[i], numeric), wide()
    )
    names = [i for i in above_numbers if not any(map(is_number, rows[i]))]
    if names:
        return max(names, key=lambda i: _likeness_to_header(rows[i], is_known_name))
    uncommented = [i for i in top if not _is_comment(rows[i])]
    first = next((i for i in wide() if i in uncommented), 0)
    # A row of names that is too short for the numbers below is a fault to report, not a title.
    above = [i for i in uncommented if i < first and sum(map(bool, rows[i])) > 1]
    return above[-1] if above and _is_data(rows[first], numeric) else first


def _likeness_to_header(row: Cells, is_known_name: Callable[[str], bool]) -> tuple[int, ...]:
    filled = list(filter(None, row))
    known = min(sum(map(is_known_name, filled)), 2)
    return known, not _is_comment(row), len(set(filled)) == len(filled)


def _is_comment(row: Cells) -> bool:
    return row[0].startswith(("#", "sep="))


def _spans_table(row: Cells, below: list[Cells], has_numbers: bool) -> bool:
    """A title is narrower than the rows under it, or leaves most of its cells empty."""
    section = list(itertools.takewhile(lambda r: not repeats_header(r, row, has_numbers), below))
    if not section:
        return True
    filled = statistics.median_low(sum(map(bool, cells)) for cells in section)
    is_as_long = _extent(row) >= statistics.median_low(map(_extent, section))
    return is_as_long and 2 * sum(map(bool, row)) >= filled


def _extent(row: Cells) -> int:
    return max(index for index, cell in enumerate(row, 1) if cell)


def _is_data(row: Cells, numeric: frozenset[int]) -> bool:
    cells = [row[index] for index in numeric if index < len(row)]
    return any(map(is_number, cells)) and not any(map(is_word, cells))


def _is_units(row: Cells, header: Cells, numeric: frozenset[int]) -> bool:
    """Words where numbers belong, right under the header. A ratio's unit may be written as 1."""
    cells = [row[index] for index in numeric if index < len(row)]
    words = sum(map(is_word, cells))
    numbers = [cell for cell in cells if is_number(cell)]
    is_wordy = words > len(numbers) and set(numbers) <= {"1"}
    is_repeat = {*header} <= {*row}
    return bool(header) and is_wordy and not is_repeat
