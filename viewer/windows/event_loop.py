"""The loop of a window: events in, time on, a frame out."""

from collections.abc import Callable
from typing import Protocol, TypeVar

import pygame

from viewer.drawing.notices import HELP, Keys, key_sheet
from viewer.windows.display import while_loading

FRAME_RATE = 60
LONGEST_FRAME = 0.1  # seconds. A stall longer than this is not made up for
DIMMED = (110, 110, 110)
HELP_KEYS = (pygame.K_QUESTION, pygame.K_F1)
COMMON_KEYS: Keys = (*HELP, ("F11", "full screen"), ("Esc", "close"))


class Window(Protocol):
    keys: Keys

    def handle(self, event: pygame.Event) -> None: ...

    def pass_time(self, seconds: float) -> None: ...

    def draw(self, surface: pygame.Surface) -> None: ...


Made = TypeVar("Made", bound=Window)


def loaded(name: str, make: Callable[[], Made]) -> Made:
    """Make what the open window is to show, and give it one unseen frame, which compiles whatever it needs."""
    surface = pygame.display.get_surface()
    assert surface
    unseen = pygame.Surface(surface.get_size(), 0, 32)

    def load() -> Made:
        window = make()
        window.draw(unseen)
        window.pass_time(0)
        return window

    return while_loading(name, load)


def run_window(window: Window, rate: float = FRAME_RATE) -> None:
    """Serve the open window until it is closed, or Escape is pressed. F11 fills the screen, and ? shows the keys."""
    clock, helping = pygame.Clock(), False
    while surface := pygame.display.get_surface():
        window.draw(surface)
        if helping:
            sheet = key_sheet(window.keys + COMMON_KEYS, surface.get_size())
            surface.fill(DIMMED, special_flags=pygame.BLEND_MULT)
            surface.blit(sheet, sheet.get_rect(center=surface.get_rect().center))
        pygame.display.flip()
        seconds = min(clock.tick(rate) / 1000, LONGEST_FRAME)
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or (key == pygame.K_ESCAPE and not helping):
                return
            if key in HELP_KEYS or (key and getattr(event, "unicode", "") == "?"):
                helping = not helping
                window.handle(pygame.Event(pygame.WINDOWFOCUSLOST))  # a game that a person plays must wait
            elif helping and (key or event.type == pygame.MOUSEBUTTONDOWN):
                helping = key in (pygame.K_LSHIFT, pygame.K_RSHIFT)
            elif key == pygame.K_F11:
                _toggle_full_screen()
            else:
                window.handle(event)
        if not helping:
            window.pass_time(seconds)


def close_window() -> None:
    pygame.event.post(pygame.Event(pygame.QUIT))


def _toggle_full_screen() -> None:
    if pygame.display.is_fullscreen():
        width, height = pygame.display.get_desktop_sizes()[0]
        pygame.display.set_mode((width * 3 // 4, height * 3 // 4), pygame.RESIZABLE)
    else:
        pygame.display.set_mode((0, 0), pygame.FULLSCREEN)
