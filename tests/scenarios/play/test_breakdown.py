import json

import numpy as np
import pytest
from typer.testing import CliRunner

from controllers.programmed.stand_ins import STYLES
from gridvision_cli.entry import app
from scenarios import Breakdown, load_agent, rate, score, trace
from scenarios.play.lineups import matchup

SMALL = {"world.map": ["generated:rooms:20x20", "generated:pillars:16x16"], "world.ticks": 80}
GAME = {"scenario": "dungeon", "settings": SMALL, "workers": 1}


@pytest.fixture(scope="module")
def result():
    return score("explorer", against="players", episodes=30, **GAME)


@pytest.mark.parametrize("name", [*STYLES, "players", "idle"])
def test_a_stand_in_names_an_agent_that_plays_either_side(name):
    game, role = matchup(load_agent(name), name, "dungeon")
    assert (role, [each.controller for each in game.roles.values()]) == ("guards", [name, name])


def test_stand_ins_are_rated_only_when_they_are_named():
    found = rate("camper", episodes=2, workers=1)
    assert set(found.ratings) == {"scripted", "sidestep", "hunter", "veteran", "camper"}


def test_every_style_meets_the_same_levels_whatever_the_run_trained_on(result):
    levels = matchup(load_agent("explorer"), None, "dungeon", SMALL)[0].levels
    met = [[*map(levels.number, result.seeds[result.table.styles == style].tolist())] for style in STYLES]
    assert len(set(met[0])) == 6 and met == [met[0]] * 5
    kinds = [levels.of(seed).map.name.partition("#")[0] for seed in result.seeds.tolist()]
    assert result.table.kinds.tolist() == kinds


@pytest.mark.parametrize("style", STYLES)
def test_a_column_holds_games_of_that_very_style(style, result):
    match = matchup(load_agent("explorer"), style, "dungeon", SMALL)[0].match
    own = result.table.styles == style
    alone = match.fitness(match.facts(match.play(result.seeds[own], {}, {})), "guards")
    assert alone.tolist() == result.fitnesses[own].tolist()


@pytest.mark.parametrize("against", [None, "players"])
def test_a_scored_seed_traces_that_very_episode(against):
    found = score("dungeon/guards", against=against, settings=SMALL, episodes=4, workers=1)
    table = trace("dungeon/guards", found.seeds, against=against, settings=SMALL)
    distances = np.bincount(table["episode"], table["player_distance"])
    assert distances == pytest.approx(found.facts["player_distance"])


def test_more_episodes_leave_the_first_ones_as_they_were(result):
    assert score("explorer", against="players", episodes=13, **GAME).seeds.tolist() == result.seeds[:13].tolist()


def test_cells_totals_and_the_worst_cell():
    styles, kinds = np.array(["kiter", "kiter", "hider", "camper", "kiter"]), np.array([*"ababb"])
    table = Breakdown(styles, kinds, {"fitness": np.arange(5.0), "wins": np.array([1.0, 0, 1, 1, 1])})
    assert table.cell("armed") == {"episodes": 4, "fitness": 2, "wins": 0.75}
    assert table.cell(kind="a") == {"episodes": 2, "fitness": 1, "wins": 1}
    assert table.cell("hider", "b") == {"episodes": 0}
    assert table.worst == {"style": "kiter", "kind": "b", "episodes": 2, "fitness": 2.5, "wins": 0.5}
    assert str(table).splitlines()[1:3] == [
        "Level  kiter  hider  camper  armed   all",
        "a       100%   100%       .   100%  100%",
    ]


def test_the_command_prints_the_table_and_json_has_the_same():
    words = ["score", "scripted", "--in", "xpilot-chain", "--set", "world.ticks=20", "--episodes", "6"]
    text, data = (CliRunner().invoke(app, [*words, "--workers", "1", *more]).stdout for more in ([], ["--json"]))
    table = json.loads(data)["table"]
    assert [cell["episodes"] for cell in table["cells"]] == [2, 2, 2, 6]
    assert f"Worst: {table['worst']['kind']}, with fitness {table['worst']['fitness']:.1f} in 2 episodes." in text


def test_one_map_and_one_opponent_need_no_table():
    assert "table" not in score("hunter", episodes=2, workers=1).summary()
