"""Applies the canonical form of operations to the arguments of a running one."""

from __future__ import annotations

from numbers import Real
from typing import Any

import torch

from .operations import Form, form_of


def live_form(name: str, args: Any, kwargs: dict[str, Any]) -> tuple[Form, list[Any]]:
    """Its form, and the tensors whose values flow into its result, in the form's order."""
    tensors: dict[int, Any] = {}
    arrays: list[int] = []

    def described(value: Any) -> Any:
        if isinstance(value, torch.Tensor):
            tensors[id(value)] = value
            arrays.append(id(value))
            return {"array": id(value)}
        if isinstance(value, (list, tuple)) and value and not isinstance(value[0], float):
            for item in value:
                if isinstance(item, torch.Tensor):
                    described(item)
            return {"items": value}
        if value is None or isinstance(value, (int, float, str)):
            return value
        return float(value) if isinstance(value, Real) else {}

    positional = [described(value) for value in args]
    named = {key: described(value) for key, value in kwargs.items() if key != "out"}
    form = form_of(name, positional, named, arrays)
    return form, [tensors[operand] for operand in form.operands]


def repeat_on(tensor: Any, name: str, args: Any, kwargs: dict[str, Any]) -> Any:
    """Slices or reorders another tensor in the same way, or gives None if that cannot be done.

    `args` are those that came after the original tensor. Applied to a table of row numbers, this
    shows where each row went, however the operation was spelt.
    """

    def moved(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(moved, value))
        return value.to(tensor.device) if isinstance(value, torch.Tensor) else value

    named = {key: moved(value) for key, value in kwargs.items() if key not in ("input", "out")}
    try:
        return getattr(tensor, "__getitem__" if name == "getitem" else name)(*moved(args), **named)
    except (AttributeError, TypeError, IndexError, RuntimeError):  # No method does the same.
        return None
