"""The topics of `show`, and the few facts most worth a look."""

import re
from collections.abc import Callable
from pathlib import PurePath

from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.run import Run
from trainsleuth.report.model import Section
from trainsleuth.views.batch import batch
from trainsleuth.views.code import code, lines_of
from trainsleuth.views.episode import episode
from trainsleuth.views.layers import layers
from trainsleuth.views.loss import loss
from trainsleuth.views.moments import Moments
from trainsleuth.views.overview import overview
from trainsleuth.views.page import Page
from trainsleuth.views.phases import phases
from trainsleuth.views.settings import settings
from trainsleuth.views.time import time

_VIEWS: dict[str, Callable[[Moments, bool], Page]] = {
    "batch": lambda moments, _: batch(moments),
    "loss": lambda moments, _: loss(moments),
    "phases": lambda moments, _: phases(moments),
    "layers": layers,
    "episode": episode,
    "settings": settings,
    "time": lambda moments, _: time(moments),
}
TOPICS = ("overview", "code", *_VIEWS)
NO_SNAPSHOTS = "This record holds no snapshot, so most topics are empty. A new run makes them."
_PLACE = re.compile(r"(.+?)(?::(\d+)(?:-(\d+))?)?")
_MOST_WORTH_A_LOOK = 4


def show(run: Run, topic: str = "overview", step: int | None = None, whole: bool = False) -> Page:
    moments = Moments(run, step)
    if topic == "overview":
        page = overview(moments)
        for name, weight, text in worth_a_look(data_pages(moments)):
            page.remark(weight, f"{text} (`trainsleuth show {name}`)")
        page.more.append(f"`trainsleuth show TOPIC`, with {', '.join(TOPICS[1:])} or FILE:LINE.")
    elif topic == "code":
        page = code(moments, whole)
    elif topic in _VIEWS:
        page = _VIEWS[topic](moments, whole)
    else:
        page = lines_of(moments, *_place(moments, topic))
    if not moments.all:
        page.more.insert(0, NO_SNAPSHOTS)
    return page


def data_pages(moments: Moments) -> list[Page]:
    """The views of what the run computed, as opposed to those of its code."""
    pages = []
    for topic, view in _VIEWS.items():
        try:
            pages.append(view(moments, False))
        except Exception as error:  # One faulty view must not cost the user the report.
            pages.append(
                Page(topic, sections=[Section("Not shown", [f"trainsleuth failed: {error!r}"])])
            )
    return pages


def worth_a_look(pages: list[Page]) -> list[tuple[str, int, str]]:
    """A topic, a weight and a remark. No topic takes more than two places."""
    found = [
        (page.topic, remark.weight, remark.text)
        for page in pages
        for remark in sorted(page.remarks, key=lambda remark: -remark.weight)[:2]
    ]
    return sorted(found, key=lambda entry: -entry[1])[:_MOST_WORTH_A_LOOK]


def _place(moments: Moments, topic: str) -> tuple[str, int | None, int | None]:
    match = _PLACE.fullmatch(topic)
    name, first, last = match.groups() if match else ("", None, None)
    wanted = PurePath(name).parts

    def is_meant(path: str) -> bool:
        """Either may be the longer: `agent.py` for `rl/agent.py`, or an absolute path for it."""
        shorter, longer = sorted((wanted, PurePath(path).parts), key=len)
        return bool(shorter) and longer[-len(shorter) :] == shorter

    exact = [path for path in moments.sources if PurePath(path).parts == wanted]
    fitting = exact or list(filter(is_meant, moments.sources))
    if len(fitting) > 1:
        raise TrainsleuthError(f"{name} could be {' or '.join(sorted(fitting))}")
    if not fitting:
        files = ", ".join(sorted(moments.sources)[:12]) or "none in this record"
        raise TrainsleuthError(
            f"{name!r} is neither a topic ({', '.join(TOPICS)}) nor a file that ran ({files})"
        )
    if first and not 1 <= int(first) <= int(last or first):
        raise TrainsleuthError(f"{topic}: lines count from 1, and a range goes upwards")
    return fitting[0], int(first) if first else None, int(last) if last else None
