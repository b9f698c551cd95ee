"""How the arena's presets stand against the programmed players, on seeds that no tuning used."""

import numpy as np
from kept import Experiment
from results import print_table

import scenarios
from scenarios.behaviour.trials import TRIALS, candidate_of
from scenarios.play.jobs import open_workers
from scenarios.storage.champions import LADDER

PRESETS = ("arena", "arena-tuned", "arena-steering")
(LEADING,) = (trial for trial in TRIALS if trial.skill == "lead a moving target")
SHORT_RUN = ("arena-steering", 40)  # a preset, and for how many generations
STUDY_RUNS = 3


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=10, episodes=100, first_seed=201)
    runs = {preset: experiment.runs(preset) for preset in PRESETS}
    short = {"arena-steering, cut short": experiment.runs(*SHORT_RUN)}
    print_ladder(experiment, "Final champions against the ladder: the mean, and the worst run", runs | short)
    rows = [[f"`{preset}`", *soundness(experiment, runs[preset])] for preset in PRESETS]
    heading = [
        "Preset",
        "Against generation 0",
        "Runs with both at 80%",
        "Fitness kept blind",
        "Runs with both under half",
    ]
    print_table("Each final champion: the mean, and the worst", [*heading, "Leading a target"], rows)
    experiment.options.runs = min(experiment.options.runs, STUDY_RUNS)
    print_ladder(experiment, "One change at a time", experiment.study("arena-gain"))


def print_ladder(experiment: Experiment, title: str, runs: dict[str, list[scenarios.Run]]) -> None:
    rows = []
    for name, each in runs.items():
        shares = np.array([[win_rate(experiment, run, rival) for rival in LADDER] for run in each])
        rows.append([f"`{name}`", *(f"{column.mean():.0%}, {column.min():.0%}" for column in shares.T)])
    print_table(title, ["", *LADDER], rows)


def win_rate(experiment: Experiment, run: scenarios.Run, rival: str) -> float:
    """Both sides averaged."""
    return np.mean([experiment.score(run.champion(role), against=rival)["win_rate"] for role in run.roles])


def soundness(experiment: Experiment, runs: list[scenarios.Run]) -> list[str]:
    """The figures have a row for each run, and a column for each role."""
    figures = [[of_champion(experiment, run, role) for role in run.roles] for run in runs]
    first, blind, leading = np.moveaxis(figures, -1, 0)
    return [
        f"{first.mean():.0%}, {first.min():.0%}",
        f"{(first >= 0.8).all(axis=1).sum()} of {len(runs)}",
        f"{blind.mean():.0%}, {blind.max():.0%}",
        f"{(blind < 0.5).all(axis=1).sum()} of {len(runs)}",
        f"{leading.mean():.2f}, {leading.min():.2f}",
    ]


def of_champion(experiment: Experiment, run: scenarios.Run, role: str) -> tuple[float, float, float]:
    champion, (other,) = run.champion(role), set(run.roles) - {role}
    first = experiment.score(champion, against=run.champion(other, 0))["win_rate"]
    blind = experiment.score(champion, blind=True)["fitness"] / experiment.score(champion)["fitness"]
    with open_workers(experiment.options.workers) as pool:
        leading = LEADING.marks(candidate_of(champion), max(experiment.options.episodes // 4, 2), pool).mean()
    return first, blind, leading


if __name__ == "__main__":
    main()
