"""A tensor as a weighted sum of earlier ones, however the arithmetic was spelt.

`a[t] * x + b[t] * noise`, `torch.lerp(x, noise, t)` and `x + t * (noise - x)` all come out as one
weight for `x` and one for `noise`. A weight is a number, or one number for each row of the batch.
"""

import math
from collections.abc import Collection

import numpy as np

from trainsleuth.evidence.snapshot.arrays import Array, Numbers
from trainsleuth.evidence.snapshot.graph import Node
from trainsleuth.evidence.snapshot.pairing import paired, paired_positions
from trainsleuth.recorder.schema import sample_stride

Sum = dict[Node, Numbers]

_ONE = np.ones(1)
_DEEPEST = 150


class Sums:
    """Follows the graph back as far as it is linear, and no further than `stops`.

    With `by_row`, row i of each result comes from row i of its parts. Without it, weights are
    plain numbers, so the parts may also be sliced, repeated or transposed on the way.
    """

    def __init__(self, stops: Collection[Node], *, by_row: bool) -> None:
        self._stops, self._by_row = stops, by_row
        self._known: dict[Node, Sum] = {}
        self.clamps: list[Node] = []
        """Those that were passed as if they changed nothing."""

    def of(self, node: Node, depth: int = 0) -> Sum:
        if node not in self._known:
            is_open = node not in self._stops and depth < _DEEPEST
            parts = self._parts(node) if is_open else None
            sums = [(self.of(part, depth + 1), weight) for part, weight in parts or ()]
            self._known[node] = combined(*sums) if parts else {node: _ONE}
        return self._known[node]

    def _parts(self, node: Node) -> list[tuple[Node, Numbers]] | None:
        inputs, form = node.inputs, node.form
        if not inputs or not node.shape or not node.value.is_float:
            return None
        if node.kind == "sum":
            # `x + zeros` adds nothing, and `2 * x - 1` is no multiple of x.
            terms = [(n, w * _ONE) for n, w in zip(inputs, form.weights, strict=True)]
            terms = [(n, w) for n, w in terms if not _is_zero(n)]
            fits = all(n.value.size == node.value.size for n, _ in terms)
            return terms if fits and not form.number else None
        if node.kind == "product":
            return self._scaled(node, list(zip(inputs, form.weights, strict=True)), form.number)
        if node.function == "lerp" and len(inputs) == 3:
            share = self._factor(inputs[2], node)
            return None if share is None else [(inputs[0], 1 - share), (inputs[1], share)]
        if node.function == "addcmul" and node.op and len(inputs) == 3:
            number = node.op.kwargs.get("value", 1)
            added = self._scaled(node, [(inputs[1], 1), (inputs[2], 1)], number)
            return added and [(inputs[0], _ONE), *added]
        if node.function == "clamp" and len(inputs) == 1:
            self.clamps.append(node)
            return [(inputs[0], _ONE)]
        if node.kind in ("move", "stop") and len({part.source for part in inputs}) == 1:
            keeps_rows = inputs[0].value.size == node.value.size and _agree(node, inputs[0])
            return [(inputs[0], _ONE)] if keeps_rows or not self._by_row else None
        if node.kind in ("put", "choose"):  # Such as inpainting, which replaces a few elements.
            same = (n for n in inputs if n.shape == node.shape and _agree(node, n))
            return [(part, _ONE) for part in same][:1]
        return None

    def _scaled(
        self, node: Node, operands: list[tuple[Node, float]], number: float
    ) -> list[tuple[Node, Numbers]] | None:
        weight, varying = number * _ONE, []
        for operand, power in operands:
            if (factor := self._factor(operand, node)) is None:
                varying.append((operand, power))
            else:
                with np.errstate(all="ignore"):
                    weight = weight * factor**power
        if len(varying) != 1 or not np.isfinite(weight).all():
            return None
        part, power = varying[0]
        return [(part, weight)] if power == 1 and part.value.size == node.value.size else None

    def _factor(self, operand: Node, result: Node) -> Numbers | None:
        # An untrained model may well return all zeros.
        if operand.is_learned:
            return None
        if operand.value.is_constant:
            return operand.value.low * _ONE
        is_by_row = len(operand.shape) == len(result.shape) > 1
        return per_row(operand.value) if self._by_row and is_by_row else None


def combined(*parts: tuple[Sum, Numbers | float]) -> Sum:
    """The sum of these sums, each times its weight."""
    total: Sum = {}
    for terms, factor in parts:
        for node, weight in terms.items():
            earlier, more = total.get(node, 0 * _ONE), weight * factor
            fits = len(earlier) == len(more) or 1 in (len(earlier), len(more))
            total[node] = earlier + more if fits else math.nan * _ONE
    return total


def sampled_rows(array: Array) -> Numbers:
    """The row that each element of its `sample` lies in."""
    positions = np.arange(0, array.size, sample_stride(array.size))
    return positions // (array.size // array.shape[0])


def per_row(array: Array) -> Numbers | None:
    """Its one value in each row, if that is all that it holds."""
    if not array.is_known:
        return None
    if array.size == 1:
        return array.known
    if array.values is not None:
        rows = array.values.reshape(array.shape[0], -1).astype(float)
        return rows[:, 0] if (rows == rows[:, :1]).all() else None
    rows, values = sampled_rows(array), np.full(array.shape[0], math.nan)
    values[rows] = array.sample
    is_shown = np.bincount(rows, minlength=len(values)).min() > 1
    return values if is_shown and (values[rows] == array.sample).all() else None


def _is_zero(node: Node) -> bool:
    return not node.is_learned and node.value.is_constant and node.value.low == 0


def _agree(one: Node, other: Node) -> bool:
    """Most of their elements are the same, but for rounding."""
    first, second = one.value.sample, other.value.sample
    if first.shape != second.shape or not first.size:
        return False
    return bool(np.isclose(first, second, rtol=1e-2, atol=1e-6).mean() >= 0.5)


def fitted(node: Node, one: Node, other: Node) -> Sum | None:
    """By values, where the operations were not traced: each row as a mix of the rows of two."""
    arrays = [each.value for each in (one, other, node)]
    columns, count = paired(*arrays), node.shape[0]
    rows = paired_positions(*arrays) // (node.value.size // count)
    # Two weights fit any two numbers.
    if any(len(c) != len(rows) for c in columns) or np.bincount(rows, minlength=count).min() < 3:
        return None
    first, second, result = columns
    sums = [[np.bincount(rows, x * y) for y in columns] for x in (first, second)]
    products = np.moveaxis(np.array(sums), 2, 0)
    if not np.isfinite(products).all():
        return None
    weights = (np.linalg.pinv(products[..., :2]) @ products[..., 2:])[..., 0].T
    errors = weights[0, rows] * first + weights[1, rows] * second - result
    if np.abs(errors).max() > node.value.rounding / 10 * node.value.rms:
        return None
    return {part: w for part, w in zip((one, other), weights, strict=True) if abs(w).max() > 1e-5}
