"""The titled card on which a retina or a panel is drawn."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface

from viewer.drawing.text import write
from viewer.theme import BACKGROUND, PANEL

PAD, TITLE, ROW, LETTERS = 12, 30, 22, 14  # at a scale of 1, which is a window of 1280 × 720


def open_card(surface: Surface, card: Rect, title: str, scale: float) -> Rect:
    """Draw an empty card, clip to it, and return the area under its title."""
    pad, head = round(PAD * scale), round(TITLE * scale)
    surface.set_clip(card)
    surface.blit(_blank_card(card.size, title, scale), card)
    height = card.height - head - round(0.7 * pad)
    return Rect(card.left + pad, card.top + head, max(card.width - 2 * pad, 1), max(height, 1))


@lru_cache(maxsize=64)
def slots(left: int, width: int, count: int) -> list[tuple[int, int]]:
    """The left edge and the width of each of some columns, with a gap between them if there is room."""
    edges = np.rint(np.linspace(left, left + width, count + 1)).astype(int).tolist()
    gap = width > 4 * count
    return [(edges[index], max(edges[index + 1] - edges[index] - gap, 1)) for index in range(count)]


@lru_cache(maxsize=16)
def _blank_card(size: tuple[int, int], title: str, scale: float) -> Surface:
    card = Surface(size, 0, 32)
    card.fill(BACKGROUND)
    pygame.draw.rect(card, PANEL, card.get_rect(), border_radius=round(8 * scale))
    pad = PAD * scale
    write(card, title, LETTERS * scale, bold=True, room=size[0] - 2 * pad, midleft=(pad, TITLE * scale / 2))
    return card
