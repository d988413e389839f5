"""Does to a table of row numbers what an operation did to its input, to see where the rows went."""

from typing import Any

import numpy as np

from trainsleuth.evidence.snapshot import Array, Node
from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.recorder.schema import Value

_LARGEST_STORAGE = 1 << 24


def repeated_on(numbers: Numbers, node: Node) -> Numbers | None:
    """`numbers` has the shape of the node's first input. None if it cannot be repeated."""
    whole, part = node.inputs[0].value, node.value
    if part.memory is not None and part.memory == whole.memory:
        return _viewed(numbers, whole, part)
    if not node.op:
        return None
    try:
        arrays = {parent.value.number: parent.value for parent in node.inputs}
        args = [_plain(argument, arrays) for argument in node.op.args[1:]]
        named = {name: _plain(argument, arrays) for name, argument in node.op.kwargs.items()}
        moved = _copied(numbers, node.function, *args, **named)
    except (LookupError, TypeError, ValueError):
        return None
    return moved if moved.shape == part.shape else None


def is_tuple(value: Value) -> bool:
    return isinstance(value, dict) and value.get("type") == "tuple"


def _viewed(numbers: Numbers, whole: Array, part: Array) -> Numbers | None:
    """A view, however it was spelt, reads the same storage with other strides."""
    if any(len(array.strides) != len(array.shape) for array in (whole, part)):
        return None
    written, read = (_places(array) - whole.offset for array in (whole, part))
    if not 0 <= read.min() <= read.max() <= written.max() < _LARGEST_STORAGE:
        return None
    storage = np.full(written.max() + 1, -1)
    storage[written] = numbers
    return storage[read] if (storage[read] >= 0).all() else None


def _places(array: Array) -> Numbers:
    steps = zip(np.indices(array.shape, sparse=True), array.strides, strict=True)
    return np.asarray(array.offset + sum(index * stride for index, stride in steps))


def _copied(numbers: Numbers, function: str, /, *args: Any, **named: Any) -> Numbers:
    given = [*args, *named.values()]
    sizes = given[0] if len(given) == 1 and isinstance(given[0], tuple) else tuple(given)
    match function:
        case "getitem":
            return np.asarray(numbers[given[0]])
        case "index_select":
            named |= zip(("dim", "index"), args, strict=False)
            return np.asarray(np.take(numbers, np.ravel(named["index"]), named["dim"]))
        case "repeat" | "tile":
            return np.tile(numbers, sizes)
        case "repeat_interleave":
            return np.repeat(numbers, *given[:2])
        case "flip":
            return np.flip(numbers, sizes)
        case "roll":
            return np.roll(numbers, *given[:2])
    raise ValueError(function)


def _plain(value: Value, arrays: dict[int, Array]) -> Any:
    if not isinstance(value, dict):
        return value
    if "array" in value:
        if (index := arrays[value["array"]].values) is None:
            raise ValueError("the index was not kept")
        return index.astype(bool) if index.dtype == np.uint8 else index
    if value["type"] == "ellipsis":
        return ...
    items = [_plain(item, arrays) for item in value["items"]]
    return slice(*items) if value["type"] == "slice" else tuple(items)
