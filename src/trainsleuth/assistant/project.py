"""The folders that a model's tools may reach, and the interpreter that its commands run with."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from trainsleuth.assistant.secret_files import is_secret_file
from trainsleuth.assistant.wording import notice
from trainsleuth.errors import TrainsleuthError
from trainsleuth.report import Report
from trainsleuth.settings import load_settings


@dataclass(frozen=True)
class Project:
    root: Path
    further_roots: tuple[Path, ...] = ()
    python: str | None = None

    @classmethod
    def open(
        cls, root: Path, further_roots: Iterable[Path] = (), python: str | None = None
    ) -> "Project":
        folders = [root, *further_roots]
        for folder in folders:
            if not folder.is_dir():
                problem = "not a folder" if folder.exists() else "no such folder"
                raise TrainsleuthError(f"{folder}: {problem}")
        root, *others = (folder.resolve() for folder in folders)
        return cls(root, tuple(others), python)

    def resolve(self, path: str) -> Path:
        """The real location of a path that a model gave, once it is known to be allowed."""
        if "\0" in path:
            raise TrainsleuthError(f"{path!r} is not a path")
        real = Path(os.path.realpath(self.root / path))
        root = next((r for r in (self.root, *self.further_roots) if real.is_relative_to(r)), None)
        if not root:
            raise TrainsleuthError(
                f"{path} is outside the project. The user can grant its folder with --root"
            )
        if is_secret_file(real.relative_to(root)):
            raise TrainsleuthError(f"{path} may hold secrets, so it is never read")
        return real

    def argument(self, path: str) -> str:
        """An allowed path, spelled so that a command cannot take it for an option."""
        real = self.resolve(path)
        spelled = str(real.relative_to(self.root) if real.is_relative_to(self.root) else real)
        return f"./{spelled}" if spelled.startswith("-") else spelled

    def confine(self, report: Report) -> Report:
        """Drop what a search of the project's folders reached through a link that leads out."""
        findings = [f for f in report.findings if not f.location or self._allows(f.location.path)]
        series = [s for s in report.series if not s.run or self._allows(s.run)]
        if len(findings) == len(report.findings) and len(series) == len(report.series):
            return report
        kept = {"findings": findings, "series": series, "tables": [], "notes": [notice("withheld")]}
        return report.model_copy(update=kept)

    def _allows(self, path: str) -> bool:
        try:
            self.resolve(path)
        except TrainsleuthError:
            return False
        return True

    def interpreter(self, requested: str | None) -> Path | None:
        """From the call, the command line or the project's settings, in that order."""
        name = requested or self.python or load_settings(self.root).python
        if not name:
            return None
        path = self.root / os.path.expanduser(name)
        if path.is_dir():
            path = path / "bin" / "python"
        found = shutil.which(path) or shutil.which(name)
        if not found:
            raise TrainsleuthError(f"{name}: no such interpreter or environment folder")
        # Not resolved: a virtual environment's `python` is a link that leads out of it.
        return Path(os.path.abspath(found))
