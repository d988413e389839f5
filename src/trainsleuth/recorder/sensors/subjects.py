"""Lets a sensor that writes only what is amiss also say that it had something to look at."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..session import Session


def newest_optimizer(session: Session) -> int:
    """As part of a key for `due`, it gives each stage of a script a fresh allowance."""
    return max((info.number for info in session.inventory.optimizer_infos()), default=0)


def note_subject(session: Session, name: str) -> None:
    """The names are listed in `evidence/run/subjects.py`."""
    key = ("subject", name, session.sites.here(), newest_optimizer(session))
    if session.due(key, dense=2):
        session.write("subject", name=name)
