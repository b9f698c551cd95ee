"""A level's layers, in the same terms for every editor."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gridvision.errors import brief
from gridvision.maps import meanings
from gridvision.maps.grid import Mark
from gridvision.maps.shapes import CellGrid, Pair, Shape


class Kind(IntEnum):
    """What a tile says that it is. The zones have the numbers of their marks."""

    NONE = 0  # there is no tile
    WALL = 1
    START = 2
    ENEMY = 3
    GOAL = 4
    FLOOR = 5
    OPEN = 6  # such as a ladder
    PLAIN = 7  # it does not say, so its layer decides


def kind_of(names: tuple[str, ...], blocks: bool | None, layer: str) -> Kind:
    """A tile's kind, from its names, and from whether its properties or shapes say that it blocks."""
    if meanings.words_of(*names) and (mark := meanings.zone_of_object(names, layer)):
        return Kind(mark)
    if meanings.zone_of_layer(layer):
        return Kind.OPEN if meanings.words_of(*names) else Kind.PLAIN
    if blocks is None:
        blocks = meanings.says_walls(*names)
    if blocks:
        return Kind.WALL
    if meanings.words_of(*names) & meanings.FLOORS:
        return Kind.FLOOR
    return Kind.OPEN if blocks is False or meanings.is_passable(names) else Kind.PLAIN


class LevelObject(NamedTuple):
    """An object of Tiled's, or an entity of LDtk's."""

    names: tuple[str, ...]
    shape: Shape
    blocks: bool | None = None  # by its properties, if they say
    colliders: tuple[Shape, ...] = ()  # the collision shapes of its tile
    missing: str = ""  # its template, if that was not found

    def zone(self, layer: "Layer") -> Mark | None:
        """A line is a route, and marks no zone."""
        return None if self.shape.form == "line" else meanings.zone_of_object(self.names, layer.name)

    def is_wall(self, layer: "Layer", among_walls: bool) -> bool:
        if self.zone(layer):
            return False
        if self.blocks is not None:
            return self.blocks
        if among_walls:
            return not meanings.is_no_obstacle(self.names)
        is_named = any(meanings.says_only(name, meanings.WALLS) for name in self.names)
        return is_named or (bool(self.colliders) and not meanings.is_passable((*self.names, layer.name)))


@dataclass(frozen=True, eq=False)
class Layer:
    """A layer of tiles, or else of objects."""

    path: tuple[str, ...]  # the names of its groups, and its own
    frame: CellGrid  # the level's grid, which the offset does not move
    blocks: bool | None = None  # by its name, class or properties, or those of a group, if they say
    tiles: np.ndarray | None = None  # the kind of each cell
    offset: Pair = (0, 0)  # of its tiles, in pixels
    objects: Sequence[LevelObject] = ()
    legend: Sequence[tuple[str, Kind]] = ()  # the name and the kind of each value that it holds
    lacks_tileset: bool = False

    @cached_property
    def label(self) -> str:
        return "/".join(self.path)

    @cached_property
    def name(self) -> str:
        """Its own name, unless it holds objects in a group that is named as a zone."""
        groups = reversed(self.path) if self.tiles is None else ()
        return next(filter(meanings.zone_of_layer, groups), self.path[-1])

    @cached_property
    def kinds(self) -> set[Kind]:
        return set() if self.tiles is None else {kind for kind in Kind if (self.tiles == kind.value).any()}

    @cached_property
    def count(self) -> int:
        return len(self.objects) if self.tiles is None else int(np.count_nonzero(self.tiles))

    @property
    def is_sparse(self) -> bool:
        return self.count > 0 and Kind.NONE in self.kinds

    @cached_property
    def marks_walls(self) -> bool:
        """Whether any of its tiles or objects itself says that it blocks."""
        return Kind.WALL in self.kinds or any(each.is_wall(self, among_walls=False) for each in self.objects)

    def on(self, frame: CellGrid) -> np.ndarray:
        """The kind of tile that is drawn at the middle of each cell of a grid."""
        if self.tiles is None:
            return np.zeros((frame.height, frame.width), np.uint8)
        places = []
        for axis in (1, 0):
            middles = frame.corner[axis] + (np.arange(frame[:2][axis]) + 0.5) * frame.cell[axis]
            own = (middles - self.frame.corner[axis] - self.offset[axis]) / self.frame.cell[axis]
            places.append(np.floor(own).clip(-1, self.frame[axis]).astype(int) + 1)
        return np.pad(self.tiles, 1)[places[0]][:, places[1]]

    def __str__(self) -> str:
        noun = "object" if self.tiles is None else "tile"
        is_full = self.tiles is not None and Kind.NONE not in self.kinds
        amount = "full" if is_full else f"{self.count:,} {noun}{'s' * (self.count != 1)}"
        return f"{brief(self.label)} ({amount})"
