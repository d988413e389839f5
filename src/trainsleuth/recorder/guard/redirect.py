"""Replaces a function with one that maps its path arguments first."""

from __future__ import annotations

import functools
import os
import sys
from typing import Any, Callable

from .mirror import Mirror

Mapper = Callable[[str], str]


class Arguments:
    """The arguments of one call, reachable by position or by keyword."""

    def __init__(self, positional: tuple[Any, ...], keywords: dict[str, Any]):
        self.positional = list(positional)
        self.keywords = keywords

    def get(self, position: int, keyword: str, default: Any = None) -> Any:
        if position < len(self.positional):
            return self.positional[position]
        return self.keywords.get(keyword, default)

    def map(self, position: int, keyword: str, mapper: Mapper, exact: bool = False) -> None:
        """Map one argument if it is a local path. Open files and URLs pass.

        Unless `exact`, a path that already leads to the right file keeps its spelling, because
        it shows in error messages and in the names of open files.
        """
        given = self.get(position, keyword)
        if not isinstance(given, (str, bytes, os.PathLike)):
            return
        path = os.fsdecode(given)
        if not path or "://" in path:
            return
        mapped = mapper(path)
        if mapped == path or (not exact and mapped == self._reached_by(path)):
            return
        value = os.fsencode(mapped) if isinstance(given, bytes) else mapped
        if position < len(self.positional):
            self.positional[position] = value
        else:
            self.keywords[keyword] = value

    def _reached_by(self, path: str) -> str | None:
        if ".." in path:  # The kernel goes up from a link's target, not from the link.
            return None
        return os.path.abspath(path)


Rewrite = Callable[[Arguments], None]


class Builtin:
    """Takes a built-in function's place: it is pickled by name and never bound as a method."""

    def __init__(self, function: Callable[..., Any], owner: Any, name: str) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._name = name
        self.__module__ = owner.__name__

    def __call__(self, /, *positional: Any, **keywords: Any) -> Any:
        return self._function(*positional, **keywords)

    def __reduce__(self) -> str:
        return self._name


def redirected(original: Any, rewrite: Rewrite) -> Callable[..., Any]:
    @functools.wraps(original, updated=())
    def call(*positional: Any, **keywords: Any) -> Any:
        arguments = Arguments(positional, keywords)
        rewrite(arguments)
        return original(*arguments.positional, **arguments.keywords)

    return call


def path_at(position: int, keyword: str, mapper: Mapper) -> Rewrite:
    return lambda arguments: arguments.map(position, keyword, mapper)


def mapper_for_mode(mirror: Mirror, mode: str) -> Mapper:
    if "w" in mode:
        return mirror.for_replacing
    if "x" in mode:
        return mirror.for_changing
    return mirror.for_updating if "a" in mode or "+" in mode else mirror.for_reading


def path_and_mode(mirror: Mirror, position: int, keyword: str) -> Rewrite:
    """For functions like `open`, whose mode follows the path."""

    def rewrite(arguments: Arguments) -> None:
        mode = str(arguments.get(position + 1, "mode") or "r")
        arguments.map(position, keyword, mapper_for_mode(mirror, mode))

    return rewrite


def replace_in_os(name: str, function: Any) -> None:
    original, replacement = getattr(os, name), Builtin(function, os, name)
    setattr(os, name, replacement)
    for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if original in abilities:
            abilities.add(replacement)
    accessor = getattr(sys.modules.get("pathlib"), "_NormalAccessor", None)  # Before Python 3.11.
    if accessor and getattr(accessor, name, None) is original:
        setattr(accessor, name, replacement)
