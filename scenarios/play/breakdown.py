"""A score broken down by the opponent's style and by the kind of level, since a mean can hide a weak spot."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from controllers.programmed.stand_ins import ARMED_STYLES
from evolution.intervals import number_format
from gridvision.world import Facts
from scenarios.config.documents import Table

ALL, ARMED = "all", "armed"  # the totals


@dataclass(frozen=True, eq=False)
class Breakdown:
    """A score by style and by kind of level. `print` shows it as a table."""

    styles: np.ndarray | None  # of the opponent in each episode, if that was the panel `players`
    kinds: np.ndarray  # the name of each episode's map or generator
    measures: Facts  # each episode's fitness, and whichever of wins, draws, losses and contact apply

    def cell(self, style: str = ALL, kind: str = ALL) -> dict[str, float]:
        """The number of `episodes` with a style and a kind, and their means. The style may also be "armed"."""
        chosen = (self.kinds == kind) | (kind == ALL)
        if style != ALL:
            chosen &= self.styles is not None and np.isin(self.styles, ARMED_STYLES if style == ARMED else style)
        means = {name: float(values[chosen].mean()) for name, values in self.measures.items() if chosen.any()}
        return {"episodes": int(chosen.sum()), **means}

    @property
    def worst(self) -> Table:
        """The cell with the fewest wins, or else the least fitness, with its `style` and its `kind`."""
        return min(self._cells(self._styles or [ALL], self._kinds), key=lambda at: (at.get("wins"), at["fitness"]))

    def summary(self) -> Table:
        """As `score --json` has it: every cell and total, and the worst cell."""
        return {"cells": list(self._cells(self._columns, self._rows)), "worst": self.worst}

    def __str__(self) -> str:
        rows = [["Level", *self._columns]]
        rows += [[kind, *(self._figures(self.cell(style, kind)) for style in self._columns)] for kind in self._rows]
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]
        worst, measures = self.worst, " / ".join(self._shown)
        against = f"the {worst['style']} on " if self._styles else ""
        ending = f"Worst: {against}{worst['kind']}, with {measures} {self._figures(worst)}"
        return "\n".join([f"Each cell is {measures}.", *lines, f"{ending} in {worst['episodes']} episodes."])

    @property
    def _styles(self) -> list[str]:
        return [] if self.styles is None else list(dict.fromkeys(self.styles.tolist()))

    @property
    def _kinds(self) -> list[str]:
        return list(dict.fromkeys(self.kinds.tolist()))

    @property
    def _columns(self) -> list[str]:
        return [*self._styles, *[ARMED] * bool(set(self._styles) & set(ARMED_STYLES)), ALL]

    @property
    def _rows(self) -> list[str]:
        return [*self._kinds, ALL]

    @property
    def _shown(self) -> list[str]:
        measures = ("contact", "wins") if "wins" in self.measures else ("fitness",)
        return [name for name in measures if name in self.measures]

    def _cells(self, styles: list[str], kinds: list[str]) -> Iterator[Table]:
        for style in styles:
            for kind in kinds:
                if (cell := self.cell(style, kind))["episodes"]:
                    yield {"style": style, "kind": kind, **cell}

    def _figures(self, cell: Table) -> str:
        spec = ".0%" if "wins" in self.measures else number_format(cell.get("fitness", 0))
        figures = (format(cell[name], spec) for name in self._shown if name in cell)
        return " / ".join(figures) or "."
