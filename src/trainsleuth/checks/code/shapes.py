"""Shapes and axes, where the source leaves no doubt about them."""

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Value
from trainsleuth.evidence.code.codebase import remembered
from trainsleuth.evidence.code.facts import carried_through, constant, number
from trainsleuth.evidence.code.layers import REGRESSION_LOSSES, final_step, loss_calls

_COLUMN, _FLAT = "(N, 1)", "(N,)"
_VIEWS: dict[tuple[float | None, ...], str] = {(-1, 1): _COLUMN, (-1,): _FLAT}


@check("loss-shape-broadcast")
def loss_shape_broadcast(code: Codebase, rule: Rule) -> Findings:
    """The two sides of a loss have the same shape."""
    pairs = {call: sides for call, _, *sides in loss_calls(code, *REGRESSION_LOSSES)}
    for function in code.functions_calling("backward"):
        for value in (value for value in function.values if value.is_operation("Sub")):
            if any(user.name in ("Pow", "pow", "square") for user in value.users):
                pairs[value] = list(value.args)
    for place, sides in pairs.items():
        by_shape = {_shape(code, side): side for side in sides}
        rule.examined(None not in by_shape)
        if by_shape.keys() == {_COLUMN, _FLAT}:
            yield rule.finding(place, rule.say("seen", column=by_shape[_COLUMN]))


@remembered(lambda value: None)
def _shape(code: Codebase, value: Value) -> str | None:
    value = code.origin(value)
    if value.is_operation("Add", "Sub", "Mult", "Div"):
        shapes = {_shape(code, arg) for arg in value.args if number(code, arg) is None}
        return shapes.pop() if len(shapes) == 1 else None
    if value.kind == "item" and value.base and value.base.is_call("max"):
        if number(code, value.base.operand(1, "dim")) != 1:
            return None
        return _COLUMN if constant(code, value.base.operand(2, "keepdim")) else _FLAT
    return _shape_of_call(code, value) if value.kind == "call" and value.operands else None


def _shape_of_call(code: Codebase, call: Value) -> str | None:
    tensor, *rest = call.operands
    sizes = tuple(number(code, arg) for arg in rest)
    match call.name:
        case "detach" | "clone":
            return _shape(code, tensor)
        case "view" | "reshape":
            return _VIEWS.get(sizes)
        case "flatten" | "ravel":
            return None if sizes or call.keywords else _FLAT
        case "squeeze":
            return _FLAT if sizes in ((), (1,), (-1,)) and _shape(code, tensor) == _COLUMN else None
        case "unsqueeze":
            return _COLUMN if sizes in ((1,), (-1,)) and _shape(code, tensor) == _FLAT else None
        case "gather":
            return _COLUMN if sizes == (1, None) and rest[1].is_call("unsqueeze") else None
    network = code.origin(call.base or call)
    is_plain = network.name == "Linear" or {layer.name for layer in network.args} >= {"Linear"}
    layer = final_step(code, call, "linear") if is_plain else None
    return _COLUMN if layer and number(code, layer.argument(1, "out_features")) == 1 else None


@check("metric-wrong-axis")
def metric_wrong_axis(code: Codebase, rule: Rule) -> Findings:
    """Predictions are picked along the class axis."""
    batches = {given for _, _, given, _ in loss_calls(code, "cross_entropy", "nll_loss")}
    for call in code.calls("argmax", "max"):
        scores, axis = call.operand(0), call.operand(1, "dim", "axis")
        rule.examined(scores in batches)
        is_over_batch = axis.data == 0 if axis else call.name == "argmax"
        if scores in batches and is_over_batch:
            uses = carried_through(
                call, lambda use: use.kind != "call" or use.name in ("eq", "cpu")
            )
            if any(use.name in ("Eq", "eq") for use in uses):
                yield rule.finding(call, rule.say("first" if axis else "none", scores=scores))
