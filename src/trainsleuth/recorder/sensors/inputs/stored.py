"""What fetching does to a sample: to the copy that the dataset keeps, and to its mask."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

import torch
from torch.utils.data import Subset, get_worker_info
from torch.utils.data._utils.fetch import _MapDatasetFetcher

from ...sensor import Sensor
from ...sites import Site
from ...tensors import is_plain, tensors_in
from ..subjects import note_subject
from .masks import lines_up

_SAMPLES_WATCHED = 8
_MASKS_JUDGED = 16
_LARGEST_SAMPLE = 1 << 20
_DEEPEST = 3


class StoredSamples(Sensor):
    def install(self) -> None:
        self._fetcher = 0
        self._kept: list[tuple[Any, bytes]] = []
        self._changed: set[int] = set()
        self._line: Site | None = None
        self._culprit: Site | None = None
        self.session.after(_MapDatasetFetcher, "__init__", self._pass_begins)
        self.session.patch(_MapDatasetFetcher, "fetch", self._watching)

    def _pass_begins(self, _: Any, fetcher: Any, *args: Any, **kwargs: Any) -> None:
        if self.session.due(("stored", id(fetcher.dataset)), dense=4):
            self._fetcher = id(fetcher)

    def _watching(self, original: Any) -> Any:
        def fetch(fetcher: Any, indices: Any) -> Any:
            if id(fetcher) != self._fetcher:
                return original(fetcher, indices)
            self.session.notify([self._remember], fetcher.dataset, indices)
            try:
                batch = original(fetcher, indices)
            finally:
                self.session.notify([self._compare], fetcher.dataset)
            self.session.notify([self._judge_masks], fetcher.dataset, indices, batch)
            return batch

        return fetch

    def _remember(self, dataset: Any, indices: Any) -> None:
        self._fetcher, self._culprit = 0, None
        # A worker's copy of the dataset is thrown away with it.
        wanted = (
            indices[:_SAMPLES_WATCHED]
            if isinstance(indices, list) and not get_worker_info()
            else []
        )
        samples = (part for index in wanted for part in _stored(dataset, index))
        self._kept = [(part, part.tobytes()) for part in samples if part.size <= _LARGEST_SAMPLE]
        if self._kept:
            note_subject(self.session, "stored-samples")
        if id(dataset) in self._changed and not sys.gettrace():
            self._resume = self.session.withdrawal.pause()
            sys.settrace(self._find_line)

    def _has_changed(self) -> bool:
        return any(part.tobytes() != before for part, before in self._kept)

    def _find_line(self, frame: FrameType, event: str, _: Any) -> Any:
        """Steps through the user's lines, once the change is known to come."""
        path = self.session.sites.user_path(frame.f_code.co_filename)
        if not path or self._culprit:
            return None
        if self._has_changed():
            self._culprit = self._line
        self._line = Site(path, frame.f_lineno)
        return self._find_line

    def _compare(self, dataset: Any) -> None:
        if sys.gettrace() == self._find_line:
            sys.settrace(None)
            self._resume()
        if self._has_changed():
            self._changed.add(id(dataset))
            self.session.write(
                "sample-changed",
                dataset=id(dataset),
                name=type(dataset).__name__,
                site=self._culprit or self.session.sites.here(),
            )
        self._kept = []

    def _judge_masks(self, dataset: Any, indices: Any, batch: Any) -> None:
        parts = [part for part in tensors_in(batch) if is_plain(part) and part.dim() > 2]
        if len(parts) != 2 or not isinstance(indices, list):
            return
        rows = range(min(_MASKS_JUDGED, len(indices), *map(len, parts)))
        fetched = [lines_up([part[row] for part in parts]) for row in rows]
        kept = (_stored(dataset, indices[row]) for row in rows if fetched[row] is not None)
        stored = [lines_up([torch.tensor(a.copy()).squeeze(0) for a in arrays]) for arrays in kept]
        while isinstance(dataset, Subset):
            dataset = dataset.dataset
        code = getattr(type(dataset).__getitem__, "__code__", None)
        path = code and self.session.sites.user_path(code.co_filename)
        self.session.write(
            "mask-alignment",
            dataset=id(dataset),
            site=Site(path, code.co_firstlineno) if code and path else self.session.sites.here(),
            fetched=[verdict for verdict in fetched if verdict is not None],
            stored=[verdict for verdict in stored if verdict is not None],
        )


def _stored(dataset: Any, index: Any, depth: int = 0) -> Iterator[Any]:
    """NumPy views of what a dataset, or one that it wraps, holds at an index."""
    while isinstance(dataset, Subset):
        dataset, index = dataset.dataset, int(dataset.indices[index])
    if not isinstance(index, int) or depth > _DEEPEST:
        return
    for value in getattr(dataset, "__dict__", {}).values():
        if isinstance(value, torch.utils.data.Dataset):
            yield from _stored(value, index, depth + 1)
        for store in value[:8] if isinstance(value, tuple) else [value]:
            if isinstance(store, list) and index < len(store):
                item = store[index]
                parts = item.values() if isinstance(item, dict) else item
                yield from _arrays(list(parts)[:8] if isinstance(item, (dict, tuple)) else [item])
            else:
                yield from (array[index : index + 1] for array in _arrays([store]))


def _arrays(values: list[Any]) -> Iterator[Any]:
    for value in values:
        if is_plain(value) and value.is_cpu and value.dim() and value.dtype != torch.bfloat16:
            yield value.detach().numpy()
        elif type(value).__name__ == "ndarray" and value.ndim and not value.dtype.hasobject:
            yield value
