"""How a sequence model's targets line up with its inputs, its padding and its attention."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Any

import torch

from ...events import Backward, Call, Op
from ...flow import CLASS_LOSSES, names
from ...sensor import Sensor
from ...tensors import argument, is_plain

_SHIFTS = (0, 1, 2)
_MOST_SEQUENCES = 8
_SHORTEST = 3


@dataclass
class Embedded:
    op: Op
    ids: Any
    vocabulary: int
    padding_id: int | None
    mask: Any


@dataclass
class Graded:
    op: Op
    target: Any
    classes: int
    graded: Any
    step: int
    stack: list[Any]


class Tokens(Sensor):
    ops = CLASS_LOSSES | names(
        "embedding softmax scaled_dot_product_attention multi_head_attention_forward"
    )

    def install(self) -> None:
        self.next_token_tasks: deque[tuple[Any, Any]] = deque(maxlen=4)
        """The latest inputs that were graded on their own next token, and at which positions."""
        self.end_of_trace()

    def end_of_trace(self) -> None:
        self._mask: Any = None
        self._embedded: list[Embedded] = []
        self._graded: list[Graded] = []
        self._attention: dict[Op, Any] = {}

    def before_forward(self, call: Call) -> None:
        if is_plain(mask := call.kwargs.get("attention_mask")) and mask.dim() == 2:
            self._mask = mask != 0

    def on_op(self, op: Op, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        if not op.grad_enabled or not self.session.sampler.detailed:
            return
        if op.name == "embedding":
            ids = args[0]
            if is_plain(ids) and ids.dim() == 2 and len(self._embedded) < _MOST_SEQUENCES:
                padding_id = argument(args, kwargs, 2, "padding_idx")
                self._embedded.append(
                    Embedded(op, ids.clone(), len(args[1]), padding_id, self._mask)
                )
        elif op.name in CLASS_LOSSES:
            self._note_loss(op, args, kwargs, result)
        elif self._embedded and (sees := _sees_next(op, args, kwargs, result)) is not None:
            self._attention[op] = sees

    def _note_loss(self, op: Op, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        target = argument(args, kwargs, 1, "target")
        if not (self._embedded and op.has_grad and is_plain(target)) or target.is_floating_point():
            return
        graded = target != kwargs.get("ignore_index", -100)
        if is_plain(weights := kwargs.get("weight")):
            graded &= weights[target.clamp(0, len(weights) - 1)] != 0
        stack = self.session.sites.stack(4)
        loss = Graded(op, target.clone(), op.input_shapes[0][1], graded, self.session.step, stack)
        if result.dim():  # The user may mask the unreduced losses, which only the gradient shows.
            self.session.on_gradient(result, lambda g: setattr(loss, "graded", graded & (g != 0)))
        self._graded.append(loss)

    def after_backward(self, backward: Backward) -> None:
        for loss in self._graded:
            if loss.op in backward.ops and self.session.due(("tokens", loss.op.site), dense=6):
                history = set(loss.op.ancestors())
                sequences = [e for e in self._embedded if e.op in history and _are_tokens(e.ids)]
                for embedded in sequences:
                    self._compare(loss, embedded, history, len(sequences) == 1)
        self._graded = []
        self._embedded = [e for e in self._embedded if e.op not in backward.ops]

    def _compare(self, loss: Graded, embedded: Embedded, history: set[Op], alone: bool) -> None:
        views = [_laid_out(loss, embedded.ids, time_major) for time_major in (False, True)]
        measured = [(view, _matches(*view)) for view in views if view]
        if not measured:
            return
        (ids, target, graded), matches = max(measured, key=lambda pair: max(pair[1][1:]))
        predicts_next = matches[1] > 0.98 and matches[0] < 0.9
        if predicts_next:
            self.next_token_tasks.append((ids, graded))
        peeking = self._peeking(embedded, graded, history) if predicts_next else None
        mask = embedded.mask if getattr(embedded.mask, "shape", None) == ids.shape else None
        self.session.write(
            "token-targets",
            step=loss.step,
            stack=loss.stack,
            graded=graded.sum(),
            matches=matches,
            same_vocabulary=embedded.vocabulary == loss.classes,
            only_sequence=alone,
            position_for_position=_keeps_positions(embedded, loss, {ids.shape[1], target.shape[1]}),
            attends_ahead_at=peeking and peeking.site,
            attends_ahead_in=peeking and peeking.name,
            **_padding(ids, target, graded, mask, embedded.padding_id),
        )

    def _peeking(self, embedded: Embedded, graded: Any, history: set[Op]) -> Op | None:
        """The first self-attention in which a graded position can read the token after it."""
        downstream = set(embedded.op.descendants())
        length = embedded.ids.numel() // len(graded)
        for op, sees in self._attention.items():
            is_self = all(operand in downstream for operand in _query_and_key(op))
            if op in history and is_self and len(sees) == length - 1:
                count = min(len(sees), graded.shape[1])
                if (sees[:count] & graded[0, :count]).sum() > 1:
                    return op
        return None


def _are_tokens(ids: Any) -> bool:
    """As opposed to position or segment numbers."""
    counts_up = (ids[:, 1:] - ids[:, :-1] == 1).float().mean() > 0.7
    counts_down_rows = len(ids) > 1 and (ids[1:] - ids[:-1] == 1).all()
    return not (counts_up or counts_down_rows or (ids == ids[0, 0]).all())


def _keeps_positions(embedded: Embedded, loss: Graded, lengths: set[int]) -> bool:
    sizes = lengths | {loss.target.numel(), embedded.ids.numel()}
    return loss.op in embedded.op.descendants(lambda op: not sizes.isdisjoint(op.shape or ()))


def _query_and_key(op: Op) -> list[Op | None]:
    if op.name != "softmax":
        return op.inputs[:2]
    products = (o for o in op.ancestors() if o.name in ("matmul", "bmm", "einsum", "baddbmm"))
    product = next(products, None)
    return product.inputs[-2:] if product else [None]


def _sees_next(op: Op, args: Any, kwargs: dict[str, Any], result: Any) -> Any:
    """For each position of the first sequence but the last: may it attend to the next one?"""
    if op.name == "softmax":
        if result.dim() < 3 or result.shape[-1] != result.shape[-2] or not is_plain(result):
            return None
        return result[(0,) * (result.dim() - 2)].diagonal(1) > 0
    fused = op.name == "scaled_dot_product_attention"
    query, key = argument(args, kwargs, 0, "query"), argument(args, kwargs, 1, "key")
    length = query.shape[-2 if fused else 0]
    if length != key.shape[-2 if fused else 0] or length < _SHORTEST:
        return None
    mask = argument(args, kwargs, 3, "attn_mask") if fused else kwargs.get("attn_mask")
    causal = argument(args, kwargs, 5, "is_causal") if fused else kwargs.get("is_causal")
    if causal or mask is None:
        return torch.full((length - 1,), not causal, device=query.device)
    ahead = mask[(0,) * (mask.dim() - 2)].expand(length, length).diagonal(1)
    if mask.dtype == torch.bool:
        return ahead.clone() if fused else ~ahead
    return ahead > -30


def _laid_out(loss: Graded, ids: Any, time_major: bool) -> tuple[Any, Any, Any] | None:
    """Inputs, targets and the graded positions as (batch, time), if their sizes allow it."""
    batch, length = ids.shape[::-1] if time_major else ids.shape
    steps, rest = divmod(loss.target.numel(), batch)
    if rest or steps < _SHORTEST or not length - 2 <= steps <= length:
        return None
    if time_major:
        return ids.T, loss.target.reshape(steps, batch).T, loss.graded.reshape(steps, batch).T
    return ids, loss.target.reshape(batch, steps), loss.graded.reshape(batch, steps)


def _matches(ids: Any, target: Any, graded: Any) -> list[float]:
    """The share of graded targets that equal the input 0, 1 and 2 positions further on."""
    shares = []
    for shift in _SHIFTS:
        count = min(target.shape[1], ids.shape[1] - shift)
        same = (target[:, :count] == ids[:, shift : shift + count]) & graded[:, :count]
        shares.append(same.sum() / graded[:, :count].sum().clamp(min=1))
    return list(torch.stack(shares).tolist())


def _padding(ids: Any, target: Any, graded: Any, mask: Any, padding_id: Any) -> dict[str, Any]:
    """Graded positions whose input is padding, by the best sign of padding that there is."""
    steps = target.shape[1]
    if mask is not None and not mask.all():
        return {"padding_sign": "mask", "graded_padding": (graded & ~mask[:, :steps]).sum()}
    last = ids[:, -1].mode().values if padding_id is None else padding_id
    trailing = (ids == last).flip(1).long().cumprod(1).flip(1).bool()[:, :steps]
    repeated = trailing & (target == target[:, -1].mode().values)
    uneven = trailing.sum(1).float().std(correction=0) > 0.5
    sign = "repeats" if padding_id is None else "padding_idx"
    return {"padding_sign": sign, "graded_padding": (graded & repeated).sum() * uneven}
