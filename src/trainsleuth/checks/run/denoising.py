"""A sampler must meet a denoiser with the times, noise, scaling and target that training used."""

import math

import numpy as np

from trainsleuth.checks import Findings, Rule, Skip, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.evidence.denoising.agreement import NEGATED, Trial, readings
from trainsleuth.evidence.denoising.calls import drawn_from
from trainsleuth.evidence.denoising.sampling import Sampling, samplings, schedules
from trainsleuth.evidence.denoising.schedule import TO_DATA, TO_NOISE, mix
from trainsleuth.evidence.denoising.training import noisings_in
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.snapshot import Node


def _sampled(process: Process) -> list[Sampling]:
    if not (found := samplings(process)):
        what = "its sampler" if schedules(process) else "a denoiser"
        raise Skip(f"no step of {what} was recognised")
    # A loop's start tells the causes apart best.
    return sorted(found, key=lambda sampling: not sampling.is_first)


@check("timestep-scale-differs")
@each_trainer
def time_differs(process: Process, rule: Rule) -> Findings:
    """Pure noise comes with a time at which training gave the model mostly noise."""
    for sampling in _sampled(process):
        schedule, time = sampling.schedule, sampling.visits[0].time
        is_outside = (
            sampling.is_first
            and schedule.is_bounded
            and schedule.distance_outside(time) > rule.limit("spans")
        )
        if is_outside or (_starts_clean(sampling, rule) and not _runs_backwards(sampling)):
            low, high = schedule.times[[0, -1]]
            seen = rule.say(
                "seen", low=low, high=high, noisy=schedule.noisy_end, **_times(sampling)
            )
            yield rule.finding(sampling.site, seen, related=[schedule.latest.use.site])
            return
        rule.examined(_agrees(sampling, rule))


@check("flow-direction-reversed")
@each_trainer
def direction_reversed(process: Process, rule: Rule) -> Findings:
    """From pure noise, the time and the steps both lead towards the data."""
    for sampling in _sampled(process):
        schedule, related = sampling.schedule, [sampling.schedule.latest.loss.site]
        if _starts_clean(sampling, rule) and _runs_backwards(sampling):
            ends = {"noisy": schedule.noisy_end, "clean": schedule.clean_end}
            seen = rule.say("time", **ends, **_times(sampling))
            yield rule.finding(sampling.site, seen, related=related)
            return
        if (wrong := _disagreeing(sampling, rule)) and _reading(sampling, wrong, rule) == NEGATED:
            evidence = rule.say("sign", target=schedule.target), _step(wrong[0], rule)
            yield rule.finding(wrong[0].step.site, *evidence, related=related)
            return
        rule.examined(sampling.start and _agrees(sampling, rule))


@check("prediction-target-differs")
@each_trainer
def target_differs(process: Process, rule: Rule) -> Findings:
    """The target is made of the input's own data and noise, and the sampler reads it as that."""
    steps = process.recognised(noisings_in)
    if len(steps) > 1 and all(step.lacks_own_noise for step in steps):
        last = steps[-1]
        assert last.stray
        related = [last.stray.site, last.noise.site]
        yield rule.finding(last.loss.site, rule.say("stray"), related=related, variant="stray")
        return
    for sampling in _sampled(process):
        schedule, wrong = sampling.schedule, _disagreeing(sampling, rule)
        if wrong and (reading := _reading(sampling, wrong, rule)) not in (None, NEGATED):
            seen = rule.say("seen", target=schedule.target, reading=reading)
            related = [schedule.latest.loss.site]
            yield rule.finding(wrong[0].step.site, seen, _step(wrong[0], rule), related=related)
            return
        rule.examined(_agrees(sampling, rule))


@check("noise-schedule-differs")
@each_trainer
def schedule_differs(process: Process, rule: Rule) -> Findings:
    """A step leads from the noise level that training had at its time to that at the next."""
    for sampling in _sampled(process):
        if (wrong := _disagreeing(sampling, rule)) and not _reading(sampling, wrong, rule):
            readers = (n.site for output in wrong[0].step.start.outputs for n in output.consumers)
            related = [*readers, sampling.schedule.latest.noisy.site, sampling.site]
            yield rule.finding(wrong[0].step.site, _step(wrong[0], rule), related=related)
            return
    judged = [trial for sampling in _sampled(process) for trial in sampling.trials]
    rule.examined(judged and all(min(t.misfits()) <= rule.limit("misfit") for t in judged))


@check("sampler-input-unscaled")
@each_trainer
def input_unscaled(process: Process, rule: Rule) -> Findings:
    """The first input is about as large as training's inputs were at that time."""
    for sampling in _sampled(process):
        first = [trial for trial in sampling.trials if trial.step.start is sampling.visits[0]]
        if not (sampling.start and first):
            continue
        (a, b), size = first[0].given, sampling.start.size
        usual = math.hypot(a * math.sqrt(np.mean(sampling.schedule.clean**2)), b)
        rule.examined()
        if size > rule.limit("larger") * usual or 0 < size < abs(b) / rule.limit("smaller"):
            seen = rule.say("seen", size=size, usual=usual, time=sampling.visits[0].time)
            yield rule.finding(sampling.site, seen, related=[sampling.start.site])
            return


@check("noise-distribution-differs")
@each_trainer
def distribution_differs(process: Process, rule: Rule) -> Findings:
    """The sampler draws the kind of noise that training did."""
    for sampling in _sampled(process):
        noise, start = sampling.schedule.latest.noise, sampling.start
        drawn = [(start.distribution, start.site)] if start and start.is_certain else []
        draws = (draw for step in sampling.steps for draw in step.update.draws)
        drawn += [(kind, draw.site) for draw in draws if (kind := drawn_from(draw))]
        for kind, site in drawn if (trained := sampling.schedule.latest.distribution) else ():
            rule.examined()
            if kind != trained:
                seen = rule.say("seen", trained=trained, drawn=kind)
                place = noise.site if trained == "uniform" else site
                yield rule.finding(place, seen, related=[noise.site, site])
                return


@check("diffusion-data-scale-wrong")
@each_trainer
def data_clipped(process: Process, rule: Rule) -> Findings:
    """The range to which a sampler clips its estimate of the clean sample holds the data."""
    for sampling in _sampled(process):
        clean = sampling.schedule.clean
        for trial in sampling.trials:
            for clamp, given in trial.step.clamps:
                # The estimate is the value in which a perfect model leaves the data alone.
                data, noise = trial.through(given)
                if not (abs(data - 1) < 0.2 and abs(noise) < 0.2):
                    continue
                rule.examined()
                low, high = _bounds(clamp)
                margin = rule.limit("margin") * min(high - low, np.ptp(clean))
                share = ((clean < low - margin) | (clean > high + margin)).mean()
                if share > rule.limit("share"):
                    span = {"least": clean.min(), "most": clean.max()}
                    seen = rule.say("seen", low=low, high=high, share=share, **span)
                    related = [sampling.schedule.latest.noisy.site]
                    yield rule.finding(clamp.site, seen, related=related)
                    return


def _bounds(clamp: Node) -> tuple[float, float]:
    assert clamp.op
    names = ("max",) if clamp.op.name == "clamp_max" else ("min", "max")
    given = dict(zip(names, clamp.op.args[1:], strict=False)) | clamp.op.kwargs
    low, high = (given.get(name, given.get(f"{name}_val")) for name in ("min", "max"))  # hardtanh
    return -math.inf if low is None else low, math.inf if high is None else high


def _starts_clean(sampling: Sampling, rule: Rule) -> bool:
    schedule = sampling.schedule
    share = np.interp(sampling.visits[0].time, schedule.times, schedule.noise_shares)
    is_noise = sampling.start and (sampling.start.is_certain or _disagreeing(sampling, rule))
    return bool(is_noise and share < rule.limit("noise") * schedule.noise_shares.max())


def _runs_backwards(sampling: Sampling) -> bool:
    """A flow's time moves towards the noise, in steps of a size that fits the range of training."""
    schedule, first, last = sampling.schedule, sampling.visits[0], sampling.visits[-1]
    progress = (last.time - first.time) / (schedule.noisy_end - schedule.clean_end)
    pulls = [abs(step.update.pull) for step in sampling.steps]
    return schedule.target in (TO_DATA, TO_NOISE) and progress > 0.1 * max(pulls, default=0)


def _agrees(sampling: Sampling, rule: Rule) -> bool:
    misfits = [np.median(trial.misfits()) for trial in sampling.trials]
    return bool(misfits and np.median(misfits) <= rule.limit("misfit"))


def _disagreeing(sampling: Sampling, rule: Rule) -> list[Trial]:
    """All of its steps, if each is wrong by every estimate of what training did."""
    found = sampling.trials
    if not (sampling.is_first or len(found) > 1):
        return []
    return found if all(min(t.misfits()) > rule.limit("misfit") for t in found) else []


def _reading(sampling: Sampling, wrong: list[Trial], rule: Rule) -> str | None:
    """The target for which these steps would be right. It would show from the first step on."""
    if not sampling.is_first:
        return None
    misfits = {name: max(min(trial.misfits(name)) for trial in wrong) for name in readings()}
    fitting = [name for name, misfit in misfits.items() if misfit < rule.limit("misfit") / 2]
    return NEGATED if NEGATED in fitting else min(fitting, key=misfits.__getitem__, default=None)


def _times(sampling: Sampling) -> dict[str, str]:
    return {"times": ", ".join(f"{visit.time:.4g}" for visit in sampling.visits[:4])}


def _step(trial: Trial, rule: Rule) -> str:
    start, end = trial.step.start.time, trial.step.end.time
    mixes = {"given": trial.given, "reached": trial.reached, "expected": trial.expected}
    words = {name: mix(*weights) for name, weights in mixes.items()}
    return rule.say("step", start=start, end=end, **words)
