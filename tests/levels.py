"""One level, saved as each editor would save it."""

import base64
import gzip
import io
import json
import zlib
from xml.sax.saxutils import quoteattr

import numpy as np
from PIL import Image

from gridvision.maps import Mark, parse_map
from gridvision.maps.tiled_data import zstd

TEXT = """\
############
#SS.....#..#
#SS..#.....#
#....#..EEE#
#.G.....EEE#
#..##......#
############
"""
BARE = TEXT.translate(str.maketrans("SEG", "..."))
WALLS = parse_map(TEXT).marks == Mark.WALL
HEIGHT, WIDTH = WALLS.shape
TILES = WALLS * np.resize([1, 7, 0x80000002, 0xE0000003, 0x10000001], WALLS.shape)  # some are flipped
FLOOR = np.ones_like(TILES)
MARKERS = [("Player", 1, 1, 2, 2), ("enemy_spawn", 8, 3, 3, 2), ("Exit", 2, 4, 1, 1), ("Chest", 6, 1, 1, 1)]
OBJECTS = [{"name": n, "x": 16 * x, "y": 8 * y, "width": 16 * w, "height": 8 * h} for n, x, y, w, h in MARKERS]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": lambda data: gzip.compress(data, mtime=0), "zstd": zstd.compress}


def packed(tiles, packing):
    if packing == "csv":
        return tiles.ravel().tolist()
    return base64.b64encode(PACKERS[packing](tiles.astype("<u4").tobytes())).decode()


def tile_layer(name, tiles=TILES, packing="csv", corner=None):
    """With a corner, it is cut into the chunks of an infinite map."""
    layer = {"type": "tilelayer", "name": name, "width": tiles.shape[1], "height": tiles.shape[0]}
    if packing != "csv":
        layer |= {"encoding": "base64", "compression": packing}
    if corner is None:
        return layer | {"data": packed(tiles, packing)}
    wide = np.pad(tiles, ((3, 6), (1, 3)))
    return layer | {
        "chunks": [
            {"x": corner[0] - 1 + x, "y": corner[1] - 3 + y, "width": 8, "height": 8}
            | {"data": packed(wide[y : y + 8, x : x + 8], packing)}
            for y in (0, 8)
            for x in (0, 8)
        ]
    }


def object_layer(name="Things", objects=OBJECTS, **more):
    return {"type": "objectgroup", "name": name, "objects": objects, **more}


def group(name, *layers, **more):
    return {"type": "group", "name": name, "layers": list(layers), **more}


def tiled(*layers, **more):
    size = {"width": WIDTH, "height": HEIGHT, "tilewidth": 16, "tileheight": 8}
    return {"orientation": "orthogonal", **size, "layers": list(layers), **more}


def properties(**values):
    return {"properties": [{"name": name, "value": value} for name, value in values.items()]}


def shaped(*shapes):
    return {"objectgroup": {"objects": list(shapes)}}


def tileset(*tiles, **more):
    """Its tiles have the numbers 1, 2 and so on in a map."""
    tiles = [{"id": number} | tile for number, tile in enumerate(tiles)]
    return {"firstgid": 1, "tilewidth": 16, "tileheight": 8, "tiles": tiles, **more}


def tmx(table, tag="map", as_elements=False):
    """The same as XML."""
    inner, table = "", dict(table)
    tags = {"tilelayer": "layer", "objectgroup": "objectgroup", "group": "group"}
    if tag == "layer":
        style = {} if as_elements else {"encoding": table.pop("encoding", "csv")}
        data = {key: table.pop(key) for key in ("data", "chunks", "compression") if key in table}
        inner = tmx(style | data, "data", as_elements)
    for layer in table.pop("layers", ()):
        inner += tmx({key: layer[key] for key in layer if key != "type"}, tags[layer["type"]], as_elements)
    for key in ("tilesets", "tiles", "objects", "chunks"):
        inner += "".join(tmx(item, key[:-1], as_elements) for item in table.pop(key, ()))
    for key in ("tileset", "tileoffset", "objectgroup", "object"):
        inner += tmx(table.pop(key), key) if key in table else ""
    if "imagewidth" in table:
        inner += tmx({side: table.pop(f"image{side}") for side in ("width", "height")}, "image")
    if "properties" in table:
        values = (each | {"value": json.dumps(each["value"]).strip('"')} for each in table.pop("properties"))
        inner += f"<properties>{''.join(tmx(each, 'property') for each in values)}</properties>"
    for key in table.keys() & {"polygon", "polyline", "ellipse", "capsule", "point"}:
        points = " ".join(f"{at['x']},{at['y']}" for at in value) if (value := table.pop(key)) is not True else ""
        inner += f'<{key} points="{points}"/>'
    data = table.pop("data", "")
    if as_elements:
        inner += "".join(f'<tile gid="{tile}"/>' if tile else "<tile/>" for tile in data)
    else:
        inner += f"\n {data if isinstance(data, str) else ','.join(map(str, data))}\n"
    return f"<{tag} {' '.join(f'{key}={quoteattr(str(value))}' for key, value in table.items())}>{inner}</{tag}>\n"


def int_grid(name="Terrain", cells=WALLS, kind="IntGrid", **more):
    size = {"__cWid": cells.shape[1], "__cHei": cells.shape[0], "__gridSize": 8}
    return {"__identifier": name, "__type": kind, **size, "intGridCsv": (2 * cells).ravel().tolist(), **more}


ENTITIES = [
    {"__identifier": name, "px": [8 * x + 4 * w, 8 * (y + h)], "__pivot": [0.5, 1], "width": 8 * w, "height": 8 * h}
    for name, x, y, w, h in MARKERS
]


def ldtk_level(name="Hall", *layers):
    layers = layers or (int_grid("Actors", kind="Entities", entityInstances=ENTITIES, intGridCsv=[]), int_grid())
    return {"identifier": name, "externalRelPath": None, "layerInstances": list(layers)}


def ldtk(*levels, **more):
    return {"jsonVersion": "1.5.3", "levels": list(levels), **more}


def named_values(cells, *names, layer="Terrain"):
    """A project with one IntGrid, whose values 1, 2 and so on have these names."""
    values = [{"value": value, "identifier": name} for value, name in enumerate(names, 1)]
    grid = int_grid(layer, cells, intGridCsv=cells.ravel().tolist(), layerDefUid=7)
    return ldtk(ldtk_level("Hall", grid), defs={"layers": [{"uid": 7, "intGridValues": values[::-1]}]})


def image(pixels, kind="PNG", mode=None):
    picture, file = Image.fromarray(pixels), io.BytesIO()
    (picture.convert(mode) if mode else picture).save(file, kind)
    return file.getvalue()


def sheet(text, cells, separator=",", end="\n"):
    return "".join(separator.join(cells.get(letter, letter) for letter in row) + end for row in text.split())


def save(path, content):
    content = json.dumps(content) if isinstance(content, dict) else content
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def _tiled_forms():
    for packing in ("csv", *PACKERS):
        flat = tiled(tile_layer("Floor", FLOOR, packing), tile_layer("Stone", TILES, packing), object_layer())
        moved = group("All", tile_layer("Walls", TILES, packing, (-20, -5)), object_layer(offsetx=-320, offsety=-40))
        endless = tiled(group("Outer", moved, offsetx=37.5), infinite=1, width=30, height=20)
        for name, table in ((f"flat-{packing}", flat), (f"infinite-{packing}", endless)):
            yield from ((f"{name}.tmj", table), (f"{name}.tmx", tmx(table)))
            if packing == "csv":
                yield f"{name}-elements.tmx", tmx(table, as_elements=True)


_OLD = int_grid(intGridCsv=None, intGrid=[{"coordId": int(at), "v": 0} for at in np.flatnonzero(WALLS)])
_GREY = np.where(WALLS, 100, 160).astype(np.uint8)
_CLEAR = np.dstack([np.zeros((HEIGHT, WIDTH, 3)), 255 * WALLS]).astype(np.uint8)
_MARKED = tiled(
    tile_layer("Ground", 1 + WALLS * np.resize([1, 2], WALLS.shape)),
    object_layer(objects=[*OBJECTS, {"gid": 2, "x": 0, "y": 8}]),
    tilesets=[tileset({}, shaped({"x": 2, "width": 4, "height": 8}), properties(collides=True))],
)

WITH_ZONES = {
    "marked.tmj": _MARKED,
    "marked.tmx": tmx(_MARKED),
    "named.ldtk": named_values(parse_map(TEXT).marks + 1, "floor", "wall", "start", "enemy", "exit"),
    **dict(_tiled_forms()),
    "project.ldtk": ldtk(ldtk_level(), ldtk_level("Cellar", int_grid(cells=~WALLS))),
    "worlds.ldtk": ldtk(worlds=[{"identifier": "Here", "levels": [ldtk_level()]}]),
    "alone.ldtkl": ldtk_level(),
    "letters.csv": sheet(TEXT, {"#": "1", ".": "0"}),
}
WITHOUT_ZONES = {
    "old.ldtk": ldtk(ldtk_level("Hall", _OLD)),
    "boxes.tmx": tmx(tiled(object_layer("Collisions", [{"x": 16 * x, "y": 8 * y} for y, x in np.argwhere(WALLS)]))),
    **{f"grey.{kind}": image(_GREY, kind) for kind in ("png", "bmp", "gif")},
    **{f"{mode}.png": image(_GREY, mode=mode) for mode in ("RGB", "P", "LA")},
    "deep.png": image(_GREY.astype(np.uint16) * 257),
    "bits.png": image(~WALLS),
    "clear.png": image(_CLEAR),
    "binary.pgm": image(_GREY, "PPM"),
    "plain.pgm": f"P2\n# a note\n{WIDTH} {HEIGHT}\n15\n" + sheet(BARE, {"#": "3", ".": "12"}, " "),
    "tiled.csv": sheet(BARE, {"#": "-2147483644", ".": "-1"}),
    "first-tile.csv": sheet(BARE, {"#": "0", ".": "-1"}),
    "many-tiles.csv": sheet(BARE.replace("#", "7", 5), {"#": "0", ".": "-1"}),
    "ros.pgm": image(np.where(WALLS, np.resize([0, 205], WALLS.shape), 254).astype(np.uint8), "PPM"),
    "ldtk.csv": sheet(BARE, {"#": "1", ".": "0"}, end=",\n")[:-2],
    "blanks.csv": "\ufeff" + sheet(BARE, {"#": "1", ".": ""}, end="\r\n"),
    "german.csv": "sep=;\n" + sheet(BARE, {"#": "1,0", ".": "0,0"}, ";"),
    "margins.csv": ",,\n" + sheet(BARE.replace("\n#", "\n_#").replace("#", "_#", 1), {"#": '"2"', ".": "0", "_": ""}),
    "numpy.txt": sheet(BARE, {"#": "1.0e+00", ".": "0.0e+00"}, " "),
    "tabs.txt": sheet(BARE, {"#": "1", ".": ""}, "\t"),
}
