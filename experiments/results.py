"""How the experiments show what they found: tables, intervals and curves, always with a run as the unit."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes

import scenarios
from evolution import intervals
from evolution.intervals import Estimate, estimate
from viewer.figures.style import draw_band


def print_table(title: str, heading: list[str], rows: list[list[object]]) -> None:
    """Print a table in Markdown, as the manual has it."""
    print(f"\n{title}\n")
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def cell(figure: Estimate, spec: str) -> str:
    return f"{figure.value:{spec}} ({figure.low:{spec}} to {figure.high:{spec}})".replace("-", "−")


def mean_of(values: Iterable[float], spec: str, least: float = 0, most: float = np.inf) -> str:
    """The mean and Student's 95% interval, which is cut off at what the figure can be."""
    return cell(estimate(np.fromiter(values, float)).within(least, most), spec)


def difference(ours: Sequence[float], theirs: Sequence[float], spec: str) -> str:
    """The difference of two means, and Welch's 95% interval."""
    return cell(intervals.difference(ours, theirs), f"+{spec}")


def curves(runs: Sequence[scenarios.Run], column: str, role: str | None = None) -> np.ndarray:
    """A column of the log: a row for each run, and a value for each generation."""
    return np.array([[row[column] for row in run.log() if role in (None, row["role"])] for run in runs], float)


def draw_mean(axes: Axes, values: np.ndarray, **look: object) -> None:
    """Draw the mean of some runs' curves, in its 95% interval."""
    draw_band(axes, np.arange(values.shape[1]), values.T, linewidth=1.2, **look)
    axes.set_xlabel("generation")
    axes.grid(True, axis="y")
