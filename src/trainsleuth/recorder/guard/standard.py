"""On macOS, sends the standard library's file operations to the mirror."""

from __future__ import annotations

import builtins
import functools
import io
import os
import shutil
import sys
from importlib.machinery import SourceFileLoader
from typing import Any

from .listings import hiding_stand_ins
from .mirror import Mirror, is_within
from .redirect import (
    Arguments,
    Builtin,
    Mapper,
    Rewrite,
    path_and_mode,
    path_at,
    redirected,
    replace_in_os,
)

_FOLDER_KEYWORDS = ("dir_fd", "src_dir_fd", "dst_dir_fd")
# Modules that keep their own reference to a function, and may have been imported before us.
_EARLY_REFERENCES = (("bz2", "_builtin_open"), ("tarfile", "bltn_open"))


def install(mirror: Mirror) -> None:
    guarded_open = redirected(io.open, path_and_mode(mirror, 0, "file"))
    builtins.open = io.open = Builtin(guarded_open, io, "open")
    for module, name in _EARLY_REFERENCES:
        if module in sys.modules:
            setattr(sys.modules[module], name, io.open)
    for name, rewrite in _os_rewrites(mirror).items():
        replace_in_os(name, redirected(getattr(os, name), _unless_by_descriptor(rewrite)))
    replace_in_os("scandir", hiding_stand_ins(mirror.for_reading, os.scandir))
    shutil.rmtree = _removing_stand_ins(mirror, shutil.rmtree)
    _guard_imports(mirror)


def _os_rewrites(mirror: Mirror) -> dict[str, Rewrite]:
    entry = functools.partial(mirror.for_reading, follow=False)

    def opening(arguments: Arguments) -> None:
        flags = arguments.get(1, "flags", 0)
        mapper: Mapper = mirror.for_reading
        if flags & os.O_EXCL and flags & os.O_CREAT:
            mapper = mirror.for_changing
        elif flags & os.O_TRUNC:
            mapper = mirror.for_replacing
        elif flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
            mapper = mirror.for_updating
        arguments.map(0, "path", mapper)

    def describing(arguments: Arguments) -> None:
        follow = arguments.keywords.get("follow_symlinks", True)
        arguments.map(0, "path", mirror.for_reading if follow else entry)

    def moving(arguments: Arguments) -> None:
        # Both ends by their names in the mirror, as a rename cannot cross mounts.
        arguments.map(0, "src", mirror.for_changing, exact=True)
        arguments.map(1, "dst", as_folder, exact=True)

    def as_folder(path: str) -> str:
        mirrored = mirror.for_changing(path)
        if os.path.isdir(mirrored):
            mirror.expand(mirrored)
        return mirrored

    def linking(arguments: Arguments) -> None:
        arguments.map(0, "src", mirror.for_updating, exact=True)
        arguments.map(1, "dst", mirror.for_changing, exact=True)

    groups: dict[tuple[str, ...], Rewrite] = {
        ("open",): opening,
        ("stat",): describing,
        ("lstat", "readlink"): path_at(0, "path", entry),
        ("access", "listdir", "chdir", "listxattr"): path_at(0, "path", mirror.for_reading),
        ("statvfs",): path_at(0, "path", mirror.for_reading),
        ("mkdir", "mkfifo", "remove", "unlink"): path_at(0, "path", mirror.for_changing),
        ("rmdir",): path_at(0, "path", as_folder),
        ("chmod", "chown", "truncate", "utime"): path_at(0, "path", mirror.for_updating),
        ("rename", "replace"): moving,
        ("link",): linking,
        ("symlink",): path_at(1, "dst", mirror.for_changing),
    }
    return {name: groups[names] for names in groups for name in names if hasattr(os, name)}


def _unless_by_descriptor(rewrite: Rewrite) -> Rewrite:
    def rewrite_paths(arguments: Arguments) -> None:
        if all(arguments.keywords.get(keyword) is None for keyword in _FOLDER_KEYWORDS):
            rewrite(arguments)

    return rewrite_paths


def _removing_stand_ins(mirror: Mirror, rmtree: Any) -> Any:
    """`rmtree` works through descriptors, which would lead it into the original."""

    @functools.wraps(rmtree)
    def remove(path: Any, *positional: Any, **keywords: Any) -> Any:
        if keywords.get("dir_fd") is None and os.path.isdir(path) and not os.path.islink(path):
            path = mirror.for_changing(os.fsdecode(path))
            if mirror.original(path):
                return os.unlink(path)
        return rmtree(path, *positional, **keywords)

    return remove


def _guard_imports(mirror: Mirror) -> None:
    write_bytecode = SourceFileLoader.set_data

    def set_data(loader: Any, path: str, *positional: Any, **keywords: Any) -> None:
        if is_within(mirror.true_name(os.path.abspath(path)), mirror.project):
            path = mirror.for_replacing(path)
        write_bytecode(loader, path, *positional, **keywords)

    def by_true_name(path: str) -> Any:
        """Python resolves a script's folder through stand-ins; its modules keep their names."""
        if not is_within(path, mirror.real):
            raise ImportError(path)
        import pkgutil

        return pkgutil.get_importer(mirror.true_name(path))

    SourceFileLoader.set_data = set_data  # type: ignore[method-assign, assignment]
    sys.path_hooks.insert(0, by_true_name)
