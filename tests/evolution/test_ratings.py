from itertools import permutations

import numpy as np
import pytest

from evolution.ratings import Games, circle, ratings

TRUTH = np.array([1000, 1100, 1300, 900])


def played(chance, players, games=200, seed=0):
    firsts, seconds = np.transpose(list(permutations(range(players), 2)))
    draws = np.random.default_rng(seed).random((len(firsts), games))
    return Games(firsts, seconds, (draws < chance(firsts, seconds)[:, np.newaxis]).astype(float))


def by_rating(firsts, seconds):
    """The first side is worth 150 points."""
    return 1 / (1 + 10 ** ((TRUTH[seconds] - TRUTH[firsts] - 150) / 400))


def test_intervals_cover_the_true_ratings_though_one_side_is_favoured():
    found = [ratings(played(by_rating, 4, 60, seed))[1:] for seed in range(40)]
    covered = [each.low <= true <= each.high for row in found for each, true in zip(row, TRUTH[1:], strict=True)]
    assert np.mean(covered) > 0.9
    assert np.mean([[each.value for each in row] for row in found], axis=0) == pytest.approx(TRUTH[1:], abs=12)


def test_a_player_that_wins_everything_has_a_finite_rating():
    first, second = ratings(played(lambda firsts, seconds: firsts * 1.0, 2))
    assert first.value == 1000 < 1800 < second.value < 3000


def test_a_circle_is_found_only_where_there_is_one():
    def scissors(firsts, seconds):
        """Player 0 loses to all, and of the others each beats the next."""
        return np.select([firsts == 0, seconds == 0, seconds == firsts % 3 + 1], [0.1, 0.9, 0.7], 0.3)

    assert circle(played(scissors, 4)) in ([1, 2, 3], [2, 3, 1], [3, 1, 2])
    assert circle(played(by_rating, 4)) == []
    assert not any(circle(played(lambda firsts, _: np.full(len(firsts), 0.5), 4, seed=seed)) for seed in range(20))
