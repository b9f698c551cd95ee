import json

import numpy as np
import pytest

from gridvision import GridvisionError
from scenarios import Agent, load_agent, load_scenario, score
from tests.staging import random_genes


def random_agent(preset, role, settings=None):
    scenario = load_scenario(preset, {"world.ticks": 60} | (settings or {}))
    return Agent.of(scenario, role, random_genes(scenario.controllers[role], np.random.default_rng(0)), generation=7)


@pytest.fixture
def file(tmp_path):
    random_agent("arena", "avatar").save(tmp_path / "agent.json")
    return tmp_path / "agent.json"


@pytest.mark.parametrize(
    ("preset", "role"),
    [("arena", "avatar"), ("room", "shooter"), ("room-elman-uniform", "shooter"), ("xpilot", "ship")],
)
def test_a_saved_agent_comes_back_exactly(tmp_path, preset, role):
    agent = random_agent(preset, role)
    agent.save(tmp_path / "agent.json")
    loaded = load_agent(tmp_path / "agent.json")
    assert (loaded.role, loaded.generation, loaded.scenario.table()) == (role, 7, agent.scenario.table())
    assert loaded.genes.tobytes() == agent.genes.tobytes()


def test_an_agent_file_carries_its_map(tmp_path):
    (tmp_path / "hall.map").write_text(".......\n" * 30, encoding="utf-8")
    agent = random_agent("xpilot", "ship", {"world.map": tmp_path / "hall.map"})
    agent.save(tmp_path / "agent.json")
    (tmp_path / "hall.map").unlink()
    assert score(tmp_path / "agent.json", episodes=8).summary() == score(agent, episodes=8).summary()


def test_a_role_and_a_controller_are_enough_for_an_agent_file(tmp_path):
    (tmp_path / "agent.json").write_text('{"role": "Shooter", "controller": "scripted"}', encoding="utf-8")
    assert load_agent(tmp_path / "agent.json").scenario.world.kind == "room"


def test_an_agent_saved_by_another_editor_is_the_same(file):
    before = load_agent(file).genes
    file.write_text(file.read_text(encoding="utf-8"), encoding="utf-16", newline="\r\n")
    assert np.array_equal(load_agent(file).genes, before)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"genes": [0] * 179}, "genes: there are 179 genes, but the controller takes 180 integers from -3 to 3"),
        ({"genes": [0] * 179 + [4]}, "genes: gene 179 is 4, but the genes must be whole numbers from -3 to 3"),
        ({"genes": [0.5] * 180}, "genes: gene 0 is 0.5"),
        ({"genes": [float("nan")] * 180}, "genes: "),
        ({"genes": [10**400] * 180}, "genes: "),
        ({"genes": "many"}, "genes: must be a list of numbers"),
        ({"genes": []}, "genes: there are none"),
        ({"format": 2}, "is in format 2, and this release reads up to format 1"),
        ({"role": "avatr"}, "role: 'avatr' is not a role in this world. Did you mean avatar"),
        ({"controller": "cyclic", "options": {}}, "genes: there are 180 genes, but the controller takes 455 reals"),
        ({"gens": []}, "gens: is not a setting here. Did you mean genes"),
    ],
)
def test_a_bad_agent_file_is_refused_by_name(file, change, message):
    file.write_text(json.dumps(json.loads(file.read_bytes()) | change), encoding="utf-8")
    with pytest.raises(GridvisionError, match=f"agent.json: {message}"):
        load_agent(file)


def test_an_agent_in_a_scenario_plays_its_role_and_does_not_evolve(file):
    scenario = load_scenario("arena", {"roles.avatar.agent": str(file)})
    assert scenario.evolving == ("animals",)
    assert np.array_equal(scenario.roles["avatar"].genes, load_agent(file).genes)


def test_a_misspelt_bundled_agent_gets_a_suggestion():
    with pytest.raises(GridvisionError, match="Did you mean arena/avatar"):
        load_agent("arena/avatr")


SIDESTEPPER = 'role = "avatar"\ncontroller = "scripted"\nsidestep = true\n'


def test_a_controllers_settings_may_stand_beside_it(tmp_path):
    (path := tmp_path / "mine.toml").write_text(SIDESTEPPER, encoding="utf-8")
    assert load_agent(path).scenario.roles["avatar"].options["sidestep"] is True


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("sidstep = true", "mine.toml: sidstep: is not a setting here. Did you mean sidestep"),
        ("generaton = 3", "mine.toml: generaton: is not a setting here. Did you mean generation"),
        ("options.sidestep = false", "mine.toml: sidestep: is also under options"),
    ],
)
def test_a_stray_key_beside_the_controller_is_refused(more, message, tmp_path):
    (path := tmp_path / "mine.toml").write_text(SIDESTEPPER + more, encoding="utf-8")
    with pytest.raises(GridvisionError, match=message):
        load_agent(path)
