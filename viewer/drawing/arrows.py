"""A mind's vectors: on its card, and on the body itself."""

import math
from collections.abc import Sequence
from itertools import cycle

import pygame
from pygame import Rect, Surface, Vector2

from gridvision.mind import Arrows
from viewer.drawing.cards import LETTERS
from viewer.drawing.text import widest, write
from viewer.theme import ARROWS, BACKGROUND, MUTED, TEXT, Colour


def draw_card(surface: Surface, area: Rect, panel: Arrows, heading: float, scale: float) -> None:
    """A dial for each vector, turned as the map is."""
    count, letters = max(len(panel.vectors), 1), 0.85 * LETTERS * scale

    def radius_in(rows: int) -> float:
        return min(area.width / math.ceil(count / rows) / 4.2, (area.height / rows - 1.4 * letters) / 2)

    label_width = widest(tuple(map(str, panel.labels)), letters) + letters / 2
    legible = [rows for rows in range(1, count + 1) if math.ceil(count / rows) * label_width <= area.width]
    rows = max([rows for rows in legible if radius_in(rows) >= 6 * scale] or range(1, count + 1), key=radius_in)
    columns, colours = math.ceil(count / rows), dict(zip(panel.chosen, cycle(ARROWS)))
    width, height = area.width / columns, area.height / rows
    radius = max(min(width / 2.2, (height - 1.4 * letters) / 2), 2)
    for index, (label, vector) in enumerate(zip(panel.labels, panel.vectors, strict=False)):
        middle = Vector2(area.left + (index % columns + 0.5) * width, area.top + index // columns * height + radius)
        pygame.draw.aacircle(surface, BACKGROUND, middle, radius)
        _draw_arrow(surface, colours.get(index, TEXT), middle, vector, heading, 0, radius)
        write(surface, str(label), letters, colours.get(index, MUTED), room=width, midtop=(middle.x, middle.y + radius))


def draw_on_body(surface: Surface, panel: Arrows, middle: Vector2, heading: float, radius: float) -> None:
    for index, colour in zip(panel.chosen, cycle(ARROWS)):
        if 0 <= index < len(panel.vectors):
            _draw_arrow(surface, colour, middle, panel.vectors[index], heading, 1.9 * radius, 5 * radius)


def _draw_arrow(
    surface: Surface, colour: Colour, middle: Vector2, vector: Sequence[float], heading: float, gap: float, full: float
) -> None:
    """It starts `gap` pixels from the middle, and is at most `full` pixels long."""
    length = min(math.hypot(*vector), 1) * full
    if not length >= 1.5:
        return
    way = Vector2(1, 0).rotate(heading + math.degrees(math.atan2(vector[1], vector[0])))
    tip, head = middle + way * (gap + length), min(max(0.22 * full, 5), length)
    pygame.draw.aaline(surface, colour, middle + way * gap, tip - way * head / 2, max(round(full / 18), 1))
    pygame.draw.polygon(surface, colour, [tip, tip - way.rotate(25) * head, tip - way.rotate(-25) * head])
