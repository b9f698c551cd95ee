"""The floor and walls of a map, as a camera sees them. The cost depends on the view, not on the map."""

import numpy as np
import pygame

from viewer.drawing.camera import Camera
from viewer.theme import BACKGROUND, CHANGED, GROUND, LINE, WALL, mix

GRID = mix(GROUND, LINE, 0.3)
GRID_ZOOM = 7  # pixels a cell, from which grid lines are drawn


class Ground:
    """Cells that differ from the `original` walls are tinted."""

    def __init__(self, walls: np.ndarray, original: np.ndarray) -> None:
        self._cells = pygame.surfarray.make_surface((walls + np.uint8(2) * (walls != original)).T)
        self._cells.set_palette([GROUND, WALL, mix(GROUND, CHANGED, 0.1), mix(WALL, CHANGED, 0.45)])
        self._shrunk: dict[tuple[int, int], pygame.Surface] = {}
        self._layer, self._layer_shows = pygame.Surface((0, 0)), ()  # type: pygame.Surface, tuple

    def draw(self, surface: pygame.Surface, camera: Camera) -> None:
        corner = camera.origin - camera.frame.topleft
        shows = (camera.frame.size, camera.zoom, *corner.tolist())
        if shows != self._layer_shows:
            if self._layer.get_size() != camera.frame.size:
                self._layer = pygame.Surface(camera.frame.size, 0, 32)
            self._paint(corner, camera.zoom)
            self._layer_shows = shows
        surface.blit(self._layer, camera.frame)

    def shrunk(self, zoom: float) -> pygame.Surface:
        """The whole map, small. Pixels are averaged, so that thin walls stay visible."""
        size = max(round(self._cells.get_width() * zoom), 1), max(round(self._cells.get_height() * zoom), 1)
        if size not in self._shrunk:
            if len(self._shrunk) > 3:
                self._shrunk.clear()
            full = pygame.Surface(self._cells.get_size(), 0, 32)
            full.blit(self._cells)
            self._shrunk[size] = pygame.transform.smoothscale(full, size)
        return self._shrunk[size]

    def _paint(self, corner: np.ndarray, zoom: float) -> None:
        layer = self._layer
        layer.fill(BACKGROUND)
        if zoom < 1:
            layer.blit(self.shrunk(zoom), corner.tolist())
            return
        first = np.maximum(np.floor(-corner / zoom), 0)
        last = np.minimum(np.ceil((layer.get_size() - corner) / zoom), self._cells.get_size())
        start, size = np.rint(corner + first * zoom), np.rint((last - first) * zoom)
        visible = self._cells.subsurface(first.tolist(), (last - first).tolist())
        walls = pygame.transform.scale(visible, size.tolist())
        if zoom >= GRID_ZOOM:
            area = pygame.Rect(start.tolist(), size.tolist()).clip(layer.get_rect())
            layer.fill(GROUND, area)
            for x in np.linspace(start[0], start[0] + size[0], int(last[0] - first[0]), endpoint=False).round():
                pygame.draw.line(layer, GRID, (x, area.top), (x, area.bottom - 1))
            for y in np.linspace(start[1], start[1] + size[1], int(last[1] - first[1]), endpoint=False).round():
                pygame.draw.line(layer, GRID, (area.left, y), (area.right - 1, y))
            walls.set_colorkey(0)
        layer.blit(walls, start.tolist())
