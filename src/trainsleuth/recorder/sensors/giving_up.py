"""For an error that ends one look at the user's objects, and is no fault of the recorder."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..session import Session


def give_up(session: Session, attempt: str, error: Exception) -> None:
    """`attempt` completes "The recorder could not ..."."""
    if session.due(("gave-up", attempt), dense=1):
        session.write("gave-up", attempt=attempt, error=f"{type(error).__name__}: {error}"[:200])
