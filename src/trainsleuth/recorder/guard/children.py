"""Keeps the recorder in the children of a Python launcher that sets their environment."""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping
from typing import Any

from ..imports import when_imported
from .redirect import replace_in_os

_BOOT = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "boot")


def keep_recorded() -> None:
    ours = {name: value for name, value in os.environ.items() if name.startswith("TRAINSLEUTH_")}
    set_variable, execute = os.putenv, os.execve

    def completed(environment: Mapping[Any, Any]) -> dict[str, str]:
        given = {os.fsdecode(name): os.fsdecode(value) for name, value in environment.items()}
        return {**ours, **given, "PYTHONPATH": _with_boot(given.get("PYTHONPATH", ""))}

    def putenv(name: Any, value: Any) -> None:
        is_path = os.fsdecode(name) == "PYTHONPATH"
        set_variable(name, _with_boot(os.fsdecode(value)) if is_path else value)

    def execve(path: Any, argv: Any, env: Any) -> None:
        execute(path, argv, completed(env))

    def patch(subprocess: Any) -> None:
        start = subprocess.Popen.__init__

        @functools.wraps(start)
        def __init__(self: Any, *positional: Any, **keywords: Any) -> None:
            if keywords.get("env") is not None:
                keywords["env"] = completed(keywords["env"])
            start(self, *positional, **keywords)

        subprocess.Popen.__init__ = __init__

    replace_in_os("putenv", putenv)
    replace_in_os("execve", execve)
    when_imported("subprocess", patch)


def _with_boot(path: str) -> str:
    entries = path.split(os.pathsep) if path else []
    return path if _BOOT in entries else os.pathsep.join([_BOOT, *entries])
