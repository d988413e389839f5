"""The last function that a model applies to its scores, however it is written."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.evidence.snapshot.graph import Node

_ARITHMETIC = ("sum", "product", "function", "choose", "reduce", "move")
_MOST_STEPS = 12


@dataclass(frozen=True)
class Softmax:
    function: str
    """Either "softmax" or "log_softmax"."""
    node: Node
    scores: Node
    axis: int


def sigmoid(x: Numbers) -> Numbers:
    return np.asarray(0.5 + 0.5 * np.tanh(x / 2))


def log_softmax(rows: Numbers) -> Numbers:
    shifted = rows - rows.max(-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(-1, keepdims=True)))


_ELEMENTWISE: dict[str, Callable[[Numbers], Numbers]] = {
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "relu": lambda x: np.maximum(x, 0),
}


def maker_of(node: Node) -> Node:
    """What computed these values, before they were moved, detached or picked from."""
    while (node := node.source).kind == "pick":
        node = node.inputs[0]
    return node


def as_softmax(node: Node) -> Softmax | None:
    """Torch's own, `e / e.sum(axis)`, `x - x.logsumexp(axis)`, or the `exp` or `log` of one."""
    if node.function in ("softmax", "log_softmax") and len(node.axes) == 1:
        return Softmax(node.function, node, node.inputs[0], node.axes[0])
    if node.function in ("exp", "log") and (inner := as_softmax(node.inputs[0])):
        other = {("exp", "log_softmax"): "softmax", ("log", "softmax"): "log_softmax"}
        name = other.get((node.function, inner.function))
        return Softmax(name, node, inner.scores, inner.axis) if name else None
    if node.kind not in ("sum", "product") or sorted(node.form.weights) != [-1, 1]:
        return None
    part, total = node.inputs if node.form.weights[0] == 1 else node.inputs[::-1]
    total = total.source
    if total.kind != "reduce" or total.inputs[0] is not part or len(total.axes) != 1:
        return None
    if node.kind == "sum" and total.function == "logsumexp":
        return Softmax("log_softmax", node, part, total.axes[0])
    if node.kind == "product" and (total.function, part.function) == ("sum", "exp"):
        return Softmax("softmax", node, part.inputs[0], total.axes[0])
    return None


def activation_of(node: Node) -> str:
    """Its function, with `exp(x) / exp(x).sum()` as "softmax" and `x.clamp(min=0)` as "relu"."""
    if softmax := as_softmax(node):
        return softmax.function
    if node.function in _ELEMENTWISE or node.kind not in _ARITHMETIC or not node.value.is_known:
        return node.function
    earlier = itertools.islice(node.ancestors(lambda n: n.kind in _ARITHMETIC), 1, _MOST_STEPS)
    with np.errstate(all="ignore"):
        for scores in earlier:
            if scores.shape == node.shape and scores.value.is_float and scores.value.is_known:
                if name := _applied(scores, node):
                    return name
    return node.function


def _applied(scores: Node, result: Node) -> str | None:
    given, made = scores.value.sample, result.value.sample
    if given.shape != made.shape or given.size < 4 or _agree(given, made, result):
        return None
    for name, function in _ELEMENTWISE.items():
        if _agree(function(given), made, result):
            return name
    return None


def _agree(expected: Numbers, made: Numbers, node: Node) -> bool:
    error = np.abs(expected - made).max()
    return bool(error <= node.value.rounding * np.abs(expected - expected.mean()).max())
