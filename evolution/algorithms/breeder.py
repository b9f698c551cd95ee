"""Making children through a DEAP toolbox, repeatably."""

import random
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

import numpy as np
from deap import base, tools

from evolution.algorithms import operators
from evolution.algorithms.individual import NO_PARENT, Members, parent_pairs
from gridvision.controller import Genome

# The operators that have names of their own.
OPERATORS = {
    "selection": ("tournament", "roulette", "random"),
    "crossover": ("two-point", "uniform", "sections", "none"),
    "mutation": ("usual",),
}

_GLOBAL_RANDOM = threading.RLock()


class Breeder:
    """A toolbox with `select` and `vary`, as `operators` describes them, and `mutate` for one genome.

    `chosen` gives each of OPERATORS' keys one of its names, or a function in DEAP's form. It may also give
    `confine`, which has the last word on the children's genes.
    """

    def __init__(
        self,
        genome: Genome,
        rng: np.random.Generator,
        chosen: Mapping[str, Any],
        *,
        rate: float | None = None,
        jump_rate: float = operators.USUAL_JUMP_RATE,
        entrants: int = 3,
        sections: Callable[[np.ndarray], np.ndarray] | None = None,
    ) -> None:
        self.genome, self.rng = genome, rng
        self._mates = chosen["crossover"] != "none" and genome.size > 1
        self.confine: Callable[[np.ndarray], np.ndarray] = chosen.get("confine", lambda genes: genes)
        rate = operators.USUAL_RATES[genome.kind] if rate is None else rate
        usual, parts = operators.usual_mutation(genome, rng, rate, jump_rate), sections or _each_gene
        named: dict[str, Any] = {
            "tournament": partial(tools.selTournament, tournsize=entrants, fit_attr="score"),
            "roulette": partial(operators.roulette, rng=rng),
            "random": tools.selRandom,
            "two-point": tools.cxTwoPoint,
            "uniform": partial(operators.cross_uniformly, rng=rng),
            "sections": partial(operators.cross_sections, sections=parts, rng=rng),
            "none": lambda one, other: (one,),
            "usual": usual,
        }
        select, mate, mutate = (named.get(chosen[key], chosen[key]) for key in OPERATORS)
        own = ("roulette", "uniform", "sections", "none", "usual")
        self._may_use_random = any(chosen[key] not in own for key in OPERATORS) or genome.vary is not None
        vary = operators.child_by_child(mate, mutate, partial(usual, burst=True))
        if (
            (genome.kind, chosen["crossover"], chosen["mutation"]) == ("reals", "uniform", "usual")
            and genome.size > 1
            and not genome.vary
        ):
            vary = partial(operators.cross_and_mutate_reals, rate=rate, rng=rng)
        self.toolbox = base.Toolbox()
        self.toolbox.register("select", operators.on_a_copy(select) if callable(chosen["selection"]) else select)
        self.toolbox.register("vary", vary)
        self.toolbox.register("mutate", mutate)

    def children(self, members: Members, count: int, burst: bool = False) -> np.ndarray:
        return self.families(members, count, burst)[0]

    def families(self, members: Members, count: int, burst: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Return some children's genes, and their parents' ids."""
        with self._seeded_random():
            chosen = self.toolbox.select(members, 2 * count)
            ids = [each.id for each in chosen]
            parents = np.array([each.genes for each in chosen], self.genome.dtype)
            ones, others = parents.reshape(count, 2, self.genome.size).transpose(1, 0, 2)
            genes = self.confine(self.toolbox.vary(ones, others, burst))
        return genes, parent_pairs(ids[::2], ids[1::2] if self._mates else NO_PARENT)

    def mutants(self, genes: np.ndarray) -> np.ndarray:
        with self._seeded_random():
            return self.confine(np.array([self.toolbox.mutate(row.copy())[0] for row in genes]))

    def _seeded_random(self) -> AbstractContextManager[None]:
        seed = int(self.rng.integers(2**63))
        return _global_random(seed) if self._may_use_random else nullcontext()


@contextmanager
def _global_random(seed: int) -> Iterator[None]:
    """DEAP draws from Python's global generator: lend it ours, and give the user's back untouched."""
    with _GLOBAL_RANDOM:
        theirs = random.getstate()
        random.seed(seed)
        try:
            yield
        finally:
            random.setstate(theirs)


def _each_gene(genes: np.ndarray) -> np.ndarray:
    return np.arange(len(genes))
