"""The evidence that the data checks get. Each comparison is made when a check first asks for it."""

import functools
import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.data.assemble import assemble
from trainsleuth.evidence.data.corpus import Corpus, Shard, spread
from trainsleuth.evidence.data.episodes import Episodes, Lag
from trainsleuth.evidence.data.extremes import Extremes, find_extremes
from trainsleuth.evidence.data.files import holds_weights, naming_damage, read_shard
from trainsleuth.evidence.data.neighbours import Twins, find_twins
from trainsleuth.evidence.data.parts import Partition, partitions
from trainsleuth.evidence.data.positions import by_position
from trainsleuth.evidence.data.relations import preference_fields, relations, transitions
from trainsleuth.evidence.data.statistics import StoredStatistics, read_statistics
from trainsleuth.evidence.data.suspects import Comparison, Suspect

MEMORY_BUDGET = 96 << 20
MOST_FILES = 2000
_LARGEST_CORPORA = 8


@dataclass(eq=False)
class Data:
    corpora: list[Corpus]
    statistics: list[StoredStatistics] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)
    """For each file that could not be read, why."""
    code: str = ""
    """The project's source, which may show that an oddity is known and handled."""
    last_rewards: list[float] = field(default_factory=list)
    """What the run's environments paid at the ends of episodes, which is no code for a gap."""
    deadline: float = math.inf
    """On the clock of this thread's CPU time. No comparison of a further corpus starts after it."""
    cut_short: bool = False

    def in_time(self) -> Iterator[Corpus]:
        for corpus in self.corpora:
            if corpus is not self.corpora[0] and time.thread_time() > self.deadline:
                self.cut_short = True
                return
            yield corpus

    @functools.cached_property
    def partitions(self) -> dict[Corpus, list[Partition]]:
        return {corpus: partitions(corpus) for corpus in self.corpora}

    @functools.cached_property
    def suspects(self) -> list[Suspect]:
        comparisons = (Comparison(corpus, self.partitions[corpus]) for corpus in self.in_time())
        found = [suspect for comparison in comparisons for suspect in comparison.suspects()]
        for positions in filter(None, map(by_position, self.in_time())):
            cuts = [partition for partition in partitions(positions) if partition.is_incidental]
            found += Comparison(positions, cuts).by_relations()
        return found

    def origins(self) -> Iterator[list[Partition]]:
        """For each corpus, the ways to cut it by where its rows came from."""
        for corpus in self.in_time():
            yield [partition for partition in self.partitions[corpus] if partition.is_incidental]

    @functools.cached_property
    def extremes(self) -> list[Extremes]:
        return [found for corpus in self.in_time() for found in find_extremes(corpus)]

    @functools.cached_property
    def episodes(self) -> list[Episodes]:
        found = []
        for cuts in filter(None, self.origins()):
            if steps := transitions(corpus := cuts[0].corpus):
                # A handful of large files is better cut by file than by range.
                found.append(
                    Episodes(corpus, steps, next((p for p in cuts if p.count > 2), cuts[0]))
                )
        return found

    @functools.cached_property
    def lags(self) -> list[Lag]:
        return [lag for episodes in self.episodes for lag in episodes.lags()]

    @functools.cached_property
    def split_corpora(self) -> list[Corpus]:
        """Steps of one episode are alike by nature, so episodes are left out."""
        return [
            corpus
            for corpus in self.corpora
            if {"train", "eval"} <= set(corpus.splits.tolist()) and not transitions(corpus)
        ]

    @functools.cached_property
    def twins(self) -> list[Twins]:
        found = (find_twins(c, _inputs(c)) for c in self.in_time() if c in self.split_corpora)
        return [twins for twins in found if twins]


def _inputs(corpus: Corpus) -> list[str]:
    related = [] if preference_fields(corpus) else relations(corpus)
    return list(related[0].inputs) if related else corpus.content


def read_data(files: Mapping[str, Path], budget: int = MEMORY_BUDGET) -> Data:
    """`files` gives each file under the name that reports use for it."""
    listed = list(files.items())
    chosen = [listed[place] for place in spread(len(listed), MOST_FILES)]
    sizes = [0 if holds_weights(file) else file.stat().st_size for _, file in chosen]
    data = Data([])
    shards: list[Shard] = []
    for (shown, file), size in zip(chosen, sizes, strict=True):
        # Half goes by size, and half evenly, so that small files are still well seen.
        share = int(budget * (size / max(sum(sizes), 1) + 1 / len(chosen)) / 2)
        try:
            with naming_damage(shown):
                data.statistics += read_statistics(file, shown)
                if not holds_weights(file) and (shard := read_shard(file, shown, share)):
                    shards.append(shard)
        except TrainsleuthError as error:
            data.unread[shown] = str(error)
    data.corpora = sorted(assemble(shards), key=len, reverse=True)[:_LARGEST_CORPORA]
    return data
