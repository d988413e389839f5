"""Watches training inside the current process, as a notebook needs."""

import importlib
import linecache
import threading
from pathlib import Path
from types import TracebackType

from rich.console import Console

from trainsleuth import recorder
from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.conclude import conclude
from trainsleuth.diagnosis.records import begin_record, default_record_folder
from trainsleuth.diagnosis.run import Paced, examine_run
from trainsleuth.evidence.run import RecordReader
from trainsleuth.evidence.run.core import Ending
from trainsleuth.experiments.launch import new_launch_name
from trainsleuth.report import Report
from trainsleuth.report.terminal import print_finding, print_report


class Watch:
    """Prints each finding as it is established, and the report on leaving the block."""

    report: Report
    """Set on leaving the block."""

    def __init__(self, record: Path | None = None) -> None:
        self._case = Case.open(Path.cwd())
        self._folder = record or default_record_folder(self._case.root)
        self._is_named = bool(record)
        self._console = Console(highlight=False, force_jupyter=False)

    def __enter__(self) -> "Watch":
        name = new_launch_name()
        begin_record(self._case.root, self._folder, name, is_named=self._is_named)
        self._reader = RecordReader(self._folder, [name])
        # Only here does the host import torch, since it is the user's own process.
        self._session = importlib.import_module("trainsleuth.recorder.start").start_session(
            {
                recorder.FOLDER_VARIABLE: str(self._folder),
                recorder.LAUNCH_VARIABLE: name,
                recorder.ROOTS_VARIABLE: str(self._case.root),
            }
        )
        self._session.inventory.adopt_existing()
        self._done = threading.Event()
        self._judge = threading.Thread(target=self._announce_findings, daemon=True)
        self._judge.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self._done.set()
        self._judge.join()
        self._session.error = error
        self._session.finish()
        self._session.record.close()
        self._reader.run.ending = Ending(
            status=int(isinstance(error, Exception)),
            seconds=self._session.seconds,
            stopped="it was interrupted" if isinstance(error, KeyboardInterrupt) else None,
        )
        self.report = self._verdict()
        print_report(self.report, self._console)

    def _verdict(self) -> Report:
        self._reader.catch_up()
        report = conclude(self._case, [examine_run(self._case, self._reader.run)])
        for finding in report.findings:
            if (at := finding.location) and at.line:  # A cell's text is in memory, not on disk.
                cell_line = linecache.getline(at.path, at.line).strip()
                finding.source_line = finding.source_line or cell_line or None
        return report

    def _announce_findings(self) -> None:
        verdicts, announced = Paced(self._verdict), set[str]()
        while not self._done.wait(5):
            for finding in (verdicts.when_due() or Report()).alarms:
                if finding.id not in announced:
                    announced.add(finding.id)
                    print_finding(finding, self._console)
