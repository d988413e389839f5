"""Reads a project's history from git, and changes nothing: no file, index, reference or stash."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from trainsleuth.errors import TrainsleuthError

_PLAIN_FILES = ("100644", "100755", "000000")


class History:
    def __init__(self, project: Path) -> None:
        self.top = project
        self.top = Path(self._text("rev-parse", "--show-toplevel")).resolve()

    def commit(self, revision: str) -> str:
        """Its full hash."""
        try:
            return self._text("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except TrainsleuthError as error:
            raise TrainsleuthError(f"{revision}: git knows no such commit") from error

    def since(self, commit: str) -> list[str]:
        """The commits after it on the way to HEAD, oldest first. A merge counts as one."""
        commits = self._text("rev-list", "--first-parent", "--reverse", f"{commit}..HEAD").split()
        if self._text("merge-base", commit, "HEAD") != commit:
            raise TrainsleuthError(f"{commit[:10]} is no ancestor of HEAD")
        return commits

    def describe(self, commit: str) -> str:
        return self._text("log", "-1", "--no-show-signature", "--format=%h %s", commit)

    def likely_good(self) -> str | None:
        """HEAD if Python files have been edited since; else the last tag, or some commits back."""
        if any(path.suffix == ".py" for path in self._differing("HEAD")):
            return "HEAD"
        earlier = self._text(
            "rev-list", "--first-parent", "--abbrev-commit", "--skip=1", "-10", "HEAD"
        ).split()
        tags = self._text("tag", "--merged", "HEAD", "--no-contains", "HEAD", "--sort=-creatordate")
        return next(iter([*tags.split(), *earlier[::-1]]), None)

    def files_at(self, commit: str) -> dict[Path, bytes | None]:
        """The tracked files that differ from the working tree, as they were; None if absent."""
        return {
            path: self._git(
                "cat-file", "--filters", f"{commit}:{path.relative_to(self.top).as_posix()}"
            )
            if existed
            else None
            for path, existed in self._differing(commit).items()
        }

    def _differing(self, commit: str) -> dict[Path, bool]:
        """With whether each existed at the commit. Links and submodules are left as they are."""
        with tempfile.TemporaryDirectory() as scratch:
            # `git diff` rewrites the index to refresh its times, so it gets a copy.
            index = Path(scratch, "index")
            shutil.copy2(self.top / self._text("rev-parse", "--git-path", "index"), index)
            options = ("--raw", "-z", "--no-renames", "--no-ext-diff", "--no-relative")
            raw = self._git(
                "diff", *options, commit, "--", environment={"GIT_INDEX_FILE": str(index)}
            )
        fields = os.fsdecode(raw).split("\0")
        modes = (
            (about[1:].split()[:2], path)
            for about, path in zip(fields[::2], fields[1::2], strict=False)
        )
        return {
            self.top / path: old != "000000"
            for (old, new), path in modes
            if old in _PLAIN_FILES and new in _PLAIN_FILES
        }

    def _text(self, *arguments: str) -> str:
        return os.fsdecode(self._git(*arguments)).strip()

    def _git(self, *arguments: str, environment: Mapping[str, str] | None = None) -> bytes:
        variables = os.environ | {"GIT_OPTIONAL_LOCKS": "0"} | dict(environment or {})
        done = subprocess.run(["git", *arguments], cwd=self.top, env=variables, capture_output=True)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise TrainsleuthError(
                f"git {arguments[0]}: {said.removeprefix('fatal: ') or 'failed'}"
            )
        return done.stdout
