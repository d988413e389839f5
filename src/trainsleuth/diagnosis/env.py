"""`trainsleuth env`: an environment and its reward, judged with no agent."""

from statistics import fmean, pstdev

from trainsleuth.checks import run_checks
from trainsleuth.checks.env.observations import step_size
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.conclude import conclude
from trainsleuth.evidence.run.environments import Environment, Episode
from trainsleuth.experiments.audit import audit_environment
from trainsleuth.report import Report
from trainsleuth.report.model import Table
from trainsleuth.report.summary import counted

DEFAULT_STEPS = 20_000
DEFAULT_SECONDS = 30.0


def diagnose_environment(
    case: Case,
    target: str,
    *,
    arguments: dict[str, object] | None = None,
    actions: int | None = None,
    steps: int = DEFAULT_STEPS,
    seconds: float = DEFAULT_SECONDS,
    python: str | None = None,
) -> Report:
    env = audit_environment(
        case.root,
        target,
        arguments=arguments or {},
        actions=actions,
        steps=steps,
        seconds=seconds,
        python=python,
        access=case.access,
    )
    report = run_checks("env", [env], case.catalog)
    report.tables = [_returns_by_policy(env)]
    report.notes = [f"Played {env.name} at random for {counted(env.profile.steps, 'step')}."]
    if (share := step_size(env)) is not None:
        report.notes.append(
            f"One step moves the liveliest feature by {share:.0%} of its deviation."
        )
    if baseline := random_baseline(env):
        report.notes.append(baseline)
    return conclude(case, [report])


def random_baseline(env: Environment) -> str | None:
    totals = [episode.total for episode in _sample(env, "random")]
    if not totals:
        return None
    return (
        f"A random policy earns {fmean(totals):.4g} in an episode of {env.name} "
        f"(deviation {pstdev(totals):.3g}, {counted(len(totals), 'episode')}): "
        "the baseline for any curve."
    )


def _sample(env: Environment, policy: str | None) -> list[Episode]:
    return [e for e in env.episodes if e.policy == policy and not e.notable]


def _returns_by_policy(env: Environment) -> Table:
    rows = []
    for policy in dict.fromkeys(episode.policy for episode in env.episodes):
        if episodes := _sample(env, policy):
            totals = [episode.total for episode in episodes]
            length = fmean(episode.length for episode in episodes)
            ended = fmean(episode.end == "terminated" for episode in episodes)
            figures = f"{fmean(totals):.4g}", f"{max(totals):.4g}", f"{length:.1f}", f"{ended:.0%}"
            rows.append([str(policy), str(len(episodes)), *figures])
    columns = ["policy", "episodes", "mean return", "best", "mean length", "terminated"]
    return Table(title="Returns of scripted policies", columns=columns, rows=rows)
