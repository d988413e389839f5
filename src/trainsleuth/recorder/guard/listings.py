"""Lists the mirror's folders as if their stand-ins were the real files."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator
from typing import Any

from .redirect import Mapper


class _Entry:
    """A folder entry that shows a stand-in as the thing itself, so that walks descend into it."""

    def __init__(self, entry: os.DirEntry[str], folder: str, stands_in: bool) -> None:
        self._entry = entry
        self._stands_in = stands_in
        self.name = entry.name
        self.path = os.path.join(folder, entry.name)
        self.inode = entry.inode

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._entry.is_dir(follow_symlinks=follow_symlinks or self._stands_in)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._entry.is_file(follow_symlinks=follow_symlinks or self._stands_in)

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return self._entry.stat(follow_symlinks=follow_symlinks or self._stands_in)

    def is_symlink(self) -> bool:
        return self._entry.is_symlink() and not self._stands_in

    def is_junction(self) -> bool:
        return False

    def __fspath__(self) -> str:
        return self.path


class _Listing:
    def __init__(self, entries: Any, folder: str) -> None:
        self._entries = entries
        self._folder = folder
        self.close = entries.close

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        entry = next(self._entries)
        stands_in = entry.is_symlink() and not os.path.islink(
            os.path.join(self._folder, entry.name)
        )
        if not stands_in and entry.path == os.path.join(self._folder, entry.name):
            return entry
        return _Entry(entry, self._folder, stands_in)

    def __enter__(self) -> _Listing:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def hiding_stand_ins(for_reading: Mapper, scandir: Any) -> Any:
    @functools.wraps(scandir, updated=())
    def listing(path: Any = None) -> Any:
        if isinstance(path, int):
            return scandir(path)
        folder = "." if path is None else os.fspath(path)
        if not isinstance(folder, str) or not folder:
            return scandir(path)
        return _Listing(scandir(for_reading(folder)), folder)

    return listing
