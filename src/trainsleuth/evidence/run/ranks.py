"""Facts that only a distributed run has."""

from trainsleuth.evidence.run.core import Fact, Site


class Rank(Fact):
    """The process trained inside a process group."""

    kind = "rank"
    rank: int
    splits_layers: bool = False
    """A layer computed with only this rank's shard of its weight."""


class SamplerPass(Fact):
    kind = "sampler-pass"
    sampler: int
    epoch: int
    site: Site | None


class Stall(Fact):
    kind = "stall"
    seconds: float
    backwards: int
    site: Site | None
    function: str
    in_collective: bool
