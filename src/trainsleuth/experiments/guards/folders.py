"""Lets any program enter and list the mirror's folders as if they were the real ones."""

import contextlib
import ctypes
import errno
import glob
import os
import struct

from trainsleuth.experiments.guards.kernel import syscall
from trainsleuth.experiments.guards.seccomp import Call, ids_of

_LINK, _UNKNOWN = 10, 0
_LENGTH_AT, _KIND_AT = 16, 18
_MOST_OPEN_LISTINGS = 200


class CurrentFolders:
    """The kernel cannot enter /out/new if only the mirror has it, so we note it in its stead."""

    def __init__(self) -> None:
        self._noted: dict[int, str | None] = {}

    def of(self, call: Call) -> str | None:
        """None where the kernel's idea of the caller's current folder is right."""
        return self._of_process(ids_of(call.thread)[0]) if self._noted else None

    def change(self, call: Call, folder: str | None) -> None:
        if folder is None and not self._noted:
            return
        process = ids_of(call.thread)[0]
        for listed in glob.glob(f"/proc/{process}/task/*/children"):
            with contextlib.suppress(OSError), open(listed) as file:
                for child in file.read().split():  # They stay where they were started.
                    self._of_process(int(child))
        self._noted[process] = folder

    def enter_by_descriptor(self, call: Call) -> None:
        self.change(call, None)
        call.let_through()

    def tell(self, call: Call) -> None:
        if (folder := self.of(call)) is None:
            return call.let_through()
        name = os.fsencode(folder) + b"\0"
        if len(name) > call.arguments[1]:
            return call.fail(errno.ERANGE)
        call.write(call.arguments[0], name)
        call.succeed(len(name))

    def _of_process(self, process: int) -> str | None:
        if process not in self._noted:
            is_ours = process in (0, 1, os.getpid())
            self._noted[process] = None if is_ours else self._of_process(ids_of(process)[1])
        return self._noted[process]


class Listings:
    """`find` and the like trust a listing that calls a stand-in a link, and would pass it over."""

    def __init__(self) -> None:
        self._shared: dict[tuple[int, int], int] = {}

    def give(self, call: Call, folder: int, flags: int) -> None:
        """Keeps a twin of the descriptor, with which it shares its place in the listing."""
        process = ids_of(call.thread)[0]
        key = process, call.give(os.dup(folder), flags)
        if key in self._shared or len(self._shared) >= _MOST_OPEN_LISTINGS:
            os.close(self._shared.pop(key if key in self._shared else next(iter(self._shared))))
        self._shared[key] = folder

    def read(self, call: Call) -> None:
        number, pointer, size = call.arguments[:3]
        twin = self._shared.get((ids_of(call.thread)[0], number))
        if twin is None or os.readlink(f"/proc/self/fd/{twin}") != call.descriptor(number):
            return call.let_through()
        room = ctypes.create_string_buffer(min(size & 0xFFFFFFFF, 1 << 16))
        length = syscall(call.number, twin, room, len(room))
        entries, start = bytearray(room.raw[:length]), 0
        while start < length:
            if entries[start + _KIND_AT] == _LINK:
                entries[start + _KIND_AT] = _UNKNOWN  # The caller then asks, and we answer.
            start += struct.unpack_from("H", entries, start + _LENGTH_AT)[0]
        call.write(pointer, bytes(entries))
        call.succeed(length)
