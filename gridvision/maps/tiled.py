"""Tiled's maps, after its references "TMX Map Format" and "JSON Map Format". Tilesets are never opened."""

import base64
import sys
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from gridvision.errors import GridvisionError, brief
from gridvision.maps.grid import Map, check_size
from gridvision.maps.layers import MAX_CELLS, Layer, flatten
from gridvision.maps.records import Beside, Length, Number, Place, Record, Several, Side
from gridvision.maps.shapes import Frame, Pair, Shape

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TILE_BITS = 0x0FFFFFFF  # the rest say how a tile is flipped
_UNPACKERS: dict[str, Callable[[], Any]] = {
    "zlib": lambda: zlib.decompressobj(zlib.MAX_WBITS),
    "gzip": lambda: zlib.decompressobj(zlib.MAX_WBITS | 16),
    "zstd": zstd.ZstdDecompressor,
}


class Point(Record):
    x: Number = 0
    y: Number = 0


class Object(Point):
    name: str = ""
    type: str = ""
    class_: str = Field("", alias="class")  # what Tiled 1.9 calls the type
    template: str = ""
    gid: int = 0
    width: Number = 0
    height: Number = 0
    rotation: Number = 0
    ellipse: bool = False
    polygon: Several[Point] = Field([])
    polyline: Several[Point] = Field([])
    text: Any = None


class Chunk(Record):
    x: Place = 0
    y: Place = 0
    width: Length = 0
    height: Length = 0
    data: Any = ""


class TiledLayer(Record):
    type: str = "tilelayer"
    name: str = ""
    offsetx: Number = 0
    offsety: Number = 0
    width: Length = 0
    height: Length = 0
    encoding: str | None = None
    compression: str | None = None
    data: Any = ""
    chunks: Several[Chunk] = Field([])
    objects: Several[dict[str, Any]] = Field([])
    layers: Several["TiledLayer"] = Field([])


class TiledMap(Record):
    orientation: str = "orthogonal"
    infinite: bool = False
    width: Length
    height: Length
    tilewidth: Side
    tileheight: Side
    layers: Several[TiledLayer]


class _Leaf(NamedTuple):
    """A layer that is no group, with the names and the offsets of the groups that it is in."""

    layer: TiledLayer
    path: tuple[str, ...]
    offset: Pair


class _Patch(NamedTuple):
    x: int
    y: int
    tiles: np.ndarray


def read_tiled(table: dict[str, Any], part: str, name: str, beside: Beside) -> Map:
    level = TiledMap.read(table, name)
    if level.orientation != "orthogonal":
        kind = "staggered isometric" if level.orientation == "staggered" else level.orientation
        raise GridvisionError(f"{name}: {brief(kind)} maps are not read, only orthogonal ones, whose cells are square.")
    if not level.infinite:
        check_size(level.width, level.height, name)
    leaves = list(_leaves(level.layers, (), (0, 0)))
    chunks = [_chunks(level, leaf.layer) for leaf in leaves]
    _check_cells(sum(chunk.width * chunk.height for each in chunks for chunk in each), name)
    patches = [[_patch(chunk, leaf, name) for chunk in each] for leaf, each in zip(leaves, chunks, strict=True)]
    left, top, width, height = _bounds(patches) if level.infinite else (0, 0, level.width, level.height)
    if not width * height:
        raise GridvisionError(f"{name}: has no tiles, so it has no size.")
    check_size(width, height, name)
    _check_cells(width * height * sum(leaf.layer.type == "tilelayer" for leaf in leaves), name)

    layers, cell, template = [], (level.tilewidth, level.tileheight), cache(beside)
    for (layer, path, (x, y)), each in zip(leaves, patches, strict=True):
        if layer.type == "tilelayer":
            frame = Frame(width, height, (left * cell[0] + x, top * cell[1] + y), cell)
            layers.append(Layer(path, frame, _paste(each, left, top, width, height)))
        else:
            objects = [_with_template(table, name, template) for table in layer.objects]
            shapes = [_shape(item, (x, y), cell) for item in objects if item.text is None]
            layers.append(Layer(path, Frame(width, height, (left * cell[0], top * cell[1]), cell), shapes=shapes))
    return flatten(layers, part, name, "Tiled", f"{name}#")


def _leaves(layers: list[TiledLayer], groups: tuple[str, ...], offset: Pair) -> Iterator[_Leaf]:
    for layer in layers:
        leaf = _Leaf(layer, (*groups, layer.name), (offset[0] + layer.offsetx, offset[1] + layer.offsety))
        if layer.type == "group":
            yield from _leaves(layer.layers, leaf.path, leaf.offset)
        elif layer.type in ("tilelayer", "objectgroup"):
            yield leaf


def _chunks(level: TiledMap, layer: TiledLayer) -> list[Chunk]:
    """A layer of a map that is not infinite is one chunk."""
    if layer.type != "tilelayer" or layer.chunks or (level.infinite and not str(layer.data).strip("[] \t\n")):
        return layer.chunks
    return [Chunk(width=layer.width or level.width, height=layer.height or level.height, data=layer.data)]


def _check_cells(count: int, name: str) -> None:
    if count > MAX_CELLS:
        raise GridvisionError(f"{name}: its layers unpack to {count:,} cells, over the limit of {MAX_CELLS:,}.")


def _patch(chunk: Chunk, leaf: _Leaf, name: str) -> _Patch:
    check_size(chunk.width, chunk.height, name)
    where, count = f"{name}: the layer {brief('/'.join(leaf.path))}", chunk.width * chunk.height
    try:
        numbers = _numbers(chunk.data, leaf.layer, count, where)
    except (ValueError, TypeError, OverflowError, zlib.error, zstd.ZstdError):
        raise GridvisionError(f"{where} is damaged or cut short: its tiles cannot be unpacked.") from None
    if len(numbers) != count:
        problem = f"is cut short, with {len(numbers):,} tiles for" if len(numbers) < count else "has more tiles than"
        raise GridvisionError(f"{where} {problem} its {chunk.width} × {chunk.height} cells.")
    return _Patch(chunk.x, chunk.y, (numbers & TILE_BITS != 0).reshape(chunk.height, chunk.width))


def _numbers(data: Any, layer: TiledLayer, count: int, where: str) -> np.ndarray:
    """The tiles' numbers. No more is unpacked than shows that there are over `count`."""
    if layer.encoding not in (None, "", "csv", "base64"):
        raise GridvisionError(f"{where} has the encoding {brief(layer.encoding)}. Save it as CSV or base64.")
    if not isinstance(data, str):
        return np.fromiter(data, np.int64)
    if layer.encoding != "base64":
        return np.fromiter(map(int, data.replace(",", " ").split()), np.int64)
    packed = base64.b64decode("".join(data.split()), validate=True)
    if layer.compression:
        if layer.compression not in _UNPACKERS:
            raise GridvisionError(f"{where} has the compression {brief(layer.compression)}. Use zlib, gzip or zstd.")
        unpacker = _UNPACKERS[layer.compression]()
        packed = unpacker.decompress(packed, 4 * (count + 1))
        if len(packed) == 4 * count and not unpacker.eof:
            raise ValueError("the checksum is missing")
    return np.frombuffer(packed, "<u4", len(packed) // 4)


def _bounds(patches: list[list[_Patch]]) -> tuple[int, int, int, int]:
    """The left, top, width and height of the least box that holds every tile."""
    corners = []
    for x, y, tiles in (patch for each in patches for patch in each if patch.tiles.any()):
        columns, rows = np.flatnonzero(tiles.any(axis=0)), np.flatnonzero(tiles.any(axis=1))
        corners += [(x + columns[0], y + rows[0]), (x + columns[-1] + 1, y + rows[-1] + 1)]
    (left, top), (width, height) = (each(corners or [(0, 0)], axis=0).tolist() for each in (np.min, np.ptp))
    return left, top, width, height


def _paste(patches: list[_Patch], left: int, top: int, width: int, height: int) -> np.ndarray:
    whole = np.zeros((height, width), bool)
    for x, y, tiles in patches:
        inside = tiles[max(top - y, 0) : max(top + height - y, 0), max(left - x, 0) : max(left + width - x, 0)]
        whole[max(y - top, 0) :, max(x - left, 0) :][: inside.shape[0], : inside.shape[1]] |= inside
    return whole


def _with_template(table: dict[str, Any], name: str, beside: Beside) -> Object:
    """An object takes whatever it does not set from its template."""
    own = Object.read(table, name)
    inherited = (beside(own.template) or {}).get("object") if own.template else None
    return Object.read(inherited | table, name) if isinstance(inherited, dict) else own


def _shape(item: Object, offset: Pair, cell: Pair) -> Shape:
    """An object that shows a tile stands on its bottom left corner."""
    return Shape(
        names=(item.name, item.type, item.class_, PureWindowsPath(item.template).stem),
        at=(item.x + offset[0], item.y + offset[1]),
        size=(item.width or cell[0], item.height or cell[1]) if item.gid else (item.width, item.height),
        pivot=(0, 1) if item.gid else (0, 0),
        rotation=item.rotation,
        is_round=item.ellipse,
        points=tuple((point.x, point.y) for point in item.polygon or item.polyline),
        is_line=bool(item.polyline),
    )
