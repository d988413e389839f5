"""A snapshot's values as one graph, in which equal computations look equal."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from trainsleuth.evidence.snapshot.arrays import Array
from trainsleuth.evidence.snapshot.site import Site
from trainsleuth.recorder import schema
from trainsleuth.recorder.operations import KEEPING_ORDER, SLICES, Form, Kind, form_of
from trainsleuth.recorder.walk import breadth_first

_READ_OUT = ("item", "tolist", "numpy", "array", "float", "int", "bool", "format")
_TURNS = ("transpose", "permute", "t", "T", "mT")


@dataclass(eq=False, repr=False)
class Node:
    """One value, and how it came about."""

    value: Array
    form: Form
    inputs: list["Node"] = field(default_factory=list)
    op: schema.Op | None = None
    event: int = -1
    """Its operation's place among the snapshot's events."""
    consumers: list["Node"] = field(default_factory=list)
    gradient: Array | None = None
    """Kept outside a model's layers, and for what each module returns."""
    gradient_parts: dict[int, Array] = field(default_factory=dict)
    """What came back through each consumer, by its `event`."""
    backward: int | None = None
    """The event of the backward pass that its gradient came from."""
    call: schema.Call | None = None
    """The innermost module call that it was made in."""
    returned_by: list[schema.Call] = field(default_factory=list)
    """The module calls that returned it, innermost first."""
    name: str | None = None
    """The first variable that held it. That is for showing, and never for recognising."""
    read_out_at: Site | None = None
    """Where plain Python took its values, by `item`, `numpy` or the like."""
    is_learned: bool = False
    """It has passed through a parameter, with or without gradient."""

    def __repr__(self) -> str:
        return f"Node({self.function} {list(self.shape)} at {self.site})"

    @property
    def kind(self) -> Kind:
        return self.form.kind

    @property
    def function(self) -> str:
        return self.form.function

    @property
    def shape(self) -> tuple[int, ...]:
        return self.value.shape

    @property
    def size(self) -> int:
        return self.value.size

    @property
    def has_grad(self) -> bool:
        return self.value.requires_grad

    @property
    def is_difference(self) -> bool:
        return self.kind == "sum" and sorted(self.form.weights) == [-1, 1]

    @property
    def site(self) -> Site | None:
        """The innermost line of the project's that was running."""
        if self.op:
            return Site(*self.op.place) if self.op.place else None
        return next((Site(*call.stack[0]) for call in self.returned_by if call.stack), None)

    @property
    def stack(self) -> list[Site]:
        """The project's lines that led to it, innermost first. Inside a layer, only `site`."""
        lines = [Site(*line) for line in self.op.stack] if self.op else []
        return lines or ([self.site] if self.site else [])

    @property
    def step(self) -> int:
        return self.op.step if self.op else 0

    @property
    def defining_site(self) -> Site | None:
        """Inside a layer such as `nn.Softmax`, the line that made the layer; else `site`."""
        if self.call and self.call.defined_in == "torch" and self.call.made_at:
            return Site(*self.call.made_at)
        return self.site

    @property
    def arguments(self) -> list[schema.Value]:
        """Those of its operation that are not arrays."""
        given = (*self.op.args, *self.op.kwargs.values()) if self.op else ()
        return [value for value in given if not (isinstance(value, dict) and "array" in value)]

    @property
    def library_site(self) -> Site | None:
        return Site(*self.op.library_place) if self.op and self.op.library_place else None

    @property
    def axes(self) -> tuple[int, ...]:
        """Of its input, those that it reduces or works along."""
        count = len(self.inputs[0].shape) if self.inputs else 0
        given = range(count) if self.form.axes is None else self.form.axes
        return tuple(axis % max(count, 1) for axis in given)

    @property
    def source(self) -> "Node":
        """What computed these values, before they were moved or detached."""
        node = self
        while node.kind in ("move", "stop") and len(node.inputs) == 1:
            node = node.inputs[0]
        return node

    @cached_property
    def is_reshape(self) -> bool:
        """It leaves the values, and their order, as they were: `x[:, None]`, not `x[order]`."""
        if self.kind not in ("move", "stop") or not self.inputs or self.size != self.inputs[0].size:
            return False
        if self.function in _TURNS:  # A column turned into a row keeps its order.
            return self.size in self.shape
        return self.function in KEEPING_ORDER or self.function in SLICES

    @property
    def base(self) -> "Node":
        """What it is, apart from changes of shape and type."""
        node = self
        while node.is_reshape:
            node = node.inputs[0]
        return node

    @property
    def is_pick(self) -> bool:
        """It takes some elements of its first input."""
        return self.kind == "pick" or self.function in SLICES

    @cached_property
    def weight(self) -> "Node | None":
        """The weight matrix, if it is a layer's operation."""
        return next((n for n in self.inputs if n.kind == "parameter" and len(n.shape) > 1), None)

    def weights(self) -> list["Node"]:
        """Of the layers that computed it, last layer first."""
        found = (node.weight for node in self.ancestors(lambda node: node.is_learned))
        return list(dict.fromkeys(filter(None, found)))

    @property
    def head(self) -> "Node | None":
        """The weight of the last layer that computed it."""
        found = (node.weight for node in self.ancestors(lambda node: node.is_learned))
        return next(filter(None, found), None)

    def ancestors(self, through: Callable[["Node"], bool] | None = None) -> Iterator["Node"]:
        """Itself and what led to it, nearest first, going on past what `through` accepts."""
        return breadth_first(self, lambda node: node.inputs, through)

    def descendants(self, through: Callable[["Node"], bool] | None = None) -> Iterator["Node"]:
        return breadth_first(self, lambda node: node.consumers, through)


class Graph:
    def __init__(self, arrays: Sequence[Array], events: Sequence[schema.Event]) -> None:
        self.nodes = [_unmade(array) for array in arrays]
        """One for each array, by its number. Inputs come before what is made of them."""
        self.losses: list[tuple[Node, Site | None]] = []
        """What `backward` was called on, and where."""
        self._outside_calls: list[Node] = []
        self._backward: int | None = None
        for number, event in enumerate(events):
            if isinstance(event, schema.Op):
                self._add_op(number, event)
            elif isinstance(event, schema.Call):
                self._add_call(number, event)
            elif isinstance(event, schema.Gradient):
                self._add_gradient(event, arrays[event.gradient])
            elif isinstance(event, schema.Backward):
                site = Site(*event.place) if event.place else None
                self.losses.append((self.nodes[event.loss], site))
                self._backward = number
            elif isinstance(event, schema.Line):
                self._add_names(event)

    def nodes_in(self, value: schema.Value) -> dict[str, Node]:
        return {name: self.nodes[number] for name, number in arrays_in(value)}

    def _add_op(self, number: int, op: schema.Op) -> None:
        named = {key: value for key, value in op.kwargs.items() if key != "out"}
        given = [n for _, n in arrays_in([op.args, {"entries": named}])]
        if not op.outputs and op.name in _READ_OUT and given and op.place:
            self.nodes[given[0]].read_out_at = Site(*op.place)
        has_parameter = any(self.nodes[n].source.kind == "parameter" for n in given)
        form = form_of(op.name, op.args, op.kwargs, given, has_parameter)
        for position, output in enumerate(op.outputs):
            node = self.nodes[output]
            node.form, node.op, node.event = form, op, number
            self._outside_calls.append(node)
            if position == 1 and form.function in ("max", "min"):
                node.form = Form("reduce", f"arg{form.function}", form.operands, axes=form.axes)
            is_paired = form.function == "broadcast_tensors"
            self._link(node, form.operands[position : position + 1] if is_paired else form.operands)

    def _add_call(self, number: int, call: schema.Call) -> None:
        given = [n for _, n in arrays_in([call.args, {"entries": call.kwargs}])]
        while self._outside_calls and self._outside_calls[-1].event >= call.began:
            self._outside_calls.pop().call = call
        for key, value in call.kwargs.items() if not call.depth else ():
            if isinstance(value, dict) and "array" in value:
                self.nodes[value["array"]].name = self.nodes[value["array"]].name or key
        for _, output in arrays_in(call.output):
            node = self.nodes[output]
            if output in given or node.kind == "parameter":
                continue
            node.returned_by.append(call)
            if node.kind == "data" and not node.op and output > max(given, default=-1):
                node.form, node.event = Form("module", call.kind, given), number
                self._link(node, given)
            node.is_learned |= call.has_weights and node.kind == "module"

    def _link(self, node: Node, operands: list[int]) -> None:
        node.inputs = [self.nodes[operand] for operand in operands]
        node.is_learned = any(parent.is_learned for parent in node.inputs)
        for parent in node.inputs:
            parent.consumers.append(node)

    def _add_gradient(self, event: schema.Gradient, gradient: Array) -> None:
        node = self.nodes[event.of]
        if event.through is None:
            # `autograd.grad` sends gradients too, and those of a backward pass come first.
            backward = self._backward if (self._backward or -1) > node.event else None
            if not node.gradient or (backward and not node.backward):
                node.gradient, node.backward = gradient, backward
        else:
            node.gradient_parts.setdefault(event.through, gradient)

    def _add_names(self, line: schema.Line) -> None:
        for name, value in (*line.read.items(), *line.written.items()):
            if name != "return" and isinstance(value, dict) and "array" in value:
                node = self.nodes[value["array"]]
                node.name = node.name or name


def _unmade(array: Array) -> Node:
    kind: Kind = "parameter" if array.parameter else "data"
    # A tensor with gradient whose making was not traced has come from some parameter.
    guess = bool(array.parameter or array.requires_grad)
    is_learned = guess if array.is_learned is None else array.is_learned
    return Node(array, Form(kind, kind, []), is_learned=is_learned)


def arrays_in(value: schema.Value, name: str = "") -> Iterator[tuple[str, int]]:
    """The numbers of the arrays at any depth of a value or a list of values, with their paths."""
    if isinstance(value, list):
        value = {"items": value}
    if not isinstance(value, dict):
        return
    if "array" in value:
        yield name, value["array"]
    parts = (*enumerate(value.get("items", ())), *value.get("entries", {}).items())
    for key, part in parts:
        yield from arrays_in(part, f"{name}.{key}" if name else str(key))
