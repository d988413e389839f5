"""Finds what turns ids into words, so that a snapshot can be read without the user's objects."""

from __future__ import annotations

import itertools
import sys
import weakref
from collections.abc import Callable, Collection, Iterable
from typing import Any

from ..redaction import redact
from ..sites import Sites

_MOST_TABLES = 48
_MOST_IDS = 20_000
_LONGEST_WORD = 40
# A library's package, and the method of its tokenizers that names one id.
_NAMERS = {
    "transformers": "convert_ids_to_tokens",
    "tokenizers": "id_to_token",
    "sentencepiece": "id_to_piece",
    "tiktoken": "decode_single_token_bytes",
}


class Vocabularies:
    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._tables: dict[str, Any] = {}
        self._tokenizers: dict[str, tuple[Any, str]] = {}

    def consider(self, name: str, thing: Any) -> None:
        """Keeps a tokenizer, a sequence of short words, or a mapping between words and ids."""
        kind = type(thing)
        if kind in (list, tuple, str, dict):
            if len(thing) > 1 and _holds_words(thing):
                if name in self._tables or len(self._tables) < _MOST_TABLES:
                    self._tables[name] = thing
            return
        for base in kind.__mro__:
            method = _NAMERS.get(str(base.__module__).partition(".")[0])
            if method and hasattr(kind, method) and kind.__weakrefoffset__:
                self._tokenizers.setdefault(kind.__name__, (weakref.ref(thing), method))
            elif method and hasattr(kind, method):
                self._tokenizers.setdefault(kind.__name__, (lambda: thing, method))

    def words(self, sizes: Collection[int], ids: Callable[[], Iterable[int]]) -> dict[str, Any]:
        """The text of the `ids`, by each tokenizer and each table that is about one of `sizes`."""
        self._look_in_modules()
        found: dict[str, Any] = {}
        tables = {
            name: table
            for name, table in self._tables.items()
            if any(size / 2 <= len(table) <= size for size in sizes)
        }
        wanted = list(itertools.islice(ids(), _MOST_IDS)) if tables or self._tokenizers else []
        for name, (ref, method) in self._tokenizers.items():
            if (tokenizer := ref()) is not None:
                words = _named(getattr(tokenizer, method), wanted)
                found[name] = {"size": None, "is_tokenizer": True, "words": words}
        for name, table in tables.items():
            is_inverse = type(table) is dict and type(next(iter(table))) is str
            by_id = {i: w for w, i in table.items() if type(i) is int} if is_inverse else table
            words = _named(
                by_id.__getitem__, wanted if len(table) > 1000 else range(len(table) + 8)
            )
            found[name] = {"size": len(table), "is_tokenizer": False, "words": words}
        return found

    def _look_in_modules(self) -> None:
        """A module of the project may have been imported before the recorder started."""
        roots = tuple(self._sites.roots)
        for module in list(sys.modules.values()) if not self._tables else ():
            names = vars(module) if type(module) is type(sys) else {}
            file = names.get("__file__")
            if type(file) is str and file.startswith(roots) and self._sites.user_path(file):
                for name, thing in list(names.items()):
                    if not name.startswith("__"):
                        self.consider(name, thing)


def _holds_words(table: Any) -> bool:
    if type(table) is str:
        return len(set(table[:200])) == len(table)
    if type(table) is not dict:
        return all(type(word) is str and len(word) <= _LONGEST_WORD for word in table[:8])
    pairs = itertools.islice(table.items(), 8)
    return all({type(key), type(value)} == {str, int} for key, value in pairs)


def _named(name_of: Callable[[int], Any], ids: Iterable[int]) -> dict[int, str]:
    words = {}
    for number in ids:
        try:
            word = name_of(number)
        except (LookupError, OverflowError, TypeError):  # It is no id of this vocabulary.
            continue
        word = word.decode(errors="replace") if isinstance(word, bytes) else word
        if isinstance(word, str):
            words[number] = redact(word)[:_LONGEST_WORD]
    return words
