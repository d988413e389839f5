"""Facts about which inputs can reach which outputs."""

from collections.abc import Iterator
from typing import Self

from pydantic import BaseModel

from trainsleuth.evidence.run.core import Fact, Site
from trainsleuth.evidence.run.losses import Shape
from trainsleuth.evidence.snapshot import Snapshot
from trainsleuth.recorder.schema import Call


class Leak(BaseModel):
    shift: float
    """How far an output that should have stayed moved, relative to its size."""
    first_at: Site | None
    first_in: str | None
    """The first operation whose result moved."""


class Mixing(Leak):
    input_shape: Shape
    output_shape: Shape
    output_is_constant: bool
    is_surely_batch: bool
    """A loader's batch size, or the layout of the targets, shows that axis 0 is the batch."""
    time_major_layer: str | None
    time_major_at: Site | None


class Foresight(Leak):
    position: int


class InformationFlow(Fact):
    kind = "information-flow"
    name: str
    site: Site | None
    skipped: str | None = None
    mixing: Mixing | None = None
    foresight: Foresight | None = None


class SequenceLayer(Fact):
    """A call, with gradient, of one of torch's recurrent or attention layers."""

    kind = "sequence-layer"
    name: str
    made_at: Site | None
    site: Site | None
    batch_first: bool
    shape: Shape

    @classmethod
    def found_in(cls, snapshot: Snapshot) -> Iterator[Self]:
        for call in snapshot.of_kind(Call):
            if call.batch_first is None or call.defined_in != "torch" or not call.grad_enabled:
                continue
            given = [*snapshot.arrays_in([call.args, {"entries": call.kwargs}]).values()]
            made = [*snapshot.graph.nodes_in(call.output).values()]
            if call.has_weights and given and made and len(given[0].shape) == 3:
                yield cls(
                    step=snapshot.step,
                    name=call.name,
                    made_at=Site(*call.made_at) if call.made_at else None,
                    site=made[0].site,
                    batch_first=call.batch_first,
                    shape=given[0].shape,
                )
