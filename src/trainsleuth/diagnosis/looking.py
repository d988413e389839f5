"""Adds what the record shows to a report: vital signs, views, what is worth a look, a verdict."""

from importlib.metadata import version
from pathlib import Path

from trainsleuth.checks.registry import RECORDER_FAILED
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.hypotheses import complaint_in, ruled_out
from trainsleuth.diagnosis.records import latest_record
from trainsleuth.diagnosis.settling import how_to_settle, record_option
from trainsleuth.diagnosis.verdict import leading_cause, verdict_on
from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.run import Run
from trainsleuth.evidence.run.core import Imports
from trainsleuth.evidence.run.environments import Profile
from trainsleuth.evidence.run.lm.kind import kind_of
from trainsleuth.report import Report
from trainsleuth.report.model import Look, Section
from trainsleuth.views.code import code
from trainsleuth.views.moments import Moments
from trainsleuth.views.show import data_pages, worth_a_look
from trainsleuth.views.vitals import vital_signs

_WHEN_NOTHING_STANDS_OUT = {
    "episode": "What the policy did, and what it was paid for.",
    "batch": "What the model saw, and its targets.",
    "loss": "The formula that was optimised.",
    "phases": "How evaluation differs from training.",
}
_LAST_LOOK = ("code", "Each line that ran, with its values.")
_MOST_LOOKS = 3


def add_views(case: Case, report: Report, run: Run, record: Path | None) -> None:
    """`record` is where `show` can find the run, if anywhere."""
    if record and not _is_latest(record):
        report.record = str(record)
        for guess in report.hypotheses:
            guess.test = how_to_settle(case.catalog.causes[guess.id], case, report)
    moments = Moments(run)

    def sections() -> dict[str, list[Section]]:
        pages = (*data_pages(moments), code(moments))
        return {page.topic: page.fitted() for page in pages if not page.is_empty}

    cause = leading_cause(case, report)
    is_proven = cause is not None and cause.severity == "error"
    tables = vital_signs(run)  # With a cause in hand, the layers are left to `show layers`.
    report.tables += [t for t in tables if not (is_proven and t.title.startswith("Layers"))]
    for finding in report.findings:
        if report.was_watched and "`trainsleuth diagnose" in finding.fix:
            finding.fix = "Look at what the model saw and what it optimised, with `show`."
    if moments.all:
        report.views = sections
        if record and run.trainers and not is_proven:
            report.worth_a_look = _looks(moments, record_option(report))
    report.about = _about(case, run)
    report.answer = verdict_on(case, report, run)
    _mark_what_matters(case, report)


def _looks(moments: Moments, option: str) -> list[Look]:
    pages = data_pages(moments)
    facts = [(topic, text) for topic, _, text in worth_a_look(pages)]
    shown = {page.topic for page in pages if not page.is_empty} - {topic for topic, _ in facts}
    usual = [pair for pair in _WHEN_NOTHING_STANDS_OUT.items() if pair[0] in shown]
    if not (moments.run.facts(Profile) or kind_of(moments.run) == "rlhf"):
        usual = [pair for pair in usual if pair[0] != "episode"]
    looks = facts + usual[: max(1, _MOST_LOOKS - len(facts))] + [_LAST_LOOK]
    return [
        Look(fact=text, command=f"trainsleuth show {topic}{option}", stands_out=number < len(facts))
        for number, (topic, text) in enumerate(looks)
    ]


def _about(case: Case, run: Run) -> dict[str, str]:
    about = {"command": case.shown_command} if case.command else {}
    for process in (run.trainers or run.processes)[:1]:
        about = about or {"script": process.header.script}
        about |= {"python": process.header.python, "torch": process.header.torch}
        about |= {n: v for fact in process.facts(Imports) for n, v in fact.versions.items() if v}
    return about | {"trainsleuth": version("trainsleuth")}


def _mark_what_matters(case: Case, report: Report) -> None:
    """A skipped check matters if the run could have its fault, and the complaint could be of it."""
    if not report.was_watched:
        return
    complaint = complaint_in(case, report)
    impossible = ruled_out(case.catalog, complaint, report)
    settled = {check.id for check in report.checks if check.status in ("clean", "fired")}
    suspected = {guess.id for guess in report.hypotheses}
    for check in report.checks:
        has_failed = (check.reason or "").startswith(RECORDER_FAILED)
        is_open = check.evidence == "run" and check.id not in impossible | settled
        check.matters = has_failed or (is_open and (not complaint or check.id in suspected))


def _is_latest(record: Path) -> bool:
    try:
        return latest_record(Path.cwd()).resolve() == record.resolve()
    except TrainsleuthError:
        return False
