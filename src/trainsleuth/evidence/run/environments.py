"""The environments of a run or an audit: how they were built, and what they did."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import BaseModel

from trainsleuth.evidence.run.core import Fact, Process, Run, Site

Role = Literal["training", "evaluation", "actor", "audit", "worker"]


class Moments(BaseModel):
    """With one entry for each feature."""

    count: int
    low: list[float]
    high: list[float]
    mean: list[float]
    std: list[float]


class Layer(BaseModel):
    name: str
    arguments: dict[str, str]


class Normaliser(BaseModel):
    mean: list[float]
    std: list[float]


class Fraction(BaseModel):
    """An observed value that the integer type of the observation space cannot hold."""

    dtype: str
    example: float
    site: Site | None


class SharedLanes(BaseModel):
    lanes: int
    objects: int
    site: Site | None


class Profile(Fact):
    """All environments that were built alike and are stepped from one place."""

    kind = "rl.environment"
    number: int
    audit: bool = False
    layers: list[Layer]
    """Outermost first."""
    made: Site | None
    caller: Site | None
    resetter: Site | None
    places: dict[str, Site]
    """Of "reset", "step", "observation", "reward", "ending" and "seeding", if the user's."""
    reports_ends: bool = True
    steps: int
    episodes: int
    longest: int
    overrun: int
    followed: int
    width: int
    dtype: str
    declared_width: int | None
    fraction: Fraction | None = None
    shared: SharedLanes | None = None
    bounds: tuple[list[float], list[float]] | None
    features: Moments | None
    changes: Moments | None
    outside: list[int]
    wraps: list[int]
    non_finite: int
    time_explained: float | None
    changed_in_place: bool
    kept_by_agent: bool
    normaliser: Normaliser | None
    choices: int | None
    action_counts: dict[int, int]
    action_bounds: tuple[list[float], list[float]] | None
    actions: Moments | None
    later_actions: Moments | None
    first_actions_outside: float | None
    openings: list[list[float]]
    """The first actions of each lane."""
    rewards: Moments | None
    rewarded: int


class Episode(Fact):
    kind = "rl.episode"
    environment: int
    audit: bool = False
    policy: str | None
    at: int
    ordinal: int
    length: int
    total: float
    end: Literal["terminated", "truncated", "abandoned"]
    success: bool | None
    last: float
    usual: float
    """The median reward before the last step."""
    runs: list[tuple[float, int]]
    """The last rewards, as each value with how often it came in a row."""
    loop: float
    seed: int | None
    start: int | None
    notable: bool
    """It is in the record only because it succeeded, so it would bias an average."""


class EpisodeSteps(Fact):
    """An episode of the first lane, without the middle of a long one."""

    kind = "rl.steps"
    environment: int
    ordinal: int
    length: int
    total: float
    end: int
    """One of `recorder.environments.history`'s."""
    times: list[int]
    observations: list[list[float]]
    """The first features of what the agent saw before each step."""
    actions: list[list[float]]
    rewards: list[float]


class Acting(Fact):
    """Counts over a window of steps. "first" is an episode's first step, "later" any other."""

    kind = "rl.acting"
    environment: int
    at: int
    steps: int = 0
    unseen: int = 0
    """No network was called."""
    planned: str = ""
    """For each step, "P" if a network was called, else ".". An episode's first has "N" or "n"."""
    preprocessed: int = 0
    fresh_first: int = 0
    fresh_later: int = 0
    stale_first: int = 0
    stale_later: int = 0
    scored: int = 0
    options: int | None = None
    deviations: int = 0
    """The action was not the one with the highest score."""
    worst: int = 0
    rises: int = 0
    falls: int = 0
    """Of continuous actions, in the order of the network's outputs. Only noise makes one fall."""
    noisy: bool = False
    blank_first: int = 0
    blank_later: int = 0
    carried_first: int = 0
    carried_later: int = 0
    other_first: int = 0
    other_later: int = 0
    site: Site | None = None
    memory_site: Site | None = None


class Replay(Fact):
    """What playing the same actions twice showed. None where two plays never agree."""

    kind = "rl.replay"
    takes_seed: bool
    seed_repeats: bool
    alike: list[tuple[str, str]] | None
    constants: int
    survivors: list[str] | None


@dataclass(eq=False)
class Environment:
    process: Process
    profile: Profile
    role: Role
    episodes: list[Episode] = field(default_factory=list)
    acting: list[Acting] = field(default_factory=list)
    replay: Replay | None = None

    @property
    def name(self) -> str:
        return self.profile.layers[-1].name

    @property
    def collects(self) -> bool:
        return self.role in ("training", "actor")

    def place(self, part: str) -> Site | None:
        """The line for a part of the environment, or the nearest that is the user's."""
        places = self.profile.places
        return places.get(part) or places.get("step") or self.profile.made or self.profile.caller

    def count(self, name: str) -> int:
        return sum(getattr(window, name) for window in self.acting)

    @property
    def has_improved(self) -> bool:
        """The last returns beat the first by more than their spread, or too few were seen."""
        totals = [episode.total for episode in self.episodes]
        early, late = totals[: max(5, len(totals) // 10)], totals[-max(5, len(totals) // 5) :]
        return len(totals) < 10 or bool(np.mean(late) > np.mean(early) + np.std(early))

    @cached_property
    def time_limit(self) -> int | None:
        """A greatest length at which many episodes end."""
        lengths = Counter(e.length for e in self.episodes if e.end != "abandoned")
        longest = max(lengths, default=0)
        is_pile = lengths[longest] >= max(2, 3 * lengths[longest - 1])
        return longest if is_pile and longest >= self.profile.longest else None


def environments(run: Run) -> list[Environment]:
    return [env for process in run.processes for env in process.derived(environments_of)]


def environments_of(process: Process) -> list[Environment]:
    profiles = {(p.audit, p.number): p for p in process.facts(Profile)}
    most_followed = max((profile.followed for profile in profiles.values()), default=0)
    found = {key: Environment(process, profile, "evaluation") for key, profile in profiles.items()}
    for episode in process.facts(Episode):
        if env := found.get((episode.audit, episode.environment)):
            env.episodes.append(episode)
    for window in process.facts(Acting):
        if env := found.get((False, window.environment)):
            env.acting.append(window)
    for env in found.values():
        if env.profile.audit:
            env.role, env.replay = "audit", next(iter(process.facts(Replay)), None)
        elif not process.trained:
            env.role = "actor" if env.count("steps") > env.count("unseen") else "worker"
        elif env.profile.followed >= max(1, most_followed / 4):
            env.role = "training"
    # A worker only steps what its parent sees, perhaps through further wrappers.
    return [env for env in found.values() if env.role != "worker"]
