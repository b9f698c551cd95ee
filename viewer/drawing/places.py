"""A memory of places: over the map, and as a card."""

import numpy as np
import pygame
from pygame import Rect, Surface
from pygame.draw import aacircle, aaline

from gridvision.mind import PlaceMap
from gridvision.places import OPEN, SEARCHED, UNSEEN, WALL
from viewer import theme
from viewer.drawing.camera import Camera
from viewer.drawing.cards import LETTERS, PAD, ROW
from viewer.drawing.text import fitting, write
from viewer.theme import ACCENT, BACKGROUND, CHASE, GROUND, MUTED, TEXT, Colour, mix, role_colour

DOT_SPACING = 7  # pixels, along the part of a route that is not kept


def draw_on_map(surface: Surface, camera: Camera, panel: PlaceMap, role: int, walls: np.ndarray) -> None:
    """Paint the part of the level that is in view as the body knows it. The walls are the true ones."""
    if not panel.cells.size or camera.zoom < 1:
        return
    first = np.maximum(np.floor(camera.to_map(camera.frame.topleft)), 0).astype(int)
    last = np.minimum(np.ceil(camera.to_map(camera.frame.bottomright)), camera.extent).astype(int)
    x, y = np.ogrid[first[0] : last[0], first[1] : last[1]]
    known = panel.at(x, y)
    cells = pygame.surfarray.make_surface(np.where(walls[y, x], 4 + (known == UNSEEN), known).astype(np.uint8))
    colours = _colours(role)
    cells.set_palette([*colours.values(), theme.WALL, mix(BACKGROUND, theme.WALL, 0.45)])
    cells.set_palette_at(WALL, colours[UNSEEN])  # what it took for a wall, but is none
    size = np.rint((last - first) * camera.zoom).tolist()
    surface.blit(pygame.transform.scale(cells, size), np.rint(camera.to_screen(first)).tolist())


def draw_route(surface: Surface, panel: PlaceMap, origin: np.ndarray, zoom: float) -> None:
    """A line for the cells that it keeps, dots from there to the goal, and a ring round that."""
    colour, width = CHASE if panel.chasing else ACCENT, max(round(zoom / 7), 1)
    points = origin + (np.reshape(panel.route, (-1, 2)) + 0.5) * zoom
    for start, end in zip(points.tolist(), points[1:].tolist(), strict=False):
        aaline(surface, colour, start, end, width)
    if panel.goal is None:
        return
    goal = origin + np.add(panel.goal, 0.5) * zoom
    if len(points):
        for dot in np.linspace(points[-1], goal, int(np.hypot(*(goal - points[-1])) / DOT_SPACING)).tolist():
            aacircle(surface, colour, dot, width / 2 + 0.5)
    aacircle(surface, colour, goal.tolist(), max(0.6 * zoom, 4), width)


def draw_card(surface: Surface, area: Rect, panel: PlaceMap, role: int, scale: float) -> None:
    """All that it remembers, and beside that what it is doing and a key."""
    size, colours = LETTERS * scale, _colours(role)
    if not panel.cells.size:
        write(surface, "It remembers no places.", size, MUTED, center=area.center)
        return
    square = Rect(area.topleft, [min(area.height, 0.38 * area.width)] * 2)
    cells = pygame.surfarray.make_surface(panel.cells.T.astype(np.uint8))
    cells.set_palette(list(colours.values()))
    place = cells.get_rect().fit(square)
    zoom = place.width / cells.get_width()
    pygame.draw.rect(surface, colours[UNSEEN], square)
    surface.blit(pygame.transform.scale(cells, place.size), place)
    draw_route(surface, panel, place.topleft - np.multiply(panel.corner, zoom), zoom)
    left, pitch = square.right + PAD * scale, min(ROW * scale, area.height / 4)
    doing, ink = ("Chasing", CHASE) if panel.chasing else ("Searching", ACCENT)
    doing += f": {panel.steps} step{'s' * (panel.steps != 1)}" if panel.steps else ": no route"
    size = fitting(("Searching: 100 steps",), min(size, pitch), area.right - left, 7)
    write(surface, doing, size, ink, room=area.right - left, midleft=(left, area.top + pitch / 2))
    counts = np.bincount(panel.cells.ravel(), minlength=len(colours))
    rows = {SEARCHED: f"{counts[SEARCHED]:,} searched", OPEN: f"{counts[OPEN]:,} only known"}
    for row, (state, words) in enumerate((rows | {UNSEEN: "unseen"}).items(), 1):
        swatch = Rect(0, 0, 0.8 * size, 0.8 * size).move_to(midleft=(left, area.top + (row + 0.5) * pitch))
        pygame.draw.rect(surface, colours[state], swatch)
        pygame.draw.rect(surface, MUTED, swatch, 1)
        start = swatch.right + size / 2
        write(surface, words, size, TEXT, room=area.right - start, midleft=(start, swatch.centery))


def _colours(role: int) -> dict[int, Colour]:
    """In the order of their numbers."""
    searched = mix(GROUND, role_colour(role), 0.2)
    return {
        UNSEEN: mix(BACKGROUND, (0, 0, 0), 0.35),
        OPEN: mix(GROUND, TEXT, 0.07),
        WALL: theme.WALL,
        SEARCHED: searched,
    }
