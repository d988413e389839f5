"""Which positions of a model's input were graded on the next token, for the test that reruns it."""

from __future__ import annotations

from typing import Any

from ...tensors import is_plain

_SHORTEST = 3


def graded_on_next_token(ids: Any, target: Any, graded: Any) -> Any:
    """`graded` as (batch, time), or None if the targets are not the tokens that follow `ids`."""
    if not is_plain(ids) or ids.dim() != 2 or ids.is_floating_point() or not ids.numel():
        return None
    (batch, length), (steps, rest) = ids.shape, divmod(target.numel(), len(ids))
    if rest or steps < _SHORTEST or not length - 2 <= steps <= length:
        return None
    target, graded = (part.reshape(batch, steps).to(ids.device) for part in (target, graded))

    def share_equal(shift: int) -> float:
        count = min(steps, length - shift)
        same = (target[:, :count] == ids[:, shift : shift + count]) & graded[:, :count]
        return float(same.sum() / graded[:, :count].sum().clamp(min=1))

    return graded if share_equal(1) > 0.98 and share_equal(0) < 0.9 else None
