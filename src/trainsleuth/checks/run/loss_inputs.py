"""A loss must be given the shapes, the kind of scores and the labels that it is defined for."""

import math
from statistics import median

from trainsleuth.checks import Findings, Rule, Severity, Skip, check
from trainsleuth.checks.run import each_stage, each_trainer
from trainsleuth.evidence.run import Process, Run
from trainsleuth.evidence.run.loss_calls import LossCall, training_losses
from trainsleuth.evidence.run.losses import Broadcast, GivenProbabilities, LabelRange
from trainsleuth.evidence.run.model import Load
from trainsleuth.evidence.run.softmaxes import SoftmaxAxis, SquashedTwice
from trainsleuth.evidence.run.subjects import has_subject
from trainsleuth.evidence.run.wiring import Gradients
from trainsleuth.evidence.snapshot.losses import CLASS_LOSSES, REGRESSION_LOSSES, losses_of

_UNBOUNDED = ("linear", "matmul", "conv1d", "conv2d", "conv3d", "conv_transpose2d")
_RANGES = {"sigmoid": (0, 1), "softmax": (0, 1), "tanh": (-1, 1), "relu": (0, math.inf)}


def calls_of(process: Process, *functions: str) -> list[list[LossCall]]:
    """For each place where one of these functions feeds backward, its sampled calls."""
    found = [c for (name, _), c in process.derived(training_losses).items() if name in functions]
    if not found:
        raise Skip("no loss function of the kind was seen")
    return found


def is_loss_traced(process: Process) -> bool:
    return any(event.traced for event in process.facts(Gradients))


def require_traced_loss(process: Process) -> None:
    if not is_loss_traced(process):
        raise Skip("the loss was not traced")


@check("loss-shape-broadcast")
@each_stage
def loss_broadcasts(process: Process, rule: Rule) -> Findings:
    """The loss compares each prediction with its own target only."""
    require_traced_loss(process)
    rule.examined(has_subject(process, "loss-by-sample"))
    for fact in process.facts(Broadcast):
        by_hand = fact.axis_added_here and not fact.built_in_loss
        if fact.role == "loss" and not (by_hand and len(fact.result) > 2):
            evidence = rule.say("seen", **dict(fact))
            severity: Severity | None = "warning" if by_hand else None
            yield rule.finding(fact.site, evidence, related=fact.stack, severity=severity)
            return


@check("probabilities-as-logits")
@each_stage
def probabilities_as_logits(process: Process, rule: Rule) -> Findings:
    """What expects logits is given a layer's raw scores."""
    require_traced_loss(process)
    rule.examined(has_subject(process, "raw-scores"))
    for fact in process.facts(SquashedTwice)[:1]:
        is_probability = fact.first in ("softmax", "sigmoid")
        yield rule.finding(
            fact.first_site,
            rule.say("seen", site=fact.second_site, **dict(fact)),
            related=[fact.second_site],
            severity=None if is_probability else "warning",
            title=None if is_probability else rule.say("squashed", first=fact.first),
        )


@check("logits-as-probabilities")
@each_stage
def logits_as_probabilities(process: Process, rule: Rule) -> Findings:
    """What expects probabilities or their logarithms is given them."""
    require_traced_loss(process)
    slack, title = rule.limit("slack"), rule.say("not-probabilities")
    for calls in process.derived(training_losses).values():
        call = calls[0]
        rule.examined(call.function in ("nll_loss", "kl_div", "binary_cross_entropy"))
        if call.function in ("nll_loss", "kl_div") and all(c.scores.high > slack for c in calls):
            evidence = rule.say(
                "input", step=call.step, function=call.function, **dict(call.scores)
            )
            # Unreduced or by hand, it is also a way to pick out one score from each row.
            is_lookup = call.reduction == "none" or call.by_hand
            severity: Severity | None = "warning" if is_lookup else None
            yield rule.finding(call.site, evidence, related=[call.made_at], severity=severity)
        elif call.function == "kl_div" and not call.log_target and call.targets.low < -slack:
            evidence = rule.say("target", step=call.step, **dict(call.targets))
            yield rule.finding(call.site, evidence, title=title)
    rule.examined(process.facts(GivenProbabilities))
    for fact in [fact for fact in process.facts(GivenProbabilities) if fact.lowest < 0][:1]:
        yield rule.finding(
            fact.site, rule.say("probs", step=fact.step, low=fact.lowest), title=title
        )


@check("softmax-over-batch")
@each_stage
def softmax_over_batch(process: Process, rule: Rule) -> Findings:
    """A softmax runs over the classes."""
    require_traced_loss(process)
    rule.examined(has_subject(process, "class-softmax"))
    for fact in process.facts(SoftmaxAxis):
        is_lone = fact.shape[fact.axis] == 1
        if fact.axis == 0 and len(set(fact.shape)) == 1:  # Pairs, scored in both directions.
            continue
        evidence = rule.say("seen", **dict(fact) | {"reader": fact.read_by, "site": fact.read_at})
        yield rule.finding(fact.site, evidence, title=rule.say("one-class") if is_lone else None)
        return
    for call, *later in process.derived(training_losses).values():
        values = {"step": call.step, "shape": call.shape}
        if call.function == "cross_entropy" and call.shape[1:2] == (1,):
            if all(other.shape[1:2] == (1,) for other in later):
                yield rule.finding(
                    call.site, rule.say("lone", **values), title=rule.say("one-class")
                )
        elif call.function == "cross_entropy" and len(call.shape) == 1 == len(call.target_shape):
            # One sample's class shares add up to 1, and many samples' labels to more.
            if call.targets.mean * call.shape[0] > rule.limit("label_total"):
                yield rule.finding(call.site, rule.say("lone", **values))
        elif call.function == "nll_loss" and call.made_by == "log_softmax":
            if (call.log_total or 0) > rule.limit("log_total"):
                yield rule.finding(call.made_at, rule.say("unnormalised", **values))


@check("labels-out-of-range")
def labels_out_of_range(run: Run, rule: Rule) -> Findings:
    """Labels lie in the range that the loss is defined for."""
    ranges = run.facts(LabelRange)
    binary = [call for call in run.facts(LossCall) if call.function.startswith("binary")]
    if not ranges and not binary:
        raise Skip("no loss function of the kind was seen")
    rule.examined()
    for fact in ranges:
        if fact.low < 0 or fact.high >= fact.classes:
            yield rule.finding(fact.site, rule.say("classes", **dict(fact)))
            return
    slack = rule.limit("slack")
    for call in binary:
        is_outside = call.targets.low < -slack or call.targets.high > 1 + slack
        # Unreduced, the odd targets may be markers that a mask removes afterwards.
        if is_outside and call.reduction != "none" and not call.weighted:
            evidence = rule.say(
                "binary", step=call.step, function=call.function, **dict(call.targets)
            )
            yield rule.finding(call.site, evidence)
            return


@check("loss-arguments-swapped")
@each_stage
def arguments_swapped(process: Process, rule: Rule) -> Findings:
    """A cross-entropy is given the model's output first and the labels second."""
    for loss in process.recognised(losses_of):
        if "cross_entropy" in loss.function and loss.backward:
            rule.examined()
            first, second = loss.prediction, loss.target
            if second.has_grad and not first.is_learned and first.value.low >= 0:
                evidence = rule.say("seen", loss=loss.function, step=loss.node.step)
                yield rule.finding(loss.node.site, evidence, related=[second.site])
                return


@check("labels-all-ignored")
@each_stage
def labels_all_ignored(process: Process, rule: Rule) -> Findings:
    """Each batch has some label that is graded."""
    for calls in calls_of(process, *CLASS_LOSSES):
        rule.examined()
        empty = sum(call.count == 0 for call in calls)
        if empty >= max(rule.limit("calls"), rule.limit("share") * len(calls)):
            evidence = rule.say("seen", empty=empty, calls=len(calls))
            yield rule.finding(
                calls[0].site, evidence, severity=None if empty == len(calls) else "warning"
            )


@check("first-loss-far-from-chance")
@each_trainer
def first_loss(process: Process, rule: Rule) -> Findings:
    """An untrained classifier's loss is near chance."""
    is_loaded = any(load.step == 1 for load in process.facts(Load))
    for call, *_ in calls_of(process, *CLASS_LOSSES):
        is_untrained = call.step == 1 and not is_loaded and len(call.shape) > 1
        is_plain_head = call.made_by in ("linear", "matmul", "log_softmax", "conv1d", "conv2d")
        if is_untrained and is_plain_head and call.shape[1] > 1 and call.shape != call.target_shape:
            rule.examined()
            chance = math.log(call.shape[1])
            if call.mean_value > rule.limit("times_chance") * chance:
                evidence = rule.say(
                    "seen", loss=call.mean_value, classes=call.shape[1], chance=chance
                )
                yield rule.finding(call.made_at or call.site, evidence, related=[call.site])


@check("output-range-too-narrow")
@each_stage
def output_range(process: Process, rule: Rule) -> Findings:
    """The last activation can reach the targets."""
    for calls in calls_of(process, *REGRESSION_LOSSES):
        call = next((c for c in reversed(calls) if c.made_by), calls[-1])
        rule.examined(call.made_by in (*_RANGES, *_UNBOUNDED))
        if call.made_by not in _RANGES:
            continue
        lowest, highest = _RANGES[call.made_by]
        margin = rule.limit("beyond") * median(other.targets.spread for other in calls)
        beyond = [
            c for c in calls if c.targets.low < lowest - margin or c.targets.high > highest + margin
        ]
        # A few outliers beyond the bound cost little: the bulk has to reach it.
        mean, reach = call.targets.mean, rule.limit("bulk") * call.targets.spread
        is_bulk = mean - reach < lowest or mean + reach > highest
        if is_bulk and len(beyond) >= rule.limit("share") * len(calls):
            evidence = rule.say(
                "seen", activation=call.made_by, function=call.function, **dict(beyond[-1].targets)
            )
            yield rule.finding(call.made_at, evidence, related=[call.site])
