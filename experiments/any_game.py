"""What `gridvision evolve FILE.py` learns with no other setting, at what cost, and whether its last line is honest.

--parts picks some of these, and by default all of them:
  games     champions against the programmed players, in the games that --games names
  cpu       the CPU of those same runs, against that of `evolve arena-steering`
  settings  the defaults against the scenario files of the games that --tuned names
  chance    how often a game of pure chance is said to have been learnt, in twice as many runs
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from kept import Experiment
from results import mean_of, print_table

import scenarios

EXAMPLES, CHANCE = Path(__file__).parents[1] / "examples", Path(__file__).with_name("chance.py")
PARTS = ("games", "cpu", "settings", "chance")


class TimedExperiment(Experiment):
    """Each run's seconds of CPU are kept beside it. A game's first run in a process also compiles the game."""

    def timed(self, name: str, scenario: object, count: int | None = None, **given: object) -> list[scenarios.Run]:
        options, runs = self.options, []
        for seed in range(options.first_seed, options.first_seed + (count or options.runs)):
            folder = options.out / f"any-game-{name}-seed-{seed}"
            how = {"workers": options.workers, "progress": lambda _: None}  # as the command does, it scores as it goes
            if not folder.exists():
                began = time.process_time()
                scenarios.evolve(scenario, folder, seed=seed, settings=given | self.settings, **how)
                folder.with_suffix(".seconds").write_text(f"{time.process_time() - began}\n", encoding="utf-8")
            runs.append(run if (run := scenarios.Run(folder)).result else scenarios.resume(run, **how))
        return runs


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--games", nargs="+", default=["courier", "oracle", "moths", "cat_and_mice"])
    parser.add_argument("--tuned", nargs="+", default=["mine", "forage", "dogfight"])
    chosen, others = parser.parse_known_args(arguments)
    experiment = TimedExperiment(__doc__, others, runs=10, first_seed=1001)
    games = [Path(game) if game.endswith(".py") else EXAMPLES / f"{game}.py" for game in chosen.games]
    if "games" in chosen.parts:
        heading = ["Game", "Role", "Programmed", "Champions", "The worst", "Mean share", "Worst share", "Runs above it"]
        rows = [row for game in games for row in against_programmed(experiment, game)]
        print_table("Fitness on fresh episodes", [*heading, "Said to learn"], rows)
    if "cpu" in chosen.parts:
        print_cpu(experiment, games)
    if "settings" in chosen.parts:
        heading = ["Game", "Role", "Its scenario file", "The defaults", "Their worst", "Gain"]
        rows = [row for game in chosen.tuned for row in against_settings(experiment, game)]
        print_table("Fitness against the same opponents", heading, rows)
    if "chance" in chosen.parts:
        runs = experiment.timed("chance", CHANCE, 2 * experiment.options.runs)
        print(f"\nLearning was claimed in {claims(runs, 'gambler')} runs of pure chance.")


def against_programmed(experiment: TimedExperiment, game: Path) -> Iterator[list[str]]:
    """Where there are two roles, the other one is played by its programmed player."""
    runs = experiment.timed(game.stem, game)
    roles = runs[0].roles
    players = {role: f"{game}:programmed" + f"_{role}" * (len(roles) > 1) for role in roles}
    for role in roles:
        rival = next((players[other] for other in roles if other != role), None)
        bar = experiment.score(players[role], against=rival)["fitness"]
        scores = np.array([experiment.score(run.champion(role), against=rival)["fitness"] for run in runs])
        figures = [f"{bar:.2f}", mean_of(scores, ".2f", -np.inf), f"{scores.min():.2f}"]
        shares = [f"{each / bar:.0%}" if bar > 0 else "" for each in (scores.mean(), scores.min())]
        yield [f"`{game.stem}`", role, *figures, *shares, f"{(scores > bar).sum()} of {len(runs)}", claims(runs, role)]


def claims(runs: list[scenarios.Run], role: str) -> str:
    return f"{sum(run.result['verdicts'][role]['better'] for run in runs)} of {len(runs)}"


def print_cpu(experiment: TimedExperiment, games: list[Path]) -> None:
    runs = {"arena-steering": experiment.timed("arena-steering", "arena-steering", min(experiment.options.runs, 3))}
    runs |= {game.stem: experiment.timed(game.stem, game) for game in games}
    seconds = {name: seconds_of(each) for name, each in runs.items()}
    usual = seconds["arena-steering"].mean()
    rows = [
        [f"`{name}`", f"{each.mean():.1f}", f"{each.mean() / usual:.2f}", f"{each.max() / usual:.2f}"]
        for name, each in seconds.items()
    ]
    print_table("The CPU of a run", ["", "Seconds", "Ratio", "The worst run's"], rows)


def seconds_of(runs: list[scenarios.Run]) -> np.ndarray:
    """A run that was stopped and resumed has none."""
    files = [run.path.with_suffix(".seconds") for run in runs]
    return np.array([float(file.read_text(encoding="utf-8")) for file in files if file.exists()] or [np.nan])


def against_settings(experiment: TimedExperiment, game: str) -> Iterator[list[str]]:
    """Where roles co-evolve, a champion plays among the other champions of each of the two runs of its seed."""
    tuned = experiment.timed(f"{game}-tuned", EXAMPLES / f"{game}.toml")
    usual = experiment.timed(game, EXAMPLES / f"{game}.py", **{"world.ticks": tuned[0].scenario.world.ticks})
    for role in tuned[0].roles:
        scores = []
        for pair in zip(tuned, usual, strict=True):
            games = [with_champions(run) for run in pair]
            found = [[experiment.score(run.champion(role), scenario=each)["fitness"] for each in games] for run in pair]
            scores.append(np.mean(found, axis=1))
        theirs, ours = np.transpose(scores)
        figures = [f"{each:.2f}" for each in (theirs.mean(), ours.mean(), ours.min())]
        yield [f"`{game}`", role, *figures, mean_of(ours - theirs, "+.2f", -np.inf)]


def with_champions(run: scenarios.Run) -> scenarios.Scenario:
    return scenarios.load_scenario(run.scenario, {f"roles.{role}.agent": run.champion(role) for role in run.roles})


if __name__ == "__main__":
    main()
