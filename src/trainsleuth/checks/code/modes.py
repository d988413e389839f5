"""Dropout and batch normalisation have to be on in training and off in evaluation."""

from collections.abc import Iterator

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Value
from trainsleuth.evidence.code.codebase import remembered
from trainsleuth.evidence.code.facts import (
    is_named,
    mentions,
    names_evaluation,
    number,
    upstream,
    words,
    written,
)
from trainsleuth.evidence.code.layers import is_module_class, layers_of, mode_dependent_layer
from trainsleuth.evidence.code.trace import Event, Trace, traces

_FUNCTIONAL_DROPOUT = ("dropout", "dropout1d", "dropout2d", "dropout3d")


@check("training-in-eval-mode")
def training_in_eval_mode(code: Codebase, rule: Rule) -> Findings:
    """`train()` is called again after each evaluation."""
    for trace in traces(code):
        rule.examined(trace.of("eval") and trace.of("backward"))
        for forward, switch in _updates_after_eval(code, trace):
            layer = mode_dependent_layer(code, forward.target)
            is_unseen = not layers_of(code, forward.target) or any(
                origin.name == "from_pretrained" for origin in code.origins(forward.target)
            )
            meant_to_train = any(
                e.subject == switch.subject for e in trace.before(forward, "train")
            )
            if layer or (is_unseen and meant_to_train):
                seen = rule.say("seen", model=forward.target, line=forward.call.line)
                at = next(call for call in (*switch.via, switch.call) if call not in forward.via)
                is_certain = layer and (
                    "BatchNorm" in layer.name or number(code, layer.argument(0, "p"))
                )
                related = [switch.call, forward.call, layer]
                yield rule.finding(
                    at, seen, related=related, severity=None if is_certain else "warning"
                )


def _updates_after_eval(code: Codebase, trace: Trace) -> Iterator[tuple[Event, Event]]:
    """Each training pass that an evaluation's `eval()` reaches with no `train()` on the way."""
    for forward in trace.of("forward") if trace.of("eval") else ():
        if not (forward.loop and _trains(trace, forward)) or _is_evaluation(forward):
            continue
        settings = [event for event in trace.events if _may_set_mode(code, event, forward)]
        before = set(trace.events[: trace.events.index(forward)])
        latest = next((event for event in reversed(settings) if event in before), None)
        if latest and latest.kind == "eval":
            if _leaves_in_eval(latest, forward) and _belongs_to_evaluation(latest, trace):
                yield forward, latest
            continue
        for loop in (block for block in reversed(forward.blocks) if block.kind == "loop"):
            is_new = any(loop in made.block.nesting for made in code.origins(forward.target))
            if is_new or (latest and loop in latest.blocks):
                break
            # The last switch in one turn of the loop decides the next turn's mode.
            last = next((event for event in reversed(settings) if loop in event.blocks), None)
            if last and loop.function is trace.function and _leaves_in_eval(last, forward):
                yield forward, last


def _trains(trace: Trace, forward: Event) -> bool:
    updates = trace.within(forward.loop).after(forward, "backward")
    return bool(updates) and not forward.without_gradients


def _leaves_in_eval(event: Event, forward: Event) -> bool:
    stops = any(
        b.exit and b.kind == "branch" and b.exit != "Continue" for b in event.guards(forward)
    )
    is_same = event.subject == forward.subject != ""
    return event.kind == "eval" and is_same and not stops and not event.excludes(forward)


def _belongs_to_evaluation(switch: Event, trace: Trace) -> bool:
    """As opposed to an `eval()` that keeps dropout out of training on purpose."""
    passes = [e for e in trace.after(switch, "forward") if e.subject == switch.subject]
    is_helper = bool(passes and switch.via) and passes[0].via[:1] == switch.via[:1]
    return bool(passes) and (is_helper or passes[0].without_gradients) and _is_evaluation(passes[0])


def _may_set_mode(code: Codebase, event: Event, forward: Event) -> bool:
    if event.kind not in ("train", "eval", "unread"):
        return False
    if event.subject == forward.subject:
        return True
    if event.kind == "eval":
        return forward.subject.startswith(f"{event.subject}.")
    theirs, mine = code.origins(event.target), code.origins(forward.target)
    is_part = forward.subject.startswith(event.subject) or event.subject.startswith(forward.subject)
    may_be_alias = event.kind == "train" and any(made.kind != "call" for made in (*theirs, *mine))
    return is_part or may_be_alias or not set(theirs).isdisjoint(mine)


def _is_evaluation(forward: Event) -> bool:
    return _takes_held_out_data(forward) or any(names_evaluation(c.name) for c in forward.via)


def _takes_held_out_data(forward: Event) -> bool:
    loops = (b.head for b in forward.blocks if b.kind == "loop" and b.head)
    inputs = [arg for call in (*forward.via, forward.call) for arg in call.args]
    names = [part.spelling for value in (*loops, *inputs) for part in written(value)]
    return any(map(names_evaluation, names))


@check("evaluation-in-training-mode")
def evaluation_in_training_mode(code: Codebase, rule: Rule) -> Findings:
    """`eval()` is called before each evaluation."""
    for trace in traces(code):
        for forward in trace.of("forward") if trace.is_outermost else ():
            if not _is_evaluation(forward) or _wants_noise(forward):
                continue
            layer = mode_dependent_layer(code, forward.target)
            rule.examined(layer)
            if layer and _is_in_training_mode(code, trace, forward) and not _learns(trace, forward):
                seen = rule.say("seen", model=forward.target, layer=layer.name)
                yield rule.finding(forward.call, seen, related=[layer, *forward.via[:1]])


def _learns(trace: Trace, forward: Event) -> bool:
    """Here or in another use of its line: PPO's `evaluate` serves rollout and update alike."""
    uses = (event for event in trace.of("forward") if event.call is forward.call)
    is_held_out = _takes_held_out_data(forward)
    return any(_takes_held_out_data(use) == is_held_out and _trains(trace, use) for use in uses)


def _is_in_training_mode(code: Codebase, trace: Trace, forward: Event) -> bool:
    if any(event.excludes(forward) for event in trace.of("eval")):  # The author chose by a flag.
        return False
    for event in trace.before(forward, "train", "eval", "unread"):
        if event.kind == "eval" or _may_set_mode(code, event, forward):
            is_plain = not event.call.parts[1:] and not event.guards(forward)
            return event.kind == "train" and event.subject == forward.subject and is_plain
    # A new module is in training mode, unless code outside this trace has changed that.
    made = set(code.origins(forward.target))
    traced = {event.call for event in trace.of("eval")}
    is_new = trace.function.owner is None and all(origin.kind == "call" for origin in made)
    return is_new and all(_eval_calls(code).get(origin, set()) <= traced for origin in made)


@remembered(lambda _: {})
def _eval_calls(code: Codebase, _: None) -> dict[Value, set[Value]]:
    """The calls to `eval()`, by the origin of the model."""
    calls: dict[Value, set[Value]] = {}
    for call in code.calls("eval"):
        for origin in code.origins(call.receiver) if call.receiver else ():
            calls.setdefault(origin, set()).add(call)
    return calls


def _wants_noise(forward: Event) -> bool:
    names = " ".join(call.function.name for call in (*forward.via, forward.call))
    return bool(words(names) & {"mc", "monte", "uncertainty", "bn", "adapt", "calibrate"})


@check("dropout-ignores-mode")
def dropout_ignores_mode(code: Codebase, rule: Rule) -> Findings:
    """Functional dropout follows the module's mode."""
    for call in code.calls(*_FUNCTIONAL_DROPOUT, "scaled_dot_product_attention"):
        owner = call.function.owner
        if not (call.imported.startswith("torch.nn.") and owner and is_module_class(code, owner)):
            continue
        rule.examined()
        if call.name in _FUNCTIONAL_DROPOUT:
            rate = call.argument(1, "p")
            if call.argument(2, "training") or call.has_hidden_arguments:
                continue
        elif not (rate := call.argument(4, "dropout_p")):
            continue
        if number(code, rate) != 0 and not _follows_mode(code, call, rate):
            yield rule.finding(call, rule.say("seen", function=call.name))


def _follows_mode(code: Codebase, call: Value, rate: Value | None) -> bool:
    tests = list(call.block.conditions)
    for value in upstream(rate) if rate else ():
        if value.kind == "parameter" and not value.is_self:  # The caller chooses.
            return True
        tests += [value, value.data] if isinstance(value.data, Value) else [value]
        if value.kind == "attribute" and (origin := code.origin(value)).kind == "join":
            tests.append(origin)
    return any(mentions(test, "training", "train") or is_named(test, "training") for test in tests)
