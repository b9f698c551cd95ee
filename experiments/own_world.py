"""The example world `forage`: what its foragers learn, and how fast it plays beside the arena."""

import tempfile
import time
from pathlib import Path

import numpy as np
from kept import Experiment
from results import print_table

import scenarios
from scenarios.storage.lineups import lineup

FORAGE = Path(__file__).parents[1] / "examples" / "forage.toml"
FORAGERS = ("rabbits", "hares")
ROUNDS = 7


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=5, episodes=200)
    runs = experiment.runs(str(FORAGE))
    rows = []
    for role in FORAGERS:
        for blind in (False, True):
            scores = [experiment.score(run.champion(role), scenario=lineup(run), blind=blind) for run in runs]
            eaten = np.array([(score["food"], score["poison"]) for score in scores])
            shares = eaten[:, 0] / np.maximum(eaten.sum(axis=1), 1e-9)
            figures = [*(f"{mean:.1f}" for mean in eaten.mean(axis=0)), f"{shares.min():.0%} to {shares.max():.0%}"]
            rows.append([role + ", blind" * blind, *figures])
    print_table("Eaten in a game", ["", "Food", "Poison", "Food's share, over the runs"], rows)
    print_speed(runs[0], experiment.options.episodes)


def print_speed(run: scenarios.Run, episodes: int) -> None:
    def forage(episodes: int, **how: object) -> scenarios.Score:
        return scenarios.score(run.champion("rabbits"), scenario=champions, episodes=episodes, workers=1, **how)

    def arena() -> scenarios.Score:
        return scenarios.score("arena/animals", against="arena/avatar", episodes=episodes, workers=1)

    champions = lineup(run)
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "forage.py")
        plain.write_bytes(FORAGE.with_suffix(".py").read_bytes().replace(b"@gv.compiled", b""))
        settings = {"world.kind": f"{plain}:Forage"}
        same = forage(3, settings=settings).fitnesses.tolist() == forage(3).fitnesses.tolist()
        games = {"`arena`": arena, "`forage`": lambda: forage(episodes), "Plain": lambda: forage(3, settings=settings)}
        speeds = np.array([[steps_a_second(game) for game in games.values()] for _ in range(ROUNDS)])
    figures = zip(games, np.median(speeds, axis=0), np.median(speeds / speeds[:, :1], axis=0), strict=True)
    rows = [[name, f"{speed:,.0f}", f"{ratio:.3f}"] for name, speed, ratio in figures]
    print_table("With evolved champions in every role", ["", "Steps a second", "Against the arena"], rows)
    print(f"\nCompiled and plain play {'the same' if same else 'DIFFERENT'} games.")


def steps_a_second(game) -> float:
    began = time.process_time()
    return game().facts["steps"].sum() / (time.process_time() - began)


if __name__ == "__main__":
    main()
