"""Pairs of things that a loss compares: two embeddings, or two columns of a target."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from trainsleuth.evidence.run.core import Fact, Site
from trainsleuth.evidence.snapshot import Array, Node, Snapshot
from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.evidence.snapshot.axes import upstream
from trainsleuth.evidence.snapshot.losses import REGRESSION_LOSSES, losses_of

_MIRRORING = ("flip", "fliplr", "flipud")
_COLUMNS = range(3, 300)
_FEWEST_ROWS = 16
# Mining picks far partners and near rivals on purpose.
_MINING = ("topk", "argmax", "argmin", "max", "min", "sort", "argsort", "nonzero")
_FEWEST_PAIRS, _MOST_PAIRS = 8, 256


class TargetPair(Fact):
    """The two columns of a regression whose errors most nearly cancel. Shares are of one batch."""

    kind = "target-pair"
    site: Site | None
    mirrored_at: Site | None
    columns: tuple[int, int]
    agreement: float
    """The correlation of their errors."""
    reversed: float
    """The share of rows in which the first target is the greater."""
    close: float
    tied: float
    """The share of rows whose two targets are exactly the usual gap apart."""
    predicted_gap: float
    best_error: float
    """The unexplained share of the variance, in the column that is learned best."""

    @classmethod
    def found_in(cls, snapshot: Snapshot) -> Iterator[Self]:
        for loss in losses_of(snapshot):
            if loss.function not in REGRESSION_LOSSES or not loss.backward:
                continue
            predicted, wanted = (_by_sample(n.value) for n in (loss.prediction, loss.target))
            rows = min(len(predicted), len(wanted))
            is_table = predicted.shape[1] == wanted.shape[1] and wanted.shape[1] in _COLUMNS
            if is_table and rows >= _FEWEST_ROWS:
                mirrors = (n.site for n in loss.node.ancestors() if n.function in _MIRRORING)
                with np.errstate(all="ignore"):
                    measured = _most_opposed(predicted[:rows], wanted[:rows])
                where = {"site": loss.node.site, "mirrored_at": next(mirrors, None)}
                yield cls.model_validate({"step": loss.node.step, **where, **measured})


def _by_sample(array: Array) -> Numbers:
    """A row for each sample that was kept whole."""
    if array.values is not None and len(array.shape) > 1:
        return array.values.reshape(array.shape[0], -1).astype(float)
    rows = array.whole_rows(1) if len(array.shape) == 2 else None
    return np.empty((0, 0)) if rows is None else rows


def _most_opposed(predicted: Numbers, wanted: Numbers) -> dict[str, object]:
    errors = predicted - wanted
    correlations = np.nan_to_num(np.corrcoef(errors.T))
    columns = sorted(divmod(int(correlations.argmin()), errors.shape[1]))
    apart, predicted_apart = (np.diff(part[:, columns]).ravel() for part in (wanted, predicted))
    gap = np.quantile(np.abs(apart), 0.5, method="lower")
    return {
        "columns": columns,
        "agreement": correlations.min(),
        "reversed": (apart < 0).mean(),
        "close": (np.abs(apart) < gap / 4).mean(),
        "tied": (np.abs(apart) == gap).mean(),
        "predicted_gap": np.median(np.abs(predicted_apart)) / gap,
        "best_error": np.nan_to_num(errors.var(0) / wanted.var(0), nan=1).min(),
    }


class EmbeddingPairs(Fact):
    """Pairs of embeddings that a loss draws together or drives apart."""

    kind = "pairs"
    site: Site | None
    distances: list[float]
    pulls: list[float]
    """1 where the loss draws the pair together, -1 where it drives it apart, and otherwise 0."""

    @classmethod
    def found_in(cls, snapshot: Snapshot) -> Iterator[Self]:
        for node in snapshot.graph.nodes:
            if node.has_grad and (pairs := _labelled_by_cosine(node) or _distances(node)):
                distances, pulls = (part[:_MOST_PAIRS] for part in pairs)
                yield cls(
                    step=node.step,
                    site=node.site,
                    distances=distances.tolist(),
                    pulls=np.sign(pulls).tolist(),
                )


def _labelled_by_cosine(node: Node) -> tuple[Numbers, Numbers] | None:
    if node.function != "cosine_embedding_loss" or len(node.inputs[0].shape) != 2:
        return None
    left, right = (side.value.whole_rows(1) for side in node.inputs[:2])
    labels = node.inputs[2].value.values
    if left is None or right is None or labels is None:
        return None
    count = min(len(left), len(right))
    left, right = left[:count], right[:count]
    lengths = np.linalg.norm(left, axis=1) * np.linalg.norm(right, axis=1)
    return -(left * right).sum(1) / lengths.clip(1e-12), np.resize(labels, count)


def _distances(node: Node) -> tuple[Numbers, Numbers] | None:
    """One for each row of two embeddings, with the loss's derivative by it."""
    values, pulls = node.value.values, node.gradient.values if node.gradient else None
    if values is None or pulls is None or values.size < _FEWEST_PAIRS:
        return None
    if not (_is_between_rows(node) and _is_graded_by_label(node)):
        return None
    sign = -1 if node.function == "cosine_similarity" else 1
    return sign * values.ravel(), sign * pulls.ravel()


def _is_between_rows(node: Node) -> bool:
    meeting = node
    if node.kind == "reduce" and node.function in ("sum", "norm"):
        meeting = upstream(node.inputs[0], _drops_sign)
        if not _is_difference(meeting):
            return False
    elif node.function not in ("pairwise_distance", "cosine_similarity"):
        return False
    shapes = [side.shape for side in meeting.inputs if side.has_grad]
    return len(shapes) == 2 and len(shapes[0]) == 2 and shapes[0] == shapes[1]


def _drops_sign(node: Node) -> bool:
    return node.function == "abs" or (node.kind == "product" and len(node.inputs) == 1)


def _is_difference(node: Node) -> bool:
    weights = node.form.weights
    if node.kind != "sum" or len(weights) != 2:
        return False
    is_negated = [n.kind == "sum" and n.form.weights == [-1] for n in node.inputs]
    return (weights[0] * weights[1] < 0) != (is_negated[0] != is_negated[1])


def _is_graded_by_label(distances: Node) -> bool:
    """Under a learned head, a score to match or mining, the gradient's sign is not the label."""
    after = list(distances.descendants())[1:]
    is_matched = any(n.function in REGRESSION_LOSSES or _is_difference(n) for n in after)
    has_head = any(parent.kind == "parameter" for node in after for parent in node.inputs)
    before = distances.ancestors(lambda node: node.kind not in ("layer", "module"))
    return not (is_matched or has_head or any(node.function in _MINING for node in before))
