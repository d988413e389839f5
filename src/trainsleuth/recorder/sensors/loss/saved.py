"""What a loss's autograd graph still holds of the step that made it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...tensors import is_plain


def nodes_behind(root: Any, lowest: int = 0) -> Iterator[Any]:
    """The operations, nearest first, back to the sequence number `lowest`."""
    nodes, seen = [root], {root}
    for node in nodes:
        yield node
        for following, _ in node.next_functions:
            is_operation = following is not None and not hasattr(following, "variable")
            if is_operation and following not in seen and following._sequence_nr() >= lowest:
                seen.add(following)
                nodes.append(following)


def operation_of(node: Any) -> str:
    name: str = node.name()
    return name.partition("Backward")[0]


def saved_by(node: Any) -> dict[str, Any]:
    """The tensors that it keeps for the backward pass, by their names in its formula."""
    saved = {name[7:]: _saved(node, name) for name in dir(node) if name.startswith("_saved_")}
    return {name: value for name, value in saved.items() if is_plain(value)}


def _saved(node: Any, name: str) -> Any:
    raw = getattr(node, f"_raw{name}", None)
    if raw is None or getattr(raw, "unpack_hook", None):  # Unpacking would rerun a checkpoint.
        return None
    try:
        return getattr(node, name)
    except RuntimeError:  # Freed, or changed in place.
        return None
