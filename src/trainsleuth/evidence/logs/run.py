"""One run's curves, whatever they were read from."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.logs.names import Meaning, meaning, roles_by_trainer, vocabulary

Floats = NDArray[np.float64]

_OUTCOMES = ("success", "accuracy", "error", "loss")
_RL_OUTCOMES = ("success", "score", "return", "accuracy")
_TELLING_VARIANTS = ("return", "score", "policy_loss", "value_loss", "adversarial_loss")


class NotALog(TrainsleuthError):
    """A file holds no curves, or cannot be read without guessing."""


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    steps: Floats
    values: Floats
    """As logged, less any that a restart or resume superseded."""
    meaning: Meaning
    points: int
    """How many values the log holds, superseded ones included."""
    resumes: tuple[float, ...] = ()
    """The first step of each stretch that continues from a checkpoint."""
    restarts: int = 0
    """How many earlier attempts or phases came before `values`."""

    @classmethod
    def logged(cls, name: str, steps: Floats, values: Floats) -> "Series":
        """From values in the order of writing. Where the steps go back, the later ones count."""
        points = len(values)
        rewinds = np.flatnonzero(steps[1:] < steps[:-1]) + 1
        if _counter_wraps(steps, values, rewinds):
            return cls(name, np.arange(points, dtype=float), values, meaning(name), points)
        restarts = rewinds[steps[rewinds] <= steps[0]]
        start = restarts[-1] if len(restarts) else 0
        resumes = tuple(steps[rewinds[rewinds > start]].tolist())
        steps, values = steps[start:], values[start:]
        if resumes:
            next_resume = np.full(len(steps), np.inf)
            ends = rewinds[rewinds > start] - start - 1
            next_resume[ends] = resumes
            kept = steps < np.minimum.accumulate(next_resume[::-1])[::-1]
            steps, values = steps[kept], values[kept]
        return cls(name, steps, values, meaning(name), points, resumes, len(restarts))

    @property
    def role(self) -> str | None:
        return self.meaning.role

    @property
    def held_out(self) -> bool:
        return self.meaning.held_out

    @property
    def direction(self) -> int:
        """1 if higher is better, -1 if lower is, and 0 if neither."""
        better = vocabulary().roles[self.role].better if self.role else None
        return {"higher": 1, "lower": -1, None: 0}[better]

    @cached_property
    def ceiling(self) -> float | None:
        if not self.role or not vocabulary().roles[self.role].bounded or np.any(self.values > 100):
            return None
        return 100.0 if np.any(self.values > 1.001) else 1.0

    @cached_property
    def finite(self) -> "Series":
        """The finite values, with the sign that the role expects."""
        kept = np.isfinite(self.values)
        if kept.all() and self.meaning.sign == 1:
            return self
        values = self.values[kept] * self.meaning.sign
        return replace(
            self, steps=self.steps[kept], values=values, meaning=replace(self.meaning, sign=1)
        )

    def since(self, index: int) -> "Series":
        return replace(self, steps=self.steps[index:], values=self.values[index:])

    def until(self, index: int) -> "Series":
        return replace(self, steps=self.steps[:index], values=self.values[:index])

    def __len__(self) -> int:
        return len(self.values)


def _counter_wraps(steps: Floats, values: Floats, rewinds: NDArray[np.intp]) -> bool:
    """Whether the steps start again and again while the curve carries on, as a batch index does."""
    if len(rewinds) < 2 or np.any(steps[rewinds] > steps[0]):
        return False
    carries_on = abs(values[rewinds] - values[rewinds - 1]) <= abs(values[rewinds] - values[0])
    return bool(carries_on.mean() > 0.5)


@dataclass
class PrintedError:
    log_line: int
    rank: int | None
    error: str = ""
    message: str = ""
    place: str | None = None
    """The innermost file and line that is not in a library."""
    followers: int = 0
    """How many other tracebacks the job printed as it ended."""

    def __str__(self) -> str:
        return f"{self.error}: {self.message}" if self.message else self.error


@dataclass(eq=False)
class Run:
    format: str
    series: list[Series]
    path: str = ""
    unit: str = "step"
    """What the steps count."""
    epoch_starts: Floats = field(default_factory=lambda: np.empty(0))
    resumes: tuple[float, ...] = ()
    """Steps at which the log shows a new process, beyond those where the steps go back."""
    notes: list[str] = field(default_factory=list)
    finished: bool = True
    """False while the run goes on, or when it was cut short."""
    known_kind: str | None = None
    """What the recorder saw, which counts for more than the metrics' names."""
    brief: bool = False
    """Known to have lasted only minutes, as a trial or a toy does."""
    error: PrintedError | None = None
    """The exception with which console text ends."""

    def __post_init__(self) -> None:
        for name, role in roles_by_trainer([series.name for series in self.series]):
            self.assign(name, role)

    def named(self, name: str) -> Series | None:
        return next((series for series in self.series if series.name == name), None)

    def curves(self, *roles: str, held_out: bool | None = None, points: int = 1) -> list[Series]:
        """The finite part of each series in these roles: plain metrics first, then longer ones."""
        roles += ("kl",) if self._meaning_of_kl() in roles else ()
        found = (
            s.finite for s in self.series if s.role in roles and held_out in (None, s.held_out)
        )
        long_enough = (series for series in found if len(series) >= points)
        return sorted(long_enough, key=lambda series: (len(series.meaning.variant), -len(series)))

    def headline(self, least_values: int = 2) -> Series | None:
        """The series that best measures the outcome: a task metric, held out if there is one."""
        roles = _RL_OUTCOMES if self.is_rl else _OUTCOMES

        def rank(series: Series) -> tuple[int, ...]:
            is_loss, variant = series.role == "loss", len(series.meaning.variant)
            is_short = len(series) < least_values
            return is_short, is_loss, variant, roles.index(series.role), not series.held_out

        # Outside RL a bare "score" may be anything, even a loss, so it counts only when alone.
        return min(self.curves(*roles), key=rank, default=next(iter(self.curves("score")), None))

    @property
    def kind(self) -> str:
        if self.known_kind:
            return self.known_kind
        roles, kinds = self._telling_roles(), vocabulary().kinds.items()
        return next(name for name, kind in kinds if any(sign <= roles for sign in kind.signs))

    @property
    def is_rl(self) -> bool:
        return self.kind in ("rl", "on-policy", "off-policy", "rlhf")

    def assign(self, name: str, role: str | None, held_out: bool = False) -> None:
        self.series = [
            replace(series, meaning=Meaning(role, held_out or series.held_out))
            if series.name == name
            else series
            for series in self.series
        ]

    def _meaning_of_kl(self) -> str | None:
        if self.kind in ("rlhf", "preference"):
            return "reference_kl"
        # Without episodes, a bare "kl" may be a VAE's, or a hand-written RLHF loop's.
        return "policy_kl" if "episode_length" in self._telling_roles() else None

    def _telling_roles(self) -> set[str | None]:
        """Those that say what kind of run this is. A setting that is printed once does not."""
        roles = {
            series.role
            for series in self.series
            if series.points > 1
            and (not series.meaning.variant or series.role in _TELLING_VARIANTS)
        }
        return roles | {"episode_length"} if self.unit == "episode" and "score" in roles else roles
