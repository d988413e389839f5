"""Finds the steps that the rows of a training batch stand for, and tabulates what happened."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any

from ...environments.history import CONTINUED, FILLER, History, Transition
from .states import Keys

_LONGEST_RETURN = 20
_FEWEST_DISTINCT_ROWS = 4


def match_rows(
    history: History, keys: Keys, next_keys: Keys | None, actions: Any, since: int
) -> dict[str, list[Any]]:
    """Columns with an entry for each recognised row. Steps after the clock `since` are fresh."""
    in_order = None
    if next_keys is None and not all(history.only_step_from(key) for key in keys if key):
        in_order = _in_order(history.since(since), keys)
    rows = []
    for row, key in enumerate(keys):
        next_key = next_keys[row] if next_keys else None
        steps = [in_order[row]] if in_order else history.steps_from(key)
        if not steps:
            continue
        is_certain = bool(in_order or history.only_step_from(key))
        if not is_certain:
            steps = _best(steps, next_key, None if actions is None else actions[row])
        step = max(steps, key=lambda step: step.clock)
        described = _describe(step, steps, is_certain)
        rows.append({"row": row, "next": _relation(step, next_key), **described})
        if is_certain and step.episode.profile:
            step.episode.profile.learned += 1
    return {name: [row[name] for row in rows] for name in rows[0]} if rows else {}


def _in_order(fresh: list[Transition], keys: Keys) -> list[Transition] | None:
    """A grid cell matches many steps, but a whole rollout can still be matched by its order."""
    # Rows that are nearly all alike, as when observations saturate, would fit any order.
    if len(keys) - max(Counter(keys).values()) < _FEWEST_DISTINCT_ROWS:
        return None
    by_time = sorted(fresh, key=lambda step: step.clock)
    by_lane = sorted(by_time, key=lambda step: step.episode.lane)
    profiles = Counter(step.episode.profile for step in fresh)
    for profile in (None, *profiles):
        for order in (by_time, by_lane, fresh):
            steps = [s for s in order if profile is None or s.episode.profile is profile]
            if [step.key for step in steps[-len(keys) :]] == keys:
                return steps[-len(keys) :]
    return None


def _best(steps: list[Transition], next_key: int | None, action: Any) -> list[Transition]:
    """Of several steps from one observation, those that agree most with the row."""
    if next_key is not None:
        steps = [step for step in steps if step.next_key == next_key] or steps
    if action is not None:
        steps = [step for step in steps if step.action[:1] == (action,)] or steps
    return steps


def _describe(step: Transition, alike: list[Transition], is_certain: bool) -> dict[str, Any]:
    episode, t = step
    rewards = episode.rewards
    ends = 0
    for other in alike:
        ends |= other.end
    has_end = episode.end not in (CONTINUED, FILLER)
    return {
        "environment": episode.profile.number if episode.profile else -1,
        "certain": is_certain,
        "ends": ends,
        "action": step.action[0] if step.action else math.nan,
        "reward": step.reward if all(s.reward == step.reward for s in alike) else math.nan,
        "reward_before": rewards[t - 1] if t else math.nan,
        "reward_after": rewards[t + 1] if t + 1 < len(rewards) else math.nan,
        "lane": episode.lane,
        "position": episode.position + t,
        "t": t,
        "left": len(rewards) - 1 - t if has_end else -1,
        "clock": step.clock,
    }


def _relation(step: Transition, next_key: int | None) -> str:
    """What the learner's next observation is to this step."""
    episode, t = step
    if next_key is None:
        return "unknown"
    if next_key == step.next_key:
        return "next"
    if next_key == step.key:
        return "same"
    if next_key == episode.next_start and step.end != CONTINUED:
        return "reset"
    if next_key in episode.keys[t + 2 : t + 1 + _LONGEST_RETURN]:
        return "later"
    return "previous" if t and next_key == episode.keys[t - 1] else "unrelated"
