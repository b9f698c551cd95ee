import random

import numpy as np
import pytest
from deap import tools

from evolution.algorithms.individual import EvolutionError, Individual, Members
from evolution.algorithms.operators import (
    cross_and_mutate_reals,
    cross_sections,
    cross_uniformly,
    mutate,
    on_lists,
    random_genomes,
    roulette,
)
from gridvision import Genome

MANY = 40_000
INTEGERS, REALS, BITS = Genome("integers", MANY, -3, 3), Genome("reals", MANY), Genome("bits", MANY)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def members(scores):
    return Members(Individual(np.array([number]), score) for number, score in enumerate(scores))


def shares(values, among):
    return [np.mean(np.asarray(values) == each) for each in among]


def mutated(genome, rng, start=0, rate=0.1, jump_rate=0.0, burst=False):
    genes = np.full(genome.size, start, genome.dtype)
    return mutate(genes, genome=genome, rate=rate, jump_rate=jump_rate, rng=rng, burst=burst)[0]


def test_the_wheel_picks_whom_deaps_picks_from_the_same_draws(rng, monkeypatch):
    population = members(sorted(rng.uniform(0.1, 9, 20), reverse=True))  # DEAP lays its wheel out best first
    monkeypatch.setattr(random, "random", np.random.default_rng(1).random)
    assert roulette(population, 300, rng=np.random.default_rng(1)) == tools.selRoulette(population, 300)


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([0, 0, 0, 0], [1 / 4] * 4),
        ([1, 1, 1.01], [1 / 3] * 3),
        ([0, 1, 0, 3], [0, 1 / 4, 0, 3 / 4]),
        ([1e308, 1e308], [1 / 2] * 2),
    ],
)
def test_the_wheel_draws_in_proportion_to_fitness(rng, scores, expected):
    drawn = [member.genes[0] for member in roulette(members(scores), 6000, rng=rng)]
    assert shares(drawn, range(len(scores))) == pytest.approx(expected, rel=0.08)


def test_the_wheel_refuses_negative_fitness(rng):
    with pytest.raises(EvolutionError, match="needs fitness of 0 or more, but got -2"):
        roulette(members([5, -2]), 1, rng=rng)


def test_random_genes_fill_their_range(rng):
    assert shares(random_genomes(INTEGERS, 1, rng), range(-3, 4)) == pytest.approx([1 / 7] * 7, abs=0.01)
    assert shares(random_genomes(BITS, 1, rng), (0, 1)) == pytest.approx([0.5, 0.5], abs=0.01)
    assert np.quantile(random_genomes(REALS, 1, rng), (0, 0.25, 1)) == pytest.approx((-1, -0.5, 1), abs=0.02)


def test_uniform_crossover_takes_each_gene_from_either_parent(rng):
    (child,) = cross_uniformly(np.zeros(MANY), np.ones(MANY), rng=rng)
    assert shares(child, (0, 1)) == pytest.approx([0.5, 0.5], abs=0.01)
    assert np.mean(child[1:] == child[:-1]) == pytest.approx(0.5, abs=0.01)


def test_crossover_of_sections_never_cuts_one(rng):
    (child,) = cross_sections(np.zeros(90), np.ones(90), sections=lambda genes: np.arange(len(genes)) // 3, rng=rng)
    assert {tuple(section) for section in child.reshape(-1, 3)} == {(0, 0, 0), (1, 1, 1)}


@pytest.mark.parametrize(("burst", "chance", "power"), [(False, 0.1, 1), (True, 0.5, 2)])
def test_reals_move_by_the_papers_formula(rng, burst, chance, power):
    genes = mutated(REALS, rng, burst=burst)
    moves, levels = genes[genes != 0], np.array([0.25, 0.5, 0.9])
    assert len(moves) / MANY == pytest.approx(chance, abs=0.01)
    assert np.mean(moves > 0) == pytest.approx(0.5, abs=0.03)
    assert np.quantile(abs(moves), levels) == pytest.approx(abs(np.log(1 - levels)) ** power / 10, rel=0.1)


def test_bits_flip(rng):
    assert shares(mutated(BITS, rng, start=1), (0, 1)) == pytest.approx([0.1, 0.9], abs=0.01)


@pytest.mark.parametrize(("rate", "burst", "chance"), [(0.1, False, 0.1), (0.1, True, 0.5), (0.6, True, 1)])
def test_integers_creep_up_as_often_as_down(rng, rate, burst, chance):
    genes = mutated(INTEGERS, rng, rate=rate, burst=burst)
    assert shares(genes, (-1, 0, 1)) == pytest.approx([chance / 2, 1 - chance, chance / 2], abs=0.01)


def test_creep_stays_within_the_genomes_range(rng):
    assert set(mutated(INTEGERS, rng, start=3, rate=1)) == {2, 3}


def test_integers_jump_to_any_value(rng):
    genes = mutated(INTEGERS, rng, start=3, rate=0, jump_rate=0.35)
    assert shares(genes, range(-3, 4)) == pytest.approx([0.05] * 6 + [0.7], abs=0.01)


def test_an_outside_operator_is_held_to_the_genome():
    genome = Genome("integers", 3, -3, 3)
    (child,) = on_lists(lambda genes: ([gene + 1.6 for gene in genes],), genome)(np.array([-3, 0, 3]))
    assert (child.tolist(), child.dtype) == ([-1, 2, 3], genome.dtype)


@pytest.mark.parametrize("result", [([1, 2],), ([1, 2, float("nan")],), [1, 2, 3]])
def test_an_outside_operator_that_returns_no_genome_is_refused(result):
    with pytest.raises(EvolutionError, match="starts with 3 finite genes"):
        on_lists(lambda genes: result, Genome("reals", 3))(np.zeros(3))


@pytest.mark.parametrize("burst", [False, True])
@pytest.mark.parametrize("rate", [0, 0.1, 1])
def test_a_brood_of_reals_bred_at_once_is_the_one_bred_a_child_at_a_time(rate, burst):
    ones, others = np.random.default_rng(0).normal(0, 5, (2, 7, 40))
    fast, slow = np.random.default_rng(1), np.random.default_rng(1)
    options = {"genome": Genome("reals", 40), "rate": rate, "jump_rate": 0, "rng": slow, "burst": burst}
    expected = [mutate(cross_uniformly(*pair, rng=slow)[0], **options)[0] for pair in zip(ones, others, strict=True)]
    assert np.array_equal(cross_and_mutate_reals(ones, others, burst, rate=rate, rng=fast), expected)
    assert fast.random() == slow.random()
