"""A window that plays pictures which were drawn elsewhere, such as a figure's frames."""

from collections.abc import Callable

import numpy as np
import pygame

from viewer.drawing.notices import HELP, Keys, key_strip
from viewer.theme import BACKGROUND
from viewer.windows.display import open_window
from viewer.windows.event_loop import close_window, run_window

KEYS: Keys = (("Space", "pause"), ("← →", "step"), ("Home", "start"))
STRIP, INDENT = 26, 10  # pixels


def show_slides(title: str, draw: Callable[[int], np.ndarray], count: int, fps: float) -> None:
    height, width, _ = draw(0).shape
    with open_window(title, (width, height)):
        pygame.key.set_repeat(300, 40)
        run_window(Slideshow(draw, count), fps)


class Slideshow:
    """It goes on by one picture for each of the window's frames."""

    def __init__(self, draw: Callable[[int], np.ndarray], count: int) -> None:
        self._draw, self._count, self.keys = draw, count, KEYS * (count > 1)
        self._number, self._playing = 0, True
        self._shows: tuple[object, ...] = ()

    def handle(self, event: pygame.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._number, self._playing = (self._number + (1 if key == pygame.K_RIGHT else -1)) % self._count, False
        elif key == pygame.K_HOME:
            self._number = 0
        elif key == pygame.K_SPACE:
            self._playing = not self._playing
        elif key == pygame.K_q:
            close_window()

    def pass_time(self, seconds: float) -> None:
        self._number = (self._number + self._playing) % self._count

    def draw(self, surface: pygame.Surface) -> None:
        space = pygame.Rect(0, 0, surface.get_width(), max(surface.get_height() - STRIP, 1))
        if self._shows != (self._number, space):
            self._shows, pixels = (self._number, space), self._draw(self._number)
            picture = pygame.image.frombuffer(pixels.tobytes(), pixels.shape[1::-1], "RGB")
            self._picture = pygame.transform.smoothscale(picture, picture.get_rect().fit(space).size)
        surface.fill(BACKGROUND)
        surface.fill("white", space)
        surface.blit(self._picture, self._picture.get_rect(center=space.center))
        keys = *self.keys, *HELP, ("Esc", "close")
        surface.blit(key_strip(keys, (max(space.width - INDENT, 1), STRIP), 1.0), (INDENT, space.bottom))
