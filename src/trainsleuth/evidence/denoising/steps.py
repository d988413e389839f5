"""One step of a sampler: next input = keep * input + pull * output + fresh noise."""

from dataclasses import dataclass

import numpy as np

from trainsleuth.evidence.denoising.calls import Use, draws_in
from trainsleuth.evidence.snapshot import Node, Site


@dataclass(eq=False)
class Visit:
    """The calls on one input at one time. Guidance makes two."""

    state: Node
    time: float
    uses: list[Use]

    @property
    def outputs(self) -> list[Node]:
        return [output for use in self.uses for output in use.outputs]

    def is_at(self, state: Node, time: float) -> bool:
        return self.time == time and np.array_equal(self.state.value.sample, state.value.sample)


@dataclass(frozen=True)
class Update:
    keep: float
    pull: float
    fresh: float = 0
    """The size of the noise that is added."""
    draws: tuple[Node, ...] = ()

    def __str__(self) -> str:
        fresh = f" + {self.fresh:.4g} fresh noise" * bool(self.fresh)
        sign = "-" if self.pull < 0 else "+"
        return f"{self.keep:.4g} input {sign} {abs(self.pull):.4g} output{fresh}"


@dataclass(frozen=True, eq=False)
class Step:
    start: Visit
    end: Visit
    update: Update
    clamps: list[tuple[Node, Update]]
    """Each clamp on the way, with what it is given."""

    @property
    def site(self) -> Site | None:
        """The last line before the next input that computed with the output."""
        outputs = set(self.start.outputs)
        later = {n for output in outputs for n in output.descendants()}
        made = self.end.state.ancestors(lambda node: node not in outputs)
        meetings = (
            node
            for node in made
            if node.kind == "sum" and len(node.inputs) > 1 and node in later
            if not any(
                n.event > self.start.uses[0].event and is_fresh_noise(n) for n in node.inputs
            )
        )
        return next((node.site for node in meetings), self.start.uses[0].site)


def is_fresh_noise(node: Node) -> bool:
    """It may be scaled element by element, as a learned variance does."""
    while node.kind in ("sum", "move") and len(node.inputs) == 1:
        node = node.inputs[0]
    return any(map(draws_in, node.inputs if node.kind == "product" else [node]))
