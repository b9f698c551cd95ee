"""An individual as DEAP's selection operators expect one."""

from functools import cached_property

import numpy as np
from deap import base


class Fitness(base.Fitness):
    weights = (1.0,)


class Individual:
    """Genes, and the fitness that they earned."""

    def __init__(self, genes: np.ndarray, score: float) -> None:
        self.genes = genes
        self.score = float(score)

    @cached_property
    def fitness(self) -> Fitness:
        return Fitness((self.score,))


class EvolutionError(ValueError):
    """The scores or the operators that evolution was given cannot work."""
