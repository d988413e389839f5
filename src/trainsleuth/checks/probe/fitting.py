"""Can the model fit one batch, and is its learning rate in the range that works?"""

from trainsleuth.checks.probe import facts_of
from trainsleuth.checks.registry import Findings, Rule, Skip, check
from trainsleuth.evidence.probe import Reruns
from trainsleuth.evidence.probe.facts import Acts, Overfit, Sweep

_UNFINISHED = "the trials did not finish within the budget"


@check("batch-cannot-be-fitted")
def cannot_overfit(reruns: Reruns, rule: Rule) -> Findings:
    overfit = facts_of(reruns, "overfit", Overfit, _UNFINISHED)[0]
    own, best = overfit.attempts[0], overfit.best
    if any(attempt.floor is None and min(attempt.losses) < 0 for attempt in overfit.attempts):
        raise Skip("the loss goes below zero, so its floor is unknown")
    if best.closed >= rule.limit("closed"):
        fell = own.losses[0] - own.end > rule.limit("stuck") * (own.losses[0] - (own.floor or 0))
        if not (own is best or fell or own.cut_short):
            yield rule.finding(
                overfit.site,
                rule.say("attempt", a=own, start=own.losses[0], steps=len(own.losses)),
                rule.say("adam_fits", a=best),
                title=rule.say("optimizer_title"),
                fix=rule.say("optimizer_fix"),
            )
        return
    if any(attempt.cut_short for attempt in overfit.attempts):
        raise Skip(_UNFINISHED)
    if best.floor is None and best.closed >= rule.limit("closed_without_floor"):
        raise Skip(f"the loss fell to {best.end:.3g}, and its floor is unknown")
    evidence = [
        rule.say("attempt", a=own, start=own.losses[0], steps=len(own.losses)),
        rule.say("best", a=best, floor=best.floor or 0),
    ]
    if best.shuffled is not None and best.shuffled <= best.end * rule.limit("same"):
        evidence.append(rule.say("constant", a=best))
    yield rule.finding(overfit.site, *evidence)


def _sweep(reruns: Reruns, rule: Rule) -> Sweep:
    sweep = facts_of(reruns, "lr-range", Sweep, _UNFINISHED)[0]
    if reruns["lr-range"].run.facts(Acts):
        raise Skip("an agent's data changes as it learns, so a lower loss need not be better")
    if len(sweep.trials) < 3 or sweep.best.steps < rule.limit("least_steps"):
        raise Skip("too few steps were seen to compare rates")
    if sweep.best.start <= 0 or sweep.best.end < 0:
        raise Skip("the loss goes below zero, so a lower one need not be better")
    if sweep.best.gain < rule.limit("least_gain") * sweep.best.start:
        raise Skip(f"no rate lowers the loss in {sweep.best.steps} steps")
    return sweep


def _is_outdone(sweep: Sweep, rule: Rule) -> bool:
    """A short trial at the best rate gains far more than the script did in all of its steps."""
    needed = rule.limit("share_of_gain") * sweep.best.gain
    return sweep.trials[0].gain < needed and not sweep.best.start - sweep.script_end >= needed


def _evidence(sweep: Sweep, rule: Rule) -> list[str]:
    return [
        rule.say("yours", sweep=sweep, own=sweep.trials[0]),
        rule.say("best", best=sweep.best),
    ]


@check("learning-rate-too-high")
def rate_above_range(reruns: Reruns, rule: Rule) -> Findings:
    sweep = _sweep(reruns, rule)
    if sweep.best.factor <= rule.limit("factor") and _is_outdone(sweep, rule):
        yield rule.finding(sweep.site, *_evidence(sweep, rule))


@check("learning-rate-too-low")
def rate_below_range(reruns: Reruns, rule: Rule) -> Findings:
    """No much higher rate does far better than the script's own."""
    sweep = _sweep(reruns, rule)
    own = sweep.trials[0]
    if own.mean_rate is not None and own.mean_rate < rule.limit("share_of_peak") * own.rate:
        raise Skip(f"a schedule held the rate far below {own.rate:.2g}, so look at that first")
    # A loss that rose is not a slow one: its terms are being reweighted, or the loop is at fault.
    rose = not sweep.script_end <= sweep.best.start * rule.limit("risen")
    if sweep.best.factor >= rule.limit("factor") and _is_outdone(sweep, rule) and not rose:
        # A long run may well arrive at its own pace.
        certain = not sweep.cut_short or sweep.best.factor >= rule.limit("factor_if_unfinished")
        yield rule.finding(
            sweep.site, *_evidence(sweep, rule), severity=None if certain else "note"
        )
