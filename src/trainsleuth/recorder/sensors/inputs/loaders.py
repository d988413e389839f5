"""How data loaders, samplers and seeds are used."""

from __future__ import annotations

import random
from collections import Counter
from typing import Any

import torch
from torch.utils.data import (
    DataLoader,
    DistributedSampler,
    IterableDataset,
    RandomSampler,
    WeightedRandomSampler,
)

from ...sensor import Sensor

_SAMPLE_FUNCTIONS = ("__getitem__", "__call__", "__iter__", "__next__")


class Loaders(Sensor):
    def install(self) -> None:
        session = self.session
        self.batch_sizes: set[int] = set()
        self._passes: Counter[Any] = Counter()
        self._seeds: Counter[Any] = Counter()
        self._made_at: dict[int, Any] = {}
        session.after(DataLoader, "__init__", self._made)
        session.after(WeightedRandomSampler, "__init__", self._note_site)
        session.before(DataLoader, "__iter__", self._iterated)
        session.before(DistributedSampler, "__iter__", self._sampled)
        for module, name in ((torch, "manual_seed"), (random, "seed")):
            session.before(module, name, self._seeded)
        session.when_imported("numpy.random", lambda m: session.before(m, "seed", self._seeded))

    def _note_site(self, _: Any, made: Any, *args: Any, **kwargs: Any) -> None:
        self._made_at[id(made)] = self.session.sites.here()

    def _made(self, _: Any, loader: Any, *args: Any, **kwargs: Any) -> None:
        self._note_site(None, loader)
        if size := _batch_size(loader):
            self.batch_sizes.add(size)

    def _iterated(self, loader: Any) -> None:
        session, key = self.session, (id(loader), self.session.sites.here())
        self._passes[key] += 1
        if session.due(("loader", key), dense=4):
            is_stream = isinstance(loader.dataset, IterableDataset)
            is_weighted = type(loader.sampler) is WeightedRandomSampler
            session.write(
                "loader",
                site=key[1],
                made_at=self._made_at.get(id(loader)),
                passes=self._passes[key],
                samples=None if is_stream else len(loader.dataset),
                batch_size=_batch_size(loader),
                shuffled=isinstance(loader.sampler, (RandomSampler, DistributedSampler)),
                workers=loader.num_workers,
                sampler_weights=len(loader.sampler.weights) if is_weighted else None,
                sampler_made_at=self._made_at.get(id(loader.sampler)) if is_weighted else None,
            )

    def _sampled(self, sampler: Any) -> None:
        if sampler.shuffle and self.session.due(("sampler", id(sampler)), dense=4):
            site = self.session.sites.here()
            self.session.write("sampler-pass", sampler=id(sampler), epoch=sampler.epoch, site=site)

    def _seeded(self, *args: Any, **kwargs: Any) -> None:
        session, seed = self.session, next(iter((*args, *kwargs.values())), None)
        stack = tuple(session.sites.stack(3))
        if not isinstance(seed, int) or not stack or len(self._seeds) > 1000:
            return
        self._seeds[stack, seed] += 1
        count = self._seeds[stack, seed]
        if count > 1 and session.due(("seed", stack), dense=2):
            functions = [frame.f_code.co_name for _, frame in session.sites.frames()][:3]
            session.write(
                "seed-repeated",
                stack=stack,
                seed=seed,
                count=count,
                seeds_used=sum(place == stack for place, _ in self._seeds),
                for_each_sample=any(name in _SAMPLE_FUNCTIONS for name in functions),
            )


def _batch_size(loader: Any) -> int | None:
    size = loader.batch_size or getattr(loader.batch_sampler, "batch_size", None)
    return size if isinstance(size, int) else None
