"""The pictures in which a controller describes its inner state, so that a viewer need know none by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from gridvision.jit.records import Record
from gridvision.places import PATH, UNSEEN
from gridvision.sight.eye import MAP_SIDE as SIDE


class _Unsaid(tuple[int, ...]):
    """No candidates were given, which is not to say that there were none."""


@dataclass(frozen=True)
class Strip:
    """A viewer panel with a value for each ray. The ray `marked` is highlighted."""

    title: str
    values: np.ndarray
    marked: int | None = None


@dataclass(frozen=True)
class Bars:
    """A viewer panel of named values. `chosen` is the one that won, and `candidates` are those that could have."""

    title: str
    labels: Sequence[str]
    values: np.ndarray
    chosen: int | None = None
    candidates: Sequence[int] = _Unsaid()

    @property
    def competing(self) -> bool:
        """Whether the values are rivals, though none may have been able to win."""
        return self.chosen is not None or not isinstance(self.candidates, _Unsaid)


@dataclass(frozen=True)
class Blocks:
    """A viewer panel of rectangles of the picture, each as x, y, width, height and mean value."""

    title: str
    blocks: Sequence[tuple[int, int, int, int, float]]


@dataclass(frozen=True)
class Arcs:
    """A viewer panel of arcs of the retina, each as the bearing of its centre, its width in degrees and its value."""

    title: str
    arcs: Sequence[tuple[float, float, float]]


@dataclass(frozen=True)
class Steps:
    """A viewer panel of the steps that a program took, each as its number out of `total` and a description."""

    title: str
    steps: Sequence[tuple[int, str]]
    total: int


@dataclass(frozen=True)
class Arrows:
    """A viewer panel of named (forward, right) vectors, full size at 1. The `chosen` are also drawn on the body."""

    title: str
    labels: Sequence[str]
    vectors: Sequence[tuple[float, float]]
    chosen: Sequence[int] = ()


@dataclass(frozen=True)
class PlaceMap:
    """A viewer panel of a body's remembered map and its route. Make one with `PlaceMap.of(places)`."""

    title: str
    cells: np.ndarray  # by y and x, each as `gridvision.places` numbers them
    corner: tuple[int, int]  # the level's cell that is the first of these
    route: Sequence[tuple[int, int]]  # its first cells
    steps: int  # the length of the whole route
    goal: tuple[int, int] | None
    chasing: bool  # whether the goal was named with `head_for`

    @classmethod
    def of(cls, places: Record, title: str = "Memory of places") -> Self:
        """Unwrap a memory of places into the level's own coordinates."""
        xs, ys, wrapped = places["columns"] - SIDE, places["rows"] - SIDE, places["cells"].reshape(SIDE, SIDE)
        rows, columns = np.nonzero(wrapped)
        if not len(rows):
            return cls(title, np.zeros((0, 0), np.int8), (0, 0), (), 0, None, False)

        def on_level(cell: int) -> tuple[int, int]:
            return int(xs[cell % SIDE]), int(ys[cell // SIDE])

        x, y, steps = xs[columns], ys[rows], int(places["steps"])
        cells = np.zeros((np.ptp(y) + 1, np.ptp(x) + 1), np.int8)
        cells[y - y.min(), x - x.min()] = wrapped[rows, columns]
        route = [on_level(cell) for cell in places["path"][: min(steps, PATH)].tolist()]
        goal = on_level(places["goal"] - 1) if places["goal"] else None
        return cls(title, cells, (int(x.min()), int(y.min())), route, steps, goal, bool(places["chasing"]))

    def at(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """What it remembers of some of the level's cells."""
        framed, (left, top) = np.pad(self.cells, 1, constant_values=UNSEEN), self.corner
        return framed[np.clip(y - top + 1, 0, len(framed) - 1), np.clip(x - left + 1, 0, framed.shape[1] - 1)]


Panel = Strip | Bars | Blocks | Arcs | Steps | Arrows | PlaceMap
