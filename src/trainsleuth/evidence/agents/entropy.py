"""Finds where a policy's entropy enters a loss or a target, and with which sign."""

import math
from collections.abc import Iterator

from trainsleuth.evidence.agents.algebra import (
    is_logarithm,
    is_multiplication,
    is_reduction,
    is_softmax,
    summands,
    unscaled,
)
from trainsleuth.evidence.snapshot import Node


def entropies(nodes: list[Node]) -> Iterator[tuple[Node, int]]:
    """Each entropy in the loss with 1, and each hand-written `p * log p` with -1."""
    for node in nodes:
        if node.function == "entropy":
            yield node, 1
        elif is_multiplication(node) and len(node.shape) > 1:
            factors = dict(unscaled(parent) for parent in node.inputs if parent.has_grad)
            has_probability = any(
                is_softmax(factor) or factor.function == "exp" for factor in factors
            )
            if has_probability and any(map(is_logarithm, factors)):
                yield node, -sign(math.prod(factors.values()))


def estimates(log_probability: Node, nodes: list[Node]) -> Iterator[tuple[Node, int]]:
    """Without a closed form, the entropy is taken as minus the actions' mean log-probability."""
    for node in nodes:
        if is_reduction(node, "mean") and node.size == 1:
            averaged, factor = unscaled(node.inputs[0])
            if averaged is log_probability.base:
                yield node, -sign(factor)


def in_soft_value(value: Node) -> tuple[int, Node] | None:
    """The sign of the next action's log-probability in a target, and the sum that takes it in."""
    total = value.base
    found = _sign_of_log_probability(total) if summands(total) else 0
    return (found, total) if found else None


def in_temperature_loss(nodes: list[Node]) -> int:
    """Its sign in a loss that trains a single number. `nodes` carry gradient, the loss first."""
    leaves = [node for node in nodes if not node.inputs]
    return _sign_of_log_probability(nodes[0]) if len(leaves) == 1 == leaves[0].size else 0


def sign(number: float) -> int:
    return int(number > 0) - int(number < 0)


def _sign_of_log_probability(node: Node) -> int:
    """0 where it is not a linear term. A temperature that is being trained counts as positive."""
    node = node.base
    if node.function == "log_prob":
        return 1
    if is_reduction(node, "sum", "mean"):
        return _sign_of_log_probability(node.inputs[0])
    if node.kind == "sum":
        terms = zip(node.inputs, node.form.weights, strict=True)
        return next(filter(None, (sign(w) * _sign_of_log_probability(t) for t, w in terms)), 0)
    if not is_multiplication(node):
        return 0
    signs = [_sign_of_log_probability(factor) for factor in node.inputs]
    if sum(map(abs, signs)) != 1:
        return 0
    return sum(signs) * _sign_of_factor(node.inputs[signs.index(0)])


def _sign_of_factor(node: Node) -> int:
    node, factor = unscaled(node)
    if node.size != 1 or is_multiplication(node) or (column := node.value.column) is None:
        return 0
    return sign(factor) * (1 if node.has_grad else sign(column[0]))
