"""The kinds of thing that a section of a report is made of. `report.html` lays them out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from evolution.intervals import Estimate


@dataclass(frozen=True)
class Chart:
    name: str  # of its files
    title: str
    caption: str
    figure: Figure


@dataclass(frozen=True)
class Grid:
    """A table. Its first `labels` columns are words, and the others figures."""

    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    labels: int = 1
    folded: bool = False


@dataclass(frozen=True)
class Listing:
    title: str
    text: str


Block = Chart | Grid | Listing


@dataclass(frozen=True)
class Figures:
    """An estimate as a table shows it."""

    value: str
    interval: str


def as_figures(figure: Estimate, spec: str = ".0%") -> Figures:
    return Figures(
        f"{figure.value:{spec}}", "" if np.isnan(figure.low) else f"{figure.low:{spec}} to {figure.high:{spec}}"
    )
