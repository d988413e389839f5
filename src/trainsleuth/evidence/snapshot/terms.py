"""A loss as a weighted sum of terms, however the adding and averaging were written."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from trainsleuth.evidence.snapshot.graph import Node

_MOST_TERMS = 24


@dataclass(frozen=True)
class Term:
    node: Node
    weight: float
    """What the node's mean is multiplied by in the loss."""

    @property
    def value(self) -> float:
        """Its part of the loss."""
        array = self.node.value
        return self.weight * (
            float(array.known.mean()) if array.size == 1 and array.is_known else array.mean
        )


def terms_of(loss: Node) -> list[Term]:
    terms: list[Term] = []
    waiting = [Term(loss, 1.0)]
    while waiting:
        term = waiting.pop()
        if len(terms) + len(waiting) < _MOST_TERMS and _adds_further_on(term.node):
            waiting += reversed(list(_parts(term)))
        else:
            terms.append(term)
    return terms


def _parts(term: Term) -> Iterator[Term]:
    node, weight = term.node, term.weight
    if node.kind == "sum":
        yield from (
            Term(n, weight * w) for n, w in zip(node.inputs, node.form.weights, strict=True)
        )
    elif node.kind == "reduce" and node.function in ("sum", "mean"):
        count = node.inputs[0].value.size / max(1, node.value.size)
        yield Term(node.inputs[0], weight * (count if node.function == "sum" else 1))
    elif node.kind == "move" and sum(n.value.size for n in node.inputs) == node.value.size > 0:
        yield from (Term(n, weight * n.value.size / node.value.size) for n in node.inputs)
    elif node.kind == "product":
        yield from _scaled(node, weight)


def _scaled(node: Node, weight: float) -> Iterator[Term]:
    """A gradient scaler's factor, a count of tokens or a coefficient may be a tensor too."""
    factor, varying = node.form.number, []
    for parent, power in zip(node.inputs, node.form.weights, strict=True):
        scalar = parent.value.mean if parent.value.size == 1 and not parent.has_grad else math.nan
        if scalar > 0 or (power == 1 and math.isfinite(scalar)):
            factor *= scalar**power
        else:
            varying.append((parent, power))
    if len(varying) == 1 and varying[0][1] == 1:
        yield Term(varying[0][0], weight * factor)


def _adds_further_on(node: Node) -> bool:
    """Whether it is, or only scales and averages, a sum of several terms or a scaled scalar."""
    while parts := list(_parts(Term(node, 1.0))):
        if len(parts) > 1:
            # The two sides of `prediction - target` are no terms, and nor are a residual block's.
            # Nor are the parts of one formula for each element, such as a Gaussian's KL.
            return node.value.size == 1 or (
                len(node.shape) == 1 and not (node.returned_by or (node.op and node.op.module))
            )
        # A sum over a count, as in a masked mean, reads best as one term.
        if node.kind in ("sum", "move") and node.value.size == parts[0].node.value.size == 1:
            return True
        node = parts[0].node
    return False


def gradient_norms(terms: list[Term]) -> list[float | None]:
    """The gradient that each term sends back, where it leaves the loss's own computation.

    That is at a model's output, or where it meets another term. None where it was not kept.
    """
    reached = [{n for n in term.node.ancestors(_is_in_loss) if n.has_grad} for term in terms]
    norms = []
    for term, nodes in zip(terms, reached, strict=True):
        own = nodes - {node for other in reached if other is not nodes for node in other}
        sent = [node.gradient for node in own if not _is_in_loss(node)]
        for node in filter(_is_in_loss, own):
            shared = (parent for parent in node.inputs if parent in nodes and parent not in own)
            sent += [parent.gradient_parts.get(node.event) for parent in shared]
        known = [gradient.norm for gradient in sent if gradient and gradient.is_known]
        norms.append(math.hypot(*known) if known or not term.node.has_grad else None)
    return norms


def _is_in_loss(node: Node) -> bool:
    is_output = any(call.has_weights for call in node.returned_by) and node.value.size > 1
    return node.has_grad and bool(node.inputs) and not is_output and node.kind != "layer"
