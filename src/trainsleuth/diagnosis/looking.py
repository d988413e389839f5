"""Adds what the record shows to a report: vital signs, the views, and what is worth a look."""

import shlex
from pathlib import Path

from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.records import latest_record
from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.run import Run
from trainsleuth.report import Report
from trainsleuth.report.model import Look, Section
from trainsleuth.views.code import code
from trainsleuth.views.moments import Moments
from trainsleuth.views.show import data_pages, worth_a_look
from trainsleuth.views.vitals import vital_signs

_WHEN_NOTHING_STANDS_OUT = {
    "batch": "What the model saw, and its targets.",
    "loss": "The formula that was optimised.",
    "phases": "How evaluation differs from training.",
}


def add_views(case: Case, report: Report, run: Run, record: Path | None) -> None:
    """`record` is where `show` can find the run, if anywhere."""
    report.tables += vital_signs(run)
    moments = Moments(run)
    if not moments.all:
        return

    def sections() -> dict[str, list[Section]]:
        pages = (*data_pages(moments), code(moments))
        return {page.topic: page.fitted() for page in pages if not page.is_empty}

    report.views = sections
    has_cause = any(finding.id in case.catalog.causes for finding in report.alarms)
    if has_cause or not record or not run.trainers:
        return
    pages = data_pages(moments)
    facts = [(topic, text) for topic, _, text in worth_a_look(pages)]
    shown = {page.topic for page in pages if not page.is_empty} - {topic for topic, _ in facts}
    usual = [pair for pair in _WHEN_NOTHING_STANDS_OUT.items() if pair[0] in shown]
    report.worth_a_look = [
        Look(fact=text, command=f"trainsleuth show {topic}{_option_for(record)}")
        for topic, text in facts + usual[: max(1, len(usual) - len(facts))]
    ]


def _option_for(record: Path) -> str:
    try:
        is_latest = latest_record(Path.cwd()).resolve() == record.resolve()
    except TrainsleuthError:
        is_latest = False
    return "" if is_latest else f" --record {shlex.quote(str(record))}"
