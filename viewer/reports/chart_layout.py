"""What a report's charts share: their panels, their key, and how each condition looks."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from scenarios.analysis.findings import Condition, Findings
from scenarios.studies.sweeps import as_written
from viewer.escaping import printable
from viewer.figures.style import COLOURS, FAINT, INK, draw_band, new_figure

WIDTH, PANEL, KEY_ROW = 9.6, 3.2, 0.22  # inches
POINTS = 120  # along a curve, at the most; a longer run is averaged in stretches
LONGEST_NAME = 28
DASHES = ("-", "--", ":", "-.")  # once the colours run out
MOST_CURVES = len(COLOURS) * len(DASHES)  # that can be told apart


def new_panels(titles: Sequence[str], x: str, y: str, height: float = PANEL, sharey: bool = False) -> Figure:
    figure = new_figure(WIDTH, height, 1, len(titles), sharey=sharey)
    for axes, title in zip(figure.axes, titles, strict=True):
        set_title(axes, title.replace("_", " "))
        axes.set(xlabel=x, ylabel=y)
        axes.grid(axis="y" if y else "x", color=FAINT)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=bool(y), steps=[1, 2, 5, 10]))
    return figure


def set_title(axes: Axes, text: str) -> None:
    axes.set_title(text, loc="left", fontsize=11, fontweight="bold", color=INK)


def band(axes: Axes, x: np.ndarray, values: np.ndarray, look: dict) -> None:
    draw_band(axes, x, values, linewidth=1.8, marker=marker_for(x), **look)


def look_of(findings: Findings, condition: Condition, role: str = "") -> dict:
    """In a study a colour is a condition, and in a lone run it is a role."""
    if not findings.is_study:
        return {"color": COLOURS[condition.roles.index(role)] if role else INK}
    lap, index = divmod(findings.conditions.index(condition), len(COLOURS))
    return {"color": COLOURS[index], "linestyle": DASHES[lap % len(DASHES)]}


def with_key(
    figure: Figure, findings: Findings, signs: Sequence[Line2D] = (), shown: Sequence[Condition] = ()
) -> Figure:
    handles = [*_lines_of(findings, shown or findings.conditions), *signs]
    if handles:
        labels = [str(handle.get_label()) for handle in handles]
        longest = max(map(len, labels))
        columns = min(len(handles), 5 if longest < 17 else 3 if longest < 33 else 2 if longest < 52 else 1)
        figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False)
        figure.set_figheight(figure.get_figheight() + KEY_ROW * ((len(handles) - 1) // columns))
    return figure


def _lines_of(findings: Findings, conditions: Sequence[Condition]) -> Iterator[Line2D]:
    for condition in conditions if findings.is_study else ():
        # A legend would leave out a label that starts with an underscore.
        yield Line2D([], [], linewidth=3, label=f" {label_of(findings, condition)}", **look_of(findings, condition))


def label_of(findings: Findings, condition: Condition) -> str:
    """A sweep's cell goes by the last part of each factor's key, if those differ."""
    endings = {key: key.rpartition(".")[2] for key in findings.sweep.factors}
    if not endings or len(set(endings.values())) < len(endings):
        return short_name(condition.name)
    cell = findings.sweep.cells[condition.name]
    return ", ".join(short_name(f"{ending}={as_written(cell[key])}") for key, ending in endings.items())


def short_name(name: str, longest: int = LONGEST_NAME) -> str:
    plain = printable(name)
    return plain if len(plain) <= longest else f"{plain[: longest - 11]}…{plain[-10:]}"


def thinned(values: np.ndarray) -> np.ndarray:
    """Generation 0 is kept apart, as the measure of where the run began."""
    if len(values) <= 2 * POINTS:
        return values
    return np.array([values[0], *(stretch.mean() for stretch in np.array_split(values[1:], POINTS))])


def marker_for(x: np.ndarray) -> str:
    return "o" if len(x) == 1 else ""
