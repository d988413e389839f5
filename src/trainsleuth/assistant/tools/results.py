"""Turns what a tool found into pages that every host passes on whole, and keeps them."""

import threading
from dataclasses import dataclass, field, replace

from pydantic import ValidationError

from trainsleuth.assistant.project import Project
from trainsleuth.assistant.tools.runs import Launch, Run, new_id
from trainsleuth.assistant.wording import clipped, defused, notice, render
from trainsleuth.errors import TrainsleuthError
from trainsleuth.recorder.redaction import redact
from trainsleuth.report import Report

LONGEST_RESULT = 9_000
_LONGEST_LEAD = 700
_PAGE = 8_000
_MOST_RUNNING = 4
_OUTPUT_LINES = 15


@dataclass(frozen=True)
class Answer:
    text: str
    is_error: bool = False
    report: Report | None = None
    facts: list[str] = field(default_factory=list)
    """What a conversation must remember once this text has been trimmed away."""


@dataclass(frozen=True)
class _Paged:
    lead: str
    pages: list[str]
    about: Answer
    """All of the answer but its text."""


def failure(message: str) -> Answer:
    return Answer(clipped(defused(redact(message)), _PAGE), is_error=True)


class Results:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._runs: dict[str, Run] = {}
        self._finished: dict[str, _Paged] = {}
        self._suspected: set[str] = set()
        self._lock = threading.Lock()

    def start(self, launch: Launch) -> Run:
        with self._lock:
            busy = [r.id for r in self._runs.values() if r.launch.runs_code and r.status is None]
            if launch.runs_code and len(busy) >= _MOST_RUNNING:
                raise TrainsleuthError(
                    f"runs {', '.join(busy)} are still going: wait or cancel one"
                )
            run = Run(launch)
            self._runs[run.id] = run
        return run

    def keep(self, lead: str, data: str) -> Answer:
        """`lead` is ours. `data` may quote the user's files, and is fenced."""
        result_id = new_id()
        self._finished[result_id] = _paged(lead, data, Answer(""))
        return self._page(result_id, 1)

    def find(self, result_id: str, page: int = 1) -> Answer | Run:
        return self._runs.get(result_id) or self._page(result_id, page)

    def answer(self, run: Run) -> Answer:
        """The first page if the run has ended, and otherwise how to come back for it."""
        if not run.wait(0):
            output = defused(redact(run.last_lines(5)))[-_PAGE:]
            return Answer(notice("still_running", run=run, output=output))
        with self._lock:
            if self._runs.pop(run.id, None):
                self._finished[run.id] = self._collect(run)
        return self._page(run.id, 1)

    def stop_all(self) -> None:
        for run in list(self._runs.values()):
            run.stop()

    def _collect(self, run: Run) -> _Paged:
        try:
            report = Report.model_validate_json(run.document())
        except ValidationError:
            lead = notice("no_report", run=run)
            return _paged(lead, run.last_lines(_OUTPUT_LINES), Answer("", is_error=True))
        output = run.last_lines(_OUTPUT_LINES) if run.launch.runs_code else ""
        if not run.launch.runs_code:
            report = self._project.confine(report)
        # The answers of `verify` are its last table.
        headline = report.tables[-1] if run.launch.arguments[0] == "verify" else None
        data = render("parts/report", report=report, output=output, headline=headline)
        facts = render("parts/facts", report=report, headline=headline, suspected=self._suspected)
        self._suspected.update((f.id for f in report.alarms), (h.id for h in report.hypotheses))
        lead = notice("report_lead", run=run, report=report)
        return _paged(lead, data, Answer("", report=report, facts=redact(facts).splitlines()))

    def _page(self, result_id: str, number: int) -> Answer:
        result = self._finished.get(result_id)
        if not result:
            raise TrainsleuthError(f"no result has the id {result_id}: call its tool again")
        if number > len(result.pages):
            raise TrainsleuthError(f"the last page of {result_id} is {len(result.pages)}")
        text = render(
            "parts/result",
            lead=result.lead if number == 1 else "",
            data=result.pages[number - 1],
            id=result_id,
            page=number,
            pages=len(result.pages),
        )
        return replace(result.about, text=text) if number == 1 else Answer(text)


def _paged(lead: str, data: str, about: Answer) -> _Paged:
    """Redacted first, so that no key escapes by lying across two pages."""
    rest, pages = defused(redact(data)), []
    while len(rest) > _PAGE:
        line_end = rest.rfind("\n", _PAGE // 2, _PAGE)
        cut = line_end if line_end > 0 else _PAGE
        pages.append(rest[:cut])
        rest = rest[cut:].removeprefix("\n")
    return _Paged(clipped(defused(redact(lead)), _LONGEST_LEAD), [*pages, rest], about)
