"""The charts of runs that kept a lineage."""

import numpy as np
from matplotlib.figure import Figure

from scenarios.analysis.findings import Condition, Findings
from viewer.figures.style import MUTED
from viewer.reports.panels import band, look_of, new_panels, thinned, with_key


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
                means = np.array([row["mean"] for row in run.log if row["role"] == role])
                axes.plot(thinned(np.arange(len(means))), thinned(means), color=MUTED, label="population's mean")
                axes.legend(frameon=False)
    return with_key(figure, findings, shown=_with_lineage(findings))


def _with_lineage(findings: Findings) -> list[Condition]:
    return [condition for condition in findings.conditions if any(run.ancestries for run in condition.runs)]
