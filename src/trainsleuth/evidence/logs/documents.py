"""JSON and JSON Lines: `trainer_state.json`, RLlib results, Keras histories, lists of records."""

import contextlib
import itertools
import json
import re
from collections.abc import Iterator, Mapping

from trainsleuth.evidence.logs.rows import Row, labelled, run_from_rows
from trainsleuth.evidence.logs.run import Run

_DEEPEST = 8
_SETTINGS = {"config", "hparams", "args", "hist_stats"}
_BOOKKEEPING = {"_runtime", "_timestamp"}
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*[{\[]")
_TRAINER_HISTORY = re.compile(r'"log_history"\s*:\s*\[')
_SEPARATORS = re.compile(r"[\s,]*")
_LIST_OF_RECORDS = re.compile(r"\s*\[(?=\s*\{)")


def read_json(data: bytes) -> Run | None:
    """None if the text is not JSON."""
    if not _OPENING.match(data):
        return None
    text = data.decode("utf-8-sig", errors="replace")
    if start := _TRAINER_HISTORY.search(text):
        return _read_list(text, start.end(), "Trainer state")
    if start := _LIST_OF_RECORDS.match(text):
        return _read_list(text, start.end(), "JSON")
    with contextlib.suppress(ValueError, RecursionError):
        return run_from_rows(_document_rows(json.loads(text)), "JSON")
    return _read_lines(text)


def flatten(record: object, prefix: str = "", depth: int = 0) -> dict[str, float]:
    """The numbers in a record, with nested keys joined by slashes."""
    if not isinstance(record, Mapping) or depth > _DEEPEST:
        return {}
    row: dict[str, float] = {}
    for key, value in record.items():
        if isinstance(value, Mapping):
            if key not in _SETTINGS:
                row |= flatten(value, f"{prefix}{key}/", depth + 1)
        elif key not in _BOOKKEEPING and (number := _number(value)) is not None:
            row[prefix + key] = number
    return row


def _number(value: object) -> float | None:
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        with contextlib.suppress(ValueError, OverflowError):
            return float(value)
    return None


def _record_row(record: object) -> Row:
    if not isinstance(record, Mapping):
        return {}
    return labelled(flatten(record), {k: v for k, v in record.items() if isinstance(v, str)})


def _read_list(text: str, position: int, format: str) -> Run:
    """Decodes one record at a time, so that a file cut off in mid-write keeps the rest."""
    decoder, records = json.JSONDecoder(), []
    with contextlib.suppress(ValueError, RecursionError):
        while separators := _SEPARATORS.match(text, position):
            position = separators.end()
            record, position = decoder.raw_decode(text, position)
            records.append(record)
    run = run_from_rows(map(_record_row, records), format)
    if not text.startswith("]", position):
        run.notes.append(f"cut off or damaged at line {text.count(chr(10), 0, position) + 1}")
    return run


def _read_lines(text: str) -> Run | None:
    lines = [line for line in text.split("\n") if line.strip()]
    rows = []
    for line in lines:
        with contextlib.suppress(ValueError, RecursionError):
            rows.append(_record_row(json.loads(line)))
    if (unread := len(lines) - len(rows)) > max(1, len(lines) // 10) or not any(rows):
        return None
    run = run_from_rows(rows, "JSON Lines")
    if unread:
        run.notes.append(f"{unread:,} of {len(lines):,} lines are not whole JSON records")
    return run


def _document_rows(document: object) -> Iterator[Row]:
    if isinstance(document, list):
        for item in document:
            if isinstance(item, list) and len(item) == 3:  # TensorBoard's export.
                yield flatten({"step": item[1], "value": item[2]})
            else:
                yield _record_row(item if isinstance(item, dict) else {"value": item})
    elif isinstance(document, dict):
        lists = _lists(document)
        records = [v for v in lists.values() if isinstance(v[0], dict)]
        if records:
            yield from _document_rows(max(records, key=len))
        elif lists:
            for values in itertools.zip_longest(*lists.values()):
                yield flatten(dict(zip(lists, values, strict=True)))
        elif all(key.isdigit() for key in document):
            yield from (flatten(v) | {"epoch": float(k)} for k, v in document.items())
        else:
            yield flatten(document)


def _lists(document: Mapping[str, object], prefix: str = "") -> dict[str, list[object]]:
    """The lists at the top of a document and one level down, as in {"train": {"loss": [...]}}."""
    lists = {}
    for key, value in document.items():
        if isinstance(value, list) and value:
            lists[prefix + key] = value
        elif isinstance(value, dict) and not prefix and key not in _SETTINGS:
            lists |= _lists(value, f"{key}/")
    return lists
