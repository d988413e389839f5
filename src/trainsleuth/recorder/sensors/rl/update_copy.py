"""Copies one backward pass of a trace as a snapshot, without what only passes between layers."""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np

from ... import schema
from ...environments.history import History
from ...inventory import Inventory
from ...snapshot.arrays import FULL, Arrays
from ...tensors import is_plain
from ...walk import breadth_first
from .observations import Keys, recognise
from .trace import Distribution, Operation, Value, layout_of

_MOST_ELEMENTS, _ALWAYS_KEPT = 1 << 16, 4096
_MOST_WITHOUT_GRADIENT = 300
_LONGEST_SHAPE = 8


class Surroundings:
    """The operations behind a loss and those since the last one, and what lies around a layer."""

    def __init__(self, loss: Value, recent: list[Operation]) -> None:
        behind = breadth_first(loss, lambda value: value.inputs, lambda value: value.has_grad)
        self.near = dict.fromkeys(behind)
        """Every value on the gradient's paths, and the nearest of those that feed them."""
        self.trained = [value for value in self.near if value.has_grad]
        others = [value for value in self.near if not value.has_grad]
        room = len(self.near) + len(others) + _MOST_WITHOUT_GRADIENT
        for value in others:
            if len(self.near) < room:
                others += (new := [each for each in value.inputs if each not in self.near])
                self.near.update(dict.fromkeys(new))
        ops = {op.number: op for op in (*recent, *(value.op for value in self.near)) if op}
        self.ops = [ops[number] for number in sorted(ops)]
        self.before_layer: set[Value] = set()
        self.outside_layers: set[Value] = {loss}
        """It is also used for something else than to feed a layer."""
        self.largest_use: dict[Value, int] = {}
        self.network_inputs: list[Value] = []
        for op in reversed(self.ops):
            self._look_at(op)

    def _look_at(self, op: Operation) -> None:
        is_layer = any(value.is_matrix for value in op.inputs)
        if is_layer or not self.before_layer.isdisjoint(op.outputs):
            self.before_layer.update(op.inputs)
            if op.outputs and op.outputs[0].is_learned:
                self.network_inputs += [value for value in op.inputs if not value.is_learned]
        if not is_layer and not all(map(self.is_hidden, op.outputs)):
            self.outside_layers.update(op.inputs)
        size = op.outputs[0].size if op.outputs else 0
        for value in op.inputs:
            self.largest_use[value] = max(size, self.largest_use.get(value, 0))

    def is_hidden(self, value: Value) -> bool:
        return value in self.before_layer and value not in self.outside_layers

    @property
    def rows(self) -> int:
        """Of the largest batch that a network was given."""
        shapes = (value.shape for value in self.network_inputs if value in self.near)
        return max((math.prod(s[:1] if len(s) > 3 else s[:-1]) for s in shapes), default=1)


class UpdateCopy:
    """Made before the backward pass, and finished once the gradients have flowed."""

    def __init__(self, loss: Value, around: Surroundings, inventory: Inventory) -> None:
        self.arrays, self._inventory = Arrays(inventory.parameter_by_id), inventory
        self._around = around
        self._memories: dict[int, int] = {}
        self._gradients: dict[int, Any] = {}
        self._hooks: list[Any] = []
        values = {value for op in around.ops for value in (*op.inputs, *op.outputs)}
        self.numbers = {v: self._add(v) for v in sorted(values, key=lambda value: value.number)}
        self.events: list[schema.Event] = [self._event(op) for op in around.ops]
        self.events.append(schema.Backward(self.numbers[loss], None))

    def observations(self, history: History) -> dict[int, Keys]:
        """By array: each network's input, or else the nearest that it was made from."""
        found: dict[int, Keys] = {}
        queue, seen = list(self._around.network_inputs if history.widths else ()), set()
        for value in queue:
            if value not in seen and value in self.numbers:
                seen.add(value)
                if is_plain(value.tensor) and (keys := recognise(value.tensor, history)):
                    found[self.numbers[value]] = keys
                else:
                    queue += value.inputs
        return found

    def keep_values(self, observations: dict[int, Keys]) -> None:
        around = self._around
        for value in around.network_inputs:
            if value.tensor is not None and self.numbers[value] not in observations:
                self.arrays.keep_sample(self.numbers[value], value.tensor)
        for value in filter(self._is_worth_keeping, around.near):
            if (number := self.numbers[value]) not in observations:
                self.arrays.keep_first(number, value.tensor, _most_elements(value.shape))
        for value in around.trained:
            is_held = value.tensor is not None and value.tensor.requires_grad
            if is_held and not (value.is_parameter or around.is_hidden(value)):
                keep = functools.partial(self._gradients.__setitem__, self.numbers[value])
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

    def _is_worth_keeping(self, value: Value) -> bool:
        around = self._around
        if value.tensor is None or (value.is_matrix and value not in around.outside_layers):
            return False
        if value.is_learned:
            return not around.is_hidden(value)
        # Neither a whole replay buffer nor a batch of pictures.
        is_used_whole = value.size <= 4 * around.largest_use.get(value, 0)
        is_narrow = len(value.shape) < 4 and (value.shape or (1,))[-1] <= 64
        is_formula = is_narrow or not around.is_hidden(value)
        return value.size <= _ALWAYS_KEPT or (is_used_whole and is_formula)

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
        args = [self._described(argument, is_index) for argument in op.args]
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
            if (number := self.arrays.of_numpy(np.asarray(argument), FULL)) is not None:
                return {"array": number}
        elif isinstance(argument, np.generic) and argument.dtype.kind in "fiub":
            return argument.item()
        return {"type": kind.__name__}


def _most_elements(shape: Any) -> int:
    """Enough for the first rows, whether the last axis holds actions or further rows."""
    return int(min(_MOST_ELEMENTS, schema.MOST_ROWS * (shape[-1] if len(shape) > 1 else 1)))
