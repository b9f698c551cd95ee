"""Keys and notices. They need no game, so a window can show them while the engine is still being imported."""

import math
from collections.abc import Sequence
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from viewer.drawing.text import line, widest, wrapped, write
from viewer.theme import ACCENT, BACKGROUND, LINE, MUTED, PANEL, TEXT

Keys = tuple[tuple[str, str], ...]  # each key's name, and what it does

HELP: Keys = (("?", "keys"),)


@lru_cache(maxsize=4)
def key_strip(keys: Keys, size: tuple[int, int], scale: float) -> Surface:
    """The keys in one line, in letters as large as will fit."""
    strip = Surface(size, 0, 32)
    for letters in range(round(13 * scale), 5, -1):
        strip.fill(BACKGROUND)
        x, y = 0.0, size[1] / 2
        for key, meaning in keys:
            cap = _key_cap(strip, key, letters, midleft=(x, y))
            x = write(strip, meaning, letters, MUTED, midleft=(cap.right + 0.35 * letters, cap.centery)).right + letters
        if x - letters <= size[0]:
            break
    return strip


@lru_cache(maxsize=2)
def key_sheet(keys: Keys, room: tuple[int, int]) -> Surface:
    """All of a window's keys, in one or two columns, in letters as large as will fit."""
    columns = 1 + (len(keys) > 12)
    rows = math.ceil(len(keys) / columns)
    for letters in range(17, 5, -1):
        caps, meanings = (widest(column, letters) for column in zip(*keys, strict=True))
        pitch, width = 1.9 * letters, caps + meanings + 3 * letters
        size = round(columns * width + 1.5 * letters), round((rows + 3.2) * pitch)
        if size[0] <= room[0] and size[1] <= room[1]:
            break
    sheet = _card(size, letters / 15, (*PANEL, 255))
    write(sheet, "Keys", 1.3 * letters, ACCENT, bold=True, center=(size[0] / 2, pitch))
    for index, (key, meaning) in enumerate(keys):
        x, y = index // rows * width + caps + 2 * letters, (index % rows + 2.2) * pitch
        _key_cap(sheet, key, letters, midright=(x, y))
        write(sheet, meaning, letters, midleft=(x + 0.6 * letters, y))
    write(sheet, "Any key closes this.", letters, MUTED, center=(size[0] / 2, size[1] - 0.8 * pitch))
    return sheet


@lru_cache(maxsize=4)
def notice(lines: Sequence[str], room: int, scale: float) -> Surface:
    """A card to lay over the game. Its first line is a heading."""
    pad, pitch = round(16 * scale), round(26 * scale)
    images = [line(lines[0], 20 * scale, ACCENT, bold=True, room=room - 2 * pad)]
    images += [line(part, 15 * scale) for text in lines[1:] for part in wrapped(text, 15 * scale, room - 2 * pad)]
    size = max(image.get_width() for image in images) + 2 * pad, len(images) * pitch + 2 * pad
    card = _card(size, scale, (*BACKGROUND, 225))
    for row, image in enumerate(images):
        card.blit(image, image.get_rect(center=(size[0] / 2, pad + (row + 0.5) * pitch)))
    return card


def fill_with_notice(surface: Surface, *lines: str) -> None:
    card = notice(lines, surface.get_width() - 16, 1.0)
    surface.fill(BACKGROUND)
    surface.blit(card, card.get_rect(center=surface.get_rect().center))


def _card(size: tuple[int, int], scale: float, colour: tuple[int, int, int, int]) -> Surface:
    card = Surface(size, pygame.SRCALPHA)
    pygame.draw.rect(card, colour, card.get_rect(), border_radius=round(10 * scale))
    pygame.draw.rect(card, LINE, card.get_rect(), 1, border_radius=round(10 * scale))
    return card


def _key_cap(surface: Surface, key: str, letters: int, **anchor: tuple[float, float]) -> Rect:
    name = line(key, letters, TEXT)
    cap = Rect(0, 0, name.get_width() + 0.8 * letters, 1.5 * letters + 1).move_to(**anchor)
    pygame.draw.rect(surface, LINE, cap, border_radius=round(0.3 * letters))
    surface.blit(name, name.get_rect(center=cap.center))
    return cap
