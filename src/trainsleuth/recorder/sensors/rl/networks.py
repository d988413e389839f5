"""Lists the variables that hold networks, and which of them are used for a call."""

from __future__ import annotations

import dis
import itertools
from collections.abc import Iterator
from types import FrameType
from typing import Any

import torch

from ...inventory import Inventory
from ...sites import Sites, variables

_FRAMES, _MOST_PLACES = 3, 200


class Networks:
    def __init__(self, sites: Sites, inventory: Inventory) -> None:
        self._sites, self._inventory = sites, inventory
        self._places: set[object] = set()
        self._called: set[int] = set()
        """The `id` of each parameter of a module that has been called."""
        self._scopes: dict[object, int] = {}
        self._read: dict[tuple[object, str], dict[str, Any]] = {}

    def note_call(self, module: Any) -> bool:
        """Whether it is the first from this place."""
        frames = self._frames()
        place = (id(module), *((frame.f_code, frame.f_lineno) for frame in frames))
        if place in self._places or len(self._places) >= _MOST_PLACES:
            return False
        self._places.add(place)
        self._called.update(map(id, module.parameters()))
        for frame in frames:
            read = _names_on_line(frame)
            for scope, name, held in _modules_in(frame):
                if name in read:
                    self._read[scope, name] = self._described(scope, name, held, is_read=True)
        return True

    def variables(self) -> list[dict[str, Any]]:
        """Those that a calling line has read, and then all that the running lines can see."""
        found = (held for frame in self._frames() for held in _modules_in(frame))
        return [*self._read.values(), *(self._described(*held, is_read=False) for held in found)]

    def _described(self, scope: object, name: str, module: Any, *, is_read: bool) -> dict[str, Any]:
        parameters = list(module.parameters())
        return {
            "scope": self._scopes.setdefault(scope, len(self._scopes)),
            "name": name,
            "shapes": [tuple(parameter.shape) for parameter in parameters],
            "parameters": [self._inventory.known(parameter).number for parameter in parameters],
            "is_read": is_read,
            "has_run": not self._called.isdisjoint(map(id, parameters)),
        }

    def _frames(self) -> list[FrameType]:
        return [frame for _, frame in itertools.islice(self._sites.frames(), _FRAMES)]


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
