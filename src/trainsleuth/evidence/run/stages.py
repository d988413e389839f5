"""The stages of a script: stretches of training that follow one another.

Supervised tuning and then preference tuning are two stages, and so are two folds. Optimizers that
take turns, as in a GAN, belong to one.
"""

import bisect
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from trainsleuth.evidence.run.core import Process, Run
from trainsleuth.evidence.run.loss_calls import LossCall, traced_steps
from trainsleuth.evidence.run.wiring import Gradients, Update, optimizers

_FEWEST_STEPS = 6
"""A shorter stretch, such as a trial step before the loop, is too little to judge alone."""
_DIVIDED = (
    *("gradients", "update", "loss", "loss-call", "batch", "activation", "hidden-weights", "cut"),
    *("constant-term", "token-targets", "nearest-input", "pairs", "target-pair", "relabelled"),
    *("norm-statistics", "plateau-step", "non-finite", "broadcast", "softmax-axis", "subject"),
    *("squashed-twice", "given-probabilities", "recalled-rows", "model-size", "lm_adapter"),
    "non-finite-values",
)
"""Facts about one step. All others, such as what was loaded, hold for every stage."""


@dataclass(frozen=True)
class Stage:
    process: Process
    """Holds only this stage's share of the facts about steps."""
    first: int
    last: int


@dataclass
class _Stretch:
    first: int
    last: int
    work: set[object]
    """What was trained and by which lines, whichever optimizer object did it."""
    losses: set[object]
    """Where its supervised losses were computed."""
    is_traced: bool = False
    """False if no snapshot fell into it, so that its losses are unknown."""


def stages(run: Run) -> list[Stage]:
    """Of all training processes in turn."""
    return [stage for process in run.trainers for stage in stages_of(process)]


def stages_of(process: Process) -> list[Stage]:
    # Finding the stages is not part of what a check reads.
    read = set(process.kinds_read)
    found = process.derived(_divide)
    process.kinds_read &= read
    return found


def _divide(process: Process) -> list[Stage]:
    starts = [1, *(stretch.first for stretch in _joined(_stretches(process))[1:])]
    if len(starts) == 1:
        return [Stage(process, 1, process.steps)]

    def part_of(line: dict[str, Any]) -> int:
        # An evaluation carries the number of the step after the weights that it scores.
        is_evaluation = line["kind"] in ("recalled-rows", "plateau-step") or (
            line.get("with_gradient", line.get("training")) is False
        )
        return max(0, bisect.bisect_right(starts, line.get("step", 1) - is_evaluation) - 1)

    parts = process.divided(_DIVIDED, len(starts), part_of)
    ends = [*(start - 1 for start in starts[1:]), process.steps]
    return [Stage(*stage) for stage in zip(parts, starts, ends, strict=True)]


def _stretches(process: Process) -> list[_Stretch]:
    """The steps over which each optimizer was fed by each backward call, with overlaps merged."""
    backward = {e.step: tuple(e.stack) for e in process.facts(Gradients) if e.event == "backward"}
    losses = defaultdict(set)
    for call in process.facts(LossCall):
        if call.backward is not None:
            losses[call.step].add(tuple(call.stack))
    known = process.derived(optimizers)
    traced = process.derived(traced_steps)
    spans: dict[object, _Stretch] = {}
    for update in process.facts(Update):
        stack = backward.get(update.step)
        span = spans.setdefault((update.optimizer, stack), _Stretch(update.step, 0, set(), set()))
        trained = known[update.optimizer].trainable if update.optimizer in known else None
        span.last = update.step
        span.work |= {stack, *(trained or update.parameters)}
        span.losses |= losses[update.step]
        span.is_traced |= update.step in traced
    merged: list[_Stretch] = []
    for span in spans.values():
        if merged and span.first <= merged[-1].last:
            _extend(merged[-1], span)
        else:
            merged.append(span)
    return merged


def _joined(stretches: list[_Stretch]) -> list[_Stretch]:
    """A loop that only makes its optimizer anew, as at each epoch, is still one stage."""
    joined: list[_Stretch] = []
    for stretch in stretches:
        before = joined[-1] if joined else None
        if before and (_does_same(stretch, before) or _is_short(stretch) or _is_short(before)):
            _extend(before, stretch)
        else:
            joined.append(stretch)
    return joined


def _does_same(one: _Stretch, other: _Stretch) -> bool:
    is_same_loss = one.losses == other.losses or not (one.is_traced and other.is_traced)
    return one.work == other.work and is_same_loss


def _is_short(stretch: _Stretch) -> bool:
    return stretch.last - stretch.first + 1 < _FEWEST_STEPS


def _extend(stretch: _Stretch, later: _Stretch) -> None:
    stretch.last = max(stretch.last, later.last)
    stretch.work |= later.work
    stretch.losses |= later.losses
    stretch.is_traced |= later.is_traced
