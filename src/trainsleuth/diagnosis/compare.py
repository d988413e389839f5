"""Is one group of runs better than another, by more than their seeds differ?"""

import glob
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.comparison import Comparison, compare_groups
from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence import logs, provenance
from trainsleuth.evidence.scores import scores_in
from trainsleuth.experiments.launch import require_followable
from trainsleuth.experiments.seeds import Job, Outcome, run_locally, run_on_ray

DEFAULT_SEEDS = 5


def compare_runs(case: Case, first: str, second: str, metric: str | None = None) -> Comparison:
    """Each group is a folder of runs, one log, or a shell pattern for several."""
    return compare_groups([_read_group(str(first)), _read_group(str(second))], metric)


def compare_commands(
    case: Case,
    commands: Sequence[Sequence[str]],
    metric: str | None = None,
    *,
    seeds: int = DEFAULT_SEEDS,
    budget: float = math.inf,
    at_once: int | None = None,
    ray_address: str | None = None,
    progress: TextIO | None = None,
) -> Comparison:
    """One command for its spread over seeds, or two to set against each other."""
    for command in commands:
        require_followable(command)
    jobs = [
        Job(case.root, command, seed, budget, case.access)
        for command in commands
        for seed in range(seeds)
    ]
    outcomes = (
        run_on_ray(jobs, ray_address, progress)
        if ray_address
        else run_locally(jobs, at_once, progress)
    )
    groups = [
        (" ".join(command), outcomes[index * seeds : (index + 1) * seeds])
        for index, command in enumerate(commands)
    ]
    return compare_groups(groups, metric)


def _read_group(pattern: str) -> tuple[str, list[Outcome]]:
    paths = [pattern] if Path(pattern).exists() else sorted(glob.glob(pattern))
    if not paths:
        raise TrainsleuthError(f"{pattern}: no such file or folder")
    problems: list[str] = []
    runs = logs.read_logs(map(Path, paths), problems)
    return pattern, [
        Outcome(
            same[0].path, scores_in(same), provenance.of_folder(_folder(same[0])), notes=problems
        )
        for same in _by_run(runs)
    ]


def _folder(run: logs.Run) -> Path:
    path = Path(run.path.partition("#")[0])
    return path if path.is_dir() else path.parent


def _by_run(runs: list[logs.Run]) -> list[list[logs.Run]]:
    """Logs of different kinds in one folder are one run. Counting each would fake more seeds."""
    by_folder: dict[Path, list[logs.Run]] = {}
    for run in runs:
        by_folder.setdefault(_folder(run), []).append(run)
    grouped = []
    for together in by_folder.values():
        kinds = [(run.format, frozenset(series.name for series in run.series)) for run in together]
        grouped += [together] if len(set(kinds)) == len(kinds) else [[run] for run in together]
    return grouped
