"""Takes over the signals that would end trainsleuth while a command runs."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterable, Iterator

ENDING_SIGNALS = (
    signal.SIGINT,
    signal.SIGTERM,
    signal.SIGHUP,
    signal.SIGQUIT,
    signal.SIGUSR1,
    signal.SIGUSR2,
)


@contextlib.contextmanager
def handling(signals: Iterable[signal.Signals], handle: Callable[[int], None]) -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    # Under nohup a hang-up is ignored, and must stay so.
    wanted = [s for s in signals if is_main and signal.getsignal(s) != signal.SIG_IGN]
    previous = {s: signal.signal(s, lambda signum, _: handle(signum)) for s in wanted}
    try:
        yield
    finally:
        for signum, handler in previous.items():
            signal.signal(signum, handler)
