"""The calls that may be a denoiser's, with their arguments, and the noise among those."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from trainsleuth.evidence.snapshot import Array, Node, Site, Snapshot
from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.evidence.snapshot.linear import per_row
from trainsleuth.recorder import schema
from trainsleuth.recorder.operations import JOINS
from trainsleuth.recorder.schema import Call
from trainsleuth.recorder.walk import breadth_first

Distribution = Literal["normal", "uniform"]

_DEEPEST = 2
"""A denoiser may lie inside a module that returns the loss, and that inside a policy."""
_FEWEST_VALUES = 32
_DRAWS: dict[str, Distribution] = {
    "randn": "normal",
    "randn_like": "normal",
    "normal": "normal",
    "rand": "uniform",
    "rand_like": "uniform",
    "uniform": "uniform",
}


@dataclass(frozen=True, eq=False)
class Use:
    """One call of a module."""

    snapshot: Snapshot
    call: Call
    event: int

    @property
    def module(self) -> tuple[int, str]:
        return self.call.model, self.call.name

    @cached_property
    def outputs(self) -> list[Node]:
        return list(self.snapshot.graph.nodes_in(self.call.output).values())

    @cached_property
    def arguments(self) -> dict[str, Node]:
        """By place. `cat([x, t], 1)` as argument 0 also gives "0[0]" and "0[1]"."""
        graph = self.snapshot.graph
        found = graph.nodes_in(self.call.args) | graph.nodes_in({"entries": self.call.kwargs})
        for place, node in list(found.items()):
            for joined in node.ancestors(lambda n: n.kind == "move" and len(n.inputs) == 1):
                if joined.function in JOINS and joined.shape[:1] == joined.inputs[0].shape[:1]:
                    found |= {f"{place}[{n}]": part for n, part in enumerate(joined.inputs)}
        return found

    @property
    def times(self) -> dict[str, Numbers]:
        """The arguments that could be a time: one number, or one for each row."""
        given = {str(n): value for n, value in enumerate(self.call.args)} | self.call.kwargs
        found = {k: np.array([float(v)]) for k, v in given.items() if type(v) in (int, float)}
        for place, node in self.arguments.items():
            if (values := per_row(node.value)) is not None:
                found[place] = values
        return found

    @property
    def site(self) -> Site | None:
        """A call inside another has no line of its own, so that of its output's first use."""
        if self.call.stack:
            return Site(*self.call.stack[0])
        return next((n.site for output in self.outputs for n in output.consumers), None)


def uses_in(snapshot: Snapshot) -> list[Use]:
    return snapshot.derived(_uses)


def _uses(snapshot: Snapshot) -> list[Use]:
    # Of torch's own modules, a layer inside a model is never the whole denoiser.
    return [
        Use(snapshot, call, event)
        for event, call in snapshot.numbered(Call)
        if call.depth <= _DEEPEST
        and (not call.depth or call.defined_in != "torch" or call.kind == "Sequential")
    ]


def draws_in(node: Node) -> list[Node]:
    """The random draws that it is made of alone: none, if data or a model has a part in it."""
    found = [n for n in breadth_first(node, _parts, None) if not _parts(n)]
    return found if all(n.kind == "random" and n.function in _DRAWS for n in found) else []


def _parts(node: Node) -> list[Node]:
    """What it only moves, adds up or picks from. Any other node has none."""
    if node.kind not in ("move", "stop", "sum", "pick") or node.form.number:
        return []
    # Optimal transport picks rows of the noise, to pair them with the data.
    return node.inputs[:1] if node.kind == "pick" else node.inputs


def drawn_from(node: Node) -> Distribution | None:
    kinds = {_DRAWS[draw.function] for draw in draws_in(node)}
    return kinds.pop() if len(kinds) == 1 else None


def looks_like(values: Numbers) -> Distribution | None:
    """For noise whose drawing was not traced: within four standard errors of either kind."""
    if len(values) < _FEWEST_VALUES or not values.std() > 0:
        return None
    scores, error = (values - values.mean()) / values.std(), 4 / np.sqrt(len(values))
    if values.min() >= 0 and values.max() < 1:
        gaps = np.sort(values) - np.linspace(0, 1, len(values))
        return "uniform" if np.abs(gaps).max() < error / 2 else None
    is_centred = abs(values.mean()) < error * values.std()
    return "normal" if is_centred and abs((scores**4).mean() - 3) < 5 * error else None


def _columns(whole: Node, parts: list[Node]) -> list[Node]:
    """A table cut up as wide as these parts, which is how another call's input was joined."""
    values, edges = whole.value.values, np.cumsum([n.value.size // n.shape[0] for n in parts])
    if values is None or values.ndim < 2 or values[0].size != edges[-1]:
        return []
    pieces = np.split(values.reshape(len(values), -1).astype("float64"), edges[:-1], axis=1)
    found = []
    for piece, part in zip(pieces, parts, strict=True):
        shape = (len(piece), *part.shape[1:])
        stored = schema.Array(
            "torch", part.value.dtype, shape, "cpu", False, None, {"all": ("float64", shape, 0)}
        )
        found.append(Node(Array(-1, stored, piece.tobytes()), whole.form))
    return found


def split_like(first: Use, second: Use) -> None:
    """What comes before a loop's first call is often not traced, so it borrows the next's joins."""
    for place, node in list(first.arguments.items()):
        parts = {k: part for k, part in second.arguments.items() if k.startswith(f"{place}[")}
        if parts and not node.op:
            first.arguments.update(zip(parts, _columns(node, list(parts.values())), strict=False))
