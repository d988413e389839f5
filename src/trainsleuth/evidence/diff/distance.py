"""How far two recorded values are apart, and in what way."""

import math
from collections.abc import Iterator

import numpy as np

from trainsleuth.evidence.snapshot import Array, Snapshot
from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.evidence.snapshot.pairing import paired
from trainsleuth.recorder.schema import Value

_CLOSE = 1e-4


def numbers_apart(one: Numbers, other: Numbers) -> float:
    """The norm of the difference, relative to the larger of the two."""
    if not np.array_equal(np.isfinite(one), finite := np.isfinite(other)):
        return math.inf
    one, other = one[finite], other[finite]
    # A mask's -1e9 would drown every other value.
    size = max(np.linalg.norm(np.clip(values, -1e6, 1e6)) for values in (one, other))
    with np.errstate(over="ignore"):
        return float(np.linalg.norm(one - other) / size) if size else 0.0


def arrays_apart(one: Array, other: Array) -> float:
    """Whatever their shapes. Whole numbers are either equal or far apart."""
    if one.size != other.size:
        return math.inf
    own, theirs = paired(one, other)
    if not own.size or own.size != theirs.size:
        return 0.0
    apart = numbers_apart(own, theirs)
    if one.values is None and one.library == other.library == "torch":
        apart = max(apart, numbers_apart(*(np.array([a.low, a.high]) for a in (one, other))))
    return apart if one.is_float or other.is_float or not apart else max(apart, 1.0)


def values_apart(one: Value, own: Snapshot, other: Value, theirs: Snapshot) -> float | None:
    """None if they hold nothing to compare. Text does not count, as it holds times and paths."""
    arrays = own.array(one), theirs.array(other)
    if arrays[0] and arrays[1]:
        is_alike = arrays[0].shape == arrays[1].shape
        return arrays_apart(arrays[0], arrays[1]) if is_alike else math.inf
    scalars = [_scalar(value, array) for value, array in zip((one, other), arrays, strict=True)]
    if scalars[0] is not None and scalars[1] is not None:
        apart = numbers_apart(*(np.array([scalar]) for scalar in scalars))
        return 1.0 if apart and type(one) is type(other) is int else apart
    if (one is None) != (other is None):
        return math.inf
    if not (isinstance(one, dict) and isinstance(other, dict)):
        return None
    if one.get("length") != other.get("length") and "items" in one and "items" in other:
        return math.inf
    pairs = (
        zip(_parts(one), _parts(other, like=one), strict=False)
        if one.get("length") == other.get("length")
        else ()
    )
    found = (values_apart(a, own, b, theirs) for a, b in pairs)
    return max((apart for apart in found if apart is not None), default=None)


def _scalar(value: Value, array: Array | None) -> float | None:
    if array:
        return float(array.known[0]) if array.size == 1 and array.is_known else None
    return float(value) if isinstance(value, (int, float)) else None


def _parts(value: dict[str, Value], like: dict[str, Value] | None = None) -> list[Value]:
    """Mappings with the same keys are compared key by key. Otherwise keys may have been renamed."""
    entries, order = value.get("entries", {}), (like or {}).get("entries", {})
    keys = order if order.keys() == entries.keys() else entries
    return [*value.get("items", ()), *(entries[key] for key in keys)]


def kind_of_difference(one: Array, other: Array) -> str | None:
    """The first simple relation that gives `one` from `other`."""
    return next(_relations(one, other), None)


def _relations(one: Array, other: Array) -> Iterator[str]:
    if one.size != other.size or not (one.is_known and other.is_known):
        yield from ["another shape"] * (one.shape != other.shape)
        return
    own, theirs = paired(one, other)
    if _is_close(own, theirs):
        yield "the same values in another shape" if one.shape != other.shape else "only slightly"
    if theirs.any() and np.isfinite(own).all() and np.isfinite(theirs).all():
        factor = float(own @ theirs / (theirs @ theirs))
        if _is_close(own, factor * theirs) and f"{factor:.4g}" != "1":
            yield "the opposite sign" if abs(factor + 1) < _CLOSE else f"a scale of {factor:.4g}"
        if own.size > 2 and _is_close(own, theirs + (offset := np.mean(own - theirs))):
            yield f"an offset of {offset:.4g}"
    if one.values is not None and other.values is not None and one.size > 2:
        yield from _rearrangements(one.values.astype(float), other.values.astype(float))
    differs = ~np.isclose(own, theirs, _CLOSE, 0, equal_nan=True)
    if 0 < differs.sum() < differs.size:
        for side, values in (("here", own), ("on the other side", theirs)):
            if len(set(values[differs].tolist())) == 1:
                yield f"a mask: {differs.mean():.0%} are {values[differs][0]:.4g} {side}"
        if differs.mean() < 0.7:
            yield f"in {differs.mean():.0%} of the values"


def _rearrangements(own: Numbers, theirs: Numbers) -> Iterator[str]:
    for first in range(theirs.ndim):
        for second in range(first):
            if _is_close(own.ravel(), theirs.swapaxes(first, second).ravel()):
                yield f"a transposition of axes {second} and {first}"
    for axis in range(own.ndim) if own.shape == theirs.shape else ():
        here, there = np.moveaxis(own, axis, 0), np.moveaxis(theirs, axis, 0)
        if len(here) > 2 and (_is_close(here[1:], there[:-1]) or _is_close(here[:-1], there[1:])):
            yield f"a shift by one along axis {axis}"
    if _is_close(np.sort(own.ravel()), np.sort(theirs.ravel())):
        yield "the same values in another order"
    elif own.shape == theirs.shape and own.ndim > 1:
        rows = [{row.tobytes() for row in values} for values in (own, theirs)]
        is_alike = abs(own.std() - theirs.std()) < 0.2 * theirs.std()
        yield from ["other rows"] * bool(is_alike and rows[0] & rows[1] and rows[0] != rows[1])


def _is_close(one: Numbers, other: Numbers) -> bool:
    return numbers_apart(one.ravel(), other.ravel()) < _CLOSE
