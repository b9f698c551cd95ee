"""Ending a command on Ctrl-C or SIGTERM, whatever it is doing, and saying how to carry on."""

import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from gridvision_cli.terminal import command_line, leave, restore_cursor, tell
from scenarios.stopping import SIGNALS, Stopped, catching_signals, is_in_users_code

LOOKS, BETWEEN_LOOKS = 6, 0.2  # for which a command may fail to stop by itself

CarryOn = Callable[[Path], Sequence[object]]  # words the command that carries on, given the folder

_carry_on: list[CarryOn] = []


@contextmanager
def resumable(carry_on: CarryOn) -> Iterator[None]:
    """On Ctrl-C or SIGTERM, leave with the command that carries on."""
    _carry_on.append(carry_on)
    try:
        yield
    except Stopped as stop:
        _leave(stop.signal_number, stop.folder)
    finally:
        _carry_on.pop()


@contextmanager
def stoppable() -> Iterator[None]:
    """A signal unwinds the command, which tidies up. Threads that are still at work are not waited for.

    Compiled code hears no signal, so a thread of our own listens too.
    """
    ended, (listener, speaker) = threading.Event(), socket.socketpair()
    speaker.setblocking(False)
    wakeup = signal.set_wakeup_fd(speaker.fileno(), warn_on_full_buffer=False)
    threading.Thread(target=_enforce, args=(listener, ended), name="stopping", daemon=True).start()
    with catching_signals(abort=_abort) as handler:
        try:
            yield
        finally:
            if handler.caught:
                _leave(handler.caught)
            ended.set()
            signal.set_wakeup_fd(wakeup)
            speaker.close()


def _enforce(listener: socket.socket, ended: threading.Event) -> None:
    """End the process if it does not answer a signal. A run is given time to save, unless a user's code holds it up."""
    number = next((heard[0] for heard in iter(lambda: listener.recv(1), b"") if heard[0] in SIGNALS), 0)
    looks = 0
    while not ended.wait(BETWEEN_LOOKS):
        folder = getattr(signal.getsignal(signal.SIGINT), "folder", None)
        held_up = folder is None or any(map(is_in_users_code, sys._current_frames().values()))
        looks = looks + 1 if held_up else 0
        if looks == LOOKS:
            _abort(number, folder if _carry_on else None)
    listener.close()


def _abort(number: int, folder: Path | None = None) -> NoReturn:
    """Leave without unwinding."""
    if discard_drafts := getattr(sys.modules.get("gridvision.atomic_writes"), "discard_drafts", None):
        discard_drafts()
    restore_cursor()
    _leave(number, folder)


def _leave(number: int, folder: Path | None = None) -> NoReturn:
    tell(f"Stopped, and saved. To carry on: {command_line(*_carry_on[-1](folder))}" if folder else "Stopped.")
    leave(128 + number)
