"""Faults outside the script: in the data that a run read, and in the libraries that it imported."""

import itertools
import os
import time
from pathlib import Path

from trainsleuth.checks.run.libraries import describe_edit, library_edits
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.data import judge_data, part_behind, shown_path
from trainsleuth.evidence.data.audit import MOST_FILES, Data, read_data
from trainsleuth.evidence.data.fed import UNKNOWN_FILE, read_fed_rows
from trainsleuth.evidence.data.files import READERS, find_files, format_of
from trainsleuth.evidence.run import Run
from trainsleuth.evidence.run.agent_rows import value_rows
from trainsleuth.evidence.run.core import Imports
from trainsleuth.evidence.run.data import DatasetRows, LibraryEdit, OpenedFile
from trainsleuth.evidence.run.environments import environments
from trainsleuth.experiments.leave_out import files_without
from trainsleuth.experiments.substitution import Rerun
from trainsleuth.report import Finding, Location, Report

_DATA_FOLDERS = ("data", "dataset", "datasets")
_MEMORY_BUDGET = 48 << 20
_MOST_BYTES_READ = 256 << 20
_SECONDS = 3.0
_MOST_SOURCE_FILES = 40
_MOST_EDITS_BLAMED = 12
# These follow from how the run drew its samples, and the recorder sees them for itself.
_NOT_FROM_FED_ROWS = {"train-eval-overlap", "extreme-outliers", "samples-repeated"}


def examine_data(case: Case, run: Run, rerun: Rerun | None = None) -> Report:
    """Audit the files that the run opened, or with no run the project's data folder.

    If they are in order, audit the rows as the model was fed them.
    """
    files, unread = _affordable(_data_files(case, run))
    data = read_data(files, _MEMORY_BUDGET)
    data.code, data.deadline = _source(case, run), time.thread_time() + _SECONDS
    data.last_rewards = sorted({e.last for env in environments(run) for e in env.episodes})
    report = judge_data(case, data)
    if unread:
        report.notes.append(
            f"Left {unread} data files unread to save time; see `trainsleuth data`."
        )
    if report.alarms and rerun:
        _leave_out(case, report.alarms[0], data, rerun)
    elif not report.alarms:
        fed = _examine_fed_rows(case, run, data)
        report.findings += fed.findings
        report.checks += fed.checks
        report.tables += fed.tables
        report.charts += fed.charts
    return report


def _data_files(case: Case, run: Run) -> dict[str, Path]:
    if run.trainers:
        files = [case.root / opened.path for opened in run.facts(OpenedFile)]
    else:
        folders = [case.root / name for name in _DATA_FOLDERS if (case.root / name).is_dir()]
        files = list(itertools.islice(itertools.chain(*map(find_files, folders)), MOST_FILES))
    return {shown_path(case, f): f for f in files if format_of(f) in READERS and f.is_file()}


def _affordable(files: dict[str, Path]) -> tuple[dict[str, Path], int]:
    """Text has to be read through to be sampled, and an array does not."""
    kept, bytes_left = {}, _MOST_BYTES_READ
    for shown, file in files.items():
        cost = 0 if file.suffix in (".npy", ".safetensors", ".bin") else file.stat().st_size
        if cost <= bytes_left:
            kept[shown], bytes_left = file, bytes_left - cost
    return kept, len(files) - len(kept)


def _source(case: Case, run: Run) -> str:
    names = {name for imports in run.facts(Imports) for name in imports.files}
    files = [case.root / name for name in sorted(names, key=len)] or sorted(case.root.glob("*.py"))
    readable = [file for file in files[:_MOST_SOURCE_FILES] if file.is_file()]
    return "\n".join(file.read_text(encoding="utf-8", errors="replace") for file in readable)


def _examine_fed_rows(case: Case, run: Run, on_disk: Data) -> Report:
    datasets = [rows for rows in run.facts(DatasetRows) if os.path.exists(rows.file)]
    # An agent's memory holds what its environment returned, and the live checks judge that.
    if not datasets or any(process.derived(value_rows) for process in run.trainers):
        return Report()
    corpora = read_fed_rows(datasets, on_disk.corpora)
    report = judge_data(case, Data(corpora, code=on_disk.code, last_rewards=on_disk.last_rewards))
    report.findings = [f for f in report.findings if f.id not in _NOT_FROM_FED_ROWS]
    report.checks = [check for check in report.checks if check.id not in _NOT_FROM_FED_ROWS]
    site = datasets[0].site
    for finding in report.findings:
        finding.related = [r for r in finding.related if r.path not in UNKNOWN_FILE.values()]
        if finding.location and finding.location.path in UNKNOWN_FILE.values():
            finding.location = site and Location(path=site.path, line=site.line)
    return report


def _leave_out(case: Case, finding: Finding, data: Data, rerun: Rerun) -> None:
    part = part_behind(finding, data)
    # Leaving evaluation rows out would change the yardstick.
    if part is None or part.mask.all() or "eval" in part.corpus.splits[part.mask]:
        return
    files = files_without(part, case.root)
    outcome = files and rerun.with_files(files, "without the suspect data")
    if outcome:
        finding.evidence.append(f"in a run without that part, {outcome}")
        is_fair = "eval" in part.corpus.splits or outcome.role in ("success", "return")
        if outcome.improved and is_fair:
            finding.severity = "error"


def point_at_edits(found: Report, run: Run, rerun: Rerun | None = None) -> None:
    """Tie the alarms of `examine_run` to the lines by which a copied library was changed.

    Where no alarm leads into the copy, a run with the released files shows whether they matter.
    """
    edits = [edit for edit in library_edits(run) if edit.release and edit.line]
    if not 0 < len(edits) <= _MOST_EDITS_BLAMED:
        return
    blamed = [finding for finding in found.alarms if _blame(finding, edits)]
    note = next((finding for finding in found.findings if finding.id == "library-edited"), None)
    if blamed or not note or not rerun:
        return
    released = {edit.path: Path(edit.release).read_bytes() for edit in edits if edit.release}
    if outcome := rerun.with_files(released, "with the library as it was released"):
        note.evidence.append(f"in a run with the released files, {outcome}")
        if outcome.improved:
            note.severity = "warning"
            note.title += ", and training does better with the release"


def _blame(finding: Finding, edits: list[LibraryEdit]) -> bool:
    """Move a finding that lies in the library to the edit. Returns whether it moved."""
    places = [place for place in (finding.location, *finding.related) if place]
    if finding.setting and places and edits[0].package not in Path(places[0].path).parts:
        return False  # The project itself states the value.
    in_same_file = [
        (abs((place.line or 0) - (edit.line or 0)), number)
        for place in places
        for number, edit in enumerate(edits)
        if place.path == edit.path
    ]
    if not in_same_file and len(edits) > 1:
        return False
    edit = edits[min(in_same_file)[1] if in_same_file else 0]
    edited = Location(path=edit.path, line=edit.line)
    finding.evidence.append(describe_edit(edit))
    if places and not any(edit.package in Path(place.path).parts for place in places):
        finding.related.append(edited)
        return False
    finding.location, finding.related = edited, [place for place in places if place != edited]
    return True
