"""Running statistics of all environments that were built alike and are stepped from one place."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from typing import Any

import numpy as np

from ..sampling import Backoff
from .describe import MOST_FEATURES, box_bounds, choices, space_of
from .history import TERMINATED, TRUNCATED, Episode

_CHUNK = 512
_OPENING_STEPS, _OPENING_LANES = 48, 16
_MOST_RUNS = 60
_WRAPPING = {"uint8": 255, "int8": 255, "uint16": 65535, "int16": 65535}


class Moments:
    def __init__(self) -> None:
        self.count = 0
        self._low: Any = np.inf
        self._high: Any = -np.inf
        self._sum: Any = 0.0
        self._squares: Any = 0.0

    def add(self, rows: Any) -> None:
        rows = rows[np.isfinite(rows).all(axis=1)].astype(float)
        if len(rows):
            self.count += len(rows)
            self._low = np.minimum(self._low, rows.min(axis=0))
            self._high = np.maximum(self._high, rows.max(axis=0))
            self._sum = self._sum + rows.sum(axis=0)
            self._squares = self._squares + np.square(rows).sum(axis=0)

    def summary(self) -> dict[str, Any] | None:
        if not self.count:
            return None
        mean = self._sum / self.count
        std = np.sqrt(np.maximum(self._squares / self.count - mean**2, 0))
        return {"count": self.count, "low": self._low, "high": self._high, "mean": mean, "std": std}


class Profile:
    def __init__(self, number: int, env: Any, description: dict[str, Any]) -> None:
        self.number, self.description = number, description
        self.steps = self.episodes = self.longest = self.overrun = self.reported = 0
        self.written_out = Backoff(dense=2)
        self.followed = 0
        """How often an update came straight after one of its steps."""
        self.changed_in_place = self.kept_by_agent = False
        self.normaliser: dict[str, Any] | None = None
        self.dtype = ""
        self.choices = choices(space_of(env, "action_space"))
        self.action_bounds = box_bounds(space_of(env, "action_space"))
        self._bounds = box_bounds(space_of(env, "observation_space"))
        self._waiting: list[tuple[Any, Any, tuple[float, ...], float, int]] = []
        self._features, self._changes = Moments(), Moments()
        self._actions, self._rewards = Moments(), Moments()
        self._later_actions = [Moments(), Moments()]
        self.action_counts: Counter[int] = Counter()
        self._openings: dict[int, list[float]] = {}
        self._width = self._non_finite = self._rewarded = 0
        self._outside: Any = 0
        self._wraps: Any = 0
        self._first_outside: float | None = None
        self._time_explained: float | None = None
        self._notable = 0
        self._played: Counter[str | None] = Counter()

    def add(self, episode: Episode, rows: list[Any]) -> None:
        """The steps that `episode` has just taken, each from one row of features to the next."""
        count, length = len(rows) - 1, len(episode.rewards)
        actions, times = episode.actions[-count:], range(length - count + 1, length + 1)
        if self.steps < _OPENING_STEPS * _OPENING_LANES and actions[0]:
            opening = self._openings.setdefault(episode.lane, [])
            opening += [action[0] for action in actions[: _OPENING_STEPS - len(opening)]]
        self.steps += count
        self.longest = max(self.longest, length)
        if rows[0] is not None and rows[0].shape == rows[1].shape:
            self._waiting += zip(rows, rows[1:], actions, episode.rewards[-count:], times)
            if len(self._waiting) >= _CHUNK:
                self._digest()

    def summarise(self, episode: Episode, policy: str | None) -> dict[str, Any] | None:
        """A fact for a finished episode, or None for one that is left out to bound the record."""
        self.episodes += 1
        rewards = episode.rewards
        has_bonus = episode.end == TERMINATED and rewards[-1] > max(rewards[:-1], default=0)
        count = self._played[policy] = self._played[policy] + 1
        is_extra = count > 100 and count % (count // 40) > 0
        if is_extra and not ((episode.success or has_bonus) and self._notable < 40):
            return None
        self._notable += is_extra
        runs = [(round(value, 6), len(list(run))) for value, run in itertools.groupby(rewards)]
        return {
            "environment": self.number,
            "at": self.steps,
            "ordinal": episode.ordinal,
            "length": len(rewards),
            "total": math.fsum(rewards) if all(map(math.isfinite, rewards)) else math.nan,
            "end": {TERMINATED: "terminated", TRUNCATED: "truncated"}.get(episode.end, "abandoned"),
            "success": episode.success,
            "last": rewards[-1],
            "usual": float(np.median(rewards[:-1] or rewards)),
            "runs": runs[-_MOST_RUNS:],
            "loop": _best_loop(episode),
            "seed": episode.seed,
            "start": episode.keys[0],
            "notable": is_extra,
            "policy": policy,
        }

    def fact(self) -> dict[str, Any]:
        self._digest()
        fits = self._bounds is not None and len(self._bounds[0]) == self._width
        return {
            **self.description,
            "number": self.number,
            "steps": self.steps,
            "episodes": self.episodes,
            "longest": self.longest,
            "overrun": self.overrun,
            "followed": self.followed,
            "width": self._width,
            "dtype": self.dtype,
            "declared_width": len(self._bounds[0]) if self._bounds else None,
            "bounds": [_thinned(b) for b in self._bounds] if self._bounds and fits else None,
            "features": self._features.summary(),
            "changes": self._changes.summary(),
            "outside": np.atleast_1d(self._outside),
            "wraps": np.atleast_1d(self._wraps),
            "non_finite": self._non_finite,
            "time_explained": self._time_explained,
            "changed_in_place": self.changed_in_place,
            "kept_by_agent": self.kept_by_agent,
            "normaliser": self.normaliser,
            "choices": self.choices,
            "action_counts": dict(self.action_counts),
            "action_bounds": None if self.choices else self.action_bounds,
            "actions": self._actions.summary(),
            "later_actions": self._later_actions[self._later_actions[1].count >= _CHUNK].summary(),
            "first_actions_outside": self._first_outside,
            "openings": list(self._openings.values())[:_OPENING_LANES],
            "rewards": self._rewards.summary(),
            "rewarded": self._rewarded,
        }

    def _digest(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._width = self._width or (len(waiting[0][0]) if waiting else 0)
        waiting = [step for step in waiting if len(step[0]) == self._width]
        if not waiting:
            return
        befores, afters, actions, rewards, times = zip(*waiting)
        if self._width > MOST_FEATURES:
            befores, afters = (tuple(map(_thinned, rows)) for rows in (befores, afters))
        before, after = np.array(befores), np.array(afters)
        with np.errstate(all="ignore"):
            self._add_observations(before, after, np.array(times, float))
            if len({len(action) for action in actions}) == 1 and actions[0]:
                self._add_actions(np.array(actions))
            self._rewards.add(np.array(rewards)[:, None])
        self._rewarded += int(np.count_nonzero(rewards))

    def _add_observations(self, before: Any, after: Any, times: Any) -> None:
        self._features.add(before)
        self._changes.add(np.abs(after - before))
        self._non_finite += int((~np.isfinite(after).all(axis=1)).sum())
        if self._bounds and len(self._bounds[0]) == self._width:
            low, high = (_thinned(bound) for bound in self._bounds)
            slack = 1e-3 * np.where(np.isfinite(high - low), high - low, 1)
            self._outside += ((before < low - slack) | (before > high + slack)).sum(axis=0)
        if (span := _WRAPPING.get(self.dtype)) and self._width <= MOST_FEATURES:
            self._wraps += (np.abs(after - before) > 0.9 * span).sum(axis=0)
        enough = len(times) >= 3 * before.shape[1] or len(times) >= _CHUNK
        if self._features.count <= 4 * _CHUNK and enough and np.isfinite(before).all():
            self._time_explained = _explained(before, times)

    def _add_actions(self, actions: Any) -> None:
        is_whole = actions.shape[1] == 1 and np.isin(actions, np.arange(64)).all()
        if self.choices or (is_whole and not self.action_bounds):
            self.action_counts.update(actions[:, 0].astype(int).tolist())
        elif self.action_bounds and self._first_outside is None:
            low, high = (bound[: actions.shape[1]] for bound in self.action_bounds)
            if len(low) == actions.shape[1]:
                self._first_outside = float(((actions < low) | (actions > high)).mean(0).max())
        self._actions.add(actions)
        if self._later_actions[1].count >= max(_CHUNK, self._actions.count // 4):
            self._later_actions = [self._later_actions[1], Moments()]
        self._later_actions[1].add(actions)


def _thinned(row: Any) -> Any:
    return row[:: len(row) // MOST_FEATURES + 1 | 1] if len(row) > MOST_FEATURES else row


def _explained(features: Any, times: Any) -> float:
    """The share of the variance of the step number that the observation explains linearly."""
    design = np.column_stack([features, np.ones(len(times))])
    residual = times - design @ np.linalg.lstsq(design, times, rcond=None)[0]
    return float(1 - residual.var() / times.var()) if times.var() else 1.0


def _best_loop(episode: Episode) -> float:
    """The most reward earned between two visits to one observation."""
    totals = itertools.accumulate(episode.rewards, initial=0.0)
    first: dict[int | None, float] = {}
    return max(total - first.setdefault(key, total) for key, total in zip(episode.keys, totals))
