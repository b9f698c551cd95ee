"""Whole searches on a toy game, in which a genome scores its share of ones, less its rival's, and some luck."""

from functools import partial
from itertools import islice

import numpy as np
import pytest

from evolution import Algorithm
from evolution.algorithms import Generational, Queue, Tournament, genetic
from evolution.algorithms.individual import EvolutionError
from evolution.search import Search
from evolution.seeds import generator
from gridvision import Genome


class Climber(Algorithm):
    """Not a genetic algorithm, and told a whole generation at a time."""

    def initialise(self, founders):
        self.parent = self.random_genomes(1)[0]

    def ask(self):
        return self.mutants(np.tile(self.parent, (self.population, 1)), 0.04)

    def tell(self, genes, fitness, facts):
        self.parent = genes[fitness.argmax()]


ALGORITHMS = {
    "tournament": partial(Tournament, selection="tournament", mutation_rate=0.04),
    "mutate-all": partial(Tournament, mutate_all=True, mutation_rate=0.04),
    "queue": partial(Queue, selection="tournament", crossover="two-point", mutation_rate=0.04),
    "generational": partial(Generational, selection="tournament", crossover="two-point", elites=1, mutation_rate=0.04),
    "climber": lambda bursts, **settings: Climber(**settings),
}
OPPONENTS = ["alone", "last-champion", "hall-of-fame", "recent", "nash"]

every_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)
every_scheme = pytest.mark.parametrize("opponents", OPPONENTS)


def new_search(algorithm="tournament", opponents="alone", size=5, seed=1, bursts=False, roles=2, **others):
    others |= {"shaping": "shaping_bar" in others, **({} if opponents == "alone" else {"opponents": opponents})}
    usual = {"population": size, "bursts": bursts, "trials": 2, "brood": 3, "in_flight": 6, "hall_size": 2}
    settings, count = ALGORITHMS[algorithm](**usual | others), 1 if opponents == "alone" else roles
    return Search([settings.for_role(Genome("bits", 24), generator(seed, role)) for role in range(count)], seed)


def begun(*arguments, **options):
    search = new_search(*arguments, **options)
    search.begin()
    return search


def toy_game(batch):
    own = batch.genes.mean(axis=1, keepdims=True) + batch.seeds % 100 / 1000
    if not batch.rivals:
        return own[..., np.newaxis]
    lead = own - batch.rivals[1 - batch.role].mean(axis=1)
    return np.stack([lead, -lead][:: -1 if batch.role else 1], axis=-1)


def generations(search, count, game=toy_game, turn=0):
    """Tell the oldest batch each time, or with a `turn` of -1 the newest."""

    def endless():
        while True:
            batch = search.ask()[turn]
            if ended := search.tell(batch, game(batch)):
                yield ended

    return list(islice(endless(), count))


def figures(ended):
    return ended and vars(ended) | {"champions": np.array(ended.champions).tolist()}


def take_turn(search):
    """Tell the oldest batch. Return all that was out, and the generation that it ended, if any."""
    batches = search.ask()
    out = [
        (batch.genes.tolist(), batch.seeds.tolist(), [np.array(each).tolist() for each in batch.rivals])
        for batch in batches
    ]
    return out, figures(search.tell(batches[0], toy_game(batches[0]))), search.generation


@every_algorithm
@pytest.mark.parametrize("opponents", ["alone", "last-champion"])
def test_every_role_learns(algorithm, opponents):
    search = begun(algorithm, opponents, size=20, brood=10, in_flight=10)
    assert min(champion.mean() for champion in generations(search, 20)[-1].champions) > 0.9


@every_algorithm
@every_scheme
def test_a_search_restored_at_every_tell_equals_an_unbroken_one(algorithm, opponents, monkeypatch):
    monkeypatch.setattr(genetic, "STAGNATION_WINDOW", 1)
    make = partial(new_search, algorithm, opponents, bursts=True, shaping_bar=0.0, shaping_step=0.3)
    unbroken = make()
    unbroken.begin()
    state = unbroken.state()
    while unbroken.generation < 6:
        restored = make()
        restored.restore(state)
        assert take_turn(restored) == take_turn(unbroken)
        state = restored.state()


@every_scheme
def test_a_state_is_not_changed_by_what_the_search_does_next(opponents):
    search = begun(opponents=opponents)
    generations(search, 2)
    state, futures = search.state(), []
    for _ in range(3):
        futures.append([take_turn(search) for _ in range(12)])
        search.restore(state)
    assert futures[0] == futures[1] == futures[2]


def test_one_seed_gives_one_search_and_another_seed_another():
    one, again, other = ([*map(figures, generations(begun(seed=seed), 3))] for seed in (1, 1, 2))
    assert one == again != other


@every_algorithm
@pytest.mark.parametrize("size", [2, 3, 5])
@pytest.mark.parametrize("in_flight", [1, 64])
def test_a_tiny_population_runs_at_exactly_its_size(algorithm, size, in_flight):
    search = begun(algorithm, size=size, brood=16, in_flight=in_flight)
    assert [ended.number for ended in generations(search, 5)] == [0, 1, 2, 3, 4]
    assert len(search.ranked[0]) == size


@pytest.mark.parametrize("algorithm", ["tournament", "queue", "generational"])
def test_a_generation_costs_its_members_times_their_trials(algorithm):
    assert [ended.episodes for ended in generations(begun(algorithm), 4)] == [10, 20, 30, 40]


@pytest.mark.parametrize("algorithm", list(ALGORITHMS)[:-1])
@every_scheme
def test_batches_may_be_told_in_any_order(algorithm, opponents):
    assert [ended.number for ended in generations(begun(algorithm, opponents), 4, turn=-1)] == [0, 1, 2, 3]


def test_as_many_children_are_out_as_in_flight_allows():
    search = begun(size=20, brood=4, in_flight=9)
    generations(search, 1)
    assert [len(batch.genes) for batch in search.ask()] == [4, 4]


@every_scheme
def test_no_episode_seed_is_used_twice(opponents):
    seeds = []
    generations(begun("queue", opponents), 5, lambda batch: seeds.extend(batch.seeds.ravel()) or toy_game(batch))
    assert len(set(seeds)) == len(seeds) >= 50


@pytest.mark.parametrize(("caution", "fitness"), [(0, 30), (0.5, 30 - 0.5 * np.std([10, 20, 60])), (5, 10)])
def test_fitness_is_the_mean_less_some_of_the_spread_but_no_less_than_the_worst(caution, fitness):
    def game(batch):
        return np.tile([[10.0], [20], [60]], (len(batch.genes), 1, 1))

    assert generations(begun(trials=3, caution=caution), 1, game)[0].means == pytest.approx((fitness,))


@every_algorithm
def test_each_role_plays_the_others_last_champion(algorithm):
    search = begun(algorithm, "last-champion")
    (last,) = generations(search, 1)

    def game(batch):
        assert (batch.rivals[1 - batch.role] == last.champions[1 - batch.role]).all()
        return toy_game(batch)

    for _ in range(4):
        (last,) = generations(search, 1, game)


def test_members_are_scored_afresh_only_when_their_opponent_changes():
    search, changes = begun("tournament", "last-champion", size=2), set()
    (before,) = generations(search, 1)
    for _ in range(20):
        (ended,) = generations(search, 1)
        changed = not np.array_equal(ended.champions[1], before.champions[1])
        assert (search.ask() and search.populations[0].algorithm.awaited > 0) == changed
        changes.add(changed)
        before = ended
    assert changes == {True, False}


def copes_up_to(limit):
    return lambda batch: np.full((*batch.seeds.shape, 1), 400.0 if batch.difficulty <= limit else 399.0)


@every_algorithm
def test_shaping_raises_the_difficulty_only_while_the_mean_reaches_the_bar(algorithm):
    search = begun(algorithm, shaping_bar=400, shaping_step=0.02, brood=1, in_flight=1)
    assert [ended.difficulty for ended in generations(search, 6, copes_up_to(0.04))] == [0, 0.02, 0.04, *[0.06] * 3]


def test_a_tournaments_old_scores_do_not_carry_it_to_a_difficulty_it_cannot_cope_with():
    def game(batch):
        return np.full((*batch.seeds.shape, 1), 0.0 if batch.difficulty else 9000.0)

    assert generations(begun(size=20, shaping_bar=400), 6, game)[-1].difficulty == 0.02


@every_algorithm
def test_shaping_stops_at_full_difficulty(algorithm):
    search = begun(algorithm, shaping_bar=400, shaping_step=0.4)
    assert [ended.difficulty for ended in generations(search, 5, copes_up_to(1))] == [0, 0.4, 0.8, 1, 1]


def test_without_shaping_the_difficulty_is_full_from_the_start():
    assert {batch.difficulty for batch in begun().ask()} == {1}


@every_algorithm
def test_each_of_three_roles_meets_the_last_champions_of_both_others(algorithm):
    search, champions = begun(algorithm, "last-champion", roles=3), []

    def game(batch):
        for role, rivals in enumerate(batch.rivals):
            assert rivals is None if role == batch.role else not champions or (rivals == champions[-1][role]).all()
        return np.tile(batch.genes.mean(axis=1)[:, None, None], (1, 2, 3))

    for _ in range(4):
        champions.append(generations(search, 1, game)[0].champions)
    assert [len(each) for each in champions] == [3] * 4


def test_an_algorithm_is_told_a_whole_generation_with_each_individuals_mean_facts():
    told = []

    class Listener(Climber):
        common_seeds = True

        def tell(self, genes, fitness, facts):
            told.append((genes, facts))

    search = Search([Listener(population=7, brood=3, trials=2).for_role(Genome("bits", 24), generator(1))], 1)
    search.begin()
    batches = search.ask()
    for batch in batches:
        ones = batch.genes.sum(axis=1).repeat(2) + np.tile([-1, 1], len(batch.genes))
        search.tell(batch, toy_game(batch), lambda ones=ones: {"ones": ones})
    ((genes, facts),) = told
    assert [len(batch.genes) for batch in batches] == [3, 3, 1]
    assert facts["ones"].tolist() == genes.sum(axis=1).tolist()
    assert len({tuple(row) for batch in batches for row in batch.seeds.tolist()}) == 1
    assert set(search.ask()[0].seeds.ravel()).isdisjoint(batches[0].seeds.ravel())


@every_algorithm
@pytest.mark.parametrize("score", [np.nan, np.inf, -np.inf])
def test_a_fitness_that_is_not_finite_is_refused_and_never_told(algorithm, score):
    search = begun(algorithm)
    batches = search.ask()
    with pytest.raises(EvolutionError, match=f"must be a finite number, but is {score}"):
        search.tell(batches[0], toy_game(batches[0]) + score)
    assert search.ask() == batches


def test_rivalry_takes_a_share_of_the_rivals_fitness_off():
    def game(batch):
        return np.tile([30.0, 10.0], (*batch.seeds.shape, 1))

    assert generations(begun(opponents="recent", rivalry=0.5), 1, game)[0].means == (25, -5)
