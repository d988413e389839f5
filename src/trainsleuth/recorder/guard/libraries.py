"""On macOS, sends to the mirror the libraries that open files in native code."""

from __future__ import annotations

import functools
from typing import Any

from ..imports import when_imported
from .mirror import Mirror
from .redirect import Arguments, Rewrite, path_and_mode, path_at, redirected


def install(mirror: Mirror) -> None:
    for module, rewrites in _rewrites(mirror).items():
        when_imported(module, functools.partial(_patch, rewrites))


def _rewrites(mirror: Mirror) -> dict[str, dict[str, Rewrite]]:
    read, replace = mirror.for_reading, mirror.for_replacing

    def database(arguments: Arguments) -> None:
        if not str(arguments.get(0, "database")).startswith((":memory:", "file:")):
            arguments.map(0, "database", mirror.for_updating)

    return {
        "torch.serialization": {
            "save": path_at(1, "f", replace),
            "load": path_at(0, "f", read),
        },
        "torch.jit._serialization": {
            "save": path_at(1, "f", replace),
            "load": path_at(0, "f", read),
        },
        "torch.jit._script": {"RecursiveScriptModule.save": path_at(1, "f", replace)},
        "safetensors": {
            "serialize_file": path_at(1, "filename", replace),
            "safe_open": path_at(0, "filename", read),
        },
        "pyarrow": {
            "OSFile": path_and_mode(mirror, 0, "path"),
            "memory_map": path_and_mode(mirror, 0, "path"),
            "output_stream": path_at(0, "source", replace),
        },
        "pyarrow.parquet": {
            "ParquetWriter.__init__": path_at(1, "where", replace),
            "ParquetFile.__init__": path_at(1, "source", read),
            "read_table": path_at(0, "source", read),
        },
        "pyarrow.feather": {
            "write_feather": path_at(1, "dest", replace),
            "read_table": path_at(0, "source", read),
        },
        "pyarrow.csv": {"write_csv": path_at(1, "output_file", replace)},
        "h5py": {"File.__init__": path_and_mode(mirror, 1, "name")},
        "cv2": {
            "imwrite": path_at(0, "filename", replace),
            "imread": path_at(0, "filename", read),
        },
        "sqlite3.dbapi2": {"connect": database},
    }


def _patch(rewrites: dict[str, Rewrite], module: Any) -> None:
    for dotted, rewrite in rewrites.items():
        class_name, _, name = dotted.rpartition(".")
        owner = getattr(module, class_name, None) if class_name else module
        original = getattr(owner, name, None)  # Names come and go between releases.
        if original is not None:
            call = redirected(original, rewrite)
            setattr(owner, name, _as_class(original, call) if isinstance(original, type) else call)


def _as_class(original: type, construct: Any) -> type:
    """Native classes cannot be patched, and their names are used in annotations and tests."""

    class Facade(type):
        def __call__(cls, *positional: Any, **keywords: Any) -> Any:
            return construct(*positional, **keywords)

        def __instancecheck__(cls, instance: Any) -> bool:
            return isinstance(instance, original)

    return Facade(original.__name__, (), {"__doc__": original.__doc__})
