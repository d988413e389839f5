"""Runs the command again with some files replaced or removed, and compares the outcome."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import numpy as np

from trainsleuth.evidence.logs import read_output
from trainsleuth.evidence.logs.run import Series
from trainsleuth.experiments.access import GUARDED, Access
from trainsleuth.experiments.disposable import DisposableRun, disposable_run
from trainsleuth.recorder import SENSORS_VARIABLE

_LEAST_CHANGE = 0.04
_NOISE = 2.0
_TAIL = 0.2


@dataclass(frozen=True)
class BothWays:
    name: str
    role: str | None
    before: float
    after: float
    improved: bool
    """By more than either curve wanders at its end."""

    def __str__(self) -> str:
        return f"{self.name} ends at {self.after:.4g}, against {self.before:.4g}"


class Rerun:
    """Repeats a disposable run that finished, while the rest of the budget can hold another."""

    def __init__(
        self,
        root: Path,
        command: list[str],
        first: DisposableRun,
        budget: float,
        progress: TextIO | None = None,
        access: Access = GUARDED,
    ) -> None:
        self.access = access
        self.root, self.command, self.first, self.progress = root, command, first, progress
        self._seconds = first.run.ending.seconds if first.run.ending else 0.0
        self._left = budget - first.training_seconds

    def with_files(self, files: Mapping[str, bytes | None], purpose: str) -> BothWays | None:
        """None removes a file. The result is None if there is no time, or nothing to compare."""
        first = self.first
        if not first.run.complete or self._left < self._seconds:
            return None
        before = _headline(first.run.output, first.folder, first.started_at)
        if before is None:
            return None
        if self.progress:
            print(f"trainsleuth: running again {purpose}", file=self.progress, flush=True)
        after = self._run(files, before.name)
        return _compare(before, after) if after else None

    def _run(self, files: Mapping[str, bytes | None], metric: str) -> Series | None:
        limit = max(self._left, 2 * self._seconds)
        with disposable_run(
            self.root,
            self.command,
            budget=math.inf,
            access=self.access,
            replaced={self.root / name: content for name, content in files.items()},
            environment={SENSORS_VARIABLE: "sensors.crash"},
            enough=lambda now: "time ran out" if now.seconds > limit else None,
        ) as made:
            run = made.run
            self._left -= run.ending.seconds if run.ending else 0
            after = _headline(run.output, made.folder, made.started_at)
        return after if run.complete and after and after.name == metric else None


def _headline(output: str, folder: Path, since: float) -> Series | None:
    """A score that is printed once, at the end, says more of the outcome than a training loss."""
    runs = read_output(output, folder, since)
    found = [series for run in runs if (series := run.headline(least_values=1))]
    return next((series for series in found if series.role != "loss"), next(iter(found), None))


def _compare(before: Series, after: Series) -> BothWays:
    tails = [s.values[-max(1, int(_TAIL * len(s.values))) :] for s in (before, after)]
    old, new = (float(tail.mean()) for tail in tails)
    noise = float(np.sqrt(sum(np.nan_to_num(tail.var()) for tail in tails)))
    needed = max(_LEAST_CHANGE * max(abs(old), abs(new)), _NOISE * noise)
    recovered = bool(np.isfinite(new) and not np.isfinite(old))
    improved = recovered or before.direction * (new - old) > needed
    return BothWays(before.name, before.role, old, new, improved)
