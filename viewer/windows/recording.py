"""A game as a file: a video, or a picture of one tick."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
import pygame

from gridvision.errors import GridvisionError
from scenarios.storage.outputs import output_file
from viewer.drawing.frame import FrameRenderer
from viewer.drawing.layout import MIN_SIDE
from viewer.replay import Replay
from viewer.theme import SIZE
from viewer.video import VIDEO_SUFFIXES, write_video

MAX_SIDE = 4096
MIN_SPEED, MAX_SPEED = 1 / 16, 64.0


@dataclass(frozen=True)
class Recording:
    """How a game is to be shown. Making one refuses what could not be done, before any work."""

    out: Path | None = None
    size: tuple[int, int] = SIZE
    speed: float = 1.0
    start: int | None = None
    stop: int | None = None

    def __post_init__(self) -> None:
        if self.out and self.out.suffix.lower() not in (*VIDEO_SUFFIXES, ".png"):
            raise GridvisionError(f"{self.out}: the name must end in .mp4 or .gif for a video, or .png for one frame.")
        if not all(MIN_SIDE <= side <= MAX_SIDE for side in self.size):
            given = "x".join(map(str, self.size))
            raise GridvisionError(f"size: each side must be from {MIN_SIDE} to {MAX_SIDE} pixels, but it is {given}.")
        if not MIN_SPEED <= self.speed <= MAX_SPEED:
            raise GridvisionError(f"speed: must be from {MIN_SPEED} to {MAX_SPEED:g}, but is {self.speed}.")
        if not (isinstance(self.start, int | None) and (self.start or 0) >= 0):
            raise GridvisionError(f"tick: must be a whole number of 0 or more, but is {self.start}.")
        if self.stop is not None and not self.stop >= (self.start or 0):
            raise GridvisionError(f"until: must be {self.start or 0} or more, but is {self.stop}.")


def record(replays: Sequence[Replay], frame: FrameRenderer, recording: Recording, path: Path) -> int:
    """Write a frame a tick, or fewer or more at another speed. Return how many were written.

    A picture shows the tick `start`, or by default the game two seconds in, when there are trails to see.
    """
    fps = replays[0].world.ticks_per_second
    surface = pygame.Surface(recording.size, 0, 32)
    frame.pace = "" if recording.speed == 1 else f"{recording.speed:g}×"
    if path.suffix.lower() != ".png":
        return write_video(_frames(replays, frame, recording, surface), path, fps)
    for replay in replays:
        replay.seek(2 * fps if recording.start is None else recording.start)
    frame.draw(surface, replays)
    with output_file(path) as draft, draft.open("wb") as file:
        pygame.image.save(surface, file, "png")
    return 1


def _frames(
    replays: Sequence[Replay], frame: FrameRenderer, recording: Recording, surface: pygame.Surface
) -> Iterator[np.ndarray]:
    stop = math.inf if recording.stop is None else recording.stop
    for number in count():
        time = min((recording.start or 0) + number * recording.speed, stop)
        for replay in replays:
            replay.seek(math.ceil(time))
        frame.draw(surface, replays, time)
        yield np.frombuffer(pygame.image.tobytes(surface, "RGB"), np.uint8).reshape(surface.height, surface.width, 3)
        if time >= stop or all(replay.now.over and time >= replay.now.tick for replay in replays):
            return
