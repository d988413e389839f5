"""Finds the batch of a program that has no loader: the variables that each step draws anew."""

from __future__ import annotations

from collections.abc import Iterable
from types import FrameType
from typing import Any

from .events import Op
from .flow import names
from .session import Session
from .sites import variables
from .tensors import has_graph, is_plain

DRAWS = names(
    "getitem index_select stack cat tensor as_tensor to float long view reshape unsqueeze "
    "rand randn randint randperm rand_like randn_like multinomial"
)
"""These pick, convert or invent values. They compute nothing that a fix might change."""


def tensor_variables(frames: Iterable[FrameType]) -> dict[str, Any]:
    """By names such as "train.x"."""
    return {
        f"{frame.f_code.co_name}.{name}": value
        for frame in frames
        for name, value in variables(frame).items()
        if is_plain(value) and not has_graph(value)
    }


def drawn_variables(session: Session) -> dict[str, Op]:
    """In a traced step. Of indices and the rows that they pick, only the indices are drawn."""
    tensors = tensor_variables(frame for _, frame in session.sites.frames())
    made = {name: op for name, tensor in tensors.items() if (op := session.tape.maker(tensor))}
    held = set(made.values())
    return {
        name: op
        for name, op in made.items()
        if is_drawn(op) and not any(each in held for each in op.ancestors() if each is not op)
    }


def is_drawn(op: Op) -> bool:
    return all(each.name in DRAWS for each in op.ancestors())
