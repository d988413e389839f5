"""Passes a command's output on as it comes, and keeps a bounded copy."""

import contextlib
import os
import termios
import threading
import time
import tty
from collections import deque
from typing import TextIO

_KEPT_AT_EACH_END = 8 << 20


def open_channel(shown_on: int | None) -> tuple[int, int]:
    """Our end and the command's. It is a terminal if the command's output is shown on one."""
    if shown_on is None or not os.isatty(shown_on):
        return os.pipe()
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    termios.tcsetwinsize(theirs, termios.tcgetwinsize(shown_on))
    return ours, theirs


class Relay:
    def __init__(self) -> None:
        self.muted = False
        self.last_output = time.monotonic()
        self._head = bytearray()
        self._tail: deque[bytes] = deque()
        self._tail_size = 0
        self._lock = threading.Lock()
        self._threads: list[threading.Thread] = []

    def channel(self, shown_on: TextIO | None) -> int:
        """A descriptor for the command to write to."""
        ours, theirs = open_channel(shown_on.fileno() if shown_on and shown_on.isatty() else None)
        self._threads.append(
            threading.Thread(target=self._pump, args=(ours, shown_on), daemon=True)
        )
        self._threads[-1].start()
        return theirs

    def drain(self) -> None:
        """Does not wait long, as a process left in the background may hold the channel open."""
        for thread in self._threads:
            thread.join(timeout=2)

    @property
    def text(self) -> str:
        with self._lock:
            return b"".join((self._head, *self._tail)).decode(errors="replace")

    def _pump(self, source: int, shown_on: TextIO | None) -> None:
        # A terminal reports its end as an error.
        with open(source, "rb", buffering=0) as stream, contextlib.suppress(OSError):
            while chunk := stream.read(1 << 16):
                if not self.muted:
                    self._keep(chunk)
                    with contextlib.suppress(OSError, ValueError):  # A trial outlives its reader.
                        if shown_on:
                            shown_on.buffer.write(chunk)
                            shown_on.buffer.flush()

    def _keep(self, chunk: bytes) -> None:
        with self._lock:
            self.last_output = time.monotonic()
            if len(self._head) < _KEPT_AT_EACH_END:
                self._head += chunk
                return
            self._tail.append(chunk)
            self._tail_size += len(chunk)
            while self._tail_size > _KEPT_AT_EACH_END:
                self._tail_size -= len(self._tail.popleft())
