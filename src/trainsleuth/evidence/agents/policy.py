"""Finds the parts of a loss that move a policy: log-probabilities and ratios."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from trainsleuth.evidence.agents.algebra import (
    difference,
    formula,
    is_affine,
    is_logarithm,
    is_multiplication,
    is_negation,
    is_reduction,
    is_scaling,
    quotient,
    unscaled,
)
from trainsleuth.evidence.agents.values import picked_index
from trainsleuth.evidence.snapshot import Node
from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.recorder.operations import JOINS
from trainsleuth.recorder.schema import MOST_ROWS

_CLOSED_FORMS = frozenset({"softplus", "logsigmoid", "cosh", "logaddexp"})


@dataclass(eq=False)
class PolicyTerm:
    node: Node
    """The new log-probability or probability. The gradient that reaches it is its weight."""
    log_probability: Node | None
    ratio: Node | None = None

    @property
    def is_pathwise(self) -> bool:
        """The action itself carries gradient, as in SAC."""
        source = self.log_probability
        return source is not None and source.function == "log_prob" and source.inputs[-1].has_grad

    @property
    def product(self) -> Node | None:
        return self._multiplication[0]

    @property
    def factor(self) -> Node | None:
        """What it is multiplied by: the advantage."""
        return self._multiplication[1]

    @functools.cached_property
    def _multiplication(self) -> tuple[Node | None, Node | None]:
        start = self.ratio or self.node
        reached = set()
        scaling = None  # By a plain number, as in `log_prob * 3.5`.
        for node in start.descendants(_keeps_terms_apart):
            reached.add(node)
            if node is start:
                continue
            if is_multiplication(node):
                others = [parent for parent in node.inputs if parent not in reached]
                sizes = (node.size, node.size // (node.shape or (1,))[-1])
                return node, others[0] if len(others) == 1 and others[0].size in sizes else None
            if is_scaling(node) and not is_negation(node):
                scaling = scaling or node
        return scaling, None

    def actions(self, rows: int) -> Any:
        source = self.log_probability
        if source is None:
            return None
        if source.function == "log_prob":
            # Only a ratio needs the stored action. Other losses may sample a new one.
            is_new = source.inputs[-1].is_learned and not self.ratio
            values = None if is_new else source.inputs[-1].value.column
        else:
            values = picked_index(source if source.is_pick else _log_of(source))
        if values is None or len(values) % rows:
            return None
        return values[:: len(values) // rows]


def policy_terms(nodes: list[Node]) -> list[PolicyTerm]:
    """`nodes` lie on the paths of the gradient."""
    sources = dict.fromkeys(node for node in nodes if _is_log_probability(node))
    terms = []
    for ratio in nodes:
        if new := _numerator(ratio):
            above = ratio.ancestors(lambda node: node not in sources and node.weight is None)
            found = [node for node in above if node in sources]
            is_clipped = any(map(_is_clamp, _uses(ratio)))
            if is_clipped or (found and ratio.function == "exp"):
                terms.append(PolicyTerm(new, found[0] if found else None, ratio))
                for node in found:
                    del sources[node]
    return terms + [PolicyTerm(node, node) for node in sources]


def unnormalised(advantage: Node) -> Node:
    """The advantage as it was before `(a - a.mean()) / a.std()` and any change of sign."""
    node = advantage.base
    while is_negation(node):
        node = node.inputs[0].base
    divided = quotient(node)
    if divided or is_scaling(node):
        centred = difference(unscaled(divided[0] if divided else node)[0])
        if centred and is_reduction(unscaled(centred[1])[0], "mean", "sum"):
            return centred[0].base
    return node


def uncertainty(log_probability: Node | None) -> dict[str, float]:
    """The entropy of a discrete policy as a share of its maximum, or a Gaussian's deviation."""
    if (scale := _parts(log_probability, "Normal").get("scale")) is not None:
        return {"deviation": float(np.nanmean(scale))}
    if (probs := _probabilities(log_probability)) is not None:
        known = probs[:MOST_ROWS]
        entropy = -(known * np.log(np.where(known > 0, known, 1))).sum(-1).mean()
        return {"entropy": float(entropy) / math.log(max(2, probs.shape[-1]))}
    return {}


def departures(log_probability: Node | None) -> dict[str, Any]:
    """Whether each action differs from the likeliest one, and the chance that a sample would."""
    if log_probability is None or (chosen := log_probability.value.column) is None:
        return {}
    if _is_opaque(log_probability):
        normal, action = _parts(log_probability, "Normal"), _shaped(log_probability.inputs[-1])
        if action is not None and {"loc", "scale"} <= normal.keys():
            away = np.abs(action - normal["loc"]) > 1e-3 * normal["scale"]
            return {"departs": away.astype(float).ravel(), "chance": np.ones(len(chosen))}
        if (probs := _probabilities(log_probability)) is None:
            return {}
        best = probs.max(axis=1)
    else:
        is_log = not log_probability.is_pick
        table = (_log_of(log_probability) if is_log else log_probability).inputs[0]
        if (cells := table.value.column) is None or not table.shape:
            return {}
        best = cells.reshape(-1, table.shape[-1]).max(axis=1)
        best = best if is_log else np.exp(best)
    if len(best) != len(chosen):
        return {}
    return {"departs": (np.exp(chosen) < best * (1 - 1e-5)).astype(float), "chance": 1 - best}


def _parts(log_probability: Node | None, kind: str) -> dict[str, Numbers]:
    """The known parameters of its distribution, if that is of this kind."""
    op = log_probability.op if log_probability and _is_opaque(log_probability) else None
    if not (log_probability and op and op.args[0]["type"] == kind):
        return {}
    shaped = zip(op.args[0]["entries"], map(_shaped, log_probability.inputs), strict=False)
    return {name: values for name, values in shaped if values is not None}


def _shaped(node: Node) -> Numbers | None:
    return None if node.value.column is None else node.value.column.reshape(node.shape)


def _probabilities(log_probability: Node | None) -> Numbers | None:
    """A row for each choice. torch has already normalised a distribution's logits."""
    parts = _parts(log_probability, "Categorical")
    probs = np.exp(parts["logits"]) if "logits" in parts else None
    probs = parts.get("probs", probs)
    return None if probs is None else probs.reshape(-1, probs.shape[-1])


def squashing(term: PolicyTerm, nodes: list[Node]) -> tuple[str, Node] | None:
    """Whether a Gaussian sample's tanh is accounted for, and the node that shows it."""
    source = term.log_probability
    if not (source and term.is_pathwise and "deviation" in uncertainty(source)):
        return None
    sample = source.inputs[-1].base
    factors = sample.inputs if is_multiplication(sample) else [sample]
    if any(unscaled(factor)[0].function == "tanh" and factor.has_grad for factor in factors):
        return "after-tanh", source
    squashed = next((node for node in _uses(sample) if node.function == "tanh"), None)
    if squashed not in nodes:
        return None
    for node in nodes:
        if node.function in _CLOSED_FORMS and sample in formula(node):
            return "closed-form", node
        if node.function in ("log", "log1p"):
            parts = formula(node)
            if any(n.function == "tanh" and sample in formula(n) for n in parts):
                if any(n.kind == "product" for n in parts):
                    return "log", node
    return "missing", source


def log_ratios(ratio: Node) -> Any:
    column = ratio.value.column
    return np.empty(0) if column is None else np.log(column)


def _uses(node: Node) -> list[Node]:
    return list(node.descendants(lambda child: child.is_reshape))[1:]


def _keeps_terms_apart(node: Node) -> bool:
    """Between a log-probability and its weight, it may be gathered, negated or summed."""
    is_moved = node.is_reshape or node.is_pick or node.function in JOINS
    return is_moved or is_negation(node) or is_reduction(node, "sum")


def _is_clamp(node: Node) -> bool:
    is_bound = node.function in ("maximum", "minimum") and not node.inputs[-1].is_learned
    return is_bound or node.function == "clamp"


def _is_opaque(node: Node | None) -> bool:
    return node is not None and node.function == "log_prob"


def _log_of(log: Node) -> Node:
    """What a logarithm was taken of, apart from a guard against zero."""
    node = log.inputs[0].base
    guarded = _is_clamp(node) or (is_affine(node) and node.form.weights == [1])
    return node.inputs[0].base if guarded else node


def _is_log_probability(node: Node) -> bool:
    if node.is_pick:
        return is_logarithm(node.inputs[0].base) and node.size < node.inputs[0].size
    return _is_opaque(node) or (node.function == "log" and _log_of(node).is_pick)


def _numerator(node: Node) -> Node | None:
    """For `exp(new - old)` or `new / old`, the side that is trained."""
    pair = difference(node.inputs[0].base) if node.function == "exp" else quotient(node)
    if not pair or not node.size == pair[0].size == pair[1].size:
        return None
    return next((side for side in pair if side.has_grad and side.value.column is not None), None)
