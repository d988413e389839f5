"""The few file operations that Linux's guards cannot carry out for the run."""

from __future__ import annotations

import errno
import functools
import os
from typing import Any

from .redirect import replace_in_os


def move_folders_by_copying() -> None:
    """An unprivileged overlay cannot rename a folder that was there before the run."""
    for name in ("rename", "replace"):
        replace_in_os(name, _or_by_copying(getattr(os, name)))


def _or_by_copying(rename: Any) -> Any:
    @functools.wraps(rename, updated=())
    def move(src: Any, dst: Any, **folders: Any) -> None:
        try:
            rename(src, dst, **folders)
        except OSError as error:
            if error.errno != errno.EXDEV or folders:
                raise
            import shutil

            if os.path.isdir(src) and not os.path.islink(src):
                if os.path.isdir(dst):
                    os.rmdir(dst)  # Fails unless it is empty, as the rename would.
                shutil.copytree(src, dst, symlinks=True)
                shutil.rmtree(src)
            else:  # Each overlay is a disk of its own, even where the real folders share one.
                if os.path.lexists(dst):
                    os.unlink(dst)
                shutil.copy2(src, dst, follow_symlinks=False)
                os.unlink(src)

    return move


def enter_mirrored_folders() -> None:
    """By descriptor the process really gets there, so it can also start a program by its path."""

    @functools.wraps(os.chdir, updated=())
    def chdir(path: Any) -> None:
        folder = os.dup(path) if isinstance(path, int) else os.open(path, os.O_DIRECTORY)
        try:
            os.fchdir(folder)
        finally:
            os.close(folder)

    replace_in_os("chdir", chdir)
