"""Operations whose shapes fit although they act along the wrong axis."""

from __future__ import annotations

import itertools
import operator

from ...events import Backward, Op
from ...flow import REARRANGING, defining_site, names, source
from ...sensor import Sensor
from ..inputs.loaders import Loaders
from ..subjects import newest_optimizer, note_subject

Shape = tuple[int, ...]

_REARRANGING_AXES = names("view reshape transpose permute movedim swapaxes")
_PRODUCTS = names("matmul bmm baddbmm einsum")
_SAME_AXES = names("dropout to float type_as contiguous masked_fill")
_SCALED_AND_MASKED = _SAME_AXES | names("div truediv mul rmul add")


class Axes(Sensor):
    def before_backward(self, backward: Backward) -> None:
        if not self.session.due(("axes", backward.site, newest_optimizer(self.session)), dense=2):
            return
        for op in backward.ops:
            if op.name in _REARRANGING_AXES and self._is_users_own(op):
                note_subject(self.session, "rearranging")
            if op.name in ("view", "reshape"):
                self._reshaped(op)
            elif op.name == "softmax" and op.has_grad and op.call and isinstance(op.dim, int):
                self._attended(op)
            elif op.name == "add" and len(op.input_shapes) == 2:
                self._added(op)

    def _reshaped(self, op: Op) -> None:
        given, shape = op.input_shapes[0], op.shape or ()
        if self._is_users_own(op) and (size := moved_axis(given, shape)):
            self.session.write("axis-moved", site=op.site, given=given, shape=shape, size=size)

    def _is_users_own(self, op: Op) -> bool:
        """A library's sizes may coincide by chance, and its reshapes are well trodden."""
        code = op.call and getattr(type(op.call.module).forward, "__code__", None)
        return not code or bool(self.session.sites.user_path(code.co_filename))

    def _attended(self, op: Op) -> None:
        shape, scores = op.shape or (), source(op.inputs[0], _SCALED_AND_MASKED)
        if len(shape) < 3 or not scores:
            return
        axis = op.dim % len(shape)
        if scores.name in _PRODUCTS and not scores.parameters:
            weights = set(op.descendants(lambda later: later.name in _SAME_AXES))
            products = (later for later in weights if later.name in ("matmul", "bmm"))
            is_wrong = axis != len(shape) - 1 and any(p.inputs[0] in weights for p in products)
        else:
            is_wrong = shape[axis] == 1 and max(shape[1:]) > 1
        if axis == len(shape) - 1 or scores.parameters:
            note_subject(self.session, "attention")
        if is_wrong:
            site = defining_site(self.session, op)
            self.session.write("attention-axis", site=site, shape=shape, axis=axis)

    def _added(self, op: Op) -> None:
        shape = op.shape or ()
        if len(shape) != 3 or min(shape) == 1:
            return
        for operand, given in zip(op.inputs, op.input_shapes):
            is_shared = given in (shape[1:], (1, *shape[1:]))
            is_along_first = given == (shape[0], 1, shape[2])
            if is_along_first and _counts_rows(operand) and self._is_batch_first(op, shape):
                related = source(operand, REARRANGING - {"getitem"})
                self.session.write(
                    "positions-along-batch",
                    site=op.site,
                    shape=shape,
                    made_at=related and related.site,
                )
            elif is_shared or (is_along_first and _counts_rows(operand)):
                note_subject(self.session, "positions")

    def _is_batch_first(self, op: Op, shape: Shape) -> bool:
        later = op.descendants(lambda other: (other.shape or ())[:2] == shape[:2])
        layouts = (getattr(other.call.module, "batch_first", None) for other in later if other.call)
        if (layout := next((flag for flag in layouts if flag is not None), None)) is not None:
            return bool(layout)
        sizes = self.session.sensor(Loaders).batch_sizes
        return shape[0] in sizes and shape[1] not in sizes


def _counts_rows(op: Op | None) -> bool:
    """Its rows are the first ones of a table, whatever the data."""
    op = source(op, REARRANGING - {"getitem"})
    if op and op.name == "embedding":
        return bool((index := source(op.inputs[0])) and index.name == "arange")
    if not (op and op.name == "getitem" and op.shape and op.call) or op.inputs[0]:
        return False
    return len(op.inputs) == 1 and op.input_shapes[0][0] > op.shape[0]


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
        [tuple(side[start:stop]) for start, stop in zip(own, own[1:])]
        for side, own in zip(sides, cuts)
    )
    return list(zip(before, after))
