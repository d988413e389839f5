"""A copy-on-write view of the whole file system, made of folders and links.

The path /a/b is mirrored at SCRATCH/files/a/b. Whatever the run has not touched is a *stand-in*:
a link to SCRATCH/outer/root/a/b, which leads to the original. Before a write, each stand-in
on the way becomes a folder of stand-ins. So the mirror lists, renames and removes like the real
thing, and every process of the run sees the same files.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import posix  # The functions in `os` are the ones that get redirected.
import stat
from _io import FileIO
from collections.abc import Iterator, Sequence

_MOST_LINKS = 40
_CREATE = os.O_WRONLY | os.O_CREAT


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


class Mirror:
    def __init__(
        self, scratch: str, project: str, writable: Sequence[str], protected: Sequence[str]
    ) -> None:
        self.scratch = scratch
        self.project = project
        self.writable = tuple(writable)
        """Folders where writes go through."""
        self.protected = tuple(protected)
        """Places that are mirrored although they may lie in a writable folder."""
        self.files = scratch + "/files"
        self.real = scratch + "/outer/root"
        self._through = {**dict.fromkeys(protected, False), **dict.fromkeys(writable, True)}

    def to_json(self) -> str:
        names = ("scratch", "project", "writable", "protected")
        return json.dumps({name: getattr(self, name) for name in names})

    @classmethod
    def from_json(cls, text: str) -> Mirror:
        return cls(**json.loads(text))

    def goes_through(self, name: str) -> bool:
        """Whether a write there is left alone. The nearest folder that is listed decides."""
        while name and name not in self._through:
            name = name.rpartition("/")[0]
        return self._through.get(name, False)

    def for_reading(self, path: str, follow: bool = True) -> str:
        """The run's own version of `path` if it has one, else the original."""
        return self._resolve(path, follow, writing=False)

    def for_changing(self, path: str) -> str:
        """Where to create, rename or remove the entry `path`, which may still be a stand-in."""
        return self._resolve(path, follow=False, writing=True)

    def for_replacing(self, path: str) -> str:
        """Where to write a file whose present content is not needed."""
        return self._detach(path, keep=False)

    def for_updating(self, path: str) -> str:
        """Where to append to a file or change it in place."""
        return self._detach(path, keep=True)

    def original(self, mirrored: str) -> str | None:
        """What `mirrored` stands in for, or None if it is not a stand-in."""
        target = _link_target(mirrored)
        return target if target and is_within(target, self.real) else None

    def true_name(self, path: str) -> str:
        """An absolute path as it would be without the scratch workspace."""
        for prefix in (self.files, self.real):
            if is_within(path, prefix):
                return path[len(prefix) :] or "/"
        return path

    def stand_in(self, source: str, mirrored: str) -> None:
        """Mirror the entry at `source`. The user's own links stay links."""
        target = _link_target(source) or self.real + self.true_name(source)
        posix.symlink(target, mirrored)

    def expand(self, mirrored: str) -> None:
        """Turn the stand-in for a folder into a folder of stand-ins."""
        with self._alone():
            source = self.original(mirrored)
            if source is None:
                return
            names = posix.listdir(source)
            staged = self._staging_path()
            posix.mkdir(staged)
            for name in names:
                self.stand_in(f"{source}/{name}", f"{staged}/{name}")
            posix.unlink(mirrored)
            posix.rename(staged, mirrored)

    def _detach(self, path: str, keep: bool) -> str:
        mirrored = self._resolve(path, follow=True, writing=True)
        source = self.original(mirrored)
        if source is None or _kind(source) not in (stat.S_IFREG, stat.S_IFDIR):
            return mirrored  # Pipes and devices hold nothing that could be lost.
        if _kind(source) == stat.S_IFDIR:
            self.expand(mirrored)
            return mirrored
        with self._alone():
            if self.original(mirrored):
                staged = self._staging_path()
                with FileIO(source) as old, open(posix.open(staged, _CREATE), "wb") as new:
                    while keep and (block := old.read(1 << 20)):
                        new.write(block)
                posix.chmod(staged, posix.stat(source).st_mode)
                posix.replace(staged, mirrored)
        return mirrored

    def _resolve(self, path: str, follow: bool, writing: bool) -> str:
        absolute = _absolute(path)
        name = self.true_name(absolute)
        through_mirror = is_within(absolute, self.files) or is_within(name, self.project)
        for _ in range(_MOST_LINKS):
            if self.goes_through(name):
                return name if writing or name != absolute else path
            parts = name.split("/")[1:]
            for depth in range(1, len(parts) + 1):
                here = "/".join([self.files, *parts[:depth]])
                rest = parts[depth:]
                target = _link_target(here)
                if target is None:
                    continue
                if not is_within(target, self.real):
                    if rest or follow:
                        linked = os.path.join(os.path.dirname(here), target, *rest)
                        name = self.true_name(os.path.normpath(linked))
                        break
                elif not writing and through_mirror and (rest or follow):
                    return self.files + name
                elif not writing:
                    return "/".join([self.true_name(target), *rest])
                elif rest and _kind(target) == stat.S_IFDIR:
                    self.expand(here)
            else:
                break
        return self.files + name

    def _staging_path(self) -> str:
        return f"{self.scratch}/staged-{os.urandom(8).hex()}"

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        """Ranks and workers reach the same folder at the same moment."""
        lock = posix.open(self.scratch + "/lock", _CREATE)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # A child forked meanwhile shares the descriptor.
            posix.close(lock)


def _absolute(path: str) -> str:
    if not path.startswith("/"):
        path = f"{posix.getcwd()}/{path}"
    head, up, tail = f"{path}/".rpartition("/../")
    # Going up from a link leads to the parent of its target.
    return os.path.normpath(f"{os.path.realpath(head + up)}/{tail}" if up else path)


def _link_target(path: str) -> str | None:
    try:
        return posix.readlink(path)
    except OSError:
        return None


def _kind(path: str) -> int | None:
    try:
        return stat.S_IFMT(posix.stat(path).st_mode)
    except OSError:
        return None
