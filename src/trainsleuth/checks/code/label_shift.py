"""A language model's labels are its inputs, shifted exactly once."""

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Value
from trainsleuth.evidence.code.facts import number, same, unshaped
from trainsleuth.evidence.code.layers import is_causal_language_model, loss_calls


@check("labels-shifted-twice")
def labels_shifted_twice(code: Codebase, rule: Rule) -> Findings:
    """A model that shifts its labels is given them unshifted."""
    for call in code.calls_with("labels"):
        inputs = call.argument(0, "input_ids")
        if inputs and is_causal_language_model(code, call.base):
            rule.examined()
            tail = _sliced(code, call.keywords["labels"], 1, None)
            if same(tail, _sliced(code, inputs, None, -1)):
                yield rule.finding(call, rule.say("seen"))


def _sliced(code: Codebase, value: Value, start: float | None, stop: float | None) -> Value | None:
    """`x`, given `x[..., start:stop]`."""
    value = unshaped(code.origin(value))
    slices = (index for index in value.args if index.kind == "slice")
    bounds = ([number(code, bound) for bound in index.data] for index in slices)
    return value.base if [start, stop] in bounds else None


@check("labels-not-shifted")
def labels_not_shifted(code: Codebase, rule: Rule) -> Findings:
    """A hand-written loss grades the next token."""
    for call, _, given, target in loss_calls(code, "cross_entropy"):
        logits, labels = unshaped(given), unshaped(target)
        output = logits.base if logits.kind == "attribute" else None
        rule.examined(output or _sliced(code, target, 1, None))
        is_same_tokens = output and same(output.argument(0, "input_ids"), labels)
        if output and is_same_tokens and is_causal_language_model(code, output.base):
            yield rule.finding(call, rule.say("seen", labels=labels))
