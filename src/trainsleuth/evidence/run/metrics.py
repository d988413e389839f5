"""How predictions are picked from scores: along which axis, and at which threshold."""

from collections.abc import Iterator
from typing import Self

from trainsleuth.evidence.run.core import Fact, Site
from trainsleuth.evidence.run.losses import Shape
from trainsleuth.evidence.snapshot import Node, Snapshot
from trainsleuth.evidence.snapshot.activations import activation_of, maker_of
from trainsleuth.evidence.snapshot.axes import upstream

_ORDER_KEEPING = ("softmax", "log_softmax", "sigmoid")


class OddArgmax(Fact):
    """An argmax of a model's scores that is not over the classes was compared with labels."""

    kind = "odd-pick"
    site: Site | None
    shape: Shape
    axis: int | None

    @classmethod
    def found_in(cls, snapshot: Snapshot) -> Iterator[Self]:
        for node, is_over_classes in argmaxes(snapshot):
            later = node.descendants(lambda other: other.kind == "move")
            if not is_over_classes and any(other.function in ("eq", "ne") for other in later):
                axis = node.form.axes[0] if node.form.axes else None
                yield cls(step=node.step, site=node.site, shape=node.inputs[0].shape, axis=axis)


class HalfThreshold(Fact):
    """A layer's output was compared with 0.5."""

    kind = "half-threshold"
    site: Site | None
    made_by: str
    made_at: Site | None

    @classmethod
    def found_in(cls, snapshot: Snapshot) -> Iterator[Self]:
        for node, maker, threshold in thresholds(snapshot):
            if maker.kind == "layer" and threshold == 0.5:
                yield cls(
                    step=node.step,
                    site=node.site,
                    made_by=maker.function,
                    made_at=maker.defining_site,
                )


def argmaxes(snapshot: Snapshot) -> Iterator[tuple[Node, bool]]:
    """Each one of a model's table of scores, and whether it runs over the classes."""
    for node in snapshot.graph.nodes:
        if node.function != "argmax" or node.call or len(shape := node.inputs[0].shape) != 2:
            continue
        scores = upstream(node.inputs[0], _keeps_ranking)
        if shape[0] > 1 and scores.is_learned and (scores.call or scores.returned_by):
            if node.axes == (1,):
                yield node, shape[1] > 1
            elif shape[0] != shape[1]:  # A square table may be read either way.
                yield node, False


def thresholds(snapshot: Snapshot) -> Iterator[tuple[Node, Node, float]]:
    """Each comparison with a number, what computed the values, and that number."""
    for node in snapshot.graph.nodes:
        if node.function in ("gt", "ge", "lt", "le") and node.op and len(node.inputs) == 1:
            number = [*node.op.args[1:], node.op.kwargs.get("other")][0]
            if isinstance(number, (int, float)):
                yield node, maker_of(node.inputs[0]), number


def has_sound_threshold(snapshot: Snapshot) -> bool:
    return any(
        activation_of(maker) == "sigmoid" or (maker.kind == "layer" and threshold == 0)
        for _, maker, threshold in thresholds(snapshot)
    )


def _keeps_ranking(node: Node) -> bool:
    is_moved = node.kind in ("move", "stop") and len(node.inputs) == 1
    return is_moved or node.kind == "pick" or node.function in _ORDER_KEEPING
