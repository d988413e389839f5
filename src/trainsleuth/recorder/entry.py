"""Where a process enters the recorder."""

from __future__ import annotations

from collections.abc import Mapping

from . import FOLDER_VARIABLE, guard
from .imports import when_imported


def enter_process(environ: Mapping[str, str]) -> None:
    """Prepare a new process. One that never imports torch pays next to nothing."""
    guard.install(environ)
    if environ.get(FOLDER_VARIABLE):
        settings = dict(environ)
        when_imported("torch", lambda _: _start_session(settings))


def _start_session(environ: Mapping[str, str]) -> None:
    from .session import Session
    from .start import start_session

    if not Session.current:
        start_session(environ)
