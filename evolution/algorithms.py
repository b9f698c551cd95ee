"""The three genetic algorithms. They differ only in who makes way for a child."""

from typing import Any

import numpy as np

from evolution.breeder import Breeder
from evolution.individual import Individual
from evolution.population import Population


class Tournament(Population):
    """Vardy's steady state (section 2): a child replaces the loser of a tournament.

    The paper says that all members are mutated. We take that to mean each child; with `mutate_all`, every
    member is also mutated, and scored again, once a generation.
    """

    keeps_members = True

    def __init__(
        self, breeder: Breeder, size: int, bursts: bool = False, entrants: int = 3, mutate_all: bool = False
    ) -> None:
        super().__init__(breeder, size, bursts)
        self.entrants = entrants
        self.mutate_all = mutate_all
        self.overlaps = not mutate_all

    def _admit(self, children: list[Individual]) -> None:
        draws = self.breeder.rng.integers(self.size, size=(len(children), self.entrants)).tolist()
        for child, entrants in zip(children, draws, strict=True):
            self.members[min(entrants, key=lambda index: self.members[index].score)] = child

    def _renew(self, stale: bool) -> None:
        super()._renew(stale or self.mutate_all)
        if self.mutate_all:
            self.waiting = self.breeder.mutants(self.waiting)


class Queue(Population):
    """Parker and Parker's queue (section IV): a child joins the tail, and the oldest leaves the head.

    To be fair to its first members, it may warm up: it grows to `warm_up` times its size, taking ever fewer
    random newcomers, and then two leave for each that joins.
    """

    def __init__(self, breeder: Breeder, size: int, bursts: bool = False, warm_up: int = 2) -> None:
        super().__init__(breeder, size, bursts)
        self.peak = warm_up * size
        self.growing = False
        self._scored: tuple[Individual | None, np.ndarray] = (None, np.zeros(0))  # a tail, and the scores up to it

    def found(self, genes: np.ndarray | None = None) -> None:
        self.growing = genes is None and self.peak > self.size
        if not self.growing:
            super().found(genes)
        if genes is not None:
            self.waiting = self.waiting[::-1].copy()  # the best come first, and should be the last to leave

    def state(self) -> dict[str, Any]:
        return super().state() | {"growing": self.growing}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self.growing = state["growing"]

    @property
    def scores(self) -> np.ndarray:
        """Kept from brood to brood: gathering them anew would make a long queue's cost grow with its square."""
        tail, scores = self._scored
        return scores if self.members and self.members[-1] is tail else super().scores

    def _children(self, count: int) -> np.ndarray:
        return self.breeder.children(self.members, count, self.burst_left > 0, self.scores)

    def _breed(self, count: int) -> np.ndarray:
        if not self.growing:
            return self._children(count)
        genes = self.breeder.strangers(count)
        bred = self.breeder.rng.random(count) < len(self.members) / self.peak
        if bred.any():
            genes[bred] = self._children(int(bred.sum()))
        return genes

    def _admit(self, children: list[Individual]) -> None:
        scores = np.concatenate([self.scores, [child.score for child in children]])
        for child in children:
            self.members.append(child)
            if self.growing:
                self.growing = len(self.members) < self.peak
            else:
                del self.members[: min(2, len(self.members) - self.size)]
        self._scored = self.members[-1], scores[-len(self.members) :]


class Generational(Population):
    """The regular GA: a whole generation of children takes its parents' place.

    The best `elites` are copied unchanged, and scored again with the rest.
    """

    overlaps = False

    def __init__(self, breeder: Breeder, size: int, bursts: bool = False, elites: int = 0) -> None:
        super().__init__(breeder, size, bursts)
        self.elites = elites

    def _renew(self, stale: bool) -> None:
        """The parents' scores may be stale, but they were all earned against the same opponents."""
        elites = self.ranked()[: self.elites]
        children = self._breed(self.size - len(elites))
        self.members, self.burst_left = [], 0
        self.waiting = np.concatenate([elites, children])
        self.asked = self.told = self._births_due
