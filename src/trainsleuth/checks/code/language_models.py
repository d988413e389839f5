"""Generation settings, padding and the end-of-sequence token."""

import re
from collections.abc import Iterator

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.checks.code.masks import is_about_tokens, softmax_after
from trainsleuth.evidence.code import Codebase, Module, Value
from trainsleuth.evidence.code.facts import (
    constant,
    downstream,
    is_named,
    keywords,
    mentions,
    names_evaluation,
    number,
    same,
    upstream,
)
from trainsleuth.evidence.code.layers import is_causal_language_model
from trainsleuth.evidence.code.trace import is_optimizer

_ENCODER = re.compile(
    r"^transformers\..*(ert\w*Model|ForMaskedLM|ForTokenClassification|ertForSeq)"
)
# For each option of `generate`, the values that leave the model's distribution as it is.
_NEUTRAL: dict[str, tuple[float, ...]] = {
    "do_sample": (True,),
    "min_length": (-1, 0),
    "min_new_tokens": (0,),
    "no_repeat_ngram_size": (0,),
    "num_beams": (1,),
    "repetition_penalty": (1,),
    "top_k": (0,),
    "top_p": (1,),
    "typical_p": (1,),
}


@check("rlhf-sampling-differs-from-scoring")
def sampling_differs_from_scoring(code: Codebase, rule: Rule) -> Findings:
    """Rollouts are drawn from the model's own distribution."""
    for call in filter(_feeds_policy_update, code.calls("generate")):
        rule.examined()
        warping = {
            f"{name}={value}": option
            for name, option in keywords(code, call).items()
            if (value := constant(code, option)) is not None
            and value not in _NEUTRAL.get(name, (value,))
        }
        if warping:
            first, *_ = warping.values()
            yield rule.finding(first, rule.say("seen", options=", ".join(warping)), related=[call])


def _feeds_policy_update(generate: Value) -> bool:
    """Whether the generated tokens are scored against a reference, or given to a PPO trainer."""
    function = generate.function
    if not generate.block.loops or names_evaluation(function.name):
        return False
    later = list(downstream(generate))
    if any(v.is_call("step") and is_named(v.receiver, "ppo") for v in later):
        return True
    return bool(function.calls_to("backward")) and any(v.label and is_named(v, "kl") for v in later)


@check("eos-never-trained")
def eos_never_trained(code: Codebase, rule: Rule) -> Findings:
    """Padding is not masked by an id that EOS shares."""
    for store in code.stores("pad_token", "pad_token_id"):
        rule.examined(store.owner)
        if not (store.owner and is_named(store.value, "eos")):
            continue
        callers = (call.module for call in code.callers(store.at.function))
        maskers = (m for each in (store.at.module, *callers) for m in _masks_by_id(code, each))
        if masker := next(maskers, None):
            seen = rule.say("seen", path=masker.path, line=masker.line)
            yield rule.finding(store.at, seen, related=[masker])


def _masks_by_id(code: Codebase, module: Module) -> Iterator[Value]:
    """The places that take padding out of the labels by its id, and not by the attention mask."""
    for call in code.calls("DataCollatorForLanguageModeling"):
        is_causal = constant(code, call.argument(1, "mlm")) is False
        if call.module is module and call.imported.startswith("transformers") and is_causal:
            yield call
    for store in (store for function in module.functions for store in function.stores):
        is_by_id = store.index and store.index.name == "Eq" and mentions(store.index, "pad")
        if is_by_id and number(code, store.value) == -100:
            yield store.at


@check("rlhf-padding-side")
def right_padded_generation(code: Codebase, rule: Rule) -> Findings:
    """Prompts for a decoder are padded on the left."""
    assigned = [store.value for store in code.stores("padding_side")]
    for call, encoding in _padded_prompts(code):
        tokenizer = code.origin(encoding.base or encoding)
        given = encoding.keywords.get("padding_side") or tokenizer.keywords.get("padding_side")
        sides = {constant(code, side) for side in ([given] if given else assigned)}
        rule.examined(sides == {"left"})
        if sides == {"right"}:
            yield rule.finding(encoding, rule.say("right"), related=[call])
        elif not sides and tokenizer.name == "from_pretrained":
            yield rule.finding(encoding, rule.say("default"), related=[call], severity="note")


def _padded_prompts(code: Codebase) -> Iterator[tuple[Value, Value]]:
    """Each `generate` of a decoder-only model, with the tokenizer's call that pads its input."""
    for call in code.calls("generate"):
        if is_causal_language_model(code, call.receiver):
            sources = (source for given in call.parts[1:] for source in upstream(given))
            yield from ((call, s) for s in sources if constant(code, s.keywords.get("padding")))


@check("rlhf-tokens-after-eos")
def zero_logit_as_mask(code: Codebase, rule: Rule) -> Findings:
    """Tokens are masked in the loss, not by zeroing their logits."""
    rule.examined(
        any(map(is_about_tokens, code.calls("masked_fill", "masked_fill_")))
        or any(map(_feeds_policy_update, code.calls("generate")))
    )
    zeroed = [
        (call, call)
        for call in code.calls("masked_fill", "masked_fill_")
        if number(code, call.operand(2, "value")) == 0 and is_about_tokens(call)
    ]
    for store in code.stores(""):
        if store.owner and store.value.data == 0 and is_named(store.owner, "logits"):
            zeroed += [(store.at, store.owner)] if mentions(store.index, "eos", "pad") else []
    for place, logits in zeroed:
        if (softmax := softmax_after(logits)) and softmax.order > place.order:
            yield rule.finding(place, rule.say("seen"), related=[softmax])


@check("rlhf-advantage-wrong-group")
def baseline_from_wrong_group(code: Codebase, rule: Rule) -> Findings:
    """`rewards.view(-1, n).mean(1)` is in group order, and `repeat(n)` tiles it instead."""
    rule.examined(
        any(
            call.receiver and call.receiver.is_call("mean", "nanmean", "std")
            for call in code.calls("repeat", "tile", "repeat_interleave")
        )
    )
    for call in code.calls("repeat", "tile"):
        statistic = call.receiver
        if not (statistic and statistic.is_call("mean", "nanmean", "std") and len(call.args) == 1):
            continue
        groups = statistic.operand(0)
        if not (groups and groups.is_call("view") and len(groups.args) == 2):
            continue
        count, size = groups.args
        is_by_row = number(code, count) == -1 and number(code, statistic.operand(1, "dim")) in (
            1,
            -1,
        )
        if (
            is_by_row
            and same(size, call.args[0])
            and mentions(groups, "reward", "rewards", "scores")
        ):
            yield rule.finding(call, rule.say("seen", size=size))


@check("attention-mask-missing")
def attention_mask_missing(code: Codebase, rule: Rule) -> Findings:
    """An encoder looks both ways, so it sees padding on either side."""
    for encoding in code.calls_with("padding"):
        if not constant(code, encoding.keywords["padding"]):
            continue
        rule.examined()
        fields = (u for u in encoding.users if "input_ids" in (u.name, *(a.data for a in u.args)))
        for call in (call for ids in fields for call in ids.users if call.parts[1:] == (ids,)):
            if _ENCODER.search(code.origin(call.base or call).imported):
                yield rule.finding(call, rule.say("seen"), related=[encoding])


@check("adapter-not-trained")
def adapter_added_after_optimizer(code: Codebase, rule: Rule) -> Findings:
    """The optimizer is made after the adapter is added."""
    for adding in code.calls("get_peft_model"):
        optimizers = list(filter(is_optimizer, adding.function.calls))
        rule.examined(optimizers)
        if not adding.args or any(optimizer.order > adding.order for optimizer in optimizers):
            continue
        for optimizer in optimizers:
            if any(value.receiver is adding.args[0] for value in upstream(optimizer)):
                yield rule.finding(
                    adding, rule.say("seen", line=optimizer.line), related=[optimizer]
                )
