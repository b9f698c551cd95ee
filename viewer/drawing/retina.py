"""A body's retina, as a card."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface

from gridvision.physics.state import Kind
from gridvision.spec import Spec
from viewer.drawing.cards import TITLE, open_card, slots
from viewer.drawing.text import write
from viewer.snapshots import Sight
from viewer.theme import ACCENT, MUTED, PANEL, Colour

_LEGEND: dict[int, str] = {
    Kind.OBSTACLE: "wall",
    Kind.FOE: "foe",
    Kind.FOE_MISSILE: "foe's shot",
    Kind.FRIEND: "friend",
    Kind.FRIEND_MISSILE: "friend's shot",
}


def draw_retina(surface: Surface, card: Rect, sight: Sight, colours: tuple[Colour, ...], scale: float) -> None:
    """A column for each ray, taller for nearer things, and a mark at the heading."""
    area, spec = open_card(surface, card, "Retina", scale), sight.spec
    legend = _legend(colours, spec, sight.possible, scale)
    if legend.get_width() < area.width - 70 * scale:
        surface.blit(legend, legend.get_rect(midright=(area.right, card.top + TITLE * scale / 2)))
    tall = np.where(sight.kinds == Kind.EMPTY, 0.06, 1 - 0.85 * np.minimum(sight.distances / spec.radius, 1))
    heights = np.maximum(np.rint(tall * area.height), 2).astype(int).tolist()
    columns = slots(area.left, area.width, len(heights))
    for (left, width), kind, height in zip(columns, sight.kinds.tolist(), heights, strict=True):
        pygame.draw.rect(surface, colours[kind], (left, area.bottom - height, width, height))
    left, width = columns[int(np.abs((sight.angles - sight.heading + 180) % 360 - 180).argmin())]
    pygame.draw.rect(surface, ACCENT, (left, area.bottom + 2, max(width, 3), max(3 * scale, 2)))
    surface.set_clip(None)


@lru_cache(maxsize=4)
def _legend(colours: tuple[Colour, ...], spec: Spec, possible: frozenset[int], scale: float) -> Surface:
    legend, x, size = Surface((round(1280 * scale), round(20 * scale)), 0, 32), 0.0, 13 * scale
    legend.fill(PANEL)
    names = _LEGEND | ({Kind.FOE: "target"} if spec.goal else {})
    shown = [(kind, name) for kind, name in names.items() if kind in possible]
    for kind, name in [*shown, *enumerate(spec.kinds, len(Kind))]:
        swatch = Rect(x + size, legend.get_height() / 2 - 0.35 * size, 0.75 * size, 0.75 * size)
        pygame.draw.rect(legend, colours[kind], swatch, border_radius=2)
        x = write(legend, name, size, MUTED, midleft=(swatch.right + 0.4 * size, swatch.centery)).right
    return legend.subsurface(Rect(0, 0, x, legend.get_height()).clip(legend.get_rect()))
