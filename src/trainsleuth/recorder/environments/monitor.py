"""Turns the calls of `reset` and `step` into episodes, a history and facts."""

from __future__ import annotations

import itertools
import sys
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ..sites import Site, Sites
from . import protocol
from .describe import arguments_of, assignment_in, layers_of, normaliser_of, places_in, shared_lanes
from .history import CONTINUED, FILLER, TERMINATED, TRUNCATED, Episode, History
from .profile import Profile
from .protocol import Outcome, as_list, as_rows, fingerprints
from .steps import keep_observation, steps_of

_MOST_LANES, _MOST_VALUES = 64, 65_536
_MOST_PROFILES, _MOST_STREAMS = 32, 512
_LONGEST_EPISODE = 30_000
_ALIAS_STEPS = 12
_LONGEST_DELAY, _FEWEST_TOGETHER, _MOST_DEFERRED = 128, 2, 4_096
_NORMALISER_EVERY = 256
_NUMBERS = (np.ndarray, np.generic, int, float)


class Stream:
    """One environment object. A vectorised one has several lanes."""

    def __init__(self, env: Any) -> None:
        layers = layers_of(env)
        self.layers = [type(layer) for layer in layers]
        self.arguments = [arguments_of(layer) for layer in layers]
        self.episodes: list[Episode] = []
        self.rows: list[Any] = []
        self.profile: Profile | None = None
        self.pending_reset: tuple[Any, int | None] | None = None
        self.resetter: Site | None = None
        self.calls = 0
        self.returned: Any = None
        self.references = 0
        self.resets_on_next_step = "NEXT_STEP" in repr(getattr(env, "metadata", None))
        self.shapes: tuple[Any, ...] | None = None
        """A step whose observation, action and reward have these may be deferred."""
        self.going: Any = False
        """Its flag for the end of an episode, in a step that ends none."""

    @property
    def is_mid_episode(self) -> bool:
        """In every lane, and none of them is being written out step by step."""
        return all(
            episode.end == CONTINUED
            and 0 < len(episode.rewards) < _LONGEST_EPISODE
            and episode.observations is None
            for episode in self.episodes
        )


class Monitor:
    def __init__(self, sites: Sites, write: Callable[..., None]) -> None:
        self.sites, self.write = sites, write
        self.history = History()
        self.profiles: dict[object, Profile] = {}
        self.made: dict[int, Site | None] = {}
        """Where each environment object was constructed, by `id`."""
        self.latest: Profile | None = None
        self.reports = True
        self.policy: str | None = None
        """In an audit, the name of the policy that is playing."""
        self.lanes = 1
        """How many observations the agent may be choosing for at once."""
        self.on_end: Callable[[int], None] = lambda end: None
        self._streams: dict[int, Stream] = {}
        self._fractions: dict[type, dict[str, Any]] = {}
        self._lanes = itertools.count()
        self._next_report = 64
        self._deferred: list[tuple[Any, Any, Any, Any]] = []

    def defer(self, env: Any, action: Any, result: Any) -> bool:
        """Keep an ordinary step for later: many in a row cost far less than one at a time."""
        stream = self._streams.get(id(env))
        if not (stream and stream.shapes and protocol.goes_on(result)):
            return False
        observation, reward = result[:2]
        if stream.shapes != _shapes_of(observation, action, reward):
            return False
        action = action.copy() if type(action) is np.ndarray else action
        reward = reward.copy() if type(reward) is np.ndarray else reward
        self._deferred.append((env, action, observation.copy(), reward))
        if len(self._deferred) >= _LONGEST_DELAY:
            self.catch_up()
        return True

    def catch_up(self) -> None:
        """Take the deferred steps, which must come before any look at the history."""
        deferred, self._deferred = self._deferred, []
        for key, group in itertools.groupby(deferred, lambda step: id(step[0])):
            stream, steps = self._streams[key], deque(group)
            while steps and not (len(steps) > _FEWEST_TOGETHER and stream.is_mid_episode):
                env, action, observation, reward = steps.popleft()
                outcome = Outcome(observation, reward, stream.going, stream.going, None)
                self.step(env, action, outcome)
            if steps:
                self._take_together(stream, steps)

    def _take_together(self, stream: Stream, steps: Iterable[Any]) -> None:
        """As `step` would take each of them, given that no episode begins or ends."""
        envs, *columns = zip(*steps)
        count, lanes, profile = len(envs), len(as_list(stream.going)), stream.profile
        assert profile
        taken, observations, rewards = map(np.array, columns)
        actions = protocol.read_actions(taken, count * lanes)
        rows, rewards = as_rows(observations, count * lanes), rewards.reshape(count, -1)
        for lane, episode in enumerate(stream.episodes):
            own = list(rows[lane::lanes])
            episode.keys += fingerprints(own)
            episode.actions += actions[lane::lanes]
            episode.rewards += rewards[:, lane].astype(float).tolist()
            profile.add(episode, [stream.rows[lane], *own])
            stream.rows[lane] = own[-1]
        self.history.note_steps(stream.episodes, count)
        self.latest = profile
        self._count_calls(envs[0], stream, profile, count, has_ended=False)

    def reset(self, env: Any, seed: Any, result: Any) -> None:
        self.catch_up()
        self.note_fractions(env, result)
        if stream := self._stream(env):
            observation = protocol.read_reset(result)
            # Only the first step shows how many lanes there are, and by then the array may change.
            kept = protocol.copied(observation)
            stream.pending_reset = kept, seed if isinstance(seed, int) else None
            stream.profile = stream.returned = stream.shapes = None
            stream.resetter = None if self.policy else self.sites.here()

    def note_fractions(self, env: Any, result: Any) -> None:
        """Keeps a value that the declared type cannot hold, before a wrapper can round it."""
        observation = protocol.read_reset(result)
        if type(observation) is not np.ndarray or observation.dtype.kind != "f":
            return
        declared = getattr(vars(env).get("observation_space"), "dtype", None)
        if getattr(declared, "kind", "f") in "iu" and type(env) not in self._fractions:
            if len(fractions := observation[observation % 1 > 0]):
                site = assignment_in(type(env), "observation_space", self.sites)
                found = {"dtype": str(declared), "example": float(fractions[0]), "site": site}
                self._fractions[type(env)] = found

    def step(
        self,
        env: Any,
        action: Any,
        outcome: Outcome,
        inner: Sequence[Outcome] = (),
        on_action: Callable[[Episode, Profile, tuple[float, ...]], None] | None = None,
    ) -> None:
        """`inner` holds the ends that wrapped environments reported during this step.

        `on_action` is told of each lane's action before its episode takes the step.
        """
        if self._deferred:
            self.catch_up()
        stream = self._stream(env)
        if stream is None:
            return
        profile = stream.profile or self._choose_profile(env, stream, outcome)
        if profile is None:
            return
        self.latest = profile
        is_vector = protocol.is_vector(outcome.terminated)
        lanes = len(outcome.terminated) if is_vector else 1
        rows = as_rows(outcome.observation, lanes)
        watched = min(lanes, _MOST_LANES, max(1, _MOST_VALUES // max(1, rows.shape[1])))
        if stream.pending_reset or len(stream.episodes) != watched:
            self._start(stream, lanes, watched, rows.shape[1])
        self.lanes = lanes if is_vector else len(self._streams)
        if stream.calls < _ALIAS_STEPS:
            _look_for_aliasing(stream, profile, outcome.observation, lanes)
        elif rows.size <= _MOST_DEFERRED and (lanes == 1 or np.ndim(action)):
            stream.shapes = _shapes_of(outcome.observation, action, outcome.reward)
            stream.going = [False] * lanes if is_vector else False
        actions = protocol.read_actions(action, lanes)
        rewards = as_list(outcome.reward)
        ends = list(map(_end, as_list(outcome.terminated), as_list(outcome.truncated)))
        ended = [lane for lane, end in enumerate(ends) if end != CONTINUED]
        causes = dict(zip(ended, inner)) if inner and len(ended) == len(inner) else {}
        for lane in range(watched):
            episode = self._current(stream, lane, profile, ends[lane])
            if on_action and episode.end != FILLER:
                on_action(episode, profile, actions[lane])
            row = rows[lane]
            final = row
            if ends[lane] != CONTINUED and episode.end != FILLER:
                cause = causes.get(lane)
                episode.end = _end(cause.terminated, cause.truncated) if cause else ends[lane]
                episode.success = protocol.success(outcome.info, lane if is_vector else None)
                if is_vector:
                    final = protocol.final_row(outcome, lane, row, cause)
            if lane == 0 and (episode.observations is not None or not episode.rewards):
                keep_observation(episode, profile, stream.rows[0])
            episode.keys.append(hash(final.tobytes()))
            episode.actions.append(actions[lane])
            episode.rewards.append(float(rewards[lane]))
            if episode.end != FILLER:
                profile.add(episode, [stream.rows[lane], final])
                if episode.end != CONTINUED:
                    self._finish(episode)
            stream.rows[lane] = row
            if final is not row:
                episode.next_start = hash(row.tobytes())
        self.history.note_steps(stream.episodes, 1)
        self._count_calls(env, stream, profile, 1, has_ended=bool(ended))

    @property
    def has_streams(self) -> bool:
        return bool(self._streams)

    def abandon(self, env: Any) -> None:
        """Close the episode that is under way."""
        stream = self._streams.get(id(env))
        for lane, old in enumerate(stream.episodes if stream else ()):
            if stream and old.end == CONTINUED and old.rewards:
                self._finish(old)
                stream.episodes[lane] = _following(old, None, None)

    def forget(self) -> None:
        """A forked child reports only its own steps."""
        self.profiles, self.latest, self._deferred = {}, None, []
        for stream in self._streams.values():
            stream.profile = stream.shapes = None

    def report(self) -> None:
        self.catch_up()
        self._next_report = int(self.history.clock * 1.25) + 64
        for profile in self.profiles.values():
            if profile.steps != profile.reported:
                profile.reported = profile.steps
                self.write("rl.environment", **profile.fact())

    def _stream(self, env: Any) -> Stream | None:
        key = id(env)
        if key not in self._streams and len(self._streams) < _MOST_STREAMS:
            weakref.finalize(env, self._streams.pop, key, None).atexit = False
            self._streams[key] = Stream(env)
        return self._streams.get(key)

    def _choose_profile(self, env: Any, stream: Stream, outcome: Outcome) -> Profile | None:
        callers = () if self.policy else tuple(self.sites.stack(2))
        made = self.made.get(id(layers_of(env)[-1]))
        # Neither a seed nor the number of lanes, under whatever name, changes the task.
        lanes = str(len(outcome.terminated)) if protocol.is_vector(outcome.terminated) else None
        settings = [
            {name: v for name, v in arguments.items() if "seed" not in name and v != lanes}
            for arguments in stream.arguments
        ]
        key = (*stream.layers, repr(settings), made, callers)
        if key not in self.profiles and len(self.profiles) < _MOST_PROFILES:
            description = {
                "layers": [
                    {"name": kind.__name__, "arguments": arguments}
                    for kind, arguments in zip(stream.layers, settings)
                ],
                "made": made,
                "shared": shared_lanes(layers_of(env), int(lanes or 1), self.made),
                "reports_ends": outcome.reports_ends,
                "caller": callers[0] if callers else None,
                "places": places_in(stream.layers[-1], self.sites),
            }
            profile = self.profiles[key] = Profile(len(self.profiles), env, description)
            profile.dtype = str(getattr(outcome.observation, "dtype", ""))
        stream.profile = self.profiles.get(key)
        if stream.profile:
            fraction = self._fractions.get(stream.layers[-1])
            stream.profile.description.update(resetter=stream.resetter, fraction=fraction)
        return stream.profile

    def _start(self, stream: Stream, lanes: int, watched: int, width: int) -> None:
        observation, seed = stream.pending_reset or (None, None)
        stream.pending_reset = None
        self.history.widths.add(width)
        if len(stream.episodes) != watched:
            stream.episodes = [Episode(next(self._lanes), 0, None) for _ in range(watched)]
        # A reset of some lanes only, or one that returns nothing, leaves the start unknown.
        rows = protocol.rows_if_whole(observation, lanes, width)
        stream.rows = [None] * watched if rows is None else list(rows[:watched])
        keys = [None] * watched if rows is None else fingerprints(stream.rows)
        for lane, key in enumerate(keys):
            old = stream.episodes[lane]
            if old.end == CONTINUED and old.rewards:
                if lanes > 1 and key in (None, old.keys[-1]):
                    continue
                self._finish(old)
            stream.episodes[lane] = _following(old, key, seed)

    def _current(self, stream: Stream, lane: int, profile: Profile, end: int) -> Episode:
        """The episode that this step belongs to."""
        episode = stream.episodes[lane]
        if episode.end != CONTINUED or len(episode.rewards) >= _LONGEST_EPISODE:
            was_reset = episode.next_start is not None
            is_reset_step = stream.resets_on_next_step and episode.end in (TERMINATED, TRUNCATED)
            is_overrun = end != CONTINUED and not (was_reset or stream.resets_on_next_step)
            episode = _following(episode, episode.next_start or episode.keys[-1], None)
            episode.previous_final = None
            stream.episodes[lane] = episode
            if is_overrun or is_reset_step:
                episode.end = FILLER
                profile.overrun += is_overrun and len(stream.episodes) == 1
        episode.profile = profile
        return episode

    def _finish(self, episode: Episode) -> None:
        if episode.profile and (summary := episode.profile.summarise(episode, self.policy)):
            self.write("rl.episode", **summary)
        if episode.profile and episode.observations and not self.policy:
            self.write("rl.steps", environment=episode.profile.number, **steps_of(episode))
        self.on_end(episode.end)

    def _count_calls(
        self, env: Any, stream: Stream, profile: Profile, count: int, *, has_ended: bool
    ) -> None:
        stream.calls += count
        if has_ended or (stream.calls - 2) % _NORMALISER_EVERY < count:
            if any("Normal" in kind.__name__ for kind in stream.layers):
                profile.normaliser = normaliser_of(layers_of(env))
        if self.history.clock >= self._next_report and self.reports:
            self.report()


def _shapes_of(observation: Any, action: Any, reward: Any) -> tuple[Any, ...] | None:
    """None unless they are plain numbers, which can be stacked with others of these shapes."""
    if type(observation) is np.ndarray and isinstance(action, _NUMBERS):
        if isinstance(reward, _NUMBERS):
            return observation.shape, getattr(action, "shape", ()), getattr(reward, "shape", ())
    return None


def _end(terminated: Any, truncated: Any) -> int:
    return TERMINATED if terminated else TRUNCATED if truncated else CONTINUED


def _following(old: Episode, key: int | None, seed: int | None) -> Episode:
    new = Episode(old.lane, old.position + len(old.rewards), key, seed)
    new.ordinal = old.ordinal + (bool(old.rewards) and old.end != FILLER)
    if old.rewards:
        old.next_start, new.previous_final = key, old.keys[-1]
    return new


def _look_for_aliasing(stream: Stream, profile: Profile, observation: Any, lanes: int) -> None:
    """Has the last observation changed since it was returned, and does anyone hold on to it?"""
    if stream.returned is not None and stream.rows[0] is not None:
        now = as_rows(stream.returned, lanes)[0]
        if now.tobytes() != stream.rows[0].tobytes() and np.array_equal(
            now, as_rows(observation, lanes)[0]
        ):
            base = getattr(observation, "base", None)
            references = sys.getrefcount(observation if base is None else base)
            stream.references = stream.references or references
            profile.changed_in_place = True
            profile.kept_by_agent |= references >= stream.references + 4
    stream.returned = observation if stream.calls + 1 < _ALIAS_STEPS else None
