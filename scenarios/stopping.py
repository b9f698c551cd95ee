"""The one handler of Ctrl-C, SIGTERM and a lost terminal. The command installs it first, so it imports little."""

import _thread
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
GRACE = 0.6  # seconds for which a user's fitness, operator or algorithm may keep a request waiting


class Stopped(KeyboardInterrupt):
    """Work was stopped by a signal. What was done is saved in `folder`."""

    def __init__(self, folder: Path, signal_number: int = signal.SIGINT) -> None:
        super().__init__(folder, signal_number)
        self.folder = folder
        self.signal_number = signal_number


class StopHandler:
    """Interrupts the work, so that it tidies up.

    Work that is saved in a `folder` stops at its next `check` instead, or a while later if it is in a user's code,
    which may never return. An import cannot be interrupted quietly, so there `abort` is called, if it is given.
    """

    def __init__(self, folder: Path | None, abort: Callable[[int], None] | None) -> None:
        self.folder, self.abort = folder, abort
        self.caught = 0
        self.reminder = threading.Timer(GRACE, lambda: _thread.interrupt_main(signal.Signals(self.caught)))

    def __call__(self, number: int, frame: FrameType | None) -> None:
        is_first, self.caught = not self.caught, self.caught or number
        if self.folder is None:
            if self.abort and any(each.f_code.co_name == "_find_and_load" for each, _ in traceback.walk_stack(frame)):
                self.abort(number)
            raise KeyboardInterrupt
        if is_first:
            self.reminder.start()
        elif frame and is_in_users_code(frame):
            self.check()

    def check(self) -> None:
        if self.caught and self.folder:
            raise Stopped(self.folder, self.caught)


def is_in_users_code(frame: FrameType) -> bool:
    from scenarios.plugins.modules import SOURCE

    return any(SOURCE in each.f_globals for each, _ in traceback.walk_stack(frame))


@contextmanager
def catching_signals(folder: Path | None = None, abort: Callable[[int], None] | None = None) -> Iterator[StopHandler]:
    """Without a folder, a signal that would have ended the process on the spot still ends it, after the block."""
    handler = StopHandler(folder, abort)
    before = {number: signal.signal(number, handler) for number in SIGNALS if _may_catch(number, folder)}
    try:
        yield handler
    finally:
        handler.reminder.cancel()
        if handler.reminder.is_alive():
            handler.reminder.join()
        for number, earlier in before.items():
            signal.signal(number, signal.SIG_DFL if earlier is None else earlier)
        if folder is None and before.get(handler.caught) == signal.SIG_DFL:
            signal.raise_signal(handler.caught)


def _may_catch(number: int, folder: Path | None) -> bool:
    """Only a run takes a signal from another handler, and it leaves `nohup` in force."""
    if threading.current_thread() is not threading.main_thread():
        return False
    if folder is None:
        return signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)
    return number in (signal.SIGINT, signal.SIGTERM) or signal.getsignal(number) != signal.SIG_IGN
