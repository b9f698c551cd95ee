"""Agents that may be picked, and their results so far. More episodes are played only for those that need them."""

from collections.abc import Sequence

import numpy as np

from evolution.seeds import Stream
from gridvision.world import Facts
from scenarios.evaluation.jobs import Job, Workers
from scenarios.evaluation.scoring import fresh_seeds
from scenarios.settings.scenario import Scenario

LEAST_DAMAGE = 0.1  # the share of its foes' health that an agent must take, to count as fighting
LEAST_CELLS = 3  # that it must visit for each of its bodies, to count as moving


def results_of(game: Scenario, role: str, facts: Facts) -> Facts:
    """A role's fitness and facts in each episode, with `win_rate` if it has a foe."""
    foes = game.foes_of(role)
    wins = {"win_rate": game.wins(facts, role, foes[0])} if foes else {}
    return {**game.facts_of(facts, role), **wins, "fitness": game.fitness(facts, role)}


class Candidates:
    """Rows of genes for one role of a game. All play the same seeds, as far as each has got."""

    def __init__(self, game: Scenario, role: str, genes: np.ndarray, pool: Workers) -> None:
        self.game, self.role, self.genes, self._pool = game, role, genes, pool
        self.episodes = np.zeros(len(genes), int)
        self._sums: dict[str, np.ndarray] = {}

    def play(self, rows: Sequence[int] | np.ndarray, episodes: int) -> None:
        """Bring each of some candidates up to so many episodes."""
        seeds = fresh_seeds(self.game, self.game.seed or 0, episodes, Stream.PLAYOFF)
        wanted = [(row, seed) for row in rows for seed in range(self.episodes[row], episodes)]
        if not wanted:
            return
        picks, numbers = np.array(wanted).T
        facts = self._pool.play(Job(self.game, seeds[numbers], {self.role: self.genes}, {self.role: picks}))
        for name, values in results_of(self.game, self.role, facts).items():
            self._sums[name] = self._sums.get(name, 0) + np.bincount(picks, np.nan_to_num(values), len(self.genes))
        self.episodes += np.bincount(picks, minlength=len(self.genes))

    def mean(self, name: str) -> np.ndarray:
        return self._sums[name] / self.episodes

    def active(self) -> np.ndarray:
        """Which of them fight and move. One that hides can draw, but is no enemy. A test that all fail is waived."""
        tests = [self.mean("damage_dealt") >= LEAST_DAMAGE] if "damage_dealt" in self._sums else []
        tests.append(self.mean("cells_visited") >= LEAST_CELLS * len(self.game.bodies_of(self.role)))
        passed = np.ones(len(self.genes), bool)
        for test in tests:
            passed = passed & test if (passed & test).any() else passed
        return passed
