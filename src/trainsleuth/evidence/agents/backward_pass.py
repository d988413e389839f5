"""The targets and advantages of one backward pass, row by row, beside what really happened."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from trainsleuth.evidence.agents import entropy, policy, values
from trainsleuth.evidence.agents.algebra import formula, is_log_softmax, is_reduction
from trainsleuth.evidence.agents.matching import Steps
from trainsleuth.evidence.agents.states import Keys, States
from trainsleuth.evidence.snapshot import Node, Site
from trainsleuth.recorder.schema import MOST_ROWS

Piece = tuple[Keys | None, dict[str, Any], dict[str, Any]]
"""The observations of some rows, their columns, and the fields that all rows share."""

_NOISE = frozenset({"dropout", "dropout1d", "dropout2d", "alpha_dropout"})


class BackwardPass:
    def __init__(self, loss: Node, states: States, critics: set[int | None]) -> None:
        """`critics` has the number of the last weight of each network that takes an action."""
        self._loss, self.states, self._critics = loss, states, critics
        self.nodes = [node for node in loss.ancestors(lambda n: n.has_grad) if node.has_grad]
        self.terms = sorted(
            policy.policy_terms(self.nodes), key=lambda term: term.node.value.number
        )
        inside_ratio = {n for t in self.terms if t.ratio for n in formula(t.node)}
        outside = (r for r in values.regressions(self.nodes) if r.node not in inside_ratio)
        self.regressions = sorted(outside, key=lambda regression: regression.node.value.number)
        for regression in self.regressions:
            if regression.action:
                critics.add(number_of(regression.prediction.head))

    def batches(self, steps: Steps) -> Iterator[dict[str, Any]]:
        """One for each set of rows, with its value part, its policy part or both."""
        batches: dict[object, dict[str, Any]] = {}
        for part, joined in (("value", self._values()), ("policy", self._policies())):
            for keys, fields in joined:
                rows = tuple(keys) if keys else len(next(iter(fields["columns"].values())))
                batches.setdefault(rows, {"keys": keys}).setdefault(part, fields)
        for batch in batches.values():
            keys, parts = batch.pop("keys"), list(batch.values())
            next_keys = batch.get("value", {}).pop("next_keys", None)
            if keys:
                seen = (part["columns"].get("action") for part in parts)
                actions = next((column.tolist() for column in seen if column is not None), None)
                batch["matched"] = steps.matched(keys, next_keys, actions) or None
            for part in parts:
                part.update({name: _short(column) for name, column in part.pop("columns").items()})
            yield batch

    def term_gradients(self) -> Iterator[dict[str, Any]]:
        """The gradient of the loss with respect to an entropy, a critic's value or a penalty."""
        for term, node, sign in self._signed_terms():
            gradient = _gradient(node)
            action = values.action_input(node) if term == "critic" else None
            yield {
                "term": term,
                "gradient": 0.0 if gradient is None else sign * float(np.nanmean(gradient)),
                "site": node.site,
                "loss_site": _joined_at(node),
                "action_range": values.output_range(action) if action else None,
            }

    def soft_terms(self) -> Iterator[dict[str, Any]]:
        """Like `term_gradients`: a log-probability's sign in SAC's target and temperature loss."""
        if sign := entropy.in_temperature_loss(self.nodes):
            site = self.nodes[0].site
            yield {"term": "temperature", "gradient": sign, "site": site, "loss_site": site}
        for regression in self.regressions[:1]:
            value = regression.next_value
            if value and (found := entropy.in_soft_value(value)):
                sign, site = found[0] * entropy.sign(regression.future_weight), found[1].site
                yield {"term": "soft-value", "gradient": sign, "site": site, "loss_site": site}

    def squashings(self) -> Iterator[dict[str, Any]]:
        for term in self.terms[:2]:
            if not (found := policy.squashing(term, self.nodes)):
                continue
            correction, node = found
            ours, theirs = _gradient(term.node), _gradient(node)
            if ours is not None and theirs is not None and ours.any():
                is_added = correction == "log" and np.nanmean(ours) * np.nanmean(theirs) > 0
                yield {"correction": "added" if is_added else correction, "site": node.site}

    def _signed_terms(self) -> Iterator[tuple[str, Node, int]]:
        loss, critics = self._loss, self._critics
        for node, sign in entropy.entropies(self.nodes):
            yield "entropy", node, sign
        # With no ratio beside it, such a mean is behaviour cloning.
        for term in (term for term in self.terms if term.ratio):
            for node, sign in entropy.estimates(term.node, self.nodes):
                yield "sampled-entropy", node, sign
        trained = {r.prediction.head for r in self.regressions if r.bootstraps}
        soft_maxima = [node for node in self.nodes if node.function == "logsumexp"]
        for node in soft_maxima:
            if trained.intersection(node.weights()[:2]) and not _normalises_logits(node):
                yield "conservative", node, 1
        weighted = any(term.factor and term.factor.size > 1 for term in self.terms)
        if (
            trained
            or weighted
            or not critics
            or any(not _normalises_logits(n) for n in soft_maxima)
        ):
            return
        heads = [
            node for node in loss.ancestors() if node.weight and number_of(node.weight) in critics
        ]
        actions = [action for action in map(values.action_input, heads) if action]
        for head in heads:
            if any(action.has_grad for action in actions):
                yield "critic", head, 1
            elif actions and all(action.is_learned for action in actions):
                yield "critic-detached", actions[0], 1
        for term in self.terms:
            if heads and term.is_pathwise:
                yield "entropy", term.node, -1

    def _values(self) -> Iterator[tuple[Keys | None, dict[str, Any]]]:
        pieces = []
        targets = set()
        for regression in self.regressions:
            keys = self.states.of(regression.prediction)
            if keys and regression.prediction.size % len(keys):
                keys = None
            found = values.columns(regression, len(keys) if keys else None)
            if found is None or (regression.target.base in targets and regression.target.size > 1):
                continue
            targets.add(regression.target.base)
            rows = len(found["target"])
            following = regression.future and self.states.of(regression.future)
            head, action = regression.prediction.head, regression.action
            if action and (action.is_learned or self.states.of(action)):
                found.pop("action", None)
            fields = {
                "site": regression.node.site,
                "target_site": regression.target.base.site,
                "prediction_site": regression.prediction.base.site,
                "takes_best": is_reduction(regression.prediction.base, "max"),
                "reuses_input": keys is not None and following is keys,
                "next_site": regression.next_value.site if regression.next_value else None,
                "range": values.output_range(regression.prediction),
                "target_has_gradient": regression.bootstraps and _reaches(regression.target, head),
                "action_width": action.shape[-1] if action else None,
                "picks_action": bool(regression.all_actions) or rows < regression.target.size,
                "next_keys": following if following and len(following) == rows else None,
            }
            pieces.append((keys if keys and len(keys) == rows else None, found, fields))
        return _joined(pieces)

    def _policies(self) -> Iterator[tuple[Keys | None, dict[str, Any]]]:
        pieces: list[Piece] = []
        value_head = self.regressions[0].prediction.head if self.regressions else None
        for term in self.terms:
            gradient = _gradient(term.node)
            if gradient is None or term.is_pathwise:
                continue
            keys, shape = self.states.of(term.node), term.node.shape
            if keys and len(gradient) not in (len(keys), len(keys) * (shape or (1,))[-1]):
                keys = None
            rows = len(keys) if keys else len(gradient)
            found = {
                "weight": -gradient.reshape(rows, -1).mean(axis=1),
                "action": term.actions(rows),
            }
            for name, column in policy.departures(term.log_probability).items():
                found[name] = _thinned(column, rows)
            if term.ratio:
                found["log_ratio"] = _thinned(policy.log_ratios(term.ratio), rows)
                found["new"] = _thinned(term.node.value.column, rows)
            if (factor := term.factor) and factor.size == rows:
                found["advantage"] = factor.value.column
                found["raw_advantage"] = policy.unnormalised(factor).value.column
            fields: dict[str, Any] = {
                "site": (term.ratio or term.node).site,
                "loss_site": term.product.site if term.product else term.node.site,
                "advantage_site": factor.base.site if factor else None,
                "ratios_per_row": len(gradient) // rows if term.ratio else 0,
            }
            if not pieces:
                fields.update(policy.uncertainty(term.log_probability), noise=_noise_in(term.node))
                fields["advantage_has_gradient"] = bool(factor and _reaches(factor, value_head))
            found = {name: c for name, c in found.items() if c is not None and len(c) == rows}
            pieces.append((keys, found, fields))
        return _joined(pieces)


def number_of(weight: Node | None) -> int | None:
    """It stands for a parameter from one update to the next."""
    return weight.value.parameter_number if weight else None


def _gradient(node: Node) -> Any:
    return node.gradient.column if node.gradient else None


def _thinned(column: Any, rows: int) -> Any:
    """The first value of each row."""
    return column[:: max(1, len(column) // rows)]


def _joined(pieces: Iterable[Piece]) -> Iterator[tuple[Keys | None, dict[str, Any]]]:
    """A loss that is summed step by step has many pieces from one line."""
    by_site = defaultdict(list)
    for number, piece in enumerate(pieces):
        is_single = len(next(iter(piece[1].values()))) == 1
        by_site[piece[2]["site"] if is_single else number].append(piece)
    for group in by_site.values():
        keys, columns, fields = zip(*group, strict=True)
        names = [name for name in columns[0] if all(name in other for other in columns)]
        joined = {name: np.concatenate([c[name] for c in columns])[:MOST_ROWS] for name in names}
        result = {**fields[0], "columns": joined}
        if "next_keys" in result:
            result["next_keys"] = _chained([piece["next_keys"] for piece in fields])
        yield _chained(keys), result


def _chained(parts: Any) -> Keys | None:
    return [key for part in parts for key in part][:MOST_ROWS] if all(parts) else None


def _normalises_logits(node: Node) -> bool:
    below = node.descendants(lambda child: child.weight is None and child.size > 1)
    return any(
        child.function in ("log_prob", "entropy") or is_log_softmax(child) for child in below
    )


def _joined_at(node: Node) -> Site | None:
    """The line on which a term joins the others of its loss, or else is reduced to a number."""
    below = list(node.descendants(lambda child: child.weight is None))[1:]
    sums = (n for n in below if n.kind == "sum" and sum(p.has_grad for p in n.inputs) == 2)
    return next(sums, next((n for n in below if n.size == 1), node)).site


def _reaches(node: Node, weight: Node | None) -> bool:
    """Gradient flows from the node to this weight."""
    path = node.ancestors(lambda parent: parent.has_grad) if node.has_grad else ()
    return weight is not None and any(n.has_grad and n.weight is weight for n in path)


def _noise_in(node: Node) -> str | None:
    """A layer that gives one observation different outputs in acting and in training."""
    for parent in node.ancestors(lambda parent: parent.has_grad):
        if (
            parent.function in _NOISE
            and any(parent.arguments[:1])
            and True in parent.arguments[1:2]
        ):
            return "dropout"
        if parent.function == "batch_norm" and any(flag is True for flag in parent.arguments):
            return "batch normalisation"
    return None


def _short(column: Any) -> list[float]:
    """The digits that float32 holds, and no more."""
    return [float(f"{value:.8g}") for value in column.tolist()]
