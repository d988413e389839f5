"""Which operations and values of a trace belong in the snapshot of one backward pass."""

from __future__ import annotations

import math

from ...walk import breadth_first
from .trace import Operation, Value

_MOST_WITHOUT_GRADIENT = 300
# A loss that is summed step by step has a target for each step, and each has its parts.
_PARTS_OF_TARGET = 10
_FEW_INPUTS = 16
_ALWAYS_KEPT = 4096
_WIDEST_ACTION = 64


class Selection:
    """The operations behind the loss, and the `recent` ones since the last backward pass."""

    def __init__(self, loss: Value, recent: list[Operation]) -> None:
        self.near = _near(loss)
        self.trained = [value for value in self.near if value.has_grad]
        ops = {op.number: op for op in (*recent, *(value.op for value in self.near)) if op}
        self.ops = [ops[number] for number in sorted(ops)]
        self._before_layer: set[Value] = set()
        self._outside_layers = {loss}
        """These are also used for something else than to feed a layer."""
        self._largest_use: dict[Value, int] = {}
        self._entries: list[tuple[Value, Operation]] = []
        """Where data enters a network."""
        for op in reversed(self.ops):
            self._look_at(op)
        trained = [value for value, op in self._entries if op.outputs[0].has_grad]
        self.rows = max((_rows(value) for value in trained if value in self.near), default=1)
        sizes, began = {value.size for value in trained}, recent[0].number if recent else math.inf
        most = 2 * max(sizes, default=0)
        # Not each call that only acted, nor a whole rollout again for each of its minibatches.
        self.network_inputs = [
            value
            for value, op in self._entries
            if value.size in sizes
            or (value in self.near and (value.size <= most or op.number >= began))
        ]

    def is_hidden(self, value: Value) -> bool:
        """It does nothing but feed a layer."""
        return value in self._before_layer and value not in self._outside_layers

    def is_worth_keeping(self, value: Value) -> bool:
        if value.tensor is None or (value.is_learned and self.is_hidden(value)):
            return False
        if value.is_learned or value.size <= _ALWAYS_KEPT:
            return True
        # Neither a whole replay buffer nor a batch of pictures.
        is_used_whole = value.size <= 4 * self._largest_use.get(value, 0)
        may_be_actions = len(value.shape) < 4 and value.shape[-1] <= _WIDEST_ACTION
        return is_used_whole and (may_be_actions or not self.is_hidden(value))

    def _look_at(self, op: Operation) -> None:
        is_layer = any(value.is_matrix for value in op.inputs)
        if op.outputs and (is_layer or not self._before_layer.isdisjoint(op.outputs)):
            self._before_layer.update(op.inputs)
            if op.outputs[0].is_learned:
                self._entries += [(value, op) for value in op.inputs if not value.is_learned]
        if not is_layer and not all(map(self.is_hidden, op.outputs)):
            self._outside_layers.update(op.inputs)
        size = op.outputs[0].size if op.outputs else 0
        for value in op.inputs:
            self._largest_use[value] = max(size, self._largest_use.get(value, 0))


def _near(loss: Value) -> dict[Value, None]:
    """Every value on the gradient's paths, and the nearest of those that feed them."""
    near = dict.fromkeys(breadth_first(loss, lambda v: v.inputs, lambda v: v.has_grad))
    others = [value for value in near if not value.has_grad]
    room = len(near) + _PARTS_OF_TARGET * len(others) + _MOST_WITHOUT_GRADIENT
    # What was stacked comes last, or the steps of a rollout would take up all the room.
    for most_inputs in (_FEW_INPUTS, math.inf):
        for value in others:
            if len(near) < room and len(value.inputs) <= most_inputs:
                others += (new := [each for each in value.inputs if each not in near])
                near.update(dict.fromkeys(new))
    return near


def _rows(batch: Value) -> int:
    is_pictures = len(batch.shape) > 3
    return math.prod(batch.shape[:1] if is_pictures else batch.shape[:-1])
