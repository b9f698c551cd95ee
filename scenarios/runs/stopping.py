"""Ctrl-C and SIGTERM as a request to stop at the next safe moment."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


class Stopped(KeyboardInterrupt):
    """Work was stopped by a signal. What was done is saved in `folder`."""

    def __init__(self, folder: Path, signal_number: int = signal.SIGINT) -> None:
        super().__init__(folder, signal_number)
        self.folder = folder
        self.signal_number = signal_number


@contextmanager
def deferring_signals(folder: Path) -> Iterator[Callable[[], None]]:
    """Yield a function that raises `Stopped` once a signal has come. Only the main thread can catch them."""
    caught: list[int] = []

    def check() -> None:
        if caught:
            raise Stopped(folder, caught[0])

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, lambda number, _: caught.append(number)) for number in numbers}
    try:
        yield check
    finally:
        for number, handler in before.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
