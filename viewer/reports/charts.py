"""The charts of a report. A lone run's bands are over episodes, and a condition's are over its runs."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, PercentFormatter

from evolution.intervals import estimate
from scenarios.analysis.findings import Condition, Findings, RunFindings
from viewer.figures.style import COLOURS, INK, MUTED
from viewer.reports.chart_layout import (
    NAMED_ROW,
    ON_LIGHT,
    PANEL,
    ROOM,
    add_key,
    band,
    draw_rows,
    labels_of,
    look_of,
    marker_for,
    new_grid,
    new_panels,
    set_title,
    thinned,
    with_key,
)
from viewer.reports.labels import fitted

WHO_WINS = LinearSegmentedColormap.from_list("who wins", ["#cc5a00", "#f7f7f5", "#006caa"])


def fitness_of_run(found: RunFindings) -> Figure:
    """The mean and the best of each generation, and the difficulty if the world has one."""
    roles, difficulty = found.run.roles, found.run.scenario.world.difficulty
    figure = new_panels([*roles, *([difficulty] if difficulty else [])], "generation", "training fitness")
    for axes, role, colour in zip(figure.axes, roles, COLOURS, strict=False):
        x, mean, best = (thinned(_column(found, role, name)) for name in ("generation", "mean", "best"))
        axes.fill_between(x, mean, best, color=colour, alpha=0.14, linewidth=0)
        axes.plot(x, best, color=colour, linewidth=0.8, label="best", marker=marker_for(x))
        axes.plot(x, mean, color=colour, linewidth=2, label="mean", marker=marker_for(x))
        axes.legend(frameon=False, ncols=2)
    if difficulty:
        figure.axes[-1].plot(x, thinned(_column(found, roles[0], difficulty)), color=MUTED, linewidth=2)
        figure.axes[-1].set(ylabel="", ylim=(-0.03, 1.03))
    return figure


def fitness_of_study(findings: Findings) -> Figure:
    """Populations' mean fitness against the episodes played, so that conditions are compared at equal cost."""
    panels = [(role, role, "mean") for role in findings.roles]
    for each in findings.conditions:
        if (name := each.scenario.world.difficulty) and (name, each.roles[0], name) not in panels:
            panels.append((name, each.roles[0], name))
    figure = new_panels([title for title, _, _ in panels], "episodes played", "mean training fitness")
    for axes, (_, role, column) in zip(figure.axes, panels, strict=True):
        for condition in findings.with_role(role):
            curves = [[thinned(_column(run, role, name)) for name in ("episodes", column)] for run in condition.runs]
            x = min((x for x, _ in curves), key=lambda x: x[-1])
            band(axes, x, np.transpose([np.interp(x, own, y) for own, y in curves]), look_of(findings, condition))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        if column != "mean":
            axes.set_ylabel("")
    return with_key(figure, findings)


def scores(findings: Findings) -> Figure:
    """A dot for each run's champion, and each condition's mean with its interval."""
    height, labels = 0.9 + NAMED_ROW * len(findings.conditions), labels_of(findings)
    figure = new_panels(findings.roles, "fitness on fresh seeds", "", height)
    for axes, role in zip(figure.axes, findings.roles, strict=True):
        rows = []
        for condition in findings.with_role(role):
            values, colour = condition.fitnesses(role), look_of(findings, condition)["color"]
            rows.append((labels[condition.name], values, estimate(values), colour))
        draw_rows(axes, rows)
    return figure


def over_time(findings: Findings) -> Figure:
    figure = new_panels(findings.roles, "generation", "fitness on fresh seeds")
    for axes, role in zip(figure.axes, findings.roles, strict=True):
        for condition in findings.with_role(role):
            values = _units([run.over_time[role] for run in condition.runs])
            band(axes, _sample(condition), values, look_of(findings, condition, role))
    return with_key(figure, findings)


def ratings(findings: Findings) -> Figure:
    """Champions' ratings, over a line for each programmed player."""
    shown = [each for each in findings.conditions if each.runs[0].ratings]
    figure = new_panels(["champions"], "generation", "rating", height=1.2 * PANEL)
    (axes,), rungs = figure.axes, [run.ratings.ladder for each in shown for run in each.runs if run.ratings]
    for condition in shown:
        runs, x = [run.ratings.champions for run in condition.runs if run.ratings], _sample(condition)
        values, look = np.array([[each.value for each in run] for run in runs]), look_of(findings, condition)
        if len(runs) > 1:
            band(axes, x, values.T, look)
        else:
            axes.plot(x, values[0], linewidth=1.8, marker=marker_for(x), **look)
            low, high = np.transpose([(each.low, each.high) for each in runs[0]])
            axes.fill_between(x, low, high, color=look["color"], alpha=0.14, linewidth=0)
    levels = sorted((float(np.mean([each[name].value for each in rungs])), name) for name in rungs[0])
    for level, _ in levels:
        axes.axhline(level, color=MUTED, linewidth=0.8, linestyle="--")
    room, height = 0.05 * float(np.ptp(axes.get_ylim())), -np.inf
    for level, name in levels:
        height = max(level, height + room)  # so that close names do not overlap
        axes.text(1.005, height, name, transform=axes.get_yaxis_transform(), va="center", color=MUTED, fontsize=9)
    return with_key(figure, findings, shown=shown)


def ciao(findings: Findings, conditions: Sequence[Condition]) -> Figure:
    """Cliff and Miller's plot of current individuals against ancestral opponents, for both roles at once."""
    figure = new_grid(len(conditions), height=3.7, width=4.8)
    labels = labels_of(findings)
    for axes, condition in zip(figure.axes, conditions, strict=True):
        wins = np.mean([run.tournament.wins for run in condition.runs if run.tournament], axis=0)
        sample, (first, second) = _sample(condition), condition.roles
        axes.pcolormesh(sample, sample, wins, shading="nearest", cmap=WHO_WINS, vmin=0, vmax=1)
        axes.axline((0, 0), slope=1, color=ON_LIGHT, linewidth=0.6, alpha=0.5)
        axes.set(xlabel=fitted(f"generation of {second}", ROOM), ylabel=fitted(f"generation of {first}", ROOM))
        axes.locator_params(integer=True, nbins=5)
        set_title(axes, labels[condition.name])
    meanings = {1.0: f"{first} won every game", 0.5: "even", 0.0: f"{second} won every game"}
    add_key(figure, [Patch(facecolor=WHO_WINS(share), edgecolor=MUTED, label=text) for share, text in meanings.items()])
    return figure


def master_tournament(findings: Findings) -> Figure:
    def standings(condition: Condition) -> np.ndarray | None:
        found = [run.tournament.standings for run in condition.runs if run.tournament]
        return np.array(found) if found else None

    return _shares_over_time(findings, standings)


def other_runs(findings: Findings) -> Figure:
    return _shares_over_time(findings, lambda condition: condition.strangers)


def skills(findings: Findings) -> Figure:
    """Champions' marks as bars, with their blind selves' and the scripted player's as signs."""
    examined = {
        role: [each for each in findings.with_role(role) if each.runs[0].examinations[role].marks]
        for role in findings.roles
    }
    examined = {role: conditions for role, conditions in examined.items() if conditions}
    figure = new_panels(list(examined), "score", "", height=2.6 + 0.95 * max(map(len, examined.values())))
    for axes, (role, conditions) in zip(figure.axes, examined.items(), strict=True):
        names, thickness = list(conditions[0].runs[0].examinations[role].marks), 0.72 / len(conditions)
        for place, condition in enumerate(conditions):
            for row, skill in enumerate(names):
                marks = [run.examinations[role].marks[skill] for run in condition.runs]
                mean, y = estimate(_units([each.agent for each in marks])), row - 0.36 + (place + 0.5) * thickness
                axes.barh(y, mean.value, 0.9 * thickness, color=look_of(findings, condition, role)["color"], alpha=0.75)
                axes.plot(np.clip([mean.low, mean.high], 0, 1), [y, y], color=INK, linewidth=0.9)
                axes.plot(np.mean([each.blind for each in marks]), y, **_BLIND)
                axes.plot(np.mean([each.scripted for each in marks]), y, **_SCRIPTED)
        _name_rows(axes, [fitted(name, 1.0) for name in names])
        axes.set_xlim(-0.02, 1.02)
    return with_key(figure, findings, [Line2D([], [], **_BLIND), Line2D([], [], **_SCRIPTED)])


_BLIND: dict = {"label": "the agent, blind", "marker": "x", "color": INK, "linestyle": "", "markersize": 5}
_SCRIPTED: dict = {**_BLIND, "label": "scripted player", "marker": "D", "markerfacecolor": "white"}


def diversity(findings: Findings) -> Figure:
    figure = new_panels(findings.roles, "generation", "diversity")
    for axes, role in zip(figure.axes, findings.roles, strict=True):
        for condition in findings.with_role(role):
            if curves := [run.ancestries[role].diversity for run in condition.runs if run.ancestries]:
                length = min(map(len, curves))
                values = np.transpose([thinned(curve[:length]) for curve in curves])
                band(axes, thinned(np.arange(length)), values, look_of(findings, condition, role))
        axes.set_ylim(bottom=0)
    return with_key(figure, findings, shown=_with_lineage(findings))


def descent(findings: Findings) -> Figure:
    """Each ancestor's fitness. A lone run's are drawn over its population's mean."""
    figure = new_panels(findings.roles, "generation", "training fitness")
    for axes, role in zip(figure.axes, findings.roles, strict=True):
        for condition, run in findings.runs():
            if role not in run.ancestries:
                continue
            line, look = run.ancestries[role].descent, look_of(findings, condition, role)
            x, y = [each.generation for each in line], [each.fitness for each in line]
            if findings.is_study:
                axes.plot(x, y, linewidth=0.8, alpha=0.6, **look)
            else:
                axes.plot(x, y, linewidth=1, marker="o", markersize=3, label="ancestors", **look)
                means = _column(run, role, "mean")
                axes.plot(thinned(np.arange(len(means))), thinned(means), color=MUTED, label="population mean")
                axes.legend(frameon=False)
    return with_key(figure, findings, shown=_with_lineage(findings))


def _with_lineage(findings: Findings) -> list[Condition]:
    return [condition for condition in findings.conditions if any(run.ancestries for run in condition.runs)]


def _shares_over_time(findings: Findings, shares_of: Callable[[Condition], np.ndarray | None]) -> Figure:
    """`shares_of` gives (run, role, sample), or None for a condition that is left out."""
    shown = [(each, shares) for each in findings.conditions if (shares := shares_of(each)) is not None]
    roles = shown[0][0].roles
    figure = new_panels([*roles, "both sides averaged"], "generation", "win rate", sharey=True)
    for condition, shares in shown:
        panels = zip(figure.axes, [*roles, ""], [shares[:, 0], shares[:, 1], shares.mean(axis=1)], strict=True)
        for axes, role, values in panels:
            band(axes, _sample(condition), values.T, look_of(findings, condition, role))
    for axes in figure.axes:
        axes.axhline(0.5, color=MUTED, linewidth=0.7)
        axes.set_ylim(0, 1)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return with_key(figure, findings, shown=[condition for condition, _ in shown])


def _units(runs: Sequence[np.ndarray]) -> np.ndarray:
    """Given each run's episodes along the last axis, put the independent units there: runs, if there are several."""
    return runs[0] if len(runs) == 1 else np.stack([run.mean(axis=-1) for run in runs], axis=-1)


def _sample(condition: Condition) -> np.ndarray:
    """Runs that stop at a count of episodes may differ a little in their generations."""
    return np.mean([run.sample for run in condition.runs], axis=0)


def _column(found: RunFindings, role: str, name: str) -> np.ndarray:
    return np.array([row[name] for row in found.log if row["role"] == role], np.float64)


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), names, color=INK)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
