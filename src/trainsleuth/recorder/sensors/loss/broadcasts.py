"""Two tensors that hold one value for each sample, and were broadcast into a table of pairs."""

from __future__ import annotations

import math

from ...events import Backward, Op
from ...flow import REARRANGING, REGRESSION_LOSSES, is_model_made, names, source
from ...sensor import Sensor
from ..subjects import note_subject

_COMBINING = REGRESSION_LOSSES | names(
    "add radd sub rsub mul rmul div truediv min max minimum maximum where kl_div eq ne"
)
_ELEMENTWISE = (
    _COMBINING
    | names("pow square abs neg sqrt exp log log1p clamp clip clamp_min relu sigmoid tanh cosh")
    | names("softplus log_sigmoid lt le gt ge sum mean to float double detach squeeze clone")
    | names("view reshape flatten unsqueeze")
)
_ADDITIVE = names("add radd sub rsub neg mean")
_ADDING_AXIS = names("unsqueeze getitem view reshape")


class Broadcasts(Sensor):
    ops = _COMBINING

    def install(self) -> None:
        self._tables: list[tuple[Op, tuple[int, ...], tuple[int, ...]]] = []
        self._outer_products: set[Op] = set()

    def on_op(self, op: Op, args: object, kwargs: object, result: object) -> None:
        shapes = op.input_shapes[-2:]
        if len(shapes) < 2 or not _crosses(*shapes):
            return
        # Axes laid out by hand on both sides, as in `a[:, None] - b[None, :]`, are meant.
        meant = len(shapes[0]) == len(shapes[1]) and op.name not in REGRESSION_LOSSES
        if meant or _pairs_with_itself(op):
            self._outer_products.add(op)
        elif _without_ones(shapes[0]) == _without_ones(shapes[1]):
            self._tables.append((op, shapes[0], shapes[1]))

    def before_backward(self, backward: Backward) -> None:
        for op, left, right in self._tables:
            if op in backward.ops:
                self._write(op, left, right, "loss", backward.ops)
        # Any table of pairs that is not reported may be meant, or may be the fault in other words.
        if backward.op and not any(map(_spreads_into_pairs, backward.ops)):
            note_subject(self.session, "loss-by-sample")

    def end_of_trace(self) -> None:
        for op, left, right in self._tables:
            compares = op.name in ("eq", "ne", "sub") or op.name in REGRESSION_LOSSES
            if compares and not op.has_grad and any(map(is_model_made, op.parents)):
                self._write(op, left, right, "metric", None)
        self._tables, self._outer_products = [], set()

    def _write(self, op: Op, left: object, right: object, role: str, within: object) -> None:
        table = _broadcast(*op.input_shapes[-2:])

        def is_table(other: Op) -> bool:
            return math.prod(other.shape or ()) == math.prod(table)

        later = list(op.descendants(is_table)) if is_table(op) else [op]
        later = [other for other in later if not isinstance(within, dict) or other in within]
        if not all(_treats_pairs_alike(other) for other in later):
            return
        # The mean of a table of sums is the sum of the means, as was meant.
        if role == "loss" and all(
            other.name in _ADDITIVE or other.shape is None for other in later
        ):
            return
        # Joined with a matrix that is about pairs in its own right, it is one too.
        joined = (parent for other in later for parent in other.parents if is_table(parent))
        if any(parent not in later and not self._is_accident(parent) for parent in joined):
            return
        built_in = next((other for other in later if other.name in REGRESSION_LOSSES), None)
        is_reduced = built_in or any(other.shape == () for other in later)
        if (role == "loss" or is_reduced) and self.session.due(("broadcast", op.site, role), 4):
            self.session.write(
                "broadcast",
                role=role,
                operation=op.name,
                site=op.site,
                stack=[parent.site for parent in op.parents if parent.site],
                left=left,
                right=right,
                result=table,
                built_in_loss=built_in and built_in.name,
                axis_added_here=any(_adds_axis_for(op, p) for p in op.parents),
            )

    def _is_accident(self, op: Op) -> bool:
        accidents = {table for table, _, _ in self._tables}
        history = op.ancestors(lambda earlier: earlier.name in _ELEMENTWISE)
        return op not in self._outer_products and any(earlier in accidents for earlier in history)


def _spreads_into_pairs(op: Op) -> bool:
    """From inputs of n values each, it makes n by n."""
    sizes = _without_ones(op.shape or ())
    if len(sizes) != 2 or sizes[0] != sizes[1] or op.parameters or not op.input_shapes:
        return False
    return all(math.prod(shape) == sizes[0] for shape in op.input_shapes)


def _treats_pairs_alike(op: Op) -> bool:
    if op.name in ("min", "max"):
        return len(op.inputs) > 1
    return op.name in _ELEMENTWISE or op.shape is None


def _pairs_with_itself(op: Op) -> bool:
    left, right = (source(side, REARRANGING | {"detach"}) for side in op.inputs[-2:])
    return bool(left and right and (left is right or "arange" in (left.name, right.name)))


def _adds_axis_for(op: Op, operand: Op) -> bool:
    """On the same line, as in `a[:, None] - b`."""
    is_view = operand.name in _ADDING_AXIS and operand.site == op.site
    return is_view and len(operand.shape or ()) > len(operand.input_shapes[0])


def _broadcast(left: tuple[int, ...], right: tuple[int, ...]) -> tuple[int, ...]:
    size = max(len(left), len(right))
    return tuple(map(max, (1,) * (size - len(left)) + left, (1,) * (size - len(right)) + right))


def _crosses(left: tuple[int, ...], right: tuple[int, ...]) -> bool:
    return left != right and math.prod(_broadcast(left, right)) > max(map(math.prod, (left, right)))


def _without_ones(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(size for size in shape if size != 1)
