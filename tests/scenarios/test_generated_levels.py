"""Generated levels, ours and a user's own, in runs, studies, scores and environments."""

import gc
import pickle
import subprocess
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from gymnasium.vector import SyncVectorEnv
from typer.testing import CliRunner

import scenarios
from evolution.algorithms import ALGORITHMS
from evolution.search import Search
from gridvision import GridvisionError
from gridvision.engine import levels, match
from gridvision.engine.game import Game
from gridvision.engine.level import Level
from gridvision_cli.entry import app
from scenarios.envs import gym_env, parallel_env, pool, vector_env
from scenarios.play.lineups import lineup
from scenarios.runs import evolving, search_loop
from tests.manual import ROOT
from tests.own_code import controller, move_to_another_machine, write
from tests.tiny_runs import TINY, outcome, tiny_run

LEVELS = """import numpy as np
import gridvision

def walls(seed):
    cells = np.zeros((12, 14), bool)
    cells[2 + seed % 7, 1 + seed // 7 % 11] = True
    return cells

def rows(seed):
    return ["".join(".#"[int(wall)] for wall in row) for row in walls(seed)]

def text(seed):
    return "\\n".join(rows(seed))

def whole(seed):
    return gridvision.Map("mine", walls(seed).astype(int))
"""
MIXED = {"world.map": ["generated:pillars:16x16", "levels.py:walls", "room", "generated:caves:20x16#17"]}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"levels.py": LEVELS})


def levels_of(name, preset="arena"):
    return scenarios.load_scenario(preset, {"world.map": name}).levels


def alive(kind):
    gc.collect()
    return sum(issubclass(type(each), kind) for each in gc.get_objects())


@pytest.mark.parametrize("function", ["walls", "rows", "text", "whole"])
def test_a_generator_may_return_a_level_in_any_form(function):
    grid = levels_of(f"levels.py:{function}").of(23).map
    assert (grid.name, np.argwhere(grid.walls).tolist()) == (f"levels.py:{function}#23", [[4, 4]])


@pytest.mark.parametrize("name", ["generated:rooms", "levels.py:walls"])
def test_a_seed_in_the_name_fixes_one_level(name):
    fixed = levels_of(f"{name}#17")
    assert fixed.of(0) is fixed.of(5) and fixed.of(0).map.digest == levels_of(name).of(17).map.digest


@pytest.mark.parametrize(
    ("made", "line", "words"),
    [
        ("['..#..'] * 4 + ['###..']", 2, "is not connected. Its open cells make 2 regions, the smallest at x = 0"),
        ("['..###'] + ['#####'] * 4", 2, "7 bodies need a cell each"),
        ("np.ones((5, 5))", 2, "has no open cell"),
        ("np.zeros((5, 6))", 2, "is 6 × 5 cells, but the level with seed 0 is 5 × 5"),
        ("np.zeros((5, 3000))", 2, "over the limit"),
        ("np.zeros(5)", 2, "is an array of shape (5,). Return a map's text"),
        ("np.full((5, 5), 0.5)", 2, "Return a map's text"),
        ("[[0, 0], [0]]", 2, "Return a map's text"),
        ("None", 2, "is None. Return"),
        ("'..?..'", 2, "'?' is not a cell"),
        ("1 / 0", 4, "ZeroDivisionError"),
    ],
)
def test_a_bad_level_gets_one_message_with_its_seed_and_the_users_line(made, line, words):
    write(
        {"bad.py": f"import numpy as np\ndef make(seed):\n    if not seed: return np.zeros((5, 5))\n    return {made}"}
    )
    with pytest.raises(GridvisionError) as caught:
        levels_of("bad.py:make").of(41)
    assert all(part in str(caught.value) for part in (f"bad.py, line {line}:", "level with seed 41", words))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("odd.py:drifting", "line 3: the level with seed 0: is different each time"),
        ("odd.py:calls", "must be a function that takes a seed"),
        ("odd.py:missing", "defines no 'missing'"),
        ("odd.py:drifting#x", "seed is from 0 to"),
        ("odd.py", "Name its generator, as file.py:function"),
        (partial(np.zeros, dtype=bool), "is given only a seed|Put it in a .py file"),
    ],
)
def test_what_is_no_generator_is_refused(name, words):
    write({"odd.py": "\ncalls = iter(range(5, 99))\ndef drifting(seed): return ['.' * next(calls)] * 9"})
    with pytest.raises(GridvisionError, match=words):
        levels_of(name)


def test_a_generator_may_be_given_as_an_object(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("levels.py").rename("levels_as_objects.py")
    walls = __import__("levels_as_objects").walls
    for given in (walls, ["room", walls]):
        assert np.argwhere(list(levels_of(given))[-1].map.walls).tolist() == [[2, 1]]


def test_a_run_carries_its_generator_which_must_be_trusted_elsewhere(tmp_path, monkeypatch):
    run = tiny_run("run", settings={"world.map": "levels.py:walls"}, generations=0)
    Path("levels.py").unlink()
    move_to_another_machine(monkeypatch, tmp_path / "other")
    with pytest.raises(GridvisionError, match="has not been run here before"):
        scenarios.score(run.path / "ship.json", episodes=2)
    scenarios.trust(run.path / "ship.json")
    assert len(scenarios.score(run.path / "ship.json", episodes=2, workers=1).seeds) == 2


def test_a_run_that_a_generator_stopped_resumes_once_it_is_fixed():
    write({"levels.py": LEVELS.replace("    return cells", "    return cells if seed == 0 else None")})
    with pytest.raises(GridvisionError, match="is None"):
        tiny_run("run", settings={"world.map": "levels.py:walls"})
    write({"levels.py": LEVELS.replace("(12, 14)", "(13, 14)")})
    assert scenarios.resume("run", workers=1).generation == 3


@pytest.mark.parametrize("game", ["arena", "room", "xpilot", ROOT / "examples" / "forage.toml"])
def test_any_world_plays_on_them(game):
    scenario = lineup(game, {"world.map": ["generated:rooms", "generated:caves", "levels.py:walls"], "world.ticks": 5})
    played = scenario.match.facts(scenario.match.play(np.arange(12, dtype=np.uint64), {}, {}))
    assert (played["ticks"] >= 5).all()


def test_a_failure_in_a_game_names_its_level():
    write({"mine.py": controller("1 / 0")})
    settings = {"world.map": "generated:rooms:16x16", "roles.ship.controller": "mine.py:mine"}
    with pytest.raises(GridvisionError, match=r"(?s)mine.py, line 4.*The level was generated:rooms:16x16#77\."):
        scenarios.evaluate(scenarios.load_scenario("xpilot", settings), [[0, 0]], [77], workers=1)


@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name != "ecology"])  # which has one level
def test_a_generation_shares_one_pool_of_levels_on_which_no_score_is_taken(algorithm, monkeypatch):
    pools, make_job = defaultdict(set), search_loop._job

    def noting(game, batch, seed):
        job = make_job(game, batch, seed)
        pools[batch.generation] |= {tuple(row) for row in job.seeds.reshape(batch.seeds.shape) % levels.LEVEL_SEEDS}
        return job

    monkeypatch.setattr(search_loop, "_job", noting)
    settings = {"world.map": "levels.py:walls", "evolution.algorithm": algorithm, "evolution.trials": 2}
    tiny_run("run", "arena-steering", settings | {"world.ticks": 4, "evolution.rivalry": 0}, generations=2)
    met = [{seed for row in pool for seed in row} for pool in pools.values()]
    assert len(met) >= 3 and all(len(each) == 2 for each in met) and len(set().union(*met)) == 2 * len(met)
    assert min(map(min, met)) >= levels.FIRST_FOR_TRAINING


def test_a_run_is_the_same_on_one_thread_on_two_and_after_a_kill(monkeypatch):
    alone, tell, told = outcome(tiny_run("alone", settings=MIXED)), Search.tell, []
    assert outcome(tiny_run("threads", settings=MIXED, workers=2)) == alone

    def dying(*arguments):
        if len(told) == 5:
            raise SystemExit
        told.append(arguments)
        return tell(*arguments)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(evolving, "SAVE_EVERY", -1)
        patch.setattr(Search, "tell", dying)
        tiny_run("killed", settings=MIXED)
    assert outcome(scenarios.resume("killed", workers=1)) == alone


def test_a_study_sweeps_generators():
    maps = ["generated:pillars:16x16", "generated:pillars:16x16#2", "levels.py:walls"]
    write({"study.toml": f'scenario = "xpilot"\nreplicates = 1\n[sweep]\n"world.map" = {maps}'})
    study = scenarios.study("study.toml", "study", settings=TINY | {"evolution.generations": 1}, workers=1)
    assert [each.run.scenario.world.map for each in study.replicates()] == [*maps[:2], "code/levels.py:walls"]


def test_an_export_is_tested_on_decisions_from_generated_levels():
    run = tiny_run("run", "arena-solo", MIXED, generations=0)
    scenarios.export(run.champion(), to="python", out="export", steps=40)
    (selftest,) = Path("export").glob("*selftest*.py")
    done = subprocess.run([sys.executable, selftest.name], cwd="export", capture_output=True, text=True, check=True)
    assert "ok: 40 steps" in done.stdout


def test_a_match_keeps_only_its_latest_levels_and_games(monkeypatch):
    for module in (levels, match):
        monkeypatch.setattr(module, "KEPT", 4)
    game, counts = lineup("xpilot", {"world.map": "levels.py:walls", "world.ticks": 2}).match, []
    for first in (0, 10):
        game.play(np.arange(first, first + 10, dtype=np.uint64), {}, {})
        counts.append((alive(Level), alive(Game)))
    assert counts[0] == counts[1]


def test_the_vector_environment_follows_levels_as_single_ones_do_in_flat_memory(monkeypatch):
    monkeypatch.setattr(levels, "KEPT", 2)
    monkeypatch.setattr(pool, "SHORTEST_SHARE", 1e-9)  # so that every thread has a share
    options = {"settings": MIXED | {"world.ticks": 2}, "render_mode": "rgb_array"}
    ours, theirs = (
        vector_env("xpilot", 3, workers=2, **options),
        SyncVectorEnv([partial(gym_env, "xpilot", **options)] * 3),
    )
    assert np.array_equal(ours.reset(seed=4)[0], theirs.reset(seed=4)[0])
    before = alive(Game)
    for step, actions in enumerate(np.random.default_rng(0).uniform(-1, 1, (150, 3, 4))):
        assert all(map(np.array_equal, ours.step(actions)[:4], theirs.step(actions)[:4]))
        ours = pickle.loads(pickle.dumps(ours)) if step == 7 else ours
    assert np.array_equal(ours.render(), theirs.render())
    assert alive(Game) - before <= 2 * (4 + 3) + 3 * (4 + 1)  # each thread's, and each single environment's


def test_a_vector_environment_has_the_fresh_starts_of_a_hunt():
    options = {"role": "player", "against": "idle", "settings": {"world.map": "arena"}}
    seeds = [1, levels.FIRST_FOR_TRAINING + 1]
    alone = [gym_env("dungeon", **options).reset(seed=seed)[0] for seed in seeds]
    assert np.array_equal(vector_env("dungeon", 2, workers=1, **options).reset(seed=seeds)[0], alone)


def test_the_parallel_environment_plays_the_level_of_its_seed():
    env = parallel_env("arena", settings=MIXED)
    for seed in (5, 8, 9, 2, 5):
        env.reset(seed=seed)
        expected = lineup("arena", MIXED).start(seed).state.bodies
        assert env.state()[1:3].tolist() == [expected["x"][0], expected["y"][0]]


@pytest.mark.parametrize("name", ["generated:caves", "generated:caves:20x30#3", "levels.py:rows#3"])
def test_check_and_trail_take_a_level(name):
    assert "suits: arena, room, xpilot" in CliRunner().invoke(app, ["check", name]).stdout
    assert CliRunner().invoke(app, ["trail", name, "--out", "level.svg"]).exit_code == 0
    assert f"{name}#0"[: len(name) + 2 * ("#" not in name)] in Path("level.svg").read_text(encoding="utf-8")
