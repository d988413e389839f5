"""TensorBoard event files.

Nearly all records in a file share a few byte layouts. So one record of each layout is parsed, and
the steps, tags and values of all the others are sliced out of a matrix of their bytes.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

import google_crc32c
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from trainsleuth.evidence.logs.names import counter
from trainsleuth.evidence.logs.protobuf import Span, fields
from trainsleuth.evidence.logs.rows import epoch_starts
from trainsleuth.evidence.logs.run import Floats, NotALog, Run, Series

Bytes = NDArray[np.uint8]
Positions = NDArray[np.intp]
Scalars = tuple[str, Positions, Floats, Floats]
"""A tag, and the position in the file, the step and the value of each of its records."""

HEADER = 12  # The record's length, then the checksum of the length.
_FOOTER = 4
_CHUNK = 4 << 20
_LONGEST_SCALAR_EVENT = 1 << 16  # Longer records hold images and graphs, and are passed over.
_LONGEST_CHECKED = 512
_TENSOR_TYPES = {1: "<f4", 2: "<f8"}


def is_event_file(head: bytes) -> bool:
    return len(head) >= HEADER and _header_is_sound(head[:HEADER])


def read_events(files: Sequence[Path], prefixes: Sequence[str] = ()) -> Run:
    """One run from its files, oldest first. `prefixes` keeps the tags of each file apart."""
    pieces: defaultdict[str, list[tuple[Floats, Floats]]] = defaultdict(list)
    run = Run("TensorBoard", [])
    for file, prefix in zip(files, prefixes or [""] * len(files), strict=True):
        earlier = set(pieces)
        with file.open("rb") as stream:
            if len(head := stream.read(HEADER)) == HEADER and not is_event_file(head):
                raise NotALog(f"{file.name} is not a TensorBoard event file")
            stream.seek(0)
            for tag, steps, values in _scalars(stream, run.notes):
                if prefix + tag in earlier:
                    earlier.clear()
                    run.resumes += (float(steps[0]),)
                pieces[prefix + tag].append((steps, values))
    series = []
    for name in list(pieces):
        steps, values = map(np.concatenate, zip(*pieces.pop(name), strict=True))
        if (counts := counter(name)) and counts[0] == "epoch":
            run.epoch_starts = epoch_starts(steps, values)
        series.append(Series.logged(name, steps, values))
    return replace(run, series=series)


def _scalars(stream: BinaryIO, notes: list[str]) -> Iterator[tuple[str, Floats, Floats]]:
    damaged = 0
    for chunk, starts, lengths in _records(stream, notes):
        by_tag: defaultdict[str, list[tuple[Positions, Floats, Floats]]] = defaultdict(list)
        for length in np.unique(lengths).tolist():
            positions = starts[lengths == length]
            records = sliding_window_view(chunk, length + _FOOTER)[positions]
            if length <= _LONGEST_CHECKED:
                sound = _checksums(records[:, :length]) == _column(records, length, "<u4")
                damaged += int((~sound).sum())
                records, positions = records[sound], positions[sound]
            for tag, *found in _scalars_of_one_length(records[:, :length], positions):
                by_tag[tag].append(tuple(found))  # type: ignore[arg-type]
        for tag, parts in by_tag.items():
            positions, steps, values = map(np.concatenate, zip(*parts, strict=True))
            order = np.argsort(positions, kind="stable")
            yield tag, steps[order], values[order]
    if damaged:
        notes.append(f"{damaged:,} damaged records were skipped")


def _records(stream: BinaryIO, notes: list[str]) -> Iterator[tuple[Bytes, Positions, Positions]]:
    """Chunks of the file, with where each short record's data starts and how long it is."""
    sizes: dict[bytes, int] = {}
    end = stream.seek(0, 2)
    offset = 0
    while offset < end:
        stream.seek(offset)
        chunk = stream.read(min(_CHUNK, end - offset))
        starts, lengths = [], []
        position, size, broken = 0, len(chunk), False
        while position + HEADER <= size:
            header = chunk[position : position + HEADER]
            if (length := sizes.get(header)) is None:
                if broken := not _header_is_sound(header):
                    break
                length = sizes[header] = struct.unpack_from("<Q", header)[0]
            following = position + HEADER + length + _FOOTER
            if 0 < length <= _LONGEST_SCALAR_EVENT:
                if following > size:
                    break
                starts.append(position + HEADER)
                lengths.append(length)
            position = following
        yield np.frombuffer(chunk, np.uint8), np.array(starts, np.intp), np.array(lengths, np.intp)
        offset += position
        if broken:
            notes.append(f"damaged at byte {offset:,}; nothing after that could be read")
            return
        if not position or offset > end:
            notes.append("the last record is cut off")
            return


@dataclass(frozen=True)
class _Layout:
    step: Span
    scalars: list[tuple[Span, int, str]]
    """Each one's tag, and the offset and type of its value."""
    mask: Bytes
    """The bits that every record of this layout has in common."""


def _scalars_of_one_length(records: Bytes, positions: Positions) -> Iterator[Scalars]:
    while len(records):
        layout = _layout(records[0].tobytes())
        alike = ~((records ^ records[0]) & layout.mask).any(axis=1)
        yield from _slice_out(layout, records[alike], positions[alike])
        records, positions = records[~alike], positions[~alike]


def _slice_out(layout: _Layout, records: Bytes, positions: Positions) -> Iterator[Scalars]:
    steps = np.zeros(len(records), np.int64)
    for index, column in enumerate(range(*layout.step)):
        steps |= (records[:, column] & 0x7F).astype(np.int64) << (7 * index)
    for (start, end), offset, dtype in layout.scalars:
        with np.errstate(invalid="ignore"):  # Widening a signalling NaN is no error.
            values = _column(records, offset, dtype).astype(float)
        tags = _column(records, start, f"S{end - start}")
        order = np.argsort(tags, kind="stable")
        for rows in np.split(order, np.flatnonzero(tags[order][1:] != tags[order][:-1]) + 1):
            tag = tags[rows[0]].decode(errors="replace")
            yield tag, positions[rows], steps[rows].astype(float), values[rows]


def _layout(event: bytes) -> _Layout:
    mask = np.full(len(event), 0xFF, np.uint8)
    step, scalars = (0, 0), []
    try:
        for number, span in fields(event, (0, len(event))):
            if number == 2:
                step = span
                mask[slice(*span)] = 0x80
            elif number == 5:
                values = (value for field, value in fields(event, span) if field == 1)
                scalars += [found for value in values if (found := _scalar(event, value, mask))]
            else:
                mask[slice(*span)] = 0
    except ValueError:
        return _Layout((0, 0), [], np.full(len(event), 0xFF, np.uint8))
    return _Layout(step, scalars, mask)


def _scalar(event: bytes, value: Span, mask: Bytes) -> tuple[Span, int, str] | None:
    """Find the number in a `Summary.Value`, and clear from `mask` whatever varies."""
    parts = dict(fields(event, value))
    payload, dtype = parts.get(2), "<f4"
    if 8 in parts:
        tensor = dict(fields(event, parts.pop(8)))
        dtype = _TENSOR_TYPES.get(event[tensor[1][0]], "") if 1 in tensor else ""
        payload = tensor.get(4) or tensor.get(5) or tensor.get(6)
        parts |= {-number: span for number, span in tensor.items() if number > 2}
    for span in parts.values():
        mask[slice(*span)] = 0
    tag = parts.get(1)
    if not (tag and tag[1] > tag[0] and payload and dtype):
        return None
    return (tag, payload[0], dtype) if payload[1] - payload[0] == int(dtype[-1]) else None


def _column(records: Bytes, offset: int, dtype: str) -> NDArray[np.generic]:
    width = np.dtype(dtype).itemsize
    return np.ascontiguousarray(records[:, offset : offset + width]).view(dtype)[:, 0]


def _header_is_sound(header: bytes) -> bool:
    length = np.frombuffer(header, np.uint8, 8)[None]
    return int(_checksums(length)[0]) == int.from_bytes(header[8:], "little")


def _checksums(records: Bytes) -> NDArray[np.uint32]:
    """TFRecord's masked CRC-32C of each row."""
    rows = np.ascontiguousarray(records).view(f"V{records.shape[1]}")[:, 0].tolist()
    crc = np.fromiter(map(google_crc32c.value, rows), np.uint32, len(rows))
    return ((crc >> 15) | (crc << 17)) + np.uint32(0xA282EAD8)
