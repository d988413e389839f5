"""Things that were there to be checked, for facts that otherwise tell only of what is amiss."""

from collections.abc import Callable, Iterator
from typing import Literal, Self

from trainsleuth.evidence.run.axes import (
    attention_softmaxes,
    own_rearrangements,
    sequence_additions,
)
from trainsleuth.evidence.run.core import Fact, Process
from trainsleuth.evidence.run.metrics import argmaxes, has_sound_threshold
from trainsleuth.evidence.snapshot import Snapshot
from trainsleuth.evidence.snapshot.broadcasts import spreads_into_pairs
from trainsleuth.evidence.snapshot.losses import losses_of, trained_nodes
from trainsleuth.evidence.snapshot.softmaxes import is_output_side, logits_uses, trained_softmaxes

Name = Literal[
    "attention",
    "class-softmax",
    "comparison",
    "loss-by-sample",
    "positions",
    "raw-scores",
    "rearranging",
    "stored-samples",
    "threshold",
    "weight-average",
]


class Subject(Fact):
    kind = "subject"
    name: str

    @classmethod
    def found_in(cls, snapshot: Snapshot) -> Iterator[Self]:
        return (cls(step=snapshot.step, name=n) for n, test in _TESTS.items() if test(snapshot))


def has_subject(process: Process, name: Name) -> bool:
    return any(subject.name == name for subject in process.facts(Subject))


def _has_attention(snapshot: Snapshot) -> bool:
    return any(
        softmax.axis == len(softmax.node.shape) - 1 or scores.kind == "layer"
        for softmax, scores in attention_softmaxes(snapshot)
    )


def _has_class_softmax(snapshot: Snapshot) -> bool:
    entropies = (loss for loss in losses_of(snapshot) if loss.function == "cross_entropy")
    found = [(loss.prediction, loss.class_axis) for loss in entropies if loss.backward]
    softmaxes = snapshot.derived(trained_softmaxes)
    found += [(s.node, s.axis) for s in softmaxes if is_output_side(s.function, s.node)]
    return any(axis > 0 and node.shape[axis] > 1 for node, axis in found)


def _has_loss_by_sample(snapshot: Snapshot) -> bool:
    """A table of pairs that is not reported may be meant, or may be the fault in other words."""
    is_traced = any(loss.inputs for loss, _ in snapshot.graph.losses)
    return is_traced and not any(map(spreads_into_pairs, trained_nodes(snapshot)))


def _has_shared_positions(snapshot: Snapshot) -> bool:
    return any(
        operand.shape in (node.shape[1:], (1, *node.shape[1:]))
        for node, operand in sequence_additions(snapshot)
    )


def _has_raw_scores(snapshot: Snapshot) -> bool:
    uses = (use for use in logits_uses(snapshot) if is_output_side(use.function, use.reader))
    return any(use.is_raw and not use.activation for use in uses)


_TESTS: dict[Name, Callable[[Snapshot], object]] = {
    "attention": _has_attention,
    "class-softmax": _has_class_softmax,
    "comparison": lambda snapshot: any(is_sound for _, is_sound in argmaxes(snapshot)),
    "loss-by-sample": _has_loss_by_sample,
    "positions": _has_shared_positions,
    "raw-scores": _has_raw_scores,
    "rearranging": own_rearrangements,
    "threshold": has_sound_threshold,
}
