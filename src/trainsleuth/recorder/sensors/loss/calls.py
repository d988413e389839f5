"""What torch's own loss functions are given, and how much each weighs in the gradient."""

from __future__ import annotations

import functools
from typing import Any

import torch

from ...events import Backward, Op
from ...flow import BINARY_LOSSES, CLASS_LOSSES, LOSSES, defining_site, is_model_made, source
from ...sensor import Sensor
from ...tensors import argument, is_plain, thinned

_ELEMENTS_READ = 8192
_MOST_IN_TRACE = 64
_MOST_CLASS_SCORES = 1 << 19
_MOST_WEIGHTS = 64
_UNIT_LENGTH = ("normalize", "cosine_similarity", "norm", "linalg_norm", "linalg_vector_norm")


class LossCalls(Sensor):
    ops = LOSSES

    def install(self) -> None:
        self._pending: dict[Op, dict[str, Any]] = {}
        self.session.patch(torch.distributions.Categorical, "__init__", self._noting_probabilities)

    def _noting_probabilities(self, original: Any) -> Any:
        """An agent makes one at each step, so outside a trace this must cost next to nothing."""
        session = self.session

        @functools.wraps(original)
        def __init__(*args: Any, **kwargs: Any) -> None:
            original(*args, **kwargs)
            if session.tape.ops_left > 0 and not session.is_compiling:
                session.notify([self._categorical], argument(args, kwargs, 1, "probs"))

        return __init__

    def before_op(self, name: str, args: Any, kwargs: dict[str, Any]) -> None:
        """Labels that are out of range make the loss itself fail, so they are read first."""
        scores, target = argument(args, kwargs, 0, "input"), argument(args, kwargs, 1, "target")
        if name not in CLASS_LOSSES or not is_plain(target) or target.is_floating_point():
            return
        site = self.session.sites.here()
        if self.session.due(("labels", site), dense=32):
            graded = torch.where(target == kwargs.get("ignore_index", -100), 0, target)
            classes = scores.shape[min(1, scores.dim() - 1)]
            self.session.write(
                "label-range", site=site, classes=classes, low=graded.min(), high=graded.max()
            )

    def on_op(self, op: Op, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        scores, target = argument(args, kwargs, 0, "input"), argument(args, kwargs, 1, "target")
        if len(self._pending) >= _MOST_IN_TRACE or not (is_plain(scores) and is_plain(target)):
            return
        session, maker = self.session, source(op.inputs[0])
        fact = {
            "step": session.step,
            "function": op.name,
            "stack": session.sites.stack(4),
            "shape": tuple(scores.shape),
            "target_shape": tuple(target.shape),
            "reduction": kwargs.get("reduction", "mean"),
            "value": result.detach().float().mean(),
            "with_gradient": op.has_grad,
            "made_by": maker and maker.name,
            "made_at": maker and defining_site(session, maker),
            "target_is_data": not target.requires_grad and not is_model_made(op.inputs[1]),
            "scores": _summary(scores),
            "targets": _summary(target),
            "log_target": bool(kwargs.get("log_target")),
            "weighted": kwargs.get("weight") is not None,
            "count": target.numel(),
        }
        if op.name in CLASS_LOSSES:
            fact.update(_class_facts(scores, target, kwargs), **_pair_facts(op, scores, target))
        elif op.name in BINARY_LOSSES:
            fact["only_label"] = _only_label(target)
        if balance := _balance(op, target, kwargs):
            fact.update(balance, weighted_at=defining_site(session, op))
        if op.has_grad:
            session.on_gradient(result, lambda grad: fact.update(weight=grad.float().mean()))
        self._pending[op] = fact

    def after_backward(self, backward: Backward) -> None:
        for op, fact in self._pending.items():
            if op in backward.ops and "weight" in fact:
                fact.setdefault("backward", self.session.backwards)

    def end_of_trace(self) -> None:
        pending, self._pending = self._pending, {}
        for fact in pending.values():
            if self.session.sampler.detailed or not fact["with_gradient"]:
                self.session.write("loss-call", **fact)

    def _categorical(self, probs: Any) -> None:
        session = self.session
        if is_plain(probs):
            site = session.sites.here()
            if session.due(("categorical", site)):
                session.write("given-probabilities", site=site, lowest=probs.min().float())


def _summary(tensor: Any) -> dict[str, Any]:
    values = thinned(tensor, _ELEMENTS_READ)
    low, high = torch.aminmax(values)
    return {"low": low, "high": high, "mean": values.mean(), "spread": values.std(correction=0)}


def _class_facts(scores: Any, target: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
    axis = min(1, scores.dim() - 1)
    rows = max(1, _MOST_CLASS_SCORES * len(scores) // scores.numel()) if axis else len(scores)
    facts = {"log_total": scores[:rows].float().logsumexp(axis).abs().median()}
    if target.is_floating_point():
        return {**facts, "count": target.numel() // target.shape[axis]}
    graded = target != kwargs.get("ignore_index", -100)
    targets = _graded_summary(target, kwargs.get("ignore_index", -100))
    return {**facts, "count": graded.sum(), "only_label": _only_label(target), "targets": targets}


def _graded_summary(target: Any, ignored: int) -> dict[str, Any]:
    """By weights, as selecting the graded labels would make an accelerator wait."""
    values = thinned(target, _ELEMENTS_READ)
    graded = values != ignored
    count = graded.sum().clamp(min=1)
    mean = (values * graded).sum() / count
    low, high = torch.aminmax(torch.where(graded, values, mean))
    spread = (((values - mean) * graded).square().sum() / count).sqrt()
    return {"low": low, "high": high, "mean": mean, "spread": spread}


def _pair_facts(op: Op, scores: Any, target: Any) -> dict[str, Any]:
    """For scores that are similarities between unit vectors, with no layer after them."""
    history = op.ancestors(lambda earlier: not earlier.parameters)
    if scores.dim() != 2 or not any(earlier.name in _UNIT_LENGTH for earlier in history):
        return {}
    if target.shape != (len(scores),) or len(scores) != scores.shape[1]:
        return {"from_unit_vectors": True}
    rows = torch.arange(len(scores), device=scores.device)
    wins = (scores.diagonal() >= scores.amax(1) - 1e-3).all() & (target != rows).all()
    return {"from_unit_vectors": True, "diagonal_wins": wins}


def _balance(op: Op, target: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
    """Each class's weight in the loss, beside its share of the batch."""
    if is_plain(positive := kwargs.get("pos_weight")):
        share, weight = target.float().mean(), positive.float().mean()
        shares, weights = torch.stack([1 - share, share]), torch.stack([weight / weight, weight])
    elif op.name in CLASS_LOSSES and is_plain(weights := kwargs.get("weight")):
        if target.is_floating_point() or len(weights) > _MOST_WEIGHTS:
            return {}
        classes = torch.arange(len(weights), device=target.device)
        shares = (thinned(target, _ELEMENTS_READ)[:, None] == classes).float().mean(0)
    else:
        return {}
    return {"class_shares": shares, "class_weights": weights.float().clone()}


def _only_label(target: Any) -> Any:
    """The label that the whole batch has, or -1."""
    first = target.reshape(-1)[0].float()
    return torch.where((target == first).all(), first, -1.0)
