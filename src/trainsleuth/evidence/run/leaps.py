"""A loss far above those just before it: how high it went, why, and what came after."""

import math
from dataclasses import dataclass
from statistics import median

from trainsleuth.evidence.run.core import Fact, Process, Site
from trainsleuth.evidence.run.losses import Loss
from trainsleuth.evidence.run.repeats import BatchIdentity
from trainsleuth.evidence.run.wiring import Optimizer

_STEPS_OF_A_SPIKE = 17
"""The recorder writes the ring of losses this long after a leap."""


class Leap(Fact):
    kind = "leap"
    site: Site | None
    value: float
    before: list[float]
    batch: BatchIdentity | None
    peaks: dict[str, list[float]]
    """For some tensors of data, the value in each row that is furthest from zero."""
    rates: list[tuple[int, float | None]]
    """The learning rate at a few earlier steps, and at this one."""
    state_steps: float | None
    weight_rms: dict[int, float]


class LatestLosses(Fact):
    kind = "latest-losses"
    site: Site | None
    values: list[float]


@dataclass(frozen=True)
class Spike:
    leap: Leap
    usual: float
    peak: float
    highest_before: float
    """At any time, the start of training included."""
    recovered_at: int | None
    end: float


def spikes(process: Process) -> list[Spike]:
    """In order. A loss that changes sign has no scale, and a new optimizer may have a new task."""
    starts = {fact.number: fact.step for fact in process.facts(Optimizer)[::-1]}.values()
    return [
        _spike(process, leap)
        for leap in process.facts(Leap)
        if min(leap.before) >= 0
        and median(leap.before) > 0
        and not any(abs(leap.step - start) <= 2 for start in starts)
    ]


def _spike(process: Process, leap: Leap) -> Spike:
    losses = [loss for loss in process.facts(Loss) if loss.site == leap.site]
    rings = [r for r in process.facts(LatestLosses) if r.site == leap.site and r.step >= leap.step]
    following = rings[0].values[-_STEPS_OF_A_SPIKE:] if rings else []
    # A loss that climbed over a few steps is measured from where the climb began.
    calm = leap.before[: len(leap.before) * 3 // 4]
    earlier = [loss.value for loss in losses if loss.step < leap.step - _STEPS_OF_A_SPIKE]
    later = [(loss.step, loss.value) for loss in losses if loss.step > leap.step]
    if rings:
        later += [(ring.step, median(ring.values[-8:])) for ring in (rings[0], rings[-1])]
    later.sort()
    return Spike(
        leap,
        usual=median(calm),
        peak=max(filter(math.isfinite, [leap.value, *following])),
        highest_before=max(calm + earlier),
        recovered_at=next((step for step, value in later if value <= max(calm)), None),
        end=later[-1][1] if later else leap.value,
    )
