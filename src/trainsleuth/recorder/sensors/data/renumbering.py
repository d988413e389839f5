"""Tests whether a loaded model numbers its tokens or classes as the data does."""

from __future__ import annotations

import math
from typing import Any

import torch

from .trial import Trial, TrialBatch, significance

_SHIFTS = (1, -1, 2, -2, 3, -3, 4, -4)
_LARGEST_GAIN = 8.0
_ROUNDS = 3


def find_shift(logits: Any, target: Any) -> dict[str, Any]:
    """The run of ids, and the shift, under which the model finds the targets likeliest."""
    size = logits.shape[1]
    ids, place = target.unique(return_inverse=True)
    own = logits.gather(1, target[:, None])[:, 0]
    trials = []
    for shift in _SHIFTS:
        moved = logits.gather(1, (target + shift).clamp(0, size - 1)[:, None])[:, 0]
        gains = (moved - own).clamp(-_LARGEST_GAIN, _LARGEST_GAIN)
        by_id = torch.bincount(place, gains.double())
        trials.append((*_best_run(by_id), shift, by_id))
    total, first, last, shift, by_id = max(trials, key=lambda trial: trial[0])
    return {
        "shift": shift,
        "first": int(ids[first]),
        "last": size - 1 if last >= 0.97 * (len(ids) - 1) else int(ids[last]),
        "gain": total / len(target),
        "ids": last - first + 1,
        "agreeing": float((by_id[first : last + 1] > 0).float().mean()),
    }


def _best_run(values: Any) -> tuple[float, int, int]:
    """The greatest sum of consecutive values, with its first and last place."""
    sums = torch.cat([values.new_zeros(1), values.cumsum(0)])
    lowest, starts = sums[:-1].cummin(0)
    last = int((sums[1:] - lowest).argmax())
    return float(sums[last + 1] - lowest[last]), int(starts[last]), last


def find_lost_ids(logits: Any, target: Any) -> dict[str, Any]:
    """The run of ids for which the context makes the right token less likely, and not more."""
    log_p = logits.log_softmax(1)
    usual = (log_p.logsumexp(0) - math.log(len(target)))[target]
    own = log_p.gather(1, target[:, None])[:, 0]
    helped = (own - usual).clamp(-_LARGEST_GAIN, _LARGEST_GAIN)
    ids, place = target.unique(return_inverse=True)
    _, first, last = _best_run(-torch.bincount(place, helped.double()))
    inside = (place >= first) & (place <= last)
    return {
        "first": int(ids[first]),
        "last": int(ids[last]),
        "ids": last - first + 1,
        "share": float(inside.float().mean()),
        "inside": float(helped[inside].mean()),
        "outside": float(helped[~inside].mean()) if not inside.all() else 0.0,
        "loss": float(-own.mean()),
        "loss_without_context": float(-usual.mean()),
        "chance": math.log(logits.shape[1]),
    }


def prove_shift(search: Trial, check: Trial) -> dict[str, Any] | None:
    """Renumber inputs and targets alike, refine where the run begins, and score other batches."""
    found, batches = None, search.batches
    for _ in range(_ROUNDS):
        pair = search.on(batches).outputs()
        if pair is None:
            return None
        found = find_shift(*pair)
        if found["gain"] < 0.02 or found["agreeing"] < 0.6:
            return None
        size = pair[0].shape[1]
        batches = [_renumbered(batch, found, size, targets=False) for batch in search.batches]
    assert found is not None
    repaired = [_renumbered(batch, found, size, targets=True) for batch in check.batches]
    before, after = check.losses(), check.on(repaired).losses()
    return {
        **found,
        "before": float(before.mean()),
        "after": float(after.mean()),
        "significance": significance(before, after),
    }


def _renumbered(
    batch: TrialBatch, found: dict[str, Any], size: int, *, targets: bool
) -> TrialBatch:
    def move(ids: Any) -> Any:
        inside = (ids >= found["first"]) & (ids <= found["last"])
        return torch.where(inside, (ids + found["shift"]).clamp(0, size - 1), ids)

    moved = batch.mapped(lambda tensor: move(tensor) if tensor is batch.ids else tensor)
    moved.target = move(batch.target) if targets else batch.target
    return moved
