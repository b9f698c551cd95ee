"""Ending a command on Ctrl-C or SIGTERM, whatever it is doing, and saying how to carry on."""

import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from gridvision_cli.terminal import command_line, leave, restore_cursor, tell

SIGNALS = (signal.SIGINT, signal.SIGTERM)
LOOKS, BETWEEN_LOOKS = 6, 0.2  # for which a command may fail to stop by itself

CarryOn = Callable[[Path], Sequence[object]]  # words the command that carries on, given the folder

_carry_on: list[CarryOn] = []


@contextmanager
def resumable(carry_on: CarryOn) -> Iterator[None]:
    """On Ctrl-C or SIGTERM, leave with the command that carries on."""
    from scenarios.runs.stopping import Stopped

    _carry_on.append(carry_on)
    try:
        yield
    except Stopped as stop:
        _leave(stop.signal_number, stop.folder)
    finally:
        _carry_on.pop()


@contextmanager
def stoppable() -> Iterator[None]:
    """Either signal unwinds the command, which tidies up. Threads that are still at work are not waited for.

    Compiled code hears no signal, so a thread of our own listens too.
    """
    caught: list[int] = []

    def interrupt(number: int, _: object) -> NoReturn:
        caught.append(number)
        raise KeyboardInterrupt

    ended, (listener, speaker) = threading.Event(), socket.socketpair()
    speaker.setblocking(False)
    wakeup = signal.set_wakeup_fd(speaker.fileno(), warn_on_full_buffer=False)
    before = {each: signal.signal(each, interrupt) for each in SIGNALS if signal.getsignal(each) != signal.SIG_IGN}
    threading.Thread(target=_enforce, args=(listener, ended), name="stopping", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
        signal.set_wakeup_fd(wakeup)
        speaker.close()
        for number, handler in before.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
        if caught:
            _leave(caught[0])


def _enforce(listener: socket.socket, ended: threading.Event) -> None:
    """End the process if it does not answer a signal. A run is given time to save, unless a user's code holds it up."""
    number = next((heard[0] for heard in iter(lambda: listener.recv(1), b"") if heard[0] in SIGNALS), 0)
    looks = 0
    while not ended.wait(BETWEEN_LOOKS):
        deferral: Any = signal.getsignal(signal.SIGINT)
        folder = getattr(deferral, "folder", None)
        held_up = folder is None or any(map(deferral.is_held_up_at, sys._current_frames().values()))
        looks = looks + 1 if held_up else 0
        if looks == LOOKS:
            if files := sys.modules.get("gridvision.files"):
                files.discard_drafts()
            restore_cursor()
            _leave(number, folder if _carry_on else None)
    listener.close()


def _leave(number: int, folder: Path | None = None) -> NoReturn:
    tell(f"Stopped, and saved. To carry on: {command_line(*_carry_on[-1](folder))}" if folder else "Stopped.")
    leave(128 + number)
