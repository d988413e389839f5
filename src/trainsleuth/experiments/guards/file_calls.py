"""Makes a held file call on the mirror instead, so that any program sees its own writes."""

import ctypes
import errno
import functools
import os
from collections.abc import Callable
from typing import Any

from trainsleuth.experiments.guards.folders import CurrentFolders, Listings
from trainsleuth.experiments.guards.kernel import syscall
from trainsleuth.experiments.guards.seccomp import Call
from trainsleuth.recorder.guard.mirror import Mirror, is_within

_NO_FOLLOW, _REMOVE_FOLDER = 0x100, 0x200
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_STAT_BYTES = 144 if os.uname().machine == "x86_64" else 128

# Where a path is among a call's arguments, after the descriptor of its folder if it has one.
Place = tuple[int | None, int]
_FIRST: Place = (None, 0)
_SECOND: Place = (None, 1)
_AT: Place = (0, 1)
Mapper = Callable[[str], str]


class FileCalls:
    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self._current, self._listings = CurrentFolders(), Listings()

    def handlers(self) -> dict[str, Callable[[Call], None]]:
        mirror, bind = self._mirror, functools.partial
        entry, update, folder = mirror.for_changing, mirror.for_updating, self._as_folder
        look, change, ignore, moved = self._look, self._change, self._ignore_outside, self._to_move
        created = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        return {
            "open": lambda call: self._open(call, _FIRST, *call.arguments[1:3]),
            "creat": lambda call: self._open(call, _FIRST, created, call.arguments[1]),
            "openat": lambda call: self._open(call, _AT, *call.arguments[2:4]),
            "chdir": self._enter,
            "fchdir": self._current.enter_by_descriptor,
            "getcwd": self._current.tell,
            "getdents64": self._listings.read,
            "stat": bind(look, _FIRST, result=(1, _STAT_BYTES)),
            "lstat": bind(look, _FIRST, result=(1, _STAT_BYTES), follow=False),
            "newfstatat": bind(look, _AT, result=(2, _STAT_BYTES), flags=3),
            "statx": bind(look, _AT, result=(4, 256), flags=2),
            "statfs": bind(look, _FIRST, result=(1, 120)),
            "access": bind(look, _FIRST),
            "faccessat": bind(look, _AT),
            "faccessat2": bind(look, _AT, flags=3),
            "readlink": bind(self._read_link, _FIRST),
            "readlinkat": bind(self._read_link, _AT),
            **dict.fromkeys(("getxattr", "lgetxattr", "listxattr", "llistxattr"), self._attributes),
            **dict.fromkeys(("mkdir", "mknod", "unlink"), bind(change, {_FIRST: entry})),
            **dict.fromkeys(("mkdirat", "mknodat"), bind(change, {_AT: entry})),
            "rmdir": bind(change, {_FIRST: folder}),
            "unlinkat": lambda call: change(
                {_AT: folder if call.arguments[2] & _REMOVE_FOLDER else entry}, call
            ),
            "rename": bind(change, {_FIRST: moved, _SECOND: folder}),
            **dict.fromkeys(("renameat", "renameat2"), bind(change, {_AT: moved, (2, 3): folder})),
            "link": bind(change, {_FIRST: update, _SECOND: entry}),
            "linkat": bind(change, {_AT: update, (2, 3): entry}),
            "symlink": bind(change, {_SECOND: entry}, text=0),
            "symlinkat": bind(change, {(1, 2): entry}, text=0),
            **dict.fromkeys(("chmod", "truncate"), bind(self._alter, _FIRST)),
            "fchmodat": bind(self._alter, _AT),
            "utime": bind(self._alter, _FIRST, given=(1, 16)),
            "utimes": bind(self._alter, _FIRST, given=(1, 32)),
            **dict.fromkeys(("futimesat", "utimensat"), bind(self._alter, _AT, given=(2, 32))),
            **dict.fromkeys(("chown", "lchown", "setxattr", "lsetxattr"), bind(ignore, _FIRST)),
            **dict.fromkeys(("removexattr", "lremovexattr"), bind(ignore, _FIRST)),
            "fchownat": bind(ignore, _AT),
            **dict.fromkeys(("fchmod", "fchown", "fsetxattr", "fremovexattr"), bind(ignore, None)),
        }

    def _open(self, call: Call, place: Place, flags: int, mode: int) -> None:
        mirror, path = self._mirror, self._path(call, place)
        if not path:
            return call.let_through()
        if flags & os.O_CREAT and flags & os.O_EXCL:
            target = mirror.for_changing(path)
        elif flags & _WRITING:
            target = (mirror.for_replacing if flags & os.O_TRUNC else mirror.for_updating)(path)
        elif flags & (os.O_DIRECTORY | os.O_NOFOLLOW):
            target = mirror.for_reading(path)
            if mirror.original(path):
                flags &= ~os.O_NOFOLLOW
                target = os.path.realpath(target)
        else:
            target = mirror.for_reading(path)
        listed = flags & os.O_DIRECTORY and is_within(target, mirror.files)
        # We would wait for ever to open a pipe.
        is_special = target != path and os.path.exists(target) and not _is_file_or_folder(target)
        if is_special or (target == path and not listed):
            return call.let_through()
        # The kernel does not hand over a descriptor that was opened with O_PATH.
        opened = os.open(target, ctypes.c_int(flags & ~os.O_PATH).value, mode & 0o7777)
        if listed:
            self._listings.give(call, opened, flags)
        else:
            call.give(opened, flags)

    def _enter(self, call: Call) -> None:
        path = self._path(call, _FIRST)
        target = path and self._mirror.for_reading(path)
        if not os.path.isdir(target):
            return call.fail(errno.ENOTDIR if os.path.exists(target) else errno.ENOENT)
        if self._is_from_noted_folder(call, _FIRST) or not os.path.isdir(path):
            self._current.change(call, target)
            return call.succeed()
        self._current.change(call, None)
        call.let_through()

    def _to_move(self, path: str) -> str:
        """A folder's stand-ins are expanded, or its files would be known by their old names."""
        target = self._mirror.for_changing(path)
        if is_within(target, self._mirror.files) and os.path.isdir(target):
            self._mirror.expand(target)
            if not os.path.islink(target):
                for name in os.listdir(target):
                    self._to_move(f"{target}/{name}")
        return target

    def _as_folder(self, path: str) -> str:
        target = self._mirror.for_changing(path)
        if os.path.isdir(target):
            self._mirror.expand(target)
        return target

    def _look(
        self,
        place: Place,
        call: Call,
        result: tuple[int, int] | None = None,
        follow: bool = True,
        flags: int | None = None,
    ) -> None:
        """`result` gives the argument that points to the answer, and the answer's size."""
        if flags is not None:
            follow = not call.arguments[flags] & _NO_FOLLOW
        path = self._path(call, place)
        if not path or (target := self._mirror.for_reading(path, follow)) == path:
            return call.let_through()
        arguments: list[Any] = list(call.arguments)
        arguments[place[1]] = os.fsencode(target)
        if result:
            arguments[result[0]] = ctypes.create_string_buffer(result[1])
        syscall(call.number, *arguments)
        if result:
            call.write(call.arguments[result[0]], arguments[result[0]].raw)
        call.succeed()

    def _read_link(self, place: Place, call: Call) -> None:
        path = self._path(call, place)
        if not path or (target := self._mirror.for_reading(path, follow=False)) == path:
            return call.let_through()
        pointer, size = call.arguments[place[1] + 1 : place[1] + 3]
        text = os.fsencode(os.readlink(target))[:size]
        call.write(pointer, text)
        call.succeed(len(text))

    def _attributes(self, call: Call) -> None:
        path = self._path(call, _FIRST)
        if path and self._mirror.for_reading(path) != path:
            return call.fail(errno.ENOTSUP)
        call.let_through()

    def _change(self, mappers: dict[Place, Mapper], call: Call, text: int | None = None) -> None:
        paths = {place: self._path(call, place) for place in mappers}
        if not all(paths.values()):
            return call.let_through()
        targets = {place: mappers[place](path) for place, path in paths.items()}
        if targets == paths:
            return call.let_through()
        arguments: list[Any] = list(call.arguments)
        for (_, position), target in targets.items():
            arguments[position] = os.fsencode(target)
        if text is not None:
            arguments[text] = os.fsencode(call.text(call.arguments[text]))
        call.succeed(syscall(call.number, *arguments))

    # Landlock does not cover modes, times, owners or attributes. The two below must.

    def _alter(self, place: Place, call: Call, given: tuple[int, int] | None = None) -> None:
        """`given` is an argument that points to the new values, and their size."""
        path = self._path(call, place)
        if not path or is_within(path, "/proc") or is_within(path, "/dev/fd"):
            return self._ignore_outside(place, call)
        target = self._mirror.for_updating(path)
        if not self._is_the_runs_own(target):
            return call.succeed()
        arguments: list[Any] = list(call.arguments)
        arguments[place[1]] = os.fsencode(target)
        if given and call.arguments[given[0]]:
            arguments[given[0]] = call.read(call.arguments[given[0]], given[1])
        call.succeed(syscall(call.number, *arguments))

    def _ignore_outside(self, place: Place | None, call: Call) -> None:
        if place and self._is_from_noted_folder(call, place):
            return call.succeed()
        path = (place and self._path(call, place)) or call.descriptor(call.arguments[0])
        for own in ("/proc/self/", "/dev/"):
            path = path.replace(f"{own}fd/", f"/proc/{call.thread}/fd/")
        call.let_through() if self._is_the_runs_own(path) else call.succeed()

    def _path(self, call: Call, place: Place) -> str:
        """As an absolute path, or empty where the call names no file."""
        path = call.text(call.arguments[place[1]])
        if not path or path.startswith("/"):
            return path
        if _starts_in_current_folder(call, place) and (noted := self._current.of(call)):
            # No place in the mirror is spelt so, and thus the call is never left to the kernel.
            return f"{self._mirror.files}{self._mirror.true_name(noted)}/./{path}"
        return f"{call.descriptor(-1 if place[0] is None else call.arguments[place[0]])}/{path}"

    def _is_from_noted_folder(self, call: Call, place: Place) -> bool:
        is_relative = not call.text(call.arguments[place[1]]).startswith("/")
        return (
            is_relative and _starts_in_current_folder(call, place) and bool(self._current.of(call))
        )

    def _is_the_runs_own(self, path: str) -> bool:
        return self._mirror.goes_through(os.path.realpath(path))


def _starts_in_current_folder(call: Call, place: Place) -> bool:
    return place[0] is None or ctypes.c_int(call.arguments[place[0]]).value < 0


def _is_file_or_folder(path: str) -> bool:
    return os.path.isfile(path) or os.path.isdir(path)
