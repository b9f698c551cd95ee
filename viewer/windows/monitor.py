"""The process that is a window on an evolving run. `viewer.live` starts it, and sends it the run's folder."""

import json
import os
import signal
import sys
import threading
from concurrent.futures import Future
from importlib import import_module
from pathlib import Path

import pygame

from viewer.drawing.notices import Keys, fill_with_notice
from viewer.theme import SIZE
from viewer.windows.display import WHY_SLOW, has_display, open_window
from viewer.windows.event_loop import close_window, loaded, run_window

FRAME_RATE = 30


class Waiting:
    """Until the run has saved a generation. By then it has compiled the kernels, which need not be done twice."""

    keys: Keys = ()

    def __init__(self, folder: Future[Path]) -> None:
        self._folder, self.ready = folder, False

    def handle(self, event: pygame.Event) -> None:
        pass

    def pass_time(self, seconds: float) -> None:
        if not self.ready and self._folder.done() and any(self._folder.result().glob("history/[0-9]*.npz")):
            self.ready = True
            close_window()

    def draw(self, surface: pygame.Surface) -> None:
        fill_with_notice(surface, "Waiting for the first generation", WHY_SLOW, "Closing this leaves the run going.")


def show_run(folder: Future[Path], size: tuple[int, int] = SIZE) -> None:
    with open_window("gridvision: evolving", size):
        waiting = Waiting(folder)
        threading.Thread(target=import_module, args=["viewer.windows.watch_window"], daemon=True).start()
        run_window(waiting, 10)
        if not waiting.ready:
            return
        from viewer.narration import Narrator
        from viewer.windows.pane import Pane
        from viewer.windows.recording import Recording
        from viewer.windows.selection import Selection
        from viewer.windows.watch_window import CURVES, WatchWindow

        def make() -> WatchWindow:
            narrator = Narrator()
            window = WatchWindow([Pane.of(Selection(folder.result()), narrator)], narrator, Recording(), onward=True)
            window.side = CURVES
            return window

        pygame.key.set_repeat(400, 40)
        window = loaded(str(folder.result()), make)
        run_window(window, FRAME_RATE)
        window.close()


def _listen(folder: Future[Path]) -> None:
    for line in sys.stdin:
        folder.set_result(Path(json.loads(line)))
    os._exit(0)  # the run's process has gone


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the run, which takes this with it
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    if not has_display():
        sys.exit("There is no display to open a window on. The run goes on without one.")
    folder = Future[Path]()
    threading.Thread(target=_listen, args=[folder], daemon=True).start()
    try:
        show_run(folder)
    except Exception as error:
        from gridvision import GridvisionError

        if not isinstance(error, GridvisionError):
            raise
        print(f"The window has closed, and the run goes on: {error}", file=sys.stderr)
    os._exit(0)  # a thread may be in the middle of compiling


if __name__ == "__main__":
    main()
