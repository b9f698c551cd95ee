"""Level files in scenarios, runs and commands."""

import pytest

import scenarios
from gridvision import GridvisionError
from tests.levels import BARE, TEXT, WITH_ZONES, WITHOUT_ZONES, save
from tests.tiny_runs import outcome, tiny_run
from viewer.figures.trails import trail_figure

SAVED = WITH_ZONES | WITHOUT_ZONES


@pytest.mark.parametrize("preset", ["arena", "room", "xpilot"])
@pytest.mark.parametrize(
    ("text", "names"),
    [(TEXT, ["infinite-zlib.tmx", "flat-csv.tmj", "project.ldtk"]), (BARE, ["grey.png", "tiled.csv"])],
    ids=["zones", "bare"],
)
def test_a_level_gives_the_run_that_its_text_gives(preset, text, names, tmp_path):
    def run(name, content):
        level = save(tmp_path / f"level.{name.partition('.')[2]}", content)
        done = tiny_run(tmp_path / f"run-{name}", preset, {"world.map": level}, generations=1)
        level.unlink()
        assert (done.path / "maps" / "level.txt").read_text(encoding="utf-8") == text
        return outcome(done)

    expected = run("level.txt", text)
    assert all(run(name, SAVED[name]) == expected for name in names)


def test_a_scenario_names_parts_of_a_level_beside_it(tmp_path):
    save(tmp_path / "my.ldtk", SAVED["project.ldtk"])
    save(tmp_path / "my.tmj", SAVED["flat-csv.tmj"])
    file = save(tmp_path / "my.toml", 'extends = "room"\nworld.map = ["my.ldtk#Hall", "my.tmj#Stone"]')
    assert [level.map.text for level in scenarios.load_scenario(file).levels] == [TEXT, TEXT]
    with pytest.raises(GridvisionError, match=r"world.map: .*my.ldtk: has no level 'Attic'"):
        scenarios.load_scenario(file, {"world.map": tmp_path / "my.ldtk#Attic"})


@pytest.mark.parametrize("name", ["level.tmj", "level.json", "level"])
def test_check_says_what_was_taken(name, tmp_path):
    said = scenarios.check(save(tmp_path / name, SAVED["flat-csv.tmj"]))
    assert "walls: the layer 'Stone' (39 tiles), the only one that is not full\nS: 'Player'\nE: 'enemy_spawn'" in said
    assert said.endswith(TEXT.strip())


def test_check_lists_what_was_left_out(tmp_path):
    report = scenarios.check(save(tmp_path / "level.tmj", SAVED["flat-csv.tmj"]))
    assert "left out, and treated as open floor: 'Chest'\n" in report


def test_check_says_how_to_bring_a_level_from_godot(tmp_path):
    with pytest.raises(GridvisionError, match=r"a Godot file.*as CSV.*The supported map formats"):
        scenarios.check(save(tmp_path / "level.tscn", "[gd_scene load_steps=2 format=3]\n"))


def test_trail_draws_a_levels_walls_and_zones(tmp_path):
    level = f"{save(tmp_path / 'my.ldtk', SAVED['project.ldtk'])}#Hall"
    walls, *zones = (image.get_array() for image in trail_figure(level).axes[0].images)
    assert [walls.sum(), *(zone.count() for zone in zones)] == [*map(TEXT.count, "#SEG")]
    with pytest.raises(GridvisionError, match="a map has no settings"):
        trail_figure(level, settings={"world.ticks": 5})
