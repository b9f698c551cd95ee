"""The search for handicaps, on curves that are known."""

import numpy as np
import pytest

from evolution.intervals import estimate
from scenarios.rosters.handicaps import FIRST, HANDICAPS, RateCurve
from scenarios.rosters.picks import Pick, difficulty_of, order_in_words, order_of

RATES = (0.25, 0.5, 0.7)


def staircase(handicap):
    """Mostly steps, of about seven points."""
    return 1 / (1 + np.exp(-2 + 2 * handicap + 0.3 * np.floor(12 * handicap + 0.3)))


def cliff(handicap):
    return np.where(handicap < 0.3, 0.8 - 0.4 * handicap, 0.3 - 0.2 * handicap)


def search(truth, rates, seed):
    curve, rng = RateCurve(), np.random.default_rng(seed)
    for number in range(-1, 6):
        for handicap in FIRST if number < 0 else curve.handicaps_for(rates, exploring=number < 3):
            curve.add(handicap, rng.random(96 if number < 0 else 192) < truth(handicap))
    return np.array(curve.handicaps_for(rates))


def test_rates_are_met_in_spite_of_noise_and_steps():
    misses = np.abs([staircase(search(staircase, RATES, seed)) - RATES for seed in range(12)])
    least = np.abs(staircase(HANDICAPS)[:, np.newaxis] - RATES).min(axis=0)  # some rates fall within a step
    assert np.mean(misses <= 0.05) >= 0.9 and (misses - least).mean() < 0.015


def test_a_cliff_is_not_mistaken_for_a_slope():
    misses = np.abs([cliff(search(cliff, (0.2, 0.72), seed)) - (0.2, 0.72) for seed in range(6)])
    assert misses.max() <= 0.05


def test_a_rate_beyond_an_end_gets_that_end():
    assert search(cliff, (0.95, 0.01), 0).tolist() == [0, 1]


def test_handicaps_at_which_no_game_counted_still_give_an_answer():
    curve = RateCurve()
    for handicap in FIRST:
        curve.add(handicap, np.zeros(0))
    assert set(curve.handicaps_for(RATES)) <= set(HANDICAPS)


@pytest.mark.parametrize(
    ("wins", "verdict"), [(21, "in order"), (20, "too close to tell"), (18, "too close to tell"), (5, "out of order")]
)
def test_the_order_is_by_the_rates_that_were_asked_for(wins, verdict):
    def tier(wanted, *counts):
        cells = zip([("kiter", "caves"), ("camper", "caves")], counts, strict=True)
        return Pick("", None, {}, wanted, cells={cell: estimate(1.0 * (np.arange(80) < won)) for cell, won in cells})

    order = order_of([tier(0.7, wins, 60), tier(0.2, 20, 20)])
    assert order == {("kiter", "caves"): verdict, ("camper", "caves"): "in order"}
    assert (f"{verdict.capitalize()}: kiter on caves." in order_in_words(order)) == (verdict != "in order")
    assert f"won more in {1 + (verdict == 'in order')} of the 2 comparisons." in order_in_words(order)
    assert order_of([tier(0.5, 1, 2), tier(0.5, 2, 1)]) == {}


def test_the_lowest_rate_is_easy_and_the_highest_hard():
    assert [difficulty_of(rate, (0.7, 0.2, 0.5)) for rate in (0.7, 0.2, 0.5)] == ["hard", "easy", "medium"]
    assert difficulty_of(0.5, [0.5]) == ""
