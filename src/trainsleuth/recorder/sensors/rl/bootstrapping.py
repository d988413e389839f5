"""Whether a loss may hold a TD error. With no environment, nothing else says to go on tracing."""

from __future__ import annotations

from ...operations import Form, form_of
from .trace import Value


def is_td_error(value: Value) -> bool:
    """It compares a trained prediction with data plus a discounted estimate."""
    if len(value.inputs) != 2 or not _compares(value):
        return False
    predictions = [side for side in value.inputs if not _adds_estimate_to_data(_source(side))]
    return len(predictions) == 1 and predictions[0].has_grad and predictions[0].is_learned


def _compares(value: Value) -> bool:
    form = _form(value)
    if form.function == "add":
        return _is_weighted(value) or any(_form(side).function == "neg" for side in value.inputs)
    return form.function in ("sub", "rsub") or form.kind == "loss"


def _adds_estimate_to_data(total: Value) -> bool:
    if _form(total).function not in ("add", "sub", "rsub", "lerp") or len(total.inputs) != 2:
        return False
    data, estimate = sorted(total.inputs, key=lambda value: value.is_learned)
    form = _form(_source(estimate))
    is_masked = form.kind in ("put", "choose")
    is_discounted = _is_weighted(total) or is_masked or form.function in ("mul", "div")
    return estimate.is_learned > data.is_learned and data.size == total.size and is_discounted


def _is_weighted(total: Value) -> bool:
    return total.op is not None and (total.op.name == "lerp" or "alpha" in total.op.kwargs)


def _source(value: Value) -> Value:
    """What computed it, apart from changes of shape, type and sign."""
    while len(value.inputs) == 1 and value.inputs[0].size == value.size:
        if (form := _form(value)).kind not in ("move", "stop") and form.function != "neg":
            break
        value = value.inputs[0]
    return value


def _form(value: Value) -> Form:
    """By its operation's name alone, which leaves arithmetic under the name that it has."""
    return form_of(value.op.name if value.op else "", [], {}, [0])
