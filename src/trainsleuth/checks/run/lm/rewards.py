"""How a response's score becomes the reward of its tokens, beside the KL penalty."""

from collections.abc import Iterator

import numpy as np

from trainsleuth.checks.registry import Findings, Rule, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.lm import require, require_rounds, share
from trainsleuth.checks.run.lm.groups import agreements
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.lm.pairs import comparisons
from trainsleuth.evidence.run.lm.rounds import Round, Sample, learning_rounds
from trainsleuth.evidence.run.lm.rows import Floats, correlation

_NOT_PLACED = "no score was placed among per-token rewards"
_NO_REFERENCE = "no reference differed from the policy on a rollout"


@check("rlhf-reward-misplaced")
@each_trainer
def reward_misplaced(process: Process, rule: Rule) -> Findings:
    """A score is placed on its response's last token."""
    for each in require([r for r in require_rounds(process) if r.placement], _NOT_PLACED)[:3]:
        assert each.placement
        columns = zip(each.samples, each.placement.columns, strict=True)
        # Some loops end a response at a padding token that was sampled, and others go on.
        placed = [(s, c) for s, c in columns if c >= 0 and not s.drew_padding]
        if not placed:
            continue
        offsets = min(_offsets(each, placed), key=lambda offsets: len(set(offsets)))
        counts_response = len(each.placement.rewards[0]) == len(each.rollouts[0].completions[0])
        # One past the end is where a loop with a longer value mask puts it.
        is_past_end = counts_response and set(offsets) <= {0, 1} and any(offsets)
        if np.ptp(offsets) <= 1 and not is_past_end:
            rule.examined()
            continue
        astray = {sample for (sample, _), offset in zip(placed, offsets, strict=True) if offset}
        reach = _score_correlation(each, astray if counts_response else set(each.samples))
        rule.examined(reach is not None)
        if reach is not None and reach < rule.limit("lost" if is_past_end else "carried"):
            sample, column = max(placed, key=lambda pair: abs(pair[1] - len(pair[0].response)))
            yield rule.finding(
                each.placement.site,
                rule.say("placed", length=len(sample.response), column=column),
                rule.say("reach", reach=reach),
                step=each.step,
                severity="warning" if is_past_end or reach >= rule.limit("lost") else None,
            )
            return


def _offsets(each: Round, placed: list[tuple[Sample, int]]) -> Iterator[list[int]]:
    """From each response's last token to its score, as each table of the round counts columns."""
    yield [column - (len(sample.response) - 1) for sample, column in placed]
    yield [column - len(sample.prompt) - len(sample.response) for sample, column in placed]
    ends: dict[tuple[object, object], int] = {}
    for _, rows in reversed(each.before_update):
        ends |= {(s.sample.prompt, s.sample.response): s.span.stop for s in rows}
    if all((sample.prompt, sample.response) in ends for sample, _ in placed):
        yield [column - ends[sample.prompt, sample.response] for sample, column in placed]


def _score_correlation(each: Round, samples: set[Sample]) -> float | None:
    """Between a response's score and the loss's weight on its last graded token."""
    pairs = [
        (each.scores[s], w[w != 0][-1]) for s, w in each.token_weights if s in samples and w.any()
    ]
    # Among responses that score nearly alike, the critic's noise decides the weight.
    least_spread = 0.3 * np.std(list(each.scores.values()))
    if len(pairs) < 8 or np.std([score for score, _ in pairs]) <= least_spread:
        return None
    return correlation(*np.array(pairs).T)


@check("rlhf-advantage-sign")
@each_trainer
def advantage_sign(process: Process, rule: Rule) -> Findings:
    """Better responses are made more likely."""
    rounds = [each for each in process.derived(learning_rounds) if each.scores]
    raised = [a for each in process.derived(comparisons) for a, _ in each.pairs if a.source.sides]
    raised = [row for row in raised if row.source.sides[row.index] and row.source.scale]
    require([*rounds, *raised], "no scores, and no rows named chosen or rejected, were seen")
    fewest, most = rule.limit("fewest_rows"), rule.limit("most_agreement")
    if len(raised) >= fewest and share(raised, lambda row: row.source.sides[row.index] > 0) < most:
        yield rule.finding(
            raised[0].source.loss_site,
            rule.say("rejected", rows=len(raised)),
            variant="rejected",
        )
    agreed = agreements(rounds)
    reaches = [_score_correlation(each, set(each.samples)) for each in rounds[:3] if each.placement]
    rule.examined(
        max(len(raised), len(agreed)) >= fewest or any(reach is not None for reach in reaches)
    )
    if len(agreed) >= fewest and np.mean(agreed) < most:
        evidence = rule.say("opposed", share=1 - np.mean(agreed), rows=len(agreed))
        yield rule.finding(rounds[0].loss_site, evidence, related=[rounds[0].baselines[0].site])
    elif reaches and all(reach is not None and reach < rule.limit("opposed") for reach in reaches):
        yield rule.finding(rounds[0].loss_site, rule.say("reach", reach=reaches[0]))


def _penalties(each: Round) -> dict[Sample, float]:
    """What is left of each response's rewards without its score."""
    assert each.placement
    table = zip(each.samples, each.placement.columns, each.placement.rewards, strict=True)
    return {
        sample: sum(rewards[max(0, column + 1 - len(sample.response)) : column + 1])
        - each.scores[sample]
        for sample, column, rewards in table
        if column >= 0
    }


def _log_ratios(each: Round) -> dict[Sample, Floats]:
    """The policy's log-probabilities less those of the pass that is furthest from them."""
    found: dict[Sample, Floats] = {}
    for scoring, rows in each.before_update:
        for scored in () if scoring.is_graded or scoring.fact.dropout else rows:
            ratio = scored.sample.logprobs - scored.logprobs
            if np.nansum(np.abs(ratio)) > np.nansum(np.abs(found.get(scored.sample, 1e-3))):
                found[scored.sample] = ratio
    return found


def _penalty_against_kl(each: Round) -> tuple[Floats, Floats]:
    ratios = _log_ratios(each)
    if each.placement:
        pairs = [
            (np.nansum(ratios[s]), value) for s, value in _penalties(each).items() if s in ratios
        ]
    else:  # A penalty in the loss is all that tells one token of a response from the next.
        known = [(ratios[s], w * len(w)) for s, w in each.token_weights if s in ratios and w.all()]
        rows = [(r[np.isfinite(r)], w[np.isfinite(r)]) for r, w in known]
        pairs = [pair for r, w in rows for pair in zip(r - r.mean(), w - w.mean(), strict=True)]
    kl, penalty = np.array(pairs).reshape(-1, 2).T
    return kl, penalty


@check("rlhf-kl-sign")
@each_trainer
def kl_sign(process: Process, rule: Rule) -> Findings:
    """Leaving the reference is penalised."""
    measured = {each: _penalty_against_kl(each) for each in require_rounds(process)}
    rounds = require(
        [r for r, (kl, _) in measured.items() if len(kl) >= rule.limit("fewest_rows")],
        _NO_REFERENCE,
    )
    paid = [r for r in rounds if correlation(*measured[r]) > rule.limit("least_correlation")]
    rule.examined(any(correlation(*measured[each]) < 0 for each in rounds))
    if len(paid) >= rule.limit("fewest_rounds"):
        evidence = rule.say("paid", correlation=correlation(*measured[paid[0]]))
        yield rule.finding(paid[0].penalty_site, evidence, step=paid[0].step)


@check("rlhf-kl-outweighs-score")
@each_trainer
def kl_outweighs_score(process: Process, rule: Rule) -> Findings:
    """The penalty leaves room for the score to rise."""
    rounds = require([each for each in require_rounds(process) if each.placement], _NOT_PLACED)
    start = [score for each in rounds[:3] for score in each.scores.values()]
    spread, last = float(np.std(start)), rounds[-1]
    kl, penalty = _penalty_against_kl(last)
    if len(rounds) < rule.limit("fewest_rounds") or correlation(kl, penalty) > rule.limit(
        "correlation"
    ):
        return
    rule.examined()
    coefficient = -float(np.polyfit(kl, penalty, 1)[0])
    gain = float(np.mean(list(last.scores.values())) - np.mean(start))
    cost = -float(penalty.mean())
    if gain < spread and max(coefficient, cost - gain) > rule.limit("spreads") * spread:
        sizes = {"coefficient": coefficient, "spread": spread, "cost": cost, "gain": gain}
        yield rule.finding(last.penalty_site, rule.say("outweighs", **sizes), step=last.step)


@check("rlhf-reward-is-length")
@each_trainer
def reward_is_length(process: Process, rule: Rule) -> Findings:
    """The score is more than a measure of length."""
    rounds = require(
        [each for each in require_rounds(process) if each.scores], "no scores were seen"
    )[:3]
    lengths = np.array(
        [len(s.response) - s.finished for each in rounds for s in each.scores], float
    )
    scores = np.array([score for each in rounds for score in each.scores.values()])
    strength = correlation(lengths, scores)
    is_varied = len(set(lengths)) > rule.limit("lengths") and len(scores) >= rule.limit(
        "fewest_rows"
    )
    rule.examined(is_varied)
    if is_varied and abs(strength) >= rule.limit("least_correlation"):
        evidence = rule.say("length", correlation=strength, rows=len(scores))
        yield rule.finding(rounds[0].scores_site, evidence)
