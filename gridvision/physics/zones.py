"""Where bodies may start: the map's own zones or a world's defaults, all within reach of each other."""

from enum import IntEnum

import numpy as np

from gridvision.errors import GridvisionError
from gridvision.maps import Map, Mark

_ZONES = {Mark.START: "S", Mark.ENEMY: "E", Mark.GOAL: "G"}


class Zone(IntEnum):
    """The zones of a world that does not choose its own. One that the map does not mark is the same as ANYWHERE."""

    ANYWHERE = 0
    START = 1
    ENEMY = 2
    GOAL = 3


def patches(cells: np.ndarray) -> tuple[np.ndarray, int]:
    """Number from 1 the patches of true cells that are joined side to side, and count them."""
    from scipy import ndimage

    return ndimage.label(cells)


class Region:
    """The region of a map in which a game is played. Its cells come as (n, 2) arrays of x and y."""

    def __init__(self, grid: Map, n_bodies: int = 1) -> None:
        self.map = grid
        self.inside = _choose_region(grid)
        self.all = _cells(self.inside)
        if len(self.all) < n_bodies:
            raise GridvisionError(
                f"{grid.name}: {n_bodies} bodies need a cell each, but only {len(self.all)} open cells "
                "can be reached from each other."
            )
        self.low, self.high = self.all.min(axis=0), self.all.max(axis=0)
        self.middle = (self.low + self.high) / 2

    def marked(self, mark: Mark, needed: int = 1) -> np.ndarray | None:
        """The cells of a zone, or None if the map has no such zone."""
        cells = _cells(self.inside & (self.map.marks == mark))
        if 0 < len(cells) < needed:
            raise GridvisionError(
                f"{self.map.name}: {needed} bodies start on {_ZONES[mark]}, "
                f"but only {len(cells)} such cells can be reached. Mark more, or none."
            )
        return cells if len(cells) else None

    def goals(self) -> list[np.ndarray]:
        """Each patch of goal cells, from the top of the map down."""
        labels, _ = patches(self.inside & (self.map.marks == Mark.GOAL))
        cells = _cells(labels > 0)
        numbers = labels[cells[:, 1], cells[:, 0]]
        order = np.argsort(numbers, kind="stable")
        return np.split(cells[order], np.flatnonzero(np.diff(numbers[order])) + 1) if len(cells) else []

    def free(self, taken: np.ndarray | None) -> np.ndarray:
        """All cells but the `taken` ones."""
        inside = self.inside.copy()
        if taken is not None:
            inside[taken[:, 1], taken[:, 0]] = False
        return _cells(inside)

    def around(self, point: np.ndarray, count: int, taken: np.ndarray | None = None) -> np.ndarray:
        """The `count` free cells nearest to a point."""
        cells = self._enough(self.free(taken), 1)
        return cells[np.argsort(((cells - point) ** 2).sum(axis=1), kind="stable")[:count]]

    def widened(self, cells: np.ndarray, needed: int, taken: np.ndarray) -> np.ndarray:
        """Some cells, and if they are too few, the free ones that are the fewest steps from them."""
        if len(cells) >= needed:
            return cells
        from scipy import ndimage

        free, reached = np.zeros_like(self.inside), np.zeros_like(self.inside)
        free[*self._enough(self.free(taken), needed - len(cells)).T[::-1]] = reached[*cells.T[::-1]] = True
        while len(cells) + (reached & free).sum() < needed:
            reached = ndimage.binary_dilation(reached, mask=self.inside)
        return np.concatenate([cells, _cells(reached & free)])

    def edge(self, needed: int, taken: np.ndarray) -> np.ndarray:
        """The outermost rings of free cells, as many rings as give `needed` bodies a choice."""
        cells = self._enough(self.free(taken), needed)
        depth = np.minimum(cells - self.low, self.high - cells).min(axis=1)
        wanted = min(len(cells), max(2 * needed, int((self.high - self.low).sum()) // 2))
        return cells[depth <= np.partition(depth, wanted - 1)[wanted - 1]]

    def _enough(self, cells: np.ndarray, needed: int) -> np.ndarray:
        if len(cells) < needed:
            raise GridvisionError(
                f"{self.map.name}: {needed} more open cells are needed outside the marked zones, "
                f"but there are {len(cells)}."
            )
        return cells


def _choose_region(grid: Map) -> np.ndarray:
    """The largest region that has a part of every marked zone."""
    floor = ~grid.walls if grid.margin is None else ~(grid.walls | grid.margin)
    labels, count = patches(floor)
    sizes = np.bincount(labels.ravel(), minlength=count + 1)
    sizes[0] = 0
    zones = {letter: labels[grid.marks == mark] for mark, letter in _ZONES.items() if mark in grid.marks}
    for regions in zones.values():
        sizes[np.bincount(regions, minlength=count + 1) == 0] = 0
    if zones and not sizes.any():
        counts = " and ".join(f"{len(regions)} marked {letter}" for letter, regions in zones.items())
        raise GridvisionError(
            f"{grid.name}: its zones ({counts}) are sealed off from each other, in {count} regions. "
            "Open a way between them."
        )
    return (labels == sizes.argmax()) & floor


def _cells(mask: np.ndarray) -> np.ndarray:
    return np.argwhere(mask)[:, ::-1].astype(np.int32)
