"""Training should draw varied batches, keep labels with their rows, and hold evaluation apart."""

import itertools
import re
from collections import defaultdict
from statistics import fmean

from trainsleuth.checks import Findings, Rule, Skip, check
from trainsleuth.checks.run import each_stage
from trainsleuth.checks.run.loss_inputs import calls_of
from trainsleuth.checks.run.supervision import has_rival_losses, is_reinforcement
from trainsleuth.evidence.run import Process, Run
from trainsleuth.evidence.run.core import Site
from trainsleuth.evidence.run.inputs import (
    Loader,
    MaskAlignment,
    ModelInput,
    RecalledRows,
    Relabelled,
    SeedRepeated,
    TrainingRows,
)
from trainsleuth.evidence.run.pairs import TargetPair
from trainsleuth.evidence.snapshot.losses import BINARY_LOSSES, CLASS_LOSSES

_HELD_OUT_METRIC = re.compile(r"(?<![a-z])(val|valid|validation|test|dev)(?![a-z])", re.IGNORECASE)


def _recalled(process: Process) -> list[RecalledRows]:
    facts = [fact for fact in process.facts(RecalledRows) if fact.distinct > 0.5 * fact.rows]
    if not facts or is_reinforcement(process):
        raise Skip("no evaluation on fixed data was seen")
    return facts


def _cannot_coincide(fact: RecalledRows) -> bool:
    """Discrete samples recur by chance, and then they do so within the training set too."""
    return fact.continuous or (fact.width >= 8 and not fact.training_has_duplicates)


@check("train-eval-overlap")
@each_stage
def overlap(process: Process, rule: Rule) -> Findings:
    """Evaluation rows were not trained on."""
    by_place = defaultdict(list)
    for fact in _recalled(process):
        if _cannot_coincide(fact) and fact.knows_all:
            by_place[tuple(fact.stack)].append(fact)
    for facts in by_place.values():
        # A batch that is all training rows is a look at the training set, and no leak.
        mixed = [fact for fact in facts if fact.trained_on < rule.limit("whole") * fact.rows]
        leaky = [fact for fact in mixed if fact.trained_on]
        shared, rows = sum(f.trained_on for f in mixed), sum(f.rows for f in mixed)
        rule.examined(rows and shared <= rule.limit("share") * rows)
        # So is a pass over all the data, which holds every training row.
        nearly_all = rule.limit("everything")
        is_everything = any(fact.trained_on >= nearly_all * fact.training_rows for fact in leaky)
        if (
            shared >= rule.limit("rows")
            and shared > rule.limit("share") * rows
            and not is_everything
        ):
            repeats = len({fact.step for fact in leaky}) > 1
            if repeats or len(by_place) == 1:
                worst = max(leaky, key=lambda fact: fact.trained_on)
                evidence = rule.say(
                    "seen",
                    share=shared / rows,
                    shared=worst.trained_on,
                    rows=worst.rows,
                    step=worst.step,
                )
                yield rule.finding(worst.site, evidence, related=worst.stack[1:2])
                return


@check("metric-on-training-data")
def on_training_data(run: Run, rule: Rule) -> Findings:
    """A held-out metric is computed on rows that were not trained on."""
    if not run.trainers or not run.complete:
        raise Skip("the run did not reach its end" if run.trainers else "no training step was seen")
    facts = _recalled(run.trainers[-1])
    trained = [fact for fact in facts if fact.knows_all]
    every = trained and all(f.trained_on >= rule.limit("whole") * f.rows for f in trained)
    rule.examined(trained and not every)
    # A graph is fed whole in every phase, and split by masks afterwards.
    is_whole_input = any(f.rows >= f.training_rows for f in facts) and any(
        rows.rows == rows.batches * rows.distinct for rows in run.facts(TrainingRows)
    )
    if every and not is_whole_input and all(map(_cannot_coincide, trained)):
        if named := _HELD_OUT_METRIC.search(run.output):
            rows = sum(fact.rows for fact in trained)
            evidence = rule.say("seen", rows=rows, word=named[0])
            yield rule.finding(trained[0].site, evidence, related=trained[0].stack[1:2])


@check("one-class-batches")
@each_stage
def one_class_batches(process: Process, rule: Rule) -> Findings:
    """Batches mix the classes."""
    for calls in calls_of(process, *CLASS_LOSSES, *BINARY_LOSSES):
        full = [c for c in calls if c.count >= rule.limit("rows") and c.only_label is not None]
        pure = [call for call in full if call.only_label != -1]
        labels = {call.only_label for call in pure}
        rule.examined(len(pure) < rule.limit("share") * len(full))
        is_adversarial = has_rival_losses(process)
        needed = max(rule.limit("share") * len(full), rule.limit("batches"))
        if len(labels) > 1 and len(pure) >= needed:
            if not is_adversarial and not is_reinforcement(process):
                loader = next(
                    (f for f in process.facts(Loader) if not f.shuffled and f.step == 1), None
                )
                evidence = rule.say("seen", pure=len(pure), batches=len(full), rows=pure[0].count)
                yield rule.finding(loader.made_at if loader else pure[0].site, evidence)


@check("batch-repeated")
@each_stage
def batch_repeated(process: Process, rule: Rule) -> Findings:
    """Training draws new batches."""
    fed = {batch.module for batch in process.facts(ModelInput) if batch.with_gradient}
    latest = {fact.module: fact for fact in process.facts(TrainingRows) if fact.module in fed}
    enough = [fact for fact in latest.values() if fact.batches >= rule.limit("batches")]
    if not enough or is_reinforcement(process):
        raise Skip("too few batches of fixed data were seen")
    rows = max(enough, key=lambda fact: fact.distinct / fact.rows)
    size = rows.rows / rows.batches
    loaders = [f for f in process.facts(Loader) if f.batch_size == round(size) and f.step <= 2]
    seeds = [
        fact for fact in process.facts(SeedRepeated) if fact.count >= rule.limit("batches") / 2
    ]
    offered = min((loader.samples or 0 for loader in loaders), default=0)
    seen = rule.say("seen", batches=rows.batches, distinct=rows.distinct)
    rule.examined(len(set(rows.first_batches)) > 2)
    if rows.complete and rows.distinct <= 2 * size and len(set(rows.first_batches)) <= 2:
        if offered > rule.limit("batches_offered") * size:
            evidence = rule.say("loader", samples=offered)
            yield rule.finding(loaders[0].site, seen, evidence, related=[rows.site])
        elif seeds:
            yield rule.finding(seeds[-1].site, seen, rule.say("seed", **dict(seeds[-1])))
        return
    twins = sum(a == b for a, b in itertools.pairwise(rows.first_batches))
    stream = next((f for f in process.facts(Loader) if f.samples is None and f.workers > 1), None)
    if stream and twins >= len(rows.first_batches) / 3:
        evidence = rule.say(
            "workers", twins=twins, batches=len(rows.first_batches), workers=stream.workers
        )
        yield rule.finding(stream.made_at, evidence, title=rule.say("workers-title"))


@check("augmentation-repeated")
def augmentation_repeated(run: Run, rule: Rule) -> Findings:
    """Samples are not all drawn from one fixed seed."""
    if not run.trainers:
        raise Skip("no training step was seen")
    rule.examined(run.facts(Loader))
    # A seed for each index is how samples are made repeatable; one for all of them is the fault.
    for fact in run.facts(SeedRepeated)[::-1]:
        if fact.for_each_sample and fact.seeds_used == 1 and fact.count >= rule.limit("calls"):
            yield rule.finding(fact.site, rule.say("seen", seed=fact.seed, count=fact.count))
            return


@check("labels-misaligned")
@each_stage
def labels_misaligned(process: Process, rule: Rule) -> Findings:
    """A sample keeps its label."""
    facts = process.facts(Relabelled)
    again, changed = sum(f.again for f in facts), sum(f.changed for f in facts)
    if again < rule.limit("rows") or is_reinforcement(process):
        raise Skip("too few samples were seen twice")
    rule.examined()
    if changed > rule.limit("share") * again:
        yield rule.finding(facts[0].site, rule.say("seen", again=again, changed=changed))


@check("augmentation-misaligns-masks")
def masks_misaligned(run: Run, rule: Rule) -> Findings:
    """A mask is augmented together with its image."""
    fetched: dict[tuple[int, Site | None], list[bool]] = defaultdict(list)
    stored: list[bool] = []
    for fact in run.facts(MaskAlignment):
        fetched[fact.dataset, fact.site] += fact.fetched
        stored += fact.stored
    enough = {key: seen for key, seen in fetched.items() if len(seen) >= rule.limit("samples")}
    if not enough:
        raise Skip("too few images with masks were seen")
    # Where objects look alike a mask may fit elsewhere, so other pairs serve as the control.
    controls = [seen for seen in (stored, *enough.values()) if len(seen) >= rule.limit("samples")]
    control = max(map(fmean, controls))
    rule.examined(control >= rule.limit("control"))
    (_, site), seen = min(enough.items(), key=lambda item: fmean(item[1]))
    if control >= rule.limit("control") and fmean(seen) <= control - rule.limit("gap"):
        evidence = rule.say("seen", apart=seen.count(False), samples=len(seen), control=1 - control)
        yield rule.finding(site, evidence)


@check("augmentation-exchanges-targets")
@each_stage
def targets_exchanged(process: Process, rule: Rule) -> Findings:
    """Two targets do not trade places from sample to sample."""
    learned = [pair for pair in process.facts(TargetPair) if pair.step >= rule.limit("first_step")]
    latest = learned[-int(rule.limit("batches")) :]
    if len(latest) < rule.limit("batches"):
        raise Skip("no regression with several targets was seen")
    rule.examined()
    if all(_trade_places(pair, rule) for pair in latest) and not is_reinforcement(process):
        pair = latest[-1]
        evidence = (rule.say(message, **dict(pair)) for message in ("seen", "middle"))
        yield rule.finding(pair.mirrored_at or pair.site, *evidence, related=[pair.site])


def _trade_places(pair: TargetPair, rule: Rule) -> bool:
    in_both_orders = min(pair.reversed, 1 - pair.reversed) > rule.limit("reversed")
    is_apart = pair.close < rule.limit("close") and pair.tied < rule.limit("tied")
    is_split = in_both_orders and is_apart
    is_averaged = pair.predicted_gap < rule.limit("predicted_gap")
    errors_cancel = pair.agreement < rule.limit("agreement")
    return is_split and is_averaged and errors_cancel and pair.best_error < rule.limit("best_error")
