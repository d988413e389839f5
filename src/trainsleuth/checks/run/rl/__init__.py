"""Checks on a live reinforcement-learning run."""

import numpy as np

from trainsleuth.checks.registry import Skip
from trainsleuth.evidence.run import Process, Run
from trainsleuth.evidence.run.agent import Policy, UpdateBatch
from trainsleuth.evidence.run.agent_rows import Column, Mask, Rows, policy_rows, value_rows
from trainsleuth.evidence.run.environments import Environment, environments


def require_environments(run: Run) -> list[Environment]:
    """The environments that the program itself stepped."""
    if found := [env for env in environments(run) if env.role != "audit"]:
        return found
    raise Skip("no environment was stepped")


def require_value_rows(process: Process) -> list[Rows]:
    if found := process.derived(value_rows):
        return found
    raise Skip("no value was trained on observations that an environment had returned")


def require_policy_rows(process: Process) -> list[Rows]:
    if found := process.derived(policy_rows):
        return found
    raise Skip("no policy gradient was taken on observations that an environment had returned")


def require_policies(process: Process) -> list[Policy]:
    if found := [batch.policy for batch in process.facts(UpdateBatch) if batch.policy]:
        return found
    raise Skip("no policy gradient was seen")


def learns_costs(process: Process) -> bool:
    """The learner negates its rewards, so that a lower value is the better one."""
    all_rows = process.derived(value_rows)
    return any(correlation(rows["learner_reward"], rows["reward"]) < 0 for rows in all_rows)


def share(of: Mask, among: Mask, least: int = 1) -> float:
    """NaN, which passes no threshold, when there are too few rows to tell."""
    return float(of[among].mean()) if among.sum() >= least else np.nan


def correlation(first: Column, second: Column, least: int = 8) -> float:
    """NaN when there are too few rows, or one side is constant."""
    both = np.isfinite(first) & np.isfinite(second)
    first, second = first[both], second[both]
    if len(first) < least or not (varies(first) and varies(second)):
        return np.nan
    return float(np.corrcoef(first, second)[0, 1])


def varies(column: Column) -> bool:
    return len(column) > 0 and bool(np.ptp(column) > 1e-5 * np.abs(column).max())


def equal(first: Column, second: Column | float) -> Mask:
    """To the precision of float32."""
    return np.isclose(first, second, rtol=2e-6, atol=1e-7)
