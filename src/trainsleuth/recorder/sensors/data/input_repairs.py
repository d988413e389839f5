"""The ways in which inputs are prepared otherwise than in pretraining, each as a way back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import torch

from ...tensors import is_plain
from .trial import Trial, TrialBatch, significance

_FEWEST_VALUES = 64


def search_inputs(search: Trial, check: Trial) -> dict[str, Any] | None:
    """The change to the inputs that helps most, scored on batches that did not choose it."""
    inputs = [_main_input(batch) for batch in search.batches]
    if any(tensor is None or tensor.shape[1:] != inputs[0].shape[1:] for tensor in inputs):
        return None
    changes = dict(_changes(torch.cat(inputs)))
    losses = {
        how: float(_changed(search, change).losses().mean()) for how, change in changes.items()
    }
    if not losses:
        return None
    how = min(losses, key=losses.__getitem__)
    before, after = check.losses(), _changed(check, changes[how]).losses()
    return {
        "how": how,
        "before": float(before.mean()),
        "after": float(after.mean()),
        "chance": check.chance(),
        "significance": significance(before, after),
    }


def _main_input(batch: TrialBatch) -> Any:
    given = (value for value in (*batch.args, *batch.kwargs.values()) if is_plain(value))
    first: Any = next(given, None)
    return first if first is not None and first.is_floating_point() and first.dim() > 1 else None


def _changed(trial: Trial, change: Callable[[Any], Any]) -> Trial:
    def changed(batch: TrialBatch) -> TrialBatch:
        main = _main_input(batch)
        return batch.mapped(lambda tensor: change(tensor) if tensor is main else tensor)

    return trial.on([changed(batch) for batch in trial.batches])


def _changes(sample: Any) -> Iterator[tuple[str, Callable[[Any], Any]]]:
    is_image = sample.dim() == 4
    if is_image and sample.shape[1] == 3:
        yield "reversing the colour channels (BGR for RGB)", lambda x: x.flip(1)
    low, high = float(sample.min()), float(sample.max())
    if low >= 0 and 20 < high <= 255:
        yield "dividing them by 255", lambda x: x / 255
    elif low >= 0 and high <= 1:
        yield "multiplying them by 255", lambda x: x * 255
        yield "mapping 0 to 1 onto -1 to 1", lambda x: 2 * x - 1
    elif low >= -1 and high <= 1:
        yield "mapping -1 to 1 onto 0 to 1", lambda x: (x + 1) / 2
    kept = 1 if is_image or sample.shape[1] < sample.shape[-1] else sample.dim() - 1
    axes = [axis for axis in range(sample.dim()) if axis != kept]
    if sample.numel() >= _FEWEST_VALUES * sample.shape[kept]:
        mean, deviation = sample.mean(axes, keepdim=True), sample.std(axes, keepdim=True)
        yield "standardising each channel or column", lambda x: (x - mean) / (deviation + 1e-6)
