"""Vardy's paper: is there progress in 621 generations, and what are the last champions like?"""

import numpy as np
from kept import Experiment
from results import cell, curves, draw_mean, mean_of, print_table

import scenarios
import viewer
from evolution.intervals import estimate_of_pairs
from scenarios.analysis.crossplay import between_runs
from scenarios.behaviour.usage import count_use
from scenarios.play.jobs import open_workers
from viewer.figures.style import COLOURS, new_figure, save_figure

ROLES = ("animals", "avatar")
IN_USE = 0.01  # the share of decisions in which a rule must act
LEADING = "lead a moving target"


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=6)
    together, alone = experiment.study("arena-paper").values()
    print_progress(experiment, together)
    print_champions(experiment, together)
    print_rise(alone)
    draw_profiles(experiment, together, alone)
    viewer.trail("wander", experiment.figure("arena-wander"))
    viewer.trail("pursuit", experiment.figure("arena-pursuit"))
    for role in ROLES:
        viewer.course(together[0].champion(role), experiment.figure(f"arena-course-{role}"))


def print_progress(experiment: Experiment, runs: list[scenarios.Run]) -> None:
    rows: list[list[object]] = []
    for role, other in (ROLES, ROLES[::-1]):
        shares = [experiment.score(run.champion(role), against=run.champion(other, 0))["win_rate"] for run in runs]
        rows.append([f"The final {role} against generation 0", mean_of(shares, ".0%", most=1)])
    with open_workers(experiment.options.workers) as pool:
        meetings = between_runs(runs, pool, games=25 * experiment.options.episodes)
    rows.append(["Final champions against other runs' from a quarter of the way", cell(meetings.progress, ".0%")])
    rows.append(["The same with no play-off at the end", cell(estimate_of_pairs(meetings.late_v_quarter), ".0%")])
    rows.append(["The animals, between final champions of different runs", cell(meetings.balance, ".0%")])
    print_table("Games won", ["", "Share"], rows)


def print_champions(experiment: Experiment, runs: list[scenarios.Run]) -> None:
    rows = []
    for role in ROLES:
        champions = [run.champion(role) for run in runs]
        uses = [count_use(champion) for champion in champions]
        options = {"episodes": 2 + experiment.options.episodes // 8, "workers": experiment.options.workers}
        marks = [scenarios.examine(champion, **options).marks[LEADING] for champion in champions]
        in_use = mean_of((np.sum(use.calls > IN_USE * use.decisions) for use in uses), ".1f")
        seeing, blind = [np.mean(mark.agent) for mark in marks], [mark.blind for mark in marks]
        rows.append([role, in_use, mean_of(seeing, ".2f"), f"{np.mean(blind):.2f}", f"{max(seeing):.2f}"])
    print_table("The final champions", ["", "Rules in use", "Hits a shot, leading", "Blind", "The best run"], rows)


def print_rise(runs: list[scenarios.Run]) -> None:
    means = curves(runs, "mean")
    levels = np.linspace(0, means.shape[1] - 1, 4).round().astype(int)
    rows = [[level, mean_of(means[:, level], ".0f")] for level in levels]
    rows.append([f"Gain from {levels[1]} on", mean_of(means[:, -1] - means[:, levels[1]], "+.1f", least=-np.inf)])
    print_table("The animals alone", ["Generation", "Mean fitness"], rows)


def draw_profiles(experiment: Experiment, together: list[scenarios.Run], alone: list[scenarios.Run]) -> None:
    """The paper's Figure 5(a), which shows one run; then all of ours."""
    figure = new_figure(9.6, 5.6, 2, 2, sharey=True)
    for axes, role, colour in zip(figure.axes, ROLES, COLOURS, strict=False):
        for column, strength in (("best", 0.4), ("mean", 1.0)):
            axes.plot(curves(together[:1], column, role)[0], color=colour, alpha=strength, linewidth=0.7, label=column)
        axes.set(title=f"Co-evolution, the first run: {role}", xlabel="generation")
        axes.grid(True, axis="y")
    both, single = figure.axes[2:]
    for role in ROLES:
        draw_mean(both, curves(together, "mean", role), label=role)
    for column, strength in (("best", 0.4), ("mean", 1.0)):
        draw_mean(single, curves(alone, column), color=COLOURS[0], alpha=strength, label=column)
    both.set_title(f"Co-evolution, {len(together)} runs: mean")
    single.set_title(f"The animals alone, {len(alone)} runs")
    for axes in figure.axes:
        axes.set_ylim(0, 135)
        axes.legend(frameon=False, ncols=2, loc="upper left")
    figure.supylabel("training fitness")
    save_figure(figure, experiment.figure("arena-fitness"))


if __name__ == "__main__":
    main()
