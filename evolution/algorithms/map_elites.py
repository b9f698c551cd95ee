"""MAP-Elites (Mouret and Clune, 2015): the best genome for each cell of a grid over two or three facts.

Ours: a game's scores are noisy, so some elites play again in each generation. An elite's fitness and measures are
means over all of its tests, and it moves to another cell, or loses its place, as those change. Parents are drawn
not uniformly, but some for their fitness and the rest for being in cells that few have reached.
"""

from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import BeforeValidator, Field

from evolution import deterministic_math
from evolution.algorithms.individual import no_parents, parent_pairs
from evolution.algorithms.protocol import Algorithm, Facts
from gridvision.errors import SettingError
from gridvision.settings import setting, worded

TOURNAMENT_SIZE = 4
LINE_STEP = 0.2  # of the way to a second elite, by which a child of real genes strays (Vassiliades and Mouret, 2018)


def _names(value: Any) -> Any:
    """`--set` gives a list that has no quotes as one text."""
    return [name.strip() for name in value.strip("[]").split(",")] if isinstance(value, str) else value


class MapElites(Algorithm):
    """MAP-Elites: keeps the best agent for each cell of a grid over two or three facts, and breeds from them all."""

    algorithm: ClassVar = "map-elites"

    measures: Annotated[tuple[str, ...], BeforeValidator(_names), Field(min_length=2, max_length=3)] = worded(
        ("foe_range", "distance"), "The facts that form the axes of the grid.", "a list of two or three facts"
    )
    ranges: tuple[tuple[float, float], ...] = worded(
        (),
        "Where the grid begins and ends for each measure. By default, from generation 0.",
        "a list with a [low, high] for each measure",
    )
    cells: int = setting(10, "The number of grid cells along each measure.", 2, 40)
    retests: float = setting(0.1, "The share of each generation that is spent on scoring elites again.", 0, 0.9)
    exploration: float = setting(0.7, "The share of parents that are chosen for being rare instead of fit.", 0, 1)
    mutation_step: float = setting(
        0.2, "How far a real gene mutates, as a share of half its starting range.", 1e-6, 100
    )

    def __init__(self, /, **values: Any) -> None:
        super().__init__(**values)
        if len(set(self.measures)) < len(self.measures):
            raise SettingError("measures", "must be different facts.")
        if self.ranges and (len(self.ranges) != len(self.measures) or any(low >= high for low, high in self.ranges)):
            raise SettingError(
                "ranges", f"must have a [low, high], with low < high, for {' and '.join(self.measures)}."
            )

    @property
    def needs(self) -> dict[str, tuple[str, ...]]:
        return {"measures": self.measures}

    @property
    def peak(self) -> int:
        return self.cells ** len(self.measures) + self.population

    def initialise(self, founders: np.ndarray) -> None:
        self.founders = founders
        self.bounds = np.array(self.ranges, float).reshape(-1, 2)
        self.genes = founders[:0]  # these six have a row for each elite, the fittest first
        self.fitness, self.places, self.tests = np.zeros(0), np.zeros((0, len(self.measures))), np.zeros(0)
        self.arrivals = np.zeros(0)  # how many have competed for its place
        self.ids = np.zeros(0, np.int64)  # that it had when it last played
        self.retested = np.zeros(0, int)  # the elites with which the generation in progress begins

    def ask(self) -> np.ndarray:
        if not len(self.genes):
            founders, self.founders = self.founders, self.founders[:0]
            self.parents = no_parents(max(self.population, len(founders)))
            return np.concatenate([founders, self.random_genomes(len(self.parents) - len(founders))])
        self.retested = np.argsort(self.tests, kind="stable")[: int(self.retests * self.population)]
        children, parents = self._children(self.population - len(self.retested))
        self.parents = np.concatenate([parent_pairs(self.ids[self.retested]), parents])
        return np.concatenate([self.genes[self.retested], children])

    def parent_ids(self) -> np.ndarray:
        return self.parents

    def tell(self, genes: np.ndarray, fitness: np.ndarray, facts: Facts) -> None:
        places = np.nan_to_num(np.column_stack([facts[name] for name in self.measures]), posinf=1e100, neginf=-1e100)
        if not len(self.bounds):
            self.bounds = _bounds_round(places)
        again, old = self.retested, len(self.retested)
        self.tests[again] += 1
        self.fitness[again] += (fitness[:old] - self.fitness[again]) / self.tests[again]
        self.places[again] += (places[:old] - self.places[again]) / self.tests[again, np.newaxis]
        self.ids[again] = self.told_ids[:old]
        ones, ids = np.ones(len(genes) - old), self.told_ids[old:]
        self._admit(genes=genes[old:], fitness=fitness[old:], places=places[old:], tests=ones, arrivals=ones, ids=ids)

    def members(self) -> tuple[np.ndarray, np.ndarray]:
        return self.genes, self.fitness

    def cells_of(self, places: np.ndarray) -> np.ndarray:
        """For each row of measures, its cell's number along each. What lies beyond the grid is in its outer cells."""
        low, high = self.bounds.T
        return np.clip((places - low) / (high - low) * self.cells, 0, self.cells - 1).astype(int)

    def _admit(self, **newcomers: np.ndarray) -> None:
        """Keep the fittest in each cell, of the elites and some newcomers. Of equals, the elite stays."""
        rivals = {name: np.concatenate([getattr(self, name), rows]) for name, rows in newcomers.items()}
        ranked = np.argsort(-rivals["fitness"], kind="stable")
        rivals = {name: rows[ranked] for name, rows in rivals.items()}
        cells = np.ravel_multi_index(tuple(self.cells_of(rivals["places"]).T), (self.cells,) * len(self.measures))
        rivals["arrivals"] = np.bincount(cells, rivals["arrivals"])[cells]
        winners = np.sort(np.unique(cells, return_index=True)[1])
        vars(self).update({name: rows[winners] for name, rows in rivals.items()})

    def _children(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Return their genes, and their parents' ids."""
        drawn = self.rng.integers(len(self.genes), size=(count, TOURNAMENT_SIZE))
        rarest, fittest = drawn[np.arange(count), self.arrivals[drawn].argmin(axis=1)], drawn.min(axis=1)
        chosen = np.where(self.rng.random(count) < self.exploration, rarest, fittest)
        parents = self.genes[chosen]
        if self.genome.kind != "reals":
            return self.mutants(parents), parent_pairs(self.ids[chosen])
        others = self.rng.integers(len(self.genes), size=count)
        along = LINE_STEP * deterministic_math.normal(self.rng, (count, 1)) * (self.genes[others] - parents)
        step = self.mutation_step * (self.genome.high - self.genome.low) / 2
        children = parents + along + step * deterministic_math.normal(self.rng, parents.shape)
        return children, parent_pairs(self.ids[chosen], self.ids[others])


def _bounds_round(places: np.ndarray) -> np.ndarray:
    """Half as far again each way as the first generation reached, but not below 0 unless that was."""
    low, high = places.min(axis=0), places.max(axis=0)
    margin = np.where(high > low, high - low, np.maximum(np.abs(high), 2)) / 2
    return np.column_stack([np.where(low < 0, low - margin, np.maximum(low - margin, 0)), high + margin])
