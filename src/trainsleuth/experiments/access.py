"""What the user lets a trial run do beyond its workspace."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Access:
    network: bool = False
    in_place: bool = False
    """No workspace and no guard, so the network is open too."""


GUARDED = Access()
