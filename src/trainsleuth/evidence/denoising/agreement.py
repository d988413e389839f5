"""Does a sampler's step agree with training? It is tried on a perfect model.

Given a data + b noise, such a model returns c data + d noise. A sound step turns these two into
the mix that training used for the next time, whichever solver and parameterisation it has.
"""

import math
from dataclasses import dataclass

import numpy as np

from trainsleuth.evidence.denoising.schedule import Schedule, standard_targets
from trainsleuth.evidence.denoising.steps import Step, Update
from trainsleuth.evidence.snapshot.arrays import Numbers

NEGATED = "minus its target"

# Further out, no curve through the times of training is to be trusted.
_FURTHEST_OUTSIDE = 0.1
# In the last few steps, rounding a time to a whole number is as large as the step.
_LEAST_NOISE = 0.15


@dataclass(frozen=True, eq=False)
class Trial:
    step: Step
    estimates: list[Numbers]

    def misfits(self, reading: str | None = None) -> list[float]:
        """For each estimate, as a share of the step's size. A `reading` is another target."""
        return [_misfit(self.step.update, *_with_target(e, reading)) for e in self.estimates]

    @property
    def given(self) -> tuple[float, float]:
        """The weights of data and noise before the step."""
        return float(self.estimates[0][0, 0]), float(self.estimates[0][0, 1])

    @property
    def expected(self) -> tuple[float, float]:
        return float(self.estimates[0][1, 0]), float(self.estimates[0][1, 1])

    @property
    def reached(self) -> tuple[float, float]:
        data, noise = self.through(self.step.update)
        return data, math.hypot(noise, self.step.update.fresh)

    def through(self, update: Update) -> tuple[float, float]:
        """The weights of the data and of the old noise in a value that the step computes."""
        a, b, c, d = map(float, self.estimates[0][0])
        return update.keep * a + update.pull * c, update.keep * b + update.pull * d


def trials_of(steps: list[Step], schedule: Schedule, is_first: bool) -> list[Trial]:
    """Of the steps that can be judged. With `is_first`, they begin the sampler's loop."""
    # Langevin steps stay at one time, and are not meant to reach another.
    if any(step.start.time == step.end.time and step.update.pull for step in steps):
        return []
    found = []
    for step in (step for step in steps if step.start.time != step.end.time):
        start, end = step.start.time, step.end.time
        outside = max(map(schedule.distance_outside, (start, end)))
        share = np.interp(end, schedule.times, schedule.noise_shares)
        is_known = outside <= _FURTHEST_OUTSIDE or schedule.is_straight
        if is_known and (is_first or share > _LEAST_NOISE):
            with np.errstate(all="ignore"):
                estimates = schedule.estimates(start, end)
            trial = Trial(step, estimates)
            if np.isfinite(estimates).all() and not _magnifies_doubt(trial, np.ptp(schedule.times)):
                found.append(trial)
    return found


def _magnifies_doubt(trial: Trial, span: float) -> bool:
    """Where the data's weight is all but zero, as a cosine schedule ends, a step divides by it."""
    step, starts = trial.step, [estimate[0, 0] for estimate in trial.estimates]
    start, end, tangent = trial.estimates[0][:, 0]
    slope, growth = (tangent - start) / (step.end.time - step.start.time), abs(step.update.keep - 1)
    is_nearly_zero = abs(start) < 0.01 * span * abs(slope)
    return bool(
        (is_nearly_zero and growth > 0.1) or np.ptp(starts) * growth > abs(end - start) > 1e-6
    )


def readings() -> list[str]:
    return [NEGATED, *standard_targets(np.ones(1), np.ones(1))]


def _with_target(estimate: Numbers, reading: str | None) -> tuple[Numbers, Numbers, Numbers]:
    start, end, tangent = estimate.copy()
    if reading == NEGATED:
        start[2:] *= -1
    elif reading:
        start[2:] = standard_targets(start[0], start[1])[reading]
    return start, end, tangent


def _misfit(update: Update, start: Numbers, end: Numbers, tangent: Numbers) -> float:
    """An exact solver lands on `end` and Euler's method on `tangent`, so between them is right."""
    (a, b, c, d), keep, pull, fresh = start, update.keep, update.pull, update.fresh
    data = _outside(keep * a + pull * c, end[0], tangent[0])
    data_step = max(abs(end[0] - a), abs((keep - 1) * a), abs(pull * c), 1e-6)
    kept = keep * b + pull * d
    total = math.copysign(math.hypot(kept, fresh), kept if abs(kept) > fresh else 1)
    noise = _outside(total, end[1], tangent[1])
    # To DDPM's mean, people add anything from no fresh noise to a forward step's worth.
    if a * end[0] > 0 and b > 0 and kept >= 0:
        ratio = a / end[0]
        shortfall = ratio * end[1] ** 2 / b - kept
        if total < end[1]:
            noise = min(noise, max(shortfall, 0))
        elif fresh**2 < 1.1 * (b**2 - (ratio * end[1]) ** 2):
            noise = min(noise, abs(shortfall))
    noise_step = max(abs(end[1] - b), abs((keep - 1) * b), abs(pull * d), abs(total - kept), 1e-6)
    return float(max(data / data_step, noise / noise_step))


def _outside(value: float, one: float, other: float) -> float:
    return max(min(one, other) - value, value - max(one, other), 0)
