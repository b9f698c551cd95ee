"""Agents that may be picked, and their results so far. More episodes are played only for those that need them."""

from collections.abc import Sequence

import numpy as np

from evolution.seeds import Stream
from gridvision.engine.match import Match
from gridvision.world import Facts
from scenarios.play.jobs import Job, Workers
from scenarios.play.scoring import fresh_seeds, split_results

LEAST_DAMAGE = 0.1  # the share of its foes' health that an agent must take, to count as fighting
LEAST_CELLS = 3  # that it must visit for each of its bodies, to count as moving
LEAST_CONTACT = 0.1  # the share of its games in which its team must see a foe, for a win rate to mean anything


def results_of(game: Match, role: str, facts: Facts, contact: np.ndarray) -> Facts:
    """A role's fitness and facts in each episode. With a foe, add `win_rate` and the outcomes that no fact hides."""
    results = {**game.facts_of(facts, role), "fitness": game.fitness(facts, role)}
    if not (foes := game.world.foes_of(role)):
        return results
    win_rate = np.nan_to_num(game.wins(facts, role, foes[0]))
    return split_results(win_rate) | {"contact": contact * 1.0} | results | {"win_rate": win_rate}


class Candidates:
    """Rows of genes for one role of a game. All play the same seeds, as far as each has got."""

    def __init__(self, game: Match, role: str, genes: np.ndarray, seed: int, pool: Workers) -> None:
        self.game, self.role, self.genes, self.seed, self._pool = game, role, genes, seed, pool
        self.episodes = np.zeros(len(genes), int)
        self.contacts = np.zeros(len(genes), int)  # the episodes in which its team saw a foe
        self.points = np.zeros(len(genes))  # from those alone: 1 for a win, and a half for a draw
        self._sums: dict[str, np.ndarray] = {}

    def play(self, rows: Sequence[int] | np.ndarray, episodes: int) -> None:
        """Bring each of some candidates up to so many episodes."""
        seeds = fresh_seeds(self.game, self.seed, episodes, Stream.PLAYOFF)
        wanted = [(row, seed) for row in rows for seed in range(self.episodes[row], episodes)]
        if not wanted:
            return
        picks, numbers = np.array(wanted).T
        job = Job(self.game, seeds[numbers], {self.role: self.genes}, {self.role: picks})
        facts, contact = self._pool.play_for_contact(job, self.role)
        results = results_of(self.game, self.role, facts, contact)
        for name, values in results.items():
            self._sums[name] = self._sums.get(name, 0) + np.bincount(picks, np.nan_to_num(values), len(self.genes))
        self.episodes += np.bincount(picks, minlength=len(self.genes))
        self.contacts += np.bincount(picks[contact], minlength=len(self.genes))
        if "win_rate" in results:
            self.points += np.bincount(picks, results["win_rate"] * contact, len(self.genes))

    def win_rates(self) -> np.ndarray:
        """Over the games with contact. 0 for a candidate that has had none."""
        return self.points / np.maximum(self.contacts, 1)

    def mean(self, name: str) -> np.ndarray:
        return self._sums[name] / self.episodes

    def active(self) -> np.ndarray:
        """Which of them meet a foe, fight and move. One that hides is no enemy. A test that all fail is waived."""
        tests = [self.contacts >= LEAST_CONTACT * self.episodes] if self.game.world.foes_of(self.role) else []
        tests += [self.mean("damage_dealt") >= LEAST_DAMAGE] if "damage_dealt" in self._sums else []
        tests.append(self.mean("cells_visited") >= LEAST_CELLS * len(self.game.world.bodies_of(self.role)))
        passed = np.ones(len(self.genes), bool)
        for test in tests:
            passed = passed & test if (passed & test).any() else passed
        return passed
