"""Walks a graph of operations, on the live tape or in a snapshot."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

T = TypeVar("T")


def breadth_first(
    start: T, neighbours: Callable[[T], list[T]], through: Callable[[T], bool] | None
) -> Iterator[T]:
    """`start` comes first. A node that `through` refuses is given, but not passed."""
    seen, queue = {start}, [start]
    for node in queue:
        yield node
        if node is start or through is None or through(node):
            for other in neighbours(node):
                if other not in seen:
                    seen.add(other)
                    queue.append(other)
