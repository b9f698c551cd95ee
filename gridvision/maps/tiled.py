"""Tiled's maps: their groups and layers, and the grid on which those lie."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gridvision.errors import GridvisionError, brief
from gridvision.maps.editor_files import NamedFiles
from gridvision.maps.flattening import flatten
from gridvision.maps.grid import Map, check_cells, check_size
from gridvision.maps.layers import Layer
from gridvision.maps.meanings import SCENERY, layer_says_walls, words_of
from gridvision.maps.properties import blocks, names_in
from gridvision.maps.shapes import CellGrid, Pair
from gridvision.maps.tiled_contents import LayerContents
from gridvision.maps.tiled_data import Chunk, Patch, bounds, paste, unpack
from gridvision.maps.tiled_records import TiledLayer, TiledMap


class _Placed(NamedTuple):
    """A layer, with what it takes from the groups that it is in."""

    layer: TiledLayer
    path: tuple[str, ...] = ()
    offset: Pair = (0, 0)
    blocks: bool | None = None


def read_tiled(table: dict[str, Any], part: str, files: NamedFiles) -> Map:
    name = str(files.level)
    level = TiledMap.read(table, name)
    if level.orientation != "orthogonal":
        kind = "staggered isometric" if level.orientation == "staggered" else level.orientation
        raise GridvisionError(
            f"{name}: {brief(kind)} maps are not supported, only orthogonal ones, whose cells are square."
        )
    if not level.infinite:
        check_size(level.width, level.height, name)
    leaves = list(_leaves(_Placed(TiledLayer(layers=level.layers))))
    check_cells(sum(chunk.width * chunk.height for leaf in leaves for chunk in _chunks(level, leaf.layer)), name)
    patches = (patch for leaf in leaves for patch in _patches(level, leaf, name))
    left, top, width, height = bounds(patches) if level.infinite else (0, 0, level.width, level.height)
    if not width * height:
        raise GridvisionError(f"{name}: has no tiles, so it has no size.")
    check_size(width, height, name)
    check_cells(width * height * sum(leaf.layer.type == "tilelayer" for leaf in leaves), name)

    cell, contents, layers = (level.tilewidth, level.tileheight), LayerContents(level, files), []
    frame = CellGrid(width, height, (left * cell[0], top * cell[1]), cell)
    for leaf in leaves:
        if leaf.layer.type == "tilelayer":
            gids, offset = paste(_patches(level, leaf, name), left, top, width, height), _split_offset(level, leaf)[1]
            kinds, lacks_tileset = contents.kinds(gids, leaf.layer.name)
            layers.append(Layer(leaf.path, frame, leaf.blocks, kinds, offset, lacks_tileset=lacks_tileset))
        else:
            objects = contents.objects(leaf.layer.objects, leaf.offset)
            layers.append(Layer(leaf.path, frame, leaf.blocks, objects=objects))
    return flatten(layers, part, name, "Tiled", f"{name}#")


def _leaves(group: _Placed) -> Iterator[_Placed]:
    for layer in group.layer.layers:
        offset = group.offset[0] + layer.offsetx, group.offset[1] + layer.offsety
        placed = _Placed(layer, (*group.path, layer.name), offset, _blocks(layer, group.blocks))
        if layer.type == "group":
            yield from _leaves(placed)
        elif layer.type in ("tilelayer", "objectgroup"):
            yield placed


def _blocks(layer: TiledLayer, inherited: bool | None) -> bool | None:
    """Its properties decide, or else its name or class, or else its group. A layer with parallax is a backdrop."""
    answers = (
        blocks(layer.properties),
        layer_says_walls(layer.name),
        layer_says_walls(layer.class_, *names_in(layer.properties)),
        None if (layer.parallaxx, layer.parallaxy) == (1, 1) else False,
        None if inherited and words_of(layer.name) & SCENERY else inherited,
    )
    return next((answer for answer in answers if answer is not None), None)


def _chunks(level: TiledMap, layer: TiledLayer) -> list[Chunk]:
    """A layer of a map that is not infinite is one chunk."""
    if layer.type != "tilelayer" or layer.chunks or (level.infinite and not str(layer.data).strip("[] \t\n")):
        return layer.chunks
    return [Chunk(width=layer.width or level.width, height=layer.height or level.height, data=layer.data)]


def _split_offset(level: TiledMap, leaf: _Placed) -> tuple[tuple[int, int], Pair]:
    """A layer's offset as cells and pixels. An infinite map has no edge, so its tiles can move by whole cells."""
    x, y = leaf.offset[0] + leaf.layer.x * level.tilewidth, leaf.offset[1] + leaf.layer.y * level.tileheight
    across, down = (round(x / level.tilewidth), round(y / level.tileheight)) if level.infinite else (0, 0)
    return (across, down), (x - across * level.tilewidth, y - down * level.tileheight)


def _patches(level: TiledMap, leaf: _Placed, name: str) -> Iterator[Patch]:
    (across, down), _ = _split_offset(level, leaf)
    where = f"{name}: the layer {brief('/'.join(leaf.path))}"
    return (Patch(x + across, y + down, tiles) for x, y, tiles in unpack(_chunks(level, leaf.layer), leaf.layer, where))
