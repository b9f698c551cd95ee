"""Whatever a public function is given, it works or raises our own error."""

import inspect
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pytest

import scenarios
import scenarios.envs
import viewer
from gridvision import Controller, Genome, GridvisionError
from gridvision_cli.options import overrides
from scenarios import load_agent, load_scenario
from scenarios.config.arguments import checked
from tests.tiny_runs import tiny_run

PUBLIC = [getattr(package, name) for package in (scenarios, scenarios.envs, viewer) for name in package.__all__]
FUNCTIONS = [each for each in PUBLIC if inspect.isfunction(each) and inspect.signature(each).parameters]


@checked
def echo(count: int = 0, size: tuple[int, int] = (1, 1), names: Sequence[str | Path] = (), flag: bool = False):
    return count, size, names, flag


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.mark.parametrize("function", [*FUNCTIONS, scenarios.Run, scenarios.Study], ids=lambda each: each.__name__)
def test_every_argument_of_the_wrong_type_is_refused_by_name(function):
    """A new public function passes this once it is decorated with `checked`."""
    parameters = inspect.signature(function).parameters
    for name in (name for name, each in parameters.items() if each.annotation is not object):
        with pytest.raises(GridvisionError, match=f"^{name}: must be .*, but is Ellipsis"):
            function(...) if parameters[name].kind == inspect.Parameter.VAR_POSITIONAL else function(**{name: ...})


def test_the_refusal_says_what_would_do():
    with pytest.raises(
        GridvisionError,
        match="agent: must be an Agent, a Controller, a Design or a path, but is <built-in function print>",
    ):
        scenarios.score(print)


def test_what_plainly_stands_for_the_right_type_is_converted(home):
    assert repr(echo(np.int64(2), "320 x 200", ("a", "~/b"), np.True_)) == repr(
        (2, (320, 200), ["a", home / "b"], True)
    )
    assert echo("3", np.array([4.0, 5.0]), flag=None) == (3, (4, 5), (), False)


@pytest.mark.parametrize(
    "given",
    [{"count": "2.5"}, {"count": None}, {"size": (1, 2, 3)}, {"size": "big"}, {"names": "a"}],
    ids=str,
)
def test_what_does_not_is_refused(given):
    with pytest.raises(GridvisionError, match=f"^{next(iter(given))}: must be"):
        echo(**given)


def test_a_fraction_is_no_generation_and_no_tick(tmp_path):
    with pytest.raises(GridvisionError, match=r"has generations 0 to 1, not 0\.5"):
        tiny_run(tmp_path, generations=1).champion(generation=0.5)
    with pytest.raises(GridvisionError, match="tick: must be a whole number of 0 or more"):
        viewer.watch("xpilot", tmp_path / "ship.png", tick=0.5)


def test_a_tilde_is_the_home_folder_in_arguments_and_in_settings(home):
    run = tiny_run("~/run", generations=0)
    run.champion().save(Path("~/ship.json"))
    (home / "base.toml").write_text('extends = "xpilot"\nworld.map = "~/run/maps/xpilot.txt"', encoding="utf-8")
    mine = load_scenario({"extends": "~/base.toml", "roles.ship.agent": "~/ship.json"})
    viewer.watch(mine, "~/ship.png", size="320x200")
    assert scenarios.Run("~/run").path == run.path == home / "run"
    assert {path.name for path in home.iterdir()} >= {"run", "ship.json", "base.toml", "ship.png"}
    assert list(home.parent.iterdir()) == [home]


def test_a_run_stands_for_its_folder(tmp_path):
    run = tiny_run(tmp_path, generations=0)
    assert np.array_equal(load_agent(run).genes, run.champion().genes)


def test_numpys_numbers_are_numbers_in_settings():
    selection = {"name": "deap.tools:selTournament", "tournsize": np.int64(2)}
    scenario = load_scenario("xpilot", {"evolution.selection": selection, "world.map": np.array(["room", "pillars"])})
    assert type(scenario.evolution.selection["tournsize"]) is int
    assert len(scenario.levels) == 2
    assert Controller(print, Genome("bits", np.int64(3)), memory=np.int32(2)).genome.size == 3


@pytest.mark.parametrize("name", ["2024", "1.10", "true", "[draft]"])
def test_a_name_on_the_command_line_is_text(name):
    assert load_scenario("room", overrides([f"name={name}"])).name == name


def test_a_whole_number_will_do_for_text(home):
    Path("7").write_text("....\n....\n", encoding="utf-8")
    scenario = load_scenario("room", {"name": 2024, "world.map": 7})
    assert (scenario.name, scenario.levels[0].map.marks.shape) == ("2024", (2, 4))
    with pytest.raises(GridvisionError, match=r"name: must be text, but is the number 1\.1\. Put it in quotes"):
        load_scenario("room", {"name": 1.10})


def test_objects_stand_for_their_names_in_a_dictionary():
    avatar = load_agent("arena/avatar")
    scenario = load_scenario({"extends": load_scenario("arena"), "roles.avatar.agent": avatar})
    assert scenario.roles["avatar"].genes == tuple(avatar.genes)


@pytest.mark.parametrize(
    "table", [{"extends": 3}, {"extends": "arena", 3: 4}, {"extends": "room", "roles.shooter.agent": 3}]
)
def test_a_dictionary_with_the_wrong_types_is_refused(table):
    with pytest.raises(GridvisionError, match="3"):
        load_scenario(table)
