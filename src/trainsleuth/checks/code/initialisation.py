"""Hidden units that start identical, and so stay identical."""

import re

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Value
from trainsleuth.evidence.code.facts import is_named, upstream
from trainsleuth.evidence.code.layers import (
    layers_of,
)

_HIDDEN = re.compile("Linear|Conv")
_AVERAGES = ("ema", "shadow", "avg", "average", "swa", "grad")


@check("zero-initialisation")
def zero_initialisation(code: Codebase, rule: Rule) -> Findings:
    """Hidden layers do not all start from one constant."""
    for call in code.calls("zeros_", "zero_", "ones_", "constant_", "constant", "fill_"):
        tensor = call.operand(0, "tensor")
        if tensor and tensor.name == "data":
            tensor = tensor.base
        rule.examined(tensor)
        model = tensor and _whole_model(code, call, tensor)
        for made in code.origins(model) if model and not is_named(model, *_AVERAGES) else ():
            layers = [each for each in layers_of(code, made) if _HIDDEN.match(each.name)]
            if len(layers) > 1:
                yield rule.finding(call, rule.say("seen", model=model), related=layers[:2])


def _whole_model(code: Codebase, call: Value, tensor: Value) -> Value | None:
    """The model, when `tensor` runs over the weights of all its layers."""
    tests = call.block.conditions
    if tensor.kind == "element" and tensor.base and tensor.base.is_call("parameters"):
        return None if tests else tensor.base.receiver
    layer = tensor.base if tensor.name == "weight" else None
    if not layer or len(tests) != 1 or not tests[0].is_call("isinstance") or not call.block.arm:
        return None
    kinds = [part.name for part in upstream(tests[0].args[-1]) if part.kind == "import"]
    if not any(".Linear" in kind or ".Conv" in kind for kind in kinds):
        return None
    if layer.kind == "element" and layer.base:
        return layer.base.receiver if layer.base.is_call("modules") else layer.base
    applied = (
        c for c in code.calls("apply") if c.args and code.origin(c.args[0]).data is call.function
    )
    return next((c.receiver for c in applied), None) if layer.kind == "parameter" else None
