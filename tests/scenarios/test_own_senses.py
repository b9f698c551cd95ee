"""A world's own senses and actions, in the environments and in traces."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import scenarios
from gridvision import GridvisionError
from scenarios.envs import gym_env, parallel_env, vector_env
from scenarios.envs.vector import GymVectorEnv

ECHOES = """
import gridvision as gv

@gv.compiled
def reset(world):
    for body in world.bodies:
        gv.spawn_in(world, body, gv.Zone.ANYWHERE, 1)

@gv.compiled
def advance(world):
    for body in world.bodies:
        action, senses = world.actions[body.number], world.senses[body.number]
        senses.echo, senses.glow = action.call, 10 * action.lamp + action.strafe

class Echoes(gv.World):
    roles = ("caller", "mute")
    senses = ("echo", "glow")
    actions = ("call", "lamp")
    reset, advance = reset, advance

    def spec(self, role):
        narrowed = {"senses": ("glow",), "actions": ("forward", "lamp")} if role == "mute" else {}
        return gv.Spec.of_ring(4, 3, **narrowed)

    def fitness(self, facts, role):
        return facts["ticks"]

def shout(params, memory, view, action):
    action.call, action.lamp = 0.25, 3.0

loud = gv.Controller(shout)
"""
USUAL = 3 * 4 + 5  # numbers in an observation, before the world's own senses


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("echoes") / "echoes.py"
    path.write_text(ECHOES, encoding="utf-8")
    return path


def echoes(file, controller="idle"):
    roles = {role: {"controller": controller} for role in ("caller", "mute")}
    return scenarios.load_scenario({"world": {"kind": f"{file}:Echoes", "ticks": 3}, "roles": roles})


def test_each_role_has_its_own_senses_and_actions_in_its_spaces(file):
    env = parallel_env(echoes(file))
    assert [env.action_space(agent).shape for agent in env.possible_agents] == [(6,), (5,)]
    assert [env.observation_space(agent).shape for agent in env.possible_agents] == [(USUAL + 4,), (USUAL + 3,)]
    env.reset(seed=0)
    seen = env.step({"caller_0": [0, 0.5, 0, 0, -0.25, 7], "mute_0": [0, 0.5, 0, 0, -0.5]})[0]
    assert seen["caller_0"][USUAL:-2].tolist() == [-0.25, 10.5], "an own action is at most 1"
    assert seen["mute_0"][USUAL:-2].tolist() == [-5], "it cannot strafe"
    assert all(seen[agent] in env.observation_space(agent) for agent in seen)


def test_an_action_of_the_wrong_length_is_refused_with_its_names(file):
    env = gym_env(echoes(file), role="mute")
    env.reset(seed=0)
    with pytest.raises(GridvisionError, match=r"5 finite numbers \(forward, strafe, turn, shoot, lamp\)"):
        env.step(np.zeros(4))


@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_takes_them(file):
    assert check_env(gym_env(echoes(file), role="caller"), skip_render_check=True) is None


@pytest.mark.parametrize(("role", "felt"), [("caller", [[0.5, 2.5], [-1, -5]]), ("mute", [[2.5], [-5]])])
def test_each_game_of_a_vector_environment_has_its_own(role, felt, file):
    envs = vector_env(echoes(file), 2, role=role, workers=1)
    envs.reset(seed=0)
    seen = envs.step(np.hstack([np.zeros((2, 4)), np.array([[0.5, 0.25], [-1, -0.5]])[:, -len(felt[0]) :]]))[0]
    assert isinstance(envs, GymVectorEnv) and seen[:, USUAL:-2].tolist() == felt


def test_a_trace_has_a_column_for_each(file):
    table = scenarios.trace(echoes(file, f"{file}:loud"), senses=True)
    rows = {name: values[table["tick"] == 1].tolist() for name, values in table.items()}
    assert (rows["role"], rows["glow"], rows["echo"][0], rows["call"][0]) == (["caller", "mute"], [10, 10], 0.25, 0.25)
    assert np.isnan(rows["echo"][1])
