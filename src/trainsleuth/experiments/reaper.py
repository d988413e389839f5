"""Finds and ends everything that a command started, even if trainsleuth itself is killed."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Iterator

import psutil

from trainsleuth.recorder import LAUNCH_VARIABLE


def processes_of(launch: str) -> list[psutil.Process]:
    """By an inherited variable, because torchrun's workers leave the process group."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if process.environ().get(LAUNCH_VARIABLE) == launch:
                found += [process, *process.children(recursive=True)]
    return list(dict.fromkeys(found))


def cpu_seconds(launch: str) -> float:
    total = 0.0
    for process in processes_of(launch):
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def signal_group_within(launch: str, first: int, signum: int) -> None:
    """Signal those of the launch's processes that share a process group with `first`."""
    group = os.getpgid(first)
    for pid in {first, *(process.pid for process in processes_of(launch))}:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if os.getpgid(pid) == group:
                os.kill(pid, signum)


def kill_all(launch: str, grace_seconds: float = 0) -> None:
    for signum in [signal.SIGTERM] * bool(grace_seconds) + [signal.SIGKILL]:
        processes = processes_of(launch)
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.send_signal(signum)
        if signum == signal.SIGTERM:
            psutil.wait_procs(processes, grace_seconds)


@contextlib.contextmanager
def reaped_if_we_die(launch: str) -> Iterator[None]:
    """A shell waits on a pipe from us, and runs this module if it closes without a word."""
    script = 'read word || exec "$0" -m trainsleuth.experiments.reaper "$1"'
    with subprocess.Popen(
        ["/bin/sh", "-c", script, sys.executable, launch],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        start_new_session=True,
    ) as shell:
        yield
        shell.communicate(b"done\n")


if __name__ == "__main__":
    kill_all(sys.argv[1], grace_seconds=5)
