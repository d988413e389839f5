"""A leap of the loss is put down to samples, the schedule, the optimizer's state or one layer."""

from statistics import median

from trainsleuth.checks import Findings, Rule, Skip, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.supervision import is_reinforcement
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.leaps import LatestLosses, Leap, Spike, spikes
from trainsleuth.evidence.run.repeats import name_samples
from trainsleuth.evidence.run.wiring import changes_by_parameter


def _large_spikes(process: Process, rule: Rule) -> list[Spike]:
    if is_reinforcement(process):
        raise Skip("an agent's loss leaps whenever it meets something new")
    rule.examined(any(len(f.values) >= rule.limit("steps") for f in process.facts(LatestLosses)))
    return [s for s in process.derived(spikes) if s.peak >= rule.limit("height") * s.highest_before]


def _outcome(spike: Spike, rule: Rule) -> str:
    return rule.say("recovered" if spike.recovered_at else "damaged", **vars(spike))


@check("bad-data-pocket")
@each_trainer
def extreme_samples(process: Process, rule: Rule) -> Findings:
    """No leap of the loss comes with a few samples that are far larger than the rest."""
    for spike in _large_spikes(process, rule):
        leap = spike.leap
        if leap.value < rule.limit("height") * max(leap.before):
            continue  # It was already climbing before this batch.
        for name, peaks in leap.peaks.items():
            usual = median(map(abs, peaks))
            rows = [row for row, peak in enumerate(peaks) if abs(peak) > rule.limit("size") * usual]
            if usual and (samples := name_samples(leap.batch, rows, len(peaks))):
                value = max((peaks[row] for row in rows), key=abs)
                cause = rule.say("samples", samples=samples, name=name, value=value, usual=usual)
                site = leap.batch.site if leap.batch else leap.site
                # `loss-spikes` is folded into this finding, and brings the size of the leap.
                outcome = _outcome(spike, rule)
                yield rule.finding(site, cause, outcome, related=[leap.site], step=leap.step)
                return


@check("loss-spikes")
@each_trainer
def loss_spikes(process: Process, rule: Rule) -> Findings:
    """The loss never leaps far above all that it has been."""
    if not (found := _large_spikes(process, rule)):
        return
    # Later leaps are often the echo of the first.
    spike, height = found[0], max(each.peak for each in found) / found[0].highest_before
    leap = spike.leap
    cause = _rate(leap, rule) or _state(leap, rule) or _layer(process, leap, rule)
    is_grave = height >= rule.limit("grave") or (cause and not spike.recovered_at)
    yield rule.finding(
        leap.site,
        rule.say("seen", step=leap.step, **vars(spike)),
        _outcome(spike, rule),
        *filter(None, [cause]),
        step=leap.step,
        severity=None if is_grave else "note",
    )


def _rate(leap: Leap, rule: Rule) -> str | None:
    rates = [(rate, step) for step, rate in leap.rates if rate is not None]
    if rates and rates[-1][0] > rule.limit("rate_rise") * min(rates)[0]:
        return rule.say("schedule", was=min(rates)[0], since=min(rates)[1], now=rates[-1][0])
    return None


def _state(leap: Leap, rule: Rule) -> str | None:
    is_young = leap.state_steps is not None and leap.state_steps < len(leap.before) / 2
    return rule.say("state", steps=leap.state_steps) if is_young else None


def _layer(process: Process, leap: Leap, rule: Rule) -> str | None:
    growths = []
    for number, changes in process.derived(changes_by_parameter).items():
        earlier = [change for change in changes if change.step < leap.step and change.weight_rms]
        if earlier and number in leap.weight_rms and len(process.parameters[number].shape) > 1:
            growths.append((leap.weight_rms[number] / earlier[-1].weight_rms, number))
    if len(growths) < 2:
        return None
    (others, _), (growth, number) = sorted(growths)[-2:]
    if growth < rule.limit("layer_growth") * max(others, 1):
        return None
    return rule.say("layer", name=process.parameters[number].name, growth=growth, others=others)
