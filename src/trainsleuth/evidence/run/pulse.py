"""Where the time went, and where each process was while nothing moved."""

import ast
from typing import NamedTuple

from trainsleuth.evidence.run.core import Fact, Process, Run, Site, Source


class Spent(NamedTuple):
    phase: str
    site: Site | None
    seconds: float


class Time(Fact):
    """Since training began, but for the sampled steps."""

    kind = "time"
    worker: int | None
    phases: dict[str, float]
    lines: list[Spent]
    loading: float
    """The wait for batches by the clock. The other times come from looks at the stack."""
    batches: int
    batch_size: int
    batch_bytes: int

    @property
    def seconds(self) -> float:
        return max(sum(self.phases.values()), self.loading)


def time_of(process: Process) -> Time | None:
    return next(reversed(process.facts(Time)), None)


def loading_lines(run: Run, trainer: Process) -> tuple[list[Spent], float]:
    """The costliest lines of loading, and its whole time: in a worker, if the trainer has any."""
    workers = [time_of(each) for each in run.processes if each.header.parent == trainer.header.pid]
    times = [time for time in workers if time and time.worker is not None]
    time = max(times, key=lambda each: each.seconds, default=time_of(trainer))
    if not time:
        return [], 0
    return [line for line in time.lines if line.phase == "data"], time.phases.get("data", 0)


class Waiting(Fact):
    """There has been no new step, batch or sample for so long. With 0 seconds, it has moved on."""

    kind = "waiting"
    seconds: float
    worker: int | None
    stack: list[Site] = []
    function: str = ""
    lines: list[Site] = []
    """All that were on the stack meanwhile."""
    is_fetching: bool = False
    sample: tuple[str, int] | None = None


def last_waits(run: Run) -> list[tuple[Process, Waiting]]:
    """The processes that never moved on."""
    return [(p, wait) for p in run.processes for wait in p.facts(Waiting)[-1:] if wait.seconds]


def stuck_line(run: Run, wait: Waiting) -> Site | None:
    """The `while` loop that it keeps going round, or else the line that it is in."""
    sources = {source.path: source.text for source in run.facts(Source)}
    for site in wait.stack:
        seen = {each.line for each in wait.lines if each.path == site.path}
        for loop in _loops_around(sources.get(site.path, ""), site.line):
            if len(seen.intersection(loop)) > 1:
                return Site(site.path, loop.start)
    return wait.stack[0] if wait.stack else None


def _loops_around(text: str, line: int) -> list[range]:
    """Innermost first."""
    try:
        nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.While)]
    except (SyntaxError, ValueError):
        return []
    spans = (range(node.lineno, (node.end_lineno or 0) + 1) for node in nodes)
    return sorted((span for span in spans if line in span), key=len)
