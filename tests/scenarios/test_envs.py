import pickle
import sys
from copy import deepcopy
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_array_equal
from pettingzoo.test import parallel_api_test, parallel_seed_test

import gridvision
import scenarios
from controllers.action_rules import filters
from controllers.action_rules import kernel as action_rules
from controllers.cyclic import kernel as cyclic
from controllers.perceptron import kernel as perceptron
from gridvision import GridvisionError
from gridvision.jit.kernels import plain
from gridvision.physics.state import ACTION
from gridvision.sight.eye import SQUARE_SHIFT
from gridvision.spec import MAX_RAYS
from scenarios.envs import gym_env, parallel_env
from tests.manual import ROOT
from tests.tiny_runs import tiny_run
from viewer import theme

pytestmark = pytest.mark.filterwarnings("error")

WORLDS = ["arena", "room", "xpilot"]
SHORT = {"world.ticks": 60}


class Senses:
    """The senses of a controller, answered from one observation and nothing else."""

    @staticmethod
    def retina(seen):
        kinds, distances, _ = seen[:-7].reshape(3, -1)
        return kinds.astype(np.uint8), distances

    @staticmethod
    def coarse_retina(seen):
        kinds, distances = Senses.retina(seen)
        pixels = np.ceil(np.square(distances) - 1e-3).astype(np.uint16) << SQUARE_SHIFT | kinds
        return np.pad(pixels, (0, MAX_RAYS - len(pixels))), len(pixels)

    @staticmethod
    def bearing(seen, ray):
        return seen[:-7].reshape(3, -1)[2, ray]

    @staticmethod
    def ray_toward(seen, angle):
        return np.abs((seen[:-7].reshape(3, -1)[2] - angle + 180) % 360 - 180).argmin()

    @staticmethod
    def look(seen, angle):
        return tuple(row[Senses.ray_toward(seen, angle)] for row in Senses.retina(seen))

    @staticmethod
    def looks(seen, angles, count):
        return tuple(map(np.array, zip(*(Senses.look(seen, angle) for angle in angles), strict=True)))

    @staticmethod
    def velocity(seen):
        return seen[-7], seen[-6]

    @staticmethod
    def weapon_ready(seen):
        return seen[-5]

    @staticmethod
    def goal(seen):
        return True, seen[-4], seen[-3]

    @staticmethod
    def colour(frame, channel, x, y, width, height):
        assert channel == 3
        block = frame[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
        return int(block.sum()) / (255 * block.size) if block.size else 0.0


def blinker(monkeypatch):
    """Make the built-in controllers, run as plain Python, take an observation for their view."""
    for module in (action_rules, cyclic, filters, perceptron):
        for name in vars(module).keys() & {name for name in vars(Senses) if not name.startswith("_")}:
            monkeypatch.setattr(module, name, getattr(Senses, name))


class Player:
    def __init__(self, agent, turn_scale):
        self.act, self.params = plain(agent.controller.act), agent.controller.params(agent.genes)[0]
        self.memory, self.turn_scale = np.zeros(agent.controller.memory), turn_scale

    def __call__(self, seen):
        thinks, newborn = seen[-2:] if seen.ndim == 1 else (True, False)
        action = np.zeros(1, ACTION)[0]
        if newborn:
            self.memory[:] = 0
        if thinks:
            self.act(self.params, self.memory, seen, action)
        return np.clip([action.forward, action.strafe, action.turn / self.turn_scale, action.shoot], -1, 1)


def play(env, choose, seed):
    """Return the rewards of each agent, and the last step's results."""
    observations, _ = env.reset(seed=seed)
    rewards = {agent: [] for agent in env.agents}
    while env.agents:
        observations, paid, *ending = env.step({agent: choose(agent, observations[agent]) for agent in env.agents})
        for agent, reward in paid.items():
            rewards[agent].append(reward)
    return rewards, SimpleNamespace(**dict(zip(("terminated", "truncated", "infos"), ending, strict=True)))


def at_random(seed=0):
    rng = np.random.default_rng(seed)
    return lambda *_: rng.uniform(-1, 1, 4)


@pytest.mark.parametrize("name", [*WORLDS, "arena-solo"])
def test_pettingzoo_accepts_the_parallel_environment(name):
    parallel_api_test(parallel_env(name, settings={"world.ticks": 200}), num_cycles=500)
    parallel_seed_test(lambda: parallel_env(name, settings=SHORT))


@pytest.mark.parametrize(
    ("name", "observation"), [*((name, None) for name in WORLDS), ("room", "colour"), ("room", "retina")]
)
def test_gymnasium_accepts_the_single_environment(name, observation):
    check_env(gym_env(name, observation=observation))


def test_gymnasium_accepts_a_scenario_that_is_no_preset():
    check_env(gym_env(scenarios.load_scenario("xpilot", SHORT)))


def test_every_preset_has_an_id():
    ids = [name for name in gymnasium.registry if name.startswith("gridvision/")]
    assert sorted(name.removeprefix("gridvision/").rpartition("-v")[0] for name in ids) == sorted(scenarios.presets())


def test_an_id_makes_an_environment_with_its_arguments():
    env = gymnasium.make("gridvision/room-v1", settings={"world.ticks": 1}, render_mode="rgb_array")
    frame, _ = env.reset(seed=1)
    assert (frame.shape, frame.dtype, env.render().shape) == ((240, 320, 1), np.uint8, (240, 320, 3))
    assert env.step(np.zeros(4))[2:4] == (False, True)


@pytest.mark.parametrize(
    ("name", "against", "ticks"),
    [
        ("arena/animals", "arena/avatar", 120),
        ("arena/avatar", "arena/animals", 200),
        ("room/shooter", None, 400),
        ("xpilot/ship", None, 150),
    ],
)
def test_a_champion_that_sees_only_observations_scores_what_it_scores_natively(name, against, ticks, monkeypatch):
    agent, settings = scenarios.load_agent(name), {"world.ticks": ticks}
    native = scenarios.score(agent, against=against, settings=settings, episodes=2, workers=1)
    env = parallel_env(agent.scenario, role=agent.role, against=against, settings=settings)
    env.reset()
    blinker(monkeypatch)
    for episode, seed in enumerate(native.seeds):
        players = {body: Player(agent, env.turn_scale) for body in env.possible_agents}
        rewards, last = play(env, lambda body, seen, players=players: players[body](seen), seed)
        for body, info in last.infos.items():
            assert sum(rewards[body]) == info["fitness"] == native.fitnesses[episode]
            assert {fact: info[fact] for fact in native.facts if fact != "steps"} == {
                fact: values[episode] for fact, values in native.facts.items() if fact != "steps"
            }
    assert native.facts["ticks"].min() > 1


@pytest.mark.parametrize("name", WORLDS)
def test_an_episode_is_the_game_that_the_same_orders_give(name):
    scenario = scenarios.load_scenario(name, SHORT | {"world.map": ["pillars", "arena"]})
    env, rng = parallel_env(scenario, observation="retina"), np.random.default_rng(0)
    for seed in (4, 7):
        game, (observations, _) = scenario.start(seed, puppets=scenario.world.roles), env.reset(seed=seed)
        while not game.over:
            actions = {agent: rng.uniform(-1, 1, 4) for agent in env.agents}
            for agent, action in actions.items():
                body = env.possible_agents.index(agent)
                assert_array_equal(Senses.retina(observations[agent]), gridvision.retina(game.view(body)))
                assert observations[agent] in env.observation_space(agent)
                game.order(body, *(action * (1, 1, env.turn_scale, 1)))
            game.step()
            observations, *_, infos = env.step(actions)
        assert not env.agents
        assert all(info["fitness"] == scenario.match.fitness(game.facts, agent[:-2]) for agent, info in infos.items())


@pytest.mark.parametrize("observation", ["grey", "colour"])
def test_the_room_shows_the_frame_that_the_engine_draws(observation):
    env, choose = gym_env("room-pillars", observation=observation), at_random()
    env.reset(seed=3)
    game = env.scenario.start(3, puppets=["shooter"])
    for _ in range(150):
        action = choose() * (1, 1, 0, 1) + (0, 0, 0.5, 0)
        game.order(0, *(action * (1, 1, env.turn_scale, 1)))
        game.step()
        assert np.array_equal(env.step(action)[0].squeeze(), game.picture(0, colour=observation == "colour"))


@pytest.mark.parametrize("name", WORLDS)
def test_an_observation_that_is_kept_does_not_change(name):
    env = gym_env(name)
    kept, _ = env.reset(seed=1)
    copy = kept.copy()
    for _ in range(12):
        latest = env.step([1, 0, 1, 0])[0]
    assert_array_equal(kept, copy)
    assert not np.array_equal(latest, kept)


def test_a_role_is_paid_as_it_scores_and_its_dead_are_terminated():
    env = parallel_env("arena", settings={"world.map": "pillars", "world.avatar_health": 1000})
    rewards, last = play(env, at_random(), seed=1)
    assert len({len(paid) for paid in rewards.values()}) > 2
    assert np.count_nonzero(rewards["avatar_0"]) > 2
    assert all(sum(rewards[agent]) == info["fitness"] for agent, info in last.infos.items())


def test_a_wiped_out_role_terminates_the_game_and_a_time_out_truncates_it():
    _, wiped = play(parallel_env("arena", settings={"world.map": "pillars", "world.avatar_health": 1}), at_random(), 1)
    _, timed = play(parallel_env("arena", settings={"world.ticks": 3}), at_random(), 1)
    assert all(wiped.terminated.values()) and not any(wiped.truncated.values())
    assert all(timed.truncated.values()) and not any(timed.terminated.values())


def test_a_users_fitness_is_paid_at_the_end(tmp_path):
    (tmp_path / "mine.py").write_text("def shots(facts):\n    return facts['shots'] / 3\n", encoding="utf-8")
    env = parallel_env("room", settings=SHORT | {"roles.shooter.fitness": f"{tmp_path / 'mine.py'}:shots"})
    rewards, last = play(env, at_random(), 1)
    assert rewards["shooter_0"] == [0] * 59 + [last.infos["shooter_0"]["shots"] / 3] != [0] * 60


def test_a_plain_python_opponent_plays_and_is_blamed_for_its_faults(tmp_path):
    code = "import gridvision\ndef act(params, memory, view, action):\n    memory[0] += 1\n    1 / int(2 - memory[0])\n"
    (tmp_path / "frail.py").write_text(code + "frail = gridvision.Controller(act, memory=1)\n", encoding="utf-8")
    env = parallel_env("arena", settings={"roles.avatar.controller": f"{tmp_path / 'frail.py'}:frail"})
    with pytest.raises(GridvisionError, match=r"frail\.py, line 4: ZeroDivisionError"):
        play(env, at_random(), 1)


def test_the_learner_takes_the_roles_that_are_left():
    assert parallel_env("arena").possible_agents == [*(f"animals_{number}" for number in range(6)), "avatar_0"]
    assert parallel_env("arena", against="arena/animals").possible_agents == ["avatar_0"]
    assert parallel_env("arena-solo", settings={"world.n_animals": 1}).possible_agents == ["animals_0"]
    assert gym_env("arena").scenario.roles["animals"].controller == "scripted"
    assert gym_env("arena", against="arena/animals").scenario.roles["animals"].genes


def test_a_whole_team_learns_against_an_agent_and_a_runs_champions_all_play(tmp_path):
    squad = ROOT / "examples" / "squad.toml"
    assert parallel_env(squad, against="veteran").possible_agents == parallel_env(squad).possible_agents
    run = tiny_run(tmp_path, squad, generations=0)
    env = parallel_env(squad, against=run.path)
    assert env.possible_agents == ["avatar_0"]
    assert all(env.scenario.roles[role].genes == tuple(run.champion(role).genes) for role in run.roles)
    assert gym_env(squad, against=run.path).scenario.roles == env.scenario.roles


def test_an_environment_can_be_sent_to_another_process():
    env = parallel_env("xpilot", settings=SHORT)
    assert_array_equal(pickle.loads(pickle.dumps(env)).reset(seed=2)[0]["ship_0"], env.reset(seed=2)[0]["ship_0"])


def rest_of_episode(env, ticks=10**6):
    """All that the env gives for some random actions, and then the start of its next episode."""
    rng, given = np.random.default_rng(5), []
    while env.agents and len(given) < ticks:
        given.append((env.step({agent: rng.uniform(-1, 1, 4) for agent in env.agents}), env.state()))
    return given if env.agents else [*given, env.reset()]


@pytest.mark.parametrize("copy", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["deepcopy", "pickle"])
@pytest.mark.parametrize(
    ("name", "options"),
    [("arena", {}), ("arena", {"against": "arena/animals", "black_death": True}), ("room", {}), ("xpilot", {})],
)
def test_a_copy_made_in_mid_episode_steps_as_the_original_does(name, options, copy):
    env = parallel_env(name, settings=SHORT | {"world.map": ["pillars", "room"]}, observation="retina", **options)
    env.reset(seed=3)
    rest_of_episode(env, 11)
    twin = copy(env)
    assert twin.agents
    np.testing.assert_equal(rest_of_episode(twin), rest_of_episode(env))


def test_a_copy_of_a_gymnasium_environment_has_its_episode():
    env = gymnasium.make("gridvision/room-v1")
    env.reset(seed=1)
    env.step(np.ones(4))
    np.testing.assert_equal(deepcopy(env).step(np.ones(4)), env.step(np.ones(4)))


def test_copies_of_an_environment_that_has_no_seed_play_different_episodes():
    env = parallel_env("xpilot")
    assert len({deepcopy(env).reset()[1]["ship_0"]["seed"] for _ in range(3)}) == 3


def test_the_state_holds_every_body_and_missile():
    env = parallel_env("arena")
    env.reset(seed=1)
    env.step(dict.fromkeys(env.agents, np.ones(4)))
    state, bodies = env.state(), env._game.state.bodies
    assert state in env.state_space and state[0] == 1
    assert_array_equal(state[1:57].reshape(7, 8)[:, [0, 1, 6]].T, [bodies["x"], bodies["y"], bodies["health"]])
    assert state[57:].reshape(-1, 6).any(axis=1).sum() == env._game.state.status.n_missiles > 0


def test_wrappers_find_a_generator_that_follows_the_seed():
    env = parallel_env("xpilot")
    draws = [env.reset(seed=seed) and env.unwrapped.np_random.integers(2**32) for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]


def test_with_black_death_the_dead_stay_until_all_end_together():
    env = parallel_env("arena", settings={"world.map": "pillars", "world.avatar_health": 1000}, black_death=True)
    env.reset(seed=1)
    *steps, (_, _, terminated, truncated, _) = (step for step, _ in rest_of_episode(env)[:-1])
    assert all(list(part) == env.possible_agents for step in steps for part in step)
    assert not any(any(step[2].values()) or any(step[3].values()) for step in steps)
    assert any(not seen.any() for seen in steps[-1][0].values())
    assert all(terminated.values()) != all(truncated.values())


def test_the_view_from_above_shows_walls_and_both_roles_at_one_size_for_all_maps():
    env = parallel_env("arena", settings={"world.map": ["arena", "pillars"]}, render_mode="rgb_array")
    for seed in (0, 1):
        env.reset(seed=seed)
        assert env.render().shape == (480, 480, 3)
        assert all((env.render() == colour).all(axis=2).any() for colour in (theme.WALL, *theme.ROLES[:2]))


@pytest.mark.parametrize("action", [None, [1, 2], [0, 0, np.nan, 0], [0, 0, 0, np.inf], "left", np.zeros((4, 1))])
def test_a_bad_action_is_refused_by_its_agents_name(action):
    env = parallel_env("arena")
    env.reset(seed=1)
    with pytest.raises(GridvisionError, match="animals_2: its action must be 4 finite numbers"):
        env.step(dict.fromkeys(env.agents, np.zeros(4)) | {"animals_2": action})


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: gym_env("arena", role="animals"), "has 6 bodies.*Use parallel_env"),
        (lambda: gym_env("arena", role="avtar"), "Did you mean avatar"),
        (lambda: gym_env("arena", observation="grey"), "has no 'grey'"),
        (lambda: gym_env("room", against="arena/avatar"), "only one role"),
        (lambda: gym_env("room", render_mode="ansi"), "render_mode"),
        (lambda: gym_env("room").reset(seed=-1), "seed: must be"),
        (lambda: gym_env("room").step(np.zeros(4)), "Call reset first"),
    ],
)
def test_a_bad_request_is_refused(mistake, message):
    with pytest.raises(GridvisionError, match=message):
        mistake()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "scenarios.envs")
    with pytest.raises(GridvisionError, match=r"\.\[rl\]"):
        import scenarios.envs  # noqa: F401
