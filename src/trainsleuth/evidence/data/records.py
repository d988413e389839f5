"""Reads files that hold one record after another, keeping evenly spaced blocks of them."""

import gzip
import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO, TypeVar

import numpy as np
import pyarrow

from trainsleuth.evidence.data.corpus import Array, Fields
from trainsleuth.evidence.tables import Block, Notation, Table

T = TypeVar("T")
Sample = tuple[Fields, Array, int]
"""The fields of the rows that were kept, their positions, and the number of rows in the file."""

BLOCK_ROWS = 256
LARGEST_JSON = 64 << 20
_DEEPEST_FIELD = 3
_TRUTH = {"true": 1.0, "false": 0.0}
_MOST_STRAY = 0.05
_OBJECT_BYTES = 60


def _open(path: Path, newline: str | None = None) -> TextIO:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "rt", encoding="utf-8-sig", newline=newline)
    return path.open(encoding="utf-8-sig", newline=newline)


def read_csv(path: Path, budget: int, notes: list[str] | None = None) -> Sample:
    """`notes` is told what the user's own reader may take otherwise."""
    with _open(path, newline="") as file:
        table = Table(file)
        notation = table.layout.notation()

        def convert(block: Block) -> Fields:
            names = (key if isinstance(key, str) else f"column {key}" for key in block.columns)
            arrays = (_cells_to_array(cells, notation) for cells in block.columns.values())
            return dict(zip(names, arrays, strict=True))

        blocks = (part for block in table.blocks() for part in block.cut(BLOCK_ROWS))
        sample = _thin(blocks, convert, budget, fill=True)
    if notes is not None:
        notes += table.notes
    return sample


def _cells_to_array(cells: pyarrow.Array, notation: Notation) -> Array:
    """A stray word in a column of numbers counts as a missing value."""
    values, _, is_word = notation.numbers(cells)
    if not is_word.any():
        return values
    texts = cells.fill_null("").to_pylist()
    for row in np.flatnonzero(is_word).tolist():
        if (truth := _TRUTH.get(texts[row].lower())) is not None:
            values[row], is_word[row] = truth, False
    return values if is_word.sum() <= _MOST_STRAY * np.isfinite(values).sum() else _objects(texts)


def read_json_lines(path: Path, budget: int) -> Sample:
    def convert(block: list[tuple[int, str]]) -> Fields:
        return _columns([_parse_line(number, line) for number, line in block])

    with _open(path) as file:
        lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
        return _thin(_blocks(lines), convert, budget)


def _parse_line(number: int, line: str) -> object:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {number} is not JSON: {error.msg}") from error


def load_json(path: Path) -> Any:
    if path.stat().st_size > LARGEST_JSON:
        raise ValueError(f"JSON over {LARGEST_JSON >> 20} MB is not read; use JSON Lines")
    return json.loads(path.read_bytes())


def read_json(path: Path, budget: int) -> Sample:
    document = load_json(path)
    return sample_records(document if isinstance(document, list) else [], budget)


def sample_records(records: list[Any], budget: int) -> Sample:
    return _thin(_blocks(r for r in records if isinstance(r, dict)), _columns, budget)


def read_text(path: Path, budget: int) -> Sample:
    with _open(path) as file:
        return _thin(_blocks(file), lambda block: {"text": _objects(block)}, budget)


def read_parquet(path: Path, budget: int) -> Sample:
    import pyarrow.parquet  # Slow to load, and seldom needed.

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            batches = file.iter_batches(BLOCK_ROWS)
            return _thin(batches, lambda batch: _columns(batch.to_pylist()), budget)
    except pyarrow.ArrowException as error:
        raise ValueError(str(error)) from error


def _blocks(records: Iterable[T]) -> Iterator[list[T]]:
    stream = iter(records)
    while block := list(itertools.islice(stream, BLOCK_ROWS)):
        yield block


def _thin(
    blocks: Iterable[Any], convert: Callable[[Any], Fields], budget: int, fill: bool = False
) -> Sample:
    """Whenever the kept blocks outgrow the budget, every other one goes.

    A field that some blocks lack is left out, or with `fill` is missing in their rows.
    """
    kept: list[tuple[Array, Fields, int]] = []
    stride, total, used = 1, 0, 0
    for number, block in enumerate(blocks):
        if number % stride == 0:
            fields = convert(block)
            kept.append((total + np.arange(len(block)), fields, sum(map(_size, fields.values()))))
            used += kept[-1][2]
        total += len(block)
        if used > budget and len(kept) > 1:
            kept, stride = kept[::2], stride * 2
            used = sum(size for *_, size in kept)
    if not kept:
        return {}, np.arange(0), 0
    for name in dict.fromkeys(name for _, fields, _ in kept for name in fields) if fill else ():
        for rows, fields, _ in kept:
            fields.setdefault(name, np.full(len(rows), np.nan))
    shared = [name for name in kept[0][1] if all(name in fields for _, fields, _ in kept)]
    joined = {name: concatenate([fields[name] for _, fields, _ in kept]) for name in shared}
    return joined, np.concatenate([rows for rows, *_ in kept]), total


def _size(values: Array) -> int:
    if values.dtype != object:
        return values.nbytes
    return sum(_OBJECT_BYTES + getattr(value, "nbytes", len(value)) for value in values)


def concatenate(pieces: list[Array]) -> Array:
    """Join the pieces of a field: as text if any is text, as lists if their widths differ."""
    if len({(piece.dtype == object, piece.shape[1:]) for piece in pieces}) == 1:
        return np.concatenate(pieces)
    values = [value for piece in pieces for value in piece]
    if all(isinstance(value, np.ndarray) for value in values):
        return _objects(values)
    return _objects([_as_text(value) for value in values])


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.15g}"
    if isinstance(value, list):
        return " ".join(map(_as_text, value))
    if isinstance(value, dict):  # A chat message.
        return _as_text(value.get("content", value.get("value", list(value.values()))))
    return "" if value is None or isinstance(value, bytes) else str(value)


def _columns(records: list[Any]) -> Fields:
    flat = [dict(flatten(record)) for record in records]
    found = dict.fromkeys(name for record in flat for name in record)
    return {name: _values_to_array([record.get(name) for record in flat]) for name in found}


def flatten(value: object, name: str = "", depth: int = 0) -> Iterator[tuple[str, object]]:
    if not isinstance(value, dict) or depth == _DEEPEST_FIELD:
        yield name or "value", value
        return
    for key, inner in value.items():
        yield from flatten(inner, f"{name}.{key}" if name else str(key), depth + 1)


def _values_to_array(values: list[Any]) -> Array:
    if all(value is None or isinstance(value, int | float) for value in values):
        return np.array(values, float)
    if all(isinstance(value, list | np.ndarray) for value in values):
        try:
            arrays = [np.array(value if len(value) else np.arange(0)) for value in values]
        except ValueError:  # Lists of lists of uneven length.
            arrays = []
        if arrays and all(array.dtype.kind in "biuf" for array in arrays):
            even = len({array.shape for array in arrays}) == 1
            return np.stack(arrays) if even else _objects(arrays)
    return _objects([_as_text(value) for value in values])


def _objects(values: Sequence[object]) -> Array:
    return np.fromiter(values, object, len(values))
