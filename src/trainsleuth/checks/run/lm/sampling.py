"""Tokens must be drawn from the distribution that scores them, and scored alike by every pass."""

import math
import statistics

import numpy as np

from trainsleuth.checks.registry import Findings, Rule, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.lm import require, require_rounds
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.lm.rounds import Round
from trainsleuth.evidence.run.lm.rows import disagreement
from trainsleuth.report import Finding


@check("rlhf-sampling-differs-from-scoring")
@each_trainer
def sampling_differs(process: Process, rule: Rule) -> Findings:
    """Tokens are drawn from the distribution that scores them."""
    rounds = require_rounds(process)
    worst = max(rounds, key=_moved)
    rollout, moved = worst.token_weights[0][0].rollout, _moved(worst)
    # A loss that leaves the same tokens out of its own softmax is consistent.
    is_matched = any(
        scored.row.source.restricted > rule.limit("restricted") for scored in worst.graded
    )
    is_known = worst.graded or rollout.greedy
    rule.examined(is_matched or moved < rule.limit("least_moved"))
    if moved >= rule.limit("least_moved") and is_known and not is_matched:
        yield _reshaped(worst, rule)
    elif temperatures := _temperatures(rounds[0]):
        sampled, scored = temperatures
        if abs(math.log(sampled / scored)) > math.log(rule.limit("temperature_factor")):
            yield rule.finding(
                rollout.setting_sites.get("temperature") or rollout.draw_site or rollout.site,
                rule.say("temperature", sampled=sampled, scored=scored),
                related=[rounds[0].graded[0].row.source.site],
                variant="temperature",
                severity="warning",
            )


def _reshaped(each: Round, rule: Rule) -> Finding:
    rollout, moved = each.token_weights[0][0].rollout, _moved(each)
    settings = {name: value for name, value in rollout.settings.items() if name != "temperature"}
    if "min_new_tokens" in settings:
        settings.pop("min_length", None)  # `generate` derives it.
    evidence = [rule.say("greedy" if rollout.greedy else "moved", moved=moved)]
    if settings and not rollout.greedy:
        named = (name if value is None else f"{name}={value:g}" for name, value in settings.items())
        evidence.append(rule.say("settings", settings=", ".join(named)))
    withheld = [np.nansum(s.along_response(s.rollout.eos_withheld)) for s, _ in each.token_weights]
    if suppresses_eos := np.mean(withheld) >= rule.limit("least_withheld"):
        evidence.append(rule.say("withheld"))
    names = ["do_sample"] if rollout.greedy else sorted(settings, key=lambda n: "min_" not in n)
    set_at = filter(None, map(rollout.setting_sites.get, names))
    place, *related = *set_at, rollout.draw_site or rollout.site
    is_gross = suppresses_eos or moved >= rule.limit("gross")
    return rule.finding(
        place, *evidence, related=related, step=each.step, severity=None if is_gross else "warning"
    )


def _moved(each: Round) -> float:
    moved = np.concatenate([s.along_response(s.rollout.moved) for s, _ in each.token_weights])
    return float(np.nanmean(moved)) if np.isfinite(moved).any() else 0.0


def _temperatures(each: Round) -> tuple[float, float] | None:
    if not each.graded:
        return None
    rollout = each.graded[0].sample.rollout
    sampled = (
        rollout.settings.get("temperature", 1.0) if rollout.by_library else rollout.temperature
    )
    scored = [t for row in each.graded if (t := row.row.source.temperature)]
    if not scored and _drift(each) == 0:  # A model that scores itself gave the plain softmax.
        scored = [1.0]
    return (
        (sampled, statistics.median(scored)) if sampled and scored and not rollout.greedy else None
    )


def _drift(each: Round) -> float | None:
    """How far the training pass is from the sampler's own forward passes, on the same weights."""
    same_model = [s for s in each.graded if s.row.source.model == s.sample.rollout.model]
    distance = disagreement([(scored.sample.logprobs, scored.logprobs) for scored in same_model])
    return distance and round(distance, 3)


@check("rlhf-ratio-not-one")
@each_trainer
def ratio_not_one(process: Process, rule: Rule) -> Findings:
    """The ratio is 1 before the first update on a rollout."""
    first = require_rounds(process)[0]
    ratios = [ratio for ratio in first.ratios if ratio.step == first.step]
    worst = max(ratios, key=lambda ratio: ratio.typical, default=None)
    rule.examined(worst or _drift(first) is not None)
    if worst and worst.typical > rule.limit("largest_distance"):
        evidence = rule.say("ratio", step=first.step, factor=math.exp(worst.typical))
        yield rule.finding(worst.site, evidence, step=first.step)
        return
    for scored in first.graded[:1]:
        fact, rollout = scored.row.source, scored.sample.rollout
        is_comparable = not fact.dropout and not (
            fact.scores_itself and "temperature" in rollout.settings
        )
        if is_comparable and (drift := _drift(first) or 0) > rule.limit("largest_distance"):
            yield rule.finding(
                fact.site,
                rule.say("drift", step=first.step, drift=drift),
                related=[rollout.site],
                variant="drift",
                step=first.step,
                severity="warning",
            )


@check("rlhf-ratio-stays-one")
@each_trainer
def ratio_stays_one(process: Process, rule: Rule) -> Findings:
    """The ratio leaves 1 once the policy has moved."""
    rounds = require(
        [each for each in require_rounds(process) if each.ratios], "no ratio was clipped"
    )
    site = rounds[0].ratios[0].site
    if len(rounds) > 1 and all(map(_gradient_cancels, rounds)):
        yield rule.finding(site, rule.say("cancels"), variant="cancels")
        return
    moved = [
        each
        for each in rounds
        if len({s.fact.fingerprint for s, _ in each.passes if s.is_graded}) > 1
    ]
    later = [ratio for each in moved for ratio in each.ratios if ratio.step > each.step]
    rule.examined(any(ratio.largest for ratio in later))
    if len(later) >= rule.limit("fewest_updates") and not any(ratio.largest for ratio in later):
        yield rule.finding(site, rule.say("stays", count=len(later)), severity="warning")


def _gradient_cancels(each: Round) -> bool:
    """Within one graph the weights are zero, and over two graphs they are opposite."""
    total: dict[object, float] = {}
    for scored in each.graded:
        key = (scored.row.index, scored.row.text)
        total[key] = total.get(key, 0.0) + float(scored.weights.sum())
    size = sum(float(np.abs(scored.weights).sum()) for scored in each.graded)
    has_signal = any(any(baseline.advantages) for baseline in each.baselines) or each.placement
    return bool(has_signal) and sum(map(abs, total.values())) <= 1e-3 * size
