"""A user's function that makes a level from a seed, and the checks on what it returns."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gridvision.errors import GridvisionError, PluginError, brief
from gridvision.maps import Map, Mark, parse_map
from gridvision.maps.generated import MAX_SEED
from gridvision.maps.grid import check_size
from gridvision.plugin_errors import plugin_error, where

_one_at_a_time = threading.RLock()  # since a function may seed a global generator of random numbers, and then use it


def split_seed(name: str) -> tuple[str, int | None]:
    """Return the two parts of `function#17`, which stands for that one level."""
    function, mark, digits = name.partition("#")
    if mark and not (digits.isdecimal() and len(digits) < 20 and int(digits) <= MAX_SEED):
        raise GridvisionError(f"{name}: a level's seed is from 0 to {MAX_SEED:,}.")
    return function, int(digits) if mark else None


@dataclass(frozen=True)
class OwnGenerator:
    """Call it with a seed. One that has a `seed` of its own always gives that level."""

    name: str
    function: Callable[[int], Any]
    seed: int | None = None

    def __post_init__(self) -> None:
        if not callable(self.function) or isinstance(self.function, type):
            raise GridvisionError(f"{self.name}: must be a function that takes a seed, and returns a level.")
        if self(0).digest != self(0).digest:
            raise PluginError(
                f"{self.label(0)}: is different each time that it is made. "
                "Draw every random number from the seed, as with numpy.random.default_rng(seed)."
            )

    def label(self, seed: int) -> str:
        """A level, as a message about its faults begins."""
        return f"{where(self.function)}: the level with seed {self._chosen(seed)}"

    def __call__(self, seed: int) -> Map:
        seed = self._chosen(seed)
        try:
            with _one_at_a_time:
                made = self.function(seed)
        except Exception as error:
            message = plugin_error(error, where(self.function))
            raise PluginError(f"{message}\nThis was in making the level with seed {seed}.") from error
        grid = _as_map(made, self.label(seed))
        _check_connected(grid)
        return replace(grid, name=f"{self.name}#{seed}", seed=seed)

    def _chosen(self, seed: int) -> int:
        return seed if self.seed is None else self.seed


def _as_map(made: Any, label: str) -> Map:
    if isinstance(made, list | tuple) and made and all(isinstance(row, str) for row in made):
        made = "\n".join(row.rstrip("\n") for row in made)
    if isinstance(made, str):
        return parse_map(made, label)
    if isinstance(made, Map):
        return replace(made, name=label, marks=_as_marks(made.marks, max(Mark), label))
    return Map(label, _as_marks(made, Mark.WALL, label))


def _as_marks(made: Any, most: int, label: str) -> np.ndarray:
    try:
        cells = np.asarray(made)
    except ValueError:  # rows of unequal lengths
        cells = np.zeros(0)
    if not (cells.ndim == 2 and cells.size and cells.dtype.kind in "biuf" and np.isin(cells, range(most + 1)).all()):
        given = f"an array of shape {made.shape}" if isinstance(made, np.ndarray) else brief(made)
        raise PluginError(
            f"{label}: is {given}. Return a map's text, a list of its rows, a gridvision.Map, "
            "or a 2D array with 1 for a wall and 0 for an open cell."
        )
    check_size(cells.shape[1], cells.shape[0], label)
    return np.array(cells, np.uint8, order="C")


def _check_connected(grid: Map) -> None:
    from scipy import ndimage

    regions, count = ndimage.label(~grid.walls if grid.margin is None else ~(grid.walls | grid.margin))
    if count == 0:
        raise PluginError(f"{grid.name}: has no open cell.")
    if count > 1:
        y, x = np.argwhere(regions == 1 + np.bincount(regions.ravel())[1:].argmin())[0]
        raise PluginError(
            f"{grid.name}: is not connected. Its open cells make {count:,} regions, the smallest at x = {x}, y = {y}. "
            "Connect them (touching at a corner is not enough), or fill all but one with wall."
        )
