"""What in a level is taken for its walls and zones."""

import re

import numpy as np
import pytest

from gridvision import GridvisionError
from tests.levels import (
    BARE,
    FLOOR,
    OBJECTS,
    TEXT,
    WALLS,
    group,
    int_grid,
    ldtk,
    ldtk_level,
    named_values,
    object_layer,
    properties,
    save,
    tile_layer,
    tiled,
    tileset,
    tmx,
)

SOLID, OPEN = WALLS * 1, ~WALLS * 1
LEFT = SOLID * (np.arange(12) < 6)
RIGHT = SOLID - LEFT
SPECK = np.pad([[1]], ((2, 4), (3, 8)))  # on an open cell
BOXES = [{"x": 16 * x, "y": 8 * y, "width": 16, "height": 8} for y, x in np.argwhere(RIGHT).tolist()]
BLOCKING = tileset(properties(collides=False), properties(collides=True))

BARE_LEVELS = {
    "two layers of tiles": tiled(tile_layer("Walls", LEFT), tile_layer("tables_blocking", RIGHT)),
    "numbered layers": tiled(tile_layer("Walls", LEFT), tile_layer("Walls 2", RIGHT)),
    "tiles and objects": tiled(tile_layer("Walls", LEFT), object_layer("Collisions", BOXES)),
    "a layer and a group": tiled(tile_layer("Walls", LEFT), group("Solid", tile_layer("Trees", RIGHT))),
    "a layer's property": tiled(tile_layer("A", SOLID) | properties(collidable=True), tile_layer("B", SPECK)),
    "a layer's class": tiled(tile_layer("A", SOLID) | {"class": "Collider"}, tile_layer("B", SPECK)),
    "a layer's denial": tiled(tile_layer("A", SOLID), tile_layer("Walls", SPECK) | properties(collides=False)),
    "a backdrop": tiled(tile_layer("A", SOLID), tile_layer("Clouds", SPECK) | {"parallaxx": 0.5}),
    "objects by class": tiled(tile_layer("A", LEFT), object_layer(objects=[box | {"type": "wall"} for box in BOXES])),
    "a sensor": tiled(
        tile_layer("Walls", SOLID), object_layer("Solid", [{"x": 56, "y": 20} | properties(sensor=True)])
    ),
    "floor": tiled(tile_layer("Sky", FLOOR), tile_layer("Stone floor", OPEN)),
    "ground": tiled(tile_layer("Ground", OPEN)),
    "tiles of floor": tiled(tile_layer("A", OPEN), tilesets=[tileset({"type": "floor"})]),
    "walkable tiles": tiled(tile_layer("A", OPEN), tilesets=[tileset(properties(walkable=True))]),
    "a floor with pillars": tiled(tile_layer("Floor", 3 * OPEN + 2 * LEFT), tilesets=[BLOCKING]),
    "a floor and no obstacles yet": tiled(tile_layer("Floor", OPEN), object_layer("Obstacles", [])),
    "only an overlay": tiled(tile_layer("Overlay", 2 * SOLID), tilesets=[BLOCKING]),
    "a path among marked tiles": tiled(
        tile_layer("World", 1 + SOLID), tile_layer("Path", 3 * SPECK), tilesets=[BLOCKING]
    ),
    "solid ground": tiled(tile_layer("Ground", 2 * SOLID), tilesets=[BLOCKING]),
    "a town": tiled(
        tile_layer("Below Player", FLOOR),
        tile_layer("World", 2 * SOLID + SPECK),
        tile_layer("Above Player", 2 * SPECK),
        tilesets=[BLOCKING],
    ),
    "a layer and tiles": tiled(tile_layer("Ground", 1 + RIGHT), tile_layer("Walls", 3 * LEFT), tilesets=[BLOCKING]),
    "an arch in a wall": tiled(tile_layer("Walls", 3 * SOLID + SPECK), tilesets=[BLOCKING]),
    "tiles that are not used": tiled(tile_layer("A", 3 * SOLID), tilesets=[BLOCKING]),
}


@pytest.mark.parametrize("form", [dict, tmx])
@pytest.mark.parametrize("name", BARE_LEVELS)
def test_the_walls_are_all_that_blocks(name, form, read):
    assert read(form(BARE_LEVELS[name])).text == BARE


def test_ground_that_the_player_starts_off_is_solid(read):
    assert read(tiled(tile_layer("Ground", SOLID), object_layer())).text == TEXT
    assert read(tiled(tile_layer("Ground", OPEN), object_layer())).text == TEXT


@pytest.mark.parametrize("name", ["Path", "Floor objects", "Floor 2"])
def test_a_layer_on_a_full_floor_is_refused_with_both_readings(name, read):
    level = tiled(tile_layer("Floor", FLOOR), tile_layer(name, OPEN))
    with pytest.raises(GridvisionError, match=f'level#{name}".*level#floor:{name}"'):
        read(level)
    assert read(level, f"floor:{name}").text == BARE
    assert (read(level, name).walls == OPEN).all()


def test_a_named_layer_keeps_to_the_tiles_that_block(read):
    assert read(BARE_LEVELS["a town"], "World").text == BARE


def test_nobody_plays_in_the_void_round_a_floor(read):
    layers = (tile_layer(name, np.pad(tiles, 5)) for name, tiles in (("Floor", OPEN), ("Walls", SOLID)))
    assert (~read(tiled(*layers, width=22, height=17)).walls == np.pad(OPEN, 5)).all()


def test_markers_among_obstacles_are_no_walls(read):
    toad = {"name": "Toad", "type": "spawn", "x": 96, "y": 8}
    assert read(tiled(tile_layer("Walls", LEFT), object_layer("Obstacles", [*BOXES, *OBJECTS[:3], toad]))).text == TEXT


@pytest.mark.parametrize(
    ("spawn", "starts"),
    [
        ({"name": "CaveToad", "type": "spawn"}, 0),
        ({"name": "spawn", "class": "Coin"}, 0),
        ({"name": "spawn"} | properties(monster="toad"), 0),
        ({"name": "Spawn 1", "type": "SpawnPoint"}, 1),
        (properties(type="player"), 1),
        ({"name": "Player", "type": "collider"}, 1),
    ],
)
def test_a_spawn_is_the_start_only_if_it_is_nobody_elses(spawn, starts, read):
    grid = read(tiled(tile_layer("Walls"), object_layer(objects=[{"x": 56, "y": 20} | spawn])))
    assert grid.text.count("S") == starts


def test_what_was_left_out_is_listed(read):
    things = object_layer(objects=[{"name": "door"}, {"name": "door"}, {"name": "route", "polyline": [{}, {"x": 9}]}])
    grid = read(tiled(tile_layer("Walls"), tile_layer("Rugs", SPECK), things))
    assert grid.taken[-1] == "left out, and treated as open floor: 'door' × 2, 'route', the layer 'Rugs' (1 tile)"


@pytest.mark.parametrize(
    ("cells", "names", "layer", "said"),
    [
        (SOLID + 2 * SPECK, ("wall", "ladder"), "Collisions", "'wall' is wall, 'ladder' is open"),
        (1 + SOLID, ("grass", "rock"), "Terrain", "'grass' is open, 'rock' is wall"),
        (LEFT + 2 * RIGHT + 3 * SPECK, ("dirt", "stone", "ladder"), "Level", "'dirt' is wall, 'stone' is wall"),
        (LEFT + 2 * RIGHT, ("wall", None), "Terrain", "'wall' is wall, 2 is wall"),
        (OPEN, ("floor",), "Terrain", "'floor' is open"),
        (OPEN, (None,), "Floor", "1 is open"),
        (SOLID, ("floor",), "Collisions", "'floor' is wall"),
    ],
)
def test_the_names_of_an_intgrids_values_decide(cells, names, layer, said, read):
    grid = read(named_values(cells, *names, layer=layer))
    assert grid.text == BARE
    assert re.search(f"values of '{layer}': {said}", "\n".join(grid.taken))


def test_a_level_in_its_own_file_takes_the_names_from_its_project(read, tmp_path):
    project = named_values(1 + SOLID, "floor", "wall")
    save(tmp_path / "game.ldtk", project | {"levels": []})
    assert read(project["levels"][0], name="game/Hall.ldtkl").text == BARE


def test_ldtks_tiles_block_by_their_tags(read):
    tiles = [{"px": [8 * x, 8 * y], "t": int(tile)} for (y, x), tile in np.ndenumerate(SOLID)]
    layer = int_grid("Art", kind="Tiles", gridTiles=tiles, __tilesetDefUid=3)
    tags = {"tilesets": [{"uid": 3, "enumTags": [{"enumValueId": "Solid", "tileIds": [1]}]}]}
    assert read(ldtk(ldtk_level("Hall", layer), defs=tags)).text == BARE


def test_ldtks_layers_are_joined_across_offsets_and_sizes_of_cell(read):
    coarse = int_grid("Obstacles", np.pad([[1]], ((0, 3), (0, 5))), __gridSize=16, __pxTotalOffsetX=48)
    expected = WALLS.copy()
    expected[:2, 6:8] = True
    assert (read(ldtk(ldtk_level("Hall", coarse, int_grid("Walls")))).walls == expected).all()
