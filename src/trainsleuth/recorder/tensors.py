"""Small helpers for looking at the user's tensors without disturbing them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import torch

from .safety import is_freed

if TYPE_CHECKING:
    from typing import TypeGuard

_DEEPEST = 3
_MOST_ITEMS = 64


def named_tensors(value: Any, name: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """The tensors in nested lists, tuples and mappings, with names such as "0.input_ids"."""
    if isinstance(value, torch.Tensor):
        yield name, value
    elif depth < _DEEPEST and isinstance(value, (Mapping, list, tuple)):
        items = value.items() if isinstance(value, Mapping) else enumerate(value)
        for _, (key, item) in zip(range(_MOST_ITEMS), items):
            yield from named_tensors(item, f"{name}.{key}" if name else str(key), depth + 1)


def tensors_in(value: Any) -> list[Any]:
    return [tensor for _, tensor in named_tensors(value)]


def is_plain(value: Any) -> TypeGuard[Any]:
    """Whether its values can be read here, from live memory and with no special kernel."""
    return (
        type(value) in (torch.Tensor, torch.nn.Parameter)
        and value.layout == torch.strided
        and not (value.is_meta or value.is_nested or value.is_quantized or value.is_complex())
        and value.numel() > 0
        and torch._C._has_storage(value)
        and not is_freed(value)
    )


def has_graph(tensor: Any) -> bool:
    """Asking for `grad_fn` raises, for a part of a split whose whole has since been written to."""
    is_part = tensor._base is not None and tensor._base.requires_grad
    return bool(tensor.requires_grad and (is_part or tensor.grad_fn is not None))


def local_part(tensor: Any) -> Any:
    """This rank's shard of a distributed tensor; any other tensor as it is."""
    return getattr(tensor, "_local_tensor", tensor)


def thinned(tensor: Any, most: int = 1024) -> Any:
    """A float32 copy of evenly spaced elements, the same ones for the same shape."""
    return _spaced(tensor, most).to(torch.float32, copy=True)


def norm(tensor: Any, most: int | None = None) -> Any:
    """In float32, of all its elements or of about `most` of them."""
    values = local_part(tensor)
    values = values._values() if values.is_sparse else values
    values = _spaced(values, most) if most and values.numel() > most else values
    wider = torch.float32 if values.element_size() < 4 else None
    return torch.linalg.vector_norm(values, dtype=wider).float()


def stacked(scalars: list[Any]) -> Any:
    """One tensor, so that one transfer reads them all."""
    return torch.stack([scalar.to(scalars[0].device) for scalar in scalars]) if scalars else []


def _spaced(tensor: Any, most: int) -> Any:
    flat = local_part(tensor).detach().reshape(-1)
    # An odd stride visits every column of the usual layer widths.
    return flat[:: flat.numel() // most | 1] if flat.numel() > most else flat


def argument(args: tuple[Any, ...], kwargs: Mapping[str, Any], position: int, name: str) -> Any:
    """An argument that may have been given either way, or None."""
    return args[position] if position < len(args) else kwargs.get(name)


def op_name(func: Any) -> str:
    name: str = getattr(func, "__name__", "")
    return name.strip("_")


def scaler_class() -> Any:
    return getattr(torch.amp, "GradScaler", None) or torch.cuda.amp.GradScaler
