"""Operations that take the batch for another axis."""

from collections.abc import Iterator

from trainsleuth.checks import Findings, Rule, check
from trainsleuth.evidence.code import Codebase, Value
from trainsleuth.evidence.code.facts import (
    RESHAPES,
    downstream,
    is_named,
    keywords,
    number,
    upstream,
)
from trainsleuth.evidence.code.layers import final_step, layers_of, torch_layer, trains_classifier

_SEQUENCE_LAYERS = (
    "LSTM",
    "GRU",
    "RNN",
    "MultiheadAttention",
    "TransformerEncoderLayer",
    "TransformerDecoderLayer",
    "Transformer",
)
_SWAPS = (
    "transpose",
    "permute",
    "t",
    "rearrange",
    "swapaxes",
    "movedim",
    "pack_padded_sequence",
    "stack",
)


@check("batch-samples-mixed")
def batch_first_missing(code: Codebase, rule: Rule) -> Findings:
    """A sequence layer is told which axis is the batch."""
    for layer in filter(torch_layer, code.calls(*_SEQUENCE_LAYERS)):
        owner, options = layer.function.owner, keywords(code, layer)
        rule.examined("batch_first" in options)
        forward = owner.methods.get("forward") if owner else None
        if not forward or options.keys() & {"batch_first", "**"} or len(layer.args) > 4:
            continue
        for call in forward.calls:
            if not (
                call.args and call.receiver and call.base and layer in layers_of(code, call.base)
            ):
                continue
            if any(value.name in (*_SWAPS, "T", "unsqueeze") for value in upstream(call.args[0])):
                continue
            if sign := next(_signs_of_batch_first(call), None):
                yield rule.finding(
                    layer, rule.say("seen", layer=layer.name, line=sign.line), related=[call, sign]
                )


def _signs_of_batch_first(call: Value) -> Iterator[Value]:
    """Uses of the layer's output that treat axis 1 as the sequence: `h[:, -1]`, `h.mean(1)`."""

    def changes_axes(value: Value) -> bool:
        if value.kind == "item" and len(value.args) == 1:
            is_output = value.base is call and value.data and value.args[0].data == 0
            return not is_output
        return value.name in (*_SWAPS, "view", "reshape", "squeeze") or _pools(value, 0)

    for value in downstream(call, changes_axes):
        if _pools(value, 1):
            yield value
        elif value.kind == "item" and len(value.args) > 1:
            rows, position = value.args[:2]
            is_an_end = position.data == 0 or position.is_operation("USub")
            if rows.kind == "slice" and not rows.args and is_an_end:
                yield value


def _pools(value: Value, axis: int) -> bool:
    given = value.operand(1, "dim") if value.is_call("mean", "max", "amax", "sum") else None
    return given is not None and given.data == axis


@check("reshape-instead-of-transpose")
def reshape_instead_of_transpose(code: Codebase, rule: Rule) -> Findings:
    """A reshape keeps the order of the axes."""
    for call in code.calls("view", "reshape"):
        tensor, sizes = call.receiver, call.args
        axes = [_axis_of(size, tensor) for size in sizes]
        known = [axis for axis in axes if axis is not None and axis >= 0]
        rule.examined(known)
        is_shift_trick = any(user.kind == "item" for user in call.users)  # As in Transformer-XL.
        is_reordering = sorted(known) == list(range(len(sizes))) != known
        if is_reordering and not is_shift_trick:
            yield rule.finding(call, rule.say("seen", order=tuple(known)))
        elif len(sizes) == 4 and is_named(sizes[1], "heads", "head", "nhead"):
            is_projection = (
                tensor and tensor.base and torch_layer(code.origin(tensor.base)) == "Linear"
            )
            if is_projection and tensor and _axis_of(sizes[2], tensor.argument(0)) == 1:
                yield rule.finding(call, rule.say("heads"))


def _axis_of(size: Value, tensor: Value | None) -> int | None:
    """The axis whose length this is, given `tensor.shape[i]` or `tensor.size(i)`."""
    if size.is_call("size") and size.args:
        owner, axis = size.receiver, size.args[0].data
    elif size.kind == "item" and size.base and size.base.name in ("shape", "size"):
        owner, axis = size.base.receiver or size.base.base, size.args[0].data
    else:
        return None
    return axis if isinstance(axis, int) and tensor is owner else None


@check("softmax-over-batch")
def softmax_over_batch(code: Codebase, rule: Rule) -> Findings:
    """A classifier's softmax runs over the classes."""
    rule.examined(
        any(
            number(code, call.operand(1, "dim")) in (1, -1)
            for call in code.calls("softmax", "log_softmax")
        )
    )
    # A policy may be given one observation at a time, with no batch axis.
    for place in _outputs_normalised_over_rows(code):
        if trains_classifier(code, place.module):
            yield rule.finding(place, rule.say("seen"))
    rule.examined(any(torch_layer(call) for call in code.calls("Softmax", "LogSoftmax")))


def _outputs_normalised_over_rows(code: Codebase) -> Iterator[Value]:
    for call in code.calls("softmax", "log_softmax"):
        is_output = call.function.name == "forward" and call in call.function.returns
        if is_output and number(code, call.operand(1, "dim")) == 0:
            scores = call.operands[0]
            layer = scores.name not in RESHAPES and final_step(code, scores, "linear")
            if scores.kind == "call" and layer and _is_wide(code, layer):
                yield call
    for sequential in code.calls("Sequential"):
        if len(sequential.args) > 1 and _is_wide(code, sequential.args[-2]):
            last = sequential.args[-1]
            if torch_layer(last).endswith("Softmax") and number(code, last.argument(0, "dim")) == 0:
                yield last


def _is_wide(code: Codebase, layer: Value) -> bool:
    """One score for each row, normalised over the rows, is attention pooling."""
    return layer.name == "Linear" and number(code, layer.argument(1, "out_features")) != 1
