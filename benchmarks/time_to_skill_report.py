"""The figures and the plot of time_to_skill.py, from its JSON files."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

NAMES, COLOURS = {"evolve": "gridvision", "ppo": "PPO"}, {"evolve": "#0072b2", "ppo": "#d55e00"}


class Curve(NamedTuple):
    """One run's strength: its share of wins, or its fitness in a game that nobody wins."""

    seconds: np.ndarray
    strengths: np.ndarray
    in_wins: bool
    finished: bool

    def at(self, seconds: float) -> float:
        """That of the latest snapshot within a budget. A finished run keeps its last; any other's is not known."""
        if seconds > self.seconds[-1] and not self.finished:
            return np.nan
        return self.strengths[np.searchsorted(self.seconds, seconds, "right") - 1]

    def time_to(self, strength: float) -> float:
        """The time from which it is always at least so strong, so that no lucky snapshot counts. It may be infinite."""
        weaker = np.flatnonzero(self.strengths < strength)
        return np.append(self.seconds, np.inf)[weaker[-1] + 1 if len(weaker) else 0]


Curves = dict[str, dict[str, dict[int, Curve]]]  # by game, side and seed


def read_curves(folder: Path, games: Sequence[str], seeds: Sequence[int]) -> Curves:
    curves: Curves = {}
    for game, side, seed in ((game, side, seed) for game in games for side in NAMES for seed in seeds):
        if (path := folder / f"{game}-{side}-{seed}.json").exists():
            run = json.loads(path.read_text(encoding="utf-8"))
            in_wins = run["snapshots"][0]["wins"] is not None
            points = np.array([(each["seconds"], each["wins" if in_wins else "fitness"]) for each in run["snapshots"]])
            curves.setdefault(game, {}).setdefault(side, {})[seed] = Curve(*points.T, in_wins, run["finished"])
    return curves


def print_figures(curves: Curves, budgets: Sequence[float]) -> None:
    for game, sides in curves.items():
        form = ".1%" if _in_wins(sides) else ".2f"
        print(f"\n{game}: {_measure(sides)}, as the median of the runs and their range\n")
        print("| Seconds of CPU | gridvision | PPO | Ahead |\n|---|---|---|---|")
        for budget in (0, *budgets):
            ours, theirs = (_strengths(sides.get(side, {}), budget) for side in NAMES)
            lead = np.median(ours) - np.median(theirs) if ours and theirs else np.nan
            ahead = "gridvision" if lead > 0 else "PPO" if lead < 0 else "neither" if lead == 0 else ""
            print(f"| {budget:g} | {_spread(ours, form)} | {_spread(theirs, form)} | {ahead} |")
        print()
        for seed, theirs in sides.get("ppo", {}).items():
            if (ours := sides.get("evolve", {}).get(seed)) and ours.finished and theirs.finished:
                print(f"Seed {seed}: {_race(ours, theirs, form)}")


def _race(ours: Curve, theirs: Curve, form: str) -> str:
    ends = (
        f"PPO ends at {theirs.strengths[-1]:{form}} after {theirs.seconds[-1]:g} s, "
        f"and gridvision at {ours.strengths[-1]:{form}} after {ours.seconds[-1]:.1f} s."
    )
    if np.isfinite(seconds := ours.time_to(theirs.strengths[-1])):
        return (
            f"{ends} gridvision reaches PPO's end in {seconds:.1f} s, {seconds / theirs.seconds[-1]:.1%} of its time."
        )
    seconds = theirs.time_to(ours.strengths[-1])
    return f"{ends} gridvision never reaches PPO's end. PPO reaches gridvision's in {seconds:g} s."


def draw(curves: Curves, path: Path) -> None:
    """A thin line for each run, and a thick one for their median. It is dashed once all the runs have ended."""
    figure = Figure(figsize=(5 * len(curves), 3.8), dpi=150, layout="constrained")
    for axes, (game, sides) in zip(figure.subplots(1, len(curves), squeeze=False)[0], curves.items(), strict=True):
        longest = max(2, *(run.seconds[-1] for runs in sides.values() for run in runs.values()))
        for side, runs in sides.items():
            end, colour = max(run.seconds[-1] for run in runs.values()), COLOURS[side]
            for run in runs.values():
                axes.step(run.seconds.clip(0.5), run.strengths, where="post", color=colour, lw=0.7, alpha=0.4)
            times = np.unique(np.concatenate([run.seconds for run in runs.values()]))
            medians = [np.median(_strengths(runs, seconds)) for seconds in times]
            axes.step(times.clip(0.5), medians, where="post", color=colour, lw=2, label=NAMES[side])
            if end < longest and all(run.finished for run in runs.values()):
                axes.plot(
                    [end, longest],
                    medians[-1:] * 2,
                    "o--",
                    markevery=[0],
                    color=colour,
                    label="after the run has ended",
                )
            if side == "evolve":
                axes.axhline(medians[0], color="grey", ls=":", label="gridvision, untrained")
        axes.set(title=game.capitalize(), xscale="log", xlim=(0.8, 1.15 * longest))
        axes.set(xlabel="Seconds of CPU", ylabel=_measure(sides).capitalize())
        axes.xaxis.set_major_formatter("{x:,g}")
        if _in_wins(sides):
            axes.set_ylim(0, 1)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
    lines = {line.get_label(): line for axes in figure.axes for line in axes.get_legend_handles_labels()[0]}
    figure.legend(handles=list(lines.values()), loc="outside lower center", ncols=2 * len(curves), frameon=False)
    figure.savefig(path)
    print(f"\nWrote {path}")


def _in_wins(sides: dict[str, dict[int, Curve]]) -> bool:
    return any(run.in_wins for runs in sides.values() for run in runs.values())


def _measure(sides: dict[str, dict[int, Curve]]) -> str:
    return "wins on unseen levels" if _in_wins(sides) else "fitness on unseen seeds"


def _strengths(runs: dict[int, Curve], seconds: float) -> list[float]:
    return [strength for run in runs.values() if not np.isnan(strength := run.at(seconds))]


def _spread(values: list[float], form: str) -> str:
    return f"{np.median(values):{form}} ({min(values):{form}} to {max(values):{form}})" if values else ""
