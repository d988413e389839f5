"""Finds the steps that the rows of a training batch stand for, and tabulates what happened."""

import math
from collections import Counter, defaultdict
from typing import Any

from trainsleuth.evidence.agents.states import Keys
from trainsleuth.recorder.schema import AgentUpdate, EnvironmentStep

_FEWEST_DISTINCT_ROWS = 4
_COPIED = (
    *("environment", "action", "reward_before", "reward_after"),
    *("lane", "position", "t", "left", "clock"),
)


class Steps:
    """Those that were taken from the observations in one update."""

    def __init__(self, update: AgentUpdate) -> None:
        self._unique, self._fresh = set(update.unique), [EnvironmentStep(*s) for s in update.fresh]
        self._from: defaultdict[int | None, list[EnvironmentStep]] = defaultdict(list)
        for step in (EnvironmentStep(*fields) for fields in update.steps):
            self._from[step.observation].append(step)

    def matched(self, keys: Keys, next_keys: Keys | None, actions: Any) -> dict[str, list[Any]]:
        """Columns with an entry for each recognised row."""
        in_order = None
        if next_keys is None and not self._unique.issuperset(set(keys) - {None}):
            in_order = _in_order(self._fresh, keys)
        rows = []
        for row, key in enumerate(keys):
            next_key = next_keys[row] if next_keys else None
            steps = [in_order[row]] if in_order else self._from[key]
            if not steps:
                continue
            is_certain = bool(in_order or key in self._unique)
            if not is_certain:
                steps = _best(steps, next_key, None if actions is None else actions[row])
            step = max(steps, key=lambda step: step.clock)
            about = {"row": row, "certain": is_certain, "next": _relation(step, next_key)}
            rows.append(about | _described(step, steps))
        return {name: [row[name] for row in rows] for name in rows[0]} if rows else {}


def _in_order(fresh: list[EnvironmentStep], keys: Keys) -> list[EnvironmentStep] | None:
    """A grid cell matches many steps, but a whole rollout can still be matched by its order."""
    # Rows that are nearly all alike, as when observations saturate, would fit any order.
    if None in keys or len(keys) - max(Counter(keys).values()) < _FEWEST_DISTINCT_ROWS:
        return None
    by_time = sorted(fresh, key=lambda step: step.clock)
    by_lane = sorted(by_time, key=lambda step: step.lane)
    for environment in (None, *dict.fromkeys(step.environment for step in fresh)):
        for order in (by_time, by_lane, fresh):
            steps = [step for step in order if environment in (None, step.environment)]
            if [step.observation for step in steps[-len(keys) :]] == keys:
                return steps[-len(keys) :]
    return None


def _best(steps: list[EnvironmentStep], next_key: int | None, action: Any) -> list[EnvironmentStep]:
    """Of several steps from one observation, those that agree most with the row."""
    if next_key is not None:
        steps = [step for step in steps if step.next_observation == next_key] or steps
    if action is not None:
        steps = [step for step in steps if step.action == action] or steps
    return steps


def _described(step: EnvironmentStep, alike: list[EnvironmentStep]) -> dict[str, Any]:
    return {
        "ends": sum({other.end for other in alike}),
        "reward": step.reward if all(s.reward == step.reward for s in alike) else math.nan,
        **{name: getattr(step, name) for name in _COPIED},
    }


def _relation(step: EnvironmentStep, next_key: int | None) -> str:
    """What the learner's next observation is to this step."""
    if next_key is None:
        return "unknown"
    if next_key == step.next_observation:
        return "next"
    if next_key == step.observation:
        return "same"
    if next_key == step.next_start:
        return "reset"
    if next_key in step.later_observations:
        return "later"
    return "previous" if next_key == step.previous_observation else "unrelated"
