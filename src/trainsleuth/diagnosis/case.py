"""Everything that is known about the trouble before any evidence is judged."""

from dataclasses import dataclass
from pathlib import Path

from trainsleuth.catalog import Catalog, load_catalog
from trainsleuth.errors import TrainsleuthError
from trainsleuth.experiments.access import GUARDED, Access
from trainsleuth.settings import Settings, load_settings


@dataclass(frozen=True)
class Case:
    root: Path
    """The project folder. Locations are relative to it."""
    settings: Settings
    catalog: Catalog
    symptom: str | None = None
    access: Access = GUARDED

    @classmethod
    def open(cls, root: Path, symptom: str | None = None, access: Access = GUARDED) -> "Case":
        if not root.is_dir():
            problem = "not a folder" if root.exists() else "no such folder"
            raise TrainsleuthError(f"{root}: {problem}")
        settings = load_settings(root)
        return cls(root.resolve(), settings, load_catalog(settings.knowledge), symptom, access)
