"""Things that a sensor looked at, where it otherwise writes only what is amiss."""

from typing import Literal

from trainsleuth.evidence.run.core import Fact, Process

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


def has_subject(process: Process, name: Name) -> bool:
    return any(subject.name == name for subject in process.facts(Subject))
