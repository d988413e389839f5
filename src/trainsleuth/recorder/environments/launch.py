"""The other end of `trainsleuth env`: builds and audits the environment in the user's Python."""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any

from .. import RECORD_FORMAT
from ..redaction import redact_json
from ..sites import Sites
from .audit import Audit, actions_of
from .monitor import Monitor


class BadTarget(Exception):
    pass


def main(record: str, settings: dict[str, Any]) -> None:
    sites = Sites([os.getcwd()])
    with open(record, "w", encoding="utf-8", buffering=1) as file:

        def write(kind: str, **fields: Any) -> None:
            fact = {"kind": kind, **fields, "audit": True}
            file.write(redact_json(json.dumps(fact, default=lambda value: value.tolist())) + "\n")

        header = {"host": "", "pid": os.getpid(), "parent": os.getppid(), "rank": None}
        about = {"script": settings["target"], "python": sys.version.split()[0], "torch": ""}
        write("process", format=RECORD_FORMAT, started=time.time(), **header, **about)
        try:
            make = _factory(settings["target"], settings["arguments"])
            actions = actions_of(make(), settings["actions"])
            if actions is None:
                raise BadTarget("it has no action_space; give the number of actions with --actions")
            Audit(make, actions, Monitor(sites, write)).run(settings["steps"], settings["seconds"])
        except Exception as error:
            frames = reversed(traceback.extract_tb(error.__traceback__))
            stack = [(sites.user_path(frame.filename), frame.lineno) for frame in frames]
            name = "" if isinstance(error, BadTarget) else type(error).__name__
            users = [site for site in stack if site[0]]
            write("crash", error=name, message=str(error), stack=users, functions=[])


def _factory(target: str, arguments: dict[str, Any]) -> Callable[[], Any]:
    """From `module:factory`, `file.py:factory`, a registered id, or `module:id`."""
    where, _, name = target.rpartition(":")
    found: Any = None
    if where:
        if where.endswith(".py"):
            folder, where = os.path.split(os.path.abspath(where[: -len(".py")]))
            sys.path.insert(0, folder)
        found = getattr(importlib.import_module(where), name, None)
    if found is not None:
        if not callable(found):
            raise BadTarget(f"{name} is not a class or a function")
        return lambda: _checked(found(**arguments))
    if where and name.isidentifier():
        raise BadTarget(f"{where} has nothing named {name}")
    installed = (library for library in ("gymnasium", "gym") if importlib.util.find_spec(library))
    library = importlib.import_module(next(installed, "gymnasium"))
    return lambda: library.make(name, disable_env_checker=True, **arguments)


def _checked(env: Any) -> Any:
    if not (hasattr(env, "reset") and hasattr(env, "step")):
        raise BadTarget(f"it gave a {type(env).__name__}, which has no reset() and step()")
    if hasattr(env, "num_envs"):
        raise BadTarget("it is vectorised; name the factory of one of its environments")
    return env
