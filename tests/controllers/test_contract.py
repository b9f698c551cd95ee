"""What every controller promises, in every world."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from controllers import DESIGNS
from gridvision.engine import view_guard
from gridvision.engine.game import Game
from gridvision.engine.level import Level
from gridvision.jit.kernels import plain
from gridvision.worlds import WORLDS
from tests.staging import decisions, random_genes, random_map

TICKS = 40


class Trial:
    """Three genomes of one controller, each of which plays all of a world's roles."""

    def __init__(self, world, design):
        rng = np.random.default_rng(4)
        self.level = Level(world, random_map(rng, 7, 7, 0.08))
        self.controller = design.build(world.spec())
        self.params = np.vstack([self.controller.params(random_genes(self.controller, rng)) for _ in range(3)])

    def new_game(self, controller=None):
        return Game(self.level, [controller or self.controller] * len(self.level.world.roles))

    def play(self, game, genomes, seeds):
        """The outcomes, and where the last episode left every body."""
        roles = len(game.controllers)
        outcomes = game.play([self.params] * roles, np.tile(genomes, (roles, 1)).T, np.array(seeds))
        return outcomes.tolist(), state_of(game)


def state_of(game):
    return game.state.bodies[["x", "y", "vx", "vy", "heading", "health"]].tolist()


@pytest.fixture(params=[(world, name) for world in WORLDS for name in DESIGNS], ids="-".join)
def trial(request):
    world, name = request.param
    return Trial(WORLDS[world](ticks=TICKS), DESIGNS[name]())


def test_a_seed_decides_the_episode(trial):
    once, again, other = (trial.play(trial.new_game(), [0], [seed]) for seed in (1, 1, 2))
    assert once == again != other


def test_nothing_leaks_from_one_episode_into_the_next(trial):
    alone, state = trial.play(trial.new_game(), [0], [1])
    outcomes, state_after_others = trial.play(trial.new_game(), [0, 1, 2, 0], [1, 2, 3, 1])
    assert (outcomes[0], outcomes[-1], state_after_others) == (*alone, *alone, state)


def test_params_are_only_read_so_clones_share_no_state(trial):
    before = trial.params.tobytes()
    trial.play(trial.new_game(), [0, 1, 2], [1, 2, 3])
    assert trial.params.tobytes() == before


def test_a_game_stepped_and_watched_is_the_game_played_in_a_batch(trial):
    outcomes, state = trial.play(trial.new_game(), [0], [1])
    game = trial.new_game()
    game.begin([trial.params[0]] * len(game.controllers), 1)
    for body in decisions(game, 10 * TICKS):
        if body == 0:
            game.mind(body)
    assert game.over
    assert (game.facts, state_of(game)) == (game.level.schema.name_facts(np.array(outcomes)), state)


def test_run_as_plain_python_it_plays_the_same_game_within_its_arrays(trial):
    interpreted = trial.new_game(replace(trial.controller, act=plain(trial.controller.act)))
    assert not interpreted.compiled
    assert trial.play(interpreted, [0], [1]) == trial.play(trial.new_game(), [0], [1])


@pytest.mark.kernels
@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("name", DESIGNS)
def test_a_short_game_runs_to_its_end(world, name):
    trial = Trial(WORLDS[world](ticks=4, sight=2), DESIGNS[name]())
    game = trial.new_game()
    trial.play(game, [0], [1])
    assert game.over
    assert all(np.isfinite(game.world.fitness(game.facts, role)) for role in game.world.roles)


@pytest.mark.parametrize("name", DESIGNS)
def test_a_built_in_controller_looks_inside_its_view_no_more_than_a_users_may(name, monkeypatch):
    monkeypatch.setattr(view_guard, "is_user_file", lambda file: "controllers" in Path(file).parts)
    for world in WORLDS.values():
        view_guard.refuse_peeking(DESIGNS[name]().build(world().spec_of(world.roles[0])).act)
