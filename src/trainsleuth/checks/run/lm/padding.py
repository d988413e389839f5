"""Padding must not change what the model makes of the real tokens."""

import itertools

from trainsleuth.checks.registry import Findings, Rule, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.lm import require
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.axes import LastStep
from trainsleuth.evidence.run.lm.facts import Padded, Rollout


def _batches(process: Process) -> list[Padded]:
    return require(
        [fact for fact in process.facts(Padded) if fact.pads], "no padded batch was seen"
    )


def _is_inverted(fact: Padded) -> bool:
    return (fact.real_kept, fact.pads_kept) == (0, fact.pads) or (
        fact.pads_seen == fact.pads
        and fact.real_seen is not None
        and fact.real_seen < fact.real / 2
    )


def _departs_from_training(fact: Padded, process: Process) -> bool:
    """A hand-written model that has only ever met left padding has learned to live with it."""
    trained = [other for other in process.facts(Padded) if other.has_grad]
    return fact.from_library or any(not other.pads_before_real for other in trained)


@check("attention-mask-inverted")
@each_trainer
def mask_inverted(process: Process, rule: Rule) -> Findings:
    """The mask hides the padding and keeps the tokens."""
    rule.examined(any(fact.real_kept or fact.real_seen for fact in _batches(process)))
    for fact in filter(_is_inverted, _batches(process)):
        place = fact.site if fact.from_library else fact.attention_site
        real = fact.real_seen if fact.real_kept is None else fact.real_kept
        evidence = rule.say("inverted", pads=fact.pads, seen=real, real=fact.real)
        yield rule.finding(place, evidence, related=[fact.site], step=fact.step)
        return


@check("attention-mask-missing")
@each_trainer
def mask_missing(process: Process, rule: Rule) -> Findings:
    """Real tokens do not attend to padding."""
    for fact in _batches(process):
        seen = fact.pads_seen
        if seen is None and fact.from_library:  # A fused kernel, whose inside cannot be seen.
            seen = fact.pads_before_real if fact.pads_kept != 0 else 0
        rule.examined(seen is not None)
        if not seen or seen < rule.limit("least_share") * (fact.real + fact.pads):
            continue
        if seen > fact.pads_before_real or _departs_from_training(fact, process):
            place = fact.site if fact.from_library else fact.attention_site
            evidence = rule.say("seen", seen=seen, pads=fact.pads, rows=fact.rows)
            yield rule.finding(place, evidence, related=[fact.site], step=fact.step)
            return


@check("left-padding-positions")
@each_trainer
def left_padding_positions(process: Process, rule: Rule) -> Findings:
    """Positions count real tokens, not columns."""
    for fact in _batches(process):
        rule.examined(not (fact.left_padded_rows and fact.counts_columns_at))
        shifted = fact.left_padded_rows >= rule.limit("least_share") * fact.rows
        if shifted and fact.counts_columns_at and _departs_from_training(fact, process):
            # Generation by the library numbers real tokens only, so the two are known to differ.
            generates = any(rollout.by_library for rollout in process.facts(Rollout))
            yield rule.finding(
                fact.site,
                rule.say("shifted", count=fact.left_padded_rows, rows=fact.rows),
                related=[fact.counts_columns_at],
                step=fact.step,
                severity=None if generates else "warning",
            )
            return


@check("output-read-at-padding")
@each_trainer
def read_at_padding(process: Process, rule: Rule) -> Findings:
    """A sequence's output is read at a real token."""
    pooled = [fact for fact in process.facts(Padded) if fact.pads and fact.per_sequence]
    lasts = process.facts(LastStep)
    require([*pooled, *lasts], "no model gave one output for each padded sequence")
    rule.examined(lasts or any(fact.read_pads is not None for fact in pooled))
    return itertools.islice(itertools.chain(_blank_read(lasts, rule), _pad_read(pooled, rule)), 1)


def _blank_read(lasts: list[LastStep], rule: Rule) -> Findings:
    for fact in lasts:
        # Lengths differ, which tells padding from a layer that is dead or an input that is off.
        if fact.padded > rule.limit("least_read") and fact.least_padding < fact.usual_padding:
            if not fact.is_state:
                yield rule.finding(fact.site, rule.say("blank", **dict(fact)), severity="error")
            elif fact.usual_padding >= rule.limit("blank_steps"):
                yield rule.finding(fact.site, rule.say("runs_on", **dict(fact)))


def _pad_read(pooled: list[Padded], rule: Rule) -> Findings:
    for fact in pooled:
        least = rule.limit("least_padding") * (fact.real + fact.pads)
        if fact.read_by_count == fact.left_padded_rows >= rule.limit("left_padded_rows"):
            yield rule.finding(
                fact.read_site or fact.site,
                rule.say("counted", count=fact.read_by_count, rows=fact.rows),
                variant="counted",
                related=[fact.site],
            )
            return
        if fact.pads < least:
            continue
        if fact.read_pads and fact.read_pads > rule.limit("least_read"):
            evidence = rule.say("read", share=fact.read_pads)
            yield rule.finding(fact.read_site or fact.site, evidence, related=[fact.site])
            return
        runs_on = fact.recurrent_site and fact.pads - fact.pads_before_real >= least
        if runs_on and (fact.embedding_gradient_on_pads or 0) > rule.limit("least_read"):
            evidence = rule.say("recurrent", share=fact.embedding_gradient_on_pads)
            yield rule.finding(fact.recurrent_site, evidence, related=[fact.read_site, fact.site])
            return


@check("packed-samples-attend")
@each_trainer
def packed_samples_attend(process: Process, rule: Rule) -> Findings:
    """Packed samples do not attend to one another."""
    packed = [fact for fact in process.facts(Padded) if fact.neighbours and fact.real_seen]
    for fact in require(packed, "no attention over packed samples was seen"):
        rule.examined()
        if fact.neighbours_seen:
            evidence = rule.say("seen", seen=fact.neighbours_seen, earlier=fact.neighbours)
            yield rule.finding(fact.site, evidence, related=[fact.attention_site], step=fact.step)
            return
