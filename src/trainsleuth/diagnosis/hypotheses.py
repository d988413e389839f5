"""The causes that remain possible once the evidence is in."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from trainsleuth.catalog import Catalog, Cause
from trainsleuth.catalog.schema import Area
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.complaint import (
    Complaint,
    areas_of,
    fit,
    is_elsewhere,
    needs_rewards,
    read_complaint,
)
from trainsleuth.diagnosis.settling import how_to_settle
from trainsleuth.report import CheckResult, Hypothesis, Report

MOST = 5
_MOST_BESIDE_A_CAUSE = 3
_OWN_WORDS = 0.2
_UNKNOWN_CAUSES = 3
"""The weight of the causes of a symptom that no entry describes."""
_COMMON_TRAIT, _SURPRISE = 0.3, 0.5
"""The powers of a trait's share that weigh a cause which needs it, if common and if rare."""
_RARE = 0.05
"""People name a trait as rare as a GAN if they have it."""
_WEAKEST_SHOWN = 0.03

# What is left of a cause's weight after a clean check. Source code shows the least.
_AFTER_CLEAN = {"code": 0.8, "logs": 0.6, "recipe": 0.6, "probe": 0.15}
_AFTER_OTHER_CLEAN = 0.35
_AFTER_SYMPTOM_ABSENT = 0.1
_AFTER_NOTHING_TO_CHECK = 0.3  # Not 0, as the recorder may have failed to recognise the part.
_WITH_SIGN, _WITHOUT_SIGN = 2.5, 0.6
_LIVE = ("run", "env")


@dataclass(frozen=True)
class Suspect:
    cause: Cause
    weight: float
    """For ranking only: it is no probability."""
    reason: str


def suggest(case: Case, report: Report, most: int = MOST) -> list[Hypothesis]:
    """Causes of what the user reports, and of measured symptoms that no finding explains."""
    complaint = complaint_in(case, report)
    return [
        Hypothesis(
            id=s.cause.id,
            title=s.cause.title,
            test=how_to_settle(s.cause, case, report),
            reason=s.reason,
        )
        for s in (suspects(case, complaint, report, most) if complaint else ())
    ]


def complaint_in(case: Case, report: Report) -> Complaint | None:
    """None when the user said nothing and no symptom is left to explain."""
    catalog = case.catalog
    # A note may come from a healthy run, so it counts only once the user has complained.
    findings = report.findings if case.symptom else report.alarms
    measured = [f.id for f in findings if f.id in catalog.symptoms and not f.explained_by]
    measured += case.symptom_ids
    if not (case.symptom or measured or case.facts):
        return None
    complaint = read_complaint(
        catalog, case.symptom or "", measured, _areas_seen(catalog, report), case.facts
    )
    if report.was_watched:
        complaint.matches.pop("training-not-seen", None)
    return complaint


def suspects(case: Case, complaint: Complaint, report: Report, most: int = MOST) -> list[Suspect]:
    """Likeliest first."""
    clean = defaultdict(list)
    for result in report.checks:
        if result.is_clean_throughout:
            clean[result.id].append(result)
    found = [case.catalog.causes[f.id] for f in report.alarms if f.id in case.catalog.causes]
    if _is_explained(case.catalog, complaint, report):
        return []
    settled = {entry_id for cause in found for entry_id in (cause.id, *cause.supersedes)}
    settled |= ruled_out(case.catalog, complaint, report)
    watched = report.was_watched
    unmet = {c.id: c.reason for c in report.checks if watched and _lacked_its_part(c)}
    shares = _shares(case.catalog, complaint, report)
    weighed = (
        _weigh(case.catalog, cause, complaint, report, shares[cause.id], clean, unmet.get(cause.id))
        for cause in case.catalog.causes.values()
        if cause.id not in settled
    )
    ranked = sorted((s for s in weighed if s.weight), key=lambda suspect: -suspect.weight)
    most = _MOST_BESIDE_A_CAUSE if found else most
    return [s for s in ranked[:most] if s.weight >= _WEAKEST_SHOWN * ranked[0].weight]


def _is_explained(catalog: Catalog, complaint: Complaint, report: Report) -> bool:
    """An error accounts for the main symptom, so guesses beside it would only distract."""
    errors = [catalog.causes.get(f.id) for f in report.findings if f.severity == "error"]
    main = next((name for name in complaint.matches if name in catalog.symptoms), "")
    return any(cause and catalog.likelihood(cause, main) for cause in errors)


def ruled_out(catalog: Catalog, complaint: Complaint | None, report: Report) -> set[str]:
    """Entries for another kind of training, and causes that need what the run does not have.

    The user's word counts for more, since the run that they describe may not be the one recorded.
    """
    complaint = complaint or read_complaint(catalog, "", (), _areas_seen(catalog, report))
    lacking = {name for name, fact in report.traits.items() if not fact}
    lacking = {n for n in {*lacking, *complaint.traits} if not complaint.traits.get(n)}
    is_seen = report.was_watched
    elsewhere = {entry.id for entry in catalog if is_seen and is_elsewhere(entry, complaint.areas)}
    if is_seen and "supervised" in complaint.areas:  # A language model, say, that gets no reward.
        elsewhere |= {entry.id for entry in catalog if needs_rewards(entry)}
    return elsewhere | {c.id for c in catalog.causes.values() if lacking & {*c.presupposes}}


def _shares(catalog: Catalog, complaint: Complaint, report: Report) -> dict[str, dict[str, float]]:
    """By cause, its share of each symptom. One with few causes says more for each of them."""
    plausible = {
        c.id: _plausibility(catalog, c, complaint, report) for c in catalog.causes.values()
    }
    shares: dict[str, dict[str, float]] = defaultdict(dict)
    for symptom in filter(catalog.symptoms.__contains__, complaint.matches):
        weights = {
            c.id: catalog.likelihood(c, symptom) * plausible[c.id] for c in catalog.causes.values()
        }
        total = sum(weights.values()) + _UNKNOWN_CAUSES
        for name in filter(weights.__getitem__, weights):
            shares[name][symptom] = complaint.matches[symptom] * weights[name] / total
    return shares


def _plausibility(catalog: Catalog, cause: Cause, complaint: Complaint, report: Report) -> float:
    """How well this kind of run fits the cause, whatever its symptoms."""
    weight = fit(cause, complaint.areas)
    for name in cause.presupposes:
        share = catalog.traits[name].share
        is_there = report.traits.get(name) or complaint.traits.get(name)
        if share > _RARE:
            weight *= share ** (-_COMMON_TRAIT if is_there else _COMMON_TRAIT)
        else:  # A rare trait that is there points to its own causes.
            weight *= share**-_SURPRISE if is_there else share
    return weight


def _weigh(
    catalog: Catalog,
    cause: Cause,
    complaint: Complaint,
    report: Report,
    shares: dict[str, float],
    clean: dict[str, list[CheckResult]],
    why_skipped: str | None,
) -> Suspect:
    by_words = (
        _OWN_WORDS
        * complaint.matches.get(cause.id, 0.0)
        * _plausibility(catalog, cause, complaint, report) ** 0.5
    )
    weight = sum(shares.values()) + by_words
    reasons = [_sentence(fact) for fact in _facts_for(catalog, cause, report)]
    reasons.append(_grounds(catalog, cause, complaint, report))
    if any(map(complaint.traits.get, cause.signs)):
        weight *= _WITH_SIGN
    elif signs := [report.traits[sign] for sign in cause.signs if sign in report.traits]:
        weight *= _WITH_SIGN if any(signs) else _WITHOUT_SIGN
    for result in clean[cause.id]:
        if cause.structural and result.evidence in _LIVE:
            weight = 0.0
        weight *= _AFTER_CLEAN.get(result.evidence, _AFTER_OTHER_CLEAN)
        if result.evidence != "code":
            seen = f" ({result.reason})" if result.reason else ""
            reasons.append(f"Less likely, as the {result.evidence} check was clean{seen}.")
    if why_skipped:
        weight *= _AFTER_NOTHING_TO_CHECK
        reasons.append(f"The run had nothing to check for it: {why_skipped}.")
    if all(any(result.evidence == "run" for result in clean[s]) for s in cause.symptoms):
        weight *= _AFTER_SYMPTOM_ABSENT
        reasons.append("The run showed none of its symptoms.")
    return Suspect(cause, weight, " ".join(reasons))


def _grounds(catalog: Catalog, cause: Cause, complaint: Complaint, report: Report) -> str:
    """Names only a symptom that is known. Words are often closest to one that they do not mean."""
    explained = [name for name in complaint.known if catalog.likelihood(cause, name)]
    if explained:
        best = max(explained, key=lambda name: catalog.likelihood(cause, name))
        # A finding's title says what was measured, which may be only a part of its entry's.
        title = next((f.title for f in report.findings if f.id == best), catalog[best].title)
        return f"Would explain: {title}."
    if any(name == cause.id or catalog.likelihood(cause, name) for name in complaint.suggested):
        return "Suggested by the words of the complaint."
    return "A known cause of poor learning."


def _facts_for(catalog: Catalog, cause: Cause, report: Report) -> Iterator[str]:
    """What most runs have speaks for nothing."""
    telling = (name for name in cause.presupposes if catalog.traits[name].share <= 1 / 2)
    yield from filter(None, map(report.traits.get, (*cause.signs, *telling)))


def _sentence(fact: str) -> str:
    return f"{fact[0].upper()}{fact[1:]}."


def _lacked_its_part(check: CheckResult) -> bool:
    """The run has no scheduler, say. A check that could not tell says nothing of the cause."""
    # The checks bring in numpy, which would slow `advise`.
    from trainsleuth.checks.registry import NOT_RECOGNISED, RECORDER_FAILED

    could_not_tell = (check.reason or "").startswith((NOT_RECOGNISED, RECORDER_FAILED))
    return (check.evidence, check.status) == ("run", "skipped") and not could_not_tell


def _areas_seen(catalog: Catalog, report: Report) -> set[Area]:
    """A live check for one kind of training is skipped on any other, so one that ran names it."""

    def named_by(*statuses: str) -> set[Area]:
        ran = (c.id for c in report.checks if c.evidence in _LIVE and c.status in statuses)
        kinds = [catalog.checkable(entry_id).areas for entry_id in ran]
        return {areas[0] for areas in kinds if len(areas) == 1}

    seen = named_by("clean", "fired") & {"rl", "rlhf", "llm"}
    seen |= named_by("fired") & {"multi-gpu"}  # The check for a hang is clean on one device too.
    seen |= areas_of(trait for trait, fact in report.traits.items() if fact)
    return seen | {"supervised"} if report.was_watched and not seen & {"rl", "rlhf"} else seen
