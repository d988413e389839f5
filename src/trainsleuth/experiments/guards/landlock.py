"""Landlock: limits that a process puts on itself and its children, with no privilege."""

import contextlib
import os
import struct
from collections.abc import Iterable

from trainsleuth.experiments.guards.kernel import checked, libc, syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_NO_NEW_PRIVILEGES = 38
_WRITE_FILE, _REMOVE_OR_MAKE, _MOVE, _TRUNCATE = 1 << 1, 0x1FF0, 1 << 13, 1 << 14
_SIGNALS = 1 << 1
_FIRST_WITH_SIGNALS = 6


def allow_writes_only_in(folders: Iterable[str]) -> None:
    version = _version()
    if version < 2:  # The first refuses every move of a file to another folder.
        raise OSError("it needs Linux 5.19 or later, with Landlock turned on")
    changes = _WRITE_FILE | _REMOVE_OR_MAKE | _MOVE | (_TRUNCATE if version > 2 else 0)
    rules = _ruleset(changes, scoped=0)
    for folder in filter(os.path.isdir, folders):
        allowed = _WRITE_FILE if folder in ("/dev", "/proc") else changes
        opened = os.open(folder, os.O_PATH)
        syscall(_ADD_RULE, rules, 1, struct.pack("=Qi", allowed, opened), 0, what=folder)
        os.close(opened)
    _restrict(rules)


def keep_signals_inside() -> None:
    """So that a launcher's `pkill python` spares the user's real jobs. Linux 6.12 added this."""
    if _version() >= _FIRST_WITH_SIGNALS:
        # Every ruleset forbids moves between folders, except where a rule allows them.
        rules, root = _ruleset(_MOVE, scoped=_SIGNALS), os.open("/", os.O_PATH)
        syscall(_ADD_RULE, rules, 1, struct.pack("=Qi", _MOVE, root), 0, what="Landlock")
        os.close(root)
        _restrict(rules)


def _version() -> int:
    with contextlib.suppress(OSError):
        return syscall(_CREATE_RULESET, None, 0, 1)
    return 0


def _ruleset(handled: int, scoped: int) -> int:
    settings = struct.pack("=QQQ", handled, 0, scoped)
    return syscall(_CREATE_RULESET, settings, len(settings), 0, what="Landlock")


def _restrict(rules: int) -> None:
    checked(libc.prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0), "no_new_privs")
    syscall(_RESTRICT_SELF, rules, 0, what="Landlock")
    os.close(rules)
