"""Whatever passes validation can be played and evolved. With the compiler off, every index is checked."""

from random import Random
from typing import Literal, get_args, get_origin

import numpy as np
import pytest

import scenarios
from controllers import DESIGNS
from evolution.algorithms import ALGORITHMS
from evolution.algorithms.breeder import OPERATORS
from evolution.algorithms.operators import random_genomes
from gridvision import GridvisionError
from gridvision.engine.game import Game
from gridvision.worlds import WORLDS
from tests.tiny_runs import tiny_run

# No outer wall, a corridor, a corner that only touches, and barely room to stand.
MAPS = ["....\n.#..\n..#.\n....", ".......", "S#.\n..E\nEEG", ".\n."]


def extremes(settings, rng, caps):
    """Each setting at its least, its most or its default. `caps` keeps the work small."""
    chosen = {}
    for name, field in settings.model_fields.items():
        ends = [getattr(limit, end) for limit in field.metadata for end in ("ge", "le") if hasattr(limit, end)]
        if ends:
            chosen[name] = min(rng.choice([*ends, field.default]), caps.get(name, np.inf))
        elif field.annotation is bool or get_origin(field.annotation) is Literal:
            chosen[name] = rng.choice(get_args(field.annotation) or (False, True))
    return chosen


@pytest.mark.kernels
@pytest.mark.parametrize("controller", DESIGNS)
@pytest.mark.parametrize("kind", WORLDS)
def test_any_world_and_controller_that_load_can_be_played(kind, controller, tmp_path):
    rng, played = Random(f"{kind} {controller}"), 0
    while played < 2:
        (tmp_path / "map.txt").write_text(rng.choice(MAPS), encoding="utf-8")
        world = extremes(WORLDS[kind], rng, {"ticks": 6, "n_animals": 3}) | {"map": tmp_path / "map.txt"}
        design = extremes(DESIGNS[controller], rng, {"instructions": 200, "hidden": 12})
        roles = {role: {"controller": controller, **design} for role in WORLDS[kind].roles}
        try:
            scenario = scenarios.load_scenario(kind, {"world": world, "roles": roles})
        except GridvisionError as error:
            assert "map.txt" in str(error)
            continue
        game = Game(scenario.levels[0], [*scenario.controllers.values()])
        game.begin([any_params(each, rng) for each in scenario.controllers.values()], played)
        while not game.over:
            with np.errstate(over="ignore"):  # the rng_state wrap round
                game.step()
            bodies, walls = game.state.bodies, game.level.map.walls
            assert (bodies["x"] >= 0).all() and (bodies["y"] >= 0).all()
            assert not walls[bodies["y"].astype(int), bodies["x"].astype(int)].any()
        assert all(np.isfinite(scenario.match.fitness(game.facts, role)) for role in scenario.roles)
        played += 1


def any_params(controller, rng):
    if controller.genome is None:
        return controller.params()[0]
    genes = random_genomes(controller.genome, 1, np.random.default_rng(rng.randrange(1000)))
    return controller.params(genes * rng.choice([1, 1e100]) if controller.genome.kind == "reals" else genes)[0]


@pytest.mark.parametrize("preset", ["arena", "room"])
@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name != "ecology"])  # these worlds never breed
def test_any_method_that_loads_can_be_evolved(algorithm, preset, tmp_path):
    rng, evolved = Random(f"{algorithm} {preset}"), 0
    caps = {"population": 5, "trials": 3, "in_flight": 20, "elites": 4}
    kind = ALGORITHMS[algorithm]
    operators = [key for key in OPERATORS if key in kind.model_fields]
    roles = () if "integers" in kind.genome_kinds else WORLDS[preset].roles
    while evolved < 4:
        method = extremes(kind, rng, caps) | {key: rng.choice(OPERATORS[key]) for key in operators}
        method |= {"algorithm": algorithm, "generations": 3}
        settings = {"world.ticks": 2} | {f"evolution.{key}": value for key, value in method.items()}
        settings |= {f"roles.{role}.controller": "steering" for role in roles}
        try:
            scenarios.load_scenario(preset, settings)
        except GridvisionError:
            continue
        assert tiny_run(tmp_path / str(evolved), preset, settings).result
        evolved += 1


@pytest.mark.parametrize("design", [{"controller": "action-rules", "rules": 1}, {"instructions": 1}])
def test_the_smallest_controller_evolves_in_the_smallest_population_on_more_workers_than_members(design, tmp_path):
    settings = {"roles.shooter": design, "evolution.population": 2, "evolution.crossover": "sections"}
    run = tiny_run(tmp_path, "room", settings, workers=5)
    assert [row["episodes"] for row in run.log()] == [2, 4, 6, 8]
