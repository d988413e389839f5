"""Whether what is graded in training is what generation will ask for."""

from collections import Counter
from collections.abc import Iterator

from trainsleuth.checks.registry import Findings, Rule, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.lm import require, require_samples, share
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.lm.facts import Rollout, TokenBatch, Tokenized, quote_tokens
from trainsleuth.evidence.run.lm.rows import Row, scorings
from trainsleuth.evidence.run.lm.supervised import (
    SupervisedStage,
    prompts_of,
    rollouts_by_stage,
    supervised_stages,
)

Prompts = list[tuple[int, ...]]
_NEARLY_ALL = 0.9


@check("bos-doubled")
@each_trainer
def bos_doubled(process: Process, rule: Rule) -> Findings:
    """A text starts with one BOS token."""
    batches: list[tuple[TokenBatch, Prompts]] = [
        *((s.fact, [row.text for row in s.rows]) for s in process.derived(scorings)),
        *((rollout, prompts_of(rollout)) for rollout in process.facts(Rollout)),
    ]
    batches = [(batch, texts) for batch, texts in batches if batch.specials.bos is not None]
    for batch, texts in require(batches, "no language model with a BOS token was run"):
        rule.examined()
        bos = batch.specials.bos
        doubled = sum(text[:2] == (bos, bos) and text[2:3] != (bos,) for text in texts)
        if doubled >= _NEARLY_ALL * len(texts) and bos is not None:
            calls = [fact.site for fact in process.facts(Tokenized) if fact.step <= batch.step]
            tokenized = calls[-1 if isinstance(batch, Rollout) else 0] if calls else None
            yield rule.finding(
                tokenized or batch.site,
                rule.say(
                    "doubled",
                    count=doubled,
                    rows=len(texts),
                    start=quote_tokens(process, *texts[0][:3]),
                ),
                related=[batch.site],
                step=batch.step,
                severity=None if calls else "warning",
            )
            return


@check("prompt-format-differs")
@each_trainer
def prompt_format_differs(process: Process, rule: Rule) -> Findings:
    """Prompts are formatted as the training samples were."""
    asked = [
        (stage, rollouts)
        for stage, rollouts in process.derived(rollouts_by_stage)
        if rollouts and stage.holds_samples and not stage.first.has_source
    ]
    for stage, rollouts in require(asked, "no model generated after it was trained on samples"):
        for place in dict.fromkeys(tuple(rollout.stack) for rollout in rollouts):
            here = [rollout for rollout in rollouts if tuple(rollout.stack) == place]
            prompts = list({p: None for rollout in here for p in prompts_of(rollout) if p})
            rule.examined(prompts)
            if prompts and (evidence := list(_differences(process, stage, prompts, rule))):
                calls = [f.site for f in process.facts(Tokenized) if f.step == here[0].step]
                related = [here[0].site, stage.first.site]
                yield rule.finding(calls[-1] if calls else here[0].site, *evidence, related=related)
                return


def _differences(
    process: Process, stage: SupervisedStage, prompts: Prompts, rule: Rule
) -> Iterator[str]:
    opening, specials = stage.opening, stage.first.specials
    if opening and not any(p[: len(opening)] == opening[: len(p)] for p in prompts):
        shared = next(
            i for i, (a, b) in enumerate(zip(opening, prompts[0], strict=False)) if a != b
        )
        window = slice(max(0, shared - 3), shared + 2)
        trained, asked = (
            quote_tokens(process, *opening[window]),
            quote_tokens(process, *prompts[0][window]),
        )
        if len(prompts) >= rule.limit("fewest_prompts") or shared == 0:
            yield rule.say("opening", position=shared, trained=trained, asked=asked)
        return
    # The tokens after which training ever asks for another.
    leading = {t for row in stage.rows for t in row.tokens[:-1][row.graded[1:]].tolist()}
    seen = {token for row in stage.rows for token in row.text}
    common = set.intersection(*map(set, prompts))
    if len(prompts) < rule.limit("fewest_prompts"):  # Too few to tell a template from content.
        common &= stage.markers | {specials.bos, *specials.eos}
    last = {prompt[-1] for prompt in prompts}
    if foreign := sorted(common - seen):
        yield rule.say("foreign", tokens=quote_tokens(process, *foreign[:4]), rows=len(stage.rows))
    elif len(last) == 1 and last <= common & set(specials.eos) - leading:
        yield rule.say("ends_in_eos", eos=quote_tokens(process, *last))
    elif (cue := _cue(stage)) is not None and not any(cue in prompt for prompt in prompts):
        yield rule.say(
            "no_cue", cue=quote_tokens(process, cue), end=quote_tokens(process, *prompts[0][-3:])
        )


def _cue(stage: SupervisedStage) -> int | None:
    """The token that every answer follows, where prompts are masked."""
    answered = [row for row in stage.rows if row.graded.any()]
    cues = Counter(int(row.tokens[row.graded.argmax() - 1]) for row in answered).most_common(1)
    if stage.masks_prompts and cues and cues[0][1] >= _NEARLY_ALL * len(answered):
        return cues[0][0]
    return None


@check("answer-not-graded")
@each_trainer
def answer_not_graded(process: Process, rule: Rule) -> Findings:
    """The loss covers each sample's answer."""
    rollouts = dict(process.derived(rollouts_by_stage))
    for stage in require_samples(process):
        rule.examined()
        rows, place = stage.rows, stage.first.labels_site or stage.first.site
        related = [stage.first.site]
        if share(rows, _is_graded_on_its_start_only) >= _NEARLY_ALL:
            tail = rows[0].text[-_ungraded_tail(rows[0]) :][:6]
            evidence = rule.say("inverted", rows=len(rows), tail=quote_tokens(process, *tail))
            yield rule.finding(place, evidence, related=related, variant="inverted")
            continue
        empty = share([row for row in rows if not row.fills_width], lambda r: not r.graded.any())
        if rule.limit("least_empty") <= empty < 1:
            evidence = rule.say("empty", share=empty)
            yield rule.finding(place, evidence, related=related, severity="warning")
        prompts = {p for rollout in rollouts[stage] for p in prompts_of(rollout) if p}
        if (
            len(prompts) >= rule.limit("fewest_prompts")
            and len(cues := {p[-1] for p in prompts}) == 1
        ):
            missed = _share_ungraded_after(rows, *cues)
            if missed >= rule.limit("least_empty"):
                evidence = rule.say("first_token", cue=quote_tokens(process, *cues), share=missed)
                yield rule.finding(place, evidence, related=related, severity="warning")


def _share_ungraded_after(rows: list[Row], cue: int) -> float:
    cued = [row for row in rows if cue in row.text[:-1] and row.graded.any()]
    if 2 * len(cued) <= len(rows):
        return 0.0
    return share(cued, lambda row: row.ungraded[1:][row.tokens[:-1] == cue].all())


def _ungraded_tail(row: Row) -> int:
    ungraded = row.ungraded[row.real_columns][::-1]
    return int(ungraded.argmin()) if not ungraded.all() else len(ungraded)


def _is_graded_on_its_start_only(row: Row) -> bool:
    """A tail of one token is a masked EOS, and a template may add one more after it."""
    is_start_graded = row.graded[row.real_columns[1:2]].any()
    tail = row.text[len(row.text) - _ungraded_tail(row) :]
    if len(tail) > 1 and tail[-1] == tail[-2]:  # Padding, with an id that nothing declares.
        tail = tail[: tail.index(tail[-1])]
    return bool(is_start_graded and len(tail) >= 2 and not _eos_is_graded(row))


def _eos_is_graded(row: Row) -> bool:
    return bool(set(row.targets.tolist()) & set(row.source.specials.eos))


@check("rlhf-padding-side")
@each_trainer
def padding_side(process: Process, rule: Rule) -> Findings:
    """Prompts for a decoder are padded on the left."""
    rollouts = [rollout for rollout in process.facts(Rollout) if not rollout.has_source]
    for rollout in require(rollouts, "no decoder generated text"):
        masks = rollout.mask or [[1 - is_pad for is_pad in row] for row in rollout.padding]
        padded = sum(not row[-1] and row[0] for row in masks)
        rule.examined(not padded)
        # A hand-written model may have been trained on prompts padded in just this way.
        is_learned = not rollout.by_library and _trained_across_gaps(process)
        if padded and padded >= rule.limit("least_share") * len(masks) and not is_learned:
            yield rule.finding(
                rollout.setting_sites.get("padding_side") or rollout.site,
                rule.say("padded", count=padded, rows=len(masks)),
                related=[rollout.site],
                step=rollout.step,
                severity=None if rollout.by_library else "warning",
            )
            return


def _trained_across_gaps(process: Process) -> bool:
    rows = [row for stage in process.derived(supervised_stages) for row in stage.rows]
    return any(row.padding[row.real_columns[0] : row.real_columns[-1]].any() for row in rows)
