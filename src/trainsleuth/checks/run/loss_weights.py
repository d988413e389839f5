"""How much each call of a loss weighs in the step: its sign, and its share when accumulating."""

import itertools
from statistics import median

from trainsleuth.checks import Findings, Rule, Severity, Skip, check
from trainsleuth.checks.run import each_stage
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.loss_calls import LossCall, training_losses
from trainsleuth.evidence.run.wiring import Gradients, stepped_optimizers


@check("accumulation-weighted-wrongly")
@each_stage
def accumulation(process: Process, rule: Rule) -> Findings:
    """The items of an accumulated step weigh alike, and add up to a mean."""
    cleared = _steps_cleared_midway(process)
    accumulated = [
        windows
        for calls in process.derived(training_losses).values()
        if len(windows := _accumulation_windows([c for c in calls if c.step not in cleared]))
        >= rule.limit("steps")
    ]
    if not accumulated:
        raise Skip("no gradient accumulation was seen")
    rule.examined()
    windows = accumulated[0]
    site = windows[0][0].site
    counted = [calls for calls in windows if all(call.is_count_exact for call in calls)]
    weights = [[_item_weight(call) for call in calls] for calls in counted]
    ratio = median([max(each) / min(each) for each in weights] or [1])
    if ratio > rule.limit("mild_unevenness"):
        severity: Severity | None = None if ratio > rule.limit("unevenness") else "note"
        yield rule.finding(site, rule.say("uneven", ratio=ratio), severity=severity)
        return
    window = max(windows, key=len)
    count, weight = len(window), window[0].weight or 0
    undivided_or_divided_twice = abs(weight - 1) < 1e-3 or abs(weight * count**2 - 1) < 1e-3
    is_scaled = any(event.scaled for event in process.facts(Gradients))
    if window[0].reduction == "mean" and undivided_or_divided_twice and not is_scaled:
        matters = any(optimizer.is_plain_sgd for optimizer in stepped_optimizers(process).values())
        evidence = rule.say("total", count=count, weight=weight, total=count * weight)
        yield rule.finding(site, evidence, severity=None if matters else "note")


def _steps_cleared_midway(process: Process) -> set[int]:
    """Their earlier backward passes served something else, such as an attack on the inputs."""
    return {
        later.step
        for earlier, later in itertools.pairwise(process.facts(Gradients))
        if (earlier.event, later.event) == ("backward", "zero") and earlier.step == later.step
    }


def _accumulation_windows(calls: list[LossCall]) -> list[list[LossCall]]:
    """The steps in which one line's loss went through backward more than once."""
    usable = [
        c for c in calls if c.reduction in ("mean", "sum") and c.count and (c.weight or 0) > 0
    ]
    steps = (list(group) for _, group in itertools.groupby(usable, key=lambda call: call.step))
    return [step for step in steps if len(step) == len({call.backward for call in step}) > 1]


def _item_weight(call: LossCall) -> float:
    return (call.weight or 0) / (call.count if call.reduction == "mean" else 1)


@check("loss-sign-flipped")
@each_stage
def sign_flipped(process: Process, rule: Rule) -> Findings:
    """The optimizer lowers the loss."""
    losses, known = process.derived(training_losses), stepped_optimizers(process)
    if not losses or len(known) != 1:
        raise Skip("no loss function of the kind was seen")
    direction = -1 if any(g.maximize for o in known.values() for g in o.groups) else 1
    rule.examined(
        any((call.weight or 0) * direction > 0 for calls in losses.values() for call in calls)
    )
    if all((call.weight or 0) * direction < 0 for calls in losses.values() for call in calls):
        calls = next(iter(losses.values()))
        first, last = calls[0], calls[-1]
        has_risen = not last.value < rule.limit("growth") * first.value  # NaN counts.
        if len(calls) >= rule.limit("steps") and has_risen:
            weight = (first.weight or 0) * direction
            evidence = rule.say(
                "seen", function=first.function, weight=weight, first=first.value, last=last.value
            )
            yield rule.finding(first.site, evidence)
