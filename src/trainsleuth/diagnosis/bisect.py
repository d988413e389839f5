"""Which commit made the metric worse, and which line in it?"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from trainsleuth.diagnosis.case import Case
from trainsleuth.diagnosis.diff import WORKING_TREE, diff_versions
from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.diff.changes import Alignment
from trainsleuth.evidence.scores import Score, finals, shared_score
from trainsleuth.experiments.launch import require_followable
from trainsleuth.experiments.lockstep import Lockstep, Version
from trainsleuth.experiments.revisions import History
from trainsleuth.experiments.seeds import Job, Outcome, run_job
from trainsleuth.report import Report
from trainsleuth.report.model import Table
from trainsleuth.report.summary import counted

# The loss of metric must be so many times the gap between two seeds of the good commit.
_BEYOND_NOISE = 3
_PROSE = (".md", ".rst", ".png", ".jpg", ".svg", ".pdf")


@dataclass
class _Candidate:
    commit: str | None
    """None for the working tree."""
    version: Version
    outcomes: list[Outcome] = field(default_factory=list)


def bisect(
    case: Case, runner: Lockstep, revision: str, command: Sequence[str], metric: str | None = None
) -> Report:
    require_followable(command)
    history = History(case.root)
    good = history.commit(revision)
    commits = [
        _Candidate(commit, Version(history.describe(commit), command, history.files_at(commit)))
        for commit in (good, *history.since(good))
    ]
    every = [*commits, _Candidate(None, Version(WORKING_TREE, command))]
    candidates = every[:1] + [
        new
        for old, new in itertools.pairwise(every)
        if not _says_the_same(old.version, new.version)
    ]
    if len(candidates) == 1:
        raise TrainsleuthError(
            f"nothing but names, comments and prose has changed since {revision}"
        )
    search = _Search(runner, candidates, metric)
    if search.is_worse:
        before, culprit, unknown = search.narrow()
        report = diff_versions(case, runner, culprit.version, before.version)
        report.commit = culprit.commit
        _point_at_working_tree(report, case.root, culprit.version)
        report.notes.insert(
            0, f"The first version with the worse {search.name} is {culprit.version.label}."
        )
        if labels := "; ".join(candidate.version.label for candidate in unknown):
            report.notes.insert(1, f"It may also be one that does not run: {labels}.")
    else:
        within = f"{search.name} is no worse than at {revision} by more than seeds differ"
        report = Report(notes=[f"{within}, so there is no commit to find."])
    report.tables.append(search.table())
    trainings = counted(sum(len(c.outcomes) for c in candidates), "training")
    same = len(every) - len(candidates) - (not commits[-1].version.replaced)
    report.notes.append(
        f"Made {trainings}, and passed over {counted(same, 'commit')} that changed no statement."
    )
    return report


class _Search:
    def __init__(self, runner: Lockstep, candidates: list[_Candidate], metric: str | None) -> None:
        self.runner, self.candidates = runner, candidates
        good, bad = candidates[0], candidates[-1]
        for candidate in (bad, good, good):
            if failure := self._train(candidate).failure:
                raise TrainsleuthError(f"{candidate.version.label} does not run: {failure}")
        scores = shared_score(
            [outcome.scores for outcome in (*good.outcomes, *bad.outcomes)], metric
        )
        if not scores or not scores[0].direction:
            known = ", ".join(score.name for score in bad.outcomes[0].scores) or "none"
            raise TrainsleuthError(
                f"both ends must report a loss or a score, which --metric can name; found: {known}"
            )
        self.name, self._direction = scores[0].name, scores[0].direction
        first, second, worst = (self._merit(outcome) for outcome in (*good.outcomes, *bad.outcomes))
        assert first is not None and second is not None and worst is not None
        usual = (first + second) / 2
        self.is_worse = usual - worst > _BEYOND_NOISE * abs(first - second)
        self._middle = (usual + worst) / 2 if math.isfinite(worst) else -math.inf

    def narrow(self) -> tuple[_Candidate, _Candidate, list[_Candidate]]:
        """The last good one, the first bad one, and those between them that do not run."""
        left = list(self.candidates)
        while len(left) > 2:
            middle = len(left) // 2
            merit = self._merit(self._train(left[middle]))
            if merit is None:
                del left[middle]
            else:
                left = left[middle:] if merit > self._middle else left[: middle + 1]
        first, last = map(self.candidates.index, left)
        return left[0], left[1], self.candidates[first + 1 : last]

    def table(self) -> Table:
        rows = [
            [candidate.version.label, ", ".join(map(self._shown, candidate.outcomes))]
            for candidate in self.candidates
            if candidate.outcomes
        ]
        return Table(title="Trained, oldest first", columns=["version", self.name], rows=rows)

    def _train(self, candidate: _Candidate) -> Outcome:
        runner, version = self.runner, candidate.version
        runner.say(f"training {version.label}")
        seed = len(candidate.outcomes)
        outcome = run_job(
            Job(runner.root, version.command, seed, runner.budget, runner.access, version.replaced)
        )
        candidate.outcomes.append(outcome)
        return outcome

    def _score(self, outcome: Outcome) -> Score | None:
        return next(
            (s for s in outcome.scores if s.name == self.name and not outcome.failure), None
        )

    def _merit(self, outcome: Outcome) -> float | None:
        """Higher is better. Runs that the budget stopped are taken as far as the good end got."""
        if not (score := self._score(outcome)):
            return None
        reference = self._score(self.candidates[0].outcomes[0])
        assert reference
        value = self._direction * finals([score, reference], outcome.complete)[0]
        return value if math.isfinite(value) else -math.inf

    def _shown(self, outcome: Outcome) -> str:
        merit = self._merit(outcome)
        return (
            f"skipped: {outcome.failure or 'no such metric'}"
            if merit is None
            else f"{self._direction * merit:.4g}"
        )


def _says_the_same(old: Version, new: Version) -> bool:
    """Only prose differs, or the names, comments and layout of Python files."""
    paths = [p for p in old.replaced.keys() | new.replaced.keys() if p.suffix not in _PROSE]
    before, after = ({str(p): version.contents(p) for p in paths} for version in (old, new))
    differing = [path for path in before if before[path] != after[path]]
    if not all(path.endswith(".py") and before[path] and after[path] for path in differing):
        return False
    texts = (
        {p: (files[p] or b"").decode(errors="replace") for p in differing}
        for files in (before, after)
    )
    return not differing or Alignment(*texts).is_same


def _point_at_working_tree(report: Report, root: Path, version: Version) -> None:
    """Later commits may have moved the line."""
    for finding in report.findings:
        at = finding.location
        file = (root / at.path).resolve() if at else root
        if at and at.line and file in version.replaced and file.is_file():
            then, now = (
                (text or b"").decode(errors="replace")
                for text in (version.contents(file), file.read_bytes())
            )
            if line := Alignment({at.path: then}, {at.path: now}).other_line(at.path, at.line):
                finding.location = at.model_copy(update={"line": line})
                finding.source_line = now.split("\n")[line - 1].strip()
            else:
                finding.evidence.append(
                    f"the line is that of {version.label}, and has changed since"
                )
