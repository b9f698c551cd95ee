"""All the data that the engine needs, made byte by byte: a palette, five textures, a map and a model.

Lengths are the engine's units, 64 to a cell. Nothing is borrowed from any game.
"""

import io
import math
import struct
from collections.abc import Iterable, Sequence

from PIL import Image

COLOURS = {
    "black": (0, 0, 0),
    "ceiling": (112, 76, 44),
    "wall": (140, 140, 140),
    "shaded": (124, 124, 124),
    "foe": (12, 16, 96),
    "floor": (255, 255, 255),
}
INKS = {name: index for index, name in enumerate(COLOURS)}  # their places in the palette
CLEAR = 255
SIDES = ("wall", "wall", "shaded", "shaded", "floor", "ceiling")  # the low and the high side on each axis
FACETS = 16  # round the model
FEET = -24  # below a body's place

SETTINGS = """
    public 0, allow_download 0, s_initsound 0, ogg_enable 0, in_grab 0, in_initjoy 0, busywait 0,
    vid_renderer gl1, vid_fullscreen 0, r_mode -1, r_customwidth 320, r_customheight 240, horplus 0,
    fixedtime 25000, cl_async 0, r_vsync 0, vid_maxfps 100,
    vid_gamma 1, gl1_intensity 1, gl1_overbrightbits 0, gl_texturemode GL_NEAREST, crosshair 0, con_notifytime 0,
    cl_run 0, cl_forwardspeed 0, cl_sidespeed 0, cl_yawspeed 0
"""

Point = tuple[float, float, float]


def files(low: Point, high: Point, outline: Sequence[tuple[float, float]]) -> dict[str, bytes]:
    """A room between two corners, and an enemy of upright cylinders, each given by its radius and height."""
    return {
        "default.cfg": b"\n",
        "autoexec.cfg": "".join(f"set {setting.strip()}\n" for setting in SETTINGS.split(",")).encode(),
        "pics/colormap.pcx": _picture(256, 320, INKS["black"]),
        "pics/conback.pcx": _picture(320, 240, INKS["black"]),
        "pics/conchars.pcx": _picture(128, 128, CLEAR),
        "pics/16to8.dat": bytes(2**16),
        **{f"textures/{name}.wal": _texture(name) for name in SIDES},
        "maps/room.bsp": _room(low, high),
        "models/enemy.pcx": _picture(16, 16, INKS["foe"]),
        "models/enemy.md2": _model(outline),
    }


def _picture(width: int, height: int, ink: int) -> bytes:
    """One colour, but for a black first pixel: the engine floods a skin with black from there."""
    image, file = Image.new("P", (width, height), ink), io.BytesIO()
    image.putpalette(b"".join(map(bytes, COLOURS.values())).ljust(3 * 256, b"\0"))
    image.putpixel((0, 0), INKS["black"])
    image.save(file, "pcx")
    return file.getvalue()


def _texture(name: str) -> bytes:
    """16 pixels square, and then three ever smaller copies."""
    return struct.pack("<32s6I44x", name.encode(), 16, 16, 100, 356, 420, 436) + bytes([INKS[name]]) * 340


def _records(layout: str, rows: Iterable[Iterable[object]]) -> bytes:
    return b"".join(struct.pack(f"<{layout}", *row) for row in rows)


def _room(low: Point, high: Point) -> bytes:
    """A box needs no map compiler. Its tree is a chain that tries each side, and whatever lies beyond one is solid."""
    outside, inside, bounds = -1, -2, [round(each) for each in (*low, *high)]
    planes, corners, nodes, surfaces, faces = [], [], [], [], []
    for side, name in enumerate(SIDES):
        axis, is_high = divmod(side, 2)
        distance, across, up = (high if is_high else low)[axis], (axis + 1) % 3, (axis + 2) % 3
        planes += [(*_along(axis, 1), distance, axis), (*_along(axis, -1), -distance, axis + 3)]
        for one, other in [(low, low), (low, high), (high, high), (high, low)][:: -1 if is_high else 1]:
            corner = {axis: distance, across: one[across], up: other[up]}
            corners.append((corner[0], corner[1], corner[2]))
        onward = side + 1 if side < 5 else inside
        nodes.append((2 * side, *((outside, onward) if is_high else (onward, outside)), *bounds, side, 1))
        surfaces.append((*_along(across, 1 / 8), 0, *_along(up, 1 / 8), 0, 0, 0, name.encode(), -1))
        faces.append((2 * side, is_high, 4 * side, 4, side, 0, 255, 255, 255, -1))
    every_side = struct.pack("<6H", *range(6))
    lumps = {
        0: b'{\n"classname" "worldspawn"\n}\n\0',
        1: _records("4fi", planes),
        2: _records("3f", corners),
        4: _records("3i6h2H", nodes),
        5: _records("8f2i32si", surfaces),
        6: _records("Hhihh4Bi", faces),
        8: _records("i2h6h4H", [(1, -1, 0, *bounds, 0, 0, 0, 6), (0, 0, 1, *bounds, 0, 6, 0, 0)]),  # the leaves
        9: every_side,  # their faces
        10: every_side,  # their brushes
        11: _records("2H", [(0, 0), *((at, at - at % 4 + (at + 1) % 4) for at in range(24))]),  # the edges
        12: struct.pack("<24i", *range(1, 25)),  # each face's
        13: struct.pack("<9f3i", *bounds, 0, 0, 0, 0, 0, 6),  # the one model
        14: _records("3i", [(side, 1, 1) for side in range(6)]),  # a solid brush behind each side
        15: _records("Hh", [(2 * side + side % 2, side) for side in range(6)]),  # its plane, facing in
        17: bytes(16),  # two areas
    }
    parts = [lumps.get(number, b"") for number in range(19)]
    starts, body = _laid_out(parts, 8 + 8 * len(parts))
    return b"IBSP" + struct.pack("<i", 38) + _records("2i", zip(starts, map(len, parts), strict=False)) + body


def _along(axis: int, length: float) -> list[float]:
    return [length * (each == axis) for each in range(3)]


def _model(outline: Sequence[tuple[float, float]]) -> bytes:
    """One frame, whose vertices are a byte an axis. Each cylinder is a strip round its side, and a fan on top."""
    reach, tallest = map(max, zip(*outline, strict=True))
    vertices, commands = [], b""
    for radius, height in outline:
        first = len(vertices)
        for facet in range(FACETS):
            x, y = (
                round(127 + 127 * radius / reach * wave(math.tau * facet / FACETS)) for wave in (math.cos, math.sin)
            )
            vertices += [(x, y, 0, 0), (x, y, round(255 * height / tallest), 0)]
        side = [*range(first, len(vertices)), first, first + 1]
        for sign, indices in ((1, side), (-1, side[-3::-2])):
            commands += struct.pack("<i", sign * len(indices)) + _records("2fi", [(0.5, 0.5, at) for at in indices])
    scale, shift = (reach / 127, reach / 127, tallest / 255), (-reach, -reach, FEET)
    frame = struct.pack("<6f16x", *scale, *shift) + _records("4B", vertices)
    parts = [struct.pack("64s", b"models/enemy.pcx"), bytes(4), bytes(12), frame, commands + bytes(4)]
    starts, body = _laid_out(parts, 68)
    counts = 1, len(vertices), 1, 1, len(parts[-1]) // 4, 1  # skins, vertices, skin points, triangles, words, frames
    return b"IDP2" + struct.pack("<16i", 8, 16, 16, len(frame), *counts, *starts) + body


def _laid_out(parts: list[bytes], header_size: int) -> tuple[list[int], bytes]:
    """Where each part starts, and where the last ends; and the parts joined, each padded to whole words."""
    starts, body = [header_size], b""
    for part in parts:
        body += part + bytes(-len(part) % 4)
        starts.append(header_size + len(body))
    return starts, body
