"""Puts a guard in place, proves that it holds, and only then starts the command."""

import contextlib
import json
import os
import signal
import sys

from trainsleuth.experiments.guards.plan import Plan

_NOT_STARTED = 125


def main() -> None:
    plan_file, *command = sys.argv[1:]
    with open(plan_file) as file:
        plan: Plan = json.load(file)
    # Opened first, because these two are out of reach once the guard is in place.
    failure = os.open(plan["failure"], os.O_WRONLY | os.O_TRUNC)
    canary = os.open(plan["canary"], os.O_RDONLY)
    try:
        _confine(plan)
        _prove(plan["canary"], canary)
        os.chdir(plan["cwd"])
        _start(plan, command)
    except OSError as error:
        named = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        os.write(failure, named.encode(errors="replace"))
        sys.exit(_NOT_STARTED)


def _confine(plan: Plan) -> None:
    """On macOS, `sandbox-exec` has done so before it started this program."""
    from trainsleuth.experiments.guards import landlock, namespaces

    if plan["guard"] == "namespaces":
        namespaces.enter(plan)
        landlock.keep_signals_inside()
    elif plan["guard"] == "Landlock":
        landlock.allow_writes_only_in(json.loads(plan["mirror"])["writable"])


def _prove(path: str, real: int) -> None:
    with contextlib.suppress(OSError), open(path, "a") as file:
        file.write("changed")
    if os.fstat(real).st_size:
        raise OSError("a test write reached a file outside the workspace")


def _start(plan: Plan, command: list[str]) -> None:
    if plan["guard"] == "Landlock":
        from trainsleuth.experiments.guards import gate

        sys.exit(gate.run(plan, command))
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        raise OSError(error.errno, error.strerror, command[0]) from error
