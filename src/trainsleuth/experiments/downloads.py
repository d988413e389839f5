"""Adds what a trial run downloaded to the user's caches, so that the next need not fetch it."""

import contextlib
import os
import shutil
from pathlib import Path

_UNFINISHED = (".incomplete", ".partial", ".lock")


def keep_downloads(written: Path) -> None:
    """`written` holds the run's version of /. Nothing that a cache already has is touched."""
    for cache in _caches():
        for folder, _, names in os.walk(written / cache.relative_to("/")):
            # Through a link we would be walking the real files.
            if os.path.realpath(folder) == folder:
                for name in names:
                    with contextlib.suppress(OSError):
                        _add(Path(folder, name), "/" / Path(folder, name).relative_to(written))


def _caches() -> list[Path]:
    """Those whose libraries give a file its name only once it is whole."""
    get = os.environ.get
    home = get("XDG_CACHE_HOME") or "~/.cache"
    hub = get("HF_HUB_CACHE") or f"{get('HF_HOME') or f'{home}/huggingface'}/hub"
    weights = f"{get('TORCH_HOME') or f'{home}/torch'}/hub/checkpoints"
    return [Path(folder).expanduser().resolve() for folder in (hub, weights)]


def _add(new: Path, place: Path) -> None:
    if os.path.lexists(place) or new.name.endswith(_UNFINISHED):
        return
    if new.is_symlink():
        if not new.readlink().is_absolute():  # An absolute link may lead into the workspace.
            place.parent.mkdir(parents=True, exist_ok=True)
            place.symlink_to(new.readlink())
    elif new.is_file():
        place.parent.mkdir(parents=True, exist_ok=True)
        partial = place.with_name(f"{place.name}.{os.urandom(4).hex()}.partial")
        try:
            shutil.move(new, partial)
            partial.rename(place)
        finally:
            partial.unlink(missing_ok=True)
