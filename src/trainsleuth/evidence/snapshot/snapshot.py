"""Reads one snapshot file. `recorder/schema.py` describes its events."""

import json
import zipfile
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.snapshot.arrays import Array
from trainsleuth.evidence.snapshot.graph import Graph, arrays_in
from trainsleuth.evidence.snapshot.site import Site
from trainsleuth.recorder import schema

T = TypeVar("T")
E = TypeVar("E", bound=schema.Event)

DAMAGE = (OSError, zipfile.BadZipFile, ValueError, LookupError, TypeError, EOFError)
"""What reading raises for a file that was cut short, altered or pruned meanwhile."""


class Snapshot:
    def __init__(self, file: Path) -> None:
        with zipfile.ZipFile(file) as archive:
            index = json.loads(archive.read(schema.INDEX_MEMBER))
            content = archive.read(schema.VALUES_MEMBER)
        if (version := index["header"][0]) != schema.SNAPSHOT_FORMAT:
            raise TrainsleuthError(f"{file}: snapshot format {version!r} needs a newer trainsleuth")
        header: schema.Header = _built(schema.Header, index["header"])
        self.file, self.reason, self.left_out = file, header.reason, header.left_out
        self.site = Site(*header.place) if header.place else None
        self.step, self.last_step = header.first_step, header.last_step
        self.vocabularies = header.vocabularies
        self.arrays = [
            Array(number, _built(schema.Array, fields), content)
            for number, fields in enumerate(index["arrays"])
        ]
        self.events: list[schema.Event] = [
            _built(schema.EVENTS[kind], fields) for kind, *fields in index["events"]
        ]
        self._derived: dict[Any, Any] = {}

    def __repr__(self) -> str:
        return f"Snapshot({self.reason}, step {self.step})"

    def of_kind(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    def numbered(self, kind: type[E]) -> Iterator[tuple[int, E]]:
        """With each one's place among all the events."""
        return ((n, event) for n, event in enumerate(self.events) if isinstance(event, kind))

    def array(self, value: schema.Value) -> Array | None:
        """The array that a value is, if it is one."""
        is_array = isinstance(value, dict) and "array" in value
        return self.arrays[value["array"]] if is_array else None

    def arrays_in(self, value: schema.Value) -> dict[str, Array]:
        """Those at any depth of a value, by paths such as "0.input_ids"."""
        return {name: self.arrays[number] for name, number in arrays_in(value)}

    def name_of(self, call: schema.Call) -> str:
        """An actor and a critic may both be a `Sequential`, which their variables tell apart."""
        owner, dot, rest = call.name.partition(".")
        return (
            self._model_names.get(call.model, owner) + dot + rest
            if owner == "Sequential"
            else call.name
        )

    @cached_property
    def _model_names(self) -> dict[int, str]:
        variables = (pair for line in self.of_kind(schema.Line) for pair in line.read.items())
        models = [
            (name, v["module"]) for name, v in variables if isinstance(v, dict) and "module" in v
        ]
        return {number: name.removeprefix("self.") for name, number in reversed(models)}

    def derived(self, compute: Callable[["Snapshot"], T]) -> T:
        """`compute(self)`, computed once."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        result: T = self._derived[compute]
        return result

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.arrays, self.events)


def _built(kind: Any, fields: list[Any]) -> Any:
    """Fields that a later release has added are left out."""
    return kind(*fields[: len(kind._fields)])
