"""Where a project's records are kept, which is the latest, and when old ones are pruned."""

import contextlib
import shutil
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.run import Run, read_record
from trainsleuth.evidence.run.reader import ending_file, launch_of
from trainsleuth.settings import STATE_FOLDER, state_folder, write_private

MOST_BYTES = 500_000_000

_LATEST = "latest-record"
_PRUNABLE = ".prunable"
"""Marks a run whose place the user did not choose. No other is ever deleted."""
_ABANDONED_SECONDS = 7 * 24 * 3600


def default_record_folder(root: Path) -> Path:
    try:
        folder = state_folder(root) / "records"
        folder.mkdir(0o700, exist_ok=True)
    except OSError:  # The project is read-only.
        return Path(tempfile.mkdtemp(prefix="trainsleuth-record-"))
    return folder


def begin_record(root: Path, folder: Path, launch: str, *, is_named: bool) -> None:
    """Makes it the one that `show` reads, and makes room for it."""
    with contextlib.suppress(OSError):  # Neither is worth the run.
        if not is_named:
            _prune(folder)
            write_private(folder / f"{launch}{_PRUNABLE}", "")
        full = folder.resolve()
        # Relative where it can be, so that the project can be moved.
        inside = full.relative_to(root.resolve()) if full.is_relative_to(root.resolve()) else full
        write_private(state_folder(root) / _LATEST, str(inside))


def keep_trial_record(root: Path, made_in: Path) -> Path | None:
    """A trial can write to its record's folder, so it never gets the one with the others."""
    files = [file for file in made_in.iterdir() if file.is_file() and not file.is_symlink()]
    folder = default_record_folder(root)
    try:
        for launch in {launch_of(file) for file in files}:
            begin_record(root, folder, launch, is_named=False)
        for file in files:
            shutil.move(file, folder / file.name)
    except OSError:
        return None
    return folder


def latest_record(start: Path) -> Path:
    """Of the project that `start` lies in."""
    for root in (start, *start.parents):
        state = root / STATE_FOLDER
        if (state / _LATEST).is_file():
            return root / (state / _LATEST).read_text(encoding="utf-8")
        if (state / "records").is_dir():
            return state / "records"
    raise TrainsleuthError(
        "no run has been recorded here: `trainsleuth diagnose . -- COMMAND` or `watch` records "
        "one, and --record DIR names one made elsewhere"
    )


def stored_run(folder: Path) -> Run:
    if not folder.exists():
        raise TrainsleuthError(f"{folder}: no such folder")
    run = read_record(folder)
    if not run.processes and not run.ending:
        raise TrainsleuthError(f"{folder}: holds no record; `trainsleuth watch --record` makes one")
    return run


def _prune(folder: Path) -> None:
    """Oldest first. The latest stays whatever its size, and so does a run that is still going."""
    files: dict[str, list[Path]] = defaultdict(list)
    for file in folder.iterdir():
        files[launch_of(file)].append(file)
    total = 0
    for age, mark in enumerate(sorted(folder.glob(f"*{_PRUNABLE}"), reverse=True)):
        launch = launch_of(mark)
        found = [file.stat() for file in files[launch]]
        total += sum(status.st_size for status in found)
        is_abandoned = time.time() - max(status.st_mtime for status in found) > _ABANDONED_SECONDS
        if age and total > MOST_BYTES and (ending_file(folder, launch).exists() or is_abandoned):
            for file in files[launch]:
                file.unlink()
