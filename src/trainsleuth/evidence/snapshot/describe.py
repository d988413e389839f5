"""Recorded values in a few words, and as JSON."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from trainsleuth.evidence.snapshot.arrays import Array
from trainsleuth.evidence.snapshot.snapshot import Snapshot
from trainsleuth.recorder.schema import Value

_LISTED_UP_TO = 6
_IN_JSON_UP_TO = 16
_BRACKETS = {"list": ("[", "]"), "tuple": ("(", ")"), "dict": ("{", "}"), "set": ("{", "}")}


def number(value: float, digits: int = 3) -> str:
    is_whole = math.isfinite(value) and value == int(value) and abs(value) < 1e9
    return str(int(value)) if is_whole else f"{value:.{digits}g}"


def numbers(values: Iterable[float], digits: int = 3) -> str:
    return " ".join(number(float(value), digits) for value in values)


def shortened(text: str, most: int) -> str:
    """Both ends, since the answer and the end-of-text token come last."""
    return text if len(text) <= most else f"{text[: most // 2]} … {text[-(most // 2) :]}"


def shape_of(array: Array) -> str:
    kind = "" if array.dtype == "float32" else array.dtype
    return f"{kind}[{','.join(map(str, array.shape))}]"


def statistics(array: Array) -> str:
    if not array.is_known:
        return "not read" if array.size else "empty"
    flaws = " NaN" * array.has_nan + " inf" * array.has_infinity
    if array.is_constant or math.isnan(array.low):
        return f"all {flaws.strip() or number(array.low, 4)}"
    if array.dtype == "bool":
        return f"{array.known.mean():.0%} true"
    span = f"{number(array.low)}..{number(array.high)}"
    middle = f" mean {array.mean:.3g} sd {array.deviation:.3g}" if array.is_float else ""
    return f"{span}{middle}" + f" with{flaws}" * bool(flaws)


def summary(array: Array) -> str:
    if array.values is not None and not array.shape:
        return number(float(array.values), 4)
    if array.values is not None and 0 < array.size <= _LISTED_UP_TO:
        shape = shape_of(array) * (len(array.shape) > 1)
        return f"{shape}({numbers(array.values.ravel(), 4)})"
    return f"{shape_of(array)} {statistics(array)}"


def described(value: Value, snapshot: Snapshot, most: int = 120) -> str:
    return shortened(_described(value, snapshot), most)


def _described(value: Value, snapshot: Snapshot) -> str:
    if array := snapshot.array(value):
        return summary(array)
    if isinstance(value, float):
        return f"{value:.5g}"
    if not isinstance(value, dict):
        return repr(value)
    if "text" in value:
        return str(value["text"])
    kind, length = value["type"], value.get("length")
    parts = [_described(item, snapshot) for item in value.get("items", ())]
    parts += [f"{key}: {_described(v, snapshot)}" for key, v in value.get("entries", {}).items()]
    if length is None and not parts:
        return f"<{kind}>"
    parts += [f"… {length} in all"] * (len(parts) < (length or 0))
    opening, closing = _BRACKETS.get(kind, (f"{kind}(", ")"))
    return f"{opening}{', '.join(parts)}{closing}"


def as_json(value: Value, snapshot: Snapshot) -> dict[str, Any]:
    """`summary` always; `value` for a plain one; and the fields of `array_as_json` for an array."""
    if array := snapshot.array(value):
        return array_as_json(array)
    plain = {} if isinstance(value, dict) else {"value": value}
    return {"summary": described(value, snapshot, 400), **plain}


def array_as_json(array: Array) -> dict[str, Any]:
    found: dict[str, Any] = {"summary": summary(array), "shape": array.shape, "dtype": array.dtype}
    if array.is_known:
        found |= {"min": array.low, "max": array.high, "mean": array.mean, "std": array.deviation}
        found |= {"finite": not (array.has_nan or array.has_infinity)}
        found["fingerprint"] = array.fingerprint
    if array.values is not None and array.size <= _IN_JSON_UP_TO:
        found["value"] = np.asarray(array.values).tolist()
    return found
