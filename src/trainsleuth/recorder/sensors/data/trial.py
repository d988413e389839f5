"""Scores a model on some of the run's first batches, as often as a search needs."""

from __future__ import annotations

import copy
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch

from ...tensors import tensors_in

# An overconfident model gains from any change that blunts it, so its best temperature is used.
_TEMPERATURES = (1.0, 0.6, 0.3)
_WIDEST_PROBE = 1024
_FEWEST_FOR_PROBE = 96


@dataclass(eq=False)
class TrialBatch:
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    size: int
    target: Any = None
    """What the loss compared the output with."""
    is_classes: bool = True

    def mapped(self, function: Any) -> TrialBatch:
        """With `function` applied to each input that has a row for each sample."""

        def apply(value: Any) -> Any:
            per_sample = torch.is_tensor(value) and value.dim() and len(value) == self.size
            return function(value) if per_sample else value

        kwargs = {name: apply(value) for name, value in self.kwargs.items()}
        return TrialBatch(
            tuple(map(apply, self.args)), kwargs, self.size, self.target, self.is_classes
        )

    def first(self, count: int) -> TrialBatch:
        if count >= self.size or self.target.numel() % self.size:
            return self
        short = self.mapped(lambda tensor: tensor[:count])
        short.size, short.target = count, self.target.reshape(self.size, -1)[:count]
        return short

    @property
    def ids(self) -> Any:
        """The token ids, if it is made of any."""
        first: Any = self.kwargs.get("input_ids", self.args[0] if self.args else None)
        is_ids = torch.is_tensor(first) and first.dim() == 2 and first.dtype == torch.long
        return first if is_ids else None


def main_output(output: Any) -> Any:
    if isinstance(output, Mapping):
        named = (output.get(name) for name in ("logits", "pooler_output", "last_hidden_state"))
        return next((tensor for tensor in named if tensor is not None), None)
    return next((tensor for tensor in tensors_in(output) if tensor.dim()), None)


def paired(output: Any, batch: TrialBatch) -> tuple[Any, Any] | None:
    """An output as rows, and the target of each; None if they cannot be lined up."""
    target = batch.target
    if not batch.is_classes:
        fits = output.numel() == target.numel()
        return (output.reshape(batch.size, -1), target.reshape(batch.size, -1)) if fits else None
    for logits in (output, *([output[:, :-1]] if output.dim() == 3 else [])):
        if logits.dim() in (2, 3) and logits[..., 0].numel() == target.numel():
            target = target.reshape(-1)
            graded = (target >= 0) & (target < logits.shape[-1])
            return logits.reshape(len(target), -1)[graded].float(), target[graded]
    return None


class Trial:
    """By the task's own loss, for a model whose last layer was loaded too."""

    method = "loss"

    def __init__(self, model: Any, batches: list[TrialBatch]) -> None:
        self.model, self.batches = model, batches

    def on(self, batches: list[TrialBatch]) -> Trial:
        other = copy.copy(self)
        other.batches = batches
        return other

    def outputs(self) -> tuple[Any, Any] | None:
        pairs = []
        for batch in self.batches:
            output = main_output(self.model(*batch.args, **batch.kwargs))
            pair = None if output is None else paired(output, batch)
            if pair is None or not len(pair[1]):
                return None
            pairs.append(pair)
        return torch.cat([p for p, _ in pairs]), torch.cat([t for _, t in pairs])

    def losses(self) -> Any:
        """One for each graded item, or None if the model's output is not what is graded."""
        if (pair := self.outputs()) is None:
            return None
        predicted, target = pair
        if not self.batches[0].is_classes:
            return _bounded((predicted.float() - target.float()).square().mean(1))
        return _bounded(tempered_losses(predicted, target))

    def chance(self) -> float:
        """The loss of a model that ignores its input."""
        pair = self.outputs()
        assert pair is not None
        predicted, target = pair
        if not self.batches[0].is_classes:
            return float(target.float().var(0).mean())
        return math.log(predicted.shape[1])


class Probe(Trial):
    """By a linear probe on what the loaded part hands on, for a model with a new head."""

    method = "probe"

    def __init__(self, model: Any, batches: list[TrialBatch], head: Any) -> None:
        super().__init__(model, batches)
        self.head = head

    def _features(self, batch: TrialBatch) -> Any:
        if self.head is None:
            features = main_output(self.model(*batch.args, **batch.kwargs))
        else:
            seen: list[Any] = []
            with self.head.register_forward_pre_hook(lambda _, args: seen.extend(args[:1])):
                self.model(*batch.args, **batch.kwargs)
            features = seen[0] if seen else None
        if features is None or len(features) != batch.size:
            return None
        if features.dim() > 2 and (batch.ids is not None or features[0].numel() > _WIDEST_PROBE):
            features = features.mean(1) if features.dim() == 3 else features.flatten(2).mean(2)
        return features.reshape(batch.size, -1)[:, :_WIDEST_PROBE].cpu().double()

    def _targets(self) -> Any:
        target = torch.cat([batch.target.reshape(batch.size, -1) for batch in self.batches]).cpu()
        if self.batches[0].is_classes:
            target = torch.nn.functional.one_hot(target[:, 0].unique(return_inverse=True)[1])
        return target.double() - target.double().mean(0)

    def losses(self) -> Any:
        """Leave-one-out errors of a ridge regression."""
        one_each = all(b.target.numel() == b.size or not b.is_classes for b in self.batches)
        if not one_each or sum(batch.size for batch in self.batches) < _FEWEST_FOR_PROBE:
            return None
        pieces = [self._features(batch) for batch in self.batches]
        if any(piece is None for piece in pieces):
            return None
        x, y = torch.cat(pieces).nan_to_num(0, 0, 0), self._targets()
        x = (x - x.mean(0)) / (x.std(0) + 0.05 * x.std(0).mean() + 1e-12)
        gram = x.T @ x + 0.1 * x.shape[1] * (1 + 10 * x.shape[1] / len(x)) * torch.eye(x.shape[1])
        solved = torch.linalg.solve(gram, x.T)
        leverage = (x * solved.T).sum(1, keepdim=True)
        return _bounded(((y - x @ (solved @ y)) / (1 - leverage)).square().sum(1))

    def chance(self) -> float:
        return float(self._targets().square().sum(1).mean())


def tempered_losses(logits: Any, target: Any) -> Any:
    cross_entropy = torch.nn.functional.cross_entropy
    each = [cross_entropy(logits * scale, target, reduction="none") for scale in _TEMPERATURES]
    return min(each, key=lambda losses: float(losses.mean()))


def _bounded(losses: Any) -> Any:
    return losses.float().nan_to_num(1e6, 1e6).clamp(max=1e6)


def significance(before: Any, after: Any) -> float:
    """By how many standard errors the paired losses fell."""
    gains = before - after
    return float(gains.mean() / (gains.std() + 1e-9) * math.sqrt(len(gains)))
