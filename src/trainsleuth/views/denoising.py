"""What a denoiser is trained to predict, and how its sampler meets it."""

import numpy as np

from trainsleuth.evidence.denoising.sampling import Sampling, samplings, schedules
from trainsleuth.evidence.denoising.schedule import Schedule, mix
from trainsleuth.views.moments import Moments
from trainsleuth.views.page import Page, table

_TIMES_SHOWN = 5
_MOST_SHOWN = 2
_MOST_STEPS = 8


def add_training(page: Page, moments: Moments) -> None:
    known = schedules(moments.process) if moments.process else []
    depth = min((schedule.latest.use.call.depth for schedule in known), default=0)
    for schedule in [each for each in known if each.latest.use.call.depth == depth][:_MOST_SHOWN]:
        use, clean = schedule.latest.use, schedule.clean
        rows = np.unique(np.linspace(0, len(schedule.times) - 1, _TIMES_SHOWN).astype(int))
        times, weights = schedule.times[rows].tolist(), schedule.weights[rows].tolist()
        page.data.setdefault("denoisers", []).append(
            {"model": use.call.name, "target": schedule.target, "times": times, "weights": weights}
        )
        lines = [
            f"it is trained to predict {schedule.target}; the noise is {_kind(schedule)}",
            f"the data is {clean.min():.3g}..{clean.max():.3g} mean {clean.mean():.3g} "
            f"sd {clean.std():.3g}",
        ]
        cells = [
            [f"{t:.4g}", mix(*w[:2]), mix(*w[2:])] for t, w in zip(times, weights, strict=True)
        ]
        lines += table(["time", "input", "target"], cells)
        page.add(f"Denoising: {use.call.name} in training at {use.site}", lines)


def add_sampling(page: Page, moments: Moments) -> None:
    found = samplings(moments.process) if moments.process else []
    by_site: dict[object, list[Sampling]] = {}
    for sampling in found:
        # A loop's later stretches go on from its start.
        by_site.setdefault(sampling.site, []).append(sampling)
    for site, (first, *later) in list(by_site.items())[-_MOST_SHOWN:]:
        snapshot = first.visits[0].uses[0].snapshot
        stretches = [first, *(s for s in later if s.visits[0].uses[0].snapshot is snapshot)]
        times = ", ".join(f"{visit.time:.4g}" for visit in first.visits[:4])
        origin = f"{first.start.distribution} noise" if first.start else "an input"
        lines = [f"it starts from {origin} of size {first.visits[0].state.value.rms:.3g}"]
        lines[0] += f", at the times {times}"
        cells = [
            [
                f"{trial.step.start.time:.4g} → {trial.step.end.time:.4g}",
                str(trial.step.update),
                mix(*trial.reached),
                mix(*trial.expected),
            ]
            for stretch in stretches
            for trial in stretch.trials[: 1 if len(stretches) > 1 else None]
        ]
        columns = ["time", "next input", "with a perfect model", "in training"]
        page.add(f"Denoising: the sampler at {site}", lines + table(columns, cells[:_MOST_STEPS]))


def _kind(schedule: Schedule) -> str:
    return schedule.latest.distribution or "of mixed kinds"
