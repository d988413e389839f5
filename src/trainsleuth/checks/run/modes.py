"""Dropout and BatchNorm should be live exactly while their part of the model is learning."""

import itertools
from collections import defaultdict

from trainsleuth.checks import Findings, Rule, Severity, Skip, check
from trainsleuth.checks.run import each_trainer
from trainsleuth.checks.run.supervision import has_rival_losses, is_supervised
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.lm.kind import feedback_of
from trainsleuth.evidence.run.model import DropoutInEvalMode, Modes
from trainsleuth.evidence.run.wiring import changes_by_parameter

_LAYER_NAMES = {"dropout": "dropout", "batch_norm": "BatchNorm"}


def _calls_by_module(process: Process) -> list[list[Modes]]:
    calls = defaultdict(list)
    for call in process.facts(Modes):
        calls[call.module].append(call)
    if not calls:
        raise Skip("no dropout or BatchNorm layer was seen")
    return list(calls.values())


def _layers(call: Modes, state: str) -> str:
    counts = (
        (_LAYER_NAMES[kind.rpartition("_")[0]], n)
        for kind, n in call.layers.items()
        if kind.endswith(state)
    )
    described = " and ".join(f"{count} {name}" for name, count in counts)
    return described and f"{described} layers"


def _update_steps(process: Process, call: Modes) -> set[int]:
    changes = process.derived(changes_by_parameter)
    return {change.step for number in call.parameters for change in changes.get(number, ())}


@check("training-in-eval-mode")
@each_trainer
def training_in_eval_mode(process: Process, rule: Rule) -> Findings:
    """A module learns in training mode."""
    for calls in _calls_by_module(process):
        updated = _update_steps(process, calls[-1])
        learning = [c for c in calls if c.with_gradient and c.fed_loss and c.step in updated]
        in_training = [call for call in learning if call.training or _layers(call, "live")]
        in_eval = [call for call in learning if not call.training and not _layers(call, "live")]
        rule.examined(in_training)
        steps = {call.step for call in in_eval} - {call.step for call in in_training}
        if len(steps) < rule.limit("steps"):
            continue
        first = next(call for call in in_eval if call.step in steps)
        layers = rule.say("layers", layers=_layers(first, "off"), site=first.site)
        where, related = first.set_to_eval_at or first.site, [first.site]
        # The same lines in both modes: a later phase with its own loop may mean it.
        before = [
            call for call in in_training if call.stack == first.stack and call.step < first.step
        ]
        if before:
            evidence = rule.say(
                "switched", name=first.name, before=before[-1].step, step=first.step
            )
            yield rule.finding(where, evidence, layers, related=related, step=first.step)
        elif not in_training and not feedback_of(process):  # There dropout must be off.
            is_new = all(process.parameters[n].origin == "fresh" for n in first.parameters)
            matters = is_new and ("batch_norm_off" in first.layers or is_supervised(process, steps))
            evidence = rule.say("always", name=first.name)
            severity: Severity | None = "warning" if matters else "note"
            yield rule.finding(where, evidence, layers, related=related, severity=severity)


@check("evaluation-in-training-mode")
@each_trainer
def evaluation_in_training_mode(process: Process, rule: Rule) -> Findings:
    """A module is evaluated in evaluation mode."""
    if functional := process.facts(DropoutInEvalMode):
        evidence = rule.say("functional", **dict(functional[0]))
        title = rule.say("functional-title")
        yield rule.finding(functional[0].site, evidence, title=title, severity="warning")
        return
    modules = _calls_by_module(process)
    if not process.progress.evaluated and not any(c.scored for calls in modules for c in calls):
        raise Skip("no evaluation was seen")
    # Generators are sampled, and agents explore, in training mode by choice.
    is_alone = not has_rival_losses(process)
    for calls in modules:
        updated = _update_steps(process, calls[-1])
        rule.examined(any(not call.training for call in calls))
        is_plain = is_alone and is_supervised(process, updated)
        for call in _unlearning_calls(calls) if updated else ():
            is_used = call.scored or (call.read_out and is_alone)
            if is_used and (is_plain or not call.with_gradient):
                use, layers = rule.say("scored" if call.scored else "read"), _layers(call, "live")
                evidence = rule.say("seen", step=call.step, name=call.name, layers=layers, use=use)
                severity: Severity | None = None if call.scored and is_plain else "warning"
                yield rule.finding(call.site, evidence, related=call.stack[1:2], severity=severity)
                return


def _unlearning_calls(calls: list[Modes]) -> list[Modes]:
    """Calls in training mode, on new inputs, from a place whose output never feeds a loss."""
    feeding = {call.route for call in calls if call.fed_loss}
    repeats = {
        one.route
        for one, other in itertools.pairwise(calls)
        if (one.route, one.step, one.input_checksum)
        == (other.route, other.step, other.input_checksum)
    }
    looks_again = {
        one.route
        for one, other in itertools.chain(
            itertools.pairwise(calls), itertools.pairwise(calls[::-1])
        )
        if other.fed_loss and one.input_checksum == other.input_checksum
    }
    return [
        call
        for call in calls
        if call.training
        and _layers(call, "live")
        and call.sampled
        # With gradient, an output may be kept for a later backward pass, as in REINFORCE.
        and (not call.with_gradient or (call.scored and bool(feeding)))
        and call.route not in feeding | repeats | looks_again
    ]


@check("frozen-statistics-moving")
@each_trainer
def frozen_statistics(process: Process, rule: Rule) -> Findings:
    """A frozen BatchNorm layer keeps its statistics."""
    changes = process.derived(changes_by_parameter)
    for calls in _calls_by_module(process):
        rule.examined(any(kind.startswith("batch_norm") for call in calls for kind in call.layers))
        moving = [call for call in calls if call.frozen_norms and call.fed_loss]
        if len({call.step for call in moving}) < rule.limit("steps"):
            continue
        first, last = moving[0], moving[-1]
        layer = process.parameters[first.frozen_norms[0]]
        trains_meanwhile = any(
            first.step <= c.step <= last.step for c in changes.get(layer.number, ())
        )
        follows_another = len({call.frozen_checksum for call in moving}) > 1
        has_learned = layer.origin == "loaded" or layer.number in changes
        if has_learned and not trains_meanwhile and not follows_another:
            name = layer.name.removesuffix(".weight")
            evidence = rule.say("seen", count=len(first.frozen_norms), name=name, step=first.step)
            yield rule.finding(first.site, evidence, related=[layer.site])
