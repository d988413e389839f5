"""Where the time and the memory went."""

from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.core import Source
from trainsleuth.evidence.run.memory import Memory, steady_growth
from trainsleuth.evidence.run.pulse import Spent, Time, loading_lines, time_of
from trainsleuth.evidence.snapshot.describe import shortened
from trainsleuth.views.moments import Moments
from trainsleuth.views.page import Page, table

_MB = 1e6
_FEWEST_SECONDS = 5
"""In a shorter run, no share is worth a remark."""


def time(moments: Moments) -> Page:
    page = Page("time", {"seconds": None, "phases": {}, "lines": [], "ranks": [], "memory": []})
    if process := moments.process:
        if spent := time_of(process):
            _add_time(page, moments, process, spent)
        _add_ranks(page, moments)
        _add_memory(page, process)
    return page.if_empty("No training step was timed in this record.")


def _add_time(page: Page, moments: Moments, process: Process, spent: Time) -> None:
    shares = _shares(spent)
    page.data |= {"seconds": spent.seconds, "phases": shares}
    page.data["lines"] = [
        {
            "phase": line.phase,
            "location": line.site and line.site._asdict(),
            "seconds": line.seconds,
        }
        for line in spent.lines
    ]
    rows = ((phase, f"{share:.0%}") for phase, share in shares.items())
    page.add(f"{spent.seconds:.1f} s outside the sampled steps", table(["", ""], rows)[1:])
    page.add("The costliest lines", _lines(moments, spent.lines, spent.seconds))
    loading, whole = loading_lines(moments.run, process)
    if loading and loading[0] not in spent.lines:
        page.add("In a loader's worker", _lines(moments, loading, whole))
    if shares.get("data", 0) > 0.5 and spent.seconds >= _FEWEST_SECONDS:
        page.remark(1, f"{shares['data']:.0%} of the time is spent waiting for batches.")


def _shares(spent: Time) -> dict[str, float]:
    return {
        phase: seconds / spent.seconds
        for phase, seconds in sorted(spent.phases.items(), key=lambda entry: -entry[1])
    }


def _lines(moments: Moments, lines: list[Spent], whole: float) -> list[str]:
    sources = {source.path: source.text.splitlines() for source in moments.run.facts(Source)}
    rows = []
    for phase, site, seconds in lines:
        text = "".join(sources.get(site.path, [])[site.line - 1 : site.line]) if site else ""
        rows.append((f"{seconds / whole:.0%}", phase, str(site or ""), shortened(text.strip(), 80)))
    return table([""] * 4, rows)[1:]


def _add_ranks(page: Page, moments: Moments) -> None:
    """Ranks wait for each other in the backward pass, so a straggler spends least time there."""
    ranks = {
        process.header.rank: _shares(spent)
        for process in moments.run.processes
        if process.header.rank is not None and process.trained and (spent := time_of(process))
    }
    if len(ranks) > 1:
        phases = sorted({phase for shares in ranks.values() for phase in shares})
        page.data["ranks"] = [{"rank": rank, "phases": ranks[rank]} for rank in sorted(ranks)]
        rows = ([str(r), *(f"{ranks[r].get(p, 0):.0%}" for p in phases)] for r in sorted(ranks))
        page.add("By rank; the slowest waits least in backward", table(["rank", *phases], rows))


def _add_memory(page: Page, process: Process) -> None:
    readings = [reading for reading in process.facts(Memory) if reading.used]
    page.data["memory"] = [{"step": r.step, "bytes": r.used} for r in readings]
    devices = sorted({device for reading in readings for device in reading.used})
    shown = readings[:: -(len(readings) // 12 + 1)][::-1]
    rows = ([str(r.step), *(f"{r.used.get(d, 0) / _MB:,.0f}" for d in devices)] for r in shown)
    page.add("Memory in use, in MB", table(["step", *devices], rows))
    if (growth := steady_growth(process)) and growth.total > 50 * _MB:
        page.remark(1, f"Memory on {growth.device} grows by {growth.per_step / _MB:.2g} MB a step.")
