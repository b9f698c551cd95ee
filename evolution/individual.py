"""An individual as DEAP's selection operators expect one."""

import numpy as np
from deap import base


class Fitness(base.Fitness):
    weights = (1.0,)


class Individual:
    """Genes, and the fitness that they earned."""

    __slots__ = ("fitness", "genes")

    def __init__(self, genes: np.ndarray, fitness: float) -> None:
        self.genes = genes
        self.fitness = Fitness((float(fitness),))

    @property
    def score(self) -> float:
        return self.fitness.wvalues[0]


class EvolutionError(ValueError):
    """The scores or the operators that evolution was given cannot work."""
