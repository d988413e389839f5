"""Finds the loops of a sampler among a denoiser's calls, and reads their first steps."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from trainsleuth.evidence.denoising.agreement import Trial, trials_of
from trainsleuth.evidence.denoising.calls import (
    Distribution,
    Use,
    drawn_from,
    looks_like,
    split_like,
    uses_in,
)
from trainsleuth.evidence.denoising.schedule import Schedule, schedules_of
from trainsleuth.evidence.denoising.steps import Step, Update, Visit, is_fresh_noise
from trainsleuth.evidence.denoising.training import noisings_in
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.snapshot import Node, Site, Snapshot
from trainsleuth.evidence.snapshot.linear import Sum, Sums, combined
from trainsleuth.evidence.snapshot.losses import trained_nodes
from trainsleuth.evidence.snapshot.pairing import paired

_MOST_VISITS = 12


@dataclass(frozen=True)
class Start:
    """The pure noise that a sampler begins with."""

    distribution: Distribution
    size: float
    site: Site | None
    is_certain: bool = True
    """False if it only looks like noise, as the data does too. Inversion starts from data."""


@dataclass(frozen=True, eq=False)
class Sampling:
    """Calls of a denoiser in which each input is made of the output before."""

    schedule: Schedule
    visits: list[Visit]
    is_first: bool
    """These are the loop's first calls, and not a later stretch."""
    start: Start | None
    """None if it begins with data, as editing and inversion do, or was joined on the way."""
    steps: list[Step]
    """Those that use one output. A multistep solver has only its first among them."""

    @property
    def site(self) -> Site | None:
        return self.visits[0].uses[0].site

    @cached_property
    def trials(self) -> list[Trial]:
        return trials_of(self.steps, self.schedule, self.is_first)


def schedules(process: Process) -> list[Schedule]:
    return process.derived(_schedules)


def _schedules(process: Process) -> list[Schedule]:
    return schedules_of(process.recognised(noisings_in))


def samplings(process: Process) -> list[Sampling]:
    return process.derived(_samplings)


def _samplings(process: Process) -> list[Sampling]:
    if not (known := sorted(schedules(process), key=lambda s: s.latest.use.call.depth)):
        return []
    trained = set(process.recognised(_trained_modules))
    found: list[Sampling] = []
    for snapshot in process.snapshots:
        taken: set[int] = set()
        for schedule in known:
            own = schedule.latest.use
            is_sole = sum(s.latest.use.call.kind == own.call.kind for s in known) == 1
            # Another object of its class is taken for a copy, unless that was trained too.
            uses = [
                use
                for use in uses_in(snapshot)
                if use.call.kind == own.call.kind and use.event not in taken
                if use.module == own.module or (is_sole and use.module not in trained)
                if not trained_nodes(snapshot).intersection(use.outputs)
                or not use.call.grad_enabled
            ]
            if snapshot.last_step >= schedule.steps[0].use.snapshot.step:
                found += _chains(schedule, _or_wrappers(uses, schedule))
            taken.update(n for use in uses for n in range(use.call.began, use.event))
    return found


def _trained_modules(snapshot: Snapshot) -> list[tuple[int, str]]:
    uses = (use for use in uses_in(snapshot) if use.call.grad_enabled)
    return [use.module for use in uses if trained_nodes(snapshot).intersection(use.outputs)]


def _or_wrappers(uses: list[Use], schedule: Schedule) -> list[Use]:
    """A solver's module may only pass the call on. Calls inside a module are kept for its first."""
    for inner in (use for use in uses if use.call.depth):
        roots = [use for use in uses_in(inner.snapshot) if not use.call.depth]
        outer = next((use for use in roots if use.call.began <= inner.event < use.event), None)
        if not outer or {n.source for n in outer.outputs} != {n.source for n in inner.outputs}:
            continue
        given, passed = _visits(schedule, [outer]), _visits(schedule, [inner])
        if given and passed and given[0].is_at(passed[0].state, passed[0].time):
            wrappers = [use for use in roots if use.module == outer.module]
            return wrappers + [use for use in uses if not use.call.depth]
    return uses


def _chains(schedule: Schedule, uses: list[Use]) -> Iterator[Sampling]:
    for first, second in itertools.pairwise(uses):
        split_like(first, second)
    chains: list[list[Visit]] = []
    for visit in _visits(schedule, uses):
        if chains and _continues(chains[-1], visit):
            chains[-1].append(visit)
        else:
            chains.append([visit])
    for chain in (chain[:_MOST_VISITS] for chain in chains if len(chain) > 1):
        sums = Sums({output for visit in chain for output in visit.outputs}, by_row=False)
        steps = [step for pair in itertools.pairwise(chain) if (step := _step(*pair, sums))]
        opening = chain[0].uses[0]
        is_first = opening is next(use for use in uses if use.call.stack == opening.call.stack)
        start = _start(chain[0], sums, schedule, is_first)
        yield Sampling(schedule, chain, is_first or start is not None, start, steps)


def _continues(chain: list[Visit], visit: Visit) -> bool:
    """Its input is made of the chain's last output, and of none from a call that was left out."""
    outputs = set(chain[-1].outputs)
    newest = max((output.value.number for output in outputs), default=0)
    made = set(visit.state.ancestors(lambda node: node.value.number > newest))
    unseen = (n for n in made if not n.op and n.value.number > newest and n.value.is_float)
    has_gap = len(chain) > 1 and any(n.shape[1:] == visit.state.shape[1:] for n in unseen)
    return bool(made & outputs) and not has_gap


def _visits(schedule: Schedule, uses: list[Use]) -> list[Visit]:
    visits: list[Visit] = []
    shape = schedule.latest.noisy.shape
    for use in uses:
        alike = [node for node in use.arguments.values() if node.shape[1:] == shape[1:]]
        state, time = use.arguments.get(schedule.latest.place), _time(use, schedule)
        if state is None or len(state.shape) != len(shape):  # An ODE solver passes the time first.
            state = alike[0] if len(alike) == 1 else None
        if state is None or time is None:
            continue
        if visits and visits[-1].is_at(state, time):
            visits[-1].uses.append(use)
        else:
            visits.append(Visit(state, time, [use]))
    return visits


def _time(use: Use, schedule: Schedule) -> float | None:
    """Training may pass it by position and sampling by keyword, or the other way round."""
    times, known = use.times, schedule.latest.use.times
    others = [values for place, values in times.items() if place not in known]
    found = times.get(schedule.time_place, others[0] if len(others) == 1 else None)
    return float(found[0]) if found is not None and (found == found[0]).all() else None


def _start(visit: Visit, sums: Sums, schedule: Schedule, is_first: bool) -> Start | None:
    terms = sums.of(visit.state)
    if len(terms) > 1:
        return None
    ((origin, weight),) = terms.items()
    if origin.kind == "random" and (kind := drawn_from(origin)):
        return Start(kind, abs(float(weight[0])) * _size(origin), origin.site)
    values = origin.value.known
    if is_first and not origin.op and (kind := looks_like(values)):
        is_certain = looks_like(schedule.clean[: len(values)]) != kind
        return Start(kind, visit.state.value.rms, visit.uses[0].site, is_certain)
    return None


def _step(start: Visit, end: Visit, sums: Sums) -> Step | None:
    if not (update := _update(sums.of(end.state), start, sums)):
        return None
    between = (n for n in sums.clamps if start.uses[0].event < n.event <= end.state.event)
    clamps = [(n, given) for n in between if (given := _update(sums.of(n), start, sums))]
    return Step(start, end, update, clamps)


def _update(result: Sum, visit: Visit, sums: Sums) -> Update | None:
    """None if something else has a part in the result, such as an earlier output."""
    state, rest = _in_terms_of(sums.of(visit.state), result), dict(result)
    pull = sum(float(rest.pop(output)[0]) for output in visit.outputs if output in rest)
    main = max(state, key=lambda node: abs(float(state[node][0])))
    if not state[main][0]:
        return None
    keep = float(rest[main][0] / state[main][0]) if main in rest else 0.0
    left = {n: float(w[0]) for n, w in combined((rest, 1), (state, -keep)).items()}
    left = {node: weight for node, weight in left.items() if not abs(weight) < 1e-9}
    began = visit.uses[0].call.began
    if not all(node.event >= began and is_fresh_noise(node) for node in left):
        return None
    fresh = math.hypot(*(weight * _size(node) for node, weight in left.items()))
    return Update(keep, pull, fresh, tuple(left)) if math.isfinite(keep + pull + fresh) else None


def _in_terms_of(state: Sum, result: Sum) -> Sum:
    """An input whose making was not traced may be a multiple of the variable that is updated."""
    first = next(iter(state))
    if len(state) > 1 or first.op or first in result:
        return state
    for node in (node for node in result if not node.op and node.value.rms > 0):
        own, theirs = paired(first.value, node.value)
        theirs = np.resize(theirs, own.shape)  # Guidance doubles the batch.
        factor = own @ theirs / (theirs @ theirs)
        if np.allclose(own, factor * theirs, rtol=first.value.rounding, atol=1e-9):
            return {node: state[first] * factor}
    return state


def _size(noise: Node) -> float:
    return 1.0 if noise.function in ("randn", "randn_like") else noise.value.rms
