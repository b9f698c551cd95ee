import numpy as np
import pytest

import scenarios
from evolution.algorithms import MapElites
from gridvision import Genome, GridvisionError

UNIT = ((0, 1), (0, 1))


def made(genome=None, **settings):
    genome = genome or Genome("reals", 3, 0, 1)
    algorithm = MapElites(measures=("x", "y"), **settings).for_role(genome, np.random.default_rng(0))
    algorithm.initialise(np.zeros((0, genome.size), genome.dtype))
    return algorithm


def live(algorithm, judge=lambda genes: genes.T[:3]):
    """By default, a genome is its own two measures and its fitness."""
    genes = algorithm.ask()
    x, y, fitness = judge(genes)
    algorithm.told_ids = np.arange(len(genes))
    algorithm.tell(genes, fitness.astype(float), {"x": x, "y": y})
    return genes


def test_each_cell_keeps_the_fittest_that_ever_fell_in_it():
    algorithm, best = made(ranges=UNIT, cells=4, population=30), {}
    for x, y, fitness in np.concatenate([live(algorithm) for _ in range(20)]):
        cell = tuple(min(max(int(4 * value), 0), 3) for value in (x, y))
        best[cell] = max(best.get(cell, -np.inf), fitness)
    assert dict(zip(map(tuple, algorithm.cells_of(algorithm.places)), algorithm.fitness, strict=True)) == best
    assert len(best) == 16 and min(best.values()) > 1  # fitter than any random genome


def test_a_lucky_elite_is_found_out_and_moves():
    algorithm = made(ranges=UNIT, cells=2, population=2, retests=0.5)
    first = live(algorithm, lambda genes: np.array([[0.1, 0.1], [0.1, 0.1], [100, 0]]))
    again = live(algorithm, lambda genes: np.array([[1.1, 0.1], [0.1, 0.1], [0, 10]]))
    assert (again[0] == first[0]).all()
    assert (algorithm.fitness.tolist(), algorithm.cells_of(algorithm.places).tolist()) == ([50, 10], [[1, 0], [0, 0]])


def test_a_grid_with_no_ranges_reaches_beyond_generation_0():
    algorithm = made(population=2)
    live(algorithm, lambda genes: np.array([[1, 5], [0, 0], [0, 0]]))
    assert algorithm.bounds.tolist() == [[0, 7], [0, 1]]


@pytest.mark.parametrize("genome", [Genome("integers", 40, 0, 3), Genome("bits", 90)])
def test_it_spreads_with_any_kind_of_genome(genome):
    algorithm = made(genome, population=20)
    for generation in range(60):
        genome.check(live(algorithm, lambda genes: [part.sum(axis=1) for part in np.array_split(genes, 3, axis=1)]))
        if generation == 0:
            first = len(algorithm.genes)
    assert len(algorithm.genes) > 2 * first


def test_behaviour_is_counted_only_if_a_measure_needs_it():
    for measures, counted in [("[shots,bumps]", False), (["shots", "cells_visited"], True)]:
        settings = {"evolution.algorithm": "map-elites", "evolution.measures": measures}
        assert scenarios.load_scenario("arena", settings).world.behaviour == counted


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"measures": ["shots", "distanse"]}, "evolution.measures: 'distanse' is not a fact .* Did you mean distance"),
        ({"measures": ["shots"]}, "must be a list of two or three facts"),
        ({"measures": ["shots", "shots"]}, "must be different facts"),
        ({"ranges": [[0, 1]]}, "evolution.ranges: must have a .* for foe_range and distance"),
        ({"ranges": [[0, 1], [2, 2]]}, "with low < high"),
    ],
)
def test_a_faulty_grid_is_refused(settings, message):
    with pytest.raises(GridvisionError, match=message):
        scenarios.load_scenario("arena", {"evolution": {"algorithm": "map-elites", **settings}})
