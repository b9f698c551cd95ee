"""What all three algorithms share: members, counting generations, scoring afresh, and mutation bursts."""

from typing import Any

import numpy as np

from evolution.breeder import Breeder
from evolution.individual import EvolutionError, Individual

STAGNATION_WINDOW = 40


class Population:
    """One species. `ask` for genes, score them, and `tell`; several broods may be out at once.

    Generation 0 is the first `size` individuals, and each later one is as many births.
    """

    overlaps = True  # whether the next generation's children may be bred before this one's are all scored
    keeps_members = False  # whether a member may stay for ever, on the strength of an old score
    _SAVED = ("waiting", "awaited", "asked", "told", "generation", "recent_means", "burst_left")

    def __init__(self, breeder: Breeder, size: int, bursts: bool = False) -> None:
        self.breeder = breeder
        self.size = size
        self.bursts = bursts
        self.members: list[Individual] = []
        self.waiting = breeder.strangers(0)  # members-to-be that need a score before anything is bred
        self.awaited = 0  # how many of those are out being scored
        self.asked = self.told = 0  # births
        self.generation = 0  # the one in progress
        self.recent_means: list[float] = []
        self.burst_left = 0

    def found(self, genes: np.ndarray | None = None) -> None:
        """Begin with the given genes, and as many random ones as are lacking."""
        given = self.breeder.strangers(0) if genes is None else genes[: self.size]
        self.waiting = np.concatenate([given, self.breeder.strangers(self.size - len(given))])
        self.asked = self.told = self.size

    def ask(self, most: int, overlap: bool) -> tuple[np.ndarray, bool] | None:
        """Return up to `most` genomes and whether they are newborn, or None until more has been told."""
        if len(self.waiting):
            genes, self.waiting = self.waiting[:most], self.waiting[most:]
            self.awaited += len(genes)
            return genes, False
        if self.awaited or (self.asked >= self._births_due and not (overlap and self.overlaps)):
            return None
        genes = self._breed(min(most, self.size - self.asked % self.size))
        self.asked += len(genes)
        self.burst_left = max(self.burst_left - len(genes), 0)
        return genes, True

    def tell(self, genes: np.ndarray, newborn: bool, fitness: np.ndarray) -> None:
        if not np.isfinite(fitness).all():
            raise EvolutionError(f"fitness must be a finite number, but is {fitness[~np.isfinite(fitness)][0]}.")
        scored = [Individual(row.copy(), value) for row, value in zip(genes, fitness.tolist(), strict=True)]
        if newborn:
            self._admit(scored)
            self.told += len(scored)
        else:
            self.members += scored
            self.awaited -= len(scored)

    @property
    def generation_is_complete(self) -> bool:
        return self.told >= self._births_due and not self.awaited and not len(self.waiting)

    def next_generation(self, stale: bool) -> None:
        """Move on. `stale` says that the members' scores no longer hold, because the game has changed."""
        self.generation += 1
        if self.bursts:
            self._watch_for_stagnation()
        self._renew(stale)

    @property
    def genes(self) -> np.ndarray:
        return np.array([member.genes for member in self.members]).reshape(-1, self.breeder.genome.size)

    @property
    def scores(self) -> np.ndarray:
        return np.array([member.score for member in self.members])

    def ranked(self) -> np.ndarray:
        """The members' genes, the fittest first."""
        return self.genes[np.argsort(-self.scores, kind="stable")]

    def state(self) -> dict[str, Any]:
        """All that changes, as numbers, lists and arrays."""
        saved = {name: getattr(self, name) for name in self._SAVED}
        return saved | {"genes": self.genes, "scores": self.scores, "rng": self.breeder.rng.bit_generator.state}

    def restore(self, state: dict[str, Any]) -> None:
        for name in self._SAVED:
            setattr(self, name, state[name])
        self.members = list(map(Individual, state["genes"], state["scores"]))
        self.breeder.rng.bit_generator.state = state["rng"]

    @property
    def _births_due(self) -> int:
        return (self.generation + 1) * self.size

    def _breed(self, count: int) -> np.ndarray:
        return self.breeder.children(self.members, count, self.burst_left > 0)

    def _admit(self, children: list[Individual]) -> None:
        raise NotImplementedError

    def _renew(self, stale: bool) -> None:
        if stale:
            self.waiting, self.members = self.genes, []

    def _watch_for_stagnation(self) -> None:
        """Parker and Bryant, section V. Ours: after a burst the 40 generations are counted afresh."""
        mean = float(self.scores.mean())
        if len(self.recent_means) == STAGNATION_WINDOW and mean < np.mean(self.recent_means):
            self.recent_means, self.burst_left = [], self.size
        else:
            self.recent_means = [*self.recent_means, mean][-STAGNATION_WINDOW:]
