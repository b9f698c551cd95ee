"""Do time and memory grow no faster than the work, and does a step stay cheap on a large map?

Work is counted in steps: one controlled body living through one tick. Times are the process's CPU time.
"""

import argparse
import math
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import numpy as np
from results import print_table

import scenarios
from gridvision.engine.game import Game
from scenarios.play.jobs import Job
from scenarios.play.lineups import lineup

# The arena's games are cut short, which leaves the bookkeeping nowhere to hide.
RUNS = {"xpilot": {}, "arena": {"world.ticks": 20}}
MAPS = [("arena", "arena"), ("room", "room"), ("room", "pillars"), ("xpilot", "xpilot"), ("xpilot", "xpilot-rocks")]
TURNS = 25  # after one that sets the games up
UNDYING = {"world.animal_health": 1_000_000, "world.avatar_health": 1_000_000}  # so that a crowd stays a crowd


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=["runs", "animals", "maps"], default=["runs", "animals", "maps"])
    parser.add_argument("--presets", nargs="+", choices=list(RUNS), default=list(RUNS), help="for the runs")
    parser.add_argument("--generations", type=int, help="in place of the presets' own")
    parser.add_argument("--population", type=int, help="in place of the presets' own")
    parser.add_argument("--seconds", type=float, default=0.1, help=f"in each of {TURNS} timings of a step")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        if "runs" in options.parts:
            rows = [row for name in options.presets for row in longer_runs(name, options, Path(folder, name))]
            heading = ["Preset", "Generations", "Population", "Steps", "CPU", "Peak memory", "Work ×", "CPU ×"]
            print_table("Whole runs", [*heading, "Memory ×", "In episodes"], rows)
        if "animals" in options.parts:
            heading = ["Animals", "Map", "A step", "Against six", "Things in reach", "A game's state"]
            print_table("More animals", heading, more_animals(options.seconds, Path(folder)))
        if "maps" in options.parts:
            rows = [larger_map(preset, name, options.seconds, Path(folder)) for preset, name in MAPS]
            print_table("A hundred times the area", ["World", "Map", "A step", "On the large map", "Ratio"], rows)


def longer_runs(preset: str, options: argparse.Namespace, folder: Path) -> list[list[object]]:
    usual = scenarios.load_scenario(preset).evolution
    generations, population = options.generations or usual.generations, options.population or usual.population
    sizes = [(generations, population), (10 * generations, population), (generations, 10 * population)]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:  # each has its own peak
        costs = [pool.submit(cost_of_run, preset, *size, folder / str(size)).result() for size in sizes]
    rows = []
    for size, (steps, seconds, peak, share) in zip(sizes, costs, strict=True):
        ratios = [f"{ratio:.1f}" for ratio in np.divide((steps, seconds, peak), costs[0][:3])]
        rows.append(
            [
                f"`{preset}`",
                *size,
                f"{steps:,.0f}",
                f"{seconds:.1f} s",
                f"{peak / 2**20:.0f} MB",
                *ratios,
                f"{share:.0%}",
            ]
        )
    return rows


def cost_of_run(preset: str, generations: int, population: int, folder: Path) -> tuple[float, float, int, float]:
    """Return the steps played, the CPU time, the peak memory and the share of the time spent in episodes.

    That share is what shows whether bookkeeping grows, on a machine whose speed drifts. Loading is not timed.
    """
    steps, in_episodes, play = 0.0, 0.0, Game.play

    def counted(*arguments: object) -> np.ndarray:
        nonlocal steps, in_episodes
        began = time.thread_time()
        outcomes = play(*arguments)
        in_episodes += time.thread_time() - began
        steps += outcomes[:, -1].sum()
        return outcomes

    def evolve(name: str, generations: int, population: int) -> None:
        settings = RUNS[preset] | {"evolution.population": population}
        scenarios.evolve(preset, folder / name, seed=1, generations=generations, settings=settings, workers=1)

    evolve("warm-up", 0, 2)
    began = time.process_time()
    with patch.object(Game, "play", counted):
        evolve("run", generations, population)
    seconds = time.process_time() - began
    print(f"{preset}, {generations} generations of {population}: {seconds:.1f} s", file=sys.stderr)
    return steps, seconds, peak_memory(), in_episodes / seconds


def peak_memory() -> int:
    """In bytes. Linux's rusage would count the parent's peak as well."""
    status = Path("/proc/self/status")
    if status.exists():
        return 1024 * int(status.read_text(encoding="utf-8").partition("VmHWM:")[2].split()[0])
    import psutil

    memory = psutil.Process().memory_info()
    return getattr(memory, "peak_wset", memory.rss)


def more_animals(seconds: float, folder: Path) -> list[list[object]]:
    crowds = [
        (6, 1, "usual"),
        (60, 1, "usual"),
        (60, math.sqrt(10), "ten times the area"),
        (600, 10, "a hundred times"),
    ]
    games = [
        lineup("arena", UNDYING | {"world.n_animals": count, "world.map": tiled("arena", "arena", stretch, folder)})
        for count, stretch, _ in crowds
    ]
    costs, rows = step_costs(games, seconds), []
    for (count, _, words), scenario, cost in zip(crowds, games, costs, strict=True):
        game = scenario.start(0)
        state = sum(each.nbytes for each in (game.memory, game.state.bodies, game.state.actions, game.state.missiles))
        rows.append([count, words, f"{cost * 1e9:.0f} ns", f"{cost / costs[0]:.2f}"])
        rows[-1] += [f"{things_in_reach(scenario):.1f}", f"{state / 1024:.0f} KB"]
    return rows


def things_in_reach(scenario: scenarios.Scenario) -> float:
    """The other bodies and the missiles in the square round an eye's octagon, on average over a game."""
    game, counts = scenario.start(0), []
    while not game.over:
        game.step()
        bodies, missiles = game.state.bodies, game.state.missiles[: game.state.status.n_missiles]
        xs, ys = (np.concatenate([bodies[axis], missiles[axis]]).astype(int) for axis in "xy")
        apart = np.maximum(*(abs(each[: len(bodies), np.newaxis] - each) for each in (xs, ys)))
        counts.append((apart <= scenario.world.sight).sum(axis=1).mean() - 1)
    return float(np.mean(counts))


def larger_map(preset: str, name: str, seconds: float, folder: Path) -> list[object]:
    games = [lineup(preset, {"world.map": tiled(preset, name, stretch, folder)}) for stretch in (1, 10)]
    small, large = step_costs(games, seconds)
    return [preset, f"`{name}`", f"{small * 1e9:.0f} ns", f"{large * 1e9:.0f} ns", f"{large / small:.2f}"]


def tiled(preset: str, name: str, stretch: float, folder: Path) -> Path:
    """Repeat a bundled map's inside until it is `stretch` times as wide and high. Bodies start all over it."""
    inside = scenarios.load_scenario(preset, {"world.map": name}).levels[0].map.walls[1:-1, 1:-1]
    y, x = np.indices([round((side + 2) * stretch) - 2 for side in inside.shape])
    cells = np.where(inside[y % inside.shape[0], x % inside.shape[1]], "#", np.where((x + y) % 2, "S", "E"))
    path = folder / f"{name}-{stretch:.0f}.txt"
    path.write_text("\n".join(map("".join, np.pad(cells, 1, constant_values="#"))), encoding="utf-8")
    return path


def step_costs(games: list[scenarios.Scenario], seconds: float) -> np.ndarray:
    """The CPU time of a step in each game. They take turns, and each is set against the first in the same turn."""
    turns = np.array([[step_cost(game, seconds if turn else 0) for game in games] for turn in range(TURNS + 1)][1:])
    return np.median(turns[:, 0]) * np.median(turns / turns[:, :1], axis=0)


def step_cost(game: scenarios.Scenario, seconds: float) -> float:
    began, steps, first, count = time.process_time(), 0.0, 0, 1
    while not steps or time.process_time() - began < seconds:
        steps += Job(game.match, np.arange(first, first + count, dtype=np.uint64)).run()[:, -1].sum()
        first, count = first + count, 2 * count
    return (time.process_time() - began) / steps


if __name__ == "__main__":
    main()
