"""Writes one process's snapshots into the record, and keeps their total size bounded."""

from __future__ import annotations

import contextlib
import json
import os
import zipfile
from collections.abc import Hashable, Sequence

from ..record import Record
from ..schema import (
    INDEX_MEMBER,
    SNAPSHOT_SUFFIX,
    UPDATE_SUFFIX,
    VALUES_MEMBER,
    Array,
    Event,
    Header,
)

_MOST_BYTES = {SNAPSHOT_SUFFIX: 32_000_000, UPDATE_SUFFIX: 16_000_000}


class Store:
    def __init__(self, record: Record, suffix: str = SNAPSHOT_SUFFIX) -> None:
        self._record, self._suffix = record, suffix
        self._files: list[tuple[Hashable, str, int]] = []
        self._count = 0

    def write(
        self,
        key: Hashable,
        header: Header,
        arrays: Sequence[Array],
        events: Sequence[Event],
        values: bytes,
    ) -> None:
        """`key` is shared by the snapshots that show the same thing at different times."""
        self._count += 1
        path = f"{self._record.stem}.{self._count:04}{self._suffix}"
        tagged = [(type(event).__name__, *event) for event in events]
        index = json.dumps({"header": header, "arrays": arrays, "events": tagged})
        try:
            with open(f"{path}.part", "wb", opener=_private) as file:
                with zipfile.ZipFile(file, "w") as archive:
                    archive.writestr(INDEX_MEMBER, index, zipfile.ZIP_DEFLATED, 1)
                    archive.writestr(VALUES_MEMBER, values)
                size = file.tell()
            os.replace(f"{path}.part", path)
        except OSError:  # The job may need the little room that is left on the disk.
            _remove(f"{path}.part")
            raise
        self._files.append((key, path, size))
        self._prune()

    def _prune(self) -> None:
        """Those between the first and the latest of a kind go first, oldest first."""
        files = self._files
        while len(files) > 2 and sum(size for _, _, size in files) > _MOST_BYTES[self._suffix]:
            keys = [key for key, _, _ in files]
            between = (i for i, k in enumerate(keys) if k in keys[:i] and k in keys[i + 1 :])
            _remove(files.pop(next(between, len(files) // 2))[1])


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _remove(path: str) -> None:
    with contextlib.suppress(OSError):
        os.remove(path)
