"""What each supervised loss was given, and how much it weighs in the gradient."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from trainsleuth.evidence.run.core import Process, Site
from trainsleuth.evidence.run.losses import Shape, Stacked, Summary
from trainsleuth.evidence.run.wiring import Update
from trainsleuth.evidence.snapshot import Array, Node, Snapshot
from trainsleuth.evidence.snapshot.activations import (
    activation_of,
    as_softmax,
    log_softmax,
    maker_of,
)
from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.evidence.snapshot.losses import (
    BINARY_LOSSES,
    CLASS_LOSSES,
    SupervisedLoss,
    losses_of,
)

_UNIT_LENGTH = ("normalize", "cosine_similarity", "norm")
_MOST_CLASS_WEIGHTS = 64


class LossCall(Stacked):
    """One supervised loss, be it torch's own or written by hand."""

    kind = "loss-call"
    function: str
    """The name of torch's function that computes it."""
    by_hand: bool = False
    shape: Shape
    """Of the prediction, with any classes on axis 1."""
    target_shape: Shape
    reduction: str
    value: float
    count: int
    """How many items it graded."""
    is_count_exact: bool = True
    with_gradient: bool
    made_by: str | None
    made_at: Site | None
    """The operation that computed the prediction."""
    target_is_data: bool
    scores: Summary
    targets: Summary
    weighted: bool = False
    log_target: bool = False
    log_total: float | None = None
    """The typical distance from 0 of the prediction's logsumexp over the classes."""
    only_label: float | None = None
    """The label that the whole batch has, or -1."""
    class_weights: list[float] = []
    class_shares: list[float] = []
    weighted_at: Site | None = None
    """Where a loss with class weights was set up."""
    from_unit_vectors: bool = False
    diagonal_wins: bool = False
    """Each row's highest score is its own, and its target is another."""
    weight: float | None = None
    """The derivative of what backward was called on, with respect to it."""
    backward: int | None = None
    """Tells apart the backward passes of a step. None if it fed none."""

    @property
    def mean_value(self) -> float:
        return self.value / max(self.count, 1) if self.reduction == "sum" else self.value

    @classmethod
    def found_in(cls, snapshot: Snapshot) -> Iterator[Self]:
        for loss in losses_of(snapshot):
            if loss.prediction.value.is_known and loss.target.value.is_known:
                with np.errstate(all="ignore"):
                    fields = _general(loss) | _of_classes(loss) | _balance(loss, snapshot)
                yield cls(**fields)


def training_losses(process: Process) -> dict[tuple[str, tuple[Site, ...]], list[LossCall]]:
    """The calls that fed a backward pass, by function and place."""
    calls = defaultdict(list)
    for call in process.facts(LossCall):
        if call.backward is not None:
            calls[call.function, tuple(call.stack)].append(call)
    return dict(calls)


def traced_steps(process: Process) -> set[int]:
    """Those whose losses are known: a snapshot's, or every sampled one in a record of format 1."""
    if process.snapshots:
        roots = [loss for snapshot in process.snapshots for loss, _ in snapshot.graph.losses]
        return {loss.step for loss in roots if loss.op} | {
            call.step for call in process.facts(LossCall) if call.backward
        }
    return {update.step for update in process.facts(Update)}


def _general(loss: SupervisedLoss) -> dict[str, Any]:
    maker, target = maker_of(loss.prediction), loss.target
    is_whole = loss.prediction.value.values is not None
    return {
        "step": loss.node.step,
        "stack": loss.node.stack,
        "function": loss.function,
        "by_hand": not loss.is_built_in,
        "shape": loss.prediction.shape,
        "target_shape": target.shape,
        "reduction": loss.reduction,
        "value": loss.value,
        "count": target.value.size if loss.graded is None else loss.graded,
        "is_count_exact": loss.is_built_in or is_whole,
        "with_gradient": loss.node.has_grad,
        "made_by": activation_of(maker) if maker.op else None,
        "made_at": maker.defining_site,
        "target_is_data": not (target.has_grad or target.is_learned),
        "scores": _summary(loss.prediction.value),
        "targets": _summary(target.value),
        "weighted": loss.options.get("weight") is not None,
        "log_target": bool(loss.options.get("log_target")),
        "only_label": _only_label(target.value) if loss.function in BINARY_LOSSES else None,
        "weight": loss.weight,
        "backward": loss.backward,
    }


def _summary(array: Array) -> Summary:
    if array.has_nan or array.has_infinity:
        return _summary_of(array.known)
    return Summary(low=array.low, high=array.high, mean=array.mean, spread=array.deviation)


def _summary_of(values: Numbers) -> Summary:
    values = values if values.size else np.zeros(1)
    return Summary(low=values.min(), high=values.max(), mean=values.mean(), spread=values.std())


def _only_label(target: Array) -> float:
    return target.low if target.is_constant else -1


def _of_classes(loss: SupervisedLoss) -> dict[str, Any]:
    if loss.function not in CLASS_LOSSES:
        return {}
    scores, target = loss.prediction.value, loss.target.value
    others = list(scores.shape)
    classes = others.pop(loss.class_axis)
    fields: dict[str, Any] = {"shape": (*others[:1], classes, *others[1:])}
    fields["log_total"] = _log_total(loss)
    if target.is_integer and target.shape != scores.shape:
        ignored = loss.options.get("ignore_index", -100)
        labels = target.known[target.known != ignored]
        count = round(target.size * labels.size / target.known.size)
        fields |= {"targets": _summary_of(labels), "only_label": _only_label(target)}
        if loss.is_built_in:
            # A sample may miss the few labels that are graded, but the extremes do not.
            fields["count"] = max(count, not target.low == target.high == ignored)
            fields["is_count_exact"] = target.values is not None or count == target.size
    elif loss.is_built_in:
        fields["count"] = math.prod(others)
    return fields | _of_similarities(loss)


def _log_total(loss: SupervisedLoss) -> float | None:
    if (rows := loss.prediction.value.whole_rows(loss.class_axis)) is not None:
        return float(np.median(np.abs((rows - log_softmax(rows)).max(1))))
    if (softmax := as_softmax(loss.prediction)) and softmax.function == "log_softmax":
        is_over_classes = softmax.axis == loss.class_axis % len(loss.prediction.shape)
        return 0.0 if is_over_classes else math.inf
    return None


def _of_similarities(loss: SupervisedLoss) -> dict[str, Any]:
    """For scores that are similarities between unit vectors, with no layer after them."""
    shape, labels = loss.prediction.shape, loss.target.value.values
    history = loss.prediction.ancestors(lambda node: node.kind not in ("layer", "module"))
    if len(shape) != 2 or loss.prediction.kind in ("layer", "module"):
        return {}
    if not any(map(_has_unit_length, itertools.islice(history, 64))):
        return {}
    rows = loss.prediction.value.whole_rows(1)
    if rows is None or labels is None or not labels.size == shape[0] == shape[1]:
        return {"from_unit_vectors": True}
    wins = (rows.diagonal() >= rows.max(1) - 1e-3).all()
    is_other = (labels.ravel() != np.arange(labels.size)).all()
    return {"from_unit_vectors": True, "diagonal_wins": bool(wins and is_other)}


def _has_unit_length(node: Node) -> bool:
    if node.function in _UNIT_LENGTH:
        return True
    rows = node.value.whole_rows(-1) if node.kind == "product" and node.has_grad else None
    return rows is not None and bool(np.allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-3))


def _balance(loss: SupervisedLoss, snapshot: Snapshot) -> dict[str, Any]:
    """Each class's weight in the loss, beside its share of the batch."""
    target, by_class = loss.target.value, snapshot.array(loss.options.get("weight"))
    if positive := snapshot.array(loss.options.get("pos_weight")):
        shares, weights = [1 - target.mean, target.mean], [1.0, positive.mean]
    elif by_class and loss.function in CLASS_LOSSES and target.is_integer:
        if by_class.size > _MOST_CLASS_WEIGHTS:
            return {}
        shares = (target.known[:, None] == np.arange(by_class.size)).mean(0).tolist()
        weights = by_class.known.tolist()
    else:
        return {}
    site = loss.node.defining_site
    return {"class_shares": shares, "class_weights": weights, "weighted_at": site}
