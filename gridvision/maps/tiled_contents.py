"""The tiles and objects in Tiled's layers, with all that they take from tilesets and templates."""

from functools import cache
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from gridvision.maps.editor_files import NamedFiles
from gridvision.maps.grid import MAX_SIDE
from gridvision.maps.layers import Kind, LevelObject, kind_of
from gridvision.maps.properties import blocks
from gridvision.maps.shapes import CellGrid, Pair, Shape, WorkLimit, affine
from gridvision.maps.tiled_data import TILE_BITS
from gridvision.maps.tiled_records import Template, TiledMap, TiledObject
from gridvision.maps.tiled_tilesets import Tilesets, shape_of

_LOOK_UP = 500  # the cost of looking a tile up, in cells


class LayerContents:
    """Reads the contents of one map's layers."""

    def __init__(self, level: TiledMap, files: NamedFiles) -> None:
        self._files, self._name, self._cell = files, str(files.level), (level.tilewidth, level.tileheight)
        self._tilesets = Tilesets(level.tilesets, files, self._cell)
        self._budget = WorkLimit(self._name)
        self._template, self._footprint = cache(self._read_template), cache(self._find_footprint)

    def kinds(self, gids: np.ndarray, layer: str) -> tuple[np.ndarray, bool]:
        """The kind of each cell, and whether a tileset was missing. A tile's shapes make walls where they lie."""
        kinds, covered = np.zeros(gids.shape, np.uint8), np.zeros(gids.shape, bool)
        places = np.flatnonzero(gids)
        numbers = gids.flat[places]
        owners = np.searchsorted(self._tilesets.firsts, numbers & TILE_BITS, "right") - 1
        usual, described = np.zeros(len(self._tilesets.firsts), np.uint8), list[int]()
        for owner in (used := np.flatnonzero(np.bincount(owners)).tolist()):
            usual[owner] = kind_of((), self._tilesets.plain(owner).blocks, layer)
            described += self._tilesets.described(owner)
        self._budget.spend(len(described))
        kinds.flat[places] = usual[owners]
        for gid, cells in _grouped(places, numbers, np.isin(numbers & TILE_BITS, described)):
            self._budget.spend(_LOOK_UP)
            tile = self._tilesets[gid]
            kind = kind_of(tile.tile.classes, bool(tile.colliders) or tile.blocks, layer)
            is_shaped = kind == Kind.WALL and tile.colliders
            kinds.flat[cells] = Kind.OPEN if is_shaped else kind
            if is_shaped:
                self._cover(covered, cells, self._footprint(gid))
        kinds[covered] = Kind.WALL
        return kinds, not self._tilesets.missing.isdisjoint(used)

    def _find_footprint(self, gid: int) -> np.ndarray:
        """The (y, x) steps from a tile's cell to those that its shapes cover. It stands on the cell's bottom left."""
        tile, (width, height) = self._tilesets[gid], self._cell
        matrix = tile.drawn(gid, self._cell if tile.tileset.tilerendersize == "grid" else tile.size, (0, 1))
        frame = CellGrid(2 * MAX_SIDE, 2 * MAX_SIDE, (-MAX_SIDE * width, -(MAX_SIDE + 1) * height), self._cell)
        cells = np.concatenate([self._budget.cells(shape.moved(matrix), frame) for shape in tile.colliders])
        return np.transpose(np.divmod(np.unique(cells), frame.width)) - MAX_SIDE

    def _cover(self, covered: np.ndarray, cells: np.ndarray, steps: np.ndarray) -> None:
        self._budget.spend(len(cells) * len(steps))
        height, width = covered.shape
        rows, columns = np.divmod(cells, width)
        for down, across in steps:
            self._budget.spend(_LOOK_UP)
            y, x = rows + down, columns + across
            inside = (y >= 0) & (y < height) & (x >= 0) & (x < width)
            covered[y[inside], x[inside]] = True

    def objects(self, tables: list[dict[str, Any]], offset: Pair) -> list[LevelObject]:
        return [item for table in tables if (item := self._object(table, affine(offset)))]

    def _object(self, table: dict[str, Any], offset: np.ndarray) -> LevelObject | None:
        """An object takes what it does not set from its template, and then from its tile. Text is no object."""
        item, tilesets, missing = TiledObject.read(table, self._name), self._tilesets, ""
        properties = item.properties
        if item.template and (found := self._template(item.template)):
            template, its_tilesets = found
            properties = TiledObject.read(template.object, self._name).properties | properties
            item = TiledObject.read(template.object | table | {"properties": properties}, self._name)
            self._budget.spend(_LOOK_UP * (len(properties) + len(item.polygon) + len(item.polyline)) / 10)
            tilesets = tilesets if "gid" in table else its_tilesets
        elif item.template:
            missing = item.template
        if item.text is not None:
            return None
        names, says = (item.name, *item.classes, PureWindowsPath(item.template).stem), blocks(properties)
        if not item.gid:
            return LevelObject(names, shape_of(item).moved(offset), says, missing=missing)
        tile = tilesets[item.gid]
        self._budget.spend(_LOOK_UP * len(tile.colliders))
        size = item.width or tile.size[0], item.height or tile.size[1]
        matrix = tile.drawn(item.gid, size, tile.alignment) @ affine((item.x, item.y), degrees=item.rotation) @ offset
        return LevelObject(
            names if item.type or item.class_ else (*names, *tile.tile.classes),
            Shape(size=tile.size, placing=matrix),
            tile.blocks if says is None else says,
            tuple(shape.moved(matrix) for shape in tile.colliders),
            missing,
        )

    def _read_template(self, relative: str) -> tuple[Template, Tilesets] | None:
        """A template numbers its tile by a tileset of its own."""
        if (table := self._files.read(relative)) is None:
            return None
        template = Template.read(table, str(self._files.path(relative)))
        folder = PureWindowsPath(relative).parent.as_posix()
        return template, Tilesets(filter(None, [template.tileset]), self._files, self._cell, folder)


def _grouped(places: np.ndarray, numbers: np.ndarray, wanted: np.ndarray) -> list[tuple[int, np.ndarray]]:
    """Each wanted number, with the places that hold it."""
    order = np.flatnonzero(wanted)[np.argsort(numbers[wanted])]
    distinct, starts = np.unique(numbers[order], return_index=True)
    return list(zip(distinct.tolist(), np.split(places[order], starts)[1:], strict=True))
