import pickle

import pytest
import tomli_w

import scenarios
from gridvision import GridvisionError
from gridvision.worlds import Arena

SQUAD = """
extends = "arena"
[world]
force = 0.2
[world.roles.snipers]
team = "animals"
count = 2
sight = 16
"""


@pytest.fixture
def squad(tmp_path):
    (tmp_path / "squad.toml").write_text(SQUAD, encoding="utf-8")
    return tmp_path / "squad.toml"


def test_a_roles_keys_default_to_the_worlds_and_the_released_keys_still_count():
    world = Arena(force=0.3, n_animals=4, avatar_health=7, roles={"avatar": {"force": 0.05}, "guard": {}})
    assert world.counts() == {"animals": 4, "avatar": 1, "guard": 1}
    assert [world.settings_of(role).force for role in world.roles] == [0.3, 0.05, 0.3]
    assert [world.settings_of(role).health for role in world.roles] == [2, 7, 2]
    assert world.role_teams() == [0, 1, 2]


def test_tables_merge_key_by_key_across_files_and_overrides(squad):
    more = squad.with_name("more.toml")
    more.write_text('extends = "squad.toml"\n[world.roles.snipers]\ncount = 3\n[world.roles.guard]', encoding="utf-8")
    scenario = scenarios.load_scenario(more, {"world.roles.snipers.health": 1, "world.force": 0.15})
    snipers = scenario.world.settings_of("snipers")
    assert (snipers.team, snipers.count, snipers.sight, snipers.health, snipers.force) == ("animals", 3, 16, 1, 0.15)
    assert scenario.world.foes_of("snipers") == ["avatar", "guard"]


def test_a_role_with_no_bodies_is_left_out_with_its_controller(squad):
    scenario = scenarios.load_scenario(squad, {"world.roles.animals.count": 0})
    assert (tuple(scenario.roles), scenario.evolving) == (("avatar", "snipers"), ("avatar",))


def test_roles_survive_being_saved_and_being_sent_to_a_worker(squad):
    scenario = scenarios.load_scenario(squad, {"world.roles.guard": {}})
    table = scenario.table()
    table["world"]["map"] = "arena"
    squad.write_text(tomli_w.dumps(table), encoding="utf-8")
    for copy in (scenarios.load_scenario(squad), pickle.loads(pickle.dumps(scenario))):
        assert copy.world == scenario.world != Arena(force=0.2, map=scenario.world.map)
        assert copy.world.roles == ("animals", "avatar", "snipers", "guard")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"world.roles.snipers.helth": 1}, "--set: world.roles.snipers.helth: is not .* Did you mean health"),
        ({"world.roles.snipers.sight": 99}, "--set: world.roles.snipers.sight: must be a whole number from 2 to 40"),
        ({"world.roles.snipers": 3}, "world.roles.snipers: must be a table"),
        ({"world.roles": [1]}, "world.roles: must hold a table for each role"),
        ({"world.roles.Big Boss.count": 1}, "'Big Boss' must be lowercase letters"),
        ({"world.roles.result.count": 1}, "the name result is taken"),
        ({"world.roles.avatar.team": "animals"}, "only the team animals is left"),
        ({f"world.roles.kind{number}.count": 1 for number in range(6)}, "there are 9, and a world has from 1 to 8"),
        ({"world.roles.snipers.start": "goal"}, "the map marks none"),
        ({"roles.snipers.health": 3}, "Did you mean world.roles.snipers.health"),
        ({"roles.biters.controller": "idle"}, r"add it with \[world.roles.biters\]"),
    ],
)
def test_a_faulty_role_is_refused_by_name(squad, settings, message):
    with pytest.raises(GridvisionError, match=message):
        scenarios.load_scenario(squad, settings)
