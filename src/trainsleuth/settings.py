"""A project's `[tool.trainsleuth]` table, and the one folder that trainsleuth writes to."""

import os
import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from trainsleuth.errors import TrainsleuthError

STATE_FOLDER = ".trainsleuth"


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    knowledge: Path | None = None
    """A folder of the team's own entries, laid out like the built-in one."""
    python: str | None = None
    """The interpreter that has the project's packages."""
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    """Finding ids, or shell patterns over them, to keep and to drop."""
    exclude: tuple[str, ...] = ()
    """Paths that are never read, in `.gitignore` syntax."""


def load_settings(start: Path) -> Settings:
    """Read the nearest `pyproject.toml` at or above `start` that has a trainsleuth table."""
    start = start.resolve()
    for folder in (start, *start.parents):
        file = folder / "pyproject.toml"
        if file.is_file() and (table := _read_table(file)) is not None:
            try:
                settings = Settings.model_validate(table)
            except ValidationError as error:
                first = error.errors()[0]
                field = ".".join(map(str, ("tool.trainsleuth", *first["loc"])))
                raise TrainsleuthError(f"{file}: {field}: {first['msg']}") from error
            knowledge = settings.knowledge and folder / settings.knowledge
            return settings.model_copy(update={"knowledge": knowledge})
        if (folder / ".git").exists():
            break
    return Settings()


def _read_table(file: Path) -> object:
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    if "trainsleuth" not in text:  # A fault in other tools' settings is not ours to report.
        return None
    try:
        return tomllib.loads(text).get("tool", {}).get("trainsleuth")
    except tomllib.TOMLDecodeError as error:
        raise TrainsleuthError(f"{file}: {error}") from error


def state_folder(root: Path) -> Path:
    """Create the project's `.trainsleuth/`, which ignores itself in git. May raise OSError."""
    folder = root / STATE_FOLDER
    folder.mkdir(0o700, exist_ok=True)
    if folder.stat().st_uid == os.getuid():
        folder.chmod(0o700)
    if not (ignore := folder / ".gitignore").exists():
        ignore.write_text("*\n")
    return folder


def write_private(file: Path, text: str) -> None:
    """A new file can be read by its owner alone, as it holds parts of their code and data."""
    with open(file, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
        stream.write(text.encode(errors="replace"))
