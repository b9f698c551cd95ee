"""What Tiled's tilesets say of a tile: its class, whether it blocks, and where it is drawn."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from gridvision.errors import GridvisionError
from gridvision.maps.editor_files import NamedFiles
from gridvision.maps.meanings import is_no_obstacle
from gridvision.maps.properties import blocks
from gridvision.maps.shapes import Pair, Shape, affine
from gridvision.maps.tiled_data import TILE_BITS
from gridvision.maps.tiled_records import Tile, TiledObject, Tileset, TilesetUse

_DIAGONAL = 1 << 29
_FLIPS = {  # in the order in which they are made, on a square of side 1
    _DIAGONAL: np.array([(0, 1, 0), (1, 0, 0), (0, 0, 1)]),
    1 << 31: affine((1, 0), (-1, 1)),
    1 << 30: affine((0, 1), (1, -1)),
}


def shape_of(item: TiledObject) -> Shape:
    """The shape of an object that shows no tile."""
    placing = affine((item.x, item.y), degrees=item.rotation)
    if points := tuple((point.x, point.y) for point in item.polygon or item.polyline):
        return Shape("line" if item.polyline else "polygon", points=points, placing=placing)
    size = item.width, item.height
    return Shape("ellipse" if item.ellipse else "capsule" if item.capsule else "box", size, placing=placing)


@dataclass(frozen=True, eq=False)
class TileType:
    """One tile of a tileset."""

    tile: Tile
    tileset: Tileset
    cell: Pair  # the level's, which stands in for a size that is not known

    @cached_property
    def size(self) -> Pair:
        tile, tileset = self.tile, self.tileset
        return (
            tile.width or tile.imagewidth or tileset.tilewidth or self.cell[0],
            tile.height or tile.imageheight or tileset.tileheight or self.cell[1],
        )

    @cached_property
    def blocks(self) -> bool | None:
        """By its properties, or else its tileset's."""
        own = blocks(self.tile.properties)
        return blocks(self.tileset.properties) if own is None else own

    @property
    def alignment(self) -> Pair:
        """The point of an object that its position means, as shares of its sides."""
        name = self.tileset.objectalignment.replace("unspecified", "bottomleft")
        return 0.5 + (("right" in name) - ("left" in name)) / 2, 0.5 + (("bottom" in name) - ("top" in name)) / 2

    @cached_property
    def colliders(self) -> tuple[Shape, ...]:
        """Its collision shapes, in its own pixels. Points and sensors stop nobody."""
        tables = self.tile.objectgroup.objects if self.tile.objectgroup and self.blocks is not False else []
        items = (TiledObject.read(table, f"the tile {self.tile.id} of a tileset") for table in tables)
        return tuple(
            self._kept_inside(shape_of(item))
            for item in items
            if not (item.point or blocks(item.properties) is False or is_no_obstacle((item.name, *item.classes)))
        )

    def _kept_inside(self, shape: Shape) -> Shape:
        """A line that is drawn along the tile's edge, or a little over it, must not take the next cell too."""
        if not shape.points:
            return shape
        points = shape.points @ shape.placing[:2, :2] + shape.placing[2, :2]
        inside = points.clip(0.01, np.subtract(self.size, 0.01))
        points = np.where(np.abs(inside - points) < np.divide(self.cell, 4), inside, points)
        return replace(shape, points=tuple(map(tuple, points)), placing=np.eye(3))

    def drawn(self, gid: int, size: Pair, pivot: Pair) -> np.ndarray:
        """The matrix from its own pixels to those round the `pivot` of a box that shows it, flipped as `gid` says."""
        box = np.array(size, float)
        scale = box / self.size
        if self.tileset.fillmode == "preserve-aspect-fit":
            scale[:] = scale.min()
        picture, matrix = scale * self.size, affine((0, 0), np.divide(1, self.size))
        for bit, flip in _FLIPS.items():
            matrix = matrix @ flip if gid & bit else matrix
        if gid & _DIAGONAL:
            box, picture = box[::-1], picture[::-1]
        offset = scale * (self.tileset.tileoffset.x, self.tileset.tileoffset.y)
        return matrix @ affine(offset - box * pivot + (box - picture) / 2, picture)


class Tilesets:
    """The tilesets of a map or a template, which lies in `folder`. Each is opened when a tile first needs it."""

    def __init__(self, tables: Iterable[dict[str, Any]], files: NamedFiles, cell: Pair, folder: str = "") -> None:
        self._files, self._cell, self._folder = files, cell, PurePosixPath(folder)
        uses = ((TilesetUse.read(table, str(files.level)), table) for table in tables)
        self._uses = sorted(uses, key=lambda pair: pair[0].firstgid)
        self.firsts = [0, *(use.firstgid for use, _ in self._uses)]  # the first stands for tiles of no tileset
        self.missing: set[int] = set()  # the places of those that were needed and not found
        self._opened = cache(self._open)

    def __getitem__(self, gid: int) -> TileType:
        place = bisect_right(self.firsts, gid & TILE_BITS) - 1
        plain, described = self._opened(place)
        return described.get((gid & TILE_BITS) - self.firsts[place], plain)

    def plain(self, place: int) -> TileType:
        """Any tile that a tileset does not describe."""
        return self._opened(place)[0]

    def described(self, place: int) -> Iterator[int]:
        """The global numbers of the tiles that a tileset describes."""
        return (self.firsts[place] + number for number in self._opened(place)[1])

    def _open(self, place: int) -> tuple[TileType, dict[int, TileType]]:
        use, table = self._uses[place - 1] if place else (TilesetUse(), {})
        name = str(self._files.level)
        if use.source:
            relative = str(self._folder / use.source)
            name, found = str(self._files.path(relative)), self._files.read(relative)
            if found is not None and found.get("type", "tileset") != "tileset":
                raise GridvisionError(f"{name}: is not a tileset, though {self._files.level} names it as one.")
            if found is None:
                self.missing.add(place)
            table = found or {}
        tileset = Tileset.read(table, name)
        described = {tile.id: TileType(tile, tileset, self._cell) for tile in tileset.tiles}
        return TileType(Tile(), tileset, self._cell), described
