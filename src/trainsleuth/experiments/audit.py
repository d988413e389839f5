"""Runs the audit of an environment in the user's interpreter, and reads what it recorded."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from trainsleuth import recorder
from trainsleuth.errors import TrainsleuthError
from trainsleuth.evidence.run import read_record
from trainsleuth.evidence.run.core import Crash
from trainsleuth.evidence.run.environments import Environment, environments
from trainsleuth.experiments import reaper
from trainsleuth.experiments.access import Access
from trainsleuth.experiments.launch import new_launch_name
from trainsleuth.experiments.refusals import explain_refusal
from trainsleuth.experiments.workspace import scratch_workspace

# The user's environment need not have trainsleuth, so the recorder is loaded by its path.
_BOOT = """
import importlib, importlib.util, json, os, sys
spec = importlib.util.spec_from_file_location("_trainsleuth_audit", sys.argv[1])
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])
importlib.import_module(spec.name + ".guard").install(os.environ)
record, settings = sys.argv[2], json.loads(sys.argv[3])
del sys.argv[1:]
importlib.import_module(spec.name + ".environments.launch").main(record, settings)
"""
_SPARE_SECONDS = 300


def audit_environment(
    root: Path,
    target: str,
    *,
    arguments: dict[str, object],
    actions: int | None,
    steps: int,
    seconds: float,
    python: str | None,
    access: Access,
) -> Environment:
    settings = {"target": target, "arguments": arguments, "actions": actions}
    request = json.dumps({**settings, "steps": steps, "seconds": seconds}, default=str)
    interpreter = python or shutil.which("python") or sys.executable
    with tempfile.TemporaryDirectory(prefix="trainsleuth-") as folder:
        command = [
            interpreter,
            "-B",
            "-c",
            _BOOT,
            recorder.__file__,
            f"{folder}/env.jsonl",
            request,
        ]
        with scratch_workspace(root, root, command, [Path(folder)], access=access) as space:
            variables = {"SDL_VIDEODRIVER": "dummy", "MPLBACKEND": "Agg", **space.environment}
            variables[recorder.LAUNCH_VARIABLE] = name = new_launch_name()
            try:
                with reaper.reaped_if_we_die(name):
                    done = subprocess.run(
                        space.command,
                        cwd=space.cwd,
                        env=os.environ | variables,
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.DEVNULL,
                        stderr=subprocess.PIPE,
                        timeout=2 * seconds + _SPARE_SECONDS,
                    )
            except subprocess.TimeoutExpired as error:
                raise TrainsleuthError(f"{target}: no answer in {error.timeout:.0f} s") from error
            finally:
                reaper.kill_all(name)
            space.require_started()
        run = read_record(Path(folder))
    if crash := next(iter(run.facts(Crash)), None):
        if refused := explain_refusal(f"{crash.error}: {crash.message}", root, access):
            raise TrainsleuthError(f"{target}: {refused}")
        where = f" at {crash.stack[0]}" if crash.stack else ""
        what = f"{crash.error}{where}: " if crash.error else ""
        raise TrainsleuthError(f"{target}: {what}{' '.join(crash.message.split())}")
    found = environments(run)
    if not (found and found[0].replay):
        last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise TrainsleuthError(f"{target}: {last or f'ended with status {done.returncode}'}")
    return found[0]
