"""What the environments really did, kept so that observations can be recognised in a batch."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

CONTINUED, TERMINATED, TRUNCATED, FILLER = 1, 2, 4, 8
"""How a step ended, as bits. A filler is a step after an end, which belongs to no episode."""

_MOST_STEPS = 100_000
_MOST_VARIANTS = 64


class Episode:
    """Step `t` leads from `keys[t]` to `keys[t + 1]`, which are fingerprints of observations."""

    def __init__(self, lane: int, position: int, key: int | None, seed: int | None = None) -> None:
        self.lane, self.position, self.seed = lane, position, seed
        """`position` counts the lane's earlier steps."""
        self.keys: list[int | None] = [key]
        self.actions: list[tuple[float, ...]] = []
        self.rewards: list[float] = []
        self.clocks: list[int] = []
        self.end = CONTINUED
        self.success: bool | None = None
        self.ordinal = 0
        """How many episodes the lane has played before."""
        self.previous_final: int | None = None
        self.next_start: int | None = None
        self.profile: Any = None
        """The `Profile` of its environment, once it has taken a step."""
        self.indexed = 0
        self.observations: list[list[float]] | None = None
        """The first features before each step, of the few episodes that are written out."""


class Transition(NamedTuple):
    episode: Episode
    t: int

    @property
    def key(self) -> int | None:
        return self.episode.keys[self.t]

    @property
    def next_key(self) -> int | None:
        return self.episode.keys[self.t + 1]

    @property
    def action(self) -> tuple[float, ...]:
        return self.episode.actions[self.t]

    @property
    def reward(self) -> float:
        return self.episode.rewards[self.t]

    @property
    def clock(self) -> int:
        return self.episode.clocks[self.t]

    @property
    def end(self) -> int:
        return self.episode.end if self.t == len(self.episode.rewards) - 1 else CONTINUED


class History:
    """The latest steps of all environments. `clock` counts every step ever taken."""

    def __init__(self) -> None:
        self.clock = 0
        self.widths: set[int] = set()
        self.aliases: dict[int, int | None] = {}
        """From a preprocessed observation to its source; None where it has several."""
        self._episodes: deque[Episode] = deque()
        self._unindexed: dict[Episode, None] = {}
        self._variants: dict[int | None, dict[tuple[object, ...], Transition]] = {}
        self._single: dict[int | None, Episode] = {}
        self._times: dict[int | None, int] = {}
        """Of the first step from each key. A `Transition` for each costs several times as much."""
        self._finals: set[int | None] = set()
        self._kept = 0

    def note_steps(self, episodes: Sequence[Episode], count: int) -> None:
        """Each of these lanes has taken so many steps, side by side with the others."""
        steps = count * len(episodes)
        for lane, episode in enumerate(episodes):
            if not episode.clocks:
                self._episodes.append(episode)
            episode.clocks += range(self.clock + lane, self.clock + steps, len(episodes))
            self._unindexed[episode] = None
        self.clock += steps
        self._kept += steps
        if self._kept > _MOST_STEPS:
            self._forget_older_half()

    def knows(self, key: int | None) -> bool:
        self._catch_up()
        return key in self._times or key in self._finals

    def only_step_from(self, key: int | None) -> Transition | None:
        self._catch_up()
        episode = self._single.get(key)
        return Transition(episode, self._times[key]) if episode else None

    def steps_from(self, key: int | None) -> list[Transition]:
        """The latest step of each distinct action and outcome."""
        if only := self.only_step_from(key):
            return [only]
        return list(self._variants.get(key, {}).values())

    def since(self, clock: int) -> list[Transition]:
        """Episode by episode."""
        recent = (episode for episode in self._episodes if episode.clocks[-1] >= clock)
        return [
            Transition(episode, t)
            for episode in recent
            for t, when in enumerate(episode.clocks)
            if when >= clock
        ]

    def _catch_up(self) -> None:
        if not self._unindexed:
            return
        waiting, self._unindexed = self._unindexed, {}
        for episode in waiting:
            length = len(episode.rewards)
            times = dict(
                zip(episode.keys[episode.indexed : length], itertools.count(episode.indexed))
            )
            are_distinct = len(times) == length - episode.indexed and None not in times
            if are_distinct and self._times.keys().isdisjoint(times):
                self._times.update(times)
                self._single.update(dict.fromkeys(times, episode))
            else:
                for t in range(episode.indexed, length):
                    self._index(Transition(episode, t))
            episode.indexed = length
            self._finals.add(episode.keys[-1])
        self._finals.discard(None)

    def _index(self, step: Transition) -> None:
        key = step.key
        if key is None:
            return
        if key not in self._times:
            self._single[key], self._times[key] = step
            return
        if key not in self._variants:
            first = Transition(self._single.pop(key), self._times[key])
            self._variants[key] = {_outcome(first): first}
        if len(self._variants[key]) < _MOST_VARIANTS or _outcome(step) in self._variants[key]:
            self._variants[key][_outcome(step)] = step

    def _forget_older_half(self) -> None:
        while self._episodes and self._kept > _MOST_STEPS // 2:
            self._kept -= len(self._episodes.popleft().rewards)
        for episode in self._episodes:
            episode.indexed = 0
        self._unindexed = dict.fromkeys(self._episodes)
        self._single, self._times, self._variants, self._finals = {}, {}, {}, set()


def _outcome(step: Transition) -> tuple[object, ...]:
    return step.action, step.next_key, step.reward, step.end
