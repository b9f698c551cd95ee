import numpy as np
import pygame

from viewer.figures.showing import show


def test_keys_pause_step_and_close_the_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    keys, shades = iter([None, pygame.K_SPACE, None, pygame.K_RIGHT, pygame.K_HOME, pygame.K_LEFT, pygame.K_ESCAPE]), []

    def after_each_frame():
        shades.append(round(pygame.display.get_surface().get_at((100, 50)).r / 20))
        if key := next(keys):
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))

    monkeypatch.setattr(pygame.display, "flip", after_each_frame)
    show("test", lambda frame: np.full((150, 200, 3), 20 * frame, np.uint8), n_frames=10, fps=1000)
    assert shades == [0, 1, 1, 1, 2, 0, 9]
