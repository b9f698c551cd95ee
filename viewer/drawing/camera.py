"""Which part of a map is in view, and how large."""

import math

import numpy as np
import pygame

MAX_ZOOM = 96.0
LEGIBLE_ZOOM, CLOSE_ZOOM = 3.0, 12.0  # a map that would fit only below the first is opened at the second


class Camera:
    """Looks at a map of `extent` cells through `frame`, a rectangle of the screen. Zoom is pixels a cell."""

    def __init__(self, extent: tuple[int, int], frame: pygame.Rect) -> None:
        self.extent, self.frame = np.array(extent, np.float64), frame
        self.middle = self.extent / 2
        self._zoom: float | None = None  # None fits the whole map, whatever the frame becomes
        self.tracking = self._fitting < LEGIBLE_ZOOM and max(extent) > 128  # whether it stays on a body
        if self.tracking:
            self._zoom = CLOSE_ZOOM

    @property
    def zoom(self) -> float:
        return max(self._zoom or 0, self._fitting)

    @property
    def whole(self) -> bool:
        return self.zoom == self._fitting

    @property
    def origin(self) -> np.ndarray:
        """The pixel of the map's top left corner. The view stops at the map's edges."""
        zoom = self.zoom
        half = np.minimum(np.array(self.frame.size) / (2 * zoom), self.extent / 2)
        self.middle = np.minimum(np.maximum(self.middle, half), self.extent - half)
        return np.rint(self.frame.center - self.middle * zoom)

    @property
    def seen(self) -> pygame.Rect:
        """The part of the frame that the map fills."""
        return pygame.Rect(self.origin.tolist(), (self.extent * self.zoom).round().tolist()).clip(self.frame)

    def cell_at(self, pixel: tuple[float, float]) -> tuple[int, int]:
        x, y = np.floor(self.to_map(pixel)).astype(int).tolist()
        return x, y

    def rect_of(self, cell: tuple[int, int]) -> pygame.Rect:
        return pygame.Rect(self.to_screen(np.array(cell)).round().tolist(), [math.ceil(self.zoom)] * 2)

    def to_screen(self, places: np.ndarray) -> np.ndarray:
        return self.origin + places * self.zoom

    def to_map(self, pixel: tuple[float, float]) -> np.ndarray:
        return (pixel - self.origin) / self.zoom

    def fit(self) -> None:
        self._zoom, self.tracking = None, False

    def pan(self, pixels: tuple[float, float]) -> None:
        self.middle, self.tracking = self.middle - np.array(pixels) / self.zoom, False

    def magnify(self, factor: float, pixel: tuple[float, float]) -> None:
        """Zoom, keeping what is under a pixel where it is."""
        under, zoom = self.to_map(pixel), min(self.zoom * factor, MAX_ZOOM)
        self._zoom = None if zoom <= self._fitting else zoom
        self.middle = under - np.subtract(pixel, self.frame.center) / self.zoom

    @property
    def _fitting(self) -> float:
        return float(max(min(self.frame.width / self.extent[0], self.frame.height / self.extent[1]), 1e-3))
