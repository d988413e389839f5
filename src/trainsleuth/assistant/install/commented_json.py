"""Edits JSON in place, so that its comments, trailing commas and layout all stay."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[}}\]])")
_BETWEEN = re.compile(r"[\s,:]*")


class _Member(NamedTuple):
    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    return json.loads(_strict(text).strip() or "{}")


def with_value(text: str, path: Sequence[str], value: Any) -> str:
    """The objects on the way are created where they are missing."""
    if not _strict(text).strip():
        text = f"{text.rstrip()}\n{{}}\n".lstrip()
    indent = found[1] if (found := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "
    plain = _strict(text)
    opening = plain.index("{")
    for depth, key in enumerate(path, 1):
        members, closing = _members(plain, opening)
        if key not in members or depth == len(path):
            break
        opening = members[key].value_start
    for inner in reversed(path[depth:]):
        value = {inner: value}
    is_one_line = bool(members) and "\n" not in text[opening:closing]
    margin = " " if is_one_line else "\n" + indent * depth
    written = json.dumps(value, indent=None if is_one_line else indent, ensure_ascii=False)
    written = written.replace("\n", margin)
    if key in members:
        return text[: members[key].value_start] + written + text[members[key].end :]
    last = max((member.end for member in members.values()), default=opening + 1)
    end = len(text[:closing].rstrip())  # After any comment on the last member.
    has_comma = "," in _blanked(_COMMENT, text[last:closing])
    added = f"{margin}{json.dumps(key)}: {written}{',' * has_comma}"
    if not is_one_line and "\n" not in text[end:closing]:
        added += "\n" + indent * (depth - 1)
    comma = "," if members and not has_comma else ""
    return text[:last] + comma + text[last:end] + added + text[end:]


def without(text: str, path: Sequence[str]) -> str:
    """An object that is left with neither members nor comments goes too."""
    plain = _strict(text)
    opening = plain.index("{")
    for key in path[:-1]:
        opening = _members(plain, opening)[0][key].value_start
    members, closing = _members(plain, opening)
    member = members[path[-1]]
    start, end = len(text[: member.start].rstrip()), member.end
    commas = _blanked(_COMMENT, text)
    if (comma := commas.find(",", end, closing)) < 0:
        comma = commas.rfind(",", opening, start)
    if comma >= 0:
        text = text[:comma] + text[comma + 1 :]
        start, end, closing = start - (comma < start), end - (comma < start), closing - 1
    if not (text[opening + 1 : start] + text[end:closing]).strip():
        return without(text, path[:-1]) if path[1:] else f"{text[:opening]}{{{text[closing:]}"
    # What follows on the same line must not land inside a comment on the line before.
    if text[end:].partition("\n")[0].strip() and "\n" in text[start : member.start]:
        start = text.index('"', start)
    return text[:start] + text[end:]


def _members(plain: str, opening: int) -> tuple[dict[str, _Member], int]:
    """Those of the object that opens there, and where it closes."""
    decoder, members, position = json.JSONDecoder(), {}, opening + 1
    while plain[start := _skip(plain, position)] != "}":
        key, position = decoder.raw_decode(plain, start)
        _, position = decoder.raw_decode(plain, value_start := _skip(plain, position))
        members[key] = _Member(start, value_start, position)
    return members, start


def _skip(plain: str, position: int) -> int:
    return found.end() if (found := _BETWEEN.match(plain, position)) else position


def _strict(text: str) -> str:
    """Plain JSON, in which everything has the same position as in `text`."""
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(".", " ", found[1]) if found[1] else found[0], text)
