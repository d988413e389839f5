"""Judges training logs: those named, those lying in a project, and those a run has just written."""

import contextlib
import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from trainsleuth.checks import run_checks
from trainsleuth.checks.logs.progress import looks_like_a_loss
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.curves import charts_of
from trainsleuth.diagnosis.printed_errors import finding_for
from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.logs import Run, read_logs, read_output
from trainsleuth.evidence.logs.discovery import find_logs
from trainsleuth.evidence.logs.names import vocabulary
from trainsleuth.evidence.logs.reading import OUTPUT, has_metrics, read_source
from trainsleuth.evidence.logs.run import NotALog
from trainsleuth.report import Finding, Report, SeriesSummary
from trainsleuth.report.summary import counted

Roles = Mapping[str, str]
"""The role of each metric name that the user has explained."""

_MOST_PROJECT_RUNS = 5
_MOST_PROJECT_FILES = 50
_LARGEST_UNASKED = 100 << 20
_SAME_RUN_SECONDS = 600
_BRIEF_SECONDS = 900
_POLL_SECONDS = 2.0
_NAMES_SHOWN = 8

# A finding on the left says all that those on the right would.
_COVERS = {
    "loss-non-finite": ("loss-flat", "metric-plateau", "gradient-norm-explodes", "loss-spikes"),
    "loss-diverges": ("loss-flat", "loss-spikes", "metric-plateau"),
    "loss-stuck-at-chance": ("loss-flat", "metric-plateau"),
    "loss-flat": ("metric-plateau",),
    "loss-zero": ("loss-flat", "gradient-norm-vanishes"),
    "collapse-after-peak": ("metric-plateau",),
    "overfitting": ("metric-plateau",),
    "return-rises-success-does-not": ("metric-plateau",),
    "jump-on-resume": ("loss-spikes",),
    "epoch-sawtooth": ("loss-spikes",),
}


def examine_logs(case: Case, paths: Iterable[Path], metrics: Roles | None = None) -> Report:
    problems: list[str] = []
    report = examine_runs(case, read_logs(paths, problems, tracebacks=True), metrics)
    report.notes += problems
    return report


def examine_runs(case: Case, runs: Sequence[Run], metrics: Roles | None = None) -> Report:
    """For logs that the user asked about, so the notes also say what is missing from them."""
    _assign_roles(runs, metrics or {})
    report = Report()
    for run in runs:
        if run.error:
            report.findings.append(finding_for(run.error, _shown(case, run.path), case.catalog))
        if not run.series:
            report.notes.append(f"Read {_shown(case, run.path)} (a traceback, and no metric).")
            continue
        guess = _guess_role(run)
        _add(report, _judge(case, run, labelled=len(runs) > 1))
        report.notes += filter(None, [guess or _what_to_log(run) if len(runs) == 1 else guess])
    return report


def examine_project_logs(case: Case, fresh_run: bool = False) -> Report:
    """The newest logs in the project. Those of earlier runs may predate a fix, and give notes."""
    search = find_logs(case.root, case.settings.exclude)
    report, newest, used = Report(), None, 0
    for source in search.sources[::-1][:_MOST_PROJECT_FILES]:
        with contextlib.suppress(NotALog, OSError):
            if source.size > _LARGEST_UNASKED:
                report.notes.append(
                    f"{_shown(case, str(source.path))} is large: name it to read it."
                )
            elif has_metrics(run := read_source(source)[-1]):
                newest = newest or source.written
                part = _judge(case, run, labelled=True)
                if fresh_run or source.written < newest - _SAME_RUN_SECONDS:
                    part = _as_history(part)
                _add(report, part)
                used += 1
        if used == (1 if fresh_run else _MOST_PROJECT_RUNS):
            if source is not search.sources[0]:
                report.notes.append("Older logs were not read: name them to have them judged.")
            break
    if not search.complete:
        report.notes.append("The project has too many folders to search them all for logs.")
    return report


def examine_output(
    case: Case,
    text: str,
    folder: Path | None = None,
    since: float = 0.0,
    finished: bool = False,
    seconds: float = math.inf,
    kind: str | None = None,
) -> Report:
    """One run's console text, and the logs under `folder` that were written from `since` on.

    Unless the run has `finished`, whatever more training might mend is only a note. So is whatever
    a healthy toy might show, if it has lasted few `seconds`.
    """
    report = Report()
    for run in read_output(text, folder, since, kind):
        run.finished, run.brief = finished, seconds < _BRIEF_SECONDS
        if folder and run.path != OUTPUT:
            run.path = str(Path(run.path).relative_to(folder))
        part = _judge(case, run, labelled=False)
        # These are all views of one run, so each symptom and each curve is reported once.
        alarms, titles = {f.id for f in report.alarms}, {chart.title for chart in report.charts}
        stronger = {finding.id for finding in part.alarms} - alarms
        report.findings = [finding for finding in report.findings if finding.id not in stronger]
        known = {finding.id for finding in report.findings}
        part.findings = [finding for finding in part.findings if finding.id not in known]
        part.charts = [chart for chart in part.charts if chart.title not in titles]
        _add(report, part)
    return report


def follow_logs(
    case: Case, paths: Sequence[Path], metrics: Roles, announce: Callable[[Finding], None]
) -> Report:
    """Announce each error and warning as it appears, until interrupted. Returns the last report."""
    for path in paths:
        path.stat()
    announced: set[tuple[str, object]] = set()
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            began = time.monotonic()
            with contextlib.suppress(NotALog, FileNotFoundError):  # Nothing is logged yet.
                runs = read_logs(paths)
                for run in runs:
                    run.finished = False
                present = {n: role for n, role in metrics.items() if any(r.named(n) for r in runs)}
                for finding in examine_runs(case, runs, present).alarms:
                    if (key := (finding.id, finding.location)) not in announced:
                        announced.add(key)
                        announce(finding)
            # A large log is read again less often, to leave the machine to the training.
            time.sleep(max(_POLL_SECONDS, 10 * (time.monotonic() - began)))
    return examine_logs(case, paths, metrics)


def _judge(case: Case, run: Run, labelled: bool) -> Report:
    run.path = _shown(case, run.path)
    with np.errstate(all="ignore"):  # A diverged run's values overflow when they are added.
        report = run_checks("logs", run, case.catalog)
    covered = {
        (other, is_alarm)
        for finding in report.findings
        for other in _COVERS.get(finding.id, ())
        for is_alarm in {False, finding.is_alarm}
    }
    report.findings = [f for f in report.findings if (f.id, f.is_alarm) not in covered]
    if run.path == OUTPUT:
        for finding in report.findings:
            finding.location = None
    report.series = [
        SeriesSummary(name=series.name, points=series.points, last=series.values[-1], run=run.path)
        for series in run.series
    ]
    report.charts = charts_of(run, report.findings, labelled)
    report.notes = [_what_was_read(run)]
    return report


def _shown(case: Case, path: str) -> str:
    inside = Path(path).is_relative_to(case.root)
    return str(Path(path).relative_to(case.root)) if inside else path


def _what_was_read(run: Run) -> str:
    remarks = [run.format, counted(len(run.series), "metric"), *run.notes]
    judged = [series for series in run.series if series.role]
    if resumes := next((series.resumes for series in judged if series.resumes), None):
        remarks.append(f"resumed at {run.unit} {resumes[0]:,.10g}, and the later values count")
    if restarts := max((series.restarts for series in judged), default=0):
        remarks.append(f"holds {restarts + 1} runs or phases, of which the last is judged")
    if not run.finished:
        remarks.append("the run had not finished")
    name = "the command's output" if run.path == OUTPUT else run.path
    return f"Read {name} ({'; '.join(remarks)})."


def _as_history(report: Report) -> Report:
    for finding in report.findings:
        finding.severity = "note"
        finding.evidence.append("from an earlier run's log, which may predate the present code")
    # It is no evidence about the code as it is now, for or against.
    return Report(findings=report.findings, series=report.series, notes=report.notes)


def _add(report: Report, part: Report) -> None:
    for field in ("findings", "checks", "series", "notes", "charts"):
        getattr(report, field).extend(getattr(part, field))


def _assign_roles(runs: Sequence[Run], metrics: Roles) -> None:
    for name, role in metrics.items():
        plain = role.removeprefix("val_")
        if plain not in vocabulary().roles:
            raise TrainsleuthError(
                f"{role}: no such role; choose from {', '.join(vocabulary().roles)}"
            )
        if not any(run.named(name) for run in runs):
            raise TrainsleuthError(f"{name}: no such metric; the logs have {_some_names(runs)}")
        for run in runs:
            run.assign(name, plain, held_out=plain != role)


def _guess_role(run: Run) -> str | None:
    """Where no name is known, say so. A lone curve is told by its shape."""
    if any(series.role for series in run.series):
        return None
    if len(run.series) > 1:
        return f"None of these names is known: {_some_names([run])}. Give --metric ROLE=NAME."
    curve = run.series[0]
    role = "loss" if looks_like_a_loss(curve) else "score"
    run.assign(curve.name, role)
    return f"{curve.name} was taken for a {role}. If it is not, give --metric ROLE={curve.name}."


def _some_names(runs: Sequence[Run]) -> str:
    names = list(dict.fromkeys(series.name for run in runs for series in run.series))
    return ", ".join(names[:_NAMES_SHOWN]) + (", ..." if len(names) > _NAMES_SHOWN else "")


def _what_to_log(run: Run) -> str | None:
    missing = [role for role in vocabulary().kinds[run.kind].should_log if not run.curves(role)]
    if run.kind == "supervised" and not any(series.held_out for series in run.series):
        missing.append("a validation metric")
    listed = ", ".join(role.replace("_", " ").replace(" kl", " KL") for role in missing)
    return f"Not logged, and worth logging in such a run: {listed}." if missing else None
