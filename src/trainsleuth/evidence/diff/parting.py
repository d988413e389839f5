"""When two runs first part, judged only by what no rewrite of a program may change.

Those are its losses, its gradients and updates, what its models return, its episodes and its
metrics. Rounding grows as training goes on, so the tolerance follows what has been seen so far.
"""

import functools
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from trainsleuth.evidence.diff.distance import arrays_apart, numbers_apart, values_apart
from trainsleuth.evidence.diff.weights import STAGES, weights_apart
from trainsleuth.evidence.run import Fact, Process, Run
from trainsleuth.evidence.run.data import OpenedFile
from trainsleuth.evidence.run.environments import Episode
from trainsleuth.evidence.run.losses import Loss
from trainsleuth.evidence.scores import Score
from trainsleuth.evidence.snapshot import Array, Node, Site, Snapshot
from trainsleuth.evidence.snapshot.model_calls import ModelCall, model_calls
from trainsleuth.recorder.schema import Backward, Update

_ROUNDING = {"bfloat16": 3e-2, "float16": 4e-3}
_ROUNDING_OF_FLOAT32 = 3e-5
# A fault is a leap far beyond the differences seen so far.
_LEAP = 300
_HOPELESS = 0.2
# Adam turns the rounding of a gradient that is nearly zero into a step of full size.
_ROUNDING_OF_UPDATES = 0.05
_ROUNDING_OF_PRINTING = 2e-3
_IDLE_OPTIONS = {"initial_lr", "foreach", "fused", "capturable"}

Shown = Array | float | str


class Losses(Fact):
    """The value of every backward pass since the last such fact, in a run made for `diff`."""

    kind = "losses"
    steps: list[int]
    values: list[float]


@dataclass
class Side:
    label: str
    run: Run
    scores: list[Score] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    """The text of the files that differ between the sides, where that is known."""

    @property
    def opened(self) -> set[str]:
        return {fact.path for fact in self.run.facts(OpenedFile)}

    @cached_property
    def processes(self) -> list[Process]:
        """Those that stand for the job, in the order in which they began."""
        called = [p for p in self.run.processes if any(map(model_calls, p.snapshots))]
        return called or self.run.trainers or self.run.processes[:1]


@dataclass(frozen=True)
class Pair:
    """Snapshots of the same moment."""

    process: int
    own: Snapshot
    other: Snapshot


@dataclass(frozen=True)
class Parting:
    process: int
    step: int
    stage: str
    """Such as "the loss", "the model's inputs" or "the update"."""
    own: Shown
    other: Shown
    site: Site | None = None
    pair: Pair | None = None
    event: int = 0

    @property
    def order(self) -> tuple[int, int, bool]:
        return self.process, self.step, self.pair is None


class Comparison:
    def __init__(self, own: Side, other: Side) -> None:
        self.own, self.other = own, other
        self.pairs = list(self._paired())
        types = {a.dtype for pair in self.pairs for a in pair.own.arrays if a.requires_grad}
        self._rounding = max(_ROUNDING.get(name, _ROUNDING_OF_FLOAT32) for name in {"", *types})
        self._drift: dict[tuple[int, int], float] = {}
        """How far apart the runs were, by rounding alone, at a process's step."""
        self.steps_compared = 0
        streams = self._loss_partings()
        found = [*streams, *self._first_in_snapshots(streams), *self._episode_partings()]
        self.parting = min(found, key=lambda p: p.order, default=None) or self._metric_parting()

    def drift(self, process: int, step: int) -> float:
        return max((d for at, d in self._drift.items() if at < (process, step)), default=0.0)

    def tolerance(self, process: int, step: int) -> float:
        tolerance = max(self._rounding, _LEAP * self.drift(process, step))
        return tolerance if tolerance < _HOPELESS else math.inf

    @property
    def drifted_at(self) -> int | None:
        """The step from which rounding has grown too large for any fault to be told from it."""
        hopeless = [at for at, drift in self._drift.items() if _LEAP * drift >= _HOPELESS]
        return min(hopeless)[1] if hopeless else None

    @property
    def is_exact(self) -> bool:
        return not any(self._drift.values())

    def _processes(self) -> Iterator[tuple[int, Process, Process]]:
        for number, pair in enumerate(zip(self.own.processes, self.other.processes, strict=False)):
            yield number, *pair

    def _paired(self) -> Iterator[Pair]:
        for number, own, other in self._processes():
            theirs = dict(_moments(self.other, other))
            found = (
                Pair(number, s, theirs[key]) for key, s in _moments(self.own, own) if key in theirs
            )
            yield from sorted(
                found,
                key=lambda p: (p.own.step, p.own.reason != "set-up", "worker" not in p.own.reason),
            )

    def _loss_partings(self) -> list[Parting]:
        for number, own, other in self._processes():
            mine, theirs = _losses(own), _losses(other)
            size = drift = 0.0
            for step in sorted(mine.keys() & theirs.keys()):
                self.steps_compared += 1
                # A policy's loss crosses zero, so it is set against its usual size.
                size = max(
                    0.9 * size, *(abs(v) for v in (mine[step], theirs[step], 0) if math.isfinite(v))
                )
                gap = abs(mine[step] - theirs[step])
                is_same = str(mine[step]) == str(theirs[step])
                apart = 0.0 if is_same else gap / size if size and math.isfinite(gap) else math.inf
                if apart > max(self._rounding, _LEAP * drift) < _HOPELESS:
                    return [Parting(number, step, "the loss", mine[step], theirs[step])]
                if apart > drift:
                    drift = self._drift[number, step] = apart
            is_over = self.own.run.complete and self.other.run.complete
            if is_over and own.steps != other.steps and not drift:
                step = min(own.steps, other.steps) + 1
                return [Parting(number, step, "the number of steps", own.steps, other.steps)]
        return []

    def _first_in_snapshots(self, known: list[Parting]) -> list[Parting]:
        for pair in self.pairs:
            if known and (pair.process, pair.own.step) > known[0].order[:2]:
                break
            tolerance = self.tolerance(pair.process, pair.own.step)
            is_doomed = bool(known) and known[0].order[:2] <= (pair.process, pair.own.last_step)
            found = [
                *_call_partings(pair, tolerance, is_doomed),
                *self._update_partings(pair, tolerance),
            ]
            found += _backward_partings(pair, tolerance) if is_doomed else []
            if found:
                return [min(found, key=lambda parting: parting.event)]
        return []

    def _update_partings(self, pair: Pair, tolerance: float) -> Iterator[Parting]:
        at = (pair.process, pair.own.step)
        updates = zip(pair.own.numbered(Update), pair.other.of_kind(Update), strict=False)
        for (event, own), other in updates:
            site = Site(*own.place) if own.place else None
            for gap in weights_apart(own, pair.own, other, pair.other):
                is_update = gap.stage == STAGES[-1]
                if gap.apart > max(tolerance, is_update * _ROUNDING_OF_UPDATES):
                    mine, theirs = (f"of size {size:.4g}" for size in gap.sizes)
                    yield Parting(
                        *at, f"{gap.stage} of {gap.name}", mine, theirs, site, pair, event
                    )
                    break
                # Only the weights carry rounding on. Of the rest, it is enough that there was any.
                carried = gap.apart if gap.stage == STAGES[0] else min(gap.apart, 1e-9)
                self._drift[at] = max(self._drift.get(at, 0.0), carried)
            for group, twin in zip(own.groups, other.groups, strict=False):
                for name in sorted(group.keys() & twin.keys() - _IDLE_OPTIONS):
                    apart = values_apart(group[name], pair.own, twin[name], pair.other)
                    if apart and apart > tolerance:
                        stage = f"the optimizer's {name}"
                        yield Parting(
                            *at, stage, _plain(group[name]), _plain(twin[name]), site, pair, event
                        )

    def _episode_partings(self) -> Iterator[Parting]:
        for number, own, other in self._processes():
            mine, theirs = (
                {(e.environment, e.at): e for e in p.facts(Episode) if not e.audit}
                for p in (own, other)
            )
            for key in sorted(mine.keys() & theirs.keys(), key=lambda key: key[1]):
                a, b = mine[key], theirs[key]
                if numbers_apart(
                    np.array([a.total, a.length]), np.array([b.total, b.length])
                ) > self.tolerance(number, a.step):
                    here, there = (f"a return of {e.total:.5g} in {e.length} steps" for e in (a, b))
                    yield Parting(number, a.step, "an episode", here, there)
                    break

    def _metric_parting(self) -> Parting | None:
        last = max(len(self.own.processes) - 1, 0), self.own.run.steps + 2
        theirs = {score.name: score.values for score in self.other.scores}
        for score in self.own.scores:
            for own, other in zip(score.values, theirs.get(score.name, ()), strict=False):
                apart = numbers_apart(np.array([own]), np.array([other]))
                least = 0 if self.is_exact else _ROUNDING_OF_PRINTING
                if score.direction and apart > max(self.tolerance(*last), least):
                    return Parting(*last, f"the reported {score.name}", own, other)
        return None


def have_parted(own: Run, other: Run) -> bool:
    """While they go on: whether a loss differs by so much that nothing later can be compared."""
    for mine, theirs in zip(own.trainers, other.trainers, strict=False):
        here, there = _losses(mine), _losses(theirs)
        common = sorted(here.keys() & there.keys())
        curves = (np.array([losses[step] for step in common[-20:]]) for losses in (here, there))
        if numbers_apart(*curves) > _HOPELESS / _LEAP:
            return True
    return False


def _moments(side: Side, process: Process) -> Iterator[tuple[object, Snapshot]]:
    """Its own snapshots, and those of its loaders' workers."""
    children = (p for p in side.run.processes if p.header.parent == process.header.pid)
    workers = [s for child in children if child not in side.processes for s in child.snapshots]
    counts: Counter[object] = Counter()
    for snapshot in (*process.snapshots, *workers):
        moment = (snapshot.step, snapshot.reason == "set-up", snapshot in workers)
        counts[moment] += 1
        yield (moment, counts[moment]), snapshot


def _losses(process: Process) -> dict[int, float]:
    """Summed over a step, so that it does not matter how the backward passes were divided."""
    pairs = [pair for f in process.facts(Losses) for pair in zip(f.steps, f.values, strict=True)]
    totals: dict[int, float] = {}
    for step, value in pairs or [(fact.step, fact.value) for fact in process.facts(Loss)]:
        totals[step] = totals.get(step, 0.0) + value
    if not process.progress.ended and totals:  # The last step may have been cut short.
        del totals[max(totals)]
    return totals


def _call_partings(pair: Pair, tolerance: float, is_doomed: bool) -> Iterator[Parting]:
    """A rewrite may call its models otherwise, so inputs count only where the calls line up."""
    mine, theirs = model_calls(pair.own), model_calls(pair.other)
    lines_up = [_layout(each) for each in mine] == [_layout(each) for each in theirs]
    for position, each in enumerate(mine):
        parting = functools.partial(
            Parting, pair.process, pair.own.step, site=each.site, pair=pair, event=each.event
        )
        alike = [c for c in theirs if _layout(c) == _layout(each)]
        fed_alike = [c for c in alike if not _first_apart(each.inputs, c.inputs, tolerance)]
        outputs = [_first_apart(each.outputs, c.outputs, tolerance) for c in fed_alike]
        phase = "the forward pass" if each.call.grad_enabled else "a model's output"
        if outputs and all(outputs) and (is_doomed or (lines_up and not each.loss)):
            assert outputs[0]
            yield parting(phase, *outputs[0])
        elif lines_up and not fed_alike and (is_doomed or not each.loss):
            apart = _first_apart(each.inputs, theirs[position].inputs, tolerance)
            assert apart
            yield parting("a model's input", *apart)


def _layout(each: ModelCall) -> tuple[int, ...]:
    return tuple(node.value.size for node in list(each.inputs.values())[:1])


def _first_apart(
    own: dict[str, Node], other: dict[str, Node], tolerance: float
) -> tuple[Array, Array] | None:
    """The first array that has none like it on the other side, in whatever place."""
    theirs = [node.value for node in other.values()]
    for node in own.values():
        sized = [array for array in theirs if array.size == node.value.size]
        if sized and all(arrays_apart(node.value, array) > tolerance for array in sized):
            return node.value, min(
                sized,
                key=lambda array: (
                    array.dtype != node.value.dtype,
                    arrays_apart(node.value, array),
                ),
            )
    return None


def _backward_partings(pair: Pair, tolerance: float) -> Iterator[Parting]:
    for (event, own), other in zip(
        pair.own.numbered(Backward), pair.other.of_kind(Backward), strict=False
    ):
        losses = pair.own.arrays[own.loss], pair.other.arrays[other.loss]
        if arrays_apart(*losses) > tolerance:
            site = pair.own.graph.nodes[own.loss].site
            yield Parting(pair.process, pair.own.step, "the loss", *losses, site, pair, event)


def _plain(value: object) -> float | str:
    return (
        value
        if isinstance(value, float)
        else str(value.get("items", "") if isinstance(value, dict) else value)
    )
