"""Starts the user's real job so that it lives, stops and ends as it would alone.

The job stays in our process group. So it has the terminal, and Ctrl-C, Ctrl-Z and a scheduler's
signals reach it with no help from us.
"""

import contextlib
import io
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from queue import SimpleQueue
from typing import TextIO

from trainsleuth.experiments import tee
from trainsleuth.experiments.relay import Relay, open_channel
from trainsleuth.experiments.signals import ENDING_SIGNALS, handling

Process = subprocess.Popen[bytes]
# `timeout` and schedulers signal the processes of a job one after another.
_SECONDS_FOR_THE_REST = 0.2


@contextlib.contextmanager
def real_job(
    start: Callable[[list[int]], Process], shown: Sequence[TextIO | None], relay: Relay
) -> Iterator[Process]:
    """`start` is given the descriptors for the job's standard output and error."""
    signals = _Signals()
    with handling([*ENDING_SIGNALS, signal.SIGTSTP], signals.note), signals.witness:
        with signals.witness_end:
            channels = _start_tee(shown, relay, signals.witness_end.fileno())
        process = start(channels)
        signals.pass_on_to(process)
        try:
            yield process
        finally:
            signals.close()


def _start_tee(shown: Sequence[TextIO | None], relay: Relay, questions: int) -> list[int]:
    real = [_descriptor(file) for file in shown]
    targets = [os.open(os.devnull, os.O_WRONLY) if n is None else os.dup(n) for n in real]
    if None not in real and os.path.sameopenfile(*targets):
        os.close(targets.pop())  # One channel keeps the two streams in their order.
    ends = [open_channel(target) for target in targets]
    routes = [
        (ends[n][0], target, relay.channel(shown[n] if real[n] is None else None))
        for n, target in enumerate(targets)
    ]
    handed_over = [number for route in routes for number in route]
    arguments = [str(questions), *(",".join(map(str, route)) for route in routes)]
    before = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        carrier = subprocess.Popen(
            [sys.executable, "-I", "-S", os.path.basename(tee.__file__), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[questions, *handed_over],
            cwd=os.path.dirname(tee.__file__),  # So that `pkill -f trainsleuth` does not match it.
        )
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        for number in handed_over:
            os.close(number)
    threading.Thread(target=carrier.wait, daemon=True).start()
    return [ends[0][1], ends[-1][1]]


def _descriptor(file: TextIO | None) -> int | None:
    """None for a stream that exists only in this process, which the relay must write to."""
    try:
        return file.fileno() if file else None
    except io.UnsupportedOperation:
        return None


class _Signals:
    """Passes on a signal that came to us alone. A second Ctrl-C would cut a job's saving short."""

    def __init__(self) -> None:
        self.witness, self.witness_end = socket.socketpair()
        self._process: Process | None = None
        self._early: list[int] = []
        self._waiting: SimpleQueue[int] = SimpleQueue()
        self._asking = threading.RLock()

    def note(self, signum: int) -> None:
        if self._process is None:
            self._early.append(signum)
        elif signum == signal.SIGTSTP:
            self._suspend()
        else:
            self._waiting.put(signum)

    def pass_on_to(self, process: Process) -> None:
        self._process = process
        for signum in self._early:
            self._came_to_group(signum)
            self._send(signum)
        threading.Thread(target=self._pass_on, daemon=True).start()

    def close(self) -> None:
        self._waiting.put(0)

    def _pass_on(self) -> None:
        while signum := self._waiting.get():
            time.sleep(_SECONDS_FOR_THE_REST)
            batch = {signum}
            while not self._waiting.empty():
                batch.add(self._waiting.get())
            if 0 in batch:
                return
            for signum in batch:
                self._send_unless_it_came(signum)

    def _suspend(self) -> None:
        sent = self._send_unless_it_came(signal.SIGTSTP)
        ours = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTSTP)  # Returns when we are continued.
        signal.signal(signal.SIGTSTP, ours)
        if sent:
            self._send(signal.SIGCONT)

    def _send_unless_it_came(self, signum: int) -> bool:
        came = self._came_to_group(signum) and self._own_group() is None
        if not came:
            self._send(signum)
        return not came

    def _came_to_group(self, signum: int) -> bool:
        with self._asking, contextlib.suppress(OSError):
            self.witness.send(bytes([signum]))
            return self.witness.recv(1) == b"\1"
        return False

    def _own_group(self) -> int | None:
        """Some commands, such as `timeout`, leave our group for one of their own."""
        assert self._process
        with contextlib.suppress(ProcessLookupError):
            if (group := os.getpgid(self._process.pid)) != os.getpgrp():
                return group
        return None

    def _send(self, signum: int) -> None:
        assert self._process
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if group := self._own_group():
                os.killpg(group, signum)
            else:
                self._process.send_signal(signum)
