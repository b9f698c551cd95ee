import pytest

import scenarios
from scenarios.play.lineups import lineup

ELMAN = {"roles.avatar.controller": "elman"}


def players(what):
    return {name: role.controller for name, role in lineup(what).roles.items()}


@pytest.mark.parametrize(("file", "heading"), [("arena.toml", ""), ("mine.toml", 'name = "arena"')])
def test_a_file_that_is_named_like_a_preset_does_not_get_its_champions(tmp_path, file, heading):
    for name, top in ((file, heading), ("other.toml", "")):
        text = f'extends = "{scenarios.__path__[0]}/data/presets/arena.toml"'.replace("\\", "/")
        (tmp_path / name).write_text(f'{top}\n{text}\nroles.avatar.controller = "elman"', encoding="utf-8")
    assert players(tmp_path / file) == players(tmp_path / "other.toml")
    assert "action-rules" not in players(tmp_path / file).values()


def test_a_preset_keeps_a_champion_only_where_the_controller_is_still_its_own():
    assert players(scenarios.load_scenario("arena", ELMAN)) == {"animals": "action-rules", "avatar": "scripted"}


@pytest.mark.parametrize("name", scenarios.bundled_agents())
def test_each_bundled_champion_plays_in_its_preset(name):
    preset, role = name.split("/")
    assert preset not in scenarios.presets() or lineup(preset).roles[role].genes
