"""The verdict, on searches that are really run on games whose truth is known.

Run this file as a script, with a number of seeds, to count how often each verdict comes out.
"""

import sys
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from evolution.algorithms import Generational, Tournament
from evolution.coevolution_progress import hold_tournament, judge, judge_runs, rise, sample_generations
from evolution.search import Search
from evolution.seeds import generator
from gridvision import Genome


def rock_paper_scissors(first, second):
    return np.array([0.5, 1.0, 0.0])[(first[..., 0] - second[..., 0]) % 3]


def bigger_number(first, second):
    """Each side's number is the sum of its genes, with a little luck added, so a wider lead is safer."""
    return 1 / (1 + np.exp(np.clip(second.sum(axis=-1) - first.sum(axis=-1), -50, 50)))


# Each game's genome, mutation rate and jump rate. A gene that could only creep would never get from 2 to 0.
BREEDING = {
    rock_paper_scissors: (Genome("integers", 1, 0, 2), 0.0, 0.2),
    bigger_number: (Genome("reals", 4), 0.2, 0.0),
}


def champions_of(game, seed, selection, generations=64):
    """Without `selection` parents are drawn at random, and no score says anything about anyone."""
    genome, rate, jump_rate = BREEDING[game]
    settings = {
        "population": 12,
        "mutation_rate": rate,
        "jump_rate": jump_rate,
        "crossover": "two-point",
        "in_flight": 32,
    }
    algorithm = Tournament(**settings) if selection else Generational(selection="random", **settings)
    search = Search([algorithm.for_role(genome, generator(seed, 0, role)) for role in (0, 1)], seed)
    search.begin()
    champions = []
    while len(champions) <= generations:
        batch = search.ask()[0]
        share = game(batch.genes[:, np.newaxis], batch.rivals[1 - batch.role]) * selection
        if ended := search.tell(batch, np.stack([share, share], axis=-1)):
            champions.append(ended.champions)
    return np.array(champions)


def verdict_on(game, seed, selection=True):
    """As in a report, each pairing is known only from a dozen games."""
    champions, rng = champions_of(game, seed, selection), np.random.default_rng(seed)

    def play(first, second):
        return rng.binomial(12, game(champions[first, 0], champions[second, 1])) / 12

    return judge(hold_tournament(play, len(champions) - 1), play)


CASES = [
    (rock_paper_scissors, True, "cycling"),
    (bigger_number, True, "improving"),
    (rock_paper_scissors, False, "level"),
    (bigger_number, False, "level"),
]


@pytest.mark.parametrize(("game", "selection", "word"), CASES)
def test_the_verdict_is_right_on_games_whose_truth_is_known(game, selection, word):
    assert [verdict_on(game, seed, selection).word for seed in range(5)].count(word) >= 4


def judged(strength, last=60):
    def play(first, second):
        return 1 / (1 + np.exp(strength(second) - strength(first)))

    return judge(hold_tournament(play, last), play)


def test_a_run_that_improves_only_at_first_is_level():
    assert judged(lambda generation: np.minimum(generation, 10)).word == "level"


def test_a_decline_is_not_called_improving_or_cycling():
    verdict = judged(lambda generation: -generation / 10)
    assert verdict.word == "level"
    assert verdict.gain.high < 0


def test_runs_that_each_beat_only_their_own_past_are_not_improving():
    def play(first, second):
        return 1 / (1 + np.exp((second - first) / 10))

    tournaments, plays, noise = (
        [hold_tournament(play, 60)] * 4,
        [play] * 4,
        np.random.default_rng(0).normal(size=(4, 4)),
    )
    assert judge(tournaments[0], play).word == "improving"
    assert judge_runs(tournaments, plays, 0.5 + noise / 20).word == "level"
    assert judge_runs(tournaments, plays, 0.7 + noise / 20).word == "improving"


def test_a_short_run_gets_no_verdict():
    assert judged(lambda generation: generation, last=7) is None


def test_a_long_run_costs_no_more_games_than_a_short_one():
    def pairings(last):
        counts = []

        def play(first, second):
            counts.append(len(first))
            assert 0 <= min(*first, *second) <= max(*first, *second) <= last
            return np.full(len(first), 0.5)

        judge(hold_tournament(play, last), play)
        return sum(counts)

    assert pairings(8) < pairings(1000) == pairings(1_000_000) < 500


def test_the_sample_holds_both_ends_and_no_generation_twice():
    assert sample_generations(3).tolist() == [0, 1, 2, 3]
    assert sample_generations(150).tolist() == list(range(0, 151, 10))


def test_a_random_walk_is_seldom_taken_for_a_rise():
    walks = np.random.default_rng(0).normal(size=(200, 12)).cumsum(axis=1)
    naive = sum(stats.linregress(np.arange(12), walk, alternative="greater").pvalue < 0.025 for walk in walks)
    assert sum(rise(walk).low > 0 for walk in walks) < 20 < naive


if __name__ == "__main__":
    for game, selection, _ in CASES:
        words = Counter(verdict_on(game, seed, selection).word for seed in range(int(sys.argv[1])))
        print(game.__name__, "with" if selection else "without", "selection:", dict(words))
