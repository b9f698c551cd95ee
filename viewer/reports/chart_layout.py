"""What a report's charts share: their panels, their key, how each condition looks, and their layout on a phone.

A chart is made once, for a wide screen, and `stack_panels` rearranges it for a narrow one. For that to work, make it
with `new_panels` or `new_grid`, give it its key with `add_key` or `with_key`, keep text at 9 points or more, and
pass users' names through `fitted`, so that each panel is legible when it is `NARROW` inches wide.
"""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from evolution.intervals import Estimate
from scenarios.analysis.findings import Condition, Findings
from scenarios.storage.studies import FactorLevel
from scenarios.studies.sweeps import as_written
from viewer.figures.style import COLOURS, FAINT, INK, draw_band, new_figure
from viewer.reports.labels import LEFT_TO_RIGHT_MARK, LONGEST_NAME, fitted, short_names, width_of

WIDTH, NARROW, PANEL = 9.6, 3.6, 3.0  # inches: a chart on a wide screen and on a phone, and a panel's height
ROOM = 2.5  # inches that a panel always has for a line of text
KEY_ROW, KEY_SIGN = 0.22, 0.7  # inches: the height of a key's line, and the width of an entry without its text
NAMED_ROW = 0.7  # inches, for a name of up to two lines and the marks below it
POINTS = 120  # along a curve, at the most; a longer run is averaged in stretches
DASHES = ("-", "--", ":", "-.")  # once the colours run out
MOST_CURVES = len(COLOURS) * len(DASHES)  # that can be told apart
ON_LIGHT, ON_DARK = "#101010", "#fefefe"  # for marks on a coloured cell. The dark theme leaves these as they are
WIDE_ONLY = "wide-only"  # the `gid` of text for which a phone has no room


def new_grid(count: int, height: float = PANEL, width: float = WIDTH, most_columns: int = 3) -> Figure:
    """A figure of empty panels, each `height` inches high and at most `width` wide."""
    rows = ceil(count / most_columns)
    columns = ceil(count / rows)
    figure = new_figure(min(WIDTH, width * columns), height * rows, rows, columns)
    for spare in figure.axes[count:]:
        spare.remove()
    return figure


def new_panels(titles: Sequence[str], x: str, y: str, height: float = PANEL, sharey: bool = False) -> Figure:
    figure = new_grid(len(titles), height)
    for axes, title in zip(figure.axes, titles, strict=True):
        set_title(axes, title.replace("_", " "))
        axes.set(xlabel=x, ylabel=y)
        axes.grid(axis="y" if y else "x", color=FAINT)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=bool(y), steps=[1, 2, 5, 10]))
    for axes in figure.axes[1:] if sharey else ():
        axes.sharey(figure.axes[0])
    return figure


def stack_panels(figure: Figure) -> None:
    """Rearrange a chart for a phone: one panel under another, with the key below them."""
    panels = {axes: place for axes in figure.axes if (place := axes.get_subplotspec())}
    handles = [handle for legend in figure.legends for handle in legend.legend_handles if handle]
    rows, *_ = next(iter(panels.values())).get_geometry()
    *_, key_height = _key_layout(handles, figure.get_figwidth())
    figure.set_size_inches(NARROW, (figure.get_figheight() - key_height) / rows * len(panels))
    column = figure.add_gridspec(len(panels), 1)
    for row, axes in enumerate(panels):
        axes.set_subplotspec(column[row])
        for text in [text for text in axes.texts if text.get_gid() == WIDE_ONLY]:
            text.remove()
    figure.legends.clear()
    add_key(figure, handles)


def set_title(axes: Axes, text: str) -> None:
    axes.set_title(fitted(text, ROOM, bold=True), loc="left", fontsize=11, fontweight="bold", color=INK)


def band(axes: Axes, x: np.ndarray, values: np.ndarray, look: dict) -> None:
    draw_band(axes, x, values, linewidth=1.8, marker=marker_for(x), **look)


def draw_rows(axes: Axes, rows: Sequence[tuple[str, np.ndarray, Estimate, str]]) -> None:
    """Each row is a name, the runs' values, their mean and a colour. It needs `NAMED_ROW` inches."""
    for row, (name, values, mean, colour) in enumerate(rows):
        axes.text(0.02, row + 0.52, fitted(name, ROOM), transform=axes.get_yaxis_transform(), va="bottom", color=INK)
        axes.plot([mean.low, mean.high], [row + 0.65] * 2, color=colour, linewidth=2)
        axes.plot(mean.value, row + 0.65, "s", color=colour)
        axes.plot(values, np.full(len(values), row + 0.85), "o", color=colour, alpha=0.45, markeredgewidth=0)
    axes.set(yticks=[], ylim=(max(len(rows), 1), -0.1))


def look_of(findings: Findings, condition: Condition, role: str = "") -> dict:
    """In a study a colour is a condition, and in a lone run it is a role."""
    if not findings.is_study:
        return {"color": COLOURS[condition.roles.index(role)] if role else INK}
    lap, index = divmod(findings.conditions.index(condition), len(COLOURS))
    return {"color": COLOURS[index], "linestyle": DASHES[lap % len(DASHES)]}


def with_key(
    figure: Figure, findings: Findings, signs: Sequence[Artist] = (), shown: Sequence[Condition] = ()
) -> Figure:
    """Add a key to a study's conditions, or to those that are `shown`, and to any other signs."""
    add_key(figure, [*_lines_of(findings, shown or findings.conditions), *signs])
    return figure


def add_key(figure: Figure, handles: Sequence[Artist]) -> None:
    """Put a key below the panels, in as many columns as fit, and make the figure taller for it."""
    if handles:
        labels, columns, height = _key_layout(handles, figure.get_figwidth())
        figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False, columnspacing=1.2)
        figure.set_figheight(figure.get_figheight() + height)


def _key_layout(handles: Sequence[Artist], width: float) -> tuple[list[str], int, float]:
    """Return the labels, the number of columns and the height."""
    # Without the mark, a legend would leave out a label that starts with an underscore.
    labels = [LEFT_TO_RIGHT_MARK + fitted(str(handle.get_label()), width - KEY_SIGN) for handle in handles]
    columns = max(int(width // (max(map(width_of, labels), default=0) + KEY_SIGN)), 1)
    return labels, columns, KEY_ROW * ceil(sum(label.count("\n") + 1 for label in labels) / columns)


def _lines_of(findings: Findings, conditions: Sequence[Condition]) -> Iterator[Line2D]:
    labels = labels_of(findings)
    for condition in conditions if findings.is_study else ():
        yield Line2D([], [], linewidth=3, label=labels[condition.name], **look_of(findings, condition))


def labels_of(findings: Findings) -> dict[str, str]:
    """A different label for each condition, by its name. In a sweep it gives the level of each factor."""
    names, factors = [condition.name for condition in findings.conditions], findings.sweep.factors
    if not factors:
        return dict(zip(names, short_names(names), strict=True))
    endings = [key.rpartition(".")[2] for key in factors]
    titles = dict(zip(factors, endings if len(set(endings)) == len(endings) else factors, strict=True))
    levels = {key: dict(zip(each, level_names(each), strict=True)) for key, each in factors.items()}
    cells = findings.sweep.cells
    return {name: ", ".join(f"{titles[key]}={levels[key][cells[name][key]]}" for key in factors) for name in names}


def level_names(levels: Sequence[FactorLevel], longest: int = LONGEST_NAME) -> list[str]:
    return short_names([as_written(level) for level in levels], longest)


def thinned(values: np.ndarray) -> np.ndarray:
    """Generation 0 is kept apart, as the measure of where the run began."""
    if len(values) <= 2 * POINTS:
        return values
    return np.array([values[0], *(stretch.mean() for stretch in np.array_split(values[1:], POINTS))])


def marker_for(x: np.ndarray) -> str:
    return "o" if len(x) == 1 else ""
