from itertools import count

import numpy as np
import pytest

from evolution.algorithms import Generational, Queue, Tournament
from gridvision import Genome

every_algorithm = pytest.mark.parametrize("algorithm", [Tournament, Queue, Generational])
BRED, BURST = 7.0, 9.0  # no random genome has such genes
NOBODY = np.zeros((0, 2))


def made(algorithm, size, bursts=False, **settings):
    """It asks for one at a time, and its children show how they were made."""
    usual = {"population": size, "bursts": bursts, "brood": 1, "selection": "tournament"}
    copy = algorithm(**usual | settings).for_role(Genome("reals", 2), np.random.default_rng(0))
    copy.breeder.toolbox.register("mutate", lambda genes: (np.full(2, BRED),))
    copy.breeder.toolbox.register("vary", lambda ones, others, burst: np.full_like(ones, BURST if burst else BRED))
    return copy


def founded(population, scores):
    population.initialise(population.random_genomes(len(scores)))
    live_a_generation(population, iter(scores))
    return population


def try_one(population, score):
    genes = population.ask()
    population.told_ids = np.arange(1)
    population.tell(genes, np.array([score], float), {})
    return genes[0, 0]


def live_a_generation(population, scores, stale=False):
    """Return the first gene of each individual that was tried."""
    if population.generation_is_complete():
        population.next_generation(stale)
    tried = []
    while not population.generation_is_complete():
        tried.append(try_one(population, next(scores)))
    return tried


@every_algorithm
def test_generation_0_is_random_and_each_later_one_is_as_many_births_as_members(algorithm):
    population = made(Queue, 5, warm_up=1) if algorithm is Queue else made(algorithm, 5)
    population.initialise(NOBODY)
    first, second = (live_a_generation(population, count()) for _ in range(2))
    assert len(set(first)) == 5 and BRED not in first
    assert (second, len(population.individuals), population.generation) == ([BRED] * 5, 5, 1)


def test_a_child_replaces_the_loser_of_a_tournament_of_three():
    best_lost = 0
    population = founded(made(Tournament, 2), [1, 2])
    for score in range(3, 1003):
        best = population.members()[1].max()
        population.may_overlap = True
        try_one(population, score)
        best_lost += best not in population.members()[1]
    assert best_lost / 1000 == pytest.approx(1 / 2**3, abs=0.03)


def test_with_mutate_all_every_member_is_mutated_and_scored_again():
    population = founded(made(Tournament, 4, mutate_all=True), [100] * 4)
    assert live_a_generation(population, count()) == [BRED] * 8
    assert population.members()[1].max() < 100


def test_stale_members_are_scored_afresh_before_any_child_is_bred():
    population = founded(made(Tournament, 3), [100] * 3)
    members = population.members()[0][:, 0].tolist()
    assert live_a_generation(population, count(), stale=True) == [*members, BRED, BRED, BRED]
    assert population.members()[1].max() < 100


def test_the_queue_drops_the_oldest_even_when_it_is_the_fittest():
    queue = founded(made(Queue, 3), [99, 1, 2])
    queue.next_generation(stale=False)
    try_one(queue, 0)
    assert queue.members()[1].tolist() == [1, 2, 0]


def test_the_queue_warms_up_by_growing_and_then_losing_two_for_each_that_joins():
    queue, sizes = made(Queue, 3, warm_up=2), []
    queue.initialise(NOBODY)
    for birth in range(12):
        queue.may_overlap = True
        try_one(queue, birth)
        sizes.append(len(queue.individuals))
    assert sizes == [1, 2, 3, 4, 5, 6, 5, 4, 3, 3, 3, 3]
    assert queue.members()[1].tolist() == [9, 10, 11]


def test_in_the_warm_up_a_newcomer_is_bred_as_often_as_the_queue_is_full():
    queue = made(Queue, 300, warm_up=4)
    queue.initialise(NOBODY)
    bred = [np.mean(np.array(live_a_generation(queue, count())) == BRED) for _ in range(5)]
    assert bred == pytest.approx([1 / 8, 3 / 8, 5 / 8, 7 / 8, 1], abs=0.07)


def test_the_first_of_a_queues_founders_is_the_last_to_leave():
    queue = made(Queue, 3)
    queue.initialise(np.array([[5.0, 5], [4, 4]]))
    live_a_generation(queue, count())
    assert queue.members()[0][1:, 0].tolist() == [4, 5]


def test_a_generation_replaces_all_of_the_last_but_its_elites():
    population = founded(made(Generational, 4, elites=1), [100, 300, 200, 100])
    best = population.members()[0][1, 0]
    assert live_a_generation(population, count()) == [best, BRED, BRED, BRED]
    assert population.members()[1].tolist() == [0, 1, 2, 3]


@every_algorithm
@pytest.mark.parametrize("given", [2, 6])
def test_founders_are_cut_or_filled_to_the_populations_size(algorithm, given):
    population = made(algorithm, 4)
    population.initialise(np.arange(10.0, 10 + given).repeat(2).reshape(-1, 2))
    tried = live_a_generation(population, count())
    assert len(tried) == 4
    assert sorted(gene for gene in tried if gene >= 10) == [10, 11, 12, 13][:given]


def bursts_among(algorithm, means, bursts=True):
    """The generations that are bred in a burst, when every individual of each earns a given score."""
    population = founded(made(algorithm, 3, bursts), [means[0]] * 3)
    tried = [live_a_generation(population, iter([mean] * 3)) for mean in means[1:]]
    assert all(len(set(genes)) == 1 for genes in tried)
    return [number for number, genes in enumerate(tried, 1) if genes[0] == BURST]


@every_algorithm
def test_a_burst_follows_a_mean_below_that_of_the_last_40_which_are_then_counted_afresh(algorithm):
    assert bursts_among(algorithm, range(100, 0, -1)) == [41, 82]


def test_a_dip_is_stagnant_only_below_the_average():
    assert bursts_among(Queue, [*range(40), 20, 0, 0]) == [42]


@pytest.mark.parametrize(("means", "bursts"), [([5] * 50, True), (range(50), True), (range(50, 0, -1), False)])
def test_there_is_no_burst_without_a_fall_or_when_bursts_are_off(means, bursts):
    assert bursts_among(Queue, means, bursts) == []
