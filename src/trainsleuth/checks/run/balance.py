"""Weights that balance the classes should favour the rare ones, and leave no sample out."""

from statistics import fmean

from trainsleuth.checks import Findings, Rule, Skip, check
from trainsleuth.checks.run import each_stage, each_trainer
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.inputs import Loader
from trainsleuth.evidence.run.loss_calls import training_losses


@check("class-weights-inverted")
@each_stage
def weights_inverted(process: Process, rule: Rule) -> Findings:
    """Rare classes weigh no less than common ones."""
    weighted = [c for c in process.derived(training_losses).values() if c[0].class_weights]
    if not weighted:
        raise Skip("no class weights were seen")
    for calls in weighted:
        shares = map(fmean, zip(*(call.class_shares for call in calls), strict=False))
        # A weight of zero leaves a class out on purpose.
        classes = sorted(c for c in zip(shares, calls[0].class_weights, strict=False) if all(c))
        if len(classes) < 2 or sum(call.count for call in calls) < rule.limit("labels"):
            continue
        rule.examined()
        (rare, rare_weight), (common, common_weight) = classes[0], classes[-1]
        is_heaviest = common_weight == max(weight for _, weight in classes)
        if is_heaviest and min(common / rare, common_weight / rare_weight) > rule.limit("ratio"):
            evidence = rule.say("seen", common=common, rare=rare, ratio=common_weight / rare_weight)
            yield rule.finding(calls[0].weighted_at or calls[0].site, evidence)


@check("sampler-misses-data")
@each_trainer
def sampler_misses_data(process: Process, rule: Rule) -> Findings:
    """A weighted sampler has a weight for each sample."""
    if not (loaders := [loader for loader in process.facts(Loader) if loader.sampler_weights]):
        raise Skip("no weighted sampler was seen")
    for loader in loaders[:1]:
        rule.examined(loader.samples)
        if (loader.sampler_weights or 0) < rule.limit("share") * (loader.samples or 0):
            place = loader.sampler_made_at or loader.made_at
            yield rule.finding(place, rule.say("seen", **dict(loader)), related=[loader.made_at])
