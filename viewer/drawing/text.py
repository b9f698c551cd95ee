"""Text for pygame surfaces, in the typeface that comes with matplotlib. Each line is rendered only once."""

from functools import lru_cache
from pathlib import Path

import pygame

from viewer.escaping import printable
from viewer.fonts import fonts_for, own_font
from viewer.theme import TEXT, Colour

MAX_LETTERS = 200


def write(
    surface: pygame.Surface,
    text: str,
    size: float,
    colour: Colour = TEXT,
    *,
    bold: bool = False,
    room: float = 10_000,
    **anchor: tuple[float, float],
) -> pygame.Rect:
    """Draw a line at an anchor such as `midleft=(x, y)`, cut short to fit `room` pixels. Return where it is."""
    image = line(text, size, colour, bold=bold, room=room)
    place = image.get_rect(**anchor)
    surface.blit(image, place)
    return place


def line(text: str, size: float, colour: Colour = TEXT, *, bold: bool = False, room: float = 10_000) -> pygame.Surface:
    return _render(text[:MAX_LETTERS], max(round(size), 6), colour, bold, int(room))


@lru_cache(maxsize=256)
def widest(texts: tuple[str, ...], size: float, bold: bool = False) -> int:
    return max((line(text, size, bold=bold).get_width() for text in texts), default=0)


@lru_cache(maxsize=256)
def fitting(texts: tuple[str, ...], size: float, room: float, least: float, bold: bool = False) -> int:
    """The largest size of letters, from `size` down to `least`, at which each text fits `room` pixels."""
    sizes = range(round(size), round(least), -1)
    return next((each for each in sizes if widest(texts, each, bold) <= room), round(least))


@lru_cache(maxsize=256)
def wrapped(text: str, size: float, room: float) -> tuple[str, ...]:
    """Break text into lines of up to `room` pixels: between words, or within one that is too long."""
    font, lines = _font_for(printable(text), max(round(size), 6), False), [""]
    for word in printable(text).split():
        fits = font.size(word)[0] <= room
        for piece in [f" {word}"] if fits else [f" {word[0]}", *word[1:]]:
            if lines[-1] and font.size((lines[-1] + piece).lstrip())[0] > room:
                lines.append("")
            lines[-1] += piece
    return tuple(each.lstrip() for each in lines)


@lru_cache(maxsize=1024)
def _render(text: str, size: int, colour: Colour, bold: bool, room: int) -> pygame.Surface:
    text = printable(text)
    font = _font_for(text, size, bold)
    image = font.render(text if font.size(text)[0] else " ", True, colour)
    if image.get_width() <= room:
        return image
    text = text[: len(text) * max(room, 0) // image.get_width()]
    while text and font.size(text + "…")[0] > room:
        text = text[:-1]
    return font.render(text + "…" if text else " ", True, colour)


def _font_for(text: str, size: int, bold: bool) -> pygame.font.Font:
    return _font(size, Path(next(iter(fonts_for(text)), own_font(bold))))


@lru_cache(maxsize=32)
def _font(size: int, file: Path) -> pygame.font.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # a font does not outlive pygame.quit()
    return pygame.font.Font(file if file.is_file() else None, size)
