"""Statements that look as if they do something and do not."""

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Value
from trainsleuth.evidence.code.facts import (
    downstream,
    is_named,
    is_used,
    number,
    unshaped,
    upstream,
)
from trainsleuth.evidence.code.layers import forward_methods, is_model
from trainsleuth.evidence.code.trace import role

# Methods that only tensors have, and that return their result without changing the tensor.
_OUT_OF_PLACE = frozenset(
    {"masked_fill", "masked_scatter", "index_fill", "index_add", "index_copy", "scatter_add",
     "clamp", "clamp_min", "clamp_max", "unsqueeze", "squeeze", "permute", "softmax", "log_softmax",
     "sigmoid", "tanh", "relu", "contiguous", "nan_to_num", "lerp", "addcmul", "addcdiv", "mul",
     "div", "triu", "tril", "normalize", "dropout", "detach", "transpose", "reshape", "view"}
)  # fmt: skip
_ALSO_ON_OTHER_OBJECTS = frozenset(
    {"normalize", "dropout", "detach", "transpose", "reshape", "view", "mul", "div"}
)
_MUST_BE_CALLED = ("zero_grad", "backward", "step", "eval", "train")
_MISSPELLED_FLAGS = (
    "require_grad",
    "requires_grads",
    "required_grad",
    "require_grads",
    "requires_grad_",
)
_ONE_SHOT = ("parameters", "named_parameters", "filter", "map", "zip", "chain")
_LEAVES_ITERATOR_ALONE = ("next", "isinstance", "print", "type", "islice", "tee", "iter")


@check("result-discarded")
def result_discarded(code: Codebase, rule: Rule) -> Findings:
    """The result of an out-of-place operation is used."""
    for module in code.modules:
        for function in module.functions if "torch" in module.packages else ():
            rule.examined(function.calls_to(*_OUT_OF_PLACE, "to", "cuda"))
            for call in function.statements:
                if call.kind != "call" or not call.operands or _is_shown_or_tried(call):
                    continue
                if (call.name in _OUT_OF_PLACE and _is_pure(code, call)) or (
                    call.name in ("to", "cuda") and call.receiver and _is_tensor(call.receiver)
                ):
                    yield rule.finding(call, rule.say("seen", function=call.name))


def _is_shown_or_tried(call: Value) -> bool:
    """A notebook displays a bare expression, and a `try` or a test may only want its error."""
    context = call.block.head
    is_tried = call.block.kind == "with" and (not context or "raises" in context.name.lower())
    is_displayed = (
        bool(call.module.cell_starts) and not call.block.parent and not call.function.parameters
    )
    return is_tried or is_displayed or call.function.name.startswith("test")


def _is_pure(code: Codebase, call: Value) -> bool:
    if call.keywords.keys() & {"out", "inplace", "**"} or (call.name == "relu" and call.args[1:]):
        return False
    if call.imported:
        return call.imported.startswith("torch.") and ".init." not in call.imported
    receiver = call.receiver
    if not receiver or receiver.is_self or code.target(call):
        return False
    return call.name not in _ALSO_ON_OTHER_OBJECTS or _is_tensor(receiver)


def _is_tensor(value: Value) -> bool:
    if value.kind == "attribute":
        return value.name in ("data", "grad") and is_named(
            value.base, "p", "param", "weight", "bias"
        )
    # A whole batch may be a tokenizer's output, which does move in place.
    if value.kind == "item" and value.base and value.base.kind == "element":
        return is_named(value.base.base, "loader", "dataloader")
    value = unshaped(value) if value.is_call("float", "long") else value
    made_by_torch = value.imported.startswith("torch.") and value.imported.count(".") == 1
    return (made_by_torch and value.name not in ("load", "compile")) or value.is_call(
        "softmax", "matmul", "view"
    )


@check("call-has-no-effect")
def call_has_no_effect(code: Codebase, rule: Rule) -> Findings:
    """Training methods are called, and gradient flags are set where they count."""
    rule.examined(code.calls(*_MUST_BE_CALLED, "no_grad") or code.stores("requires_grad"))
    for function in code.functions:
        for value in function.statements:
            if value.kind == "attribute" and value.name in _MUST_BE_CALLED and value.base:
                is_training_object = role(code, value.base) or is_model(code, value.base)
                if is_training_object or value.name in ("backward", "zero_grad"):
                    yield rule.finding(value, rule.say("uncalled", method=value))
            elif value.imported in ("torch.no_grad", "torch.inference_mode"):
                yield rule.finding(value, rule.say("unentered", context=value.imported))
    for store in code.stores(*_MISSPELLED_FLAGS):
        is_harmless = store.owner and store.value.data is False and _is_tensor(store.owner)
        is_flag = store.owner and not store.owner.is_self and isinstance(store.value.data, bool)
        if is_flag and not is_harmless:
            yield rule.finding(store.at, rule.say("misspelled", name=store.name))
    for store in code.stores("requires_grad"):
        origins = code.origins(store.owner) if store.owner else ()
        is_layer = origins and all(o.kind == "call" and o.name != "Parameter" for o in origins)
        if is_layer and store.owner and store.value.data is False and is_model(code, store.owner):
            yield rule.finding(store.at, rule.say("module", model=store.owner), severity="warning")


@check("clip-module-called")
def clip_module_called(code: Codebase, rule: Rule) -> Findings:
    """Clipping calls a function, not the module that holds it."""
    rule.examined(code.calls("clip_grad_norm_", "clip_grad_value_"))
    for call in code.calls("clip_grad"):
        if call.imported == "torch.nn.utils.clip_grad":
            yield rule.finding(call, rule.say("seen"))


@check("clamp-bounds-reversed")
def clamp_bounds_reversed(code: Codebase, rule: Rule) -> Findings:
    """A clamp's lower bound comes first."""
    for call in code.calls("clamp", "clamp_", "clip", "clip_"):
        lower, upper = call.operand(1, "min", "a_min"), call.operand(2, "max", "a_max")
        if not (lower and upper) or code.target(call):
            continue
        rule.examined()
        low, high = number(code, lower), number(code, upper)
        if low is not None and high is not None and low > high:
            yield rule.finding(call, rule.say("seen", low=low, high=high))
        elif (lower.name, upper.name) == ("Add", "Sub") and lower.args[0].data == upper.args[
            0
        ].data == 1:
            yield rule.finding(call, rule.say("around_one"), severity="warning")


@check("iterator-exhausted")
def iterator_exhausted(code: Codebase, rule: Rule) -> Findings:
    """An iterator over parameters is read once."""
    for made in code.calls(*_ONE_SHOT):
        rule.examined()
        if not made.label.isidentifier() or code.target(made):
            continue
        if not any(part.is_call("parameters", "named_parameters") for part in upstream(made)):
            continue
        readers = [user for user in made.users if _consumes(user)]
        for position, reader in enumerate(readers):
            repeats = len(reader.block.loops) - (reader.kind == "element") > len(made.block.loops)
            first = next((r for r in readers[:position] if _always_precedes(r, reader)), None)
            if first or repeats:
                yield rule.finding(reader, rule.say("seen", name=made), related=[made, first])
                break


def _consumes(user: Value) -> bool:
    is_call = user.kind == "call" and user.name not in (*_LEAVES_ITERATOR_ALONE, *_ONE_SHOT)
    return is_call or user.kind in ("element", "starred")


def _always_precedes(first: Value, second: Value) -> bool:
    block = first.block.parent if first.kind == "element" else first.block
    return block in second.block.nesting


@check("result-never-used")
def result_never_used(code: Codebase, rule: Rule) -> Findings:
    """`h = self.norm(x)` followed by `self.fc(x)`: the next line took the wrong variable."""
    for forward in forward_methods(code):
        for call in forward.calls:
            rule.examined(_is_layer(code, call))
            is_variable = call.label.isidentifier() and not call.label.startswith("_")
            if not (is_variable and call.args and _is_layer(code, call)) or is_used(call):
                continue
            source = call.args[0]
            while not source.label and source.args:
                source = source.args[0]
            if not set(forward.returns).isdisjoint(downstream(source)):
                yield rule.finding(call, rule.say("seen", name=call.label, source=source))


def _is_layer(code: Codebase, call: Value) -> bool:
    """A call to a layer or to its functional form, which has no effect but its result."""
    callee = code.origin(call.base or call)
    if "inplace" in (*call.keywords, *callee.keywords) or "locals" in call.module.call_names:
        return False
    is_attribute = call.receiver and call.receiver.is_self and callee.kind != "definition"
    return bool(is_attribute) or call.imported.startswith("torch.nn.functional.")
