"""A loss over similarities needs scores that can tell the right partner from the others."""

import math

import numpy as np

from trainsleuth.checks import Findings, Rule, Skip, check
from trainsleuth.checks.run import each_stage
from trainsleuth.checks.run.loss_inputs import calls_of
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.loss_calls import LossCall
from trainsleuth.evidence.run.pairs import EmbeddingPairs


def _over_similarities(process: Process, rule: Rule) -> list[list[LossCall]]:
    places = calls_of(process, "cross_entropy")
    found = [c for c in places if c[0].from_unit_vectors and len(c) >= rule.limit("calls")]
    if not found:
        raise Skip("no loss over similarities was seen")
    return found


@check("similarities-unscaled")
@each_stage
def no_temperature(process: Process, rule: Rule) -> Findings:
    """Similarities are scaled enough for the loss to fall."""
    for calls in _over_similarities(process, rule)[:1]:
        rule.examined()
        highest, rivals = max(call.scores.high for call in calls), calls[0].shape[1] - 1
        if 0 < highest <= rule.limit("highest") and rivals >= rule.limit("rivals"):
            floor = math.log1p(rivals * math.exp(-2 * highest))
            evidence = rule.say("seen", highest=highest, floor=floor, chance=math.log1p(rivals))
            yield rule.finding(calls[0].made_at, evidence, related=[calls[0].site])


@check("self-similarity-not-masked")
@each_stage
def sees_itself(process: Process, rule: Rule) -> Findings:
    """A sample is not its own best match."""
    for calls in _over_similarities(process, rule):
        rule.examined()
        if all(call.diagonal_wins for call in calls):
            evidence = rule.say("seen", shape=calls[0].shape, calls=len(calls))
            yield rule.finding(calls[0].made_at, evidence, related=[calls[0].site])


@check("pair-labels-inverted")
@each_stage
def pair_labels_inverted(process: Process, rule: Rule) -> Findings:
    """Even a random encoder keeps like inputs closer than unlike ones."""
    facts = [f for f in process.facts(EmbeddingPairs) if f.step <= rule.limit("last_step")]
    batches = [(np.array(f.distances), np.array(f.pulls)) for f in facts if f.site == facts[0].site]
    pulls = np.concatenate([pulls for _, pulls in batches] or [np.empty(0)])
    if min((pulls > 0).sum(), (pulls < 0).sum()) < rule.limit("pairs"):
        raise Skip("no loss over labelled pairs was seen")
    # Past a margin the nearest matches and the furthest rivals drop out, which biases the rest.
    if (pulls == 0).mean() > rule.limit("idle"):
        raise Skip("too many pairs lay beyond the margin")
    rule.examined()
    contests = np.concatenate([np.subtract.outer(d[p > 0], d[p < 0]).ravel() for d, p in batches])
    if (further := (contests > 0).mean()) > rule.limit("further"):
        yield rule.finding(facts[0].site, rule.say("seen", count=len(pulls), further=further))
