"""Softmax and its kin on the way to a loss: what they are given, and what reads them."""

from collections.abc import Iterator
from dataclasses import dataclass

from trainsleuth.evidence.snapshot.activations import Softmax, activation_of, as_softmax, maker_of
from trainsleuth.evidence.snapshot.axes import upstream
from trainsleuth.evidence.snapshot.graph import Node
from trainsleuth.evidence.snapshot.losses import losses_of, trained_nodes
from trainsleuth.evidence.snapshot.snapshot import Snapshot
from trainsleuth.recorder.operations import CONVERSIONS

_SPOILT_BY = {
    "cross_entropy": ("softmax", "sigmoid", "tanh", "relu"),
    "binary_cross_entropy_with_logits": ("softmax", "sigmoid", "relu"),
    "log_softmax": ("softmax", "sigmoid"),
    "logsumexp": ("softmax",),  # What `Categorical(logits=...)` applies.
    "softmax": ("softmax",),
    "sigmoid": ("sigmoid",),
}
"""For each function that takes logits, the activations that must not come before it."""
_RAW = ("log", "log_softmax", "cosine_similarity")


@dataclass(frozen=True)
class LogitsUse:
    function: str
    reader: Node
    maker: Node
    """What computed the values that it takes for logits."""

    @property
    def activation(self) -> str | None:
        """The one that has squashed them already, if any."""
        name = activation_of(self.maker)
        first, second = as_softmax(self.maker), as_softmax(self.reader)
        is_twofold = self.function == name == "softmax"
        is_over_other_axis = is_twofold and first and second and first.axis != second.axis
        return name if name in _SPOILT_BY[self.function] and not is_over_other_axis else None

    @property
    def is_raw(self) -> bool:
        """They are a layer's scores, at most shifted, scaled or masked."""
        layer = upstream(self.maker, _rescales)
        return layer.kind in ("layer", "matmul") or layer.function in _RAW


def is_output_side(function: str, node: Node) -> bool:
    """It belongs to the loss, and is not attention or a gate inside the model."""
    return function not in ("softmax", "sigmoid") or node.call is None


def trained(snapshot: Snapshot, *functions: str) -> list[Node]:
    """The results of these functions that passed a gradient on, in order."""
    nodes = [node for node in trained_nodes(snapshot) if node.function in functions]
    return sorted((node for node in nodes if node.has_grad), key=lambda node: node.event)


def trained_softmaxes(snapshot: Snapshot) -> list[Softmax]:
    nodes = trained(snapshot, "softmax", "log_softmax", "exp", "log", "sum", "product")
    return [softmax for node in nodes if (softmax := as_softmax(node))]


def logits_uses(snapshot: Snapshot) -> Iterator[LogitsUse]:
    for loss in losses_of(snapshot):
        if loss.function in _SPOILT_BY and loss.backward:
            yield LogitsUse(loss.function, loss.node, _unscaled(loss.prediction))
    for softmax in snapshot.derived(trained_softmaxes):
        yield LogitsUse(softmax.function, softmax.node, _unscaled(softmax.scores))
    for node in trained(snapshot, "logsumexp", "sigmoid"):
        yield LogitsUse(node.function, node, _unscaled(node.inputs[0]))


def class_reader(softmax: Node) -> Node | None:
    """The loss or the lookup that takes its result for a distribution over classes."""
    for node in softmax.descendants(lambda later: _keeps_layout(later, softmax)):
        is_lookup = node.function == "gather" and node.op and 0 not in _gather_axis(node)
        if node.kind == "loss" or is_lookup or (node.kind == "pick" and len(node.inputs) == 3):
            return node
    return None


def _gather_axis(node: Node) -> list[object]:
    assert node.op
    return [*node.op.args[1:2], node.op.kwargs.get("dim")]


def _unscaled(node: Node) -> Node:
    """What made the values, before any temperature or a shift by their maximum."""
    maker = maker_of(node)
    while maker.kind == "sum" and activation_of(maker) == "sum":
        is_scaled = len(maker.inputs) == 1 and not maker.form.number and maker.form.weights[0] > 0
        is_shifted = len(maker.inputs) == 2 and maker.inputs[1].source.function == "max"
        if not (is_scaled or is_shifted):
            break
        inner = maker_of(maker.inputs[0])
        # `30 * tanh(x / 30)` caps logits on purpose, and `10 * sigmoid(x)` gives them room.
        is_widened = is_scaled and maker.form.weights[0] > 1
        if is_widened and activation_of(inner) in ("tanh", "sigmoid", "relu"):
            break
        maker = inner
    return maker


def _rescales(node: Node) -> bool:
    is_scaled = node.kind == "product" and sum(n.has_grad for n in node.inputs) == 1
    is_linear = node.kind in ("move", "pick", "sum", "choose") or is_scaled
    return is_linear or node.function in ("mean", "dropout")


def _keeps_layout(later: Node, softmax: Node) -> bool:
    if later.kind == "move":
        # A Categorical divides probabilities by their sum, then broadcasts them against actions.
        same = CONVERSIONS | {"squeeze", "broadcast_tensors"}
        return 1 in softmax.shape or later.function in same
    is_divided = later.kind == "product" and -1 in later.form.weights
    return later.kind == "sum" or is_divided or later.function in ("log", "clamp")
