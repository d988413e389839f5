"""Facts about the loss and what it was given."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import BaseModel

from trainsleuth.evidence.run.core import Fact, Outline, Site
from trainsleuth.evidence.run.repeats import BatchIdentity, name_samples
from trainsleuth.evidence.snapshot import Snapshot
from trainsleuth.evidence.snapshot.broadcasts import operands, pair_tables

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


class Broadcast(Fact):
    """Two tensors with one value for each sample gave a table of pairs, which was averaged."""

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

    @classmethod
    def found_in(cls, snapshot: Snapshot) -> Iterator[Self]:
        for table in pair_tables(snapshot):
            node, (left, right) = table.node, operands(table.node)
            yield cls(
                step=node.step,
                role=table.role,
                operation=node.op.name if node.op else node.function,
                site=node.site,
                stack=[site for operand in (left, right) if (site := operand.site)],
                left=left.shape,
                right=right.shape,
                result=table.shape,
                built_in_loss=table.built_in_loss,
                axis_added_here=table.axis_added_here,
            )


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
    operands: list[Outline] = []
    rows: list[int] = []
    length: int = 0
    """Of the tensor that `rows` are rows of."""
    batch: BatchIdentity | None = None
    steep: list[Site | None] = []
    """The lines of operations whose slope can be infinite."""

    @property
    def samples(self) -> str | None:
        return name_samples(self.batch, self.rows, self.length)
