"""Traces tensor operations, for a short while at a time, into a graph of `Op`."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any, TypeVar

import torch
from torch.overrides import TorchFunctionMode, _pop_mode, _push_mode

from .events import Call, Op
from .recording import Handler, Recording
from .safety import has_own_kernels, is_capturing
from .tensors import tensors_in

T = TypeVar("T")
_Tensor, _Parameter = torch.Tensor, torch.nn.Parameter

ESCAPES = frozenset({"item", "tolist", "numpy", "array", "float", "int", "bool", "format"})
"""Operations that hand a tensor's values to plain Python."""
_WRITES = frozenset({"setitem", "set_data"})
# These take only a shape or a type from their argument, so no values flow through them.
_SHAPED_LIKE = frozenset(
    {"zeros_like", "ones_like", "empty_like", "full_like", "rand_like", "randn_like", "grad"}
    | {"new_zeros", "new_ones", "new_empty", "new_full", "new"}
)
_FIRST_ARGUMENT_ONLY = frozenset({"to", "type_as", "view_as", "expand_as", "reshape_as"})
_ARITHMETIC = frozenset({"add", "sub", "mul", "div", "truediv", "pow", "and", "or"})
_MOST_OPS = 30_000


class Tape(TorchFunctionMode):
    def __init__(self, session: Recording) -> None:
        super().__init__()
        self.session = session
        self.ops: list[Op] = []
        self.ops_left = 0
        self.follower: Callable[[str, Any, Any, Any], None] | None = None
        self.listeners: dict[str, tuple[list[Handler], list[Handler]]] = {}
        """By the name of an operation: who is told before it, and who after."""
        self.copier: Any = None
        """The open snapshot, which is shown every traced operation."""
        self.rehearsal: Any = None
        """Is shown every traced operation with its function, so that it can repeat them."""
        self._makers: dict[int, tuple[Any, Op]] = {}
        self._names: dict[Any, str] = {}
        self.is_on = self._inside = False

    def maker(self, tensor: Any) -> Op | None:
        """The traced op that returned this tensor."""
        known = self._makers.get(id(tensor))
        return known[1] if known and known[0]() is tensor else None

    def still_held(self) -> set[Op]:
        """The ops whose results somebody has kept."""
        return {op for ref, op in self._makers.values() if ref() is not None}

    @property
    def is_full(self) -> bool:
        return len(self.ops) >= _MOST_OPS

    def follow(self, follower: Callable[[str, Any, Any, Any], None] | None) -> None:
        """Pass every operation's name, arguments and result on, traced or not; None stops."""
        self.follower = follower
        self.trace(self.ops_left)

    def trace(self, ops: int) -> None:
        """Trace the next `ops` operations; 0 stops."""
        self.ops_left = min(ops, _MOST_OPS - len(self.ops))
        if self._inside or self.is_on == (self.ops_left > 0 or self.follower is not None):
            return
        self.is_on = not self.is_on
        # A `with` block pops the top mode, whichever it is, so ours goes beneath the program's.
        # Only the mode of `torch.set_default_device` insists on the very bottom.
        others = [_pop_mode() for _ in range(torch._C._len_torch_function_stack())]
        stack = [mode for mode in reversed(others) if mode is not self]
        if self.is_on:
            default_device = getattr(torch._GLOBAL_DEVICE_CONTEXT, "device_context", None)
            stack.insert(int(bool(stack) and stack[0] is default_device), self)
        for mode in stack:
            _push_mode(mode)

    def bridge(self, call: Call) -> None:
        """Stand one op in for a module call whose inside was not traced."""
        inputs = (*tensors_in((call.args, call.kwargs)), *call.module.parameters())
        if op := self._add("module", inputs, {}, tensors_in(call.output)):
            op.call, op.grad_enabled = call, call.grad_enabled

    def end(self) -> None:
        """Let the sensors write what the trace showed, and forget it."""
        self.session.emit("end_of_trace")
        self.clear()
        self.session.notify([self.session.record.flush], wait=False)

    def clear(self) -> None:
        self.session.sampler.ops_traced += len(self.ops)
        for op in self.ops:
            op.children = []  # Frees the graph without waiting for the cycle collector.
        self.ops, self._makers = [], {}

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if self.session.may_compile and self.session.is_compiling:
            return func(*args, **kwargs)
        was_inside, self._inside = self._inside, True
        try:
            if (self.ops_left <= 0 and not self.follower) or is_capturing():
                return func(*args, **kwargs)
            name = self._name_of(func)
            listeners = self.listeners.get(name) if self.ops_left > 0 else None
            if listeners:
                self.session.notify(listeners[0], name, args, kwargs)
            copier = self.copier if self.ops_left > 0 else None
            if copier and _writes_in_place(func, kwargs):
                self.session.notify((copier.before_write,), args, kwargs)
            result = func(*args, **kwargs)
            with torch._C.DisableTorchFunction():  # A subclass would see us ask for shapes.
                op = self._note(name, args, kwargs, result)
            if op and copier:
                self.session.notify(
                    (copier.on_op,), op, args, kwargs, outputs_of(name, args, result)
                )
            if op and self.rehearsal:
                outputs = outputs_of(name, args, result)
                self.session.notify((self.rehearsal.add,), op, func, args, kwargs, outputs)
            if op and listeners:
                self.session.notify(listeners[1], op, args, kwargs, result)
            return result
        finally:
            self._inside = was_inside

    def _note(self, name: str, args: Any, kwargs: dict[str, Any], result: Any) -> Op | None:
        if self.follower:
            self.follower(name, args, kwargs, result)
        try:
            return self._add(name, args, kwargs, result) if self.ops_left > 0 else None
        except Exception as error:
            self.ops_left = 0
            self.session.note_failure("tape", error)
            return None

    def _name_of(self, func: Any) -> str:
        name: str = getattr(func, "__name__", "")
        if name in ("__get__", "__set__"):  # A property, such as `.data` or `.T`.
            attribute = getattr(func.__self__, "__name__", "")
            return attribute if name == "__get__" else f"set_{attribute}"
        if name not in self._names:
            in_place_operator = name.startswith("__i") and name[3:-2] in _ARITHMETIC
            self._names[name] = name[3:-2] if in_place_operator else name.strip("_")
        return self._names[name]

    def _add(self, name: str, args: Any, kwargs: dict[str, Any], result: Any) -> Op | None:
        outputs = outputs_of(name, args, result)
        if not (outputs or name in ESCAPES or name.startswith("foreach")):
            return None
        inputs = flowing_in(name, _flat_tensors((*args, *kwargs.values())))
        self.session.guards_reads |= any(map(has_own_kernels, (*inputs, *outputs)))
        op = Op()
        op.name, op.site, op.call = name, self.session.sites.here(), self.session.current_call
        op.shape = _shape(outputs[0]) if outputs else None
        op.dim = kwargs.get("dim", args[1] if len(args) > 1 and type(args[1]) is int else None)
        op.grad_enabled = torch.is_grad_enabled()
        op.has_grad = op.grad_enabled and bool(outputs) and outputs[0].requires_grad
        node = outputs[0].grad_fn if op.has_grad else None
        op.sequence = node._sequence_nr() if node else -1
        op.inputs = [self.maker(tensor) for tensor in inputs]
        op.input_shapes = [_shape(tensor) for tensor in inputs]
        op.parameters = [id(tensor) for tensor in inputs if isinstance(tensor, _Parameter)]
        op.children, op.is_output = [], False
        for parent in op.inputs:
            if parent:
                parent.children.append(op)
        for tensor in outputs:
            if not isinstance(tensor, _Parameter):
                self._makers[id(tensor)] = (weakref.ref(tensor), op)
        self.ops.append(op)
        self.ops_left -= 1
        return op


def flowing_in(name: str, arguments: list[T]) -> list[T]:
    """Of an operation's tensor arguments, those whose values reach its result."""
    return (
        [] if name in _SHAPED_LIKE else arguments[:1] if name in _FIRST_ARGUMENT_ONLY else arguments
    )


def outputs_of(name: str, args: Any, result: Any) -> list[Any]:
    if isinstance(result, _Tensor):
        return [result]
    if name in _WRITES:
        return [args[0]]
    has_none = name in ESCAPES or name.startswith("foreach")
    return _flat_tensors(result) if isinstance(result, (tuple, list)) and not has_none else []


def _writes_in_place(func: Any, kwargs: dict[str, Any]) -> bool:
    name = getattr(func, "__name__", "")
    if name.endswith("__"):
        return name == "__setitem__" or (name[2] == "i" and name[3:-2] in _ARITHMETIC)
    return name.endswith("_") or bool(kwargs.get("inplace"))


def _shape(tensor: Any) -> tuple[int, ...]:
    return () if tensor.is_nested else tuple(tensor.shape)


def _flat_tensors(values: Any) -> list[Any]:
    tensors = []
    for value in values:
        if isinstance(value, _Tensor):
            tensors.append(value)
        elif isinstance(value, (list, tuple)) and value and not isinstance(value[0], float):
            tensors += [item for item in value if isinstance(item, _Tensor)]
    return tensors
