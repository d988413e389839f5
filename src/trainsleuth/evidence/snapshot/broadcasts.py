"""Two tensors that hold one value for each sample, and were broadcast into a table of pairs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from trainsleuth.evidence.snapshot.activations import maker_of
from trainsleuth.evidence.snapshot.axes import Shape, without_ones
from trainsleuth.evidence.snapshot.graph import Node
from trainsleuth.evidence.snapshot.losses import REGRESSION_LOSSES, trained_nodes
from trainsleuth.evidence.snapshot.snapshot import Snapshot
from trainsleuth.recorder.operations import CONVERSIONS, RESHAPES

_BROADCASTING_LOSSES = (*REGRESSION_LOSSES, "kl_div")
_COMBINING = ("sum", "product", "maximum", "minimum", "where", "eq", "ne", *_BROADCASTING_LOSSES)
_BY_POSITION = ("tril", "triu", "softmax", "log_softmax", "cumsum", "cumprod", "normalize")
_SORTING = ("topk", "sort", "argsort")


@dataclass(frozen=True)
class PairTable:
    node: Node
    role: Literal["loss", "metric"]
    shape: Shape
    built_in_loss: str | None

    @property
    def axis_added_here(self) -> bool:
        """On the same line, as in `a[:, None] - b`."""
        views = (n for n in self.node.inputs if n.kind == "move" and n.site == self.node.site)
        return any(len(view.shape) > len(view.inputs[0].shape) for view in views)


def operands(node: Node) -> list[Node]:
    """The two that are set against each other, without a condition or a loss's weights."""
    return node.inputs[:2] if node.kind == "loss" else node.inputs[-2:]


def pair_tables(snapshot: Snapshot) -> Iterator[PairTable]:
    """Those that are then averaged as if each entry were a sample."""
    trained = trained_nodes(snapshot)
    accidents = [node for node in snapshot.graph.nodes if _is_accident(node)]
    for node in accidents:
        if node in trained and (table := _averaged(node, "loss", accidents, trained)):
            yield table
        is_metric = not node.has_grad and node.is_learned and _compares(node)
        if is_metric and (table := _averaged(node, "metric", accidents, None)):
            yield table


def spreads_into_pairs(node: Node) -> bool:
    """From inputs of n values each, it makes n by n."""
    sizes = without_ones(node.shape)
    if len(sizes) != 2 or sizes[0] != sizes[1] or node.kind in ("layer", "module"):
        return False
    return bool(node.inputs) and all(n.value.size == sizes[0] for n in node.inputs)


def _is_accident(node: Node) -> bool:
    if node.function not in _COMBINING or node.kind == "reduce" or len(node.inputs) < 2:
        return False
    left, right = operands(node)
    if without_ones(left.shape) != without_ones(right.shape):
        return False
    if math.prod(_table_shape(node)) <= left.value.size:
        return False
    # Axes laid out by hand on both sides, as in `a[:, None] - b[None, :]`, are meant.
    if len(left.shape) == len(right.shape) and node.function not in REGRESSION_LOSSES:
        return False
    makers = [maker_of(left), maker_of(right)]
    return makers[0] is not makers[1] and all(maker.function != "arange" for maker in makers)


def _averaged(
    node: Node, role: Literal["loss", "metric"], accidents: list[Node], within: set[Node] | None
) -> PairTable | None:
    shape = _table_shape(node)

    def is_table(other: Node) -> bool:
        return other.value.size == math.prod(shape)

    later = list(node.descendants(is_table)) if is_table(node) else [node]
    later = [other for other in later if within is None or other in within]
    if not all(map(_treats_pairs_alike, later)):
        return None
    # The mean of a table of sums is the sum of the means, as was meant.
    if role == "loss" and all(n.kind == "sum" or n.function == "mean" for n in later):
        return None
    # Joined with a matrix that is about pairs in its own right, it is one too.
    joined = (n for other in later for n in other.inputs if n.op and is_table(n) and n not in later)
    if not all(set(accidents).intersection(n.ancestors(_treats_pairs_alike)) for n in joined):
        return None
    built_in = next((n.function for n in later if n.function in REGRESSION_LOSSES), None)
    is_reduced = built_in or any(other.shape == () for other in later)
    return PairTable(node, role, shape, built_in) if role == "loss" or is_reduced else None


def _compares(node: Node) -> bool:
    is_difference = node.kind == "sum" and min(node.form.weights) < 0 < max(node.form.weights)
    return is_difference or node.function in ("eq", "ne", *REGRESSION_LOSSES)


def _treats_pairs_alike(node: Node) -> bool:
    if node.kind == "move":
        return node.function in CONVERSIONS | RESHAPES
    if node.kind == "function":
        return node.function not in (*_BY_POSITION, *_SORTING)
    is_elementwise = node.kind in ("sum", "product", "compare", "stop")
    return is_elementwise or node.function in ("where", "sum", "mean", *_BROADCASTING_LOSSES)


def _table_shape(node: Node) -> Shape:
    left, right = (operand.shape for operand in operands(node))
    size = max(len(left), len(right))
    return tuple(map(max, (1,) * (size - len(left)) + left, (1,) * (size - len(right)) + right))
