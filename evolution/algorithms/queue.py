"""Parker and Parker's queue (section IV).

To be fair to its first members, it may warm up: it grows to `warm_up` times its size, taking ever fewer
random newcomers, and then two leave for each that joins.
"""

from typing import ClassVar

import numpy as np

from evolution.algorithms.genetic import GeneticAlgorithm
from evolution.algorithms.individual import Individual, no_parents
from gridvision.settings import setting


class Queue(GeneticAlgorithm):
    """Parker and Parker's queue genetic algorithm: each child replaces the oldest member."""

    saved: ClassVar = (*GeneticAlgorithm.saved, "growing")

    warm_up: int = setting(2, "The queue first grows to this many times its size; 1 for no warm-up.", 1, 100)

    @property
    def peak(self) -> int:
        return self.warm_up * self.population

    def _first_members(self, founders: np.ndarray) -> np.ndarray:
        self.growing = not len(founders) and self.warm_up > 1
        genes = founders if self.growing else super()._first_members(founders)
        return genes[::-1].copy() if len(founders) else genes  # the best come first, and should be the last to leave

    def _breed(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        if not self.growing:
            return super()._breed(count)
        genes, parents = self.random_genomes(count), no_parents(count)
        bred = self.rng.random(count) < len(self.individuals) / self.peak
        if bred.any():
            genes[bred], parents[bred] = super()._breed(int(bred.sum()))
        return genes, parents

    def _admit(self, children: list[Individual]) -> None:
        length, leaving = len(self.individuals), 0
        for _ in children:
            length += 1
            if self.growing:
                self.growing = length < self.peak
            else:
                leaving += min(2, length - leaving - self.population)
        self.individuals.join(children, leaving)
