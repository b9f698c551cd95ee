"""A role's fitness, paid out tick by tick so that the payments add up to it exactly."""

import math
from typing import Any

import numpy as np

from gridvision.engine.batch import Rows
from gridvision.engine.game import Game
from gridvision.engine.match import Match
from gridvision.jit.kernels import inline, kernel
from gridvision.plugin_errors import as_plugin_error
from gridvision.world import Facts

COIN = 2.0**-16  # sums of whole coins are never rounded


class RewardTracker:
    """Pays what a role's fitness has gained, in whole coins, and the remainder when the episode ends.

    A user's own fitness function is promised finished episodes, so all of that is paid at the end.
    """

    def __init__(self, match: Match, role: str, first_facts: dict[str, Any]) -> None:
        self._match, self._role = match, role
        self._takes_numbers = not match.world.is_inspected  # as well as arrays, and far faster
        self._start = float(np.nan_to_num(self._fitness(first_facts), posinf=0, neginf=0))
        self._paid = 0.0

    def pay(self, facts: dict[str, Any]) -> float:
        if self._match.seats[self._role].fitness or not math.isfinite(so_far := self._fitness(facts)):
            return 0.0
        due = _in_coins(so_far - self._start)
        reward, self._paid = due - self._paid, due
        return reward

    def settle(self, game: Game) -> tuple[float, dict[str, float]]:
        """Return the last reward, and the episode's fitness and headlines."""
        facts = game.facts
        results = {**self._match.headlines(facts, self._role), "fitness": self._match.fitness(facts, self._role)}
        summary = {name: float(values[0]) for name, values in results.items()}
        return summary["fitness"] - self._paid, summary

    def _fitness(self, facts: dict[str, Any]) -> float:
        """The world's own, of an episode that has not ended. It may well divide by zero."""
        function = self._match.world.fitness
        if self._takes_numbers:
            return float(function(facts, self._role))
        with as_plugin_error(function), np.errstate(all="ignore"):
            return float(function({name: np.array([value], float) for name, value in facts.items()}, self._role)[0])


class BatchRewards:
    """The same payments for many games at once."""

    def __init__(self, match: Match, role: str, count: int) -> None:
        self._match, self._role = match, role
        self._inspected, self._at_end = match.world.is_inspected, bool(match.seats[role].fitness)
        self._start, self._paid = np.zeros(count), np.zeros(count)

    def pay(self, rows: Rows, games: np.ndarray) -> tuple[np.ndarray, np.ndarray, Facts]:
        """After a step of some games, return every reward, those games that ended, and their headlines and fitness."""
        match, role, so_far = self._match, self._role, self._so_far(rows.outcomes)
        rewards, ended = np.zeros(len(so_far)), np.empty_like(games)
        ended = ended[: _pay_all(rows.progress, games, so_far, self._start, self._paid, rewards, ended)]
        if not len(ended):
            return rewards, ended, {}
        last = match.facts(rows.outcomes.take(ended, axis=0))
        fitness = match.fitness(last, role) if self._inspected or self._at_end else so_far[ended]
        rewards[ended] = fitness - self._paid[ended]
        return rewards, ended, {**match.headlines(last, role), "fitness": fitness}

    def _so_far(self, outcomes: np.ndarray) -> np.ndarray:
        if self._at_end:
            return np.zeros(len(outcomes))
        function, facts = self._match.world.fitness, self._match.facts(outcomes.copy("F"))
        if not self._inspected:
            return function(facts, self._role)
        with as_plugin_error(function), np.errstate(all="ignore"):
            return np.full(len(outcomes), function(facts, self._role), float)


@kernel
def _pay_all(
    progress: np.ndarray,
    games: np.ndarray,
    so_far: np.ndarray,
    start: np.ndarray,
    paid: np.ndarray,
    rewards: np.ndarray,
    ended: np.ndarray,
) -> int:
    """Pay the games that go on. List those that have ended, and return their number."""
    n_ended = 0
    for game in games:
        now, finite = progress[game], math.isfinite(so_far[game])
        if now.began:
            start[game], paid[game] = so_far[game] if finite else 0.0, 0.0
        elif now.terminated or now.truncated:
            ended[n_ended] = game
            n_ended += 1
        elif now.counted and finite:
            due = _in_coins(so_far[game] - start[game])
            rewards[game], paid[game] = due - paid[game], due
    return n_ended


@inline
def _in_coins(gain: float) -> float:
    return gain // COIN * COIN
