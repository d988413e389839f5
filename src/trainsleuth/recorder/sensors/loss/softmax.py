"""Softmax and its kin on the way to the loss: applied twice, or over an odd axis."""

from __future__ import annotations

from ...events import Backward, Op
from ...flow import LOSSES, REARRANGING, defining_site, names, source
from ...sensor import Sensor
from ..subjects import note_subject

_NORMALISING = names("softmax log_softmax")
_SQUASHED_TWICE = {
    "cross_entropy": names("softmax sigmoid tanh relu"),
    "binary_cross_entropy_with_logits": names("softmax sigmoid relu"),
    "log_softmax": names("softmax sigmoid"),
    "logsumexp": names("softmax"),  # What `Categorical(logits=...)` applies.
    "softmax": names("softmax"),
    "sigmoid": names("sigmoid"),
}
_SAME_LAYOUT = names("log clamp add div truediv to float clone contiguous squeeze")
_RESCALING = REARRANGING | names("add sub mul rmul neg mean dropout masked_fill")
_RAW = names("linear matmul mm bmm einsum log log_softmax cosine_similarity")
_READING_CLASSES = LOSSES | {"gather"}


class Softmaxes(Sensor):
    def before_backward(self, backward: Backward) -> None:
        for op in backward.ops:
            if op.has_grad and op.name in _SQUASHED_TWICE:
                self._look_behind(op)
            if op.has_grad and op.name in _NORMALISING:
                self._look_ahead(op, backward)
            if op.has_grad and _normalises_classes(op):
                note_subject(self.session, "class-softmax")

    def _look_behind(self, op: Op) -> None:
        earlier = source(op.inputs[0])
        if earlier and earlier.name in ("div", "truediv") and len(earlier.inputs) == 1:
            earlier = source(earlier.inputs[0])  # A temperature.
        if not earlier or earlier.name not in _SQUASHED_TWICE[op.name]:
            if _reads_logits(op) and _is_raw(source(earlier, _RESCALING)):
                note_subject(self.session, "raw-scores")
            return
        if op.name == earlier.name == "softmax" and _axis(op) != _axis(earlier):
            return
        if self.session.due(("squashed", op.site, earlier.site), dense=3):
            self.session.write(
                "squashed-twice",
                first=earlier.name,
                first_site=defining_site(self.session, earlier),
                second=op.name,
                second_site=op.site,
                shape=earlier.shape,
            )

    def _look_ahead(self, op: Op, backward: Backward) -> None:
        axis = _axis(op)
        if not op.shape or len(op.shape) < 2 or axis is None:
            return
        if axis != 0 and op.shape[axis] != 1:
            return
        followers = op.descendants(lambda later: _keeps_layout(later, op))
        reader = next((f for f in followers if f.name in _READING_CLASSES), None)
        if not reader or reader not in backward.ops:
            return
        if reader.name == "gather" and isinstance(reader.dim, int) and reader.dim == 0:
            return
        if self.session.due(("softmax-axis", op.site), dense=3):
            self.session.write(
                "softmax-axis",
                function=op.name,
                site=defining_site(self.session, op),
                shape=op.shape,
                axis=axis,
                read_by=reader.name,
                read_at=reader.site,
            )


def _reads_logits(op: Op) -> bool:
    """As the loss does, and unlike attention or a gate inside the model."""
    return op.name not in ("softmax", "sigmoid") or op.call is None


def _is_raw(op: Op | None) -> bool:
    return op is not None and (bool(op.parameters) or op.name in _RAW)


def _normalises_classes(op: Op) -> bool:
    if op.name == "cross_entropy":
        return len(op.input_shapes[0]) > 1 and op.input_shapes[0][1] > 1
    axis = _axis(op) if op.name in _NORMALISING and _reads_logits(op) else None
    return bool(axis and op.shape and op.shape[axis] > 1)


def _axis(op: Op) -> int | None:
    return op.dim % len(op.shape) if op.shape and isinstance(op.dim, int) else None


def _keeps_layout(later: Op, softmax: Op) -> bool:
    assert softmax.shape
    if 1 in softmax.shape and later.name in REARRANGING:
        return True
    # A Categorical divides probabilities by their sum, then broadcasts them against the actions.
    return later.name in _SAME_LAYOUT or later.name == "broadcast_tensors"
