"""Whole runs: the share of their time spent in episodes, the gain from a second thread, memory and start-up."""

import argparse
import subprocess
import sys
import tempfile
import time
from statistics import median
from unittest.mock import patch

import psutil
from machine import describe, on_cores

import scenarios
from gridvision.engine.game import Game


def timed_run(preset: str, generations: int | None, cores: int) -> tuple[float, float]:
    """Return the seconds that `evolve` took on so many cores, and the processor's seconds in episodes."""
    in_episodes, play = [], Game.play

    def timed_play(*arguments: object) -> object:
        began = time.thread_time()
        outcomes = play(*arguments)
        in_episodes.append(time.thread_time() - began)
        return outcomes

    with tempfile.TemporaryDirectory() as folder, on_cores(cores), patch.object(Game, "play", timed_play):
        began = time.perf_counter()
        scenarios.evolve(preset, folder, seed=1, generations=generations, workers=cores)
        return time.perf_counter() - began, sum(in_episodes)


def from_the_command_line(preset: str, generations: int) -> tuple[float, float]:
    """Return the seconds until generation 0 has been scored, and the most memory in use, in MB."""
    with tempfile.TemporaryDirectory() as folder:
        words = ["-m", "gridvision_cli", "evolve", preset, "--generations", str(generations), "--out", folder]
        began = time.perf_counter()
        process = psutil.Popen([sys.executable, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        next(line for line in process.stderr if b"generation 0" in line)
        started, memory = time.perf_counter() - began, 0
        while process.poll() is None:
            memory = max(memory, process.memory_info().rss)
            time.sleep(0.05)
        process.communicate()
    return started, memory / 2**20


def importing_numba() -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import numba"], check=True)
    return time.perf_counter() - began


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=["arena", "room", "dungeon"])
    parser.add_argument("--generations", type=int, help="in place of the presets' own")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args(arguments)
    print(describe())
    for preset in options.presets:
        timed_run(preset, 0, 1)
        rounds = [[timed_run(preset, options.generations, cores) for cores in (1, 2)] for _ in range(options.rounds)]
        starts = [(*from_the_command_line(preset, 3), importing_numba()) for _ in range(options.rounds)]
        print(f"\n{preset}, {options.generations or 'all its'} generations")
        print(f"  in episodes, on one core: {median(one[1] / one[0] for one, _ in rounds):.0%}")
        gains = [one[0] / two[0] for one, two in rounds]
        print(
            f"  two threads on two cores / one on one: {median(gains):.2f} times ({min(gains):.2f} to {max(gains):.2f})"
        )
        steady = median(two[1] / two[0] / (one[1] / one[0]) for one, two in rounds)
        print(f"  the same, were a second of episodes always worth as much: {steady:.2f} times")
        print(f"  generation 0 scored / import numba: {median(ours / numba for ours, _, numba in starts):.1f} times")
        print(f"  memory: {max(memory for _, memory, _ in starts):.0f} MB")


if __name__ == "__main__":
    main()
