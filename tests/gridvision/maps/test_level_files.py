"""Levels that other programs saved."""

import base64
import gzip
import json
import re
import zlib
from contextlib import suppress
from random import Random

import numpy as np
import pytest

from gridvision import GridvisionError
from gridvision.maps import Mark, parse_map
from gridvision.maps.level_files import split_part
from gridvision.maps.meanings import zone_of_object
from gridvision.maps.shapes import CellGrid, Shape
from tests import levels
from tests.levels import (
    BARE,
    FLOOR,
    TEXT,
    TILES,
    WALLS,
    WITH_ZONES,
    WITHOUT_ZONES,
    group,
    int_grid,
    ldtk,
    ldtk_level,
    object_layer,
    save,
    tile_layer,
    tiled,
    tmx,
)

SAVED = WITH_ZONES | WITHOUT_ZONES
OTHER = np.eye(*WALLS.shape, dtype=int)


@pytest.mark.parametrize("name", SAVED)
def test_a_level_is_the_same_in_every_format(name, read):
    assert read(SAVED[name], name=name).text == (TEXT if name in WITH_ZONES else BARE)


def test_a_map_in_letters_is_no_level(read):
    assert read(TEXT) is None
    assert parse_map(TEXT).text == TEXT


def test_a_level_may_be_gzipped_or_in_another_encoding(read):
    text = '<?xml version="1.0" encoding="UTF-16"?>' + tmx(tiled(tile_layer("Wände")))
    assert read(text.encode("utf-16"), "wände").text == read(gzip.compress(text.encode())).text == BARE


CHOSEN = {
    "by its name": ([tile_layer("Decor", OTHER), tile_layer("collision_layer")], ""),
    "the lowest storey": ([tile_layer("Walls level 2", OTHER), tile_layer("Walls")], ""),
    "a word of its name": ([tile_layer("Wall shadows", OTHER), tile_layer("StoneWalls")], ""),
    "not full or empty": ([tile_layer("A", FLOOR), tile_layer("B"), tile_layer("C", 0 * FLOOR)], ""),
    "a group": ([group("Solid", tile_layer("A", TILES * OTHER), tile_layer("B", TILES * (1 - OTHER)))], ""),
    "asked for": ([tile_layer("Walls", OTHER), tile_layer("Rock")], " rock"),
    "within a group": ([group("Up", tile_layer("Walls", OTHER)), group("Down", tile_layer("Walls"))], "Down/Walls"),
    "joined": ([tile_layer("A", TILES * OTHER), tile_layer("B", TILES * (1 - OTHER))], "A+B"),
    "with a plus": ([tile_layer("A", OTHER), tile_layer("A+B")], "A+B"),
}


@pytest.mark.parametrize("rule", CHOSEN)
def test_the_layer_of_walls_is_chosen(rule, read):
    layers, part = CHOSEN[rule]
    assert read(tiled(*layers), part).text == BARE


@pytest.mark.parametrize(
    ("name", "layer", "mark"),
    [
        ("Starting Point", "Objects", Mark.START),
        ("PlayerStart", "Enemies", Mark.START),
        ("Spawn Point 2", "Objects", Mark.START),
        ("", "Spawns", Mark.START),
        ("enemy-start", "Objects", Mark.ENEMY),
        ("spawn", "Enemies", Mark.ENEMY),
        ("Goblin", "enemy spawns", Mark.ENEMY),
        ("EXIT", "Objects", Mark.GOAL),
        ("coin spawn", "Objects", None),
        ("Chest", "Spawns", None),
        ("Tree", "Above player", None),
        ("Restart", "Objects", None),
        ("spawn", "Pickups", None),
        ("coin start", "Objects", None),
        ("enemy barrier", "Objects", None),
    ],
)
def test_a_name_says_which_zone_an_object_marks(name, layer, mark):
    assert zone_of_object((name, ""), layer) == mark


def corners(*pairs):
    return [{"x": 16 * x, "y": 8 * y} for x, y in pairs]


@pytest.mark.parametrize("form", [dict, tmx])
@pytest.mark.parametrize(
    ("item", "cells"),
    [
        ({"point": True}, [(3, 2)]),
        ({"gid": 5, "width": 16, "height": 8}, [(3, 1)]),
        ({"width": 32, "height": 8}, [(3, 2), (4, 2)]),
        ({"width": 16, "height": 16, "rotation": 90}, [(2, 2), (2, 3)]),
        ({"width": 2, "height": 16}, [(3, 2), (3, 3)]),
        ({"polygon": corners((0, 0), (2.2, 0), (0, 2.2))}, [(3, 2), (4, 2), (3, 3)]),
        ({"polyline": corners((0, 0), (2, 0))}, []),
        ({"template": "kinds/tall.tx"}, [(3, 0), (3, 1)]),
        ({"template": "missing.tx"}, [(3, 2)]),
    ],
)
def test_an_object_marks_the_cells_that_it_covers(item, cells, form, read, tmp_path):
    save(tmp_path / "kinds/tall.tx", '<template><object gid="1" width="16" height="16"/></template>')
    marker = {"class": "goal", "x": 48, "y": 16} | item
    grid = read(form(tiled(tile_layer("Walls", 0 * FLOOR), object_layer(objects=[marker]))))
    assert [(x, y) for y, x in np.argwhere(grid.marks == Mark.GOAL)] == cells


def test_a_polygon_covers_the_cells_whose_middles_are_in_it():
    from matplotlib.path import Path

    rng, frame = np.random.default_rng(1), CellGrid(12, 9, (0, 0), (1, 1))
    middles = np.argwhere(np.ones((9, 12)))[:, ::-1] + 0.5
    for points in rng.uniform(-4, 16, (100, 5, 2)):
        if len(inside := np.flatnonzero(Path(points).contains_points(middles))):
            assert Shape("polygon", points=tuple(map(tuple, points))).cells(frame).tolist() == inside.tolist()


def test_walls_may_be_lines_and_ellipses(read):
    line, disc = {"polyline": corners((0, 0), (3, 0))}, {"x": 96, "width": 64, "height": 32, "ellipse": True}
    assert read(tiled(object_layer("Collision", [line, disc]))).text.split()[:2] == ["####...##...", "......####.."]


def test_markers_that_cannot_be_reached_are_moved_or_left_out(read):
    walls = np.zeros_like(TILES)
    walls[:, 8], walls[:2, :2], walls[0, 1:] = 1, 1, 1
    places = {"start": (1, 1.5), "goal": (10, 3), "enemy": (40, 3)}
    markers = [{"name": name, "x": 16 * x, "y": 8 * y} for name, (x, y) in places.items()]
    grid = read(tiled(tile_layer("Walls", walls), object_layer(objects=markers)))
    assert re.sub("[#.\n]", "", grid.text) == "S" and Mark.START in (grid.marks[1, 2], grid.marks[2, 1])
    assert re.search("moved out of a wall.*'start'.*off the map: 'enemy'.*G is left out", str(grid.simplified))


def test_a_layer_of_tiles_may_mark_a_zone(read):
    starts = (parse_map(TEXT).marks == Mark.START) * 1
    assert read(tiled(tile_layer("Stone"), tile_layer("Start", starts))).text == re.sub("[EG]", ".", TEXT)


def test_an_ldtk_level_is_named_and_may_be_in_a_file_of_its_own(read, tmp_path):
    project = ldtk(ldtk_level("First", int_grid(cells=OTHER)), {"identifier": "Hall", "externalRelPath": "a/h.ldtkl"})
    with pytest.raises(GridvisionError, match=r"the level 'Hall' is kept in 'a/h.ldtkl', which is missing"):
        read(project, "Hall")
    save(tmp_path / "a/h.ldtkl", ldtk_level("Hall", int_grid("Water", OTHER), int_grid("Rock")))
    assert read(project, "hall/Rock").text == BARE
    assert (read(project).walls == OTHER).all()


@pytest.mark.parametrize(("floor", "walls"), [(254, 2), (205, 1), (206, 1)])
def test_the_unknown_grey_of_ros_is_wall_only_beside_a_white_floor(floor, walls, read):
    assert read(levels.image(np.array([[0, 205, floor, floor]], np.uint8), "PPM")).walls.sum() == walls


def test_a_name_is_split_at_the_hash_that_ends_a_file(tmp_path):
    file = save(tmp_path / "C#" / "level#1.tmx", "")
    assert split_part(file) == (file, "")
    assert split_part(file.parent / "level#1.tmx#Up/Floor #2") == (file, "Up/Floor #2")
    assert split_part(file.with_name("level#2.tmx")) is None


def bomb(side, megabytes):
    data = base64.b64encode(zlib.compress(bytes(megabytes * 2**20))).decode()
    return tile_layer("Walls", packing="zlib") | {"data": data, "width": side, "height": side}


PLAIN, PNG = tiled(tile_layer("Walls")), WITHOUT_ZONES["grey.png"]
TWO = tiled(tile_layer("Rock"), tile_layer("Trees", OTHER))
TWINS = tiled(group("Up", tile_layer("Walls", OTHER)), group("Down", tile_layer("Walls")))
APART = tile_layer("Walls", corner=(0, 0)), tile_layer("Far", corner=(10**6, 0))
FORMATS = r"The supported map formats are Tiled .* LDtk .* images .* CSV"
REFUSED = {
    "ambiguous": (TWO, "", r"not clear which layer.*'Rock' \(39 tiles\), 'Trees' \(7 tiles\).*level#Rock"),
    "two storeys": (tiled(tile_layer("Floor 1 walls"), tile_layer("Floor 2 walls")), "", "not clear which layer"),
    "twins": (TWINS, "Walls", "could mean any of 'Up/Walls' .*'Down/Walls'"),
    "no such layer": (TWO, "Stone", "has no layer 'Stone'. Its layers are 'Rock'"),
    "all full": (tiled(tile_layer("Ground", FLOOR)), "", "no layer tells walls from floor"),
    "isometric": (tmx(PLAIN | {"orientation": "isometric"}), "", "'isometric' maps are not supported"),
    "hexagonal": (PLAIN | {"orientation": "hexagonal"}, "", "'hexagonal' maps are not supported"),
    "tileset": ('<tileset tilewidth="8"/>', "", "is a Tiled tileset, and not a map"),
    "cut XML": (tmx(PLAIN)[:-30], "", "is cut short, or is not valid XML"),
    "cut JSON": (json.dumps(PLAIN)[:-30], "", "is cut short, or is not valid JSON"),
    "cut layer": (tiled(tile_layer("Walls") | {"data": [1] * 80}), "", "'Walls' is cut short, with 80 tiles for"),
    "cut zlib": (tiled(tile_layer("W", packing="zlib") | {"data": "eJzt"}), "", "'W' is cut short"),
    "cut image": (PNG[:60], "", "an image that is damaged or cut short"),
    "cut CSV": ("1,1,1\n1,0,1\n1,1", "", "line 3: this row has 2 cells, but the first has 3"),
    "cut IntGrid": (ldtk(ldtk_level("A", int_grid(intGridCsv=[1]))), "", "cut short, with 1 values"),
    "no width": (PLAIN | {"width": "wide"}, "", "is damaged: width cannot be 'wide'"),
    "compression": (tiled(tile_layer("W", packing="") | {"compression": "lzma"}), "", "compression 'lzma'"),
    "wide": (PLAIN | {"width": 5000}, "", "is 5000 × 7 cells, over the limit"),
    "far apart": (tiled(*APART, infinite=True), "", "is 1000012 × 7 cells, over the limit"),
    "bomb": (tiled(bomb(4, 8)), "", "has more tiles than its 4 × 4 cells"),
    "many layers": (tiled(*[bomb(2048, 0)] * 33), "", "its layers unpack to 138,412,032 cells, over the limit"),
    "long line": (tiled(object_layer("Walls", [{"polyline": corners((0, 0), (10**8, 0))}])), "", "too large"),
    "entities": ('<!DOCTYPE map [<!ENTITY a "b">]><map/>', "", "declares XML entities"),
    "deep": ("<map>" + "<group>" * 2000 + "</group>" * 2000 + "</map>", "", "nested too deeply"),
    "wide image": ("P5 3000 3000 255 ", "", "is 3000 × 3000 cells, over the limit"),
    "huge image": ("P5 90000 90000 255 ", "", "far over the limit"),
    "wide CSV": ("1," * 3000 + "0", "", "over the limit"),
    "no such level": (WITH_ZONES["project.ldtk"], "Attic", "no level 'Attic'. Its levels are 'Hall', 'Cellar'"),
    "two IntGrids": (ldtk(ldtk_level("A", int_grid("B"), int_grid("C"))), "", "not clear which layer.*level#A/B"),
    "no IntGrid": (ldtk(ldtk_level("A", int_grid(kind="Tiles"))), "", "'A' has no IntGrid layer"),
    "no parts": (PNG, "Walls", "has no part 'Walls'"),
    "dark": (levels.image(np.zeros((3, 3), np.uint8)), "", "every pixel is dark"),
    "heading": ("0,1,2,3,4\n1,0,0,0,1\n", "", "line 1: this row numbers the columns"),
    "word": ("1,1,1\n1,door,1\n", "", "line 2, column 2: 'door' is not a cell"),
    "JPEG": (levels.image(np.zeros((3, 3), np.uint8), "JPEG"), "", FORMATS),
    "Godot": ('[gd_scene format=3]\n\n[node name="A"]', "", f"a Godot file.*write its tile map as CSV.*{FORMATS}"),
    "Unity": ("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n", "", f"a Unity file.*{FORMATS}"),
    "ROS's YAML": ("image: a.pgm\nresolution: 0.05\noccupied_thresh: 0.65\n", "", "Use the image"),
    "ROS's or Tiled's": ("-1,0,100\n-1,0,0\n", "", "If it comes from ROS.*If it comes from Tiled"),
    "all wall": (ldtk(ldtk_level("A", int_grid(cells=FLOOR))), "", "every cell is a wall"),
    "other XML": ("<svg/>", "", FORMATS),
    "other JSON": ({"name": "x"}, "", FORMATS),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_level_is_refused_with_the_cause(fault, read):
    content, part, words = REFUSED[fault]
    with pytest.raises(GridvisionError, match=f"level.*{words}"):
        read(content, part)


def test_prose_is_refused_with_the_formats_that_are_read():
    with pytest.raises(GridvisionError, match=FORMATS):
        parse_map("Dear reader,\nthis is no map.")


ODD = [
    b"",
    b"0",
    b"-1",
    b"1e99",
    b"9" * 30,
    b"2147483647",
    b"null",
    b'""',
    b"[]",
    b"{}",
    b"true",
    b"NaN",
    b"0.5",
    b"\xff",
]
FUZZED = ["flat-csv.tmj", "infinite-zstd.tmj", "infinite-zlib.tmx", "flat-gzip.tmx", "boxes.tmx", "project.ldtk"]
FUZZED += [
    "old.ldtk",
    "P.png",
    "grey.gif",
    "grey.bmp",
    "plain.pgm",
    "german.csv",
    "margins.csv",
    "marked.tmx",
    "marked.tmj",
    "named.ldtk",
]


def damaged(data, rng):
    """Cut it short, change a byte, or put something odd in place of a value."""
    at, way = rng.randrange(len(data)), rng.randrange(6)
    if way < 2:
        return data[:at] + (rng.randbytes(1) + data[at + 1 :]) * way
    values = list(re.finditer(rb'(?<=: )(\[[^][]*\]|"[^"]*"|[-\w.]+)|(?<==")[^"]*', data) or ())
    start, end = rng.choice(values).span() if values else (at, at + rng.randrange(3))
    return data[:start] + rng.choice(ODD) + data[end:]


@pytest.mark.parametrize("name", FUZZED)
def test_a_damaged_level_gives_a_map_or_our_own_error(name, read, tmp_path):
    data, rng = save(tmp_path / name, SAVED[name]).read_bytes(), Random(name)
    for _ in range(60):
        with suppress(GridvisionError):
            grid = read(damaged(data, rng), name=name)
            assert grid is None or parse_map(grid.text).digest == grid.digest
