"""What each factor of a sweep does, and whether that depends on another."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from evolution.intervals import Estimate, contrast
from scenarios.analysis.comparisons import Comparison, Measures, Pair, Samples, comparison
from scenarios.storage.studies import FactorLevel
from scenarios.studies.sweeps import as_written

Cell = Mapping[str, FactorLevel]  # a level for each of some factors
Strata = dict[frozenset[tuple[str, FactorLevel]], np.ndarray]  # cells' runs, by the levels of the factors that are left


class Sweep:
    """The conditions of a sweep as a grid. It may have holes, so only cells that are otherwise alike are compared."""

    def __init__(self, cells: Mapping[str, Cell]) -> None:
        self.cells = cells
        self.factors: dict[
            str, list[FactorLevel]
        ] = {}  # those that vary. Numbers are in order, and the rest as written
        for key in next(iter(cells.values()), ()):
            levels = list(dict.fromkeys(cell[key] for cell in cells.values()))
            if len(levels) > 1:
                self.factors[key] = levels if any(isinstance(each, str) for each in levels) else sorted(levels)

    def at(self, samples: Samples, setting: Cell) -> Strata:
        """The runs of the cells that have these levels."""
        return {
            frozenset(cell.items() - setting.items()): samples[name]
            for name, cell in self.cells.items()
            if name in samples and setting.items() <= cell.items()
        }

    def response(self, samples: Samples, factor: str) -> dict[FactorLevel, Estimate]:
        """The mean at each level, with equal weight on each combination of the other factors that all levels have."""
        found = {level: strata for level in self.factors[factor] if (strata := self.at(samples, {factor: level}))}
        shared = [key for key in next(iter(found.values()), ()) if all(key in strata for strata in found.values())]
        return {
            level: contrast([strata[key] for key in shared], [1 / len(shared)] * len(shared))
            for level, strata in found.items()
            if shared
        }

    def means(self, samples: Samples, rows: str, columns: str) -> np.ndarray:
        """The mean for each level of one factor and each of another; NaN where there is no run."""
        table = np.full((len(self.factors[rows]), len(self.factors[columns])), np.nan)
        for row, column in np.ndindex(table.shape):
            if strata := self.at(samples, {rows: self.factors[rows][row], columns: self.factors[columns][column]}):
                table[row, column] = np.mean([runs.mean() for runs in strata.values()])
        return table

    def effects(self, measures: Measures) -> Iterator[Comparison]:
        """Compare each two levels of each factor, and test each two factors. They have yet to be `corrected`."""
        for (role, measure), samples in measures.items():
            usable = {name: runs for name, runs in samples.items() if len(runs) > 1}
            for factor in self.factors:
                yield from self._main_effects(role, measure, usable, factor)
            for factor, other in combinations(self.factors, 2):
                yield from self._interaction(role, measure, usable, factor, other)

    def _main_effects(self, role: str, measure: str, samples: Samples, factor: str) -> Iterator[Comparison]:
        strata = {as_written(level): self.at(samples, {factor: level}) for level in self.factors[factor]}
        for (earlier, theirs), (later, ours) in combinations(strata.items(), 2):
            if pairs := [(ours[key], theirs[key]) for key in ours if key in theirs]:
                yield replace(comparison(role, measure, later, earlier, pairs, len(pairs)), factor=factor)

    def _interaction(self, role: str, measure: str, samples: Samples, factor: str, other: str) -> Iterator[Comparison]:
        """How the change from a factor's first level to its last differs between another's first and last."""
        (first, *_, last), (start, *_, end) = self.factors[factor], self.factors[other]
        corners = [(last, end), (first, end), (first, start), (last, start)]
        a, b, c, d = (self.at(samples, {factor: ours, other: theirs}) for ours, theirs in corners)
        pairs: list[Pair] = []
        for key in (key for key in a if key in b and key in c and key in d):
            pairs += [(a[key], b[key]), (c[key], d[key])]
        if pairs:
            found = comparison(role, measure, as_written(last), as_written(first), pairs, len(pairs) // 2)
            across = f"{other} {as_written(end)} against {as_written(start)}"
            yield replace(found, factor=factor, across=across, effect=np.nan)
