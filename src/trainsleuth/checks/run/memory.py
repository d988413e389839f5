"""Memory should level off."""

from trainsleuth.checks import Findings, Rule, Skip, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.supervision import is_reinforcement
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.losses import KeptGraphs
from trainsleuth.evidence.run.memory import Growth, settled_readings, steady_growth

_MB = 1e6


def _growth(growth: Growth, rule: Rule) -> str:
    minutes = growth.seconds_left / 60
    return rule.say(
        "growth",
        device=growth.device,
        per_step=growth.per_step / _MB,
        used=growth.last.used[growth.device] / _MB,
        step=growth.last.step,
        steps_left=float(f"{growth.steps_left:.2g}"),
        time_left=f"{minutes:.2g} minutes" if minutes < 90 else f"{minutes / 60:,.0f} hours",
    )


@check("loss-kept-with-graph")
@each_trainer
def kept_with_graph(process: Process, rule: Rule) -> Findings:
    """Old losses and activations do not keep their graphs alive."""
    if process.steps < rule.limit("age"):
        raise Skip("too few optimizer steps were seen")
    rule.examined()
    growth = process.derived(steady_growth)
    if growth and (holder := growth.holder) and holder.has_graph:
        if growth.total >= rule.limit("megabytes") * _MB:
            kept = rule.say("chain" if holder.item_bytes is None else "items", **dict(holder))
            yield rule.finding(growth.site, _growth(growth, rule), kept)
            return
    for fact in process.facts(KeptGraphs)[::-1]:
        if fact.count >= rule.limit("graphs") and fact.step - fact.since >= rule.limit("age"):
            yield rule.finding(fact.site, rule.say("seen", **dict(fact)))
            return


@check("memory-leak")
@each_trainer
def memory_leak(process: Process, rule: Rule) -> Findings:
    """No container grows with every step and takes the memory with it."""
    if not settled_readings(process):
        raise Skip("too few optimizer steps were seen")
    if is_reinforcement(process):
        raise Skip("a replay buffer that is still filling looks like a leak")
    growth = process.derived(steady_growth)
    if not growth or growth.total < rule.limit("megabytes") * _MB:
        rule.examined()
    elif not growth.holder:  # Such as a cache, or pages of a large array that are first touched.
        yield rule.finding(None, _growth(growth, rule), rule.say("no-holder"), severity="note")
    elif not growth.holder.has_graph:
        kept = rule.say("items", **dict(growth.holder))
        yield rule.finding(growth.site, _growth(growth, rule), kept)
