"""A moving average, or a teacher's update, whose two sides are the same memory."""

from __future__ import annotations

from typing import Any

from ...events import Op
from ...flow import names
from ...sensor import Sensor
from ...tensors import is_plain
from ..subjects import note_subject


class Averaging(Sensor):
    ops = names("mul rmul add lerp foreach_mul foreach_add foreach_lerp")

    def install(self) -> None:
        self._multiples: dict[int, tuple[int, float]] = {}
        """For a tensor's address: the parameter that it is a multiple of, and the factor."""
        self._weights: dict[int, Any] | None = None

    def end_of_trace(self) -> None:
        self._multiples, self._weights = {}, None

    def on_op(self, op: Op, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        if op.call or op.has_grad or len(args) < 2 or self.session.step == 1:
            return
        left, right, result = (_first(value) for value in (args[0], args[1], result))
        if not is_plain(left):
            return
        if not (known := self._multiple(left)):
            if not op.name.endswith("mul") and is_plain(right) and self._multiple(right):
                note_subject(self.session, "weight-average")
            return
        target = (left if result is None else result).data_ptr()
        if op.name.endswith("mul"):
            if isinstance(right, float):
                self._multiples[target] = (known[0], known[1] * right)
            return
        other = self._multiple(right) if is_plain(right) else None
        if other and other[0] == known[0]:
            # After `p.mul_(decay)`, the second use of `p` stands for its value before that.
            share = kwargs.get("alpha", 1) * (1 if right.data_ptr() == known[0] else other[1])
            is_average = op.name.endswith("lerp") or abs(known[1] + share - 1) < 1e-6
            if is_average and self.session.due(("self-average", op.site)):
                assert self._weights
                number = self.session.inventory.parameter(self._weights[known[0]]).number
                self.session.write("self-average", site=op.site, parameter=number)
        self._multiples.pop(target, None)

    def _multiple(self, tensor: Any) -> tuple[int, float] | None:
        if self._weights is None:
            optimizers = self.session.inventory.optimizers()
            groups = (group for optimizer in optimizers for group in optimizer.param_groups)
            self._weights = {p.data_ptr(): p for g in groups for p in g["params"] if is_plain(p)}
        address = tensor.data_ptr()
        return self._multiples.get(address, (address, 1.0) if address in self._weights else None)


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, (list, tuple)) and value else value
