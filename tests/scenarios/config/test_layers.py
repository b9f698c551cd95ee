import pytest

from gridvision import GridvisionError
from scenarios import load_scenario


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_an_override_lies_over_a_file_which_lies_over_those_it_extends(tmp_path):
    base = "extends = 'arena'\nworld = { ticks = 1, n_animals = 1, sight = 3 }"
    write(tmp_path, {"base.toml": base, "top.toml": "extends = 'base.toml'\nworld = { ticks = 2, n_animals = 2 }"})
    scenario = load_scenario(tmp_path / "top.toml", {"world.ticks": 3})
    assert (scenario.world.ticks, scenario.world.n_animals, scenario.world.sight) == (3, 2, 3)
    assert (scenario.name, scenario.description, scenario.evolution.trials) == ("top", "", 3)


def test_a_map_is_found_beside_the_file_that_names_it(tmp_path):
    files = {"shared/base.toml": "extends = 'room'\nworld.map = 'a.map'", "top.toml": "extends = 'shared/base.toml'"}
    write(tmp_path, files | {"shared/a.map": "...", "a.map": "....."})
    assert load_scenario(tmp_path / "top.toml").levels[0].map.walls.shape == (1, 3)


def test_two_maps_of_one_name_are_both_kept(tmp_path):
    write(tmp_path, {"one/a.map": "...", "two/a.map": "....."})
    scenario = load_scenario("room", {"world.map": [str(tmp_path / name / "a.map") for name in ("one", "two")]})
    assert [level.map.walls.size for level in scenario.levels] == [3, 5]


def test_a_refusal_names_the_layer_that_made_the_mistake(tmp_path):
    write(tmp_path, {"base.toml": "extends = 'arena'\nworld.ticks = 0", "top.toml": "extends = 'base.toml'"})
    with pytest.raises(GridvisionError, match=r"base\.toml: world\.ticks"):
        load_scenario(tmp_path / "top.toml")
    with pytest.raises(GridvisionError, match=r"^--set: world\.ticks"):
        load_scenario(tmp_path / "top.toml", {"world.ticks": -1})


@pytest.mark.parametrize(("last", "message"), [(0, "extends itself"), (40, "past the limit of 32 files")])
def test_files_that_extend_each_other_without_end_are_refused(tmp_path, last, message):
    links = [*range(1, last + 2), 0]
    write(tmp_path, {f"{number}.toml": f"extends = '{link}.toml'" for number, link in enumerate(links)})
    with pytest.raises(GridvisionError, match=message):
        load_scenario(tmp_path / "0.toml")


def test_another_algorithm_keeps_the_shared_settings_and_drops_the_rest():
    method = load_scenario("xpilot", {"evolution.algorithm": "tournament"}).evolution
    assert (method.population, method.selection, hasattr(method, "warm_up")) == (256, "tournament", False)


def test_another_controller_drops_the_old_ones_settings():
    role = load_scenario("room-elman", {"roles.shooter.controller": "action-rules"}).roles["shooter"]
    assert role.options == {"rules": 4, "arbitration": "one", "start": "uniform"}


def test_another_world_drops_the_old_ones_settings_and_roles():
    scenario = load_scenario("xpilot-chain", {"world.kind": "room"})
    assert (list(scenario.roles), len(scenario.levels), scenario.evolution.population) == (["shooter"], 1, 256)


def test_the_later_of_two_ways_to_end_a_run_holds():
    by_episodes = load_scenario("arena", {"evolution.episodes": 10**6})
    assert by_episodes.evolution.generations > 10**6
    assert load_scenario(by_episodes, {"evolution.generations": 5}).evolution.episodes == 0


def test_an_override_may_change_one_argument_of_an_operator():
    base = load_scenario("xpilot", {"evolution.mutation": {"name": "deap.tools:mutFlipBit", "indpb": 0.1}})
    changed = load_scenario(base, {"evolution.mutation.indpb": 0.2})
    assert changed.evolution.mutation == {"name": "deap.tools:mutFlipBit", "indpb": 0.2}


def test_files_that_extend_each_other_are_named_in_order(tmp_path):
    for name, base in ("mine", "a"), ("a", "b"), ("b", "a"):
        (tmp_path / f"{name}.toml").write_text(f'extends = "{base}.toml"', encoding="utf-8")
    with pytest.raises(GridvisionError, match=r": a\.toml extends b\.toml, which extends a\.toml\."):
        load_scenario(tmp_path / "mine.toml")
