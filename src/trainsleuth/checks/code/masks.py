"""Masks that hide the wrong positions, or none."""

from collections.abc import Iterator

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Value
from trainsleuth.evidence.code.facts import (
    RESHAPES,
    calls_on,
    downstream,
    is_named,
    mentions,
    number,
    unshaped,
    upstream,
    words,
)

_MASKED_FILL = ("masked_fill", "masked_fill_")
_TRUE_MEANS = {
    "attention_mask": "tokens",
    "key_padding_mask": "padding",
    "src_key_padding_mask": "padding",
    "tgt_key_padding_mask": "padding",
    "memory_key_padding_mask": "padding",
}
_CASTS = frozenset({"bool", "long", "int"})


@check("mask-does-not-mask")
def mask_does_not_mask(code: Codebase, rule: Rule) -> Findings:
    """Scores are masked with a very low value, before the softmax."""
    for call, scores, fill in _fills(code):
        softmax, is_low = softmax_after(call), fill <= -rule.limit("fill")
        rule.examined(softmax)
        if softmax and not is_low and not (is_about_tokens(call) or _averts_nan(call)):
            yield rule.finding(call, rule.say("fill", fill=fill), related=[softmax])
        elif is_low and not softmax and unshaped(scores).is_call("softmax") and _is_weight(call):
            yield rule.finding(
                call, rule.say("late", fill=fill), related=[scores], severity="error"
            )


def _fills(code: Codebase) -> Iterator[tuple[Value, Value, float]]:
    """Each call that puts a known number into part of a tensor."""
    choices = [(c, c.operand(0), c.operand(2, "value")) for c in code.calls(*_MASKED_FILL)]
    for call in code.calls("where"):
        if call.imported == "torch.where" and len(call.args) == 3:
            choices += [(call, call.args[1], call.args[2]), (call, call.args[2], call.args[1])]
    for call, tensor, value in choices:
        if tensor and number(code, tensor) is None and (fill := number(code, value)) is not None:
            yield call, tensor, fill


def _averts_nan(fill: Value) -> bool:
    """A row that is masked throughout is set to 0, because its softmax would be NaN."""
    mask = fill.operand(0 if fill.name == "where" else 1, "mask")
    return any(part.is_call("all", "any", "isinf", "isnan") for part in upstream(mask or fill))


def _is_weight(value: Value) -> bool:
    return any(use.name in ("MatMult", "matmul", "bmm", "einsum") for use in downstream(value))


def softmax_after(tensor: Value) -> Value | None:
    """A softmax that takes this tensor with at most a change of shape or scale."""

    def changes_it(value: Value) -> bool:
        is_plumbing = value.kind == "join" or value.name in RESHAPES or value.is_operation("Div")
        return not (value is tensor or is_plumbing)

    uses = (call for value in downstream(tensor, changes_it) for call in calls_on(value))
    return next((call for call in uses if call.name in ("softmax", "log_softmax")), None)


def is_about_tokens(fill: Value) -> bool:
    """Logits over a vocabulary, masked by position, as opposed to attention scores."""
    return is_named(fill.operand(0), "logits") and any(
        mentions(arg, "eos", "pad", "padding") for arg in fill.args
    )


@check("attention-mask-inverted")
def attention_mask_inverted(code: Codebase, rule: Rule) -> Findings:
    """True in a mask means what its taker expects."""
    for name, expected in _TRUE_MEANS.items():
        for call in code.calls_with(name):
            mask = call.keywords[name]
            marks = _marks(code, mask)
            rule.examined(marks)
            if marks and marks != expected and not code.target(call):
                yield rule.finding(call, rule.say(marks, name=name), related=[code.origin(mask)])


def _marks(code: Codebase, mask: Value) -> str | None:
    """Whether True stands for `tokens` or for `padding`."""
    mask, negated = unshaped(code.origin(mask), _CASTS), False
    if mask.is_operation("Invert"):
        mask, negated = unshaped(code.origin(mask.args[0]), _CASTS), True
    tests_pad_id = any(
        is_named(arg, "pad", "padding") and not is_named(arg, "mask") for arg in mask.args
    )
    if mask.name not in ("Eq", "NotEq", "eq", "ne") or not tests_pad_id:
        return None
    return "padding" if (mask.name in ("Eq", "eq")) != negated else "tokens"


@check("causal-model-sees-future")
def causal_model_sees_future(code: Codebase, rule: Rule) -> Findings:
    """A causal mask hides the future and not the past."""
    for call in code.calls(*_MASKED_FILL):
        fill, mask = number(code, call.operand(2, "value")), call.operand(1, "mask")
        rule.examined(mask and softmax_after(call))
        if mask and fill and fill < 0 and softmax_after(call) and _hides_the_past(code, mask):
            yield rule.finding(call, rule.say("triangle"))
    for call in code.calls("scaled_dot_product_attention"):
        causal, mask = call.argument(5, "is_causal"), call.argument(3, "attn_mask")
        rule.examined(causal or mask)
        unmasked = (
            not mask and (not causal or causal.data is False) and not call.has_hidden_arguments
        )
        is_only_one = len([c for c in call.module.calls() if c.name == call.name]) == 1
        if unmasked and call.imported and is_only_one and (head := _language_model_head(call)):
            yield rule.finding(call, rule.say("unmasked", model=head), severity="warning")


def _hides_the_past(code: Codebase, mask: Value) -> bool:
    flipped = mask.is_operation("Invert") or (mask.is_operation("Eq") and mask.args[1].data == 0)
    triangle = mask.args[0] if flipped else mask
    while triangle.kind == "item" and triangle.base:
        triangle = triangle.base
    triangle = unshaped(code.origin(triangle), _CASTS)
    if not triangle.is_call("triu", "tril") or not triangle.operands:
        return False
    offset = triangle.operand(1, "diagonal")
    is_ones = unshaped(triangle.operands[0], _CASTS).is_call("ones", "ones_like")
    is_causal_sized = not offset or number(code, offset) in (-1, 0, 1)
    return is_ones and is_causal_sized and (triangle.name == "triu") == flipped


def _language_model_head(attention: Value) -> str | None:
    """A class in the same file that feeds its own last prediction back in, with no decoder."""
    for definition in attention.module.classes:
        generate = definition.methods.get("generate")
        if generate and not any(
            words(name) & {"decoder", "encoder", "mask"} for name in definition.attributes
        ):
            appends = [call for call in generate.calls_to("cat") if call.block.loops]
            if any(
                v.kind == "call" and v.base and v.base.is_self for c in appends for v in upstream(c)
            ):
                return definition.name
    return None
