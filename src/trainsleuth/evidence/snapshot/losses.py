"""Each loss that grades a prediction against a target, however it is written.

One of torch's own says what it is. Any other is told by the gradient at the prediction: that of a
squared error is a multiple of `prediction - target`, that of a cross-entropy a multiple of
`softmax(prediction) - one_hot(target)`, and so on. The multiple has to be the same for each item
that is not masked, which sets these apart from a policy gradient.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from trainsleuth.evidence.snapshot.activations import activation_of, log_softmax, maker_of, sigmoid
from trainsleuth.evidence.snapshot.arrays import Array, Numbers
from trainsleuth.evidence.snapshot.graph import Node
from trainsleuth.evidence.snapshot.pairing import paired
from trainsleuth.evidence.snapshot.snapshot import Snapshot
from trainsleuth.recorder.schema import Value

CLASS_LOSSES = ("cross_entropy", "nll_loss")
BINARY_LOSSES = ("binary_cross_entropy", "binary_cross_entropy_with_logits")
REGRESSION_LOSSES = ("mse_loss", "l1_loss", "smooth_l1_loss", "huber_loss")
_BUILT_IN = (*CLASS_LOSSES, *BINARY_LOSSES, *REGRESSION_LOSSES, "kl_div")

_FEWEST_ITEMS = 4
_FLAT = 0.01
_MOST_NODES = 200
_MOST_TARGETS = 12


@dataclass(frozen=True, eq=False)
class SupervisedLoss:
    function: str
    """The name of torch's function that computes the same."""
    node: Node
    """The call of that function, or else where prediction and target first meet."""
    prediction: Node
    target: Node
    value: float
    """Of a large loss that is written by hand, an estimate from the elements that were kept."""
    reduction: str
    weight: float | None
    """The derivative, with respect to `value`, of what `backward` was called on."""
    backward: int | None
    """The event of that call, if there was one."""
    class_axis: int = 1
    graded: int | None = None
    """How many items get a gradient, where the labels do not say."""
    options: dict[str, Value] = field(default_factory=dict)
    """The keyword arguments of torch's function."""

    @property
    def is_built_in(self) -> bool:
        return self.node.kind == "loss"


def losses_of(snapshot: Snapshot) -> list[SupervisedLoss]:
    """In the order in which they were computed."""
    return snapshot.derived(_losses)


def trained_nodes(snapshot: Snapshot) -> set[Node]:
    """Everything that went into a value on which `backward` was called."""
    return snapshot.derived(_trained_nodes)


def _trained_nodes(snapshot: Snapshot) -> set[Node]:
    return {node for loss, _ in snapshot.graph.losses for node in loss.ancestors()}


def _losses(snapshot: Snapshot) -> list[SupervisedLoss]:
    graph = snapshot.graph
    found = [_built_in(n) for n in graph.nodes if n.function in _BUILT_IN and len(n.inputs) > 1]
    with np.errstate(all="ignore"):
        for root, _ in graph.losses:
            by_hand = list(_by_hand(root))
            # While all its margins are zero, a preference loss has the gradient of one
            # cross-entropy minus another.
            signs = {(loss.weight or 0) > 0 for loss in by_hand if loss.function in CLASS_LOSSES}
            found += [x for x in by_hand if len(signs) < 2 or x.function not in CLASS_LOSSES]
    distinct = {(loss.node, loss.prediction): loss for loss in found}
    return sorted(distinct.values(), key=lambda loss: loss.node.event)


def _built_in(node: Node) -> SupervisedLoss:
    assert node.op
    prediction, target = node.inputs[:2]
    # These are symmetric, and torchrl gives the target first.
    if node.function in REGRESSION_LOSSES and target.has_grad and not prediction.has_grad:
        prediction, target = target, prediction
    return SupervisedLoss(
        node.function,
        node,
        prediction,
        target,
        value=_mean(node.value),
        reduction=node.op.kwargs.get("reduction", "mean"),
        weight=_mean(node.gradient) if node.gradient and node.gradient.is_known else None,
        backward=node.backward,
        class_axis=min(1, len(prediction.shape) - 1),
        options=node.op.kwargs,
    )


def _mean(array: Array) -> float:
    """Unlike `Array.mean`, it is NaN if any value is."""
    with np.errstate(all="ignore"):
        return float(array.known.mean()) if array.has_nan or array.has_infinity else array.mean


def _by_hand(root: Node) -> Iterator[SupervisedLoss]:
    """Searches from what `backward` was called on, back to the last layers of weights."""
    reached = itertools.islice(root.ancestors(_is_after_model), _MOST_NODES)
    region = {node for node in reached if node.has_grad and node.kind != "parameter"}
    candidates = [n for n in region if n.backward and n.value.size >= _FEWEST_ITEMS]
    candidates.sort(key=lambda node: -node.value.number)
    explained: set[Node] = set()
    # A cross-entropy is also a negative log-likelihood of its log-softmax, so that comes last.
    for recognise in (_by_gradient, _likelihood):
        for prediction in candidates:
            pairs = () if prediction in explained else _targets_met(prediction, region)
            fits = (recognise(meeting, prediction, target) for meeting, target in pairs)
            if loss := next(filter(None, fits), None):
                explained.update(prediction.ancestors(_is_after_model))
                explained.update(prediction.descendants(region.__contains__))
                yield loss


def _is_after_model(node: Node) -> bool:
    return node.has_grad and node.kind not in ("layer", "module", "matmul", "loss")


def _targets_met(prediction: Node, region: set[Node]) -> Iterator[tuple[Node, Node]]:
    """Each operation that brings in values without gradient, with those or what they came from."""
    later = [node for node in prediction.descendants(region.__contains__) if node in region]
    pairs = (
        (meeting, target)
        for meeting in later[1:]
        for operand in meeting.inputs
        if not operand.has_grad and meeting.kind != "loss"
        for target in _with_origins(operand)
        if target.value.is_known and target.value.size >= _FEWEST_ITEMS
    )
    return itertools.islice(pairs, _MOST_TARGETS)


def _with_origins(operand: Node) -> list[Node]:
    """The labels behind a one-hot table come first."""
    # In `-targets * log_softmax(scores)`, the minus sign belongs to the loss.
    if len(operand.inputs) == 1 and operand.value.high <= 0 <= operand.inputs[0].value.low:
        operand = operand.inputs[0]
    origins = itertools.islice(operand.ancestors(_encodes), 6) if _encodes(operand) else ()
    labels = [n for n in origins if n.value.is_integer and n.value.size < operand.value.size]
    return [*labels[:1], operand]


def _encodes(node: Node) -> bool:
    return node.kind == "move" or node.function in ("one_hot", "scatter", "eq")


def _by_gradient(meeting: Node, prediction: Node, target: Node) -> SupervisedLoss | None:
    gradient = prediction.gradient
    assert gradient
    if target.value.size == prediction.value.size:
        scores, wanted, sent = paired(prediction.value, target.value, gradient)
        for function, slopes, values in _elementwise_losses(meeting, scores, wanted, sent):
            # While a PPO log-ratio is 0, multiplying by the advantage has a regression's gradient.
            if function in REGRESSION_LOSSES and meeting.kind == "product":
                continue
            if fit := _fit(sent[:, None], slopes[:, None], prediction):
                return _loss(function, meeting, prediction, target, values, fit, target.value.size)
    for axis, scores, sent, wanted in _class_layouts(prediction, target):
        logs = log_softmax(scores)
        if _are_shares(wanted) and (fit := _fit(sent, np.exp(logs) - wanted, prediction)):
            values = -np.where(wanted > 0, wanted * logs, 0).sum(1)
            items = prediction.value.size // prediction.shape[axis]
            return _loss("cross_entropy", meeting, prediction, target, values, fit, items, axis)
    return None


def _likelihood(meeting: Node, prediction: Node, target: Node) -> SupervisedLoss | None:
    """The target's entry of a softmax or a log-softmax. Of raw scores, it may be anything."""
    if activation_of(maker_of(prediction)) not in ("softmax", "log_softmax"):
        return None
    for axis, scores, sent, wanted in _class_layouts(prediction, target):
        if _are_shares(wanted) and (fit := _fit(sent, -wanted, prediction)):
            values = -np.where(wanted > 0, wanted * scores, 0).sum(1)
            items = prediction.value.size // prediction.shape[axis]
            return _loss("nll_loss", meeting, prediction, target, values, fit, items, axis)
    # Of a large table no whole row is kept, but the entries that are picked from it are few.
    items, sent_back = target.value.size, meeting.gradient
    table = meeting.inputs[0]
    # The minus sign may come before the pick, as in the label smoothing of transformers.
    is_negated = table.kind == "sum" and (table.inputs, table.form.weights) == ([prediction], [-1])
    is_pick = meeting.kind == "pick" and (table is prediction or is_negated)
    is_by_label = target is meeting.inputs[-1] and meeting.value.size == items
    is_by_row = items * prediction.shape[-1] == prediction.value.size
    if is_pick and is_by_label and is_by_row and sent_back:
        sign = -1 if is_negated else 1
        picked, sent = (sign * values for values in paired(meeting.value, sent_back))
        if fit := _fit(sent[:, None], -np.ones((len(sent), 1)), meeting):
            return _loss("nll_loss", meeting, prediction, target, -picked, fit, items, -1)
    return None


def _are_shares(targets: Numbers) -> bool:
    """A row of targets adds up to 1, or to 0 where it is masked. Advantages and masks do not."""
    totals = targets.sum(1)
    return bool((targets >= 0).all() and (np.isclose(totals, 1, atol=0.01) | (totals == 0)).all())


def _elementwise_losses(
    meeting: Node, scores: Numbers, wanted: Numbers, sent: Numbers
) -> Iterator[tuple[str, Numbers, Numbers]]:
    """Each loss that is possible, with its slope and its value at each element."""
    if not (scores.shape == wanted.shape == sent.shape and (graded := sent != 0).any()):
        return
    error, clipped = scores - wanted, np.clip(scores - wanted, -1, 1)
    of_logits = np.logaddexp(0, scores) - scores * wanted
    of_probabilities = -wanted * np.log(scores) - (1 - wanted) * np.log1p(-scores)
    takes_size = any(node.function == "abs" for node in meeting.descendants())
    for function, slopes, values in (
        ("mse_loss", 2 * error, error**2),
        ("binary_cross_entropy_with_logits", sigmoid(scores) - wanted, of_logits),
        ("binary_cross_entropy", error / (scores * (1 - scores)), of_probabilities),
        ("l1_loss", np.sign(error), np.abs(error)),
        ("smooth_l1_loss", clipped, clipped * (error - clipped / 2)),
    ):
        # The gradient of a plain mean has one size throughout, and that of a weighted mean is a
        # multiple of the weights. Far from its target, any of these losses comes close to that.
        sizes = np.abs(slopes[graded])
        is_flat = sizes.std() < _FLAT * sizes.mean()
        misfits = [_misfit(sent[graded], guess[graded])[1] for guess in (wanted, slopes)]
        is_weighted = meeting.kind == "product" and misfits[0] < _FLAT
        is_telling = not (is_flat or is_weighted or misfits[0] < misfits[1])
        if np.isfinite(values).all() and (takes_size if function == "l1_loss" else is_telling):
            yield function, slopes, values


def _class_layouts(
    prediction: Node, target: Node
) -> Iterator[tuple[int, Numbers, Numbers, Numbers]]:
    """Each axis that may hold the classes, with rows of scores, gradients and target shares."""
    assert prediction.gradient
    shape = prediction.shape
    for axis in dict.fromkeys((len(shape) - 1, 1)) if len(shape) > 1 else ():
        scores, sent = (a.whole_rows(axis) for a in (prediction.value, prediction.gradient))
        wanted: Numbers | None = None
        if scores is None or sent is None or shape[axis] < 2:
            continue
        if target.shape == shape:
            wanted = target.value.whole_rows(axis)
        elif target.value.is_integer and target.value.size * shape[axis] == prediction.value.size:
            labels = target.value.values
            rows = None if labels is None else labels.reshape(-1, 1)[: len(scores)]
            wanted = None if rows is None else (rows == np.arange(shape[axis])).astype(float)
        if wanted is not None:
            count = min(len(scores), len(sent), len(wanted))
            yield axis, scores[:count], sent[:count], wanted[:count]


def _fit(sent: Numbers, slopes: Numbers, at: Node) -> tuple[float, Numbers] | None:
    """If each row of the gradient is one multiple of its slopes or zero: that, and which are."""
    if sent.shape != slopes.shape:
        return None
    graded = np.asarray(sent.any(1))
    found, expected = sent[graded], slopes[graded]
    if len(found) < 2 or found.size < _FEWEST_ITEMS:
        return None
    factor, misfit = _misfit(found, expected)
    return (factor, graded | ~slopes.any(1)) if misfit <= at.value.rounding else None


def _misfit(found: Numbers, expected: Numbers) -> tuple[float, float]:
    """The best factor between the two, and the relative error that it leaves."""
    factor = float((found * expected).sum() / (expected**2).sum())
    return factor, float(np.linalg.norm(found - factor * expected) / np.linalg.norm(found))


def _loss(
    function: str,
    meeting: Node,
    prediction: Node,
    target: Node,
    values: Numbers,
    fit: tuple[float, Numbers],
    items: int,
    class_axis: int = 1,
) -> SupervisedLoss:
    """It counts as a sum: a gradient cannot tell dividing by a count from any other factor."""
    factor, graded = fit
    count = round(items * float(graded.mean()))
    total = count * float(values[graded].mean())
    return SupervisedLoss(
        function,
        meeting,
        prediction,
        target,
        value=total,
        reduction="sum",
        weight=factor,
        backward=prediction.backward,
        class_axis=class_axis,
        graded=count,
    )
