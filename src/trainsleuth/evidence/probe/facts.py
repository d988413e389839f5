"""The facts that the recorder's interventions write."""

import math

from pydantic import BaseModel

from trainsleuth.evidence.run import Fact, Site


class Refusal(Fact):
    kind = "probe_refusal"
    reason: str


class Hold(Fact):
    """The intervention changed what it was meant to."""

    kind = "probe_hold"
    site: Site | None


class Acts(Fact):
    """The script uses an environment."""

    kind = "probe_acts"


class Seeded(Fact):
    kind = "probe_seeded"


class Losses(Fact):
    kind = "probe_losses"
    values: list[float]


class Attempt(BaseModel):
    """One try at fitting a single batch."""

    losses: list[float]
    end: float
    floor: float | None
    """What perfect predictions would score, where the loss is one of torch's."""
    shuffled: float | None
    """What the fitted model scores against the targets of other samples."""
    adam_rate: float | None
    """None for the user's own optimizer."""
    samples: int | None
    """None for the whole batch."""
    cut_short: bool

    @property
    def closed(self) -> float:
        """The share of the way to the floor. Learning only the mean target counts for nothing."""
        floor = self.floor or 0.0
        top = self.losses[0] if self.shuffled is None else min(self.losses[0], self.shuffled)
        if not math.isfinite(self.end):
            return 0.0
        if self.shuffled is not None and self.end - floor < 0.01 * (self.shuffled - floor):
            return 1.0  # A pretrained model may have started there.
        return max((top - self.end) / (top - floor), 0.0) if top > floor else 0.0


class Overfit(Fact):
    kind = "probe_overfit"
    attempts: list[Attempt]
    site: Site | None = None

    @property
    def best(self) -> Attempt:
        return max(self.attempts, key=lambda attempt: attempt.closed)


class RateTrial(BaseModel):
    factor: float
    rate: float
    """The highest that its schedule reached."""
    mean_rate: float | None = None
    steps: int
    start: float
    end: float

    @property
    def gain(self) -> float:
        return self.start - self.end if math.isfinite(self.end) else -math.inf


class Sweep(Fact):
    kind = "probe_sweep"
    trials: list[RateTrial]
    """The first is at the user's own rate."""
    script_steps: int
    script_end: float
    """The loss that the script itself had reached by then."""
    cut_short: bool = False
    site: Site | None = None

    @property
    def best(self) -> RateTrial:
        return max(self.trials, key=lambda trial: trial.gain)


class Fingerprint(Fact):
    kind = "probe_fingerprint"
    weights: str
    inputs: str
    loss: float
    model_site: Site | None
    call_site: Site | None
    site: Site | None


class Reloaded(Fact):
    kind = "probe_reload"
    model: str
    difference: float
    unsaved: list[str]
    site: Site | None


class Agent(Fact):
    """A network was trained on the rung's observations."""

    kind = "probe_agent"
    recurrent: bool


class Episodes(Fact):
    kind = "probe_episodes"
    episodes: int
    successes: int
    chance: float


class Values(Fact):
    """Predictions beside their targets, from one regression loss."""

    kind = "probe_values"
    site: Site | None
    shape: tuple[int, ...]
    pairs: list[tuple[float, float]]
