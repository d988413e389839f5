"""What only a library can say: which samples a batch holds, and what `generate` wrote."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Callable
from threading import get_ident
from typing import Any, Optional

from torch.utils.data.dataloader import _BaseDataLoaderIter

from .. import schema
from ..session import Session
from .arrays import FULL
from .snapshot import CALLS_PER_ROUTE, Snapshot
from .vocabularies import Vocabularies

OpenSnapshot = Callable[[], Optional[Snapshot]]

_MOST_ITERATORS = 16
_MOST_INDICES = 256


class Loaders:
    def __init__(self, session: Session, snapshot: OpenSnapshot, ended: Callable[[], None]) -> None:
        self.session, self._snapshot, self._ended = session, snapshot, ended
        self._indices: dict[int, deque[Any]] = {}
        """Workers are sent indices some batches ahead, and their answers come in that order."""

    def install(self) -> None:
        self.session.before(_BaseDataLoaderIter, "_reset", self._pass_begins)
        self.session.before(_BaseDataLoaderIter, "__init__", self._pass_begins)
        self.session.patch(_BaseDataLoaderIter, "_next_index", self._noting_indices)
        self.session.patch(_BaseDataLoaderIter, "__next__", self._noting_batch)

    def _pass_begins(self, iterator: Any, *_: Any, **__: Any) -> None:
        self._indices.pop(id(iterator), None)
        self._indices[id(iterator)] = deque(maxlen=4096)
        if len(self._indices) > _MOST_ITERATORS:
            del self._indices[next(iter(self._indices))]

    def _noting_indices(self, original: Any) -> Any:
        @functools.wraps(original)
        def next_index(iterator: Any) -> Any:
            indices = original(iterator)
            if (queue := self._indices.get(id(iterator))) is not None:
                queue.append(indices)
            return indices

        return next_index

    def _noting_batch(self, original: Any) -> Any:
        @functools.wraps(original)
        def next_batch(iterator: Any) -> Any:
            try:
                batch = original(iterator)
            except StopIteration:
                self.session.notify([self._ended])
                raise
            queue = self._indices.get(id(iterator))
            indices = queue.popleft() if queue else None
            if self._snapshot() and get_ident() == self.session.thread:
                self.session.notify([self._fetched], iterator, indices, batch)
            return batch

        return next_batch

    def _fetched(self, iterator: Any, indices: Any, batch: Any) -> None:
        snapshot, site = self._snapshot(), self.session.sites.here()
        if snapshot and snapshot.is_wanted(("batch", site, id(iterator._dataset)), CALLS_PER_ROUTE):
            is_listed = type(indices) is list and getattr(iterator, "_in_order", True)
            is_known = is_listed and all(type(index) is int for index in indices)
            name, value = type(iterator._dataset).__name__, snapshot.describer.value(batch, FULL)
            snapshot.add(
                schema.Batch(name, site, indices[:_MOST_INDICES] if is_known else None, value)
            )


def follow_transformers(session: Session, current: OpenSnapshot, words: Vocabularies) -> None:
    def tokenizer_made(_: Any, tokenizer: Any, /, *args: Any, **kwargs: Any) -> None:
        words.consider("tokenizer", tokenizer)

    def generated(output: Any, model: Any, /, *args: Any, **kwargs: Any) -> None:
        snapshot, site = current(), session.sites.here()
        if snapshot and snapshot.is_wanted(("generation", site), 2 * CALLS_PER_ROUTE):
            prompts = args[0] if args else kwargs.get("input_ids", kwargs.get("inputs"))
            output = output.get("sequences") if isinstance(output, dict) else output
            values = (snapshot.describer.value(ids, FULL) for ids in (prompts, output))
            snapshot.add(schema.Generation(session.inventory.name(model), site, *values))

    session.when_imported(
        "transformers.tokenization_utils_base",
        lambda module: session.after(module.PreTrainedTokenizerBase, "__init__", tokenizer_made),
    )
    session.when_imported(
        "transformers.generation.utils",
        lambda module: session.after(module.GenerationMixin, "generate", generated),
    )
