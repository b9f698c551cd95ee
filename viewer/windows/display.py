"""The one window, for machines that have a display."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from gridvision.errors import GridvisionError

_UNSEEN_DRIVERS = ("dummy", "offscreen", "evdev")


@contextmanager
def open_window(title: str, size: tuple[int, int]) -> Iterator[pygame.Surface]:
    """Yield a resizable window, no larger than the desktop. `pygame.display.get_surface()` follows resizing.

    A driver that shows nothing counts as a display only if SDL_VIDEODRIVER asks for it, as tests do.
    """
    try:
        yield _open(title, size)
    finally:
        pygame.display.quit()


def _open(title: str, size: tuple[int, int]) -> pygame.Surface:
    refusal = GridvisionError(
        "there is no display to open a window on. Write a file instead, with --out FILE (.mp4, .gif or .png)."
    )
    asked = os.environ.get("SDL_VIDEODRIVER")
    if sys.platform == "linux" and not (asked or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise refusal
    try:
        pygame.display.init()
        if pygame.display.get_driver() in _UNSEEN_DRIVERS and not asked:
            raise refusal
        pygame.display.set_caption(title)
        width, height = pygame.display.get_desktop_sizes()[0]
        return pygame.display.set_mode((min(size[0], width), min(size[1], height)), pygame.RESIZABLE)
    except pygame.error:
        raise refusal from None
