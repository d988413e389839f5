"""Recognises differences, quotients, squares and scalings among the nodes of an update."""

import numpy as np

from trainsleuth.evidence.snapshot import Node


def formula(node: Node) -> list[Node]:
    """The operations between the last layer and this node."""
    return list(node.ancestors(lambda parent: parent.weight is None))


def is_affine(node: Node) -> bool:
    """`a * x + b` for plain numbers, which covers `-x`, `x / 2` and `1 - x`."""
    return node.kind == "sum" and len(node.inputs) == 1


def is_scaling(node: Node) -> bool:
    return is_affine(node) and not node.form.number


def is_negation(node: Node) -> bool:
    return is_scaling(node) and node.form.weights == [-1]


def is_multiplication(node: Node) -> bool:
    """Of two tensors."""
    return node.kind == "product" and node.form.weights == [1, 1]


def is_reduction(node: Node, *functions: str) -> bool:
    return node.kind == "reduce" and node.function in functions


def unscaled(node: Node) -> tuple[Node, float]:
    """What it is a multiple of, and the factor."""
    node, factor = node.base, 1.0
    while is_scaling(node):
        node, factor = node.inputs[0].base, factor * node.form.weights[0]
    return node, factor


def summands(node: Node) -> list[tuple[Node, float]]:
    """The two tensors of a sum with their weights, so that `a + (-b)` reads as `a - b`."""
    if node.kind != "sum" or len(node.inputs) != 2:
        return []
    found = []
    for term, weight in zip(node.inputs, node.form.weights, strict=True):
        while is_negation(term.base):
            term, weight = term.base.inputs[0], -weight
        found.append((term, weight))
    return found


def difference(node: Node) -> tuple[Node, Node] | None:
    """The a and b of `a - b`."""
    if node.kind != "sum":
        return None
    return _opposed(list(zip(node.inputs, node.form.weights, strict=True))) or _opposed(
        summands(node)
    )


def quotient(node: Node) -> tuple[Node, Node] | None:
    """The a and b of `a / b`, or of `a * b.reciprocal()`."""
    if node.kind != "product":
        return None
    return _opposed(
        [
            (factor.inputs[0], -power) if _is_reciprocal(factor) else (factor, power)
            for factor, power in zip(node.inputs, node.form.weights, strict=True)
        ]
    )


def is_square(node: Node) -> bool:
    """A power of one value: `d ** 2`, `0.5 * d * d`, or `(a - b) * (a - b)`."""
    if node.kind != "product" or min(node.form.weights) <= 0 or sum(node.form.weights) <= 1:
        return False
    first, last = (unscaled(factor)[0] for factor in (node.inputs[0], node.inputs[-1]))
    if first is last or first.value.column is None or last.value.column is None:
        return first is last
    is_alike = (first.has_grad, first.shape) == (last.has_grad, last.shape)
    return is_alike and np.array_equal(first.value.column, last.value.column, equal_nan=True)


def is_softmax(node: Node) -> bool:
    if pair := quotient(node):  # `e / e.sum(-1, keepdim=True)`
        powers, total = (side.base for side in pair)
        return is_reduction(total, "sum") and total.inputs[0].base is powers
    return node.function == "softmax"


def is_logarithm(node: Node) -> bool:
    return node.function == "log" or is_log_softmax(node)


def is_log_softmax(node: Node) -> bool:
    if pair := difference(node):  # `logits - logits.logsumexp(-1, keepdim=True)`
        logits, total = (side.base for side in pair)
        return is_reduction(total, "logsumexp") and total.inputs[0].base is logits
    return node.function == "log_softmax"


def _is_reciprocal(node: Node) -> bool:
    return node.kind == "product" and node.form.weights == [-1]


def _opposed(pairs: list[tuple[Node, float]]) -> tuple[Node, Node] | None:
    by_weight = {weight: node for node, weight in pairs}
    return (by_weight[1], by_weight[-1]) if by_weight.keys() == {1, -1} else None
