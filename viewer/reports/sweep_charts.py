"""The charts of a sweep: the response to each factor, and a map for each two."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scenarios.analysis.comparisons import FITNESS
from scenarios.analysis.findings import Findings
from scenarios.storage.studies import FactorLevel
from scenarios.studies.sweeps import as_written
from viewer.figures.style import COLOURS, FAINT, new_figure
from viewer.reports.chart_layout import PANEL, WIDTH, set_title, short_name

COLUMNS = 3  # of panels
MOST_TICKS, MOST_NUMBERS = 12, 100  # that are written along an axis, and on a map


def responses(findings: Findings) -> Figure:
    """A panel for each role and factor: a dot for each run, and each level's mean with its interval."""
    sweep, factors = findings.sweep, findings.sweep.factors
    panels = [(role, factor) for role in findings.roles for factor in factors]
    columns = min(len(factors) if len(factors) > 1 else len(panels), COLUMNS)
    figure = new_figure(WIDTH, PANEL * -(-len(panels) // columns), rows=0)
    first_of: dict[str, Axes] = {}
    for number, (role, factor) in enumerate(panels, 1):
        axes = figure.add_subplot(-(-len(panels) // columns), columns, number, sharey=first_of.get(role))
        first_of.setdefault(role, axes)
        samples, levels = findings.measures[role, FITNESS], factors[factor]
        for place, level in enumerate(levels):
            runs = np.concatenate([[], *sweep.at(samples, {factor: level}).values()])
            axes.plot(place + np.linspace(-0.1, 0.1, len(runs)), runs, "o", color=COLOURS[0], alpha=0.3, mew=0)
        means = sweep.response(samples, factor)
        places, values = [levels.index(level) for level in means], [each.value for each in means.values()]
        in_order = not any(isinstance(level, str) for level in levels)
        margins = [each.high - each.value for each in means.values()]
        axes.errorbar(places, values, margins, fmt="s-" if in_order else "s", color=COLOURS[1], linewidth=2)
        axes.set(xlabel=short_name(factor, 40), ylabel="fitness on fresh seeds", xlim=(-0.5, len(levels) - 0.5))
        axes.set_xticks(*_ticks(levels), rotation=0 if in_order else 20)
        axes.grid(axis="y", color=FAINT)
        axes.spines[["top", "right"]].set_visible(False)
        set_title(axes, role)
    return figure


def response_map(findings: Findings, across: str, up: str) -> Figure:
    """A panel for each role, with the mean fitness at each level of one factor and each of another."""
    sweep, roles = findings.sweep, findings.roles
    figure = new_figure(min(WIDTH, 6.0 * len(roles)), 1.2 * PANEL, 1, len(roles))
    for axes, role in zip(figure.axes, roles, strict=True):
        means = sweep.means(findings.measures[role, FITNESS], up, across)
        image = axes.pcolormesh(*(np.arange(size + 1) - 0.5 for size in means.shape[::-1]), means, cmap="viridis")
        for (row, column), mean in np.ndenumerate(means) if means.size <= MOST_NUMBERS else ():
            if not np.isnan(mean):
                ink = "black" if image.to_rgba(means)[row, column, 1] > 0.65 else "white"
                text = format(mean, ",.0f" if abs(mean) >= 1000 else ".3g")
                axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=9)
        axes.set(xlabel=short_name(across, 40), ylabel=short_name(up, 40))
        axes.set_xticks(*_ticks(sweep.factors[across]))
        axes.set_yticks(*_ticks(sweep.factors[up]))
        figure.colorbar(image, ax=axes, label="fitness on fresh seeds")
        set_title(axes, role)
    return figure


def _ticks(levels: list[FactorLevel]) -> tuple[range, list[str]]:
    places = range(0, len(levels), -(-len(levels) // MOST_TICKS))
    return places, [short_name(as_written(levels[place]), 20) for place in places]
