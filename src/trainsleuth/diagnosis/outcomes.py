"""What became of an earlier finding. It is gone only if a check looked and found things right."""

import itertools
import math
from typing import Literal, NamedTuple

from trainsleuth.catalog import Catalog
from trainsleuth.diagnosis.history import Diagnosis, Trial
from trainsleuth.report import CheckResult, Finding

FindingStatus = Literal["gone", "still there", "not checked"]

_SAME = 1e-3
"""Another spelling of a computation may round differently, by up to this share."""
_SEEN_IN_TRAINING = {
    *("learns-slowly", "loss-diverges", "loss-flat", "loss-noisy", "loss-spikes", "loss-zero"),
    *("loss-stuck-at-chance", "loss-non-finite", "metric-plateau", "weights-unchanged"),
    *("return-flat", "collapse-after-peak", "q-values-grow", "dpo-loss-stuck", "jump-on-resume"),
}
_SEEN_IN_EVALUATION = {"constant-predictions", "evaluation-unstable", "loss-falls-metric-does-not"}
"""Mending a cause of these has to change the numbers. A leak of memory, say, need not."""


class Outcome(NamedTuple):
    status: FindingStatus
    why: str | None = None


def outcome_of(finding: Finding, before: Diagnosis, after: Diagnosis, catalog: Catalog) -> Outcome:
    if any(other.id == finding.id for other in after.report.alarms):
        return Outcome("still there")
    doubt = (
        _run_falls_short(finding, before.trial, after.trial)
        or _no_check_cleared(finding, before, after)
        or _nothing_changed(finding, before.trial, after.trial, catalog)
    )
    return Outcome("not checked", doubt) if doubt else Outcome("gone")


def _run_falls_short(finding: Finding, old: Trial | None, new: Trial | None) -> str | None:
    if not old:
        return None
    if not new or new.failed or (old.steps and not new.steps):
        return "the command failed, or no longer trains"
    reached = old.steps + 1 if old.failed else finding.step if "run" in finding.seen_in else None
    if reached and not new.complete and new.steps < reached:
        return f"the run was stopped before step {reached:,}, where the trouble began"
    return None


def _no_check_cleared(finding: Finding, before: Diagnosis, after: Diagnosis) -> str | None:
    """The source is not asked: its checks know some spellings of a fault, and miss the others."""
    kinds: set[str] = {kind for kind in finding.seen_in if kind != "code"}
    if not kinds:  # A live check can stand in, unless it was blind to this fault the last time.
        was_clean = any(check.status == "clean" for check in _results(finding, before, {"run"}))
        kinds = set() if was_clean else {"run"}
    results = _results(finding, after, kinds)
    if any(check.status == "fired" for check in results):
        return "its check still fires, as a note or as part of another finding"
    if any(_clears(check, finding) for check in results):
        return None
    if finding.seen_in == ["code"]:
        return "the source no longer shows it, which another spelling would also achieve"
    if any(check.status == "clean" for check in results):
        return "its check could not look at every stage"
    return next((check.reason for check in results if check.reason), "its check did not run")


def _results(finding: Finding, diagnosis: Diagnosis, kinds: set[str]) -> list[CheckResult]:
    return [c for c in diagnosis.report.checks if c.id == finding.id and c.evidence in kinds]


def _clears(check: CheckResult, finding: Finding) -> bool:
    if finding.stage is None:
        return check.is_clean_throughout
    return check.status == "clean" and finding.stage not in check.skipped_stages


def _nothing_changed(
    finding: Finding, old: Trial | None, new: Trial | None, catalog: Catalog
) -> str | None:
    cause = catalog.causes.get(finding.id)
    if not (old and new and cause) or old.failed:
        return None
    symptoms = set(cause.symptoms)
    values = {score.name: score.values for score in new.scores}
    shared = [score for score in old.scores if score.name in values]
    curves = [list(zip(score.values, values[score.name], strict=False)) for score in shared]
    held_out = [curve for curve, score in zip(curves, shared, strict=True) if score.held_out]
    # Whatever else has changed, closing a leak has to move the score that it flattered.
    if "validation-too-good" in symptoms and held_out and _are_alike(held_out[0]):
        return "its check is clean, but the held-out score is what it was"
    losses = [(loss, new.losses[step]) for step, loss in old.losses.items() if step in new.losses]
    would_show = symptoms & _SEEN_IN_TRAINING or (held_out and symptoms & _SEEN_IN_EVALUATION)
    if would_show and _are_alike([*losses, *itertools.chain(*curves)]):
        return "its check is clean, but the run computes the same numbers as before"
    return None


def _are_alike(pairs: list[tuple[float, float]]) -> bool:
    return bool(pairs) and all(
        math.isclose(a, b, rel_tol=_SAME) or (math.isnan(a) and math.isnan(b)) for a, b in pairs
    )
