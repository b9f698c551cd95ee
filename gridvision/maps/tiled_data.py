"""Unpacking the numbers of the tiles in one of Tiled's layers."""

import base64
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from gridvision.errors import GridvisionError, brief
from gridvision.maps.grid import check_size
from gridvision.maps.records import EditorRecord, Length, Place, Several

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


class Chunk(EditorRecord):
    x: Place = 0
    y: Place = 0
    width: Length = 0
    height: Length = 0
    data: Any = ""


class TileData(EditorRecord):
    width: Length = 0
    height: Length = 0
    encoding: str | None = None
    compression: str | None = None
    data: Any = ""
    chunks: Several[Chunk] = Field(default=[])


class Patch(NamedTuple):
    x: int
    y: int
    tiles: np.ndarray


def unpack(chunks: Iterable[Chunk], layer: TileData, where: str) -> Iterator[Patch]:
    for chunk in chunks:
        check_size(chunk.width, chunk.height, where)
        count = chunk.width * chunk.height
        try:
            numbers = _numbers(chunk.data, layer, count, where)
        except (ValueError, TypeError, OverflowError, zlib.error, zstd.ZstdError):
            raise GridvisionError(f"{where} is damaged or cut short: its tiles cannot be unpacked.") from None
        if len(numbers) != count:
            problem = (
                f"is cut short, with {len(numbers):,} tiles for" if len(numbers) < count else "has more tiles than"
            )
            raise GridvisionError(f"{where} {problem} its {chunk.width} × {chunk.height} cells.")
        tiles = np.where(numbers & TILE_BITS, numbers, 0).astype(np.uint32)
        yield Patch(chunk.x, chunk.y, tiles.reshape(chunk.height, chunk.width))


def _numbers(data: Any, layer: TileData, count: int, where: str) -> np.ndarray:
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


def bounds(patches: Iterable[Patch]) -> tuple[int, int, int, int]:
    """The left, top, width and height of the least box that holds every tile."""
    corners = []
    for x, y, tiles in (patch for patch in patches if patch.tiles.any()):
        columns, rows = np.flatnonzero(tiles.any(axis=0)), np.flatnonzero(tiles.any(axis=1))
        corners += [(x + columns[0], y + rows[0]), (x + columns[-1] + 1, y + rows[-1] + 1)]
    (left, top), (width, height) = (each(corners or [(0, 0)], axis=0).tolist() for each in (np.min, np.ptp))
    return left, top, width, height


def paste(patches: Iterable[Patch], left: int, top: int, width: int, height: int) -> np.ndarray:
    whole = np.zeros((height, width), np.uint32)
    for x, y, tiles in patches:
        inside = tiles[max(top - y, 0) : max(top + height - y, 0), max(left - x, 0) : max(left + width - x, 0)]
        whole[max(y - top, 0) :, max(x - left, 0) :][: inside.shape[0], : inside.shape[1]] |= inside
    return whole
