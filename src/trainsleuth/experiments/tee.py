"""A program that carries a real job's output, so that the job does not depend on its watcher.

It also tells the watcher which signals went to the whole process group. It starts with all of
them blocked, so each one waits here until the watcher asks.
"""

import contextlib
import os
import select
import signal
import sys
import termios
import threading
from queue import Full, Queue

_MOST_WAITING_CHUNKS = 2000


def main() -> None:
    questions, *channels = sys.argv[1:]
    for channel in channels:
        source, shown, copy = map(int, channel.split(","))
        waiting: Queue[bytes] = Queue(_MOST_WAITING_CHUNKS)
        threading.Thread(target=_carry, args=(source, shown, waiting)).start()
        threading.Thread(target=_copy, args=(waiting, copy)).start()
    with contextlib.suppress(OSError):
        while asked := os.read(int(questions), 1):
            came = asked[0] in signal.sigpending()
            if came:
                signal.sigwait([asked[0]])
            os.write(int(questions), bytes([came]))


def _carry(source: int, shown: int, waiting: "Queue[bytes]") -> None:
    with contextlib.suppress(OSError):  # A terminal reports its end as an error.
        while chunk := os.read(source, 1 << 16):
            with contextlib.suppress(Full):  # A watcher that lags must not hold the job up.
                waiting.put_nowait(chunk)
            if not _write(shown, chunk):
                break  # The job now meets a closed pipe, as it would have alone.
            with contextlib.suppress(termios.error):
                termios.tcsetwinsize(source, termios.tcgetwinsize(shown))
    os.close(source)
    waiting.put(b"")


def _copy(waiting: "Queue[bytes]", copy: int) -> None:
    while chunk := waiting.get():
        _write(copy, chunk)
    os.close(copy)


def _write(file: int, data: bytes) -> bool:
    """Returns whether anyone still reads."""
    while data:
        try:
            data = data[os.write(file, data) :]
        except BlockingIOError:
            select.select([], [file], [])
        except OSError as error:
            return not isinstance(error, BrokenPipeError)
    return True


if __name__ == "__main__":
    main()
