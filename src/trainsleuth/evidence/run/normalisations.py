"""Where training's targets were normalised: an array that is another, shifted and scaled."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from trainsleuth.evidence.denoising.training import noisings_in
from trainsleuth.evidence.run.core import Process
from trainsleuth.evidence.snapshot import Array, Site, Snapshot
from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.evidence.snapshot.losses import REGRESSION_LOSSES, losses_of
from trainsleuth.evidence.snapshot.pairing import paired, paired_positions
from trainsleuth.recorder.schema import Line

_FEWEST_ROWS = 4
_FEWEST_MATCHES = 8
_WIDEST = 64
_MOST_ARRAYS = 8


@dataclass(frozen=True, eq=False)
class Normalisation:
    """raw = normalised * scale + shift, with one scale and one shift for each column."""

    site: Site | None
    raw: Numbers
    normalised: Numbers
    """Each has a row for each of: the least, the greatest and the deviation."""
    scale: Numbers
    shift: Numbers


def target_normalisations(process: Process) -> list[Normalisation]:
    """Those whose results were met again as targets, or as the data that a denoiser learned."""
    losses = (x for x in process.recognised(losses_of) if x.function in REGRESSION_LOSSES)
    learned = [loss.target.value.known for loss in losses if loss.backward]
    learned += [step.clean for step in process.recognised(noisings_in)]
    known = np.unique(np.concatenate([*learned, np.empty(0)]).astype(np.float32))
    known = known[known != np.round(known, 2)]  # Round numbers turn up anywhere.
    found = []
    for site, raw, result in process.recognised(_pairs) if len(known) else ():
        kept = (result.known, np.ravel(result.first_rows if result.first_rows is not None else []))
        met = np.intersect1d(np.concatenate(kept).astype(np.float32), known)
        if len(met) >= _FEWEST_MATCHES and (fit := _fitted(site, raw, result)):
            found.append(fit)
    return found


def _pairs(snapshot: Snapshot) -> list[tuple[Site | None, Array, Array]]:
    pairs = dict.fromkeys(_made_from(snapshot))
    return [
        (site, raw, result)
        for site, raw, result in pairs
        if raw.shape == result.shape and len(raw.shape) > 1 and raw is not result
        if raw.is_float and result.is_float and raw.is_known and result.is_known
        if raw.shape[-1] <= _WIDEST and not (raw.requires_grad or result.requires_grad)
    ]


def _made_from(snapshot: Snapshot) -> Iterator[tuple[Site | None, Array, Array]]:
    """By statement, which covers numpy and the set-up, and by operation, which covers libraries."""
    for line in snapshot.of_kind(Line):
        sides = (snapshot.arrays_in({"entries": part}) for part in (line.read, line.written))
        for raw, result in itertools.product(*(list(s.values())[:_MOST_ARRAYS] for s in sides)):
            yield Site(line.path, line.line), raw, result
    for node in snapshot.graph.nodes:
        if node.kind in ("sum", "product") and not node.is_learned:
            earlier = node.ancestors(lambda n: n.kind in ("sum", "product", "move"))
            for origin in itertools.islice(earlier, 2 * _MOST_ARRAYS):
                yield node.site, origin.value, node.value


def _fitted(site: Site | None, raw: Array, result: Array) -> Normalisation | None:
    before, after = paired(raw, result)
    width = raw.shape[-1]
    columns = paired_positions(raw, result) % width
    rows = []
    for column in range(width):
        x, z = before[columns == column], after[columns == column]
        if len(x) < _FEWEST_ROWS or not np.isfinite([x, z]).all():
            return None
        scale = (x - x.mean()) @ (z - z.mean()) / len(z) / z.var() if z.var() else 1.0
        shift = x.mean() - scale * z.mean()
        if scale <= 0 or np.abs(z * scale + shift - x).max() > 1e-3 * x.std() + 1e-5 * abs(shift):
            return None
        rows.append([x.min(), x.max(), x.std(), z.min(), z.max(), z.std(), scale, shift])
    table = np.array(rows).T
    is_identity = np.allclose(table[6], 1, atol=1e-3) and np.allclose(table[7], 0, atol=1e-3)
    return None if is_identity else Normalisation(site, table[:3], table[3:6], *table[6:])
