"""The first lines of a report on a run: what came of it, and the one thing to do next."""

import re

from trainsleuth.diagnosis.case import Case
from trainsleuth.evidence.run import Run
from trainsleuth.report import Finding, Report
from trainsleuth.report.model import Learning, Verdict

# Symptoms that say by themselves that a run did not learn, and those that say that it was not seen.
_FAILURES = (
    *("loss-flat", "loss-stuck-at-chance", "loss-falls-metric-does-not", "loss-non-finite"),
    *("loss-diverges", "return-flat", "dpo-loss-stuck", "weights-unchanged"),
)
_UNSEEN = ("training-crashes", "training-hangs", "training-not-seen")
_OTHER_FRAMEWORKS = {"jax": "JAX", "flax": "JAX", "tensorflow": "TensorFlow", "mlx": "MLX"}
_IMPORT = re.compile(rf"^\s*(?:import|from)\s+(torch|{'|'.join(_OTHER_FRAMEWORKS)})\b", re.M)
_MOST_FILES = 40


def leading_cause(case: Case, report: Report) -> Finding | None:
    """The first error or warning that names a cause, other than one that only costs time."""
    causes = case.catalog.causes
    named = (finding for finding in report.alarms if finding.id in causes)
    return next((finding for finding in named if not causes[finding.id].only_costs_time), None)


def verdict_on(case: Case, report: Report, run: Run) -> Verdict:
    learning = report.learning or Learning(state="unclear", fact="")
    causes = [f for f in report.alarms if f.id in case.catalog.causes]
    if cause := leading_cause(case, report):
        is_proven = cause.severity == "error"
        lead = "A cause was found" if is_proven else "A likely fault, which may not be the cause"
        summary = f"{lead}: {_clause(cause.title)}{_place(cause)}."
        return Verdict(outcome="cause-found", summary=summary, next=_fix(cause))
    if failure := next((f for f in report.alarms if f.id in _FAILURES), None):
        fact = learning.fact if learning.state == "failed" else _clause(failure.title)
        summary = f"It did not learn, and the cause is unknown: {fact}."
        return Verdict(outcome="not-learning", summary=summary, next=_next_look(report, failure))
    if unseen := next((f for f in report.alarms if f.id in _UNSEEN), None):
        lead = "It could not be seen" + " to the end" * bool(run.trainers)
        summary = f"{lead}: {_clause(unseen.title)}{_place(unseen)}."
        return Verdict(outcome="not-seen", summary=summary, next=_fix(unseen))
    alarm = next(iter(report.alarms), None)
    but = f" But see {alarm.id}: {_clause(alarm.title)}." if alarm else ""
    if learning.state == "learned":
        if alarm:
            step = _fix(alarm) if causes else _next_look(report, alarm)
        elif case.symptom:
            step = _next_look(report, None)
        else:
            step = "Nothing, unless that falls short. Then say how, with `diagnose --symptom`."
        return Verdict(outcome="learned", summary=f"It learned: {learning.fact}.{but}", next=step)
    why, step = _why_unseen(case, report, run, learning)
    lead = "It is not clear whether it learns" if run.trainers else "It could not be seen"
    summary = f"{lead}: {why}.{but}"
    return Verdict(
        outcome="not-seen", summary=summary, next=_fix(alarm) if causes and alarm else step
    )


def other_framework(case: Case) -> str | None:
    """The name of what the project trains with, if that is not PyTorch."""
    for names in ([w for w in case.command if w.endswith(".py")], sorted(case.root.glob("*.py"))):
        files = [case.root / name for name in names[:_MOST_FILES]]
        texts = (f.read_text(encoding="utf-8", errors="replace") for f in files if f.is_file())
        imported = {name for text in texts for name in _IMPORT.findall(text)}
        if imported:  # A JAX program may take its DataLoader from torch.
            return next(
                (title for name, title in _OTHER_FRAMEWORKS.items() if name in imported), None
            )
    return None


def _why_unseen(case: Case, report: Report, run: Run, learning: Learning) -> tuple[str, str]:
    if not run.trainers and (framework := other_framework(case)):
        return (
            f"the project trains with {framework}, and only PyTorch is recorded",
            "`trainsleuth logs FILE` judges the curves of any framework.",
        )
    if not run.processes and not run.ending:
        return "no run was made", "`trainsleuth diagnose . -- COMMAND`, with the training command."
    if not run.trainers:
        return "no training step was seen", "Check that the command trains, and in PyTorch."
    if run.ending and run.ending.stopped and not (case.symptom or report.alarms):
        return learning.fact, f"`trainsleuth watch -- {case.shown_command}` judges a whole run."
    return learning.fact, _next_look(report, None)


def _next_look(report: Report, finding: Finding | None) -> str:
    """Looking comes before guessing."""
    for look in report.worth_a_look:
        lead = "See whether this is meant" if look.stands_out else "Look before you guess"
        return f"{lead}, with `{look.command}`: {_clause(look.fact)}"
    for guess in report.hypotheses:
        return f"Test for {guess.id}: {guess.test}"
    return _fix(finding) if finding else "Print a validation metric, and run it again."


def _fix(finding: Finding) -> str:
    return " ".join(finding.fix.split())


def _place(finding: Finding) -> str:
    return f" ({finding.location})" if finding.location else ""


def _clause(title: str) -> str:
    """A title within a sentence. A name such as BatchNorm keeps its capital."""
    first, _, rest = title.partition(" ")
    return f"{first.lower()} {rest}" if first[1:] == first[1:].lower() and rest else title
