"""What is learnt in the examples `forage`, `dogfight` and `hill_climber`, and how fast `forage` plays."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from kept import Experiment
from results import print_table

import scenarios
from scenarios.play.lineups import lineup

FORAGE = Path(__file__).parents[1] / "examples" / "forage.toml"
FORAGERS = ("rabbits", "hares")
ROUNDS = 7


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=3, episodes=200, first_seed=201)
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
    print_table(
        "Generation 0's champion, and the final one", ["", "First", "Final", "The worst final"], gains(experiment)
    )
    print_speed(runs[0], experiment.options.episodes)
    compare_with_plain(runs[0], ticks=experiment.options.episodes)


def gains(experiment: Experiment) -> Iterator[list[str]]:
    """In a dogfight, both meet the other ship's champion of generation 0."""
    for example, role, other, fact in (
        ("dogfight", "blue", "orange", "win_rate"),
        ("dogfight", "orange", "blue", "win_rate"),
        ("hill_climber", "ship", None, "fitness"),
    ):
        pairs = []
        for run in experiment.runs(str(FORAGE.with_stem(example))):
            rival = other and run.champion(other, 0)
            pairs.append([experiment.score(run.champion(role, when), against=rival)[fact] for when in (0, None)])
        first, final = np.transpose(pairs)
        yield [f"`{example}`, {role}: {fact}", *(f"{each:,.2f}" for each in (first.mean(), final.mean(), final.min()))]


def print_speed(run: scenarios.Run, episodes: int) -> None:
    arena = partial(scenarios.score, "arena/animals", against="arena/avatar", episodes=episodes, workers=1)
    forage = partial(scenarios.score, run.champion("rabbits"), scenario=lineup(run), episodes=episodes, workers=1)
    speeds = np.array([[steps_a_second(arena), steps_a_second(forage)] for _ in range(ROUNDS)])
    row = [*(f"{speed:,.0f}" for speed in np.median(speeds, axis=0)), f"{np.median(speeds[:, 1] / speeds[:, 0]):.2f}"]
    print_table("Steps a second, with evolved champions in every role", ["`arena`", "`forage`", "Ratio"], [row])


def steps_a_second(game: Callable[[], scenarios.Score]) -> float:
    began = time.process_time()
    return game().facts["steps"].sum() / (time.process_time() - began)


def compare_with_plain(run: scenarios.Run, ticks: int) -> None:
    roles = {role: {"controller": "action-rules", "genes": run.champion(role).genes.tolist()} for role in run.roles}

    def facts(code: Path) -> dict[str, np.ndarray]:
        scenario = scenarios.load_scenario({"world": {"kind": f"{code}:Forage", "ticks": ticks}, "roles": roles})
        return scenarios.score(scenarios.Agent(scenario, "rabbits"), episodes=1).facts

    with tempfile.TemporaryDirectory() as folder:
        code, copy = FORAGE.with_suffix(".py"), Path(folder, "forage.py")
        copy.write_bytes(code.read_bytes().replace(b"@gv.compiled", b""))
        compiled, plain = facts(code), facts(copy)
    same = all(np.array_equal(compiled[name], plain[name]) for name in compiled)
    print(f"\nCompiled and plain play {'the same' if same else 'DIFFERENT'} games.")


if __name__ == "__main__":
    main()
