"""Helps a trial run's Python processes along. It is the operating system that confines them."""

from __future__ import annotations

import os
from collections.abc import Mapping

NAME_VARIABLE = "TRAINSLEUTH_GUARD"
MIRROR_VARIABLE = "TRAINSLEUTH_MIRROR"
"""Set under the guards that cannot show the run its own files at their real paths."""


def install(environ: Mapping[str, str]) -> None:
    if not (name := environ.get(NAME_VARIABLE)):
        return
    from . import children, gaps, uploads

    if name == "namespaces":
        gaps.move_folders_by_copying()
    elif name == "Landlock":
        gaps.enter_mirrored_folders()
    else:  # On macOS nothing but Python itself can send a write elsewhere.
        from . import libraries, standard
        from .mirror import Mirror

        mirror = Mirror.from_json(environ[MIRROR_VARIABLE])
        standard.install(mirror)
        libraries.install(mirror)
    children.keep_recorded()
    uploads.install()


def true_name(path: str) -> str:
    """An absolute path as it would be without the scratch workspace."""
    if MIRROR_VARIABLE not in os.environ:
        return path
    from .mirror import Mirror

    return Mirror.from_json(os.environ[MIRROR_VARIABLE]).true_name(path)
