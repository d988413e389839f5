"""Rounds of language-model RL: what was sampled, joined to the passes that scored it."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from trainsleuth.evidence.run.core import Process, Site
from trainsleuth.evidence.run.lm.facts import Baseline, Placement, Ratio, Rollout
from trainsleuth.evidence.run.lm.rows import UNKNOWN, Floats, Row, Scoring, scorings

_STEPS_IN_ROUND = 5
_LEAST_MATCHED = 0.8
_UNIFORM = 0.05


@dataclass(eq=False)
class Sample:
    rollout: Rollout
    index: int
    prompt: tuple[int, ...]
    response: tuple[int, ...]
    """Up to and including its first EOS."""
    finished: bool
    gap: int
    """The padding between the prompt and the response."""

    def along_response(self, table: list[list[float]] | None) -> Floats:
        known = table[self.index][: len(self.response)] if table else []
        return np.array([*known, *[np.nan] * (len(self.response) - len(known))])

    @property
    def logprobs(self) -> Floats:
        return self.along_response(self.rollout.logprobs)

    @property
    def drew_padding(self) -> bool:
        pad = self.rollout.specials.pad
        return pad in self.response[: -1 if self.finished else None]


@dataclass(eq=False)
class Scored:
    """A sample, found again as a row of some pass."""

    sample: Sample
    row: Row
    start: int

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + len(self.sample.response))

    @property
    def weights(self) -> Floats:
        return self.row.weights[self.span]

    @property
    def logprobs(self) -> Floats:
        return self.row.logprobs[self.span]


@dataclass(eq=False)
class Round:
    step: int
    rollouts: list[Rollout]
    samples: list[Sample]
    passes: list[tuple[Scoring, list[Scored]]] = field(default_factory=list)
    baselines: list[Baseline] = field(default_factory=list)
    placements: list[Placement] = field(default_factory=list)
    ratios: list[Ratio] = field(default_factory=list)

    @cached_property
    def before_update(self) -> list[tuple[Scoring, list[Scored]]]:
        """The passes that ran on the weights that sampled."""
        return [pair for pair in self.passes if pair[0].fact.step == self.step]

    @cached_property
    def graded(self) -> list[Scored]:
        """Before the first update, when nothing is clipped yet."""
        passes = [pair for pair in self.before_update if pair[0].is_graded]
        # A pass of its own for an entropy bonus aims at no token.
        aimed = [pair for pair in passes if pair[0].share_with_target(1) > _LEAST_MATCHED]
        return [row for _, rows in aimed or passes for row in rows]

    @cached_property
    def token_weights(self) -> list[tuple[Sample, Floats]]:
        """The loss's weight on each sampled token, whichever pass carried the gradient."""
        direct = [
            (s, s.along_response(s.rollout.weights)) for s in self.samples if s.rollout.weights
        ]
        return [(scored.sample, scored.weights) for scored in self.graded] or direct

    @property
    def loss_site(self) -> Site | None:
        return self.graded[0].row.source.loss_site if self.graded else self.rollouts[0].draw_site

    @property
    def scores_site(self) -> Site | None:
        if self.placement:
            return self.placement.site
        return self.baselines[0].scores_site if self.baselines else self.loss_site

    @property
    def penalty_site(self) -> Site | None:
        placement = self.placement
        return (placement.penalty_site or placement.site) if placement else self.loss_site

    @cached_property
    def is_policy_gradient(self) -> bool:
        """As opposed to evaluation, or to supervised training on generated text."""
        if not self.token_weights:
            return False
        if self.baselines or self.placement or self.ratios:
            return True
        firsts = np.array([weights[0] for _, weights in self.token_weights])
        sums = np.array([weights.sum() for _, weights in self.token_weights])
        varies = all(np.ptp(x) > _UNIFORM * np.abs(x).max() for x in (firsts, sums))
        return bool(varies or not sums.any())

    @cached_property
    def has_one_weight_per_response(self) -> bool:
        """As in GRPO and REINFORCE, and unlike PPO with a critic."""
        if self.baselines and not any(any(baseline.advantages) for baseline in self.baselines):
            return True
        within = sum(float(np.abs(w[w != 0] - w[0]).sum()) for _, w in self.token_weights)
        return within <= 0.5 * sum(float(np.abs(w).sum()) for _, w in self.token_weights)

    def samples_of(self, baseline: Baseline) -> list[Sample]:
        so_far = sum(len(rollout.completions) for rollout in self.rollouts[: baseline.generations])
        chosen = self.samples[max(0, so_far - len(baseline.scores)) : so_far]
        return chosen if len(chosen) == len(baseline.scores) else []

    @cached_property
    def placement(self) -> Placement | None:
        """A line that writes constants is masking or resetting something, not scoring."""
        if self.baselines and self.has_one_weight_per_response:
            return None  # It is a table with a column for each reward function.
        width = max(2, *(len(sample.response) for sample in self.samples))
        fitting = (
            placement
            for placement in self.placements
            if len(placement.scores) == len(self.samples) and len(placement.rewards[0]) >= width
        )
        return next((p for p in fitting if len(set(p.scores)) > 1), None)

    @cached_property
    def scores(self) -> dict[Sample, float]:
        """Empty unless each sample has exactly one score."""
        if self.placement:
            return dict(zip(self.samples, self.placement.scores, strict=True))
        pairs = [p for b in self.baselines for p in zip(self.samples_of(b), b.scores, strict=False)]
        return (
            dict(pairs)
            if len(dict(pairs)) == len(pairs) and np.isfinite([s for _, s in pairs]).all()
            else {}
        )


def generations(process: Process) -> list[Round]:
    """Every round in which something was generated."""
    rounds = []
    facts = sorted(process.facts(Rollout), key=lambda rollout: rollout.step)
    for step, group in itertools.groupby(facts, lambda rollout: rollout.step):
        rollouts = list(group)
        rounds.append(Round(step, rollouts, [s for r in rollouts for s in _samples(r)]))
    for this, following in itertools.zip_longest(rounds, rounds[1:]):
        end = min(this.step + _STEPS_IN_ROUND, following.step if following else np.inf)
        by_prompt = defaultdict(list)
        for sample in this.samples:
            by_prompt[sample.prompt].append(sample)
        for scoring in process.derived(scorings):
            if this.step <= scoring.fact.step < end and scoring.fact.logprobs:
                found = [s for row in scoring.rows if (s := _find(row, by_prompt))]
                if len(found) >= _LEAST_MATCHED * len(scoring.rows):
                    this.passes.append((scoring, found))
        this.baselines = [fact for fact in process.facts(Baseline) if fact.step == this.step]
        this.placements = [fact for fact in process.facts(Placement) if fact.step == this.step]
        this.ratios = [fact for fact in process.facts(Ratio) if this.step <= fact.step < end]
    return rounds


def learning_rounds(process: Process) -> list[Round]:
    return [each for each in process.derived(generations) if each.is_policy_gradient]


def online_places(process: Process) -> set[tuple[object, ...]]:
    """Where sampled text is trained on. Not every round that passes there was followed."""
    passes = (scoring for each in process.derived(learning_rounds) for scoring, _ in each.passes)
    return {scoring.place for scoring in passes}


def _samples(rollout: Rollout) -> Iterator[Sample]:
    stops = {*rollout.stops_at, *rollout.specials.eos}
    for index, completion in enumerate(rollout.completions):
        padding = rollout.padding[index]
        prompt = tuple(
            t for t, is_pad in zip(rollout.prompts[index], padding, strict=True) if not is_pad
        )
        end = next((i + 1 for i, token in enumerate(completion) if token in stops), None)
        gap = len(list(itertools.takewhile(bool, reversed(padding))))
        yield Sample(rollout, index, prompt, tuple(completion[:end]), end is not None, gap)


def _find(row: Row, by_prompt: dict[tuple[int, ...], list[Sample]]) -> Scored | None:
    tokens = row.tokens.tolist()
    for length in {len(prompt) for prompt in by_prompt if prompt}:
        # A greedy evaluation may happen to produce the same text as the sampler.
        for sample in sorted(by_prompt.get(row.text[:length], ()), key=lambda s: s.rollout.greedy):
            for gap in {0, sample.gap}:
                start = int(row.real_columns[length - 1]) + 1 + gap
                *body, last = sample.response
                end = start + len(body)
                if end < len(tokens) and tokens[start:end] == body:
                    lost_eos = sample.finished and row.padding[end]
                    if tokens[end] in (last, UNKNOWN) or end == len(tokens) - 1 or lost_eos:
                        return Scored(sample, row, start)
    return None
