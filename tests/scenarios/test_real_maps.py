"""Other people's maps, from the folder that GRIDVISION_TEST_MAPS names."""

import os
from pathlib import Path

import pytest

import scenarios
from gridvision import GridvisionError
from gridvision.files import read_text
from gridvision.maps import Mark, parse_map
from scenarios.storage.finding import find_map

FOLDER = os.environ.get("GRIDVISION_TEST_MAPS")
pytestmark = pytest.mark.skipif(not FOLDER, reason="GRIDVISION_TEST_MAPS is not set")

MOVING_AI = {  # width, height, open cells
    "movingai/room-32-32-4.map": (32, 32, 682),
    "movingai/maze-32-32-2.map": (32, 32, 666),
    "movingai/random-32-32-20.map": (32, 32, 819),
    "movingai/random-64-64-10.map": (64, 64, 3687),
    "movingai/warehouse-10-20-10-2-1.map": (161, 63, 5699),
    "movingai/Berlin_0_256.map": (256, 256, 48147),
}
XPILOT = {  # width, height, whole blocks, bases
    "xpilot/doggy.xp": (49, 50, 194, 23),
    "xpilot/tournament.xp": (80, 80, 2170, 9),
    "xpilot/teamball.xp": (57, 83, 716, 12),
    "xpilot/war.xp": (120, 80, 1948, 15),
    "xpilot/globe.xp": (170, 170, 4008, 11),
}
LEVELS = {  # width, height, walls, starts
    "levels/perspective_walls.tmx": (32, 32, 77, 0),
    "levels/sewers.tmx": (50, 50, 30, 0),
    "levels/island.tmx#Fringe": (58, 47, 81, 1),
    "levels/AutoLayers_2_stamps.ldtk": (17, 16, 82, 0),
    "levels/Typical_TopDown_example.ldtk": (32, 16, 200, 1),
    "levels/Typical_TopDown_example.ldtk#World_Level_1": (16, 16, 90, 0),
}
REFUSED = {"levels/island.tmx": "not clear which layer.*island.tmx#Fringe", "levels/hexagonal-mini.tmx": "'hexagonal'"}


@pytest.mark.parametrize("name", LEVELS)
def test_a_level_has_the_walls_that_its_editor_shows(name):
    grid = find_map(Path(FOLDER, name))
    assert (*grid.marks.shape[::-1], grid.walls.sum(), (grid.marks == Mark.START).sum()) == LEVELS[name]


@pytest.mark.parametrize("name", REFUSED)
def test_a_level_is_refused_with_the_cause(name):
    with pytest.raises(GridvisionError, match=REFUSED[name]):
        find_map(Path(FOLDER, name))


@pytest.mark.parametrize("name", MOVING_AI)
def test_a_moving_ai_map_has_its_size_and_open_cells(name):
    walls = parse_map(read_text(Path(FOLDER, name))).walls
    assert (*walls.shape[::-1], (~walls).sum()) == MOVING_AI[name]


@pytest.mark.parametrize("name", XPILOT)
def test_an_xpilot_map_has_its_size_blocks_and_bases(name):
    text = read_text(Path(FOLDER, name))
    marks = parse_map(text).marks
    without_whole_blocks = parse_map(text.replace("x", "b"))
    blocks = (marks != without_whole_blocks.marks).sum()
    assert (*marks.shape[::-1], blocks, (marks == Mark.START).sum()) == XPILOT[name]


@pytest.mark.parametrize("preset", ["arena", "room", "xpilot"])
@pytest.mark.parametrize("name", [*MOVING_AI, *XPILOT, *LEVELS])
def test_a_real_map_evolves_in_every_world(name, preset, tmp_path):
    settings = {"world.map": Path(FOLDER, name), "world.ticks": 50, "evolution.population": 4}
    run = scenarios.evolve(preset, tmp_path, seed=1, generations=2, settings=settings, workers=1)
    assert run.result["generation"] == 2
    assert all(score["steps"] > 0 for score in run.result["scores"].values())
