import numpy as np
import pytest

import scenarios
from scenarios.rosters.candidates import Candidates
from scenarios.rosters.choosing import nearest_to, out_of_reach, unlike

GAME = scenarios.load_scenario("arena-solo", {"world.behaviour": True, "seed": 1})


class Coins:
    """Workers for whom a genome is its chance of winning, its two measures, and whether it moves.

    It meets its foe in a share of its games, and draws the rest.
    """

    def __init__(self, seed, meets):
        self.rng, self.meets = np.random.default_rng(seed), meets

    def play_for_contact(self, job, role):
        chance, x, y, moves = job.genes["animals"][job.picks["animals"]].T
        won = self.rng.random(len(job)) < chance
        facts = dict.fromkeys(GAME.levels.schema.slots, np.zeros(len(job)))
        facts |= {"animals_damage": 5 + 5 * won, "avatar_wounds": 5 + 5 * won, "animals_wounds": 12 - 6 * won}
        contact = job.seeds % 100 < 100 * self.meets[job.picks["animals"]]
        facts = {name: values * contact for name, values in facts.items()}
        facts |= {"animals_foe_range": x, "animals_distance": y, "animals_cells_visited": 6 + 99 * moves}
        return facts, contact


def tried(chances, places=0.0, moves=1.0, seed=0, meets=1.0):
    genes = np.zeros((len(chances), 4))
    genes[:, 0], genes[:, 1:3], genes[:, 3] = chances, places, moves
    candidates = Candidates(GAME.match, "animals", genes, 0, Coins(seed, np.resize(meets, len(genes))))
    candidates.play(range(len(genes)), 8)
    return candidates


@pytest.mark.parametrize("seed", range(5))
def test_a_tier_is_near_its_rate_for_a_fraction_of_the_episodes_that_settling_all_would_take(seed):
    chances = np.linspace(0, 1, 100)
    candidates = tried(chances, seed=seed)
    for rate in (0.2, 0.5, 0.8):
        assert chances[nearest_to(candidates, rate, 768)] == pytest.approx(rate, abs=0.06)
    assert candidates.episodes.sum() < 100 * 768 / 5


def test_a_rate_out_of_reach_gets_the_nearest_and_not_one_that_was_settled_before():
    candidates = tried([0.0, 0.1, 0.2, 0.5])
    assert [nearest_to(candidates, rate, 256) for rate in (0.2, 0.95)] == [2, 3]


@pytest.mark.parametrize(
    ("searched", "fresh", "said"), [(0.73, 0.70, True), (0.70, 0.73, True), (0.74, 0.74, False), (0.79, 0.71, False)]
)
def test_a_rate_is_out_of_reach_when_none_came_close_and_the_nearest_is_far_off_by_either_count(searched, fresh, said):
    assert out_of_reach(0.8, searched, fresh) is said


def test_an_agent_that_stands_still_is_no_tier():
    assert nearest_to(tried([0.2, 0.35], moves=[0, 1]), 0.2, 256) == 1


def test_games_without_contact_count_toward_no_tier():
    candidates = tried([0.5, 1.0, 0.0, 0.8, 0.5], meets=[0, 0.6, 0.6, 0.6, 0.6])
    assert [nearest_to(candidates, rate, 768) for rate in (0.8, 0.5)] == [3, 4]
    assert candidates.contacts[[3, 4]].min() >= 768


def test_styles_are_winners_that_lie_far_apart():
    places = [(0, 0), (0.02, 0), (1, 0), (0, 1), (0.5, 0.5), (3, 3)]
    candidates = tried([1, 0.8, 0.8, 0.8, 0.8, 0.3], places)
    chosen = unlike(candidates, 6, ("foe_range", "distance"), np.ones(2), 5, 128)
    assert sorted(chosen) in ([0, 2, 3, 4], [1, 2, 3, 4])
    assert candidates.episodes[chosen].min() == 128
