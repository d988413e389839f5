"""Runs the command, and answers the file and network calls of all its processes.

Landlock alone can only refuse a write, and cannot tell loopback from the outside world. The gate
is itself under Landlock, so a mistake here cannot change the contents of a real file.
"""

import errno
import os
import signal
import subprocess
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from trainsleuth.experiments.guards import landlock, seccomp
from trainsleuth.experiments.guards.file_calls import FileCalls
from trainsleuth.experiments.guards.kernel import libc
from trainsleuth.experiments.guards.network_calls import NetworkCalls
from trainsleuth.experiments.guards.plan import Plan
from trainsleuth.recorder.guard.mirror import Mirror

_ADOPT_ORPHANS = 36


def run(plan: Plan, command: list[str]) -> int:
    """Returns the command's exit status."""
    mirror = Mirror.from_json(plan["mirror"])
    handlers = FileCalls(mirror).handlers()
    if not plan["network"]:
        handlers |= NetworkCalls().handlers()
    by_number = {n: handlers[name] for name, n in seccomp.numbers().items() if name in handlers}
    # Most systems let a process read the memory of its own descendants only.
    libc.prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
    for signum in (signal.SIGINT, signal.SIGTERM):  # The command needs us while it winds down.
        signal.signal(signum, lambda *_: None)
    listeners: SimpleQueue[int] = SimpleQueue()
    threading.Thread(target=lambda: _serve(listeners.get(), by_number), daemon=True).start()

    def start() -> subprocess.Popen[bytes]:
        landlock.keep_signals_inside()
        listeners.put(seccomp.hold(handlers))
        # Closing descriptors may take a held call, at a moment when Python cannot answer it.
        return subprocess.Popen(command, close_fds=False)

    # In a thread of its own, since those limits apply to one thread and to what it starts.
    with ThreadPoolExecutor(1) as thread:
        process = thread.submit(start).result()
    while (ended := os.wait())[0] != process.pid:
        pass
    status = os.waitstatus_to_exitcode(ended[1])
    return status if status >= 0 else 128 - status


def _serve(listener: int, handlers: Mapping[int, Callable[[seccomp.Call], None]]) -> None:
    seccomp.prefer_speed(listener)
    try:
        while True:
            try:
                call = seccomp.Call(listener)
            except (FileNotFoundError, InterruptedError):  # The caller was interrupted.
                continue
            try:
                handlers[call.number](call)
            except OSError as error:
                call.fail(error.errno or errno.EIO)
            except (ValueError, OverflowError):
                call.fail(errno.EINVAL)
    finally:
        os.close(listener)  # Held calls then fail, and do not wait for ever.
