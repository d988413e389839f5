"""Checks on language models: what they are shown, what they draw and what they are graded on."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from trainsleuth.checks.registry import Skip
from trainsleuth.evidence.run import Process
from trainsleuth.evidence.run.lm.rounds import Round, learning_rounds
from trainsleuth.evidence.run.lm.supervised import SupervisedStage, supervised_stages

T = TypeVar("T")


def require(found: list[T], reason: str) -> list[T]:
    if not found:
        raise Skip(reason)
    return found


def require_rounds(process: Process) -> list[Round]:
    return require(process.derived(learning_rounds), "no generated text was learned from")


def require_samples(process: Process) -> list[SupervisedStage]:
    stages = [stage for stage in process.derived(supervised_stages) if stage.holds_samples]
    return require(stages, "no language model was trained on separate samples")


def share(items: Sequence[T], holds: Callable[[T], object]) -> float:
    return sum(bool(holds(item)) for item in items) / len(items) if items else 0.0
