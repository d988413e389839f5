"""What a loss's autograd graph still holds of the step that made it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...tensors import is_plain


def nodes_behind(root: Any) -> Iterator[Any]:
    """The operations, nearest first."""
    return (node for node, _, _ in _edges_behind(root))


def paths_to(root: Any, numbers: set[int]) -> dict[int, list[int]]:
    """For each of these sequence numbers, which edge to take at each node from the root on."""
    paths: dict[int, list[int]] = {}
    reached_by = {}
    for node, above, edge in _edges_behind(root) if numbers else ():
        reached_by[node] = above, edge
        if node._sequence_nr() in numbers:
            path = paths[node._sequence_nr()] = []
            while node is not root:
                node, edge = reached_by[node]
                path.insert(0, edge)
    return paths


def node_at(node: Any, path: list[int]) -> Any:
    """None if this graph has no such path."""
    for edge in path:
        edges = node.next_functions
        if edge >= len(edges) or (node := edges[edge][0]) is None:
            return None
    return node


def _edges_behind(root: Any) -> Iterator[tuple[Any, Any, int]]:
    """Each operation, with the node and the edge by which it was first reached."""
    queue, seen = [(root, None, 0)], {root}
    for reached in queue:
        yield reached
        for edge, (following, _) in enumerate(reached[0].next_functions):
            is_operation = following is not None and not hasattr(following, "variable")
            if is_operation and following not in seen:
                seen.add(following)
                queue.append((following, reached[0], edge))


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
