"""Finds the part in which a column has lost its detail: stuck, missing, clipped or rounded."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from trainsleuth.evidence.data.corpus import Array, Column, some
from trainsleuth.evidence.data.parts import OddPart, Partition

Loss = Literal["missing", "stuck", "clipped", "rounded"]

_ROWS_A_PART = 300
_FEWEST_ROWS = 30
_MOST_COLUMNS = 200
_AFFECTED: dict[Loss, float] = {"missing": 0.9, "stuck": 0.9, "clipped": 0.15, "rounded": 0.99}
_UNAFFECTED = 0.1
_COARSE = 1.5
"""Whole numbers lose little of a column whose deviation is larger than this."""


@dataclass(frozen=True)
class LostDetail:
    part: OddPart
    column: Column
    loss: Loss
    share: float
    value: float
    usual: tuple[float, float]
    """From 5% to 95% of the rest."""


def find_lost_detail(partition: Partition) -> Iterator[LostDetail]:
    corpus = partition.corpus
    parts = np.flatnonzero([len(rows) >= _FEWEST_ROWS for rows in partition.members])
    rows = [some(partition.members[part], _ROWS_A_PART) for part in parts]
    for column in corpus.columns[:_MOST_COLUMNS] if len(parts) > 1 else ():
        values = column.of(corpus.fields)
        if values.ndim > 1:
            continue
        samples = [values[chosen].astype(float) for chosen in rows]
        shares = [_shares(sample) for sample in samples]
        for loss, least in _AFFECTED.items():
            share = np.array([of_part[loss] for of_part in shares])
            odd = share >= least
            # A stretch of rows may begin and end inside a part. A dry season comes and goes.
            between = (~odd & (share > min(_UNAFFECTED, least / 3))).sum()
            if not 0 < odd.mean() <= 0.5 or between > 2 * (partition.by == "range"):
                continue
            ours, theirs = (
                np.concatenate([samples[i] for i in np.flatnonzero(side)]) for side in (odd, ~odd)
            )
            theirs = theirs[np.isfinite(theirs)]
            if len(theirs) and _is_loss(loss, ours, theirs):
                part = OddPart(partition, np.isin(np.arange(partition.count), parts[odd]))
                low, high = np.quantile(theirs, [0.05, 0.95])
                yield LostDetail(
                    part, column, loss, share[odd].mean(), _commonest(ours), (low, high)
                )
                break


def _shares(values: Array) -> dict[Loss, float]:
    known = values[np.isfinite(values)]
    if len(known) == 0:
        return {"missing": 1, "stuck": 0, "clipped": 0, "rounded": 0}
    counts = np.unique(known, return_counts=True)[1] / len(values)
    return {
        "missing": 1 - len(known) / len(values),
        "stuck": counts.max(),
        "clipped": max(counts[0], counts[-1]),
        "rounded": float((known % 1 == 0).mean()),
    }


def _commonest(values: Array) -> float:
    distinct, counts = np.unique(values, return_counts=True)
    return float(distinct[counts.argmax()])


def _is_loss(loss: Loss, ours: Array, theirs: Array) -> bool:
    if loss == "rounded":
        return bool(theirs.std() < _COARSE)
    if loss == "clipped":  # The rest must go on where the part stops.
        edge = _commonest(ours)
        beyond = theirs > edge if edge >= np.nanmax(ours) else theirs < edge
        return bool(beyond.mean() > _UNAFFECTED and not np.nanmin(ours) < edge < np.nanmax(ours))
    return True
