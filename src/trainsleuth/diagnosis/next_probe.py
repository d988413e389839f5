"""Spends what is left of a diagnosis's budget on the probe that best separates the open causes."""

from typing import TextIO

from trainsleuth.checks.run.supervision import is_reinforcement
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.history import Trial
from trainsleuth.diagnosis.probe import PROBE_CHECKS, judge_probes, run_probes
from trainsleuth.evidence.run import Run
from trainsleuth.evidence.run.core import Imports
from trainsleuth.evidence.run.lm.kind import kind_of
from trainsleuth.experiments import probes
from trainsleuth.experiments.reruns import Subject
from trainsleuth.report import Report

_LEAST_SECONDS = 10
_ENOUGH_FOR_A_SWEEP = 15
# The script must get to its end within its share of the probe's time, with room to spare.
_SECONDS_PER_SECOND_OF_SCRIPT = 5
# A healthy agent can be slow on the later rungs, and its task may have no time limit or memory.
_RUNGS_UNASKED = ("constant-reward", "reward-by-observation", "delayed-reward", "reward-by-action")
# Probes that name a cause. The rest show only that something is wrong, which is known by now.
_RIVALS = ("reload", "determinism")


def examine_by_probe(
    case: Case, report: Report, run: Run, trial: Trial, progress: TextIO | None = None
) -> Report | None:
    """None unless `report` leaves a complaint or a symptom unexplained, and there is time."""
    left = trial.budget - trial.seconds
    if left < _LEAST_SECONDS or trial.failed or not trial.steps or not _is_undecided(case, report):
        return None
    if not (name := best_probe(report, usual_probe(run, trial.thriving))):
        return None
    probed = probe_briefly(case, name, trial, left, progress)
    notes = [note for note in probed.notes if note not in report.notes]
    probed.notes = [f"No finding explained the trouble, so the {name} probe was run too.", *notes]
    return probed


def probe_briefly(
    case: Case, name: str, trial: Trial, seconds: float, progress: TextIO | None
) -> Report:
    subject = Subject(case.root, trial.command, progress, case.access)
    if name == "environments":
        reruns = probes.climb_ladder(subject, case.catalog, seconds, _RUNGS_UNASKED)
    else:
        enough = max(_ENOUGH_FOR_A_SWEEP, _SECONDS_PER_SECOND_OF_SCRIPT * trial.seconds)
        reruns = run_probes(case, subject, [name], min(seconds, enough))
    probed = judge_probes(case, [name], reruns)
    probed.notes = list(subject.notes)
    return probed


def usual_probe(run: Run, thriving: bool) -> str | None:
    """Both ask whether the script can learn at all, which a run that thrives has answered."""
    if thriving or kind_of(run):  # Under RLHF or DPO a faster fall of the loss is seldom better.
        return None
    if not any(map(is_reinforcement, run.trainers)):
        return "lr-range"
    has_gymnasium = any("gymnasium" in imports.versions for imports in run.facts(Imports))
    return "environments" if has_gymnasium else None


def best_probe(report: Report, usual: str | None) -> str | None:
    """The one that tests the highest-ranked hypotheses."""

    def worth(name: str | None) -> float:
        checks = PROBE_CHECKS[name] if name else ()
        ranked = enumerate(report.hypotheses, 1)
        return sum(1 / rank for rank, hypothesis in ranked if hypothesis.id in checks)

    # The usual probe also tests causes that no hypothesis names, so a rival must rank high.
    return max([usual, *_RIVALS], key=lambda name: worth(name) + 0.4 * (name == usual))


def _is_undecided(case: Case, report: Report) -> bool:
    has_cause = any(finding.id in case.catalog.causes for finding in report.alarms)
    return not has_cause and bool(case.symptom or report.alarms)
