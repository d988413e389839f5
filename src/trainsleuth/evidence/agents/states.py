"""Follows the environments' observations through a network, row by row."""

import math

import numpy as np

from trainsleuth.evidence.agents.selections import repeated_on
from trainsleuth.evidence.snapshot import Node
from trainsleuth.recorder.operations import CONVERSIONS, JOINS, RESHAPES

Keys = list[int | None]
"""The number of each row's observation; None for a row that no environment returned."""

_MOST_VALUES = 1 << 23
# After these, there is no telling where a row is.
_LOSE_ROWS = frozenset({"sort", "take", "masked_select", "einsum", "setitem"})
_KEEP_ROWS = frozenset({"gather", "take_along_dim"})
_NOT_SELECTING = RESHAPES | CONVERSIONS | JOINS | _KEEP_ROWS | _LOSE_ROWS


class States:
    """Which observation each row of a network's output was computed from."""

    def __init__(self, observations: dict[Node, Keys]) -> None:
        self._known: dict[Node, Keys | None] = dict(observations)
        self._has_any = bool(observations)

    def of(self, node: Node) -> Keys | None:
        if node not in self._known:
            self._known[node] = self._find(node) if self._has_any else None
        return self._known[node]

    def _find(self, node: Node) -> Keys | None:
        if _moves_rows(node):
            keys = self.of(node.inputs[0])
            return _selected(keys, node) if keys and len(keys) > 1 else keys
        inputs = [parent for parent in node.inputs if parent.kind != "parameter"]
        if node.function in JOINS and (axis := _axis_of_rows(node)) is not None:
            parts = [keys for keys in map(self.of, inputs) if keys]
            if axis == 0 or any(part != parts[0] for part in parts):
                return _joined(parts, node.shape[0] if axis else 1, len(inputs))
        if node.function == "cat":
            inputs.sort(key=lambda parent: parent.is_learned)
        elif node.weight is not None:
            inputs = inputs[:1]
        elif node.is_learned and any(parent.is_learned for parent in inputs):
            inputs = [parent for parent in inputs if parent.is_learned]
        elif node.function == "masked_fill":
            inputs = inputs[-1:]
        elif node.function != "log_prob":
            inputs = inputs[:1]
        keys = next(filter(None, map(self.of, inputs[:3])), None)
        if keys and len(keys) > 1 and (node.function in _LOSE_ROWS or node.size % len(keys)):
            return None
        return keys


def _moves_rows(node: Node) -> bool:
    if node.kind not in ("move", "pick") or not node.inputs or node.function in _NOT_SELECTING:
        return False
    is_picture = len(node.shape) == 4 and node.shape[0] == node.inputs[0].shape[0]
    return not (node.function == "permute" and is_picture)


def _axis_of_rows(node: Node) -> int | None:
    """Along which a join lines up rows: 0, or 1 for the steps of sequences. None for features."""
    if len(node.shape) == 1:
        return None if node.function == "cat" and not node.is_learned else 0
    axis = (
        1
        if node.function in ("hstack", "column_stack")
        else next((a for a in node.arguments if type(a) is int), 0)
    )
    return (
        axis
        if axis == 0 or (axis == 1 and (node.function == "stack" or len(node.shape) > 2))
        else None
    )


def _joined(parts: list[Keys], sequences: int, expected: int) -> Keys | None:
    if len(parts) < expected or any(len(part) % sequences for part in parts):
        return None
    steps = [len(part) // sequences for part in parts]
    return [
        key
        for sequence in range(sequences)
        for part, count in zip(parts, steps, strict=True)
        for key in part[sequence * count : (sequence + 1) * count]
    ]


def _selected(keys: Keys, node: Node) -> Keys | None:
    """Does to the numbers of the rows what was done to their values, as by `q[:, 1:]`."""
    shape = node.inputs[0].shape
    leading = (shape[:end] for end in range(len(shape) + 1))
    rows = next((part for part in leading if math.prod(part) == len(keys)), None)
    if rows is None or not (node.size and max(node.size, math.prod(shape)) <= _MOST_VALUES):
        return None
    numbers = np.arange(len(keys)).reshape(rows + (1,) * (len(shape) - len(rows)))
    if (moved := repeated_on(np.broadcast_to(numbers, shape), node)) is None:
        return None
    flat = moved.ravel()
    counts = np.diff(np.flatnonzero(np.diff(flat, prepend=-1, append=-1)))
    if (counts % counts.min()).any():
        return None
    return [keys[row] for row in flat[:: counts.min()].tolist()]
