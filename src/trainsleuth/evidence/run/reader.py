"""Reads a record folder, which may still be growing."""

import glob
import json
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.agents.updates import Updates
from trainsleuth.evidence.run.core import Ending, Failure, Header, Process, Run
from trainsleuth.evidence.run.format_1 import migrate
from trainsleuth.evidence.run.last_seen import add_last_seen, inferred_ending
from trainsleuth.evidence.snapshot.snapshot import DAMAGE, Snapshot
from trainsleuth.recorder import RECORD_FORMAT
from trainsleuth.recorder.schema import SNAPSHOT_SUFFIX, UPDATE_SUFFIX

_SAME_JOB_SECONDS = 600


class RecordReader:
    def __init__(self, folder: Path, launches: Collection[str]) -> None:
        self.folder, self.launches = folder, launches
        self.run = Run()
        self._snapshots: set[Path] = set()
        self._updates: defaultdict[Process, Updates] = defaultdict(Updates)
        self._offsets: dict[Path, int] = {}
        self._processes: dict[Path, Process | None] = {}

    def catch_up(self) -> bool:
        """Read the whole lines that are new. Returns whether there were any."""
        grew = False
        for file in sorted(self.folder.glob("*.jsonl")):
            if launch_of(file) not in self.launches:
                continue
            offset = self._offsets.get(file, 0)
            if file.stat().st_size == offset or self._processes.get(file, True) is None:
                continue
            with file.open("rb") as stream:
                stream.seek(offset)
                for line in stream:
                    if line.endswith(b"\n"):
                        offset += len(line)
                        self._take(file, line)
                        grew = True
            self._offsets[file] = offset
        self._read_snapshots()
        self.run.processes.sort(key=lambda process: process.header.started)
        return grew

    def _read_snapshots(self) -> None:
        present = set(self.folder.glob(f"*{SNAPSHOT_SUFFIX}"))
        for known in self.run.processes:  # A long run prunes them, and so must its watcher.
            known.snapshots[:] = [kept for kept in known.snapshots if kept.file in present]
        present.update(self.folder.glob(f"*{UPDATE_SUFFIX}"))
        for file in sorted(present - self._snapshots):
            # "run.host-rank0-12.0003.snapshot" belongs to "run.host-rank0-12.jsonl".
            if process := self._processes.get(file.with_suffix("").with_suffix(".jsonl")):
                self._snapshots.add(file)
                try:
                    snapshot = Snapshot(file)
                except DAMAGE:
                    process.unreadable += file.exists()
                    continue
                if file.suffix == UPDATE_SUFFIX:
                    self._take_update(process, snapshot)
                else:
                    process.add_snapshot(snapshot)

    def _take_update(self, process: Process, snapshot: Snapshot) -> None:
        """Only its facts are kept, as a long run has hundreds of these."""
        try:
            facts = self._updates[process].facts_in(snapshot)
        except Exception as error:  # The checks that need them are skipped, and the others run.
            text = f"{type(error).__name__}: {error}"
            facts = [{"kind": Failure.kind, "part": "trace of an RL update", "error": text}]
        for fact in facts:
            process.add(fact)

    def _take(self, file: Path, line: bytes) -> None:
        if not line.strip():
            return
        fact = _parse(line)
        if file not in self._processes:
            self._processes[file] = process = _open_process(file, fact)
            self.run.processes += [process] if process else []
        elif process := self._processes[file]:
            if fact and fact["kind"] == "dataset_rows":  # The record may have been moved.
                fact["file"] = str(self.folder / Path(str(fact.get("file"))).name)
            if fact:
                process.add(fact)
            else:
                process.unreadable += 1


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        fact = json.loads(line)
    except (ValueError, RecursionError):
        return None
    is_fact = (
        isinstance(fact, dict)
        and isinstance(fact.get("kind"), str)
        and isinstance(fact.get("step", 0), int)
    )
    return fact if is_fact else None


def _open_process(file: Path, first: dict[str, Any] | None) -> Process | None:
    """None for some other JSON Lines file that lies in the folder."""
    if not first or first["kind"] != "process":
        return None
    if first.get("format") not in range(1, RECORD_FORMAT + 1):
        raise TrainsleuthError(
            f"{file}: record format {first.get('format')!r} needs a newer trainsleuth"
        )
    try:
        return Process(Header.model_validate(first))
    except ValidationError as error:
        raise TrainsleuthError(f"{file}:1: the record's first line is damaged") from error


def read_record(path: Path) -> Run:
    """The latest run in a folder, or the run that a file in it belongs to.

    It comes with the parts that other hosts or ranks recorded of it.
    """
    folder = path.parent if path.is_file() else path
    jobs = _jobs(folder)
    wanted = (job for job in jobs if not path.is_file() or launch_of(path) in job)
    launches = next(wanted, [])
    reader = RecordReader(folder, launches)
    others = (job[0] for job in jobs if job is not launches)
    reader.run.others = [str(min(folder.glob(f"{glob.escape(job)}.*"))) for job in others]
    reader.catch_up()
    for process in reader.run.processes:
        if process.header.format == 1:
            migrate(process)
    for launch in reversed(launches):
        if (file := ending_file(folder, launch)).exists():
            try:
                ending = Ending.model_validate_json(file.read_bytes())
            except ValidationError as error:
                raise TrainsleuthError(f"{file}: the file is damaged") from error
            if not reader.run.ending or ending.status:
                reader.run.ending = ending
        if (file := output_file(folder, launch)).exists():
            text = file.read_bytes().decode(errors="replace")
            reader.run.output = max(reader.run.output, text, key=len)
    add_last_seen(reader.run, folder, launches)
    reader.run.ending = reader.run.ending or inferred_ending(reader.run)
    return reader.run


def ending_file(folder: Path, launch: str) -> Path:
    return folder / f"{launch}.ending.json"


def output_file(folder: Path, launch: str) -> Path:
    return folder / f"{launch}.output.txt"


def launch_of(file: Path) -> str:
    return file.name.partition(".")[0]


def _jobs(folder: Path) -> list[list[str]]:
    """The launches of each job, latest first. A launch's name begins with its time."""
    headers: dict[str, list[Header]] = {launch_of(f): [] for f in folder.glob("*.ending.json")}
    for file in folder.glob("*.jsonl"):
        with file.open("rb") as stream:
            if process := _open_process(file, _parse(stream.readline())):
                headers.setdefault(launch_of(file), []).append(process.header)
    jobs: list[list[str]] = []
    for launch in sorted(headers, reverse=True):
        for job in jobs:
            pairs = [(new, old) for new in headers[launch] for name in job for old in headers[name]]
            if pairs and all(_are_peers(*pair) for pair in pairs):
                job.append(launch)
                break
        else:
            jobs.append([launch])
    return jobs


def _are_peers(one: Header, other: Header) -> bool:
    """The processes of one job start together in different places."""
    elsewhere = (one.host, one.rank) != (other.host, other.rank)
    is_ranked = one.rank is not None or other.rank is not None
    same_rank = one.rank is not None and one.rank == other.rank
    together = abs(one.started - other.started) < _SAME_JOB_SECONDS
    return elsewhere and is_ranked and not same_rank and together
