"""The one window, for machines that have a display. It opens without the engine, which is slow to import."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import TypeVar

import pygame

from viewer.drawing.notices import fill_with_notice

Loaded = TypeVar("Loaded")

REPAINT = 0.1  # seconds, while a window loads
WHY_SLOW = "A world or a controller that is new here is compiled first, which may take a minute."

_UNSEEN_DRIVERS = ("dummy", "offscreen", "evdev")
_MODES = pygame.FULLSCREEN | pygame.RESIZABLE | pygame.NOFRAME | pygame.SCALED | pygame.OPENGL


@contextmanager
def open_window(title: str, size: tuple[int, int]) -> Iterator[pygame.Surface]:
    """Yield a resizable window, no larger than the desktop. `pygame.display.get_surface()` follows resizing.

    A driver that shows nothing counts as a display only if SDL_VIDEODRIVER asks for it, as tests do.
    """
    with _borrowed_display():
        if (surface := _open(title, size)) is None:
            from gridvision import GridvisionError

            raise GridvisionError(
                "there is no display to open a window on. Write a file instead, with --out FILE (.mp4, .gif or .png)."
            )
        yield surface


def has_display() -> bool:
    asked = os.environ.get("SDL_VIDEODRIVER")
    if sys.platform == "linux" and not (asked or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return False
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return bool(asked) or pygame.display.get_driver() not in _UNSEEN_DRIVERS


@contextmanager
def opened_early(name: str, size: tuple[int, int], module: str) -> Iterator[None]:
    """Say at once that something is loading, and import its module. The window that it opens takes this one over."""
    with _borrowed_display():
        if _open(f"gridvision: {name}", size):
            while_loading(name, partial(import_module, module))
        yield


def while_loading(name: str, load: Callable[[], Loaded]) -> Loaded:
    """Return what `load` does. It runs in a thread, so that the open window can keep saying why it waits."""
    surface, loaded = pygame.display.get_surface(), Future[Loaded]()
    assert surface

    def work() -> None:
        try:
            loaded.set_result(load())
        except BaseException as error:
            loaded.set_exception(error)

    threading.Thread(target=work, name="loading", daemon=True).start()
    while True:
        pygame.event.pump()  # events wait in their queue for the window's own loop
        fill_with_notice(pygame.display.get_surface() or surface, f"Loading {name}", WHY_SLOW)
        pygame.display.update()
        if wait([loaded], REPAINT).done:
            return loaded.result()


@contextmanager
def _borrowed_display() -> Iterator[None]:
    """pygame has one display, which the calling program may be using. It gets it back as it was."""
    was_running, theirs = pygame.display.get_init(), pygame.display.get_surface()
    if theirs is None:
        try:
            yield
        finally:
            pygame.display.quit()
            if was_running:
                pygame.display.init()
        return
    picture, mode, caption = theirs.copy(), theirs.get_flags() & _MODES, pygame.display.get_caption()
    repeat, visible, grabbed = pygame.key.get_repeat(), pygame.mouse.get_visible(), pygame.event.get_grab()
    try:
        yield
    finally:
        pygame.display.set_mode(picture.get_size(), mode).blit(picture)
        pygame.display.set_caption(*caption[:1] or [""])
        pygame.key.set_repeat(*repeat)
        pygame.mouse.set_visible(visible)
        pygame.event.set_grab(grabbed)


def _open(title: str, size: tuple[int, int]) -> pygame.Surface | None:
    if not has_display():
        return None
    try:
        pygame.display.set_caption(title)
        width, height = pygame.display.get_desktop_sizes()[0]
        surface = pygame.display.set_mode((min(size[0], width), min(size[1], height)), pygame.RESIZABLE)
    except pygame.error:
        return None
    pygame.mouse.set_visible(True)
    pygame.event.set_grab(False)
    return surface
