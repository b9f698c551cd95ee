"""Making children through a DEAP toolbox, repeatably."""

import random
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice

import numpy as np
from deap import base, tools

from evolution.individual import EvolutionError, Individual
from evolution.operators import USUAL_RATES, Genome, mutate, random_genes

_GLOBAL_RANDOM = threading.RLock()


class Breeder:
    """A genome, a generator, and a toolbox in which any operator may be registered anew.

    `select(members, k)`, `mate(one, other)` and `mutate(genes)` are as in DEAP; `burst(genes)` is the
    mutation of a burst. The operators are given copies, and the first child is kept.
    """

    def __init__(
        self, genome: Genome, rng: np.random.Generator, mutation_rate: float | None = None, jump_rate: float = 0.005
    ) -> None:
        self.genome = genome
        self.rng = rng
        self.rate = rate = USUAL_RATES[genome.kind] if mutation_rate is None else mutation_rate
        usual = partial(mutate, genome=genome, rate=rate, jump_rate=jump_rate, rng=rng)
        self.toolbox = base.Toolbox()
        self.toolbox.register("select", tools.selTournament, tournsize=3)
        self.toolbox.register("mate", tools.cxTwoPoint)
        self.toolbox.register("mutate", usual)
        self.toolbox.register("burst", usual, burst=True)
        # If set, this stands in for `mate` and `mutate`: it takes rows of each parent's genes, and whether to burst.
        self.all_at_once: Callable[[np.ndarray, np.ndarray, bool], np.ndarray] | None = None
        # If set, this stands in for `select` where the members' scores are at hand: it gives the parents' places.
        self.by_scores: Callable[[np.ndarray, int], list[int]] | None = None

    def strangers(self, count: int) -> np.ndarray:
        return random_genes(self.genome, count, self.rng)

    def children(
        self, members: Sequence[Individual], count: int, burst: bool = False, scores: np.ndarray | None = None
    ) -> np.ndarray:
        mate, change = self.toolbox.mate, self.toolbox.burst if burst else self.toolbox.mutate
        with self._seeded_random():
            chosen = self._parents(members, 2 * count, scores)  # selBest, for one, gives fewer than were asked for
            parents = np.array([parent.genes for parent in islice(cycle(chosen), 2 * count)], self.genome.dtype)
            ones, others = parents.reshape(count, 2, self.genome.size).transpose(1, 0, 2)
            if self.all_at_once and self.genome.size > 1 and count:
                return self.all_at_once(ones, others, burst)
            genes = np.empty((count, self.genome.size), self.genome.dtype)
            for row, (one, other) in enumerate(zip(ones, others, strict=True)):
                genes[row] = change(mate(one, other)[0] if len(one) > 1 else one)[0]
        return genes

    def mutants(self, genes: np.ndarray) -> np.ndarray:
        with self._seeded_random():
            return np.array([self.toolbox.mutate(row.copy())[0] for row in genes])

    def _parents(self, members: Sequence[Individual], count: int, scores: np.ndarray | None) -> Sequence[Individual]:
        """The operator gets a list of its own, because it may sort it, and a queue's order is its members' age."""
        if self.by_scores and scores is not None:
            return [members[index] for index in self.by_scores(scores, count)]
        chosen = self.toolbox.select(list(members), count)
        parents = list(chosen) if isinstance(chosen, Iterable) else []
        if not (parents and all(isinstance(parent, Individual) for parent in parents)):
            raise EvolutionError(
                "selection must return a list of some of the members that it was given. "
                'DEAP\'s selRoulette returns none when every fitness is 0: use selection = "roulette".'
            )
        return parents

    @contextmanager
    def _seeded_random(self) -> Iterator[None]:
        """DEAP draws from Python's global generator: lend it ours, and give the user's back untouched."""
        with _GLOBAL_RANDOM:
            theirs = random.getstate()
            random.seed(int(self.rng.integers(2**63)))
            try:
                yield
            finally:
                random.setstate(theirs)
