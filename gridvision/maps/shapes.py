"""The shapes of a level's objects, and the cells that they cover."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from gridvision.errors import GridvisionError
from gridvision.maps.grid import MAX_CELLS

Pair = tuple[float, float]

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)
_CIRCLE = np.array([(math.cos(angle), math.sin(angle)) for angle in (np.arange(64) + 0.5) * math.tau / 64])


class CellGrid(NamedTuple):
    """How a grid of cells lies on a level's pixels."""

    width: int
    height: int
    corner: Pair
    cell: Pair


def affine(shift: Pair | np.ndarray, scale: Pair | np.ndarray = (1, 1), degrees: float = 0) -> np.ndarray:
    """The matrix that scales a row (x, y, 1), turns it clockwise, and shifts it."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([(scale[0] * cos, scale[0] * sin, 0), (-scale[1] * sin, scale[1] * cos, 0), (*shift, 1)])


@dataclass(frozen=True, eq=False)
class Shape:
    """In pixels: a box, an ellipse or a capsule of some `size`, or else a polygon or a line through some `points`."""

    form: Literal["box", "ellipse", "capsule", "polygon", "line"] = "box"
    size: Pair = (0, 0)
    points: tuple[Pair, ...] = ()
    placing: np.ndarray = field(default_factory=lambda: np.eye(3))  # from its own pixels to the level's

    def moved(self, matrix: np.ndarray) -> "Shape":
        return Shape(self.form, self.size, self.points, self.placing @ matrix)

    def outline(self, frame: CellGrid) -> np.ndarray:
        """Its corners, in cells."""
        turn, shift = self.placing[:2, :2] / frame.cell, (self.placing[2, :2] - frame.corner) / frame.cell
        corners = np.array(self.points) if self.points else self._corners(1 / np.hypot(*turn.T).clip(1e-9))
        return np.round(corners @ turn + shift, 6)

    def _corners(self, cell: np.ndarray) -> np.ndarray:
        """It is at least a cell wide and high, so that a point or a thin wall is not lost."""
        middle, half = np.array(self.size) / 2, np.maximum(np.abs(self.size), cell) / 2
        if self.form == "box" or (2 * half <= cell).any():
            return middle + _SQUARE * half
        radius = half if self.form == "ellipse" else half.min()
        return middle + _CIRCLE * radius + np.sign(_CIRCLE) * (half - radius)

    def cells(self, frame: CellGrid) -> np.ndarray:
        """The place, in reading order, of each cell whose middle it covers; or failing those, that its edge meets."""
        outline = self.outline(frame)
        if self.form != "line" and len(inside := _inside(outline, frame)):
            return inside
        return _along(outline, frame)


class WorkLimit:
    """Bounds the work of laying one level's shapes on a grid, counted in the cells that are looked at."""

    def __init__(self, name: str) -> None:
        self.name, self.left = name, float(MAX_CELLS)

    def spend(self, cells: float) -> None:
        self.left -= cells
        if not self.left >= 0:
            raise GridvisionError(
                f"{self.name}: its objects are too many or too large to lay on a grid. Draw them as tiles."
            )

    def cells(self, shape: Shape, frame: CellGrid) -> np.ndarray:
        outline = shape.outline(frame)
        spans = np.ptp(outline, axis=0) + 1
        self.spend(1000 * len(outline) + 4 * len(outline) * spans.sum() + np.minimum(spans, frame[:2]).prod())
        return shape.cells(frame)


def _inside(outline: np.ndarray, frame: CellGrid) -> np.ndarray:
    """A cell is inside if an odd number of edges cross its row to the left of its middle."""
    corners = np.floor(outline + 0.5).clip(0, frame[:2]).astype(int)
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    crossings = np.zeros((bottom - top, right - left + 1), bool)
    for end in range(len(outline)):
        (x0, y0), (x1, y1) = outline[end - 1], outline[end]
        if len(rows := np.arange(*sorted((corners[end - 1, 1], corners[end, 1])))):
            columns = np.floor(x0 + (rows + 0.5 - y0) * (x1 - x0) / (y1 - y0) + 0.5).clip(left, right).astype(int)
            crossings[rows - top, columns - left] ^= True
    y, x = np.nonzero(np.logical_xor.accumulate(crossings, axis=1)[:, :-1])
    return (y + top) * frame.width + x + left


def _along(line: np.ndarray, frame: CellGrid) -> np.ndarray:
    steps = [np.linspace(a, b, int(4 * np.abs(b - a).max()) + 2) for a, b in pairwise(line)]
    x, y = np.floor(np.concatenate([line, *steps])).astype(int).T
    return (y * frame.width + x)[(x >= 0) & (x < frame.width) & (y >= 0) & (y < frame.height)]
