"""Memory that grows with every step, and the variable and the line that keep it."""

import itertools
import re
from dataclasses import dataclass

from pydantic import BaseModel

from trainsleuth.evidence.run.core import Fact, Process, Site
from trainsleuth.recorder import schema

_SETTLED_AT_STEP = 16
_STRETCHES = 3
_SLOWEST = 0.4
"""Of the mean growth. A stretch that grew less shows that it is levelling off."""


class Holder(BaseModel):
    name: str
    size: int
    """A container's length, or the number of operations in a tensor's graph."""
    has_graph: bool
    item_bytes: int | None = None
    """None for a tensor."""


class Memory(Fact):
    kind = "memory"
    seconds: float
    used: dict[str, int]
    free: dict[str, int]
    holders: list[Holder]


class PeakMemory(Fact):
    kind = "peak-memory"
    host: int


@dataclass(frozen=True)
class Growth:
    device: str
    first: Memory
    last: Memory
    holder: Holder | None
    site: Site | None

    @property
    def total(self) -> int:
        return self.last.used[self.device] - self.first.used[self.device]

    @property
    def per_step(self) -> float:
        return self.total / (self.last.step - self.first.step)

    @property
    def steps_left(self) -> float:
        return self.last.free[self.device] / self.per_step

    @property
    def seconds_left(self) -> float:
        return self.last.free[self.device] / self.total * (self.last.seconds - self.first.seconds)


def settled_readings(process: Process) -> list[Memory]:
    """The last few, far enough apart for noise to matter little. Empty if there are too few."""
    kept: list[Memory] = []
    for reading in reversed(process.facts(Memory)):
        is_apart = not kept or reading.step < 0.8 * kept[-1].step
        if is_apart and reading.used and reading.step >= _SETTLED_AT_STEP:
            kept.append(reading)
    return kept[_STRETCHES::-1] if len(kept) > _STRETCHES else []


def steady_growth(process: Process) -> Growth | None:
    if not (readings := settled_readings(process)):
        return None
    first, last = readings[0], readings[-1]
    for device in sorted(first.used, reverse=True):
        rate = (last.used[device] - first.used[device]) / (last.step - first.step)
        points = [(reading.step, reading.used[device]) for reading in readings]
        if device == "cpu":
            points += [(peak.step, peak.host) for peak in process.facts(PeakMemory)]
        if rate > 0 and all(
            now - before >= _SLOWEST * rate * (step - then)
            for (then, before), (step, now) in itertools.pairwise(points)
            if step > 1.1 * then
        ):
            holder = _growing(process, rate)
            site = _written_at(process, holder.name) if holder else None
            return Growth(device, first, last, holder, site)
    return None


def _growing(process: Process, rate: float) -> Holder | None:
    """One that never shrank, and that keeps graphs or else accounts for much of the growth."""
    looks = [reading for reading in process.facts(Memory) if reading.holders]
    for holder in looks[-1].holders if looks else ():
        seen = [(r.step, h.size) for r in looks for h in r.holders if h.name == holder.name]
        sizes, steps = [size for _, size in seen], seen[-1][0] - seen[0][0]
        if steps and sizes == sorted(sizes) and sizes[-1] > 1.3 * sizes[0]:
            gained = (sizes[-1] - sizes[0]) * (holder.item_bytes or 0)
            if holder.has_graph or gained >= _SLOWEST * rate * steps:
                return holder
    return None


def _written_at(process: Process, name: str) -> Site | None:
    """`trainer.history` is `self.history` where it is written, so only the last parts must fit."""
    ending = re.compile(rf"(^|\.){re.escape(name.rpartition('.')[2])}$")
    for snapshot in reversed(process.snapshots):
        for line in snapshot.of_kind(schema.Line) if snapshot.step > 1 else ():
            # What is kept is added to, so the line reads the variable as well.
            if any(map(ending.search, line.written)) and any(map(ending.search, line.read)):
                return Site(line.path, line.line)
    return None
