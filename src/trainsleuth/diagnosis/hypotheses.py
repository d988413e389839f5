"""The causes that remain possible once the evidence is in."""

from collections import defaultdict
from dataclasses import dataclass

from trainsleuth.catalog import Catalog, Cause
from trainsleuth.catalog.schema import Area
from trainsleuth.checks.registry import NOT_RECOGNISED, RECORDER_FAILED
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.complaint import Complaint, fit, read_complaint
from trainsleuth.report import CheckResult, Hypothesis, Report

_MOST = 10
_MOST_BESIDE_A_CAUSE = 3
_FURTHER_SYMPTOMS = 0.35  # Like symptoms match the same words, so only the best counts in full.
_OWN_WORDS = 0.8
_WEAKEST_SHOWN = 0.15

# What is left of a cause's weight after a clean check. Source code shows the least.
_AFTER_CLEAN = {"code": 0.8, "logs": 0.6, "recipe": 0.6, "probe": 0.15}
_AFTER_OTHER_CLEAN = 0.35
_AFTER_SYMPTOM_ABSENT = 0.1
_AFTER_NOTHING_TO_CHECK = 0.3  # Not 0, as the recorder may have failed to recognise the part.
_LIVE = ("run", "env")
_MAIN_COMMAND = "trainsleuth diagnose . -- COMMAND"


@dataclass(frozen=True)
class Suspect:
    cause: Cause
    weight: float
    """For ranking only: it is no probability."""
    reason: str
    test: str


def suggest(case: Case, report: Report) -> list[Hypothesis]:
    """Causes of what the user reports, and of measured symptoms that no finding explains."""
    complaint = complaint_in(case, report)
    return [
        Hypothesis(id=s.cause.id, title=s.cause.title, test=s.test, reason=s.reason)
        for s in (suspects(case, complaint, report) if complaint else ())
    ]


def complaint_in(case: Case, report: Report) -> Complaint | None:
    """None when the user said nothing and no symptom is left to explain."""
    catalog = case.catalog
    # A note may come from a healthy run, so it counts only once the user has complained.
    findings = report.findings if case.symptom else report.alarms
    measured = [f.id for f in findings if f.id in catalog.symptoms and not f.explained_by]
    if not case.symptom and not measured:
        return None
    complaint = read_complaint(catalog, case.symptom or "", measured, _areas_seen(catalog, report))
    if _was_watched(report):
        complaint.matches.pop("training-not-seen", None)
    return complaint


def suspects(case: Case, complaint: Complaint, report: Report) -> list[Suspect]:
    """Likeliest first."""
    clean = defaultdict(list)
    for result in report.checks:
        if result.is_clean_throughout:
            clean[result.id].append(result)
    found = [case.catalog.causes[f.id] for f in report.alarms if f.id in case.catalog.causes]
    settled = {entry_id for cause in found for entry_id in (cause.id, *cause.supersedes)}
    watched = _was_watched(report)
    unmet = {check.id: check.reason for check in report.checks if _lacked_its_part(check)}
    weighed = (
        _weigh(case.catalog, cause, complaint, clean, watched, unmet.get(cause.id))
        for cause in case.catalog.causes.values()
        if cause.id not in settled
    )
    ranked = sorted((s for s in weighed if s.weight), key=lambda suspect: -suspect.weight)
    shown = ranked[: _MOST_BESIDE_A_CAUSE if found else _MOST]
    return [suspect for suspect in shown if suspect.weight >= _WEAKEST_SHOWN * shown[0].weight]


def _weigh(
    catalog: Catalog,
    cause: Cause,
    complaint: Complaint,
    clean: dict[str, list[CheckResult]],
    watched: bool,
    why_skipped: str | None,
) -> Suspect:
    shown = {s: complaint.matches.get(s, 0.0) * cause.typicality(s) for s in cause.symptoms}
    best = max(shown, key=shown.__getitem__)
    further = min(sum(shown.values()) - shown[best], 1.0)
    own_words = complaint.matches.get(cause.id, 0.0)
    weight = shown[best] + _FURTHER_SYMPTOMS * further + _OWN_WORDS * own_words
    weight *= cause.prior**0.5 * fit(cause, complaint.areas)
    if shown[best] >= own_words:
        reasons = [f"Would explain: {catalog.symptoms[best].title}."]
    else:
        reasons = ["Matches the words of the complaint."]
    for result in clean[cause.id]:
        if cause.structural and result.evidence in _LIVE:
            weight = 0.0
        weight *= _AFTER_CLEAN.get(result.evidence, _AFTER_OTHER_CLEAN)
        seen = f" ({result.reason})" if result.reason else ""
        reasons.append(f"The {result.evidence} check was clean{seen}, which makes it less likely.")
    if watched and why_skipped:
        weight *= _AFTER_NOTHING_TO_CHECK
        reasons.append(f"The run had nothing to check for it: {why_skipped}.")
    if all(any(result.evidence == "run" for result in clean[s]) for s in cause.symptoms):
        weight *= _AFTER_SYMPTOM_ABSENT
        reasons.append("The run showed none of its symptoms.")
    test = cause.test.strip()
    if watched and test.strip("`") == _MAIN_COMMAND:
        test = f"The run did not settle it. Look for this by hand: {cause.supports[0]}"
    return Suspect(cause, weight, " ".join(reasons), test)


def _lacked_its_part(check: CheckResult) -> bool:
    """The run has no scheduler, say. A check that could not tell says nothing of the cause."""
    could_not_tell = (check.reason or "").startswith((NOT_RECOGNISED, RECORDER_FAILED))
    return (check.evidence, check.status) == ("run", "skipped") and not could_not_tell


def _was_watched(report: Report) -> bool:
    return any(c.evidence == "run" and c.status in ("clean", "fired") for c in report.checks)


def _areas_seen(catalog: Catalog, report: Report) -> set[Area]:
    """A live check for one kind of training is skipped on any other, so one that ran names it."""
    ran = (c.id for c in report.checks if c.evidence in _LIVE and c.status in ("clean", "fired"))
    kinds = [catalog.checkable(entry_id).areas for entry_id in ran]
    sole = {areas[0] for areas in kinds if len(areas) == 1}
    seen = sole & {"rl", "rlhf", "llm", "multi-gpu"}
    return {"supervised"} if _was_watched(report) and not seen else seen
