"""Replicas should hold the same weights, see different data, and keep in step."""

from collections import defaultdict

from trainsleuth.checks import Findings, Rule, Severity, Skip, check
from trainsleuth.checks.run.naming import listed
from trainsleuth.evidence.run import Process, Run
from trainsleuth.evidence.run.inputs import Loader, TrainingRows
from trainsleuth.evidence.run.ranks import Rank, SamplerPass, Stall
from trainsleuth.evidence.run.wiring import Update


def _ranks(run: Run) -> dict[int, Process]:
    ranks = {fact.rank: process for process in run.processes for fact in process.facts(Rank)}
    if len(ranks) < 2:
        raise Skip("the run is not distributed")
    return dict(sorted(ranks.items()))


def _weights(process: Process) -> dict[tuple[int, str], float]:
    """By step and name, for the parameters of which each rank holds the whole."""
    return {
        (update.step, parameter.name): change.weight_rms
        for update in process.facts(Update)
        for number, change in update.changes.items()
        if not (parameter := process.parameters[number]).sharded
    }


def _batches_shared(ranks: dict[int, Process]) -> int | None:
    """How many first batches all ranks have in common: 0 if they differ, None if unseen."""
    rows = [facts[-1] for process in ranks.values() if (facts := process.facts(TrainingRows))]
    if len(rows) < len(ranks):
        return None
    count = min(len(fact.first_batches) for fact in rows)
    return count if len({tuple(fact.first_batches[:count]) for fact in rows}) == 1 else 0


def _replicas(run: Run) -> dict[int, Process]:
    """Under tensor parallelism, ranks rightly hold other weights and see the same batches."""
    ranks = _ranks(run)
    weights = [_weights(process) for process in ranks.values()]
    first = min((step for step, _ in weights[0]), default=0)
    starts = {frozenset(item for item in own.items() if item[0][0] == first) for own in weights}
    is_split_by_hand = len(starts) > 1 and _batches_shared(ranks)
    if is_split_by_hand or any(fact.splits_layers for fact in run.facts(Rank)):
        raise Skip("the ranks hold parts of one model")
    return ranks


@check("replicas-drift")
def replicas_drift(run: Run, rule: Rule) -> Findings:
    """Every rank holds the same weights."""
    (first, lead), *others = _replicas(run).items()
    own = _weights(lead)
    for rank, process in others:
        theirs = _weights(process)
        if not (shared := own.keys() & theirs.keys()):
            raise Skip("the model is sharded")
        rule.examined()
        apart = [
            key for key in shared if abs(own[key] - theirs[key]) > rule.limit("gap") * own[key]
        ]
        steps, together = sorted({step for step, _ in apart}), {step for step, _ in shared}
        # Local SGD lets them part, and then averages them again.
        if len(steps) >= rule.limit("steps") and all(s in steps for s in together if s > steps[0]):
            names = listed(sorted({name for _, name in apart}))
            evidence = rule.say("seen", step=steps[0], names=names, first=first, rank=rank)
            forward = next((rows.site for rows in lead.facts(TrainingRows)), None)
            # Tensor and pipeline parallelism give each rank its own weights from the start.
            severity: Severity | None = None if steps[0] > min(together) else "warning"
            yield rule.finding(forward or lead.facts(Update)[0].site, evidence, severity=severity)
            return


@check("ranks-share-data")
def ranks_share_data(run: Run, rule: Rule) -> Findings:
    """Ranks see different batches."""
    ranks = _replicas(run)
    if (count := _batches_shared(ranks)) is None:
        raise Skip("too few batches were seen")
    rule.examined()
    if count:
        loaders = [loader.made_at for loader in next(iter(ranks.values())).facts(Loader)]
        evidence = rule.say("seen", batches=count, ranks=len(ranks))
        yield rule.finding(loaders[0] if loaders else run.facts(TrainingRows)[0].site, evidence)


@check("sampler-never-reshuffled")
def never_reshuffled(run: Run, rule: Rule) -> Findings:
    """A distributed sampler's epoch advances."""
    passes = defaultdict(list)
    for fact in (fact for process in run.trainers for fact in process.facts(SamplerPass)):
        passes[fact.sampler].append(fact)
    # The sampler that trains is the one whose pass begins with the first step.
    training = [facts for facts in passes.values() if facts[0].step == 1 and facts[-1].step > 1]
    if not training:
        raise Skip("the run is not distributed" if not passes else "no second epoch was seen")
    rule.examined()
    if all(len({fact.epoch for fact in facts}) == 1 for facts in training):
        facts = training[0]
        yield rule.finding(
            facts[-1].site, rule.say("seen", passes=len(facts), epoch=facts[0].epoch)
        )


@check("rank-stalls")
def rank_stalls(run: Run, rule: Rule) -> Findings:
    """No rank waits for ever on the others."""
    ranks, places, waiting = _ranks(run), [], []
    rule.examined()
    for rank, process in ranks.items():
        stall = next(iter(process.facts(Stall)[::-1]), None)
        if (
            stall
            and stall.backwards >= process.progress.backwards
            and stall.seconds >= rule.limit("seconds")
        ):
            places.append(rule.say("stalled", rank=rank, **dict(stall)))
            waiting.append(stall)
        elif process.progress.ended:
            places.append(rule.say("ended", rank=rank, steps=process.steps))
    # While one rank works, as in saving or evaluating, the others wait by design.
    if (
        len(places) == len(ranks)
        and any(stall.in_collective for stall in waiting)
        and not run.complete
    ):
        odd = min(
            waiting,
            key=lambda stall: (stall.in_collective, sum(s.site == stall.site for s in waiting)),
        )
        yield rule.finding(odd.site, *places, related=[stall.site for stall in waiting])
