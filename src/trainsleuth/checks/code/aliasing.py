"""A copy of a model that is no copy, because it shares the original's storage."""

from collections.abc import Iterator

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Store, Value
from trainsleuth.evidence.code.facts import calls_on, is_named, same, words
from trainsleuth.evidence.code.layers import has_weights, is_model

_MOVES = ("to", "cuda", "eval", "requires_grad_", "copy")


def _aliases(code: Codebase, *roles: str) -> Iterator[tuple[Store, str]]:
    """Assignments that give a model a second name with one of these words in it."""
    for store in code.stores_matching(lambda name: words(name).intersection(roles)):
        chain = [store.value]
        while chain[-1].name in _MOVES and chain[-1].operands:
            chain.append(chain[-1].operands[0])
        names = [
            s.name
            for s in store.at.function.stores
            if s.value in chain and s.at.order < store.at.order
        ]
        names += [chain[-1].name] if chain[-1].kind == "attribute" else []
        if not names or any(words(name).intersection(roles) for name in names):
            continue
        # `target = copy if use_target else online` is a choice, not a slip.
        is_chosen = len(store.at.block.conditions) > len(chain[-1].block.conditions) * (
            chain[-1].kind == "call"
        )
        if not is_chosen and _is_network(code, store.value):
            yield store, names[0]


def _named_networks(code: Codebase, *roles: str) -> list[Store]:
    stores = code.stores_matching(lambda name: words(name).intersection(roles))
    return [s for s in stores if s.value.is_call("deepcopy") or _is_network(code, s.value)]


def _is_network(code: Codebase, value: Value) -> bool:
    loaded = any(
        origin.name == "from_pretrained" and "Model" in origin.imported
        for origin in code.origins(value)
    )
    return loaded or (is_model(code, value) and has_weights(code, value))


@check("rl-target-network-aliased")
def target_network_aliased(code: Codebase, rule: Rule) -> Findings:
    """A target network is a copy of the online one."""
    rule.examined(_named_networks(code, "target", "targ", "tgt"))
    for store, original in _aliases(code, "target", "targ", "tgt"):
        if not words(store.name) & {"layer", "module", "layers", "embedding", "embed", "emb"}:
            yield rule.finding(store.at, rule.say("seen", copy=store.name, original=original))


@check("ema-aliases-source")
def ema_aliases_source(code: Codebase, rule: Rule) -> Findings:
    """An average of the weights has storage of its own."""
    rule.examined(_named_networks(code, "ema", "teacher", "swa"))
    for store, original in _aliases(code, "ema", "teacher", "swa"):
        yield rule.finding(store.at, rule.say("model", copy=store.name, original=original))
    for store in code.stores(""):
        holder = store.owner
        if store.index and is_named(holder, "shadow", "ema") and _shares_storage(store.value):
            yield rule.finding(store.at, rule.say("tensor", copy=holder))
    for store in code.stores_matching(lambda name: words(name) & {"shadow", "ema"}):
        rule.examined()
        made = store.value
        is_kept = bool(store.owner) or not made.block.loops
        if is_kept and made.kind == "collection" and made.data and _shares_storage(made.args[0]):
            yield rule.finding(store.at, rule.say("tensor", copy=store.name), severity="warning")


def _shares_storage(tensor: Value) -> bool:
    parameter = (
        tensor.receiver
        if tensor.is_call("detach")
        else tensor.base
        if tensor.name == "data"
        else None
    )
    while parameter and parameter.kind in ("item", "element"):
        parameter = parameter.base
    if not parameter or is_named(parameter.receiver, "ema", "shadow"):
        return False
    return parameter.is_call("parameters", "named_parameters")


@check("rlhf-reference-moves")
def reference_is_the_policy(code: Codebase, rule: Rule) -> Findings:
    """The reference is a copy of the policy."""
    rule.examined(_named_networks(code, "ref", "reference"))
    for store, original in _aliases(code, "ref", "reference"):
        if "disable_adapter" not in store.at.module.call_names:
            yield rule.finding(store.at, rule.say("alias", copy=store.name, original=original))
    for call in code.calls_matching(lambda name: name.endswith("Trainer")):
        model = call.keywords.get("model")
        rule.examined("ref_model" in call.keywords)
        if model and model.kind != "constant" and same(model, call.keywords.get("ref_model")):
            yield rule.finding(call, rule.say("argument", model=model))


@check("best-weights-alias-model")
def best_weights_alias_model(code: Codebase, rule: Rule) -> Findings:
    """Weights that are put aside are copied."""
    for state in code.calls("state_dict"):
        if code.target(state) or state.function.name == "__init__":
            continue
        rule.examined()
        holders = [state, *(c for c in calls_on(state) if c.name in ("copy", "dict"))]
        for store in (store for store in state.function.stores if store.value in holders):
            if _is_snapshot(code, store):
                yield rule.finding(store.at, rule.say("seen", name=store.name))


def _is_snapshot(code: Codebase, store: Store) -> bool:
    """Whether a state dict is put aside while training goes on."""
    block, is_best = store.at.block, "best" in store.name.lower()
    if store.owner and block.conditions and _is_loaded(code, store):
        return True
    if not is_best or not (block.conditions or block.loops or store.owner):
        return False
    in_loops = [call.order for call in block.function.calls if call.block.loops]
    if in_loops and not (block.loops or store.owner) and in_loops[-1] < store.at.order:
        return False  # Training is over.
    is_consumed = any(
        call.name in ("save", "deepcopy", "items") and call.block is block
        for call in calls_on(store.value)
    )
    return not is_consumed or _is_loaded(code, store)


def _is_loaded(code: Codebase, store: Store) -> bool:
    loaded = (call.args[0] for call in code.calls("load_state_dict") if call.args)
    return any(store.value in code.origins(state) for state in loaded)
