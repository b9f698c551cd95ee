"""One whole frame, the same in a window and in a video: one game or two, over one timeline."""

from collections.abc import Sequence

import pygame

from viewer.drawing.layout import FrameLayout
from viewer.drawing.notices import Keys, key_strip
from viewer.drawing.screen import Screen
from viewer.drawing.timeline import draw_timeline
from viewer.replay import Replay
from viewer.theme import BACKGROUND


class FrameRenderer:
    """A window may ask for room for `buttons` beside the keys, and for a `side` panel. It draws those itself."""

    def __init__(self, screens: Sequence[Screen], keys: Keys = (), buttons: int = 0) -> None:
        self.screens, self.keys, self.buttons = screens, keys, buttons
        self.side = False
        self.pace = ""  # beside the tick

    def draw(
        self, surface: pygame.Surface, replays: Sequence[Replay], time: float | None = None, notice: Sequence[str] = ()
    ) -> None:
        """Moving things glide between ticks: `time` may be up to one tick before the present."""
        size, games = surface.get_size(), len(replays)
        self.layout = layout = FrameLayout.of(size, games, bool(self.keys), self.buttons, self.side)
        surface.fill(BACKGROUND)
        for screen, area, replay in zip(self.screens, layout.games, replays, strict=True):
            lag = 0 if time is None else max(replay.now.tick - time, 0)
            screen.arrange(area, layout.scale, replay)
            screen.draw(surface, replay, lag, notice)
        draw_timeline(surface, layout.timeline, layout.scale, replays, self.pace)
        if layout.keys:
            surface.blit(key_strip(self.keys, layout.keys.size, layout.scale), layout.keys)
