"""The reference must start as the policy's twin, and then stay where it is."""

from dataclasses import dataclass, replace

import numpy as np

from trainsleuth.checks.registry import Findings, Rule, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.lm import require
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.lm.facts import Pass
from trainsleuth.evidence.run.lm.pairs import comparisons, loss_weight
from trainsleuth.evidence.run.lm.rounds import Round, learning_rounds
from trainsleuth.evidence.run.lm.rows import Scoring, disagreement

_SAME = 1e-4
_NO_REFERENCE = "no reference model was seen"


@dataclass
class _Step:
    """The passes over one batch, on one set of weights."""

    graded: list[Scoring]
    ungraded: list[Scoring]
    references: list[Scoring]
    """In preference training the ungraded passes, and in RL those that are named so."""
    penalised: list[Scoring]
    """The ungraded passes that a KL penalty is taken from."""

    @property
    def policy(self) -> Pass:
        return self.graded[0].fact

    def distance(self, other: Scoring) -> float:
        rows = {row.text[:-1]: row for scoring in self.graded for row in scoring.rows}
        pairs = []
        for row in other.rows:
            if twin := rows.get(row.text[:-1]) or rows.get(row.text):
                length = min(len(twin.text), len(row.text))
                ours, theirs = twin.real_columns[:length], row.real_columns[:length]
                # Two short responses may differ in their last token alone.
                counts = twin.graded[ours] & (twin.tokens[ours] == row.tokens[theirs])
                pairs.append((twin.logprobs[ours][counts], row.logprobs[theirs][counts]))
        return disagreement(pairs) or 0.0


def _steps(process: Process) -> list[_Step]:
    steps = [_Step(c.graded, c.ungraded, c.ungraded, []) for c in process.derived(comparisons)]
    for each in process.derived(learning_rounds):
        graded = [scoring for scoring, _ in each.before_update if scoring.is_graded]
        ungraded = [scoring for scoring, _ in each.before_update if not scoring.is_graded]
        shared = {line for scoring in graded for line in scoring.fact.reference_lines}
        named = [scoring for scoring in ungraded if set(scoring.fact.reference_lines) - shared]
        steps += [_Step(graded, ungraded, named, _penalised(each, ungraded))] * bool(graded)
    return sorted(steps, key=lambda step: step.policy.step)


def _penalised(each: Round, ungraded: list[Scoring]) -> list[Scoring]:
    """Not counting a penalty for leaving the old policy, which PPO may take over its epochs."""
    is_one_update = all(scoring.fact.step == each.step for scoring, _ in each.passes)
    has_no_old_policy = is_one_update and not each.ratios
    return [
        scoring
        for scoring in ungraded
        if scoring.fact.penalised_in == "reward"
        or (scoring.fact.penalised_in == "loss" and has_no_old_policy)
    ]


def _with_reference(process: Process) -> list[_Step]:
    return require([s for s in _steps(process) if s.references], _NO_REFERENCE)


@check("rlhf-reference-moves")
@each_trainer
def reference_moves(process: Process, rule: Rule) -> Findings:
    """The reference stays as it was."""
    found = (
        replace(step, references=step.references or step.penalised) for step in _steps(process)
    )
    steps = require([step for step in found if step.references], _NO_REFERENCE)
    first = steps[0].references[-1].fact
    place, related = first.reference_site or first.site, [first.site]
    # One line may hold both the old policy's pass and the reference's.
    if all(
        scoring.fact.shares_trained and scoring.fact.adapters == step.policy.adapters
        for step in steps
        for scoring in step.references
    ):
        is_named = bool(set(first.reference_lines) - set(steps[0].policy.reference_lines))
        if is_named or steps[0].penalised or _margins_stay_zero(process):
            yield rule.finding(place, rule.say("shares"), related=related)
        return
    copies = [step for step in steps if all(step.distance(s) < _SAME for s in step.references)]
    versions = {scoring.fact.fingerprint for step in steps for scoring in step.references[-1:]}
    is_separate = not any(s.fact.shares_trained for step in steps for s in step.references[-1:])
    rule.examined(len(steps) > 1 and len(copies) < len(steps))
    if is_separate and len(copies) == len(steps) and len(versions) >= rule.limit("fewest_versions"):
        yield rule.finding(place, rule.say("follows", steps=len(steps)), related=related)


def _margins_stay_zero(process: Process) -> bool:
    """At a margin of zero every pair is pushed equally hard."""
    later = process.derived(comparisons)[3:]
    weights = [np.array([loss_weight(row) for row, _ in each.pairs]) for each in later]
    return bool(weights) and all(len(p) > 1 and np.ptp(p) <= 1e-3 * p.max() for p in weights)


@check("rlhf-reference-mismatch")
@each_trainer
def reference_mismatch(process: Process, rule: Rule) -> Findings:
    """The reference starts as the policy's twin."""
    step = _with_reference(process)[0]
    reference = max(step.references, key=step.distance)
    distance = step.distance(reference)
    rule.examined()
    if distance > rule.limit("largest_distance"):
        fact = reference.fact
        evidence = rule.say("differs", step=fact.step, distance=distance)
        yield rule.finding(fact.reference_site or fact.site, evidence, related=[fact.site])
        return
    for each in process.derived(comparisons)[:1]:
        lowered = [row for _, row in each.pairs if row.graded.any()]
        sizes = [[loss_weight(row) for row in lowered], [row.weights.sum() for row in lowered]]
        if distance < _SAME and each.step == step.policy.step and len(lowered) > 2:
            unevenness = min(float(np.ptp(size) / np.abs(size).max()) for size in sizes)
            if unevenness > rule.limit("largest_unevenness"):
                yield rule.finding(
                    step.policy.loss_site, rule.say("uneven"), related=[reference.fact.site]
                )


@check("rlhf-dropout-active")
@each_trainer
def dropout_active(process: Process, rule: Rule) -> Findings:
    """Passes that are compared run without dropout."""
    steps = [step for step in _steps(process) if step.ungraded]
    step = require(steps, "no batch was scored twice")[0]
    noisy = [scoring.fact for scoring in (*step.graded, *step.ungraded) if scoring.fact.dropout]
    rule.examined(not noisy)
    distance = max(map(step.distance, step.ungraded))
    if noisy and distance > rule.limit("largest_distance"):
        fact = noisy[0]
        evidence = rule.say("noisy", rate=fact.dropout, step=fact.step, distance=distance)
        yield rule.finding(fact.site, evidence, related=[fact.model_site], step=fact.step)
