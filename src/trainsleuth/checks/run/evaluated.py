"""What is evaluated should be what was trained: its weights, and its BatchNorm statistics."""

from collections import defaultdict

from trainsleuth.checks import Findings, Rule, Skip, check
from trainsleuth.checks.run import each_stage, each_trainer
from trainsleuth.checks.run.supervision import has_rival_losses, is_reinforcement
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.model import NormStatistics, WeightsInUse
from trainsleuth.evidence.run.wiring import changes_by_parameter


@check("evaluated-copy-never-updated")
@each_trainer
def stale_copy(process: Process, rule: Rule) -> Findings:
    """The evaluated model changes as training goes on."""
    by_module = defaultdict(list)
    for fact in process.facts(WeightsInUse):
        by_module[fact.module].append(fact)
    # A teacher or a reference feeds the loss, and is meant to stand still.
    apart = [facts for facts in by_module.values() if not any(fact.fed_loss for fact in facts)]
    later = [[fact for fact in facts if fact.step > 1] for facts in apart]
    scored = [facts for facts in later if len({fact.step for fact in facts}) > 1]
    if not scored or is_reinforcement(process):
        raise Skip("no second evaluation was seen")
    trained = [process.parameters[number] for number in process.derived(changes_by_parameter)]
    stale = [facts for facts in scored if len({fact.checksum for fact in facts}) == 1]
    rule.examined(len(stale) < len(scored))
    for first, *_, last in stale if len(stale) == len(scored) else ():
        copy = process.parameters[first.first_parameter]
        is_twin = any(p.name == copy.name and p.model != copy.model for p in trained)
        if is_twin and copy.origin != "loaded" and last.step - first.step >= rule.limit("steps"):
            evidence = rule.say("seen", name=first.name, first=first.step, last=last.step)
            yield rule.finding(last.site, evidence, related=[copy.site])


@check("batchnorm-statistics-stale")
@each_stage
def stale_statistics(process: Process, rule: Rule) -> Findings:
    """BatchNorm's running statistics fit the batches."""
    facts = process.facts(NormStatistics)
    evaluated = [fact for fact in facts if not fact.training and fact.step > 1]
    if not evaluated:
        raise Skip("no BatchNorm layer was evaluated")
    latest = evaluated[-1]
    if latest.is_initial and latest.has_learned and any(fact.training for fact in facts):
        yield rule.finding(latest.site, rule.say("initial", **dict(latest)))
        return
    # A discriminator is fed real and generated batches in turn.
    if has_rival_losses(process):
        return
    settled = defaultdict(list)
    for fact in facts:
        if fact.training and fact.batches >= rule.limit("batches"):
            settled[fact.name].append(fact)
    for *earlier, last in settled.values():
        gaps = [
            fact.shift > rule.limit("shift") or fact.ratio > rule.limit("ratio")
            for fact in (*earlier[-2:], last)
        ]
        rule.examined(len(gaps) > 1)
        if len(gaps) > 1 and all(gaps):
            yield rule.finding(last.site, rule.say("apart", **dict(last)), value=last.momentum)
            return
