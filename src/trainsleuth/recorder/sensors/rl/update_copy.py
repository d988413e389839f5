"""Copies one backward pass of a trace as a snapshot, without what only passes between layers."""

from __future__ import annotations

import contextlib
import functools
from typing import Any

import numpy as np

from ... import schema
from ...environments.history import History
from ...inventory import Inventory
from ...snapshot.arrays import FULL, Arrays
from ...tensors import is_plain
from .observations import Keys, recognise
from .selection import Selection
from .trace import Distribution, Operation, Value, layout_of

_MOST_ELEMENTS = 1 << 16
_LONGEST_SHAPE = 8


class UpdateCopy:
    """Made before the backward pass, and finished once the gradients have flowed."""

    def __init__(self, loss: Value, selection: Selection, inventory: Inventory) -> None:
        self.arrays, self._inventory = Arrays(inventory.parameter_by_id), inventory
        self._selection = selection
        self._memories: dict[int, int] = {}
        self._gradients: dict[int, Any] = {}
        self._hooks: list[Any] = []
        values = {value for op in selection.ops for value in (*op.inputs, *op.outputs)}
        self.numbers = {v: self._add(v) for v in sorted(values, key=lambda value: value.number)}
        self.events: list[schema.Event] = [self._event(op) for op in selection.ops]
        self.events.append(schema.Backward(self.numbers[loss], None))

    def observations(self, history: History) -> dict[int, Keys]:
        """By array: each network's input, or else the nearest that it was made from."""
        found: dict[int, Keys] = {}
        queue, seen = list(self._selection.network_inputs if history.widths else ()), set()
        for value in queue:
            if value not in seen and value in self.numbers:
                seen.add(value)
                if is_plain(value.tensor) and (keys := recognise(value.tensor, history)):
                    found[self.numbers[value]] = keys
                else:
                    queue += value.inputs
        return found

    def keep_values(self, observations: dict[int, Keys]) -> None:
        selection = self._selection
        for value in selection.network_inputs:
            if value.tensor is not None and self.numbers[value] not in observations:
                self.arrays.keep_sample(self.numbers[value], value.tensor)
        for value in filter(selection.is_worth_keeping, selection.near):
            if (number := self.numbers[value]) not in observations:
                self.arrays.keep_first(number, value.tensor, _most_elements(value.shape))
        for value in selection.trained:
            is_held = value.tensor is not None and value.tensor.requires_grad
            if is_held and not (value.is_parameter or selection.is_hidden(value)):
                keep = functools.partial(self._gradients.__setitem__, self.numbers[value])
                # torch refuses a part of a split whose whole has since been written to.
                with contextlib.suppress(RuntimeError):
                    self._hooks.append(value.tensor.register_hook(keep))

    def keep_weights(self, trained: list[Any]) -> bool:
        """A sample of each layer that may be a copy of a `trained` one, and of those. Any?"""
        used = {id(v.tensor): (v.tensor, n) for v, n in self.numbers.items() if v.is_matrix}
        held = set(map(id, trained))
        shapes = {weight.shape for key, (weight, _) in used.items() if key not in held}
        shapes &= {weight.shape for weight in trained}
        for weight in trained:
            if weight.shape in shapes and id(weight) not in used:
                used[id(weight)] = weight, self._add(Value(weight, [], 0))
        for weight, number in used.values():
            if weight.shape in shapes:
                self.arrays.keep_sample(number, weight)
        return bool(shapes)

    def release(self) -> None:
        for hook in self._hooks:
            hook.remove()

    def finish(self) -> bytes:
        for of, gradient in self._gradients.items():
            if gradient is not None:
                number = self._add(Value(gradient, [], 0))
                self.arrays.keep_first(number, gradient, _most_elements(gradient.shape))
                self.events.append(schema.Gradient(of, number, None))
        return self.arrays.finish()

    def _add(self, value: Value) -> int:
        address, offset, strides = value.layout or layout_of(value.tensor) or (0, 0, ())
        info = self._inventory.known(value.tensor) if value.is_parameter else None
        array = schema.Array(
            "torch",
            str(value.dtype)[6:],
            value.shape,
            "",
            value.has_grad,
            info.name if info else None,
            {},
            offset,
            strides,
            info.number if info else None,
            memory=self._memories.setdefault(address, len(self._memories)) if address else None,
            is_learned=value.is_learned,
        )
        return self.arrays.add(array)

    def _event(self, op: Operation) -> schema.Op:
        is_index = op.name == "getitem"
        given = [op.args[0], _as_torch_reads(op.args[1])] if is_index else op.args
        args = [self._described(argument, is_index) for argument in given]
        kwargs = {name: self._described(part, False) for name, part in op.kwargs.items()}
        outputs = [self.numbers[value] for value in op.outputs]
        has_grad = any(value.has_grad for value in op.outputs)
        return schema.Op(op.name, op.site, None, None, has_grad, args, kwargs, outputs)

    def _described(self, argument: Any, is_index: bool) -> schema.Value:
        kind = type(argument)
        if kind is Value:  # One that only lends its shape or type is no part of the update.
            return {"array": self.numbers[argument]} if argument in self.numbers else {}
        if argument is None or kind in (int, float, bool):
            return argument
        if kind is Distribution:
            parts = {name: self._described(part, False) for name, part in argument.parts.items()}
            return {"type": argument.kind, "entries": parts}
        if kind is slice:
            ends = (argument.start, argument.stop, argument.step)
            return {"type": "slice", "items": [self._described(end, False) for end in ends]}
        if kind in (list, tuple) and not (is_index and kind is list):
            if len(argument) <= _LONGEST_SHAPE or type(argument[0]) is Value:
                return {"type": "tuple", "items": [self._described(a, is_index) for a in argument]}
        elif is_index and kind in (list, range, np.ndarray):
            with contextlib.suppress(TypeError, ValueError):  # Ragged, or tensors on a GPU.
                if (number := self.arrays.of_numpy(np.asarray(argument), FULL)) is not None:
                    return {"array": number}
        elif isinstance(argument, np.generic) and argument.dtype.kind in "fiub":
            return argument.item()
        return {"type": kind.__name__}


def _as_torch_reads(index: Any) -> Any:
    """`x[[rows, columns]]` stands for `x[rows, columns]`."""
    is_short = type(index) is list and len(index) <= _LONGEST_SHAPE
    return tuple(index) if is_short and not all(map(np.isscalar, index)) else index


def _most_elements(shape: Any) -> int:
    """Enough for the first rows, whether the last axis holds actions or further rows."""
    return int(min(_MOST_ELEMENTS, schema.MOST_ROWS * (shape[-1] if len(shape) > 1 else 1)))
