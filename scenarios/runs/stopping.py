"""Ctrl-C and SIGTERM as a request to stop at the next safe moment."""

import _thread
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from scenarios.plugins.modules import SOURCE

GRACE = 0.6  # seconds for which a user's fitness, operator or algorithm may keep a request waiting


class Stopped(KeyboardInterrupt):
    """Work was stopped by a signal. What was done is saved in `folder`."""

    def __init__(self, folder: Path, signal_number: int = signal.SIGINT) -> None:
        super().__init__(folder, signal_number)
        self.folder = folder
        self.signal_number = signal_number


class Deferral:
    """A signal handler that notes the request. A while later it breaks into a user's code, which may never return."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.caught: int | None = None
        self.reminder = threading.Timer(GRACE, lambda: _thread.interrupt_main(signal.Signals(self.caught or 0)))

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if self.caught is None:
            self.caught = number
            self.reminder.start()
        elif frame and self.is_held_up_at(frame):
            self.check()

    def check(self) -> None:
        if self.caught:
            raise Stopped(self.folder, self.caught)

    @staticmethod
    def is_held_up_at(frame: FrameType) -> bool:
        """Whether a thread is within a user's code."""
        return any(SOURCE in each.f_globals for each, _ in traceback.walk_stack(frame))


@contextmanager
def deferring_signals(folder: Path) -> Iterator[Callable[[], None]]:
    """Yield a function that raises `Stopped` once a signal has come. Only the main thread can catch them."""
    deferral = Deferral(folder)
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, deferral) for number in numbers}
    try:
        yield deferral.check
    finally:
        if deferral.caught:
            deferral.reminder.cancel()
            deferral.reminder.join()
        for number, handler in before.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
