"""Facts about softmax and its kin on the way to the loss."""

from collections.abc import Iterator
from typing import Self

from trainsleuth.evidence.run.core import Fact, Site
from trainsleuth.evidence.run.losses import Shape
from trainsleuth.evidence.snapshot import Snapshot
from trainsleuth.evidence.snapshot.losses import trained_nodes
from trainsleuth.evidence.snapshot.softmaxes import class_reader, logits_uses, trained_softmaxes


class SquashedTwice(Fact):
    """A function that takes logits was given the result of an activation."""

    kind = "squashed-twice"
    first: str
    first_site: Site | None
    second: str
    second_site: Site | None
    shape: Shape

    @classmethod
    def found_in(cls, snapshot: Snapshot) -> Iterator[Self]:
        for use in logits_uses(snapshot):
            if activation := use.activation:
                yield cls(
                    step=use.reader.step,
                    first=activation,
                    first_site=use.maker.defining_site,
                    second=use.function,
                    second_site=use.reader.site,
                    shape=use.maker.shape,
                )


class SoftmaxAxis(Fact):
    """A softmax over the first axis, or over one of size 1, was read as class probabilities."""

    kind = "softmax-axis"
    function: str
    site: Site | None
    shape: Shape
    axis: int
    read_by: str
    read_at: Site | None

    @classmethod
    def found_in(cls, snapshot: Snapshot) -> Iterator[Self]:
        for softmax in snapshot.derived(trained_softmaxes):
            node, axis = softmax.node, softmax.axis
            is_odd = len(node.shape) > 1 and (axis == 0 or node.shape[axis] == 1)
            reader = class_reader(node) if is_odd else None
            if reader and reader in trained_nodes(snapshot):
                yield cls(
                    step=node.step,
                    function=softmax.function,
                    site=node.defining_site,
                    shape=node.shape,
                    axis=axis,
                    read_by=reader.function,
                    read_at=reader.site,
                )
