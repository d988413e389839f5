"""A metric should compare each prediction with its own label, and weigh every sample alike."""

import itertools
import re
from statistics import fmean

from trainsleuth.checks import Findings, Rule, Skip, check
from trainsleuth.evidence.run import Run
from trainsleuth.evidence.run.loss_calls import LossCall
from trainsleuth.evidence.run.losses import Broadcast
from trainsleuth.evidence.run.metrics import HalfThreshold, OddArgmax
from trainsleuth.evidence.run.subjects import has_subject

_DECIMAL = re.compile(r"(?<![\d.])\d+\.\d{3,}")


@check("metric-wrong-axis")
def wrong_axis(run: Run, rule: Rule) -> Findings:
    """A metric compares each prediction with its own label."""
    picks = run.facts(OddArgmax)
    tables = [
        fact for fact in run.facts(Broadcast) if fact.role == "metric" and not fact.axis_added_here
    ]
    for pick in picks[:1]:
        axis = "all axes" if pick.axis is None else f"axis {pick.axis}"
        yield rule.finding(pick.site, rule.say("pick", axis=axis, shape=pick.shape))
    for table in tables[: not picks]:
        yield rule.finding(
            table.site, rule.say("table", **dict(table)), title=rule.say("table-title")
        )
    rule.examined(any(has_subject(process, "comparison") for process in run.processes))
    if not (picks or tables or run.evaluated):
        raise Skip("no evaluation was seen")


@check("threshold-on-logits")
def threshold_on_logits(run: Run, rule: Rule) -> Findings:
    """Logits are compared with 0, and probabilities with 0.5."""
    calls = [c for c in run.facts(LossCall) if c.function == "binary_cross_entropy_with_logits"]
    if not calls or not (run.evaluated or run.facts(HalfThreshold)):
        raise Skip("no evaluation of a binary classifier was seen")
    rule.examined(any(has_subject(process, "threshold") for process in run.processes))
    # With no other loss, a layer of the same kind is that one's copy.
    is_only_loss = len(calls) == len(run.facts(LossCall))
    for fact in run.facts(HalfThreshold):
        alike = (call for call in calls if call.made_by == fact.made_by)
        if call := next((c for c in alike if is_only_loss or c.made_at == fact.made_at), None):
            yield rule.finding(fact.site, rule.say("seen", site=call.site), related=[call.site])
            return


@check("metric-unequal-batches")
def unequal_batches(run: Run, rule: Rule) -> Findings:
    """A printed mean weighs every sample alike."""
    calls = [
        c for c in run.facts(LossCall) if not c.with_gradient and c.reduction == "mean" and c.count
    ]
    grouped = itertools.groupby(calls, key=lambda call: (call.step, call.stack))
    evaluations = [group for _, each in grouped if len(group := list(each)) > 1]
    if not evaluations or not run.output:
        raise Skip("no evaluation over several batches was seen")
    printed = set(_DECIMAL.findall(run.output))
    for group in evaluations:
        plain = fmean(call.value for call in group)
        weighted = fmean([call.value for call in group], [call.count for call in group])
        rule.examined(
            abs(plain - weighted) <= rule.limit("gap") * abs(weighted)
            or any(_reads_as(text, weighted) for text in printed)
        )
        if abs(plain - weighted) > rule.limit("gap") * abs(weighted):
            shown = [
                text for text in printed if _reads_as(text, plain) and not _reads_as(text, weighted)
            ]
            if shown:
                counts = [call.count for call in group]
                evidence = rule.say(
                    "seen", shown=shown[0], weighted=weighted, low=min(counts), high=max(counts)
                )
                yield rule.finding(group[0].site, evidence)
                return


def _reads_as(text: str, value: float) -> bool:
    return len(text.lstrip("0.")) >= 3 and text == f"{value:.{len(text.partition('.')[2])}f}"
