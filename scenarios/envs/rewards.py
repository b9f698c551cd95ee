"""A role's fitness, paid out tick by tick so that the payments add up to it exactly."""

from typing import Any

from gridvision.game import Game
from scenarios.settings.scenario import Scenario

COIN = 2.0**-16  # sums of whole coins are never rounded


class Purse:
    """Pays what a role's fitness has gained, in whole coins, and the remainder when the episode ends.

    A user's own fitness function is promised finished episodes, so all of that is paid at the end.
    """

    def __init__(self, scenario: Scenario, role: str, first_facts: dict[str, Any]) -> None:
        self._scenario, self._role = scenario, role
        self._so_far = None if scenario.roles[role].fitness else scenario.world.fitness
        self._start = float(scenario.world.fitness(first_facts, role))
        self._paid = 0.0

    def pay(self, facts: dict[str, Any]) -> float:
        if self._so_far is None:
            return 0.0
        due = (float(self._so_far(facts, self._role)) - self._start) // COIN * COIN
        reward, self._paid = due - self._paid, due
        return reward

    def settle(self, game: Game) -> tuple[float, dict[str, float]]:
        """Return the last reward, and the episode's fitness and headlines."""
        facts = game.facts
        results = {**game.world.headlines(facts, self._role), "fitness": self._scenario.fitness(facts, self._role)}
        summary = {name: float(values[0]) for name, values in results.items()}
        return summary["fitness"] - self._paid, summary
