"""A role's fitness, paid out tick by tick so that the payments add up to it exactly."""

import math
from typing import Any

import numpy as np

from gridvision.engine.game import Game
from gridvision.jit.diagnostics import blaming, is_ours
from scenarios.settings.scenario import Scenario

COIN = 2.0**-16  # sums of whole coins are never rounded


class RewardTracker:
    """Pays what a role's fitness has gained, in whole coins, and the remainder when the episode ends.

    A user's own fitness function is promised finished episodes, so all of that is paid at the end.
    """

    def __init__(self, scenario: Scenario, role: str, first_facts: dict[str, Any]) -> None:
        self._scenario, self._role = scenario, role
        self._takes_numbers = is_ours(scenario.world.fitness)  # as well as arrays, and far sooner
        self._start = float(np.nan_to_num(self._fitness(first_facts), posinf=0, neginf=0))
        self._paid = 0.0

    def pay(self, facts: dict[str, Any]) -> float:
        if self._scenario.roles[self._role].fitness or not math.isfinite(so_far := self._fitness(facts)):
            return 0.0
        due = (so_far - self._start) // COIN * COIN
        reward, self._paid = due - self._paid, due
        return reward

    def settle(self, game: Game) -> tuple[float, dict[str, float]]:
        """Return the last reward, and the episode's fitness and headlines."""
        facts = game.facts
        results = {**self._scenario.headlines(facts, self._role), "fitness": self._scenario.fitness(facts, self._role)}
        summary = {name: float(values[0]) for name, values in results.items()}
        return summary["fitness"] - self._paid, summary

    def _fitness(self, facts: dict[str, Any]) -> float:
        """The world's own, of an episode that has not ended. It may well divide by zero."""
        function = self._scenario.world.fitness
        if self._takes_numbers:
            return float(function(facts, self._role))
        with blaming(function), np.errstate(all="ignore"):
            return float(function({name: np.array([value], float) for name, value in facts.items()}, self._role)[0])
