"""The adapter that is trained must be the one that is saved, merged and evaluated."""

from trainsleuth.checks.registry import Findings, Rule, check
from trainsleuth.checks.run import each_stage, each_trainer
from trainsleuth.checks.run.lm import require, require_samples
from trainsleuth.evidence.run import Process, Run
from trainsleuth.evidence.run.lm.facts import (
    Adapter,
    AdapterUse,
    FrozenTokens,
    Merge,
    Saved,
    quote_tokens,
)

_NO_ADAPTER = "no model with an adapter was trained"


@check("adapter-not-trained")
@each_stage
def not_trained(process: Process, rule: Rule) -> Findings:
    """An adapter's weights are updated."""
    steps = require(process.facts(Adapter), _NO_ADAPTER)
    # An optimizer may step flat copies of the weights, which are then written back.
    has_moved = len({step.checksum for step in steps}) > 1
    is_learning = has_moved or any(step.learning for step in steps)
    rule.examined(is_learning)
    if len(steps) >= rule.limit("fewest_steps") and not is_learning:
        last = steps[-1]
        reason = (
            "frozen" if not last.trainable else "left_out" if not last.in_optimizer else "unused"
        )
        yield rule.finding(
            last.optimizer_site if reason == "left_out" else last.site,
            rule.say(reason, tensors=last.tensors),
            related=[last.site, last.optimizer_site],
            # A finished adapter may be kept frozen under a new head.
            severity="warning" if last.state == "applied" else None,
        )


@check("adapter-not-saved")
def not_saved(run: Run, rule: Rule) -> Findings:
    """A saved adapter holds every trained weight."""
    saves = run.facts(Saved)
    last = require([save for save in saves if save.is_adapter], "no trained adapter was saved")[-1]
    together = [save for save in saves if save.step == last.step]
    lost = [name for name in last.left_out if all(name in save.left_out for save in together)]
    rule.examined(not lost)
    # The best weights may have been kept from an earlier step, and then none of them match.
    if (lost and len(lost) < last.trained) or (last.trained and not last.written):
        yield rule.finding(
            last.site,
            rule.say("left_out", count=len(lost), trained=last.trained, names=", ".join(lost[:3])),
            severity=None if run.complete else "warning",
        )


@check("adapter-merge-differs")
def merge_differs(run: Run, rule: Rule) -> Findings:
    """Merging keeps the adapter's effect."""
    merges = require(run.facts(Merge), "no adapter was merged")
    rule.examined()
    wrong = [
        merge
        for merge in merges
        if merge.error > max(rule.limit("largest_error") * merge.effect, merge.rounding)
    ]
    if wrong:
        worst = max(wrong, key=lambda merge: merge.error)
        evidence = rule.say("differs", count=len(wrong), layers=len(merges), **worst.model_dump())
        yield rule.finding(worst.library_site or worst.site, evidence, related=[worst.site])


@check("adapter-not-applied")
def not_applied(run: Run, rule: Rule) -> Findings:
    """The final evaluation uses the trained adapter."""
    ended = [process for process in run.trainers if run.complete and process.facts(Adapter)]
    for process in require(ended, f"{_NO_ADAPTER} to the end"):
        uses = [use for use in process.facts(AdapterUse) if use.step > process.steps]
        rule.examined(any(use.state == "applied" for use in uses))
        trained = process.facts(Adapter)[-1].state == "applied"
        if trained and uses and all(use.state != "applied" for use in uses):
            use = uses[-1]
            place = use.adapter_site if use.state == "identity" else use.site
            yield rule.finding(place, rule.say(use.state), related=[use.site])
        elif partial := [use for use in uses if use.not_restored]:
            use = partial[0]
            message = rule.say("partial", names=", ".join(use.not_restored[:3]))
            yield rule.finding(use.adapter_site, message, variant="partial", related=[use.site])


@check("new-tokens-not-trained")
@each_trainer
def new_tokens_not_trained(process: Process, rule: Rule) -> Findings:
    """Added tokens that are graded have embeddings that learn."""
    rows = [row for stage in require_samples(process) for row in stage.rows]
    rule.examined()
    for frozen in process.facts(FrozenTokens)[:1]:
        targets = {t for row in rows for t in row.targets[~row.padding].tolist()}
        if added := sorted(token for token in targets if token >= frozen.first):
            yield rule.finding(
                frozen.site, rule.say("frozen", tokens=quote_tokens(process, *added[:4]))
            )
