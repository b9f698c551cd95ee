"""Vardy's steady state (section 2).

The paper says that all members are mutated. We take that to mean each child; with `mutate_all`, every
member is also mutated, and scored again, once a generation.
"""

from typing import ClassVar

from evolution.algorithms.genetic import GeneticAlgorithm, Operator, crossover_setting, selection_setting
from evolution.algorithms.individual import Individual
from gridvision.settings import setting


class Tournament(GeneticAlgorithm):
    """Vardy's steady-state genetic algorithm: each child replaces the loser of a tournament."""

    keeps_members: ClassVar = True

    selection: Operator = selection_setting("tournament")
    crossover: Operator = crossover_setting("two-point")
    tournament_size: int = setting(3, "Entrants in each tournament, for parents and for removal.", 1, 1000)
    mutate_all: bool = setting(False, "Also mutate every member, and score it again, once a generation.")

    @property
    def _overlaps(self) -> bool:
        return not self.mutate_all

    def _admit(self, children: list[Individual]) -> None:
        members, size = self.individuals, 1 if self.selection == "random" else self.tournament_size
        draws = self.rng.integers(self.population, size=(len(children), size)).tolist()
        for child, entrants in zip(children, draws, strict=True):
            members.replace(min(entrants, key=lambda place: members[place].score), child)

    def _renew(self, stale: bool) -> None:
        super()._renew(stale or self.mutate_all)
        if self.mutate_all:
            self.waiting = self.breeder.mutants(self.waiting)
