"""Works out, from the gradients' norms, which backward passes each optimizer step used."""

import itertools
from collections import defaultdict
from dataclasses import dataclass, field

from trainsleuth.evidence.run.core import Process, Site
from trainsleuth.evidence.run.wiring import Gradients, optimizers


@dataclass
class StepHistory:
    """What led up to one optimizer step."""

    step: Gradients
    applied: list[Gradients] = field(default_factory=list)
    """The backward passes whose gradients it used."""
    foreign: list[Gradients] = field(default_factory=list)
    """Those among them on which another optimizer had stepped before the last one ran."""
    lost: list[Gradients] = field(default_factory=list)
    """Backward passes that were cleared before any optimizer had stepped."""
    cleared_at: Site | None = None
    stale: list[int] = field(default_factory=list)
    """The parameters that still held the gradient of their previous step."""
    follows_step: bool = False
    """Its optimizer's previous step was seen too."""


@dataclass
class _Held:
    """What one parameter's `.grad` is made of."""

    norm: float = 0.0
    used: bool = False
    passes: list[Gradients] = field(default_factory=list)
    lost: list[Gradients] = field(default_factory=list)
    cleared_at: Site | None = None


def bursts(process: Process) -> list[list[Gradients]]:
    grouped = itertools.groupby(process.facts(Gradients), key=lambda event: event.burst)
    return [list(events) for _, events in grouped]


def histories_by_optimizer(process: Process) -> dict[int, list[StepHistory]]:
    members = {n: optimizer.trainable for n, optimizer in process.derived(optimizers).items()}
    histories = defaultdict(list)
    for events in process.derived(bursts):
        for history in _replay(events, members):
            histories[history.step.optimizer or 0].append(history)
    return dict(histories)


def _replay(events: list[Gradients], members: dict[int, list[int]]) -> list[StepHistory]:
    held: defaultdict[int, _Held] = defaultdict(_Held)
    histories: list[StepHistory] = []
    zeroed_at = None
    for event in events:
        if event.event == "zero":
            zeroed_at = event.site
        # A line search runs more backward passes inside the step.
        inside_step = bool(histories) and event.step == histories[-1].step.step
        if event.event in ("zero", "unscale", "scaler-step") or inside_step:
            continue
        norms = dict(zip(event.parameters, event.norms, strict=True))
        for number in {*held, *norms}:
            _advance(held[number], norms.get(number, 0.0), event, zeroed_at)
        if event.event == "step":
            own = {number: held[number] for number in members.get(event.optimizer or 0, ())}
            histories.append(_history(event, own, histories))
            for number, state in own.items():
                held[number] = _Held(state.norm, used=state.norm != 0)
    return histories


def _advance(state: _Held, norm: float, event: Gradients, zeroed_at: Site | None) -> None:
    if norm == 0 and state.norm != 0:
        if state.passes:
            state.lost, state.cleared_at = state.lost + state.passes, zeroed_at
        state.passes, state.used = [], False
    elif event.event == "backward" and norm != state.norm:
        state.passes.append(event)
    state.norm = norm


def _history(step: Gradients, own: dict[int, _Held], earlier: list[StepHistory]) -> StepHistory:
    fullest = max(own.values(), key=lambda s: len(s.passes) + len(s.lost), default=_Held())
    history = StepHistory(step, fullest.passes, cleared_at=fullest.cleared_at)
    history.follows_step = any(other.step.optimizer == step.optimizer for other in earlier)
    history.stale = [number for number, state in own.items() if state.used and state.passes]
    # Steps are numbered over all optimizers, so a pass with an earlier number saw another step.
    history.lost = [backward for backward in fullest.lost if backward.step == step.step]
    if fullest.passes and fullest.passes[-1].step == step.step:
        history.foreign = [
            backward
            for backward in fullest.passes
            if backward.step < step.step and backward.stack != fullest.passes[-1].stack
        ]
    return history
