import random

import numpy as np
import pytest
from deap import tools

from evolution.algorithms.breeder import Breeder
from evolution.algorithms.individual import EvolutionError, Individual, Members
from gridvision import Genome


def breeder(size=12, select="tournament", **rates):
    chosen = {"selection": select, "crossover": "two-point", "mutation": "usual"}
    return Breeder(Genome("integers", size, 0, 9), np.random.default_rng(0), chosen, **rates)


def family(scores, size=12):
    """Every gene of a member is its number."""
    return Members(Individual(np.full(size, number, np.int32), score) for number, score in enumerate(scores))


def test_each_parent_wins_a_tournament_of_three():
    children = breeder(rate=0, jump_rate=0).children(family([1, 2]), 2000)
    assert np.mean(children[:, 0] == 0) == pytest.approx(1 / 2**3, abs=0.02)


def test_two_point_crossover_puts_one_stretch_of_the_second_parent_into_the_first():
    faithful = breeder(rate=0, jump_rate=0, select=lambda members, count: members)
    children = faithful.children(family([1, 1]), 100)
    assert not children[:, 0].any()
    assert set(np.count_nonzero(np.diff(children), axis=1)) == {1, 2}


def test_breeding_changes_neither_the_members_nor_their_order():
    members, rough = family([3, 1, 2]), breeder(rate=1, select=lambda members, count: members.reverse() or members)
    rough.children(members, 20)
    assert [member.genes.tolist() for member in members] == [[number] * 12 for number in range(3)]


def test_a_genome_of_one_gene_can_be_bred():
    assert breeder(size=1).children(family([1, 2], size=1), 5).shape == (5, 1)


def test_the_global_generator_neither_decides_the_children_nor_is_changed():
    broods = []
    for seed in (1, 2):
        random.seed(seed)
        before = random.getstate()
        broods.append(breeder().children(family([3, 1, 2]), 20))
        assert random.getstate() == before
    assert np.array_equal(*broods)


@pytest.mark.parametrize("select", [tools.selRoulette, lambda members, count: None, lambda members, count: [0, 1]])
def test_a_selection_that_returns_no_members_is_refused(select):
    broken = breeder(select=select)
    with pytest.raises(EvolutionError, match="selection must return a list of some of the members"):
        broken.children(family([0, 0]), 1)
