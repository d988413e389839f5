"""Supervised next-token training, gathered by the place and stage that it happened in."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from trainsleuth.evidence.run.core import Process
from trainsleuth.evidence.run.lm.facts import Pass, Rollout, token_names
from trainsleuth.evidence.run.lm.pairs import comparisons
from trainsleuth.evidence.run.lm.rounds import online_places
from trainsleuth.evidence.run.lm.rows import Row, Scoring, scorings

_FEWEST_ROWS = 8
_NEARLY_ALL = 0.95
_LEAST_AIMED = 0.8


@dataclass(eq=False)
class SupervisedStage:
    first: Pass
    rows: list[Row]
    last_step: int
    markers: set[int]
    """Tokens that are written like `<|end|>` or `[SEP]`."""

    @cached_property
    def opening(self) -> tuple[int, ...]:
        """The tokens that nearly every sample starts with."""
        opening: tuple[int, ...] = ()
        for length in range(1, max(len(row.text) for row in self.rows)):
            [(start, count)] = Counter(row.text[:length] for row in self.rows).most_common(1)
            if count < _NEARLY_ALL * len(self.rows):
                break
            opening = start
        return opening

    @cached_property
    def holds_samples(self) -> bool:
        """Each row is one sample, and not a window cut from a stream of text."""
        is_ragged = len({len(row.text) for row in self.rows}) > 2
        return bool(self.opening) or is_ragged or self.masks_prompts

    @cached_property
    def masks_prompts(self) -> bool:
        masked = sum(bool(row.ungraded[row.real_columns[1:2]].any()) for row in self.rows)
        return masked >= _NEARLY_ALL * len(self.rows)

    @cached_property
    def end_markers(self) -> set[int]:
        """The end markers that are graded near the end of most samples."""
        candidates = self.markers | set(self.first.specials.eos)
        ends = Counter(t for row in self.rows for t in set(row.targets[row.graded][-3:].tolist()))
        return {t for t, count in ends.items() if t in candidates and 2 * count > len(self.rows)}


def supervised_stages(process: Process) -> list[SupervisedStage]:
    compared = {s.place for each in process.derived(comparisons) for s in each.graded}
    others = compared | process.derived(online_places)
    groups: defaultdict[object, list[Scoring]] = defaultdict(list)
    for scoring in process.derived(scorings):
        fact = scoring.fact
        if (
            fact.targets
            and scoring.place not in others
            and scoring.share_with_target(1) >= _LEAST_AIMED
        ):
            groups[fact.model, scoring.place].append(scoring)
    names = process.derived(token_names).items()
    markers = {t for t, name in names if len(name) > 2 and name[0] + name[-1] in ("<>", "[]")}
    found = []
    for group in groups.values():
        rows = [row for scoring in group for row in scoring.rows if row.text]
        lowered = sum(row.weights.sum() < 0 for row in rows)
        if len(rows) >= _FEWEST_ROWS and lowered <= (1 - _NEARLY_ALL) * len(rows):
            found.append(SupervisedStage(group[0].fact, rows, group[-1].fact.step, markers))
    return found


def rollouts_by_stage(process: Process) -> list[tuple[SupervisedStage, list[Rollout]]]:
    """Each stage with the generations that came after it and before the next one."""
    stages = process.derived(supervised_stages)
    by_stage: dict[SupervisedStage, list[Rollout]] = {stage: [] for stage in stages}
    for rollout in process.facts(Rollout):
        earlier = [stage for stage in stages if stage.first.step < rollout.step]
        same_model = [stage for stage in earlier if stage.first.model == rollout.model]
        if earlier:  # A model that was reloaded or merged has another number.
            by_stage[(same_model or earlier)[-1]].append(rollout)
    return list(by_stage.items())


def prompts_of(rollout: Rollout) -> list[tuple[int, ...]]:
    rows = zip(rollout.prompts, rollout.padding, strict=True)
    return [tuple(t for t, is_pad in zip(*row, strict=True) if not is_pad) for row in rows]
