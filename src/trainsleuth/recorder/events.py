"""What sensors are told about: module calls, tensor operations, backward passes and steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .sites import Site
from .walk import breadth_first


@dataclass(eq=False)
class Call:
    """One observed call of a module. Its tensors are dropped once the sensors have seen them."""

    module: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    parent: Call | None
    site: Site | None
    grad_enabled: bool
    route: int
    """Shared by all calls of the outermost module from the same place in the same mode."""
    output: Any = None
    fed_loss: bool = False
    """On an outermost call: its values reached a backward pass, with or without gradient."""

    @property
    def root(self) -> Call:
        return self.parent.root if self.parent else self

    @property
    def is_training(self) -> bool:
        return bool(self.grad_enabled and self.module.training)


class Op:
    """A traced tensor operation. Ops link up into the flow of data, and hold no tensor."""

    __slots__ = (
        "call",
        "children",
        "dim",
        "grad_enabled",
        "has_grad",
        "input_shapes",
        "inputs",
        "is_output",
        "name",
        "parameters",
        "sequence",
        "shape",
        "site",
    )

    name: str
    """The function's name with no underscores around it: "sub" for `a - b` and `a.sub_(b)`."""
    site: Site | None
    call: Call | None
    """The innermost module call that it ran in."""
    shape: tuple[int, ...] | None
    """None when it returns no tensor, as `item` and `numpy` do."""
    dim: Any
    grad_enabled: bool
    has_grad: bool
    sequence: int
    """The number of its autograd node, or -1."""
    is_output: bool
    """Some module returned its result to code outside torch.nn."""
    inputs: list[Op | None]
    """What made each tensor argument, where that was traced."""
    input_shapes: list[tuple[int, ...]]
    parameters: list[int]
    """The `id` of each parameter among its arguments."""
    children: list[Op]

    @property
    def parents(self) -> list[Op]:
        return [op for op in self.inputs if op]

    def ancestors(self, through: Callable[[Op], bool] | None = None) -> Iterator[Op]:
        """Itself and what led to it, going on only past the ops that `through` accepts."""
        return breadth_first(self, lambda op: op.parents, through)

    def descendants(self, through: Callable[[Op], bool] | None = None) -> Iterator[Op]:
        return breadth_first(self, lambda op: op.children, through)


@dataclass(eq=False)
class Backward:
    loss: Any
    op: Op | None
    """What made the loss, where that was traced."""
    stack: list[Site]

    @property
    def site(self) -> Site | None:
        return self.stack[0] if self.stack else None

    @cached_property
    def ops(self) -> dict[Op, None]:
        """Every traced op whose values reach the loss, with or without gradient, nearest first."""
        return dict.fromkeys(self.op.ancestors()) if self.op else {}

    @cached_property
    def leaves(self) -> list[Any]:
        """The tensors that the autograd graph ends in."""
        nodes = [self.loss.grad_fn] if self.loss.grad_fn else []
        seen = set(nodes)
        for node in nodes:
            for following, _ in node.next_functions:
                if following is not None and following not in seen:
                    seen.add(following)
                    nodes.append(following)
        return [node.variable for node in nodes if hasattr(node, "variable")]


@dataclass(eq=False)
class Step:
    optimizer: Any
    number: int
    """The optimizer's number in the record."""
    site: Site | None
    parameters: list[Any] = field(default_factory=list)
