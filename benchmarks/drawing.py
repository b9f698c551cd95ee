"""The time that a window's frame takes to draw, for each preset, against half of a 60 Hz frame."""

import argparse
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pygame
from machine import describe

import scenarios
import viewer
from scenarios.play.lineups import lineup
from viewer.drawing.frame import FrameRenderer
from viewer.drawing.screen import Screen
from viewer.narration import Narrator
from viewer.replay import Replay
from viewer.windows.watch_window import KEYS

BUDGET = 1000 / 60 / 2  # milliseconds
LONG_GAME = {"world.ticks": 1_000_000}


def frame_times(scenario: scenarios.Scenario, size: tuple[int, int], frames: int, games: int = 1) -> np.ndarray:
    """Milliseconds of CPU for each frame, with rays and a mind showing. Each is of a new tick, so none is a repeat."""
    surface, narrator, times = pygame.Surface(size, 0, 32), Narrator(at_once=True), []
    frame = FrameRenderer([Screen(0, narrator) for _ in range(games)], KEYS)
    replays = [Replay(scenario, 1000 * game) for game in range(games)]  # unlike, so that they share no card
    frame.draw(surface, replays)  # loads the kernels, the fonts and the sentences
    while len(times) < frames:
        if any(each.now.over for each in replays):
            replays = [Replay(scenario, each.seed + 1) for each in replays]
        for replay in replays:
            replay.seek(replay.now.tick + 1)
        began = time.thread_time()
        frame.draw(surface, replays, replays[0].now.tick - 0.5)
        times.append(1000 * (time.thread_time() - began))
    return np.array(times)


def on_the_largest_map(folder: Path) -> scenarios.Scenario:
    """The arena on 2048 × 2048 cells. The view follows a body, so the walls are drawn anew for every frame."""
    walls = np.kron(np.random.default_rng(0).random((512, 512)) < 0.08, np.ones((4, 4))) > 0
    path = folder / "large.txt"
    path.write_text("\n".join("".join(row) for row in np.where(walls, "#", ".")), encoding="utf-8")
    return lineup("arena", {"world.map": str(path)})


def video_memory(folder: Path, frames: int) -> float:
    """The most megabytes that Python held while writing a small video of so many frames."""
    tracemalloc.start()
    viewer.watch("room", folder / "long.mp4", settings=LONG_GAME, size=(287, 217), until=frames - 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", help="by default all of them, and the arena on the largest map")
    parser.add_argument("--frames", type=int, default=600)
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720))
    parser.add_argument("--video", action="store_true", help="also compare videos of 5,000 and 20,000 frames")
    options = parser.parse_args()
    print(describe())
    print(f"{'preset':24}{'controller':14}{'median ms':>10}{'95th':>8}{'median / budget':>17}{'two games':>11}")
    with tempfile.TemporaryDirectory() as folder:
        games = {name: lineup(name) for name in options.presets or scenarios.presets()}
        if not options.presets:
            games["arena, 2048 × 2048"] = on_the_largest_map(Path(folder))
        for name, scenario in games.items():
            median, high = np.percentile(frame_times(scenario, tuple(options.size), options.frames), (50, 95))
            both = np.median(frame_times(scenario, tuple(options.size), options.frames, games=2))
            controller = next(iter(scenario.roles.values())).controller
            print(f"{name:24}{controller:14}{median:10.2f}{high:8.2f}{median / BUDGET:17.2f}{both:11.2f}")
        for frames in (5_000, 20_000) if options.video else ():
            print(f"A video of {frames:,} frames: {video_memory(Path(folder), frames):.1f} MB at the most")


if __name__ == "__main__":
    main()
