"""What a loss is given, against what it expects."""

from collections.abc import Iterator

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Value
from trainsleuth.evidence.code.facts import (
    mentions,
    number,
    unshaped,
    upstream,
)
from trainsleuth.evidence.code.layers import final_step, loss_calls

_FROM_LOGITS = ("cross_entropy", "binary_cross_entropy_with_logits")
_ALLOW_FOR_PADDING = {"ignore_index", "reduction", "weight", "**"}
_DISTRIBUTIONS = ("Categorical", "OneHotCategorical", "Bernoulli")


def _distributions(code: Codebase) -> Iterator[Value]:
    return (call for call in code.calls(*_DISTRIBUTIONS) if call.imported.startswith("torch."))


@check("probabilities-as-logits")
def probabilities_as_logits(code: Codebase, rule: Rule) -> Findings:
    """What expects logits is not given probabilities."""
    takers = [(call, kind, given) for call, kind, given, _ in loss_calls(code, *_FROM_LOGITS)]
    takers += [
        (call, call.name, call.keywords["logits"])
        for call in _distributions(code)
        if "logits" in call.keywords
    ]
    rule.examined(takers)
    for call, taker, given in takers:
        if step := final_step(code, given, "softmax", "sigmoid"):
            yield rule.finding(step, rule.say("seen", step=step.name, taker=taker), related=[call])
    for call in code.calls("softmax", "log_softmax"):
        if call.operands and (step := final_step(code, call.operands[0], "softmax")):
            seen = rule.say("seen", step=step.name, taker=call.name)
            yield rule.finding(step, seen, related=[call], severity="warning")


@check("logits-as-probabilities")
def logits_as_probabilities(code: Codebase, rule: Rule) -> Findings:
    """What expects probabilities or their logarithms is given them."""
    wrong = {
        "nll_loss": ("linear", "softmax"),
        "kl_div": ("linear", "softmax"),
        "binary_cross_entropy": ("linear", "logsoftmax", "tanh"),
    }
    for call, kind, given, _ in loss_calls(code, *wrong):
        rule.examined()
        only_picks = kind == "nll_loss" and "reduction" in _options(
            code, call
        )  # As focal loss does.
        if not only_picks and (step := final_step(code, given, *wrong[kind])):
            message = "probabilities" if kind == "binary_cross_entropy" else "logarithms"
            yield rule.finding(call, rule.say(message, step=step.name, taker=kind), related=[step])
    for call, kind, _, target in loss_calls(code, "kl_div"):
        takes_logarithms = "log_target" in _options(code, call) or len(call.args) > 2
        if not takes_logarithms and (step := final_step(code, target, "logsoftmax")):
            yield rule.finding(
                call, rule.say("probabilities", step=step.name, taker=f"the target of {kind}")
            )
    for call in _distributions(code):
        rule.examined()
        if step := final_step(code, call.argument(0, "probs"), "linear", "logsoftmax"):
            yield rule.finding(
                call, rule.say("probabilities", step=step.name, taker=call.name), related=[step]
            )


@check("logits-rectified")
def logits_rectified(code: Codebase, rule: Rule) -> Findings:
    """Logits do not pass through a ReLU."""
    takers = [(call, given) for call, _, given, _ in loss_calls(code, *_FROM_LOGITS)]
    takers += [(call, call.operands[0]) for call in code.calls("log_softmax") if call.operands]
    rule.examined(takers)
    for call, given in takers:
        if step := final_step(code, given, "relu", "relu6"):
            yield rule.finding(step, rule.say("seen"), related=[call])


@check("loss-arguments-swapped")
def loss_arguments_swapped(code: Codebase, rule: Rule) -> Findings:
    """A loss is given the scores first and the labels second."""
    for call, kind, given, target in loss_calls(code, *_FROM_LOGITS, "binary_cross_entropy"):
        rule.examined()
        first = unshaped(given)
        is_batch_item = first.kind == "item" and any(v.kind == "element" for v in upstream(first))
        is_label = first.label.lower() in ("y", "label", "labels", "target", "targets")
        if is_batch_item and is_label and final_step(code, target, "linear", "sigmoid"):
            yield rule.finding(call, rule.say("seen", loss=kind, first=first))


@check("padding-in-loss")
def padding_in_loss(code: Codebase, rule: Rule) -> Findings:
    """Padded targets are left out of the loss."""
    for call, _, _, target in loss_calls(code, "cross_entropy", "nll_loss"):
        padded = unshaped(code.origin(unshaped(target)))
        rule.examined(padded.is_call("pad_sequence"))
        if padded.is_call("pad_sequence") and not _options(code, call) & _ALLOW_FOR_PADDING:
            value = padded.argument(2, "padding_value")
            if not value or number(code, value) not in (None, -100):
                yield rule.finding(call, rule.say("seen"), related=[padded])


def _options(code: Codebase, loss: Value) -> set[str]:
    """The keywords given to a loss, in the call or when it was built."""
    return {*loss.keywords, *code.origin(loss.base or loss).keywords}


@check("non-finite-operation")
def non_finite_operation(code: Codebase, rule: Rule) -> Findings:
    """A logarithm or a division is kept away from zero."""
    for call in code.calls("log"):
        given = (
            call.operands[0]
            if call.operands and not call.imported.startswith(("math", "numpy"))
            else None
        )
        rule.examined(given)
        if given and given.is_operation("Sub") and given.args[0].data == 1:
            given = given.args[1]
        if (
            given
            and given.kind != "operation"
            and (step := final_step(code, given, "softmax", "sigmoid"))
        ):
            yield rule.finding(call, rule.say("log", step=step.name), fix=rule.say("log_fix"))
    for spread in code.calls("std"):
        rule.examined()
        for user in spread.users:
            is_bare = user.is_operation("Div") and user.args[1] is spread
            if is_bare and mentions(
                spread, "advantage", "advantages", "adv", "returns", "reward", "rewards"
            ):
                yield rule.finding(user, rule.say("divide"), fix=rule.say("divide_fix"))
