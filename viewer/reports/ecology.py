"""The section of a report that is about ecologies: numbers over time, measured fitness, and family trees."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from scenarios.analysis.family_trees import NO_PLACE, FamilyTree
from scenarios.analysis.findings import Condition, Findings, RunFindings
from scenarios.runs.verdicts import fate_in_words
from viewer.reports.blocks import Block, Chart, Grid, Headline, Paragraph
from viewer.reports.chart_layout import look_of, marker_for, new_panels, thinned, with_key

TREE_HEIGHT = 4.0  # inches


def ecologies_of(findings: Findings) -> list[Condition]:
    return [condition for condition in findings.conditions if condition.scenario.is_ecology]


def ecology_headlines(findings: Findings) -> Iterator[Headline]:
    for condition in ecologies_of(findings):
        whole = sum(not each.run.extinctions() for each in condition.runs)
        if findings.is_study:
            text = f"Every role was alive at the end of {whole} of {len(condition.runs)} runs."
        else:
            text = " ".join(fate_in_words(condition.runs[0].run, role) for role in condition.roles)
        yield Headline("alive" if whole == len(condition.runs) else "died out", condition.name, text)


def ecology_section(findings: Findings) -> Iterator[Block]:
    if not (conditions := ecologies_of(findings)):
        return
    lines = " Each line is one run." * findings.is_study
    caption = "The bodies that were alive at the end of each generation."
    yield Chart("numbers", "Numbers over time", caption + lines, _over_time(findings, "alive", "alive"))
    caption = "The world's fitness in each generation. It is only measured: births and deaths do all the selecting."
    yield Chart("measured", "Measured fitness", caption + lines, _over_time(findings, "mean", "fitness"))
    yield _totals(findings, conditions)
    if findings.is_study:
        return
    run = conditions[0].runs[0]
    if run.family_trees:
        caption = "The living and all of their ancestors, each at its birth. Families that died out are left out."
        caption += "".join(f" {_descent(role, tree)}" for role, tree in run.family_trees.items())
        yield Chart("family-tree", "Family tree", caption, _family_trees(findings, run))
    elif not run.run.scenario.evolution.lineage:
        yield Paragraph(
            "Family tree", "This run kept no lineage. To keep one, evolve with", "--set evolution.lineage=true"
        )


def _over_time(findings: Findings, column: str, label: str) -> Figure:
    conditions = ecologies_of(findings)
    roles = list(dict.fromkeys(role for condition in conditions for role in condition.roles))
    figure = new_panels(roles, "generation", label)
    weight: dict = {"linewidth": 0.9, "alpha": 0.7} if findings.is_study else {"linewidth": 1.8}
    for axes, role in zip(figure.axes, roles, strict=True):
        for condition in (each for each in conditions if role in each.roles):
            for run in condition.runs:
                y = np.array([row[column] for row in run.log if row["role"] == role], float)
                x = thinned(np.arange(len(y)))
                axes.plot(x, thinned(y), marker=marker_for(x), **weight, **look_of(findings, condition, role))
        axes.set_ylim(bottom=min(axes.get_ylim()[0], 0))
    return with_key(figure, findings, shown=conditions)


def _totals(findings: Findings, conditions: Sequence[Condition]) -> Grid:
    rows = []
    for condition in conditions:
        for run in condition.runs:
            ends = run.run.extinctions()
            for role in condition.roles:
                log = [row for row in run.log if row["role"] == role]
                counts = sum(row["births"] for row in log), sum(row["deaths"] for row in log), log[-1]["alive"]
                rows.append((condition.name, run.number, role, *(f"{each:,}" for each in counts), ends.get(role, "")))
    start = 0 if findings.is_study else 2
    header = ("Condition", "Run", "Role", "Births", "Deaths", "Alive at the end", "Died out in generation")[start:]
    caption = "Over the whole run."
    return Grid("Births and deaths", caption, header, [row[start:] for row in rows], 3 - start, findings.is_study)


def _descent(role: str, tree: FamilyTree) -> str:
    who = f"The last {role} to be born" if tree.died_out else f"The living {role}"
    return f"{who} descend from {tree.founders:,} founder{'s' * (tree.founders != 1)}."


def _family_trees(findings: Findings, run: RunFindings) -> Figure:
    figure = new_panels(list(run.family_trees), "tick of birth", "", TREE_HEIGHT)
    for axes, (role, tree) in zip(figure.axes, run.family_trees.items(), strict=True):
        _draw_tree(axes, tree, look_of(findings, findings.conditions[0], role)["color"])
    return figure


def _draw_tree(axes: Axes, tree: FamilyTree, colour: str) -> None:
    """All its branches are one line with gaps, so that the drawing stays small."""
    x, y, children = tree.born, tree.heights(), np.flatnonzero(tree.parents != NO_PLACE)
    parents, gaps = tree.parents[children], np.full(len(children), np.nan)
    across = np.column_stack([x[parents], x[parents], x[children], gaps]).ravel()
    up = np.column_stack([y[parents], y[children], y[children], gaps]).ravel()
    axes.plot(across, up, color=colour, linewidth=0.7)
    axes.plot(x[tree.is_tip], y[tree.is_tip], "o", color=colour, markersize=2)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
