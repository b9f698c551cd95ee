"""The objects of a level, and the cells that they cover."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

Pair = tuple[float, float]

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
_CIRCLE = np.array([(1 + math.cos(step * math.tau / 64), 1 + math.sin(step * math.tau / 64)) for step in range(64)]) / 2


class Frame(NamedTuple):
    """How a grid of cells lies on a level's pixels."""

    width: int
    height: int
    corner: Pair
    cell: Pair


@dataclass(frozen=True, eq=False)
class Shape:
    """An object, in pixels: a box or an ellipse of some `size`, or else a polygon or a line through some `points`."""

    names: tuple[str, ...]
    at: Pair
    size: Pair = (0, 0)
    pivot: Pair = (0, 0)  # the point of the box that is `at`, as shares of its sides
    rotation: float = 0  # degrees clockwise about that point
    is_round: bool = False
    points: tuple[Pair, ...] = ()
    is_line: bool = False

    def outline(self, frame: Frame) -> np.ndarray:
        """Its corners, in cells. A box is at least a cell wide and high, so that a point or a thin wall is not lost."""
        if self.points:
            corners = np.array(self.points)
        else:
            middle, size = (0.5 - np.array(self.pivot)) * self.size, np.maximum(np.abs(self.size), frame.cell)
            corners = middle + ((_CIRCLE if self.is_round else _SQUARE) - 0.5) * size
        cos, sin = math.cos(math.radians(self.rotation)), math.sin(math.radians(self.rotation))
        return np.round((corners @ [(cos, sin), (-sin, cos)] + self.at - frame.corner) / frame.cell, 6)

    def cells(self, frame: Frame) -> np.ndarray:
        """The place, in reading order, of each cell whose middle it covers; or failing those, that its edge meets."""
        outline = self.outline(frame)
        if not self.is_line and len(inside := _inside(outline, frame)):
            return inside
        return _along(outline, frame)

    def cost(self, frame: Frame) -> float:
        """Roughly how many cells `cells` would look at."""
        outline = self.outline(frame)
        spans = np.ptp(outline, axis=0) + 1
        return 1000 * len(outline) + 4 * len(outline) * spans.sum() + np.minimum(spans, frame[:2]).prod()


def _inside(outline: np.ndarray, frame: Frame) -> np.ndarray:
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


def _along(line: np.ndarray, frame: Frame) -> np.ndarray:
    steps = [np.linspace(a, b, int(4 * np.abs(b - a).max()) + 2) for a, b in pairwise(line)]
    x, y = np.floor(np.concatenate([line, *steps])).astype(int).T
    return (y * frame.width + x)[(x >= 0) & (x < frame.width) & (y >= 0) & (y < frame.height)]
