"""What an operation does to the axes, told by shapes and strides and not by its spelling."""

import itertools
import operator
from collections.abc import Callable, Iterator

from trainsleuth.evidence.snapshot.graph import Node
from trainsleuth.recorder.operations import CONVERSIONS, RESHAPES

Shape = tuple[int, ...]

_MOST_RESHAPES = 6


def without_ones(shape: Shape) -> Shape:
    return tuple(size for size in shape if size != 1)


def upstream(node: Node, through: Callable[[Node], bool]) -> Node:
    """Follows the input that has a gradient, past the operations that `through` accepts."""
    while node.inputs and through(node):
        node = next((n for n in node.inputs if n.has_grad), node.inputs[0])
    return node


def keeps_order(node: Node) -> bool:
    """It has the elements of its one input, in the same order."""
    is_reshape = node.kind == "move" and node.function in CONVERSIONS | RESHAPES
    return is_reshape and len(node.inputs) == 1 and node.inputs[0].value.size == node.value.size


def earlier_shapes(node: Node) -> Iterator[Shape]:
    """The shapes that the same elements had before it, as in `x.reshape(n, -1).reshape(...)`."""
    for _ in range(_MOST_RESHAPES):
        if not keeps_order(node):
            return
        node = node.inputs[0]
        yield node.shape


def moved_axis(given: Shape, shape: Shape) -> int | None:
    """The size of an axis that a reshape seems to move past others, which it cannot do."""
    for index, (before, after) in enumerate(_regroupings(given, shape)):
        if min(len(before), len(after)) < 2:  # Axes are only split or only merged.
            continue
        # Folding heads or groups into the batch can give such sizes by chance.
        is_folding = index == 0 and 0 in (before[0] % after[0], after[0] % before[0])
        if not is_folding and (kept := set(before) & set(after)):
            return max(kept)
    return None


def _regroupings(given: Shape, shape: Shape) -> list[tuple[Shape, Shape]]:
    """The runs of axes on each side that hold the same elements."""
    sides = [[size for size in side if size > 1] for side in (given, shape)]
    ends = [list(itertools.accumulate(side, operator.mul)) for side in sides]
    cuts = [
        [0] + [i + 1 for i, end in enumerate(own) if end in ends[0] and end in ends[1]]
        for own in ends
    ]
    before, after = (
        [tuple(side[start:stop]) for start, stop in itertools.pairwise(own)]
        for side, own in zip(sides, cuts, strict=True)
    )
    return list(zip(before, after, strict=True))


def selection(node: Node) -> tuple[int, int] | None:
    """The axis and the index, if it is one slice of its input: `x[:, -1]`, `narrow`, `unbind`..."""
    if node.kind not in ("move", "pick") or not node.inputs:
        return None
    whole, part = node.inputs[0].value, node.value
    for axis, length in enumerate(whole.shape):
        others = whole.shape[:axis] + whole.shape[axis + 1 :]
        if length < 2 or without_ones(others) != without_ones(part.shape):
            continue
        if len(part.shape) == len(whole.shape) and part.shape[axis] != 1:
            continue
        if node.kind == "pick":
            if len(node.inputs) == 2 and (index := node.inputs[1].value).is_constant:
                return axis, int(index.high) % length
        elif whole.strides and part.strides and whole.strides[axis]:
            steps = [
                [step for size, step in zip(array.shape, array.strides, strict=True) if size > 1]
                for array in (whole, part)
            ]
            del steps[0][len(without_ones(whole.shape[:axis]))]
            position, rest = divmod(part.offset - whole.offset, whole.strides[axis])
            if steps[0] == steps[1] and not rest and 0 <= position < length:
                return axis, position
    return None


def table_rows(node: Node) -> Node | None:
    """The operation that took it from a table, if its rows are the first ones whatever the data."""
    node = upstream(node, lambda n: n.kind == "move" and n.inputs[0].value.size == n.value.size)
    if node.function == "embedding":
        return node if node.inputs[0].source.function == "arange" else None
    if node.kind not in ("move", "pick") or not (node.call and node.shape):
        return None
    table, *indices = node.inputs
    is_stored = not table.source.op and not table.source.returned_by
    is_counted = all(index.source.function == "arange" for index in indices)
    return node if is_stored and is_counted and table.shape[:1] > node.shape[:1] else None
