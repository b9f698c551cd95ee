"""What Tiled's tiles and objects take from tilesets and templates, and where they are drawn."""

import gzip
import json

import numpy as np
import pytest

from gridvision import GridvisionError
from gridvision.maps import Mark
from tests.levels import (
    BARE,
    FLOOR,
    WALLS,
    group,
    object_layer,
    properties,
    save,
    shaped,
    tile_layer,
    tiled,
    tileset,
    tmx,
)

ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
GROUND = tile_layer("Ground", 1 + WALLS)
BESIDE = [{"firstgid": 1, "source": "sets/stone.tsx"}]
both_forms = pytest.mark.parametrize("form", [dict, tmx])


def cells(grid, mark=Mark.WALL):
    return sorted((x, y) for y, x in np.argwhere(grid.marks == mark).tolist())


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def one_tile(gid, x=4, y=4):
    tiles = 0 * FLOOR
    tiles[y, x] = gid
    return tiles


@both_forms
@pytest.mark.parametrize(
    "tile",
    [
        shaped({"width": 16, "height": 8}),
        shaped({"x": 14, "width": 2, "height": 2, "ellipse": True}),
        shaped({"polygon": points((10, 8), (16.3, 8), (16, 5))}),
        shaped({"y": 8, "polyline": points((0, 0), (16, 0))}),
        properties(collides=True),
        properties(isSolid="true"),
        properties(ge_collide=1),
        properties(blocked=""),
        properties(walkable=False),
        properties(bodyType="static"),
        properties(type="wall"),
        {"type": "StoneWall"},
        {"class": "Obstacle"},
    ],
)
def test_a_tile_says_that_it_blocks(tile, form, read):
    assert read(form(tiled(GROUND, tilesets=[tileset({}, tile)]))).text == BARE


@both_forms
@pytest.mark.parametrize(
    "tile",
    [
        shaped({"width": 16, "height": 8}) | properties(collides=False),
        shaped({"width": 16, "height": 8} | properties(isSensor=True)),
        shaped({"x": 8, "y": 4, "point": True}),
        properties(collision="none"),
        properties(blocksLight=True),
    ],
)
def test_a_tile_that_stops_nobody_is_open(tile, form, read):
    assert read(form(tiled(GROUND, tilesets=[tileset(tile, properties(solid=True))]))).text == BARE


def test_tiles_are_read_as_tiled_saved_them_before_1_2(read):
    old = {"firstgid": 1, "tiles": {"0": {"type": "grass"}}, "tileproperties": {"1": {"collides": True}}}
    assert read(tiled(GROUND, tilesets=[old])).text == BARE


def test_each_tile_belongs_to_its_own_tileset(read):
    sets = [tileset({}, properties(solid=True)), tileset({}, firstgid=3), tileset(firstgid=9, **properties(solid=True))]
    assert read(tiled(tile_layer("Ground", np.where(WALLS, 12, 4)), tilesets=sets)).text == BARE


SAVINGS = {
    "plain": str.encode,
    "Windows": lambda text: ("\ufeff" + text.replace("\n", "\r\n") + "\r\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Latin-1": lambda text: text.encode("latin-1"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("as_xml", [False, True])
def test_a_template_has_its_own_tileset_however_they_were_saved(as_xml, saving, read, tmp_path):
    def write(name, table, tag):
        text = tmx(table, tag) if as_xml else json.dumps(table, indent=1, ensure_ascii=False)
        save(tmp_path / name, SAVINGS[saving](text))

    write("sets/stone.tsx", tileset({}, properties(collides=True), {"type": "Enemy"}, name="Wände"), "tileset")
    its_own = {"firstgid": 5, "source": "../sets/stone.tsx"}
    write("kinds/toad.tx", {"tileset": its_own, "object": {"gid": 7, "name": "Kröte"}}, "template")
    toad = {"template": "kinds\\toad.tx", "x": 48, "y": 24}
    grid = read(tiled(GROUND, object_layer(objects=[toad]), tilesets=BESIDE))
    assert (grid.walls == WALLS).all() and cells(grid, Mark.ENEMY) == [(3, 2)] and "E: 'Kröte'" in grid.taken


def test_a_missing_tileset_is_named_and_needed_only_if_it_holds_the_walls(read):
    grid = read(tiled(tile_layer("Walls"), tilesets=BESIDE))
    assert grid.text == BARE and "sets/stone.tsx" in grid.simplified[0]
    with pytest.raises(GridvisionError, match=r"no layer tells walls.*'sets/stone.tsx', which cannot be found"):
        read(tiled(GROUND, tilesets=BESIDE))


def test_walls_are_not_taken_from_only_some_of_the_tilesets(read):
    sets = [tileset({}, properties(solid=True)), {"firstgid": 3, "source": "trees.tsx"}]
    level = tiled(GROUND, tile_layer("Trees", one_tile(3)), tilesets=sets)
    with pytest.raises(GridvisionError, match=r"level#Ground.*'trees.tsx', which cannot be found"):
        read(level)
    assert read(level, "Ground").text == BARE


def test_a_damaged_tileset_is_refused_by_name(read, tmp_path):
    save(tmp_path / "sets/stone.tsx", "<tileset><tile")
    with pytest.raises(GridvisionError, match=r"stone.tsx: is cut short"):
        read(tiled(tile_layer("Stone"), tilesets=BESIDE))


def test_a_missing_template_is_named_and_needed_only_if_it_is_a_wall(read):
    fence = [{"template": "fence.tx", "x": 48, "y": 16}]
    assert "fence.tx" in read(tiled(tile_layer("Walls"), object_layer(objects=fence))).simplified[0]
    with pytest.raises(GridvisionError, match=r"the template 'fence.tx', which is missing"):
        read(tiled(tile_layer("Walls"), object_layer("Collisions", fence)))


TREE = shaped({"x": 16, "y": 0, "width": 16, "height": 8}) | {"imagewidth": 48, "imageheight": 24}  # 3 × 3 cells
POST = shaped({"x": 0, "y": 0, "width": 16, "height": 8}) | {"imagewidth": 48, "imageheight": 24}


@both_forms
@pytest.mark.parametrize(
    ("tile", "flips", "more", "expected"),
    [
        (TREE, 0, {}, [(5, 2)]),
        (TREE, DOWN, {}, [(5, 4)]),
        (POST, ACROSS, {}, [(6, 2)]),
        (POST, ACROSS | DOWN, {}, [(6, 4)]),
        (TREE, DIAGONAL, {}, [(4, 1), (4, 2)]),
        (TREE, 0, {"tileoffset": {"x": -32, "y": 8}}, [(3, 3)]),
        (TREE, 0, {"tilerendersize": "grid"}, [(4, 4)]),
    ],
)
def test_a_large_tile_blocks_where_its_shape_is_drawn(tile, flips, more, expected, form, read):
    assert (
        cells(read(form(tiled(tile_layer("Trees", one_tile(1 | flips)), tilesets=[tileset(tile, **more)])))) == expected
    )


@both_forms
@pytest.mark.parametrize(
    ("tile", "item", "more", "expected"),
    [
        ({}, {}, {"objectalignment": "topleft"}, [(4, 4)]),
        ({}, {}, {"objectalignment": "bottomright"}, [(3, 3)]),
        ({}, {"width": 32, "height": 16}, {"objectalignment": "center"}, [(3, 3), (3, 4), (4, 3), (4, 4)]),
        ({}, {"width": 32, "height": 8}, {"tileoffset": {"x": 16}}, [(6, 3), (7, 3)]),
        ({}, {"width": 48, "height": 8}, {"fillmode": "preserve-aspect-fit"}, [(5, 3)]),
        ({}, {"rotation": 180}, {}, [(3, 4)]),
        ({"imagewidth": 32, "imageheight": 8}, {}, {}, [(4, 3), (5, 3)]),
        (POST, {"gid": 1 | ACROSS}, {}, [(6, 1)]),
        (POST, {"width": 96, "height": 24}, {}, [(4, 1), (5, 1)]),
    ],
)
def test_a_tile_object_blocks_where_it_is_drawn(tile, item, more, expected, form, read):
    crate = object_layer("Obstacles", [{"gid": 1, "x": 64, "y": 32} | item])
    assert cells(read(form(tiled(crate, tilesets=[tileset(tile, **more)])))) == expected


def test_a_tile_object_blocks_by_its_shape_unless_it_is_picked_up(read):
    things = [{"gid": 1, "x": 64, "y": 32}, {"gid": 1, "x": 0, "y": 32, "name": "coin"}]
    assert cells(
        read(tiled(tile_layer("Grass", 2 * FLOOR), object_layer(objects=things), tilesets=[tileset(TREE)]))
    ) == [(5, 1)]


@both_forms
def test_a_tiles_class_marks_a_zone_unless_its_object_has_another(form, read):
    things = object_layer(objects=[{"gid": 2, "x": 32, "y": 16}, {"gid": 2, "x": 48, "y": 16, "type": "statue"}])
    layers = tile_layer("Walls", WALLS * 1), tile_layer("Actors", one_tile(2)), things
    assert cells(read(form(tiled(*layers, tilesets=[tileset({}, {"type": "Enemy"})]))), Mark.ENEMY) == [(2, 1), (4, 4)]


@both_forms
def test_offsets_move_tiles_and_none_is_lost_over_the_edge(form, read):
    near = group("Near", tile_layer("Walls", one_tile(1)) | {"offsetx": 16}, offsetx=18, offsety=-8)
    assert cells(read(form(tiled(near)))) == [(6, 3)]
    far = tile_layer("Obstacles", one_tile(1, x=11)) | {"offsetx": 32}
    assert cells(read(form(tiled(near, far)))) == [(6, 3), (13, 4)]


@both_forms
def test_a_capsule_has_round_ends(form, read):
    grid = read(form(tiled(object_layer("Walls", [{"width": 160, "height": 56, "capsule": True}]))))
    assert grid.text.split()[:4] == [".########...", *["##########.."] * 3]


def test_collision_shapes_that_cover_too_much_are_refused(read):
    vast = tileset(shaped({"width": 16 * 1500, "height": 8 * 1500}))
    with pytest.raises(GridvisionError, match="too many or too large"):
        read(tiled(tile_layer("Ground", FLOOR), tilesets=[vast]))
