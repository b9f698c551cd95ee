"""Time to skill: `evolve` with its defaults against Stable-Baselines3's PPO, by seconds of CPU on one thread.

The steps are `ppo`, which needs Stable-Baselines3; `evolve`; and `plot`, which draws and prints whatever there is.
Each run is kept in a JSON file as it goes, and a finished one is not run again.
Snapshots of both sides play the same games, on which neither has trained. Scoring and compiling are not timed.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
from machine import describe
from time_to_skill_report import draw, print_figures, read_curves

import scenarios
from gridvision.files import write_text
from scenarios.config.scenario import Scenario
from scenarios.storage.agents import Agent

ROOT = Path(__file__).parents[1]
GAMES = {"dungeon": "dungeon", "courier": ROOT / "examples" / "courier.py"}
BUDGETS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 45, 60, 90, 120, 180, 300, 450, 600, 900, 1200)  # seconds

Snapshot = dict[str, float | None]


def untrained(scenario: Scenario) -> Agent:
    (role,) = scenario.evolving
    return Agent.of(scenario, role, np.zeros(scenario.match.seats[role].controller.genome.size), 0)


def evolve(game: str, seed: int, options: argparse.Namespace) -> Iterator[Snapshot]:
    """Yield the untrained network, the latest champion within each budget, and at last the run's own champion."""

    def snapshot(agent: Agent, seconds: float) -> Snapshot:
        score = scenarios.score(agent, episodes=options.episodes, seed=seed, workers=1)
        return {"seconds": seconds, "fitness": score.fitness, "wins": score.wins}

    scenario, times = scenarios.load_scenario(GAMES[game]), []
    yield snapshot(untrained(scenario), 0)
    with tempfile.TemporaryDirectory() as folder:
        scenarios.evolve(scenario, Path(folder, "to-compile"), seed=seed + 2**32, generations=1, workers=1)
        began = time.process_time()
        run = scenarios.evolve(
            scenario,
            Path(folder, "run"),
            seed=seed,
            generations=options.generations,
            workers=1,
            progress=lambda _: times.append(time.process_time() - began),
        )
        total = time.process_time() - began
        within = np.searchsorted(times, [budget for budget in BUDGETS if budget < total], "right") - 1
        for generation in np.unique(within[within >= 0]).tolist():
            yield snapshot(run.champion(generation=generation), times[generation])
        yield snapshot(run.champion(), total)


def ppo(game: str, seed: int, options: argparse.Namespace) -> Iterator[Snapshot]:
    """Yield the policy as it starts, and as it is after the update that reaches each budget. It is not charged more."""
    from time_to_skill_ppo import TUNED, Learner
    from time_to_skill_task import Task

    scenario, settings = scenarios.load_scenario(GAMES[game]), TUNED[game]
    seeds = scenarios.score(untrained(scenario), episodes=options.episodes, seed=seed, workers=1).seeds
    task = Task(scenario, settings.sectors, settings.residual)
    scoring = task.environment(len(seeds), episodes_per_level=2**62)
    Learner(task, settings, seed + 1).improve(1)  # to compile
    began = time.process_time()
    learner = Learner(task, settings, seed)
    used = time.process_time() - began
    print(asdict(settings), flush=True)
    for budget in [0, *(each for each in BUDGETS if each < options.seconds), options.seconds]:
        while budget and used < budget:
            began = time.process_time()
            learner.improve(1 - used / options.seconds)
            used += time.process_time() - began
        results = task.play(learner.act, scoring, seeds)
        wins = float(np.mean(results["win_rate"] == 1)) if "win_rate" in results else None
        yield {"seconds": budget, "fitness": results["fitness"].mean(), "wins": wins, "decisions": learner.decisions}


def keep_run(side: str, game: str, seed: int, options: argparse.Namespace) -> None:
    path = options.out / f"{game}-{side}-{seed}.json"
    if path.exists() and json.loads(path.read_text(encoding="utf-8"))["finished"]:
        print(f"{path}: is finished. Delete it to run it again.")
        return
    options.out.mkdir(parents=True, exist_ok=True)
    run = {"machine": describe(), "episodes": options.episodes, "finished": False, "snapshots": []}
    for snapshot in {"ppo": ppo, "evolve": evolve}[side](game, seed, options):
        run["snapshots"].append(snapshot)
        write_text(path, json.dumps(run, indent=1) + "\n")
        print(game, side, seed, json.dumps(snapshot), flush=True)
    write_text(path, json.dumps(run | {"finished": True}, indent=1) + "\n")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("steps", nargs="+", choices=("ppo", "evolve", "plot"))
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--seeds", nargs="+", type=int, default=[849524, 849525, 849526], help="not used in tuning")
    parser.add_argument("--seconds", type=float, default=BUDGETS[-1], help="of CPU, for each run of PPO")
    parser.add_argument("--generations", type=int, help="for each run of evolve, in place of its default")
    parser.add_argument("--episodes", type=int, default=320, help="that each snapshot plays")
    parser.add_argument("--out", type=Path, default=Path("runs/time-to-skill"), help="the folder of the JSON files")
    parser.add_argument("--picture", type=Path, default=ROOT / "docs" / "media" / "time-to-skill.png")
    options = parser.parse_args(arguments)
    for side in (step for step in options.steps if step != "plot"):
        for seed in options.seeds:
            for game in options.games:
                keep_run(side, game, seed, options)
    if "plot" in options.steps:
        if not (curves := read_curves(options.out, options.games, options.seeds)):
            parser.error(f"{options.out} has no runs yet. Start with the step evolve or ppo.")
        print_figures(curves, BUDGETS)
        draw(curves, options.picture)


if __name__ == "__main__":
    main()
