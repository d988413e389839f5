"""Numbers as programs print them and as spreadsheets show them."""

import contextlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

MISSING = frozenset({"", "-", "--", "?", "na", "n/a", "#n/a", "none", "null", "\N{EM DASH}"})

_EXPONENT = r"(?:[eE][-+]?\d+)?"
_PLAIN = rf"^[-+]?(?:\d+\.?\d*|\.\d+){_EXPONENT}$"
_IS_PLAIN = re.compile(_PLAIN).match
_PLAIN_WITH_COMMA = rf"^[-+]?\d+(?:,\d+)?{_EXPONENT}$"
_MAY_BE_A_NUMBER = r"(?i)^(?:tensor\(|np\.|[-+]?(?:nan|inf)|[^\pL]*\pN[^\pL]*(?:e[^\pL]+)?$)"
_DECIMAL_COMMA = re.compile(rf"[-+]?(?:\d+|\d{{1,3}}(?:\.\d{{3}})+),\d+{_EXPONENT}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
_DOT_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+")
_SPACE_GROUPED = re.compile(r"(?<=\d)[ '\u2019](?=\d{3}(?!\d))")
_SIGNS = re.compile(r"[$€£¥]|%$")
_PRINTED = re.compile(r"(?:tensor|np\.(?:float|int)\d+)\(\[?([^,\])]+)")
_BOOKKEEPERS_NEGATIVE = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-")


class Numbers(NamedTuple):
    values: NDArray[np.float64]
    """NaN where a cell holds no number."""
    is_number: NDArray[np.bool_]
    is_word: NDArray[np.bool_]
    """Neither a number nor a way to write that there is none."""


@dataclass(frozen=True)
class Notation:
    """How one table writes its numbers."""

    decimal_comma: bool = False
    """So 1,250 is near one, and 1.250 is over a thousand."""
    commas_are_lists: bool = False
    """So 32,64 is no number."""

    @classmethod
    def of(cls, cells: Iterable[str], delimiter: str) -> "Notation":
        """Raises ValueError where only a guess could tell."""
        numbers = [c if _IS_PLAIN(c) else _bare(c) for c in dict.fromkeys(cells) if is_number(c)]
        commas = list(filter(_DECIMAL_COMMA.fullmatch, numbers))
        points = [cell for cell in numbers if "." in cell and not _DECIMAL_COMMA.fullmatch(cell)]
        if not all(map(_GROUPED.fullmatch, commas)):
            if all(map(_DOT_GROUPED.fullmatch, points)):
                return cls(decimal_comma=True)
        elif commas and not points and delimiter != ",":
            raise ValueError(
                f"the comma in {commas[0]!r} may mark decimals or thousands: use a point"
            )
        return cls(commas_are_lists=delimiter == "," and bool(points))

    def number(self, cell: str) -> float | None:
        cell = _bare(cell)
        if self.decimal_comma and _DOT_GROUPED.fullmatch(cell):
            cell = cell.replace(".", "")
        elif _GROUPED.fullmatch(cell) and not self.decimal_comma:
            cell = cell.replace(",", "")
        elif _DECIMAL_COMMA.fullmatch(cell) and not self.commas_are_lists:
            cell = cell.replace(".", "").replace(",", ".")
        try:
            return None if "_" in cell else float(cell)  # Python would read 2024_01 as a number.
        except ValueError:
            return None

    def numbers(self, cells: pa.Array) -> Numbers:
        """Arrow converts the plain cells, so Python sees only the unusual ones."""
        is_filled = as_mask(pc.binary_length(cells))
        if not self.decimal_comma:
            with contextlib.suppress(pa.ArrowInvalid):
                values = np.full(len(cells), np.nan)
                values[is_filled] = pc.cast(cells.filter(is_filled), pa.float64())
                return Numbers(values, is_filled, np.zeros_like(is_filled))
        values = np.full(len(cells), np.nan)
        plain = _PLAIN_WITH_COMMA if self.decimal_comma else _PLAIN
        is_read = as_mask(pc.match_substring_regex(cells, plain))
        values[is_read] = pc.replace_substring(cells.filter(is_read), ",", ".").cast(pa.float64())
        odd = np.flatnonzero(~is_read & as_mask(pc.match_substring_regex(cells, _MAY_BE_A_NUMBER)))
        for row, cell in zip(odd, cells.take(odd).to_pylist(), strict=True):
            if (value := self.number(cell)) is not None:
                values[row], is_read[row] = value, True
        is_missing = as_mask(pc.is_in(pc.ascii_lower(cells), pa.array(sorted(MISSING))))
        return Numbers(values, is_read, is_filled & ~is_read & ~is_missing)


def is_number(cell: str) -> bool:
    """In any notation."""
    return bool(_IS_PLAIN(cell)) or Notation().number(cell) is not None


def is_word(cell: str) -> bool:
    return cell.lower() not in MISSING and not is_number(cell)


def as_mask(values: pa.Array) -> NDArray[np.bool_]:
    """False for a cell that its row is too short to have."""
    return np.array(values.cast(pa.bool_()).fill_null(False), bool)


def _bare(cell: str) -> str:
    if printed := _PRINTED.match(cell):
        cell = printed[1]
    cell = _SIGNS.sub("", unicodedata.normalize("NFKC", cell)).replace("\N{MINUS SIGN}", "-")
    cell = _SPACE_GROUPED.sub("", cell).strip()
    negative = _BOOKKEEPERS_NEGATIVE.fullmatch(cell)
    return f"-{negative[1] or negative[2]}" if negative else cell
