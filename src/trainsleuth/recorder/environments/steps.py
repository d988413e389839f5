"""Writes out an episode step by step: the first ones, and then ever fewer."""

from __future__ import annotations

from typing import Any

from .history import FILLER, Episode
from .profile import Profile

_FEATURES = 12
_STEPS_AT_EACH_END = 60
_LONGEST = 5_000


def keep_observation(episode: Episode, profile: Profile, row: Any) -> None:
    """`row` is what the agent saw before the step that is about to be added."""
    if not episode.rewards and episode.end != FILLER and profile.written_out.due():
        episode.observations = []
    if episode.observations is not None and len(episode.observations) < _LONGEST:
        episode.observations.append([] if row is None else row[:_FEATURES].tolist())


def steps_of(episode: Episode) -> dict[str, Any]:
    observations, length = episode.observations or [], len(episode.rewards)
    episode.observations = None
    kept = [t for t in range(length) if min(t, length - 1 - t) < _STEPS_AT_EACH_END]
    return {
        "ordinal": episode.ordinal,
        "length": length,
        "total": sum(episode.rewards),
        "end": episode.end,
        "times": kept,
        "observations": [_rounded(observations[t]) if t < len(observations) else [] for t in kept],
        "actions": [_rounded(episode.actions[t]) for t in kept],
        "rewards": _rounded([episode.rewards[t] for t in kept]),
    }


def _rounded(numbers: Any) -> list[float]:
    return [float(f"{number:.5g}") for number in numbers]
