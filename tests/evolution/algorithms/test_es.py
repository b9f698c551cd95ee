import numpy as np
import pytest

import scenarios
from evolution.algorithms.es import EvolutionStrategy, utilities
from gridvision import Genome, GridvisionError
from tests.tiny_runs import outcome, tiny_run


def started(size=10, founders=(), **settings):
    strategy = EvolutionStrategy(**settings).for_role(Genome("reals", size), np.random.default_rng(0))
    strategy.initialise(np.reshape(founders, (-1, size)))
    return strategy


def climbed(strategy, fitness, generations=150):
    for _ in range(generations):
        genes = strategy.ask()
        strategy.tell(genes, fitness(genes), {})
    return strategy


def bowl(genes):
    return -np.square(genes - np.linspace(-2, 2, 10)).sum(axis=1)


def test_it_finds_the_top_of_a_noisy_bowl():
    noise = np.random.default_rng(1)
    found = climbed(
        started(population=20, weight_decay=0), lambda genes: bowl(genes) + noise.normal(0, 0.3, len(genes))
    ).champion()
    assert bowl(np.zeros((1, 10))) < -16 and bowl(found[np.newaxis]) > -0.1  # a third of the noise


def test_only_the_order_of_fitness_counts():
    one, other = (climbed(started(), fitness, 5).champion() for fitness in (bowl, lambda genes: bowl(genes) ** 3 + 7))
    assert one.tolist() == other.tolist()


@pytest.mark.parametrize("population", [2, 7, 8])
def test_samples_come_in_mirrored_pairs_round_the_founder(population):
    genes = started(2, [3.0, 4.0], population=population).ask()
    assert len(genes) == population
    assert (genes[:-1:2] + genes[1::2]) / 2 == pytest.approx(np.tile([3, 4], (population // 2, 1)))


def test_equals_share_their_rank_so_flat_ground_moves_nothing():
    assert utilities(np.array([5.0, 1, 5, 9])).tolist() == [0, -0.75, 0, 0.75]
    assert not climbed(started(), lambda genes: np.zeros(len(genes)), 3).champion().any()


def test_a_run_is_the_same_on_two_threads_and_across_a_resume(tmp_path):
    unbroken = tiny_run(tmp_path / "unbroken", "arena-steering", {"evolution.hall_size": 2}, generations=5)
    tiny_run(tmp_path / "resumed", "arena-steering", {"evolution.hall_size": 2}, generations=2, workers=2)
    assert outcome(scenarios.resume(tmp_path / "resumed", generations=5, workers=2)) == outcome(unbroken)


def test_genes_that_are_not_reals_are_refused():
    with pytest.raises(GridvisionError, match="es evolves reals, but animals has 180 integers"):
        scenarios.load_scenario("arena", {"evolution.algorithm": "es"})
