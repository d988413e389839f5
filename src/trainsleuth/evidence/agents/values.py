"""Finds the regressions of a value on its target in a loss, and takes the target apart."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from trainsleuth.evidence.agents.algebra import (
    difference,
    is_affine,
    is_multiplication,
    is_negation,
    is_reduction,
    is_scaling,
    is_softmax,
    is_square,
    summands,
)
from trainsleuth.evidence.agents.selections import is_tuple
from trainsleuth.evidence.snapshot import Node
from trainsleuth.recorder.schema import MOST_ROWS

_LOSSES = frozenset({"mse_loss", "smooth_l1_loss", "huber_loss", "l1_loss"})
_PIECED_TOGETHER = ("put", "choose")
_FEATURE_JOINS = ("cat", "hstack", "column_stack")
_RANGES = {
    "sigmoid": (0.0, 1.0),
    "softmax": (0.0, 1.0),
    "tanh": (-1.0, 1.0),
    "relu": (0.0, math.inf),
    "softplus": (0.0, math.inf),
    "log_softmax": (-math.inf, 0.0),
}


@dataclass(eq=False)
class Regression:
    node: Node
    prediction: Node
    target: Node
    reward: Node | None = None
    future: Node | None = None
    """With `reward`, the two terms of a target that bootstraps."""
    reward_weight: float = 1.0
    future_weight: float = 1.0

    @property
    def next_value(self) -> Node | None:
        """The future before it was discounted and masked."""
        node = self.future.base if self.future else None
        while node and _multiplies(node) and not is_negation(node):
            learned = [parent for parent in node.inputs if parent.is_learned]
            if len(learned) != 1 or learned[0].size not in (1, node.size):
                break
            node = learned[0].base
        return node

    @property
    def bootstraps(self) -> bool:
        is_pieced = self.target.is_learned and self.target.base.kind in _PIECED_TOGETHER
        return self.future is not None or is_pieced

    @property
    def all_actions(self) -> Node | None:
        """The values of every action, from which the prediction was picked."""
        picked = self.prediction.base
        product = picked.inputs[0].base if is_reduction(picked, "sum") else None
        if product and is_multiplication(product):
            masks = [parent for parent in product.inputs if _is_one_hot(parent)]
            others = [parent for parent in product.inputs if parent not in masks]
            return others[0] if len(masks) == len(others) == 1 else None
        if picked.is_pick or (is_reduction(picked, "max") and self.future):
            table = picked.inputs[0]
            if table.shape and table.size == picked.size * table.shape[-1] > picked.size:
                return table
        return None

    def actions(self) -> Any:
        """The first dimension of the action that each row is trained with, if it can be seen."""
        picked = self.prediction.base
        if table := self.all_actions:
            if picked.is_pick:
                return picked_index(picked)
            # A maximum, or a sum under a one-hot mask.
            sources = picked.inputs[0].base.inputs if picked.function == "sum" else []
            scores = _table(next((node for node in sources if node is not table), table))
            return None if scores is None else scores.argmax(axis=1).astype(np.float32)
        values = self.action.value.column if self.action else None
        return None if values is None else values.reshape(self.prediction.size, -1)[:, 0]

    @property
    def action(self) -> Node | None:
        """What a bootstrapping critic is given beside the observation."""
        action = action_input(self.prediction) if self.future else None
        return action if action and action.shape[0] == self.prediction.size else None


def regressions(nodes: list[Node]) -> Iterator[Regression]:
    """`nodes` lie on the paths of the gradient."""
    for node in nodes:
        subtracted = difference(node)
        is_squared = subtracted is not None and any(
            child.function == "abs" or is_square(child)
            for child in node.descendants(lambda child: child.is_reshape)
        )
        pair = subtracted if is_squared else node.inputs if node.function in _LOSSES else None
        if not pair or len(pair) != 2:
            continue
        first, second = pair
        if first.size != second.size or (is_squared and node.size != first.size):
            continue
        sides = [side for side in pair if side.has_grad]
        if len(sides) == 2:
            sides = [side for side in sides if not _is_assembled(side)]
        if len(sides) == 1 and sides[0].is_learned and sides[0].value.column is not None:
            prediction = sides[0]
            target = second if prediction is first else first
            if target.value.column is not None:
                yield Regression(node, prediction, target, *_terms(target))


def columns(regression: Regression, rows: int | None) -> dict[str, Any] | None:
    """None unless there is one value for each row, or one changed action in each."""
    prediction, target = regression.prediction.value.column, regression.target.value.column
    assert prediction is not None and target is not None
    shape = regression.prediction.shape
    width = len(prediction) // rows if rows else (shape[-1] if len(shape) == 2 else 1)
    found = {"prediction": prediction, "target": target, "action": regression.actions()}
    if width > 1 and not regression.future:
        if len(prediction) % width:
            return None
        changed = (np.abs(prediction - target) > 0).reshape(-1, width)
        if (changed.sum(axis=1) > 1).any():
            return None
        action = changed.argmax(axis=1)
        places = np.arange(len(action)) * width + action
        return {"prediction": prediction[places], "target": target[places], "action": action}
    if regression.all_actions and (table := _table(regression.all_actions)) is not None:
        found["spread"] = np.ptp(table, axis=1)
    if regression.reward and regression.future and regression.next_value:
        reward = regression.reward_weight * _spread_out(regression.reward, len(target))
        future = regression.future_weight * _spread_out(regression.future, len(target))
        total = regression.target.base.value
        if regression.future.value.lies_in(total):  # `future += reward` has overwritten it.
            future = target - reward
        elif regression.reward.value.lies_in(total):
            reward = target - future
        found.update(reward=reward, future=future)
        if not regression.next_value.value.lies_in(total):
            found["next_value"] = _spread_out(regression.next_value, len(target))
        options = _next_options(regression)
        if options and (table := _table(options)) is not None:
            found["next_best"], found["next_worst"] = table.max(axis=1), table.min(axis=1)
    return {name: v for name, v in found.items() if v is not None and len(v) == len(target)}


def output_range(prediction: Node) -> dict[str, Any] | None:
    """What the activation at the end of the network allows."""
    node, scale, shift = prediction.base, 1.0, 0.0
    while (activation := "softmax" if is_softmax(node) else node.function) not in _RANGES:
        if is_affine(node) and node.form.weights[0]:
            scale, shift = scale * node.form.weights[0], shift + scale * node.form.number
        elif not node.is_pick:
            return None
        node = node.inputs[0].base
    low, high = sorted(scale * bound + shift for bound in _RANGES[activation])
    return {"activation": activation, "low": low, "high": high, "site": node.site}


def action_input(value: Node) -> Node | None:
    """The action that a critic was given, joined to the observation or to its features."""
    for node in value.ancestors(
        lambda node: node.is_learned and node.function not in _FEATURE_JOINS
    ):
        if node.function in _FEATURE_JOINS and len(node.inputs) == 2 and len(node.shape) == 2:
            if any(child.weight is not None for child in node.consumers):
                return node.inputs[1]
    return None


def picked_index(node: Node) -> Any:
    """The last index of a `gather` or of `table[rows, index]`."""
    if node.function in ("gather", "take_along_dim") and node.inputs[-1].size == node.size:
        return node.inputs[-1].value.column
    if node.function != "getitem" or not node.op:
        return None
    index = node.op.args[1]
    last = index["items"][-1] if is_tuple(index) and index["items"] else index
    if isinstance(last, dict):
        is_whole = "array" in last and node.inputs[-1].size == node.size
        return node.inputs[-1].value.column if is_whole else None
    return np.array([last], np.float32) if type(last) is int and node.size == 1 else None


def _is_one_hot(node: Node) -> bool:
    table = None if node.has_grad or len(node.shape) < 2 else _table(node)
    if table is None:
        return False
    table = table[:MOST_ROWS]
    return bool(((table == 1).sum(1) == 1).all() and table.sum() == len(table))


def _is_assembled(node: Node) -> bool:
    return node.base.kind in _PIECED_TOGETHER or _terms(node)[0] is not None


def _multiplies(node: Node) -> bool:
    return is_scaling(node) or is_multiplication(node)


def _terms(target: Node) -> tuple[Node | None, Node | None, float, float]:
    """The reward and the discounted future that add up to a target, and the weight of each."""
    total = target.base
    terms = summands(total)
    for (reward, reward_weight), (future, weight) in zip(terms, terms[::-1], strict=True):
        is_discounted = (
            abs(weight) != 1 or _multiplies(future.base) or future.base.kind in _PIECED_TOGETHER
        )
        is_whole = reward.size == total.size and future.size in (1, total.size)
        if future.is_learned and not reward.is_learned and is_discounted and is_whole:
            return reward, future, reward_weight, weight
    return None, None, 1.0, 1.0


def _next_options(regression: Regression) -> Node | None:
    """The values of every action in the next state."""
    table, value = regression.all_actions, regression.next_value
    if not (table and value):
        return None
    above = value.ancestors(lambda node: node.is_learned and node.shape != table.shape)
    return next((n for n in above if n.shape == table.shape and n.is_learned), None)


def _table(node: Node) -> Any:
    values = node.value.column
    return None if values is None else values.reshape(-1, node.shape[-1])


def _spread_out(node: Node, size: int) -> Any:
    values = node.value.column
    if values is None:
        return np.full(size, np.nan)
    return np.full(size, values[0]) if len(values) == 1 else values
