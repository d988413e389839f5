"""How a sequence model's targets line up with its inputs, its padding and its attention."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from trainsleuth.evidence.run.core import Site
from trainsleuth.evidence.run.losses import Stacked
from trainsleuth.evidence.snapshot import Node, Snapshot
from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.evidence.snapshot.attention import attention_in
from trainsleuth.evidence.snapshot.losses import CLASS_LOSSES, SupervisedLoss, losses_of
from trainsleuth.evidence.snapshot.model_calls import model_calls

PaddingSign = Literal["mask", "padding_idx", "repeats"]

_SHIFTS = (0, 1, 2)
_SHORTEST = 3
_MOST_SEQUENCES = 8


@dataclass(frozen=True)
class _Rows:
    """The sequences that were kept whole, each as (batch, time)."""

    ids: Numbers
    targets: Numbers
    graded: Numbers

    @property
    def matches(self) -> tuple[float, ...]:
        shares = []
        for shift in _SHIFTS:
            count = min(self.targets.shape[1], self.ids.shape[1] - shift)
            same = self.targets[:, :count] == self.ids[:, shift : shift + count]
            graded = self.graded[:, :count]
            shares.append(float((same & graded).sum() / max(graded.sum(), 1)))
        return tuple(shares)


class TokenTargets(Stacked):
    """A loss over classes, set against one sequence of tokens that fed it."""

    kind = "token-targets"
    graded: int
    matches: tuple[float, float, float]
    """The share of targets that equal the input 0, 1 and 2 positions further on."""
    same_vocabulary: bool
    only_sequence: bool
    """No other sequence of tokens fed this loss."""
    position_for_position: bool
    """Some path from the input to the scores never pools the positions."""
    attends_ahead_at: Site | None
    attends_ahead_in: str | None
    """The first self-attention in which graded positions can read later ones."""
    padding_sign: PaddingSign
    graded_padding: int

    @classmethod
    def found_in(cls, snapshot: Snapshot) -> Iterator[Self]:
        for loss in losses_of(snapshot):
            if loss.function in CLASS_LOSSES and loss.backward and loss.target.value.is_integer:
                history = set(loss.prediction.ancestors())
                lookups = sorted(filter(_embeds_tokens, history), key=lambda node: node.event)
                for lookup in lookups[:_MOST_SEQUENCES]:
                    yield from cls._compared(snapshot, loss, lookup, history, len(lookups) == 1)

    @classmethod
    def _compared(
        cls, snapshot: Snapshot, loss: SupervisedLoss, lookup: Node, history: set[Node], alone: bool
    ) -> Iterator[Self]:
        layouts = [*_layouts(loss, lookup.inputs[0])]
        if not layouts:
            return
        rows = max(layouts, key=lambda rows: max(rows.matches[1:]))
        own, following, after_next = rows.matches
        predicts_next = following > 0.98 and own < 0.9
        leak = _attending_ahead(snapshot, lookup, rows, history) if predicts_next else None
        sign, padded = _graded_padding(rows, _attention_mask(snapshot, lookup, rows), lookup)
        yield cls(
            step=loss.node.step,
            stack=loss.node.stack,
            graded=int(rows.graded.sum()),
            matches=(own, following, after_next),
            same_vocabulary=lookup.inputs[-1].shape[0] == loss.prediction.shape[loss.class_axis],
            only_sequence=alone,
            position_for_position=_keeps_positions(lookup, loss, rows),
            attends_ahead_at=leak.site if leak else None,
            attends_ahead_in=leak.op.name if leak and leak.op else None,
            padding_sign=sign,
            graded_padding=padded,
        )


def _embeds_tokens(node: Node) -> bool:
    """As opposed to position or segment numbers."""
    if node.function != "embedding" or not (node.op and node.op.grad_enabled):
        return False
    ids = node.inputs[0].value.first_rows
    if ids is None or ids.ndim != 2 or ids.shape[1] < 2 or (ids == ids[0, 0]).all():
        return False
    counts_up = (np.diff(ids, axis=1) == 1).mean() > 0.7
    counts_down_rows = len(ids) > 1 and (np.diff(ids, axis=0) == 1).all()
    return not (counts_up or counts_down_rows)


def _layouts(loss: SupervisedLoss, tokens: Node) -> Iterator[_Rows]:
    """With the batch first and with time first, where the sizes allow it."""
    ids, target = tokens.value.whole_rows(1), loss.target.value
    kept = target.first_rows
    if ids is None or kept is None or kept.shape[1:] != target.shape[1:]:
        return
    labels = kept.ravel()
    graded = _graded(loss, labels)
    for is_time_first in (False, True):
        batch, length = tokens.shape[::-1] if is_time_first else tokens.shape
        steps, rest = divmod(target.size, batch)
        if rest or steps < _SHORTEST or not length - 2 <= steps <= length:
            continue
        if not is_time_first and (count := min(len(ids), len(graded) // steps)):
            cut = (part[: count * steps].reshape(count, steps) for part in (labels, graded))
            yield _Rows(ids[:count], *cut)
        elif is_time_first and ids.size == tokens.value.size and len(graded) == target.size:
            yield _Rows(ids.T, *(part.reshape(steps, batch).T for part in (labels, graded)))


def _graded(loss: SupervisedLoss, labels: Numbers) -> Numbers:
    """For the first labels, as far as it is known: does each send a gradient?"""
    graded = np.asarray(labels != loss.options.get("ignore_index", -100))
    size = loss.target.value.size
    if loss.options.get("weight") and (weights := loss.node.inputs[2].value.values) is not None:
        graded &= weights[labels.clip(0, len(weights) - 1)] != 0
    # A mask on the unreduced losses, however it is applied, shows only in the gradient.
    sent, scores = loss.node.gradient, loss.prediction.gradient
    if sent and sent.size == size:
        flags = None if sent.first_rows is None else sent.first_rows != 0
        is_leading = flags is not None and flags.shape[1:] == sent.shape[1:]
        flags = flags if is_leading else None
    elif loss.is_built_in:
        return graded
    else:
        rows = scores.whole_rows(loss.class_axis) if scores else None
        flags = None if rows is None else rows.any(1)
    count = 0 if flags is None else min(flags.size, graded.size)
    return graded[:0] if flags is None else graded[:count] & flags.ravel()[:count]


def _keeps_positions(lookup: Node, loss: SupervisedLoss, rows: _Rows) -> bool:
    sizes = {rows.ids.shape[1], rows.targets.shape[1]}
    sizes |= {loss.target.value.size, lookup.inputs[0].value.size}
    return loss.prediction in lookup.descendants(lambda node: not sizes.isdisjoint(node.shape))


def _attending_ahead(
    snapshot: Snapshot, lookup: Node, rows: _Rows, history: set[Node]
) -> Node | None:
    downstream = set(lookup.descendants())
    for attention in attention_in(snapshot):
        is_self = downstream.issuperset(attention.query_and_key)
        if attention.node in history and is_self and attention.length == rows.ids.shape[1]:
            sequence, position, sees = attention.later_keys(lookup.inputs[0].value.size)
            known = (sequence < len(rows.graded)) & (position < rows.graded.shape[1])
            sequence, position, sees = sequence[known], position[known], sees[known]
            graded = rows.graded[sequence, position]
            # The last pad token before a left-padded text is graded, and may see everything.
            asked, seeing = (np.unique(position[flags]).size for flags in (graded, graded & sees))
            if seeing > 1 and sees[graded].mean() > 0.2 and seeing > asked / 4:
                return attention.node
    return None


def _attention_mask(snapshot: Snapshot, lookup: Node, rows: _Rows) -> Numbers | None:
    calls = (c for c in model_calls(snapshot) if c.call.began <= lookup.event < c.event)
    mask = next((call.inputs.get("attention_mask") for call in calls), None)
    kept = mask.value.whole_rows(1) if mask and mask.shape == lookup.inputs[0].shape else None
    fits = kept is not None and kept[: len(rows.ids)].shape == rows.ids.shape
    return kept[: len(rows.ids)] != 0 if kept is not None and fits else None


def _graded_padding(rows: _Rows, mask: Numbers | None, lookup: Node) -> tuple[PaddingSign, int]:
    """How many graded positions have padding as input, by the best sign of it that there is."""
    steps = rows.targets.shape[1]
    if mask is not None and not mask.all():
        return "mask", int((rows.graded & ~mask[:, :steps]).sum())
    assert lookup.op
    stated = [*lookup.op.args[2:3], lookup.op.kwargs.get("padding_idx")][0]
    pad = stated if isinstance(stated, int) else _commonest(rows.ids[:, -1])
    trailing = (rows.ids == pad)[:, ::-1].cumprod(1)[:, ::-1].astype(bool)[:, :steps]
    repeated = trailing & (rows.targets == _commonest(rows.targets[:, -1]))
    is_uneven = trailing.sum(1).std() > 0.5
    count = int((rows.graded & repeated).sum()) if is_uneven else 0
    return "padding_idx" if isinstance(stated, int) else "repeats", count


def _commonest(values: Numbers) -> float:
    distinct, counts = np.unique(values, return_counts=True)
    return float(distinct[counts.argmax()])
