"""Individuals, as DEAP's selection operators expect them."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from deap import base
from numpy.typing import ArrayLike

NO_PARENT = -1


def parent_pairs(ones: ArrayLike, others: ArrayLike = NO_PARENT) -> np.ndarray:
    """A row of two ids for each of some children."""
    pairs = np.empty((np.size(ones), 2), np.int64)
    pairs[:, 0], pairs[:, 1] = ones, others
    return pairs


def no_parents(count: int) -> np.ndarray:
    return np.full((count, 2), NO_PARENT)


class Fitness(base.Fitness):
    weights = (1.0,)


class Individual:
    """Genes, and the fitness that they earned."""

    def __init__(self, genes: np.ndarray, score: float, id: int = NO_PARENT) -> None:
        self.genes = genes
        self.id = id
        self.score = float(score)

    def __len__(self) -> int:
        return len(self.genes)

    @cached_property
    def fitness(self) -> Fitness:
        return Fitness((self.score,))


class Members(list[Individual]):
    """A population, with its scores kept at hand: gathering them for each batch would cost the square of its size."""

    def __init__(self, individuals: Iterable[Individual] = ()) -> None:
        super().__init__(individuals)
        self.scores = np.array([each.score for each in self])

    @property
    def ids(self) -> np.ndarray:
        return np.array([each.id for each in self], np.int64)

    def join(self, newcomers: list[Individual], leaving: int = 0) -> None:
        """Add some at the tail, and take so many from the head."""
        self.extend(newcomers)
        del self[:leaving]
        self.scores = np.concatenate([self.scores, [each.score for each in newcomers]])[leaving:]

    def replace(self, place: int, newcomer: Individual) -> None:
        self[place], self.scores[place] = newcomer, newcomer.score


class EvolutionError(ValueError):
    """The scores or the operators that evolution was given cannot work."""
