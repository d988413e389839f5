"""The operations of an agent's update, with its small tensors held until they are copied."""

from __future__ import annotations

import weakref
from typing import Any, NamedTuple

import torch

from ...operations import KEEPING_ORDER
from ...sites import Site, Sites
from ...tape import flowing_in, outputs_of
from ...tensors import is_plain

_READ_OUT = ("numpy", "array", "tolist")
_LARGEST_RESULT = 1 << 16
_MOST_ELEMENTS = 1 << 25
_Tensor, _Parameter = torch.Tensor, torch.nn.Parameter


class Value:
    """A tensor at one moment."""

    __slots__ = (
        "dtype",
        "has_grad",
        "inputs",
        "is_learned",
        "is_parameter",
        "layout",
        "number",
        "op",
        "shape",
        "size",
        "tensor",
    )

    def __init__(self, tensor: Any, inputs: list[Value], number: int) -> None:
        self.tensor, self.inputs, self.number = tensor, inputs, number
        self.shape = () if tensor.is_nested else tuple(tensor.shape)
        self.size, self.dtype, self.has_grad = tensor.numel(), tensor.dtype, tensor.requires_grad
        self.is_parameter = isinstance(tensor, _Parameter)
        self.is_learned: bool = self.is_parameter or any(value.is_learned for value in inputs)
        self.op: Operation | None = None
        self.layout: tuple[Any, ...] = ()
        """Noted for one that is too large to hold, which then has no `tensor`."""

    @property
    def is_matrix(self) -> bool:
        """The weight of a layer."""
        return self.is_parameter and len(self.shape) > 1


class Operation(NamedTuple):
    """Its arguments have a `Value` in the place of each tensor."""

    name: str
    args: list[Any]
    kwargs: dict[str, Any]
    inputs: list[Value]
    outputs: list[Value]
    site: Site | None
    number: int


class Distribution(NamedTuple):
    """The first argument of `log_prob` or `entropy`, each of which is traced as one operation."""

    kind: str
    parts: dict[str, Any]


class Trace:
    def __init__(self, sites: Sites) -> None:
        self.values: list[Value] = []
        self.ops: list[Operation] = []
        self._sites = sites
        self._by_tensor: dict[int, tuple[Any, Value]] = {}
        self._elements = 0

    @property
    def is_full(self) -> bool:
        return self._elements > _MOST_ELEMENTS

    def value_of(self, tensor: Any) -> Value | None:
        known = self._by_tensor.get(id(tensor))
        return known[1] if known and (known[0] is tensor or known[0]() is tensor) else None

    def add(self, name: str, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        results = outputs_of(name, args, result)
        if not (results or (name in _READ_OUT and self.value_of(args[0]))):
            return
        is_idle = name in KEEPING_ORDER and args and args[0] is result
        if is_idle or name == "grad" or (results and isinstance(results[0], _Parameter)):
            return
        if name == "addcmul" and len(args) == 3:
            return self._add_fused_product(args, kwargs.get("value", 1), result)
        found: list[Value] = []
        given = [self._held(argument, found) for argument in args]
        named = {key: self._held(part, found) for key, part in kwargs.items() if key != "out"}
        inputs = flowing_in(name, found)
        op = Operation(name, given, named, inputs, [], self._sites.here(), len(self.ops))
        self.ops.append(op)
        for part, tensor in enumerate(results):
            own = inputs[part : part + 1] if name == "broadcast_tensors" else inputs
            op.outputs.append(value := self._keep(tensor, own))
            value.op = op

    def clear(self) -> None:
        for value in self.values:
            value.op = None  # Frees the tensors without waiting for the cycle collector.
        self.values, self.ops, self._by_tensor, self._elements = [], [], {}, 0

    def _add_fused_product(self, args: Any, weight: float, result: Any) -> None:
        """`addcmul(a, b, c)` becomes the two operations of `a + b * c`."""
        product = args[1].detach() * args[2].detach()
        self.add("mul", args[1:], {}, product)
        self.values[-1].has_grad = any(value.has_grad for value in self.values[-1].inputs)
        self.add("add", (args[0], product), {"alpha": weight}, result)

    def _held(self, argument: Any, found: list[Value]) -> Any:
        if isinstance(argument, _Tensor):
            found.append(self.value_of(argument) or self._keep(argument, []))
            return found[-1]
        if type(argument) is Distribution:
            parts = {name: self._held(part, found) for name, part in argument.parts.items()}
            return Distribution(argument.kind, parts)
        if isinstance(argument, (list, tuple)) and argument and type(argument[0]) is not float:
            items = [self._held(i, found) if isinstance(i, _Tensor) else i for i in argument]
            return items if isinstance(argument, list) else tuple(items)
        return argument

    def _keep(self, tensor: Any, inputs: list[Value]) -> Value:
        value, held = Value(tensor, inputs, len(self.values)), tensor
        if not value.is_parameter:
            is_large = value.is_learned and value.size > _LARGEST_RESULT
            if is_large or type(tensor) is not _Tensor:
                value.tensor, value.layout, held = None, layout_of(tensor), weakref.ref(tensor)
            else:
                self._elements += value.size
        self._by_tensor[id(tensor)] = (held, value)
        self.values.append(value)
        return value


def layout_of(tensor: Any) -> tuple[Any, ...]:
    """Its storage's address, its offset there and its strides."""
    if not is_plain(tensor):
        return ()
    return tensor.untyped_storage().data_ptr(), tensor.storage_offset(), tensor.stride()
