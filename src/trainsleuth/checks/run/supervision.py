"""Some rules hold only where targets are fixed data, and not for agents or adversaries."""

import itertools
from collections.abc import Collection

from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.agent import UpdateBatch, learned_from
from trainsleuth.evidence.run.environments import Profile
from trainsleuth.evidence.run.loss_calls import traced_steps, training_losses
from trainsleuth.evidence.run.wiring import Gradients, updates_by_optimizer


def is_reinforcement(process: Process) -> bool:
    return any(map(process.has, ("rl.environment", "rl.episode", "rl.batch", "rl.target")))


def learns_by_acting(process: Process) -> bool:
    """Unlike a policy that is trained on demonstrations, and only evaluated in an environment."""
    profiles = process.facts(Profile)
    is_in_turns = bool(process.derived(learned_from)) or any(
        profile.followed > process.steps / 10 for profile in profiles
    )
    has_updates = process.has("rl.target") or any(b.policy for b in process.facts(UpdateBatch))
    return is_in_turns or has_updates or (is_reinforcement(process) and not profiles)


def is_supervised(process: Process, steps: Collection[int]) -> bool:
    """Whether most of these steps, of those that were traced, graded predictions against data."""
    traced = process.derived(traced_steps).intersection(steps)
    losses = process.derived(training_losses).values()
    graded = {call.step for calls in losses for call in calls if call.target_is_data}
    return not is_reinforcement(process) and 2 * len(graded & traced) > len(traced)


def has_rival_losses(process: Process) -> bool:
    """Several optimizers take turns, each with a loss of its own, as in a GAN."""
    if len(process.derived(updates_by_optimizer)) < 2:
        return False
    passes = [event for event in process.facts(Gradients) if event.event == "backward"]
    last_in_step = {event.step: event.stack for event in passes}
    turns = [stack for stack, _ in itertools.groupby(last_in_step.values())]
    return len(turns) > 2 * len({tuple(stack) for stack in turns})
