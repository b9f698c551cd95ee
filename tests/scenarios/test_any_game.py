"""A world's file needs no scenario, its programmed players are agents, and `check` plays them in it."""

import logging
import warnings
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import scenarios
import viewer
from gridvision import GridvisionError
from gridvision_cli.entry import app
from scenarios.config.defaults import default_evolution
from scenarios.play.lineups import matchup
from tests.worlds import LAMPS, PLAIN, line_of

SMALL = {"evolution.population": 4, "evolution.generations": 1, "evolution.trials": 1}
SECOND = "\n\nclass Dim(Lamps):\n    ticks: int = 3\n"


@pytest.fixture(autouse=True)
def lamps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    write(LAMPS)


def write(text, name="lamps.py"):
    Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize("given", ["lamps.py", "lamps.py:Lamps", {"world.kind": "lamps.py:Lamps"}])
def test_every_role_evolves_under_the_defaults(given):
    scenario = scenarios.load_scenario(given, {"evolution.population": 6})
    assert scenario.evolving == ("keeper", "moths")
    assert {role.controller for role in scenario.roles.values()} == {"network"}
    assert scenario.table()["evolution"].items() >= (default_evolution(scenario.world) | {"population": 6}).items()


@pytest.mark.parametrize(
    ("said", "evolving"),
    [
        ({"roles.keeper.controller": "network"}, ("keeper",)),
        ({"roles.keeper.sidestep": True}, ()),
        ({"evolution.algorithm": "tournament"}, ()),
        ({"evolution.crossover": "uniform"}, ()),
    ],
)
def test_a_scenario_that_names_a_player_or_an_algorithm_takes_no_defaults(said, evolving):
    scenario = scenarios.load_scenario({"world.kind": "lamps.py:Lamps", **said})
    assert (scenario.evolving, scenario.evolution.algorithm) == (evolving, "tournament")


@pytest.mark.parametrize(
    ("said", "evolving", "algorithm"),
    [
        ({"evolution.step": 0.1}, ("keeper", "moths"), "es"),
        ({"roles.moths.agent": "lamps.py:still"}, ("keeper",), "es"),
        ({"evolution.algorithm": "queue"}, ("keeper", "moths"), "queue"),
        ({"roles.moths.controller": "action-rules"}, ("keeper", "moths"), "tournament"),
    ],
)
def test_a_worlds_file_keeps_the_defaults_that_still_fit(said, evolving, algorithm):
    scenario = scenarios.load_scenario("lamps.py", said)
    assert (scenario.evolving, scenario.evolution.algorithm) == (evolving, algorithm)


def test_a_file_must_have_one_world_or_name_one():
    write(LAMPS + SECOND, "two.py")
    write("import gridvision\n", "none.py")
    for name, words in {"two.py": "two.py:Lamps or two.py:Dim", "none.py": "no world", "gone.py": "no such"}.items():
        with pytest.raises(GridvisionError, match=words):
            scenarios.load_scenario(name)
    assert scenarios.load_scenario("two.py:Dim").world.ticks == 3
    with pytest.raises(GridvisionError, match="Name one with --in"):
        scenarios.score("two.py:still")
    assert scenarios.score("two.py:still", scenario="two.py:Dim", episodes=1).summary()["ticks"] == 3


def test_the_command_warns_of_plain_python_and_ends_with_a_verdict(caplog):
    flags = [word for key, value in SMALL.items() for word in ("--set", f"{key}={value}")]
    result = CliRunner().invoke(app, ["evolve", "lamps.py", "--out", "run", "--workers", "1", *flags])
    assert f"line {line_of(LAMPS, 'def advance')}: advance is plain Python" in caplog.text
    assert "champion@0 on fresh seeds: " in result.stderr
    assert result.stdout.splitlines()[-1].count("generation 0's") == 2


@pytest.mark.parametrize(
    ("name", "role", "fitness"), [("lighter", "keeper", 6), ("still/Moths", "moths", 0), ("still_moths", "moths", 0)]
)
def test_a_programmed_player_plays_in_its_files_world(name, role, fitness):
    score = scenarios.score(f"lamps.py:{name}", episodes=2, workers=1)
    assert (score.role, score.fitness) == (role, fitness)


def test_a_player_that_names_no_role_is_told_how_to(caplog):
    caplog.set_level(logging.INFO)
    matchup(scenarios.load_agent("lamps.py:still"))
    assert "plays keeper. To choose a role, add it: lamps.py:still/moths" in caplog.text


def test_a_programmed_player_is_an_opponent_and_is_rated_and_watched():
    assert scenarios.score("lamps.py:still_moths", against="lamps.py:lighter", episodes=1).fitness == -6
    assert "lamps.py:still" in scenarios.rate("lamps.py:still", episodes=2, workers=1).ratings
    assert viewer.watch("lamps.py:lighter", "lit.png", tick=6).results["keeper"]["fitness"] == 6


def test_a_player_from_another_file_plays_where_it_is_told_to():
    write("import gridvision\n\ndef act(p, m, view, action):\n    action.light = 0.5\n\n"
          "hand = gridvision.Controller(act)\n", "hand.py")  # fmt: skip
    write('role = "keeper"\ncontroller = "hand.py:hand"\n', "hand.toml")
    for name in ("hand.py:hand", "hand.toml"):
        assert scenarios.score(name, scenario="lamps.py", episodes=1).fitness == 3
    assert "as keeper in the lamps world" in scenarios.check("hand.py", scenario="lamps.py")


def test_a_controller_may_be_given_as_an_object():
    write(LAMPS, "lamps_as_a_module.py")
    module = __import__("lamps_as_a_module")
    agent = scenarios.Agent.of(scenarios.load_scenario(module.Lamps), "keeper", module.lighter)
    agent.save("lighter.json")
    for player in (module.lighter, agent, scenarios.Agent.of(agent.scenario, "keeper"), "lighter.json"):
        assert scenarios.score(player, against=module.still, episodes=1).fitness == 6
    assert "as keeper in the lamps world" in scenarios.check(module.lighter)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("", "Name a player in it: lamps.py:lighter or"),
        (":Lamps", "is not an agent"),
        (":ligther", "Did you mean lighter"),
        (":still/moth", "Did you mean moths"),
        (":unborn", "Evolve it"),
    ],
)
def test_what_is_no_player_is_refused(name, words):
    write(LAMPS + 'unborn = gv.Controller(rest, gv.Genome("reals", 2))\n')
    with pytest.raises(GridvisionError, match=words):
        scenarios.load_agent(f"lamps.py{name}")


@pytest.mark.parametrize(
    "line", ['extends = "new.py"', 'extends = "xpilot"\nroles.ship.agent = "new.py"', 'roles.ship.agent = "new.py:x"']
)
def test_looking_at_a_scenario_does_not_run_the_python_that_it_names(line):
    write(f"open('ran', 'w').close()  # {Path.cwd()}\n", "new.py")
    write(line if "extends" in line else f'extends = "xpilot"\n{line}', "looked-at.toml")
    with pytest.raises(GridvisionError, match=r"has not been run here before|Name a part of it"):
        CliRunner().invoke(app, ["check", "looked-at.toml"], catch_exceptions=False)
    assert not Path("ran").exists()


def test_check_describes_senses_and_actions_and_plays_controllers_in_their_own_world():
    text = scenarios.check("lamps.py")
    assert "senses: warmth, age\nactions: light, hum\n" in text
    assert "it senses only age; its only actions are forward, hum" in text
    assert "as keeper in the lamps world: no genes" in text and "arena" not in text
    assert "Note: it cannot play moths in the lamps world" in text and "never seen" not in text
    with pytest.raises(GridvisionError, match="no such sense"):
        scenarios.check("lamps.py:lighter/moths")


WARMTH, LOOKS, LIGHT = "warmth = world.actions[0].light", "keeper.looks = LAMP", "action.light = 5.0"
# What is replaced, by what, and what is said of that line.
MISTAKES = {
    "sense not finite": (WARMTH, "warmth = math.inf", "a sense is not a finite number"),
    "sense in the world": (WARMTH, "warmht = 1.0", r"Did you mean world.senses\[number\].warmth"),
    "action in the world": (WARMTH, "warmth = world.actions[0].lihgt", r"Did you mean action.light"),
    "looks": (LOOKS, "keeper.looks = 2", "looks must be 0, or one of the world's own kinds"),
    "action in a controller": (LIGHT, "action.lihgt = 1.0", "no field 'lihgt'.*light and hum"),
    "place of a sense": ("gv.own_sense(view, 1)", "gv.own_sense(view, 2)", "there is no such sense"),
    "place of an action": (LIGHT, "gv.set_action(view, action, 9, 1.0)", "there is no such action"),
}
DECLARED = {
    "sense in a spec": ('senses=("age",)', 'senses=("aeg",)', "aeg is not among the world's senses.*age"),
    "action in a spec": ('"forward", "hum")', '"forward", "humm")', "Did you mean hum"),
    "no comma": ('senses=("age",)', 'senses=("age")', "tuples of distinct names"),
    "taken": ('actions = ("light", "hum")', 'actions = ("light", "shoot")', "the name shoot is taken"),
    "misspelt": ('senses = ("warmth"', 'sense = ("warmth"', "Did you mean senses"),
}
COMPILED = ("sense not finite", "sense in the world", "action in a controller", "place of an action")


@pytest.mark.parametrize(
    ("mistake", "compiled"), [*((name, False) for name in MISTAKES | DECLARED), *((name, True) for name in COMPILED)]
)
def test_a_mistake_gets_one_message_with_its_line(mistake, compiled):
    old, new, words = (MISTAKES | DECLARED)[mistake]
    marked = "# plain\ndef light" if "action" in mistake else "# plain\ndef advance"
    text = LAMPS.replace(marked, marked.replace("# plain", "@gv.compiled")) if compiled else LAMPS
    if compiled and "sense" in mistake:
        text = text.replace("# plain\ndef reset", "@gv.compiled\ndef reset")
    write(text.replace(old, new))
    with pytest.raises(GridvisionError, match=f"lamps.py, line {line_of(LAMPS, old)}: .*{words}"):
        scenarios.score("lamps.py:lighter", episodes=1, workers=1)


@pytest.mark.parametrize("name", ["senses", "actions", "inspected"])
@pytest.mark.parametrize("form", ["{}: int = 0", "def {}(self): return 0", "{} = property(lambda self: 0)"])
def test_a_setting_or_a_method_may_have_the_name_of_a_declaration(name, form):
    write(PLAIN.replace("greedy: bool = True", f"greedy: bool = True\n    {form.format(name)}"), "coins.py")
    with warnings.catch_warnings(action="error"):
        world = scenarios.load_scenario("coins.py").world
    own = getattr(world, name)
    assert (own() if callable(own) else own) == 0
    assert world.is_inspected and world.spec_of("red").senses == world.spec_of("red").own_actions == ()


MEDKITS = Path(__file__).parents[2] / "examples" / "medkits.py"
FIGHT = {
    "world.n_animals": 2,
    "world.ticks": 150,
    "roles.animals.controller": "scripted",
    "roles.avatar.controller": "scripted",
}


def test_the_arena_with_medkits_is_short_and_scores_by_the_health_that_is_left():
    assert len(MEDKITS.read_text(encoding="utf-8").splitlines()) < 30
    write(
        MEDKITS.read_text(encoding="utf-8")
        .replace('"medkit": 8', '"medkit": 40')
        .replace("health += 1", "health += 3"),
        "medkits.py",
    )
    scenario, overhealed = scenarios.load_scenario("medkits.py", FIGHT), False
    for seed in range(20):
        game = scenario.start(seed)
        while not game.over:
            game.step()
        health, facts = game.state.bodies["health"], game.facts
        found = {role: scenario.match.headlines(facts, role) for role in scenario.roles}
        overhealed |= health[-1] > 10 and facts["animals_damage"][0] > 0
        assert found["avatar"]["damage_taken"] == pytest.approx(1 - min(health[-1], 10) / 10, abs=0.31)
        assert (found["animals"]["damage_taken"] == 1) == (not health[:-1].any())
        assert found["avatar"]["win_rate"] + found["animals"]["win_rate"] == 1
        assert all(0 <= scenario.match.fitness(facts, role) <= 110 for role in scenario.roles)
        assert found["avatar"]["medkits"] == facts["avatar_medkits"]
    assert overhealed


def test_plain_functions_may_call_the_arenas_own():
    write(MEDKITS.read_text(encoding="utf-8").replace("@gv.compiled", "").replace('"medkit": 8', '"medkit": 0'), "m.py")
    games = [scenarios.load_scenario(name, FIGHT).start(1) for name in ("m.py", "arena")]
    for game in games * 40:
        game.step()
    assert all(np.array_equal(*(game.state.bodies[field] for game in games)) for field in ("x", "y", "health"))
