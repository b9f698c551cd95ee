"""Works a window that nobody sees, by key and mouse events through SDL's own queue."""

import pygame

from viewer.windows import chooser, monitor
from viewer.windows import play as playing
from viewer.windows import watch as watching
from viewer.windows.event_loop import run_window

FRAME = 0.05  # seconds, which is one tick of the arena


class Person:
    """Acts between frames. A script is a generator, and each `yield` waits for so many frames."""

    def __init__(self, monkeypatch):
        self.monkeypatch = monkeypatch

    def does(self, script):
        def frames():
            for wait in script():
                yield from range(wait or 1)

        def serve(window, *rate):
            self.sees = window
            run_window(window, *rate)

        def flip():
            if next(pending, None) is None:
                self.post(pygame.QUIT)

        pending = frames()
        self.monkeypatch.setattr(pygame.display, "flip", flip)
        for module in (watching, playing, chooser, monitor):
            self.monkeypatch.setattr(module, "run_window", serve)

    @property
    def tick(self):
        return self.sees.replay.now.tick

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))

    def hold(self, key, mod=0):
        self.post(pygame.KEYDOWN, key=key, mod=mod)

    def press(self, *keys, mod=0):
        for key in keys:
            self.hold(key, mod)
            self.post(pygame.KEYUP, key=key, mod=mod)

    def click(self, pos):
        self.post(pygame.MOUSEBUTTONDOWN, pos=pos, button=1)
        self.post(pygame.MOUSEBUTTONUP, pos=pos, button=1)

    def use(self, label):
        self.click(self.sees.widgets.controls[label].area.center)

    def drag(self, start, end):
        self.post(pygame.MOUSEBUTTONDOWN, pos=start, button=1)
        self.post(pygame.MOUSEMOTION, pos=end)
        self.post(pygame.MOUSEBUTTONUP, pos=end, button=1)

    def pixel_of(self, body):
        return tuple(self.sees.screen.top_down.camera.to_screen(self.sees.replay.now.places[body]).astype(int).tolist())

    def pixels(self, area=None):
        surface = pygame.display.get_surface()
        return pygame.surfarray.array3d(surface.subsurface(area or surface.get_rect()))
