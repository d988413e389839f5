"""What every view returns, and how it is cut to fit a reader with little room."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.report.model import Section

# About 4,000 tokens of text that is dense with numbers.
MOST_CHARACTERS = 10_000
_MOST_REMARKS = 8


@dataclass(frozen=True)
class Remark:
    """Something that stands out. It is a fact, and may well be intended."""

    weight: int
    """From 1, seldom a fault, to 3, seldom healthy."""
    text: str


@dataclass
class Page:
    topic: str
    data: dict[str, Any] = field(default_factory=dict)
    """What `--json` prints, beside the topic and the remarks."""
    sections: list[Section] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    more: list[str] = field(default_factory=list)
    """How to see what is left out."""
    is_empty: bool = False
    is_fitted: bool = False
    """It has been cut to size by rules of its own."""

    def add(self, title: str, lines: Iterable[str], pictures: Sequence[Numbers] = ()) -> None:
        if lines := list(lines):
            self.sections.append(Section(title, lines, list(pictures)))

    def if_empty(self, explanation: str) -> "Page":
        if not self.sections:
            self.is_empty = True
            self.more = [explanation]
        return self

    def remark(self, weight: int, text: str) -> None:
        if (remark := Remark(weight, text)) not in self.remarks:
            self.remarks.append(remark)

    @property
    def unusual(self) -> list[str]:
        return [remark.text for remark in sorted(self.remarks, key=lambda r: -r.weight)]

    def fitted(self, whole: bool = False) -> list[Section]:
        """The unusual comes first. Short sections stay whole, and the long ones share the rest."""
        unusual = [f"- {text}" for text in self.unusual]
        sections = [Section("Unusual", unusual)] * bool(unusual) + self.sections
        if whole or self.is_fitted:
            return sections
        sizes = sorted(_size(section.lines) for section in sections)
        room = share = MOST_CHARACTERS
        for count, size in zip(range(len(sizes), 0, -1), sizes, strict=True):
            share = room // count
            room -= min(size, share)
        return [self._cut(section, share) for section in sections]

    def _cut(self, section: Section, room: int) -> Section:
        kept = section.lines[: _MOST_REMARKS if section.title == "Unusual" else None]
        while len(kept) > 1 and _size(kept) > room:
            kept = kept[:-1]
        if left := len(section.lines) - len(kept):
            kept = [*kept, f"… {left} more lines: `trainsleuth show {self.topic} --all`"]
        return Section(section.title, kept, section.pictures)


def _size(lines: list[str]) -> int:
    return sum(len(line) + 3 for line in lines)


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Nothing, if there are no rows. A column that is empty throughout is left out."""
    if not (rows := list(rows)):
        return []
    filled = [column for column in zip(columns, *rows, strict=True) if any(column[1:])]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in filled]
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
