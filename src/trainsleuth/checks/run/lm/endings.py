"""Whether samples are trained to their end, and whether generation stops there."""

from statistics import fmean

from trainsleuth.checks.registry import Findings, Rule, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.lm import require, require_samples, share
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.lm.facts import Names, Rollout, Tokenized, quote_tokens
from trainsleuth.evidence.run.lm.rounds import learning_rounds
from trainsleuth.evidence.run.lm.rows import UNKNOWN, Row
from trainsleuth.evidence.run.lm.supervised import SupervisedStage, rollouts_by_stage


@check("eos-never-trained")
@each_trainer
def eos_never_trained(process: Process, rule: Rule) -> Findings:
    """Samples are graded on their end marker."""
    stages = [stage for stage in require_samples(process) if stage.first.specials.eos]
    rollouts = dict(process.derived(rollouts_by_stage))
    for stage in require(stages, "the EOS token is not known"):
        rows, specials = stage.rows, stage.first.specials
        trained = share(rows, lambda row: set(row.targets.tolist()) & set(row.source.specials.eos))
        if stage.end_markers or trained > rule.limit("most_rows_trained"):
            rule.examined()
            continue
        values = {"rows": len(rows), "eos": quote_tokens(process, specials.eos[0])}
        # Answers of one length need no end marker.
        lengths = {int(row.graded.sum()) for row in rows}
        runs_on = any(_runs_on(rollout, max(lengths)) for rollout in rollouts[stage])
        if len(lengths) == 1 and not runs_on:
            continue
        doubles_as_pad = specials.pad in specials.eos
        pad_site = next(filter(None, (fact.pad_site for fact in process.facts(Names))), None)
        if share(rows, _shows_eos) > rule.limit("shown"):
            evidence = [rule.say("masked", **values), *[rule.say("is_pad")] * doubles_as_pad]
            place = (doubles_as_pad and pad_site) or stage.first.loss_site or stage.first.site
            yield rule.finding(place, *evidence, related=[stage.first.site])
        else:
            tokenized = next((fact.site for fact in process.facts(Tokenized)), None)
            asked_to_stop = runs_on or stage.masks_prompts or stage.opening
            yield rule.finding(
                tokenized or stage.first.site,
                rule.say("absent", **values),
                related=[stage.first.site, pad_site],
                severity="warning" if asked_to_stop else "note",
            )


def _shows_eos(row: Row) -> bool:
    """Without a mask, an EOS that doubles as padding may be nothing but padding."""
    fact = row.source
    if fact.mask is None and fact.specials.pad in fact.specials.eos:
        return False
    kept = [c for c in row.real_columns[1:] if c < len(row.tokens) - 1]
    kept = [c for c in kept if fact.mask is None or fact.mask[row.index][c]]
    return any(row.tokens[column] in fact.specials.eos for column in kept)


def _runs_on(rollout: Rollout, longest_answer: int) -> bool:
    stopped = share(rollout.completions, lambda row: set(row) & set(rollout.specials.eos))
    return stopped < 0.5 and len(rollout.completions[0]) > longest_answer + 1


@check("answer-truncated")
@each_trainer
def answer_truncated(process: Process, rule: Rule) -> Findings:
    """Samples fit the width that they are cut to."""
    for stage in require_samples(process):
        rule.examined()
        width = max(len(row.tokens) for row in stage.rows) - 1
        full = [row for row in stage.rows if row.fills_width and len(row.tokens) - 1 == width]
        cuts = [f for f in process.facts(Tokenized) if f.cut and abs(f.longest - width) <= 1]
        ends = _end_markers(stage, [row for row in stage.rows if row not in full])
        cut = [row for row in full if not ends & set(row.text[1:][-3:])]
        unanswered = [row for row in full if not row.graded.any()]
        if not ((ends and len(full) < len(stage.rows)) or cuts):
            cut = unanswered
        if len(cut) >= rule.limit("least_share") * len(stage.rows):
            values = {"cut": len(cut), "rows": len(stage.rows), "width": width}
            evidence = [rule.say("cut", **values, end=quote_tokens(process, *cut[0].text[-4:]))]
            if unanswered:
                evidence.append(rule.say("unanswered", count=len(unanswered)))
            is_instruction = stage.masks_prompts or len(stage.opening) > 0
            yield rule.finding(
                cuts[0].site if cuts else stage.first.length_site or stage.first.site,
                *evidence,
                related=[stage.first.site],
                severity=None if is_instruction else "note",
            )


def _end_markers(stage: SupervisedStage, shorter: list[Row]) -> set[int]:
    """What the samples that fit end with."""
    candidates = stage.markers | set(stage.first.specials.eos)
    if not shorter:
        return set(stage.first.specials.eos) | stage.end_markers
    # A loop that keeps the last token back shows it only as a target.
    shared = set.intersection(
        *(set(row.targets[row.real_columns[-2:]].tolist()) for row in shorter)
    )
    shared -= {UNKNOWN}
    return shared & candidates or (shared if len(shorter) >= 8 else set())


@check("stop-token-mismatch")
@each_trainer
def stop_token_mismatch(process: Process, rule: Rule) -> Findings:
    """Generation stops at the marker that ends the samples."""
    learned_from = {each.step for each in process.derived(learning_rounds)}
    asked = [
        (stage, rollout)
        for stage, rollouts in process.derived(rollouts_by_stage)
        for rollout in rollouts
        if rollout.by_library and stage.end_markers and stage.holds_samples
    ]
    for stage, rollout in require(asked, "no trained model was given to generate"):
        is_stopped = rollout.stops_otherwise or stage.end_markers & set(rollout.stops_at)
        rule.examined(is_stopped)
        if is_stopped or rollout.step in learned_from:
            continue
        overran = fmean(not stage.end_markers.isdisjoint(row[:-2]) for row in rollout.completions)
        if overran > rule.limit("least_share"):
            yield rule.finding(
                rollout.setting_sites.get("eos_token_id") or rollout.site,
                rule.say(
                    "overran",
                    closer=quote_tokens(process, *sorted(stage.end_markers)),
                    stops=quote_tokens(process, *rollout.stops_at) or "no token",
                    share=overran,
                ),
                related=[rollout.site],
            )
            return
