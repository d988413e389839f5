"""A trainsleuth command in a process of its own, so that it can be followed and stopped."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

_OUTPUT_KEPT_BYTES = 4_000
_GRACE_SECONDS = 45  # Longer than the command itself waits for the training to end.


@dataclass(frozen=True)
class Launch:
    folder: Path
    arguments: list[str]
    """What follows `trainsleuth`, starting with the command's name."""
    interpreter: Path | None = None
    runs_code: bool = False

    def __str__(self) -> str:
        """As the user would type it."""
        path = (
            f"PATH={shlex.quote(str(self.interpreter.parent))}:$PATH " if self.interpreter else ""
        )
        return path + shlex.join(["trainsleuth", *self.arguments])

    def environment(self) -> dict[str, str]:
        """With the user's interpreter first on PATH, as if its environment were activated."""
        environment = dict(os.environ)
        activated = environment.get("VIRTUAL_ENV") or environment.get("CONDA_PREFIX")
        folders = [
            str(self.interpreter.parent) if self.interpreter else None,
            environment.get("PATH", os.defpath),
            activated and os.path.join(activated, "bin"),
        ]
        return environment | {"PATH": os.pathsep.join(filter(None, folders))}


def new_id() -> str:
    return uuid.uuid4().hex[:6]


class Run:
    def __init__(self, launch: Launch) -> None:
        self.id, self.launch = new_id(), launch
        self.stopped = False
        self._started = time.monotonic()
        self._output = b""
        self._document = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `document`)
        name, *rest = launch.arguments
        # -P keeps the project off sys.path, where a file of its own could pass for a library.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "trainsleuth", name, "--json", *rest],
            cwd=launch.folder,
            env=launch.environment(),
            stdin=subprocess.DEVNULL,
            stdout=self._document,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._keep_output, daemon=True)
        self._reader.start()

    def _keep_output(self) -> None:
        assert self._process.stderr
        with self._process.stderr as pipe:
            while chunk := os.read(pipe.fileno(), 65_536):
                self._output = (self._output + chunk)[-_OUTPUT_KEPT_BYTES:]

    @property
    def status(self) -> int | None:
        return self._process.poll()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def last_lines(self, count: int) -> str:
        """Of the command's progress and the training's own output."""
        lines = self._output.decode(errors="replace").splitlines()
        if len(self._output) == _OUTPUT_KEPT_BYTES:
            del lines[0]  # It lost its start, which may be what marks the rest as a key.
        return "\n".join([line for line in lines if line.strip()][-count:])

    def wait(self, seconds: float) -> bool:
        """Whether it has ended."""
        try:
            self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            return False
        self._reader.join(1)
        return True

    def stop(self) -> None:
        """The command ends the training, and reports what it had seen."""
        if self.status is not None:
            return
        self.stopped = True
        self._signal(signal.SIGTERM)
        try:
            self.wait(_GRACE_SECONDS)
        finally:
            self._signal(signal.SIGKILL)
            self._process.wait()

    def _signal(self, signum: int) -> None:
        """The whole group, since a watched job is in it and would outlive its watcher."""
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signum)

    def document(self) -> bytes:
        """What the command printed. It can be taken once, after the end."""
        with self._document as file:
            file.seek(0)
            return file.read()
