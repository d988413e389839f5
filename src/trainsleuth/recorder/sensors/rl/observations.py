"""Knows the environments' observations again in tensors, and lists the steps taken from them."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any, Optional

import torch

from ...environments.history import CONTINUED, FILLER, History, Transition
from ...environments.protocol import fingerprints
from ...schema import EnvironmentStep

Keys = list[Optional[int]]
"""The fingerprint of each row's observation; None for a row that no environment returned."""

_MOST_ROWS, _MOST_VALUES = 8192, 1 << 23
_LONGEST_RETURN = 20
_FRESH_STEPS_PER_ROW = 8


def recognise(tensor: Any, history: History, *, acting: bool = False) -> Keys | None:
    """Tries the tensor as a stack of observations, and as rows that begin with one.

    While `acting`, some rows may come from a reset that the history has yet to hear of.
    """
    if tensor is None or not 0 < tensor.numel() <= _MOST_VALUES:
        return None
    shape = tuple(tensor.shape)
    for width in history.widths:
        is_whole = any(math.prod(shape[start:]) == width for start in range(len(shape) + 1))
        if width == 1 and tensor.is_floating_point() and len(shape) > 1 and shape[-1] > 1:
            continue
        if not (is_whole or (1 < width < shape[-1] if shape else False)):
            continue
        rows = tensor.reshape(-1, width if is_whole else shape[-1])[:, :width]
        if len(rows) > _MOST_ROWS:
            continue
        found = keys_of(rows)
        if history.aliases and not acting:
            found = [history.aliases.get(key, key) for key in found]  # type: ignore[arg-type]
        keys = [key if history.knows(key) else None for key in found]
        if len(keys) - keys.count(None) >= max(1, len(keys) / 10):
            return found if acting else keys
    return None


def keys_of(rows: Any) -> Keys:
    return list(fingerprints(rows.detach().to("cpu", torch.float32).numpy()))


def steps_behind(history: History, arrays: dict[int, Keys], since: int) -> dict[str, Any]:
    """The fields of an `AgentUpdate` about these arrays. Steps from `since` on are fresh."""
    keys = dict.fromkeys(key for rows in arrays.values() for key in rows if key is not None)
    numbers: dict[int | None, int] = {key: number for number, key in enumerate(keys)}
    unique = [numbers[key] for key in keys if history.only_step_from(key)]
    return {
        "observations": [(array, list(map(numbers.get, rows))) for array, rows in arrays.items()],
        "steps": [_described(step, numbers) for key in keys for step in history.steps_from(key)],
        "unique": unique,
        "fresh": [
            _described(step, numbers)
            for step in (_fresh(history, arrays, since) if len(unique) < len(keys) else ())
        ],
    }


def _fresh(history: History, arrays: dict[int, Keys], since: int) -> list[Transition]:
    """Of each environment whose steps are so few that the rows could be all of them."""
    steps, most = history.since(since), _FRESH_STEPS_PER_ROW * sum(map(len, arrays.values()))
    counts = Counter(step.episode.profile for step in steps)
    return [step for step in steps if counts[step.episode.profile] <= most]


def _described(step: Transition, numbers: dict[int | None, int]) -> EnvironmentStep:
    episode, t = step
    keys, rewards, action = episode.keys, episode.rewards, episode.actions[t]
    left, end = len(rewards) - 1 - t, step.end
    return EnvironmentStep(
        numbers.get(keys[t]),
        numbers.get(keys[t + 1]),
        numbers.get(keys[t - 1]) if t else None,
        [numbers[key] for key in keys[t + 2 : t + 1 + _LONGEST_RETURN] if key in numbers],
        None if end == CONTINUED else numbers.get(episode.next_start),
        episode.profile.number if episode.profile else -1,
        episode.lane,
        episode.position + t,
        t,
        -1 if episode.end in (CONTINUED, FILLER) else left,
        episode.clocks[t],
        end,
        action[0] if action else math.nan,
        rewards[t],
        rewards[t - 1] if t else math.nan,
        rewards[t + 1] if left else math.nan,
    )
