import numpy as np
import pytest

from evolution.opponents import HallOfFame, LastChampion, Nash, Recent, maximin

ROCK_PAPER_SCISSORS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])


def after(scheme, generations, rng, lead=lambda one, other: 0):
    """Each side's champion is its generation's number. `lead` is how far side 0's is ahead of side 1's."""
    for number in range(generations):
        for side, genes, rivals in scheme.admit([np.array([number])] * 2, number, rng):
            pairs = [(genes[0], rival) if side == 0 else (rival, genes[0]) for (rival,) in rivals]
            scheme.learn(side, np.array([(lead(*pair), 0) for pair in pairs], float))
    return scheme


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_every_trial_is_against_the_other_sides_last_champion(rng):
    scheme = after(LastChampion(), 3, rng)
    scheme.admit([np.array([5]), np.array([6])], 3, rng)
    assert [scheme.choose(side, 3, rng).tolist() for side in (0, 1)] == [[[5]] * 3, [[6]] * 3]


def test_the_hall_of_fame_offers_the_last_champion_first_and_then_any(rng):
    rivals = after(HallOfFame(24), 10, rng).choose(0, 200, rng)[:, 0]
    assert (rivals[0], set(rivals)) == (9, set(range(10)))


def test_with_one_trial_the_hall_is_still_met(rng):
    hall = after(HallOfFame(24), 4, rng)
    assert {hall.choose(0, 1, rng).item() for _ in range(100)} == {0, 1, 2, 3}


def test_a_full_hall_is_a_uniform_sample_of_the_past_beside_the_last_champion(rng):
    halls = np.array([after(HallOfFame(3), 10, rng).past[0][:, 0] for _ in range(400)])
    assert np.bincount(halls.ravel()) / 400 == pytest.approx([3 / 9] * 9 + [1], abs=0.07)


@pytest.mark.parametrize(
    ("payoffs", "mixture"),
    [
        (ROCK_PAPER_SCISSORS, [1 / 3] * 3),
        ([[3, -1], [-1, 1]], [1 / 3, 2 / 3]),
        ([[1, 2], [3, 4]], [0, 1]),
        ([[0]], [1]),
    ],
)
def test_maximin_solves_games_whose_answer_is_known(payoffs, mixture):
    assert maximin(np.array(payoffs, float)) == pytest.approx(mixture, abs=1e-6)


def test_nash_offers_every_champion_of_a_cycle(rng):
    nash = after(Nash(), 3, rng, lambda one, other: ROCK_PAPER_SCISSORS[one, other])
    assert [nash.choose(side, 3, rng)[:, 0].tolist() for side in (0, 1)] == [[0, 1, 2]] * 2


def test_nash_never_forgets_each_sides_strongest_champion(rng):
    nash = after(Nash(3), 9, rng, lambda one, other: 10 * (one == 1) - 10 * (other == 4))
    assert [nash.choose(side, 2, rng)[:, 0].tolist() for side in (0, 1)] == [[1, 1], [4, 4]]
    assert nash.table.shape == (3, 3)


def test_recent_opponents_span_the_whole_past_and_half_are_of_its_last_eighth(rng):
    scheme = after(Recent(24), 801, rng)
    rivals = scheme.choose(1, 1000, rng)[:, 0]
    assert len(scheme.past[1]) == 25
    assert (rivals.min(), rivals.max()) == (0, 800)
    assert np.mean(rivals > 700) == pytest.approx(0.5, abs=0.05)
