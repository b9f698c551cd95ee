"""The regular GA. Its elites are copied unchanged, and scored again with the rest."""

from typing import ClassVar

import numpy as np

from evolution.algorithms.genetic import GeneticAlgorithm
from evolution.algorithms.individual import Members, parent_pairs
from evolution.algorithms.protocol import MAX_POPULATION
from gridvision.errors import SettingError
from gridvision.settings import setting


class Generational(GeneticAlgorithm):
    """The classic genetic algorithm: each generation replaces the one before."""

    waits_for_all: ClassVar = True

    elites: int = setting(0, "How many of the best are kept unchanged.", 0, MAX_POPULATION)

    def model_post_init(self, _: object) -> None:
        if self.elites >= self.population:
            raise SettingError("elites", f"must be below the population of {self.population}, but is {self.elites}.")

    @property
    def _overlaps(self) -> bool:
        return False

    def _renew(self, stale: bool) -> None:
        """The parents' scores may be stale, but they were all earned against the same opponents."""
        genes, scores = self.members()
        elites = np.argsort(-scores, kind="stable")[: self.elites]
        children, parents = self._breed(self.population - len(elites))
        self.waiting = np.concatenate([genes[elites], children])
        self.waiting_parents = np.concatenate([parent_pairs(self.individuals.ids[elites]), parents])
        self.individuals, self.burst_left = Members(), 0
        self.asked = self.told = self._births_due
