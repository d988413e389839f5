"""Steps of preference training: half of the rows are pushed up, and their partners down."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from trainsleuth.evidence.run.core import Process
from trainsleuth.evidence.run.lm.rounds import online_places
from trainsleuth.evidence.run.lm.rows import Row, Scoring, scorings

Pairs = list[tuple[Row, Row]]


@dataclass(eq=False)
class Comparison:
    step: int
    pairs: Pairs
    """The row that is raised comes first."""
    graded: list[Scoring]
    ungraded: list[Scoring]
    """Passes over the same rows with no gradient: the reference's."""


def loss_weight(row: Row) -> float:
    """How hard the loss raises the row: a reward model's score, or each graded token."""
    fact = row.source
    if fact.scores is not None:
        return fact.weights[row.index][0] * fact.scale if fact.weights else 0.0
    return float(np.median(row.weights[row.graded])) if row.graded.any() else 0.0


def comparisons(process: Process) -> list[Comparison]:
    online = process.derived(online_places)
    offline = [scoring for scoring in process.derived(scorings) if scoring.place not in online]
    found = []
    for step, group in itertools.groupby(offline, lambda scoring: scoring.fact.step):
        passes = list(group)
        graded = [scoring for scoring in passes if scoring.is_graded]
        if pairs := next(filter(None, map(_oriented, _layouts(graded))), None):
            texts = {row.text for pair in pairs for row in pair}
            ungraded = [
                scoring
                for scoring in passes
                if not scoring.is_graded and scoring.fact.logprobs and _among(scoring, texts)
            ]
            found.append(Comparison(step, pairs, graded, ungraded))
    return found


def _among(scoring: Scoring, texts: set[tuple[int, ...]]) -> bool:
    """A graded row may know one token more, as its last target."""
    known = texts | {text[:-1] for text in texts}
    return all(row.text in known for row in scoring.rows)


def _layouts(graded: list[Scoring]) -> Iterator[Pairs]:
    """Two halves of one batch, alternate rows of one batch, or two batches."""
    batches = [scoring.rows for scoring in graded]
    if batches and not any(len(rows) % 2 for rows in batches):
        halves = ((rows[: len(rows) // 2], rows[len(rows) // 2 :]) for rows in batches)
        yield [pair for a, b in halves for pair in zip(a, b, strict=True)]
        yield [pair for rows in batches for pair in zip(rows[::2], rows[1::2], strict=True)]
    sides = list(zip(batches[::2], batches[1::2], strict=False))
    if sides and all(len(a) == len(b) for a, b in sides):
        yield [pair for a, b in sides for pair in zip(a, b, strict=True)]


def _oriented(pairs: Pairs) -> Pairs | None:
    firsts, seconds = (np.array([loss_weight(pair[side]) for pair in pairs]) for side in (0, 1))
    if not (firsts.any() or seconds.any()):
        same = sum(a.text == b.text for a, b in pairs)
        is_varied = len({a.text for a, _ in pairs}) > 1
        return pairs if is_varied and same > len(pairs) / 2 else None
    if not (firsts.any() and seconds.any()):
        return None
    if (firsts >= 0).all() and (seconds <= 0).all():
        oriented = pairs
    elif (firsts <= 0).all() and (seconds >= 0).all():
        oriented = [(b, a) for a, b in pairs]
    else:
        return None
    # A classifier's batch may be sorted by label. Only a pairwise loss balances each pair.
    is_classifier = pairs[0][0].source.scores is not None and not np.allclose(firsts, -seconds, 0.2)
    return None if is_classifier else oriented
