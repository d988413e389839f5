"""Facts about the loss and what it was given."""

from collections import defaultdict
from typing import Literal

from pydantic import BaseModel

from trainsleuth.evidence.run.core import Fact, Process, Site

Shape = tuple[int, ...]


class Stacked(Fact):
    stack: list[Site]

    @property
    def site(self) -> Site | None:
        return self.stack[0] if self.stack else None


class Summary(BaseModel):
    low: float
    high: float
    mean: float
    spread: float


class LossCall(Stacked):
    """One call of one of torch's own loss functions."""

    kind = "loss-call"
    function: str
    shape: Shape
    target_shape: Shape
    reduction: str
    value: float
    count: int
    """How many items it graded."""
    with_gradient: bool
    made_by: str | None
    made_at: Site | None
    """The operation that computed its input."""
    target_is_data: bool
    scores: Summary
    targets: Summary
    weighted: bool = False
    log_target: bool = False
    log_total: float | None = None
    """The typical distance from 0 of the input's logsumexp over the class axis."""
    only_label: float | None = None
    class_weights: list[float] = []
    class_shares: list[float] = []
    weighted_at: Site | None = None
    """Where a loss with class weights was set up."""
    from_unit_vectors: bool = False
    diagonal_wins: bool = False
    """Each row's highest score is its own, and its target is another."""
    weight: float | None = None
    """The derivative of what backward was called on, with respect to it."""
    backward: int | None = None

    @property
    def mean_value(self) -> float:
        return self.value / max(self.count, 1) if self.reduction == "sum" else self.value


class TargetPair(Fact):
    """The two columns of a regression whose errors most nearly cancel. Shares are of one batch."""

    kind = "target-pair"
    site: Site | None
    mirrored_at: Site | None
    columns: tuple[int, int]
    agreement: float
    reversed: float
    close: float
    tied: float
    """The share of rows whose two targets are exactly the usual gap apart."""
    predicted_gap: float
    best_error: float
    """The unexplained share of the variance, in the column that is learned best."""


class Pairs(Fact):
    """Pairs of embeddings in one of the first steps."""

    kind = "pairs"
    site: Site | None
    distances: list[float]
    pulls: list[float]
    """1 where the loss draws the pair together, -1 where it drives it apart, and otherwise 0."""


class LabelRange(Fact):
    kind = "label-range"
    site: Site | None
    classes: int
    low: int
    high: int


class GivenProbabilities(Fact):
    kind = "given-probabilities"
    site: Site | None
    lowest: float


class SquashedTwice(Fact):
    kind = "squashed-twice"
    first: str
    first_site: Site | None
    second: str
    second_site: Site | None
    shape: Shape


class SoftmaxAxis(Fact):
    kind = "softmax-axis"
    function: str
    site: Site | None
    shape: Shape
    axis: int
    read_by: str
    read_at: Site | None


class Broadcast(Fact):
    kind = "broadcast"
    role: Literal["loss", "metric"]
    operation: str
    site: Site | None
    stack: list[Site]
    """Where its operands were made."""
    left: Shape
    right: Shape
    result: Shape
    built_in_loss: str | None
    axis_added_here: bool


class TokenTargets(Stacked):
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
    padding_sign: Literal["mask", "padding_idx", "repeats"]
    graded_padding: int


class Loss(Fact):
    """The mean of what backward was called on at one line, since the last such fact.

    A gradient scaler's factor is divided out.
    """

    kind = "loss"
    site: Site | None
    value: float
    scaled: bool


class KeptGraphs(Fact):
    kind = "kept-graphs"
    site: Site | None
    count: int
    since: int


class NonFinite(Fact):
    kind = "non-finite"
    origin: Literal["forward", "backward", "data", "weights", "upstream"]
    operation: str
    site: Site | None
    detail: str = ""


def training_losses(process: Process) -> dict[tuple[str, tuple[Site, ...]], list[LossCall]]:
    """The calls that fed a backward pass, by function and place."""
    calls = defaultdict(list)
    for call in process.facts(LossCall):
        if call.backward is not None:
            calls[call.function, tuple(call.stack)].append(call)
    return dict(calls)
