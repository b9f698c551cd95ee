"""What the genetic algorithms share: operators, members, counting generations, scoring afresh, and mutation bursts."""

from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from evolution.algorithms.breeder import OPERATORS, Breeder
from evolution.algorithms.individual import Individual, Members, no_parents, parent_pairs
from evolution.algorithms.operators import USUAL_JUMP_RATE
from evolution.algorithms.protocol import Facts, State, StreamingAlgorithm
from gridvision.settings import setting, worded

STAGNATION_WINDOW = 40

# A name, `deap.tools:NAME` or `file.py:attribute`; or a table of that as `name`, and its keyword arguments.
Operator = str | dict[str, Any]


def _operator(key: str, default: str, about: str) -> Any:
    names = ", ".join(OPERATORS[key])
    return worded(default, about, f"{names}, deap.tools:NAME or file.py:attribute; or a table with that as its name")


def selection_setting(default: str) -> Any:
    return _operator("selection", default, "How parents are chosen. With random, there is no selection at all.")


def crossover_setting(default: str) -> Any:
    return _operator(
        "crossover", default, "How two parents make a child. Sections keeps each rule or run of jumps intact."
    )


class GeneticAlgorithm(StreamingAlgorithm):
    """Generation 0 is the first `population` individuals, and each later one is as many births.

    The algorithms differ only in who makes way for a child.
    """

    saved: ClassVar[tuple[str, ...]] = (
        "waiting",
        "waiting_parents",
        "awaited",
        "asked",
        "told",
        "generation",
        "recent_means",
        "burst_left",
    )

    selection: Operator = selection_setting("roulette")
    crossover: Operator = crossover_setting("uniform")
    mutation: Operator = _operator(
        "mutation", "usual", "The usual one flips bits, nudges reals, and steps or redraws integers."
    )
    mutation_rate: Annotated[float, Field(ge=0, le=1)] | Literal["auto"] = worded(
        "auto",
        "The chance that each gene mutates. Auto is 0.02 for integers, 0.1 for reals and 0.01 for bits.",
        "a number from 0 to 1, or auto",
    )
    jump_rate: float = setting(USUAL_JUMP_RATE, "An integer gene's chance of taking a new random value.", 0, 1)
    bursts: bool = setting(False, "Mutate more when the mean fitness falls below that of the last 40 generations.")

    if TYPE_CHECKING:
        custom_operators: dict[str, Any]  # the function for each operator that is not one of ours

    def initialise(self, founders: np.ndarray) -> None:
        self.individuals = Members()
        self.waiting = self._first_members(founders)  # members-to-be that need a score before anything is bred
        self.waiting_parents = no_parents(len(self.waiting))
        self.awaited = 0  # how many of those are out being scored
        self.asked = self.told = len(self.waiting)  # births
        self.generation = 0  # the one in progress
        self.recent_means: list[float] = []
        self.burst_left = 0

    def ask(self) -> np.ndarray:
        most = min(self.brood, self.in_flight)
        if len(self.waiting):
            genes, self.waiting = self.waiting[:most], self.waiting[most:]
            self.last_parents, self.waiting_parents = self.waiting_parents[:most], self.waiting_parents[most:]
            self.awaited += len(genes)
            return genes
        ahead = self.asked >= self._births_due and not (self.may_overlap and self._overlaps)
        if self.awaited or ahead or self.asked - self.told + most > self.in_flight:
            return self.waiting
        genes, self.last_parents = self._breed(min(most, self.population - self.asked % self.population))
        self.asked += len(genes)
        self.burst_left = max(self.burst_left - len(genes), 0)
        return genes

    def parent_ids(self) -> np.ndarray:
        return self.last_parents

    def tell(self, genes: np.ndarray, fitness: np.ndarray, facts: Facts) -> None:
        scored = list(map(Individual, map(np.ndarray.copy, genes), fitness.tolist(), self.told_ids.tolist()))
        if self.awaited:  # no child is out at the same time
            self.individuals.join(scored)
            self.awaited -= len(scored)
        else:
            self._admit(scored)
            self.told += len(scored)

    def generation_is_complete(self) -> bool:
        return self.told >= self._births_due and not self.awaited and not len(self.waiting)

    def next_generation(self, stale: bool) -> None:
        self.generation += 1
        if self.bursts:
            self._watch_for_stagnation()
        self._renew(stale)

    def members(self) -> tuple[np.ndarray, np.ndarray]:
        genes = np.array([member.genes for member in self.individuals]).reshape(-1, self.genome.size)
        return genes, self.individuals.scores

    def state(self) -> State:
        genes, scores = self.members()
        members = {"genes": genes, "scores": scores, "ids": self.individuals.ids}
        return {name: getattr(self, name) for name in self.saved} | members

    def restore(self, state: State) -> None:
        vars(self).update({name: state[name] for name in self.saved})
        self.individuals = Members(map(Individual, state["genes"], state["scores"], state["ids"].tolist()))

    @cached_property
    def breeder(self) -> Breeder:
        chosen = {key: getattr(self, key) for key in OPERATORS} | vars(self).get("custom_operators", {})
        rate = None if self.mutation_rate == "auto" else self.mutation_rate
        entrants = getattr(self, "tournament_size", 3)
        return Breeder(
            self.genome,
            self.rng,
            chosen,
            rate=rate,
            jump_rate=self.jump_rate,
            entrants=entrants,
            sections=self.sections,
        )

    @property
    def _overlaps(self) -> bool:
        """Whether the next generation's children may be bred before this one's are all scored."""
        return True

    @property
    def _births_due(self) -> int:
        return (self.generation + 1) * self.population

    def _first_members(self, founders: np.ndarray) -> np.ndarray:
        given = founders[: self.population]
        return np.concatenate([given, self.random_genomes(self.population - len(given))])

    def _breed(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Return some children's genes, and their parents' ids."""
        return self.breeder.families(self.individuals, count, self.burst_left > 0)

    def _admit(self, children: list[Individual]) -> None:
        raise NotImplementedError

    def _renew(self, stale: bool) -> None:
        if stale:
            self.waiting, self.waiting_parents = self.members()[0], parent_pairs(self.individuals.ids)
            self.individuals = Members()

    def _watch_for_stagnation(self) -> None:
        """Parker and Bryant, section V. Ours: after a burst the 40 generations are counted afresh."""
        mean = float(self.individuals.scores.mean())
        if len(self.recent_means) == STAGNATION_WINDOW and mean < np.mean(self.recent_means):
            self.recent_means, self.burst_left = [], self.population
        else:
            self.recent_means = [*self.recent_means, mean][-STAGNATION_WINDOW:]
