"""The reruns that each probe needs. `seconds` is the training time for the whole probe."""

from collections.abc import Collection

from trainsleuth.catalog import Catalog
from trainsleuth.checks.probe import NoHold
from trainsleuth.checks.probe.ladder import NO_VALUES, UNDECIDED
from trainsleuth.checks.registry import run_checks
from trainsleuth.evidence.probe import Rerun, Reruns
from trainsleuth.evidence.probe.facts import Agent
from trainsleuth.evidence.run import Run
from trainsleuth.experiments.reruns import Subject
from trainsleuth.recorder.interventions import (
    RUNG_VARIABLE,
    SAVED_MODELS,
    SAVED_VARIABLE,
    SECONDS_VARIABLE,
    SEED_VARIABLE,
    TRIALS_VARIABLE,
)
from trainsleuth.report import CheckResult

RUNG_CHECKS = {
    "constant-reward": ("rl-bootstrap-across-episodes", "rl-value-not-fitted"),
    "reward-by-observation": ("rl-value-ignores-observation",),
    "delayed-reward": ("rl-reward-not-propagated",),
    "reward-by-action": ("rl-policy-not-improved",),
    "reward-by-both": ("rl-policy-ignores-observation",),
    "time-limit": ("rl-truncation-as-terminal",),
    "memory": ("rl-memory-not-used",),
}
_VALUE_RUNGS = ("reward-by-observation", "delayed-reward", "time-limit")
_SAME_SEED = {SEED_VARIABLE: "0"}
# Trials end themselves when their time is up; the parent steps in only if they overrun badly.
_OVERRUN = 3


def replay(subject: Subject, names: Collection[str], seconds: float) -> Reruns:
    """`overfit` and `lr-range` share one run."""
    variables = {TRIALS_VARIABLE: ",".join(names), SECONDS_VARIABLE: str(seconds)}
    rerun = subject.rerun(" and ".join(names), ["replay"], seconds * _OVERRUN, variables)
    return dict.fromkeys(names, rerun)


def with_control(subject: Subject, names: Collection[str], seconds: float) -> Reruns:
    """`blank-inputs` and `shuffle-labels` share a run with no intervention."""
    arms = {"control": [], "blank-inputs": ["blank"], "shuffle-labels": ["shuffle"]}
    each = seconds / (len(names) + 1)
    return {
        name: subject.rerun(name, ["seeds", "losses", *arms[name]], each, _SAME_SEED)
        for name in ("control", *names)
    }


def same_seed_twice(subject: Subject, seconds: float) -> Reruns:
    return {
        name: subject.rerun(
            f"determinism, {name} run", ["seeds", "fingerprints"], seconds / 2, _SAME_SEED
        )
        for name in ("first", "second")
    }


def save_and_reload(subject: Subject, seconds: float) -> Reruns:
    with subject.running("reload, training and saving", ["reload"], seconds) as made:
        reruns = {"saved": Rerun(made.run)}
        if (saved := made.folder / SAVED_MODELS).exists():
            # Under another seed, whatever is random and not in the file comes out differently.
            variables = {SAVED_VARIABLE: str(saved), SEED_VARIABLE: "1"}
            label = "reload, loading in a new process"
            reruns["reloaded"] = subject.rerun(label, ["seeds", "reload"], seconds, variables)
            saved.unlink()  # After a run in place it lies in the real project.
    return reruns


def climb_ladder(
    subject: Subject, catalog: Catalog, seconds: float, rungs: Collection[str] = RUNG_CHECKS
) -> Reruns:
    """Run the rungs in order until one fails. Time that a rung leaves goes to the next."""
    reruns: Reruns = {}
    ahead = list(rungs)
    while ahead and seconds > 0:
        rung = ahead.pop(0)

        def judge(run: Run, rung: str = rung) -> list[CheckResult]:
            evidence = reruns | {rung: Rerun(run)}
            return run_checks("probe", evidence, catalog, RUNG_CHECKS[rung]).checks

        share = seconds / min(len(ahead) + 1, 2)
        variables = {RUNG_VARIABLE: rung}
        with subject.running(
            f"environments, {rung}",
            ["environments"],
            share,
            variables,
            lambda r: _decided(judge(r)),
        ) as made:
            reruns[rung] = Rerun(made.run)
        seconds -= made.training_seconds
        results = judge(made.run)
        if any(result.status == "fired" or _lost_hold(result) for result in results):
            break
        if made.run.last_words and not _decided(results):
            break
        if rung == "constant-reward" and any(result.reason == NO_VALUES for result in results):
            ahead = [later for later in ahead if later not in _VALUE_RUNGS]
        if not any(agent.recurrent for agent in made.run.facts(Agent)):
            ahead = [later for later in ahead if later != "memory"]
    return reruns


def _lost_hold(result: CheckResult) -> bool:
    return (result.reason or "").startswith(NoHold.PREFIX)


def _decided(results: list[CheckResult]) -> bool:
    return not any(result.reason == UNDECIDED or _lost_hold(result) for result in results)
