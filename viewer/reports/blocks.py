"""The kinds of thing that a report is made of. `report.html` lays them out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from evolution.intervals import Estimate, number_format


@dataclass(frozen=True)
class Headline:
    tag: str  # a word or two, such as the verdict
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.tag}. {self.text}"


@dataclass(frozen=True)
class Chart:
    name: str  # of its files
    title: str
    caption: str
    figure: Figure  # made as `chart_layout` describes, so that it can be rearranged for a phone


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


@dataclass(frozen=True)
class Paragraph:
    caption: str
    prose: str
    code: str = ""  # something to type, which follows the prose


Block = Chart | Grid | Listing | Paragraph


@dataclass(frozen=True)
class Figures:
    """An estimate as a table shows it."""

    value: str
    interval: str


def fitness_format(*figures: float | Estimate) -> str:
    return number_format(*figures, commas=True)


def as_figures(figure: Estimate, spec: str = "z.0%") -> Figures:
    interval = "" if np.isnan(figure.low) else f"{figure.low:{spec}} to {figure.high:{spec}}"
    return Figures(f"{figure.value:{spec}}", interval)
