"""Time the first picture of each window from an empty kernel cache, and watch runs evolve with real keys and clicks.

Each command is a process of its own, as it is for a user.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path

import psutil
from desktop import Desktop, desktop
from windows import GAMES

from viewer import theme
from viewer.drawing.layout import FrameLayout

OPENINGS = ("watch arena", "watch", "play arena", "trail arena", "evolve arena --watch")
WATCHED = 10  # seconds


@contextmanager
def command(*words: str, **environment: str) -> Iterator[psutil.Popen]:
    line = [sys.executable, "-m", "gridvision_cli", *words]
    with psutil.Popen(line, env=os.environ | environment, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                process.kill()


def first_picture(screen: Desktop, words: str) -> tuple[float, float]:
    """Seconds until there are words on the screen: by the clock on the wall, and of the window's own CPU."""
    with tempfile.TemporaryDirectory() as cache:
        began = time.monotonic()
        with command(*words.split(), GRIDVISION_CACHE=cache) as process:
            screen.wait_for(theme.ACCENT)
            seconds = time.monotonic() - began, _cpu([*process.children(), process][0])
            screen.photograph(f"first-{words.replace(' ', '-')}")
    screen.wait_for((0, 0, 0), screen.size[0] * screen.size[1])
    return seconds


def watched_run(screen: Desktop, name: str) -> float:
    """Watch a run, close its window, and compare its log with that of a run that nobody saw.

    Return the cores that the window used.
    """
    watched, unseen = Path(f"{name}-{screen.size[0]}"), Path(f"{name}-{screen.size[0]}-unseen")
    evolve = "evolve", GAMES[name], "--seed", "1", "--generations", "100000", "--workers", "1", "--out"
    with command(*evolve, str(watched), "--watch") as process:
        screen.wait_for(theme.WALL)
        (window,) = (each for each in process.children() if "viewer.windows.monitor" in each.cmdline())
        began, used = time.monotonic(), _cpu(window)
        time.sleep(WATCHED)
        cores = (_cpu(window) - used) / (time.monotonic() - began)
        screen.press("n")
        time.sleep(2)
        screen.photograph(f"{name}-evolving")
        side = FrameLayout.of(screen.size, games=1, keys=True, buttons=2, side=True).side
        screen.click((side.left + 0.25 * side.width, side.top + 0.15 * side.height))
        time.sleep(2)
        screen.photograph(f"{name}-evolving-earlier")
        screen.press("Escape")
        screen.wait_for((0, 0, 0), screen.size[0] * screen.size[1])
        _wait_for_rows(watched, len(_log(watched)) + 1, process)
    with command(*evolve, str(unseen)) as process:
        _wait_for_rows(unseen, len(_log(watched)), process)
    assert _log(unseen)[: len(_log(watched))] == _log(watched)
    return cores


def _cpu(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def _log(run: Path) -> list[bytes]:
    """Its whole lines."""
    return path.read_bytes().split(b"\n")[:-1] if (path := run / "log.csv").exists() else []


def _wait_for_rows(run: Path, rows: int, process: psutil.Popen) -> None:
    while len(_log(run)) < rows:
        assert process.poll() is None, "The run has stopped."
        time.sleep(0.2)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("runs/windows"), help="the folder for the pictures")
    parser.add_argument("--games", nargs="*", choices=GAMES, default=list(GAMES))
    parser.add_argument("--openings", nargs="*", default=OPENINGS, metavar="COMMAND")
    parser.add_argument("--size", default="1280x720")
    options = parser.parse_args(arguments)
    with desktop(options.size, options.out) as screen, tempfile.TemporaryDirectory() as folder, chdir(folder):
        for words in options.openings:
            wall, cpu = first_picture(screen, words)
            print(f"gridvision {words}: a picture after {wall:.2f} s, and {cpu:.2f} s of CPU", flush=True)
        for name in options.games:
            print(f"{name}: the same log, and the window used {watched_run(screen, name):.2f} cores", flush=True)


if __name__ == "__main__":
    main()
