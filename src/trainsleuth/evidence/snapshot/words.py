"""Turns token ids and class numbers back into the words that they stand for."""

import functools
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from trainsleuth.evidence.snapshot.arrays import Numbers
from trainsleuth.evidence.snapshot.snapshot import Snapshot

_SHORTEST_RUN_COUNTED = 4


@dataclass(frozen=True)
class Vocabulary:
    name: str
    size: int | None
    """None for a library's tokenizer."""
    words: dict[int, str]

    def covers(self, ids: Iterable[int]) -> float:
        """The share of these ids that it names."""
        distinct = set(ids)
        return len(distinct & self.words.keys()) / max(1, len(distinct))

    def text(self, ids: Iterable[int]) -> str:
        """A long run of one token is written once, with its count."""
        parts = []
        for token, run in itertools.groupby(ids):
            count, piece = len(list(run)), self._piece(token)
            parts.append(f"{piece}×{count} " if count >= _SHORTEST_RUN_COUNTED else piece * count)
        text = "".join(parts).replace(" ##", "")
        if self._style == "bytes":
            raw = b"".join(
                _BYTE_OF.get(letter) or letter.encode(errors="replace")
                for letter in text.replace("×", "\0")
            )
            return raw.decode(errors="replace").replace("\0", "×")
        return text.replace("▁", " ")

    def _piece(self, token: int) -> str:
        word = self.words.get(token, f"<{token}>")
        return f" {word}" if self._style == "words" else word

    @functools.cached_property
    def _style(self) -> str:
        """How its tokens join: each marks its own spaces, or they are letters, or whole words."""
        words = self.words.values()
        if any(word.startswith(("Ġ", "Ċ")) for word in words):
            return "bytes"
        is_spaced = any(word.startswith(("▁", " ")) for word in words)
        letters = sum(len(word) == 1 for word in words)
        return "pieces" if is_spaced or letters > 0.7 * len(words) else "words"


def vocabularies(snapshots: Sequence[Snapshot]) -> list[Vocabulary]:
    found: dict[tuple[str, int | None], dict[int, str]] = {}
    for snapshot in snapshots:
        for name, about in snapshot.vocabularies.items():
            words = found.setdefault((name, about["size"]), {})
            words.update((int(number), word) for number, word in about["words"].items())
    return [Vocabulary(name, size, words) for (name, size), words in found.items()]


def best_for(known: Sequence[Vocabulary], rows: Numbers, size: int | None) -> Vocabulary:
    """A tokenizer, or the table nearest in length to the embedding's `size`; else plain numbers."""
    ids = [int(token) for token in np.unique(rows) if token >= 0] or [0]
    fitting = [vocabulary for vocabulary in known if vocabulary.covers(ids) > 0.8]

    def distance(vocabulary: Vocabulary) -> int:
        return abs(vocabulary.size - (size or max(ids))) + 1 if vocabulary.size else 0

    plain = Vocabulary("", None, {token: f" {token}" for token in ids})
    return min(fitting, key=distance, default=plain)


def _bytes_by_letter() -> dict[str, bytes]:
    """Byte-level tokenizers show a printable byte as itself, and the others from U+0100 up."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    shifted = {chr(256 + position): bytes([byte]) for position, byte in enumerate(others)}
    return {chr(byte): bytes([byte]) for byte in printable} | shifted


_BYTE_OF = _bytes_by_letter()
