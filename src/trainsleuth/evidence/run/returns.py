"""Where an agent's returns stand, against those of a random policy."""

import math
import re
from dataclasses import dataclass

import numpy as np

from trainsleuth.evidence.run.agent import UpdateBatch
from trainsleuth.evidence.run.agent_rows import Column
from trainsleuth.evidence.run.core import Run
from trainsleuth.evidence.run.environments import Environment, Episode, environments

_LEAST_EPISODES = 4
_RESCALES_REWARDS = re.compile(r"Normali[sz]e\w*Reward|Reward\w*Norm|'norm_reward': 'True'")


@dataclass(frozen=True)
class Standing:
    env: Environment
    latest: Column
    random: Column
    """Played on a copy of the environment, or else by the agent before its first update."""

    @property
    def lead(self) -> float:
        return float(self.latest.mean() - self.random.mean())

    @property
    def error(self) -> float:
        """The standard error of the lead."""
        return math.sqrt(sum(part.var(ddof=1) / len(part) for part in (self.latest, self.random)))


def standing(run: Run) -> Standing | None:
    """Of the environment in which the agent does best, as exploration lowers training returns."""
    envs = [
        env for env in environments(run) if not _RESCALES_REWARDS.search(repr(env.profile.layers))
    ]
    found = []
    for env in filter(_is_played_by_agent, envs):
        latest = _totals([e for e in env.episodes if e.step > 1 and e.at > 0.8 * env.profile.steps])
        baselines = (_random_returns(other, env) for other in envs if other.name == env.name)
        random = max(baselines, key=len)
        if min(len(latest), len(random)) >= _LEAST_EPISODES:
            found.append(Standing(env, latest, random))
    return max(found, key=lambda one: one.lead, default=None)


def _is_played_by_agent(env: Environment) -> bool:
    return env.collects or env.count("unseen") < env.count("steps") / 2


def _random_returns(env: Environment, like: Environment) -> Column:
    if env.role != "audit":
        episodes = [e for e in env.episodes if e.step == 1] if _starts_at_random(env) else []
    elif any(e.end == "abandoned" for e in like.episodes):  # The loop has its own time limit.
        episodes = []
    else:
        episodes = [e for e in env.episodes if e.policy == "random" and e.end != "abandoned"]
    return _totals(episodes)


def _starts_at_random(env: Environment) -> bool:
    """A resumed or pretrained agent does not."""
    if env.role != "training":
        return False
    if policy := next((b.policy for b in env.process.facts(UpdateBatch) if b.policy), None):
        bounds = env.profile.action_bounds
        span = float(np.ptp(bounds, axis=0).max()) if bounds else math.inf
        return (policy.entropy or 0) > 0.95 or 4 * (policy.deviation or 0) >= span
    first = [window for window in env.acting if window.step == 1]
    return sum(w.unseen for w in first) > 0.8 * sum(w.steps for w in first)


def _totals(episodes: list[Episode]) -> Column:
    return np.array([e.total for e in episodes if not e.notable and math.isfinite(e.total)])
