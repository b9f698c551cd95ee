"""The charts of a sweep: the response to each factor, and a map for each pair of factors."""

from itertools import product
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evolution.intervals import Estimate
from scenarios.analysis.comparisons import FITNESS
from scenarios.analysis.findings import Findings
from scenarios.storage.studies import FactorLevel
from viewer.figures.style import COLOURS, FAINT
from viewer.reports.chart_layout import (
    NAMED_ROW,
    ON_DARK,
    ON_LIGHT,
    PANEL,
    ROOM,
    WIDE_ONLY,
    draw_rows,
    level_names,
    new_grid,
    set_title,
)
from viewer.reports.labels import fitted, width_of

MEASURE = "fitness on fresh seeds"
MOST_TICKS = 10  # along one axis
MOST_COLUMNS, MOST_NARROW_COLUMNS = 8, 4  # of a map whose cells have their numbers, on a wide screen and on a phone
LONGEST_TICK = 24  # letters
TICK_WIDTH, TICK_LINE, NARROWEST_MAP = 1.1, 0.18, 1.9  # inches


def responses(findings: Findings) -> Figure:
    """A panel for each role and factor: a dot for each run, and each level's mean with its interval."""
    sweep, factors = findings.sweep, findings.sweep.factors
    most_rows = max((len(levels) for levels in factors.values() if _are_names(levels)), default=0)
    panels = list(product(findings.roles, factors))
    figure = new_grid(len(panels), max(PANEL, 0.9 + NAMED_ROW * most_rows))
    for axes, (role, factor) in zip(figure.axes, panels, strict=True):
        samples, levels = findings.measures[role, FITNESS], factors[factor]
        runs = [np.concatenate([[], *sweep.at(samples, {factor: level}).values()]) for level in levels]
        found = sweep.response(samples, factor)
        means = [found.get(level, Estimate(np.nan)) for level in levels]
        if _are_names(levels):
            draw_rows(axes, list(zip(level_names(levels), runs, means, [COLOURS[0]] * len(levels), strict=True)))
            axes.set(xlabel=MEASURE, ylabel=fitted(factor, ROOM))
            axes.locator_params(axis="x", nbins=4)
            axes.grid(axis="x", color=FAINT)
        else:
            _draw_curve(axes, levels, runs, means)
            axes.set(xlabel=fitted(factor, ROOM), ylabel=MEASURE)
        set_title(axes, role)
    return figure


def _are_names(levels: list[FactorLevel]) -> bool:
    return any(isinstance(level, str) for level in levels)


def _draw_curve(axes: Axes, levels: list[FactorLevel], runs: list[np.ndarray], means: list[Estimate]) -> None:
    for place, values in enumerate(runs):
        axes.plot(place + np.linspace(-0.1, 0.1, len(values)), values, "o", color=COLOURS[0], alpha=0.4, mew=0)
    margins = [mean.high - mean.value for mean in means]
    axes.errorbar(range(len(levels)), [mean.value for mean in means], margins, fmt="s-", color=COLOURS[0], linewidth=2)
    places, names = _ticks(levels, ROOM)
    axes.set_xticks(places, names, rotation=0 if _fit_side_by_side(names, ROOM) else 90)
    axes.set_xlim(-0.5, len(levels) - 0.5)
    axes.grid(axis="y", color=FAINT)


def response_map(findings: Findings, across: str, up: str) -> Figure:
    """A panel for each role, with the mean fitness at each level of one factor and each of another."""
    sweep, roles = findings.sweep, findings.roles
    (x, x_names), (y, y_names) = _ticks(sweep.factors[across], 2 * TICK_WIDTH), _ticks(sweep.factors[up], TICK_WIDTH)
    widest = max(map(width_of, x_names))
    upright = not _fit_side_by_side(x_names, NARROWEST_MAP)
    rows_height = len(y_names) * TICK_LINE * (1.5 + max(name.count("\n") for name in y_names))
    figure = new_grid(len(roles), 1.7 + max(rows_height, 2.0) + widest * upright, width=6.0, most_columns=2)
    for axes, role in zip(figure.axes, roles, strict=True):
        means = sweep.means(findings.measures[role, FITNESS], up, across)
        mesh = axes.pcolormesh(*(np.arange(size + 1) - 0.5 for size in means.shape[::-1]), means, cmap="viridis")
        if len(means) <= MOST_TICKS and means.shape[1] <= MOST_COLUMNS:
            _write_means(axes, means, is_light=mesh.to_rgba(means)[..., 1] > 0.6)
        axes.set(xlabel=fitted(across, NARROWEST_MAP), ylabel=fitted(up, ROOM))
        axes.set_xticks(x, x_names, rotation=90 * upright)
        axes.set_yticks(y, y_names)
        figure.colorbar(mesh, ax=axes, label=MEASURE, location="bottom").ax.locator_params(nbins=3)
        set_title(axes, role)
    return figure


def _write_means(axes: Axes, means: np.ndarray, is_light: np.ndarray) -> None:
    gid = WIDE_ONLY if means.shape[1] > MOST_NARROW_COLUMNS else None
    for (row, column), mean in np.ndenumerate(means):
        if not np.isnan(mean):
            text = format(mean, ",.0f" if abs(mean) >= 1000 else ".3g")
            ink = ON_LIGHT if is_light[row, column] else ON_DARK
            axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=9, gid=gid)


def _fit_side_by_side(names: list[str], inches: float) -> bool:
    return len(names) * (max(map(width_of, names)) + 0.1) <= inches


def _ticks(levels: list[FactorLevel], inches: float) -> tuple[range, list[str]]:
    step = ceil(len(levels) / MOST_TICKS)
    return range(0, len(levels), step), [fitted(name, inches) for name in level_names(levels, LONGEST_TICK)[::step]]
