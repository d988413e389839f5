"""Finds a target network that is missing from the target, among the program's variables.

What a variable is called plays no part: only what it holds, and whether it is used for a call.
"""

from __future__ import annotations

import dis
import itertools
from collections.abc import Iterator
from types import FrameType
from typing import Any

import torch

from ...sites import Sites, variables

_FRAMES, _MOST_PLACES = 3, 200


class Networks:
    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._places: set[object] = set()
        self._called: set[int] = set()
        """The `id` of each parameter of a module that has been called."""
        self._variables: dict[object, dict[str, frozenset[int]]] = {}
        """By scope, the variables that a calling line read, with their modules' parameters."""

    def note_call(self, module: Any) -> None:
        frames = self._frames()
        place = (id(module), *((frame.f_code, frame.f_lineno) for frame in frames))
        if place in self._places or len(self._places) >= _MOST_PLACES:
            return
        self._places.add(place)
        self._called.update(map(id, module.parameters()))
        for frame in frames:
            read = _names_on_line(frame)
            for scope, name, held in _modules_in(frame):
                if name in read:
                    parameters = frozenset(map(id, held.parameters()))
                    self._variables.setdefault(scope, {})[name] = parameters

    def aliases(self, head: Any) -> tuple[str, str] | None:
        """Two variables side by side that are called as two networks, and hold the same weights."""
        for held in self._variables.values():
            for first, second in itertools.combinations(held, 2):
                if held[first] == held[second] and id(head) in held[first]:
                    return first, second
        return None

    def idle_copy(self, head: Any, trained: set[int]) -> str | None:
        """A module that is built like the one with this last layer, and never trained or called."""
        found = (held for frame in self._frames() for held in _modules_in(frame))
        parameters = {name: list(module.parameters()) for _, name, module in found}
        online = [_shapes(own) for own in parameters.values() if any(p is head for p in own)]
        busy = trained | self._called
        for name, own in parameters.items():
            if _shapes(own) in online and busy.isdisjoint(map(id, own)):
                return name
        return None

    def _frames(self) -> list[FrameType]:
        return [frame for _, frame in itertools.islice(self._sites.frames(), _FRAMES)]


def _shapes(parameters: list[Any]) -> list[tuple[int, ...]]:
    return [tuple(parameter.shape) for parameter in parameters]


def _modules_in(frame: FrameType) -> Iterator[tuple[object, str, Any]]:
    """Among the globals, the locals and the attributes of a method's object, with their scope."""
    code, own = frame.f_code, variables(frame)
    scopes: dict[object, Any] = {id(frame.f_globals): frame.f_globals}
    if code.co_name != "<module>":
        scopes[code] = own
    if code.co_argcount:
        holder = own.get(code.co_varnames[0])
        attributes = vars(holder) if type(holder).__dictoffset__ else {}
        scopes[id(holder)] = {**attributes, **attributes.get("_modules", {})}
    for scope, held in scopes.items():
        for name, value in list(held.items()):
            if issubclass(type(value), torch.nn.Module):
                yield scope, name, value


def _names_on_line(frame: FrameType) -> set[str]:
    """The variables and attributes that the running line reads."""
    starts, line = dict(dis.findlinestarts(frame.f_code)), None
    names: set[str] = set()
    for instruction in dis.get_instructions(frame.f_code):
        line = starts.get(instruction.offset, line)
        is_read = "LOAD_" in instruction.opname and "CONST" not in instruction.opname
        if is_read and line == frame.f_lineno:
            loaded = instruction.argval  # Python 3.13 loads two locals at once.
            names.update(map(str, loaded if isinstance(loaded, tuple) else [loaded]))
    return names
