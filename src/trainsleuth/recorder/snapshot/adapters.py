"""What only a library can say: which samples a batch holds, and what `generate` wrote."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Optional

from .. import schema
from ..feed import Fetched
from ..session import Session
from .arrays import FULL
from .snapshot import CALLS_PER_ROUTE, Snapshot
from .vocabularies import Vocabularies

OpenSnapshot = Callable[[], Optional[Snapshot]]

_MOST_INDICES = 256


def add_batch(snapshot: Snapshot, dataset: Any, fetched: Fetched) -> None:
    site, samples = snapshot.session.sites.here(), fetched.samples
    if snapshot.is_wanted(("batch", site, id(dataset)), CALLS_PER_ROUTE):
        value = snapshot.describer.value(fetched.batch, FULL)
        indices = None if samples is None else samples[:_MOST_INDICES]
        snapshot.add(schema.Batch(type(dataset).__name__, site, indices, value))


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
