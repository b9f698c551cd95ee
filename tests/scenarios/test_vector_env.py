import pickle
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from gridvision import GridvisionError
from scenarios.envs import gym_env, parallel_env, pool, vector_env
from scenarios.envs.vector import GymVectorEnv
from tests.manual import ROOT

pytestmark = pytest.mark.filterwarnings("error")

# Each world, with each kind of observation, compiles a kernel. So the tests share these three.
# In the squad the learner's team plays on after its death, and the tallies of behaviour change on nearly every tick.
SQUAD = ROOT / "examples" / "squad.toml"
LONE = {"world.roles.snipers.count": 1, "world.behaviour": True, "world.map": ["pillars", "room"], "world.ticks": 25}
GAMES = {
    "squad": (SQUAD, {"role": "snipers", "settings": LONE}),
    "room": ("room", {"observation": "colour", "settings": {"world.ticks": 20}}),
    "xpilot": ("xpilot", {"settings": {"world.ticks": 45}}),
}


def twins(name, count, mode=AutoresetMode.NEXT_STEP, **options):
    ours = vector_env(name, count, autoreset_mode=mode, workers=3, **options)
    assert isinstance(ours, GymVectorEnv)
    return ours, SyncVectorEnv([lambda: gym_env(name, **options)] * count, autoreset_mode=mode)


def assert_alike(ours, theirs):
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys()
        ours, theirs = ([each[key] for key in ours] for each in (ours, theirs))
    if isinstance(ours, np.ndarray) and ours.dtype != object:
        assert np.array_equal(ours, theirs)
    elif ours is None:
        assert theirs is None
    else:
        for one, other in zip(ours, theirs, strict=True):
            assert_alike(one, other)


def play_alike(ours, theirs, steps):
    """Return how many episodes were terminated, and how many truncated."""
    rng, endings = np.random.default_rng(1), np.zeros(2, int)
    assert_alike(ours.reset(seed=7), theirs.reset(seed=7))
    for _ in range(steps):
        actions = rng.uniform(-1, 1, (ours.num_envs, 4))
        assert_alike(result := ours.step(actions), theirs.step(actions))
        endings += np.sum(result[2:4], axis=1)
        if ours.autoreset_mode == AutoresetMode.DISABLED and (ended := result[2] | result[3]).any():
            assert_alike(*(env.reset(options={"reset_mask": ended}) for env in (ours, theirs)))
    return endings


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("game", GAMES)
def test_it_equals_as_many_single_environments_step_for_step(game, mode, monkeypatch):
    monkeypatch.setattr(pool, "SHORTEST_SHARE", 1e-9)  # so that every thread has a share
    name, options = GAMES[game]
    terminated, truncated = play_alike(*twins(name, 2 if game == "room" else 5, mode, **options), 120)
    assert truncated and (terminated or name == "room")


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("limit", [1, 22])
def test_max_episode_steps_is_gymnasiums_time_limit(limit, mode):
    ours = vector_env(SQUAD, 5, autoreset_mode=mode, max_episode_steps=limit, **GAMES["squad"][1])
    single = partial(gym_env, SQUAD, **GAMES["squad"][1])
    theirs = SyncVectorEnv([lambda: gymnasium.wrappers.TimeLimit(single(), limit)] * 5, autoreset_mode=mode)
    assert play_alike(ours, theirs, 100)[1] > 0


def rows_of(twins, action_rows):
    """The slow twin of a step of several bodies: each game is a parallel environment, begun again when it has ended."""
    results = []
    for env, actions in zip(twins, action_rows, strict=True):
        names = env.possible_agents
        if env.agents:
            seen, rewards, terminations, truncations, infos = env.step(dict(zip(names, actions, strict=True)))
            one = next(iter(rewards))  # all that were alive have the same reward and info
            reward, ending = rewards[one], (not env.agents and all(terminations.values()), any(truncations.values()))
        else:
            (seen, infos), one, reward, ending = env.reset(), names[0], 0, (False, False)
        dark = np.zeros(env.observation_space(one).shape)
        results += [(seen.get(name, dark), reward, *ending, infos[one]) for name in names]
    return [*zip(*results, strict=True)]


PAIR = LONE | {"world.roles.snipers.count": 2, "world.map": ["pillars", "generated:rooms:24x20"], "world.ticks": 60}


def test_several_bodies_play_as_in_parallel_environments_on_generated_levels(monkeypatch):
    monkeypatch.setattr(pool, "SHORTEST_SHARE", 1e-9)
    envs, rng = vector_env(SQUAD, 5, role="snipers", settings=PAIR, workers=2), np.random.default_rng(2)
    assert (envs.num_games, envs.num_bodies, envs.num_envs, envs.action_space.shape) == (5, 2, 10, (10, 4))
    twins = [parallel_env(envs.scenario, role="snipers") for _ in range(5)]
    first = [row for seed, env in enumerate(twins, 3) for row in env.reset(seed)[0].values()]
    assert np.array_equal(envs.reset(seed=3)[0], first)
    returns, met = np.zeros(10), np.zeros(3, int)
    for actions in rng.uniform(-1, 1, (200, 10, 4)):
        seen, rewards, terminated, truncated, infos = envs.step(actions)
        for game, env in enumerate(twins):
            if not env.agents:
                monkeypatch.setattr(env, "reset", partial(type(env).reset, env, int(infos["seed"][2 * game])))
        *expected, their_infos = rows_of(twins, actions.reshape(5, 2, 4))
        assert_alike((seen, rewards, terminated, truncated), expected)
        for row, info in enumerate(their_infos):
            assert {name: infos[name][row] for name in infos if name[0] != "_" and infos[f"_{name}"][row]} == info
        returns += rewards
        if (ended := terminated | truncated).any():
            assert np.array_equal(returns[ended], infos["fitness"][ended])
            returns[ended] = 0
        met += terminated.any(), truncated.any(), (~seen.any(axis=1) & (rewards != 0)).any()
    assert met.all()  # the last is a dead body that is paid


@pytest.mark.parametrize("mode", ["SameStep", "Disabled"])
def test_several_bodies_begin_again_together_in_each_mode(mode):
    settings = PAIR | {"world.ticks": 2}
    usual, other = (
        vector_env(SQUAD, 2, role="snipers", settings=settings, autoreset_mode=m) for m in ("NextStep", mode)
    )
    for envs in (usual, other):
        envs.reset(seed=0)
        envs.step(np.ones((4, 4)))
    (last, *_, last_infos), (first, *_) = usual.step(np.ones((4, 4))), usual.step(np.ones((4, 4)))
    seen, *_, infos = other.step(np.ones((4, 4)))
    if mode == "SameStep":
        assert_alike((seen, infos["final_obs"], infos["final_info"]), (first, last, last_infos))
    else:
        seen, infos = other.reset(options={"reset_mask": np.array([False, False, True, True])})
        assert_alike((seen, infos["_seed"]), ([*last[:2], *first[2:]], [False, False, True, True]))
        with pytest.raises(GridvisionError, match="the same for all 2 rows of a game"):
            other.reset(options={"reset_mask": np.array([True, False, True, True])})


def test_a_game_stays_on_its_level_for_so_many_episodes():
    settings = PAIR | {"world.map": ["generated:rooms:24x20", "generated:caves:24x20"], "world.ticks": 1}
    envs = vector_env(SQUAD, 1, role="snipers", settings=settings, autoreset_mode="SameStep", episodes_per_level=3)
    seeds = [envs.reset(seed=5)[1]["seed"][0], *(envs.step(np.ones((2, 4)))[4]["seed"][0] for _ in range(8))]
    levels = [envs.scenario.levels.number(int(seed)) for seed in seeds]
    assert levels == np.repeat(levels[::3], 3).tolist() and (len({*levels}), len({*seeds})) == (3, 9)


def test_a_seed_seeds_np_random_and_the_types_are_those_that_libraries_expect():
    envs = vector_env("xpilot", 2, settings={"world.ticks": 45})
    _, infos = envs.reset(seed=4)
    assert (envs.np_random_seed, envs.np_random.random()) == (4, np.random.default_rng(4).random())
    assert (infos["seed"].dtype, envs.single_action_space.dtype) == (np.int64, np.float32)
    assert envs.reset(seed=[2**64 - 1, 0])[1]["seed"].tolist() == [2**64 - 1, 0]


def test_a_users_fitness_is_paid_at_the_end(tmp_path):
    (tmp_path / "mine.py").write_text("def third(facts):\n    return facts['ticks'] / 3\n", encoding="utf-8")
    settings = {"world.ticks": 5, "roles.ship.fitness": f"{tmp_path / 'mine.py'}:third"}
    assert play_alike(*twins("xpilot", 2, settings=settings), 30).sum() >= 2


def test_a_single_environments_id_still_takes_wrappers_in_make_vec():
    envs = gymnasium.make_vec("gridvision/xpilot-v1", 2, wrappers=[gymnasium.wrappers.RecordEpisodeStatistics])
    assert [type(env) for env in envs.envs] == [gymnasium.wrappers.RecordEpisodeStatistics] * 2


def test_make_vec_makes_it_and_gymnasiums_wrappers_take_it():
    envs = gymnasium.make_vec("gridvision-vector/xpilot-v1", 3, settings={"world.ticks": 2}, render_mode="rgb_array")
    assert isinstance(envs, GymVectorEnv) and envs.get_attr("turn_scale") == (16, 16, 16)
    envs = RecordEpisodeStatistics(envs)
    kept, infos = envs.reset(seed=[4, None, 4])
    copy = kept.copy()
    while "episode" not in infos:
        seen, *_, infos = envs.step(np.ones((3, 4), np.float32))
    assert seen in envs.observation_space and np.array_equal(kept, copy)
    assert np.array_equal(infos["episode"]["r"], infos["fitness"])
    first, other, third = envs.render()
    assert np.array_equal(first, third) and not np.array_equal(first, other)
    envs.close()


def test_a_copy_steps_as_the_original_does():
    envs = vector_env(SQUAD, 3, settings={"world.ticks": 5})
    envs.reset(seed=1)
    twin = pickle.loads(pickle.dumps(envs))
    for _ in range(8):
        assert_alike(twin.step(np.ones((3, 4))), envs.step(np.ones((3, 4))))


FRAIL = """
import gridvision
{}
def act(params, memory, view, action):
    memory[0] += 1
    action.turn = memory[int(memory[0]) // 3]
frail = gridvision.Controller(act, memory=1)
"""


@pytest.mark.parametrize(("mark", "kind"), [("", SyncVectorEnv), ("@gridvision.compiled", GymVectorEnv)])
def test_a_users_opponent_plays_and_is_blamed_for_its_faults(mark, kind, tmp_path):
    (tmp_path / "frail.py").write_text(FRAIL.format(mark), encoding="utf-8")
    envs = vector_env(SQUAD, 2, settings={"roles.biters.controller": f"{tmp_path / 'frail.py'}:frail"})
    assert isinstance(envs, kind)
    envs.reset(seed=1)
    with pytest.raises(GridvisionError, match=r"frail\.py, line 6: IndexError"):
        for _ in range(9):
            envs.step(np.zeros((2, 4)))


@pytest.mark.parametrize("asked", [{"role": "snipers"}, {"episodes_per_level": 2}])
def test_what_only_a_kernel_can_do_is_refused_with_an_opponent_in_plain_python(asked, tmp_path):
    (tmp_path / "frail.py").write_text(FRAIL.format(""), encoding="utf-8")
    with pytest.raises(GridvisionError, match=rf"{next(iter(asked))}: .* needs a compiled world"):
        vector_env(SQUAD, 2, settings={"roles.biters.controller": f"{tmp_path / 'frail.py'}:frail"}, **asked)


def begun(**options):
    envs = vector_env("room", 2, settings={"world.ticks": 1}, **options)
    envs.reset(seed=0)
    return envs


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: vector_env("room", 0), "num_envs: must be"),
        (lambda: vector_env("room", 2, episodes_per_level=0), "episodes_per_level: must be"),
        (lambda: vector_env("room", 2, autoreset_mode="next step"), "NextStep"),
        (lambda: vector_env("room", 2).step(np.zeros((2, 4))), "Call reset first"),
        (lambda: vector_env("room", 2).reset(options={"reset_mask": [True, False]}), "must begin every game"),
        (lambda: begun().reset(seed=[1]), "a list of 2"),
        (lambda: begun().reset(options={"reset_mask": [1]}), "2 booleans"),
        (lambda: begun().step(np.zeros(4)), "2 rows of 4 numbers"),
        (lambda: begun().step([[0, 0, 0, 0], [0, np.nan, 0, 0]]), "game 1: its action"),
        (lambda: [*map(begun(autoreset_mode="Disabled").step, np.zeros((2, 2, 4)))], "game 0 has ended"),
    ],
)
def test_a_bad_request_is_refused(mistake, message):
    with pytest.raises(GridvisionError, match=message):
        mistake()
