"""Everything works in a world that gridvision has never seen."""

import pickle
import runpy
import shutil
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test

import scenarios
import viewer
from gridvision import GridvisionError, Kind, look, retina
from scenarios.envs import gym_env, parallel_env
from scenarios.plugins import trust_store
from tests.staging import put
from tests.tiny_runs import outcome
from tests.worlds import PLAIN, TEXT, coins

EVOLVABLE = ["action-rules", "cyclic", "elman", "perceptron", "steering"]


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return coins(tmp_path_factory.mktemp("world"), TEXT, red="action-rules", blue_ones="elman")


@pytest.fixture(scope="module")
def run(settings, tmp_path_factory):
    return scenarios.evolve(settings, tmp_path_factory.mktemp("runs") / "run", workers=1)


def test_compiled_and_plain_play_the_same_run(run, tmp_path):
    plain = scenarios.evolve(coins(tmp_path, PLAIN, red="action-rules", blue_ones="elman"), tmp_path / "run")
    assert (plain.log(), plain.result) == (run.log(), run.result)


def test_a_resumed_run_is_an_unbroken_one(run, settings, tmp_path):
    scenarios.evolve(settings, tmp_path / "run", generations=1, workers=2)
    assert outcome(scenarios.resume(tmp_path / "run", generations=2)) == outcome(run)


def test_a_switch_reaches_the_world(run):
    found = [scenarios.score(run.path / "red", settings={"world.greedy": each}).fitness for each in (True, False)]
    assert found[0] > found[1] == 0


def test_each_role_has_its_own_eye_and_both_tell_things_from_friends_and_foes(run):
    game = run.champion("red").scenario.start(0, puppets=run.roles)
    game.state.things["present"] = False
    coin = game.state.things[0]
    coin.x, coin.y, coin.present = 5.5, 3.5, True
    for body, (x, y) in enumerate([(3.5, 3.5), (5.5, 6.5), (3.5, 6.5)]):
        put(game, body, x, y, heading=-90)
    assert [len(retina(game.view(body))[0]) for body in (0, 1)] == [24, 12]
    assert look(game.view(0), 90) == (len(Kind), 2)
    assert look(game.view(0), 180) == (Kind.FOE, 3)
    assert {len(Kind), Kind.FOE} <= set(retina(game.view(1))[0].tolist())
    put(game, 1, 5.5, 6.5, heading=180)
    assert Kind.FRIEND in retina(game.view(1))[0]


@pytest.mark.parametrize("controller", EVOLVABLE)
def test_a_built_in_controller_reads_own_kinds_and_is_edited_and_exported_with_them(controller, settings, tmp_path):
    scenario = scenarios.load_scenario(settings, {"roles.red.controller": controller, "world.ticks": 60})
    genome, rng = scenario.controllers["red"].genome, np.random.default_rng(0)
    genes = rng.uniform(-1, 1, genome.size) if genome.kind == "reals" else rng.integers(genome.low, 2, genome.size)
    agent = scenarios.Agent.of(scenario, "red", genes)
    agent.save(tmp_path / "edited.toml")
    assert "coin" in (tmp_path / "edited.toml").read_text(encoding="utf-8").partition("[scenario]")[0]
    once, again = (scenarios.score(each, episodes=20).fitnesses for each in (agent, tmp_path / "edited.toml"))
    assert once.tolist() == again.tolist()
    scenarios.export(agent, "python", tmp_path / "python", steps=200)
    subprocess.run([sys.executable, tmp_path / "python" / "selftest.py"], check=True)
    if shutil.which("cc"):
        scenarios.export(agent, "c", tmp_path, steps=200)
        subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", "selftest.c", "-lm"], cwd=tmp_path, check=True)
        subprocess.run([tmp_path / "a.out"], cwd=tmp_path, check=True)


def test_it_is_watched_trailed_explained_and_reported_on(run, tmp_path):
    seen = viewer.watch(run, tmp_path / "game.png", follow="blue-ones", tick=12)
    assert seen.over and set(seen.results["red"]) == {"fitness", "coins"}
    viewer.trail(run, tmp_path / "trail.png")
    viewer.course(run.path / "red", tmp_path / "course.npz")
    assert "coin" in viewer.explain(run.path / "red")
    assert "CIAO" in viewer.report(run, tmp_path / "report.html").page.read_text(encoding="utf-8")


def test_it_is_an_environment_whose_rewards_add_up_to_the_fitness(run):
    env = parallel_env(run.scenario, settings={"world.ticks": 80}, render_mode="rgb_array")
    parallel_api_test(env, num_cycles=100)
    env.reset(seed=4)
    paid = 0.0
    while env.agents:
        _, rewards, _, _, infos = env.step(dict.fromkeys(env.agents, (1, 0, 0.1, 0)))
        paid += rewards["blue_ones_0"]
    assert paid == infos["blue_ones_0"]["fitness"] > 0
    assert env.render().shape == (480, 480, 3)
    assert gym_env(run.scenario).reset(seed=1)[0].shape == (3 * 24 + 7,)


def test_a_scenario_travels_as_text(run):
    copy = pickle.loads(pickle.dumps(run.scenario))
    assert (copy.table(), copy.world) == (run.scenario.table(), run.scenario.world)


def test_a_strangers_world_runs_only_once_it_is_trusted(run, tmp_path, monkeypatch):
    for what in (run.path / "red.json", run.path / "red"):
        monkeypatch.setattr(trust_store, "_trusted", {})
        monkeypatch.setattr(trust_store, "cache_home", lambda: None)
        with pytest.raises(GridvisionError, match="--trust"):
            scenarios.load_agent(what)
        scenarios.trust(what)
        assert scenarios.load_agent(what).role == "red"


def test_the_class_itself_may_be_given_with_its_settings(run, settings, tmp_path):
    world = runpy.run_path(settings["world.kind"].rpartition(":")[0])["Coins"](ticks=7)
    scenario = scenarios.load_scenario({"world": world, "roles.red.controller": "cyclic"})
    assert (scenario.world.ticks, scenario.evolving) == (7, ("red",))
    assert "def collect" in scenario.files["code/coins.py"].text
