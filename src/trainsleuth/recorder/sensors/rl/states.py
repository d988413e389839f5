"""Recognises the environments' observations in tensors, and follows them through a network."""

from __future__ import annotations

import math
from typing import Any, Optional

import torch

from ...environments.history import History
from ...environments.protocol import fingerprints
from ...forms import repeat_on
from ...operations import JOINS
from .flow import Node

Keys = list[Optional[int]]
"""The fingerprint of each row's observation; None for a row that no environment returned."""

_MOST_ROWS, _MOST_VALUES = 8192, 1 << 23
# After these, there is no telling where a row is.
_LOSE_ROWS = frozenset({"sort", "take", "masked_select", "einsum", "setitem"})
_KEEP_ROWS = frozenset({"gather", "take_along_dim"})


def recognise(tensor: Any, history: History, *, acting: bool = False) -> Keys | None:
    """Tries the tensor as a stack of observations, and as rows that begin with one.

    While `acting`, some rows may come from a reset that the history has yet to hear of.
    """
    if tensor is None or not 0 < tensor.numel() <= _MOST_VALUES:
        return None
    shape = tuple(tensor.shape)
    for width in history.widths:
        is_whole = any(math.prod(shape[start:]) == width for start in range(len(shape) + 1))
        if width == 1 and tensor.is_floating_point() and len(shape) > 1 and shape[-1] > 1:
            continue
        if not (is_whole or (1 < width < shape[-1] if shape else False)):
            continue
        rows = tensor.reshape(-1, width if is_whole else shape[-1])[:, :width]
        if len(rows) > _MOST_ROWS:
            continue
        found = keys_of(rows)
        if history.aliases and not acting:
            found = [history.aliases.get(key, key) for key in found]  # type: ignore[arg-type]
        keys = [key if history.knows(key) else None for key in found]
        if len(keys) - keys.count(None) >= max(1, len(keys) / 10):
            return found if acting else keys
    return None


def keys_of(rows: Any) -> Keys:
    return list(fingerprints(rows.detach().to("cpu", torch.float32).numpy()))


class States:
    """Which observation each row of a network's output was computed from."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._known: dict[Node, Keys | None] = {}

    def of(self, node: Node) -> Keys | None:
        if node not in self._known:
            self._known[node] = self._find(node) if self._history.widths else None
        return self._known[node]

    def _find(self, node: Node) -> Keys | None:
        if not node.learned and (keys := recognise(node.tensor, self._history)):
            return keys
        if _moves_rows(node):
            keys = self.of(node.inputs[0])
            return _selected(keys, node) if keys and len(keys) > 1 else keys
        inputs = [parent for parent in node.inputs if parent.kind != "parameter"]
        if node.function in JOINS and (axis := _axis_of_rows(node)) is not None:
            parts = [keys for keys in map(self.of, inputs) if keys]
            if axis == 0 or any(part != parts[0] for part in parts):
                return _joined(parts, node.shape[0] if axis else 1, len(inputs))
        if node.function == "cat":
            inputs.sort(key=lambda parent: parent.learned)
        elif node.weight is not None:
            inputs = inputs[:1]
        elif node.learned and any(parent.learned for parent in inputs):
            inputs = [parent for parent in inputs if parent.learned]
        elif node.function == "masked_fill":
            inputs = inputs[-1:]
        elif node.function != "log_prob":
            inputs = inputs[:1]
        keys = next(filter(None, map(self.of, inputs[:3])), None)
        if keys and len(keys) > 1 and (node.function in _LOSE_ROWS or node.size % len(keys)):
            return None
        return keys


def _moves_rows(node: Node) -> bool:
    if not (node.selection and node.inputs) or node.function in JOINS | _KEEP_ROWS | _LOSE_ROWS:
        return False
    is_picture = len(node.shape) == 4 and node.shape[0] == node.inputs[0].shape[0]
    return not (node.function == "permute" and is_picture)


def _axis_of_rows(node: Node) -> int | None:
    """Along which a join lines up rows: 0, or 1 for the steps of sequences. None for features."""
    if len(node.shape) == 1:
        return None if node.function == "cat" and not node.learned else 0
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
        for part, count in zip(parts, steps)
        for key in part[sequence * count : (sequence + 1) * count]
    ]


def _selected(keys: Keys, node: Node) -> Keys | None:
    """Does to the numbers of the rows what was done to their values, as by `q[:, 1:]`."""
    shape = node.inputs[0].shape
    leading = (shape[:end] for end in range(len(shape) + 1))
    rows = next((part for part in leading if math.prod(part) == len(keys)), None)
    if rows is None or not node.selection or not 0 < node.size <= _MOST_VALUES:
        return None
    numbers = torch.arange(len(keys)).reshape(rows + (1,) * (len(shape) - len(rows))).expand(shape)
    moved = repeat_on(numbers, *node.selection)
    moved = moved[node.part] if isinstance(moved, tuple) else moved
    if moved is None or tuple(moved.shape) != node.shape:
        return None
    order, counts = moved.unique_consecutive(return_counts=True)
    if (counts % counts.min()).any():
        return None
    return [keys[row] for row in order.repeat_interleave(counts // counts.min()).tolist()]
