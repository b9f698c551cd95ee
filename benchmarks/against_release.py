"""This checkout beside another: each preset's steps a second, and a cold start. The two take turns."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from machine import describe

HERE = Path(__file__).parents[1]

# It plays a preset's champions for a moment whenever it is sent the preset's name. Loading them costs as much for
# two episodes as for many, so it drops out of the difference.
PLAYER = """
import sys, time
import scenarios

def play(agent, rival, episodes):
    began = time.process_time()
    score = scenarios.score(agent, against=rival, episodes=episodes, workers=1)
    return score.facts["steps"].sum(), time.process_time() - began

for line in sys.stdin:
    agent, rival, *_ = *(name for name in scenarios.bundled_agents() if name.startswith(line.strip() + "/")), None
    (few, soon), (many, later) = play(agent, rival, 2), play(agent, rival, 1000)
    print((many - few) / (later - soon), flush=True)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the folder of another checkout")
    parser.add_argument("presets", nargs="*", help="by default, all that have champions in both")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--cold", type=int, default=2, help="cold starts of each")
    options = parser.parse_args()
    checkouts = [HERE, options.other]
    print(f"{describe()}\n\n| Preset | Steps a second here | There | Ratio |\n|---|---|---|---|")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    players = [subprocess.Popen([sys.executable, "-c", PLAYER], cwd=each, **pipes) for each in checkouts]
    for preset in options.presets or sorted(set.intersection(*map(presets_of, checkouts))):
        rounds = [[ask(player, preset) for player in players] for _ in range(options.rounds + 1)][1:]
        here, there = map(max, zip(*rounds, strict=True))
        ratio = sorted(ours / theirs for ours, theirs in rounds)[len(rounds) // 2]
        print(f"| `{preset}` | {here:,.0f} | {there:,.0f} | {ratio:.2f} |", flush=True)
    for player in players:
        player.communicate()
    if starts := [[cold_start(each) for each in checkouts] for _ in range(options.cold)]:
        here, there = map(min, zip(*starts, strict=True))
        print(f"\nThe first generation of `evolve arena`, from an empty cache: {here:.1f} s here, {there:.1f} s there.")


def presets_of(checkout: Path) -> set[str]:
    return {path.name for path in checkout.glob("scenarios/**/champions/*")}


def ask(player: subprocess.Popen, preset: str) -> float:
    print(preset, file=player.stdin)
    return float(player.stdout.readline())


def cold_start(checkout: Path) -> float:
    """The seconds, by the clock on the wall, until the command reports on generation 0."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "gridvision_cli", "evolve", "arena", "--out", f"{folder}/run"]
        options = {"cwd": checkout, "env": os.environ | {"GRIDVISION_CACHE": folder}, "stderr": subprocess.PIPE}
        began = time.perf_counter()
        with subprocess.Popen(command, **options) as run:
            if not any(b"generation 0" in line for line in run.stderr):
                raise SystemExit(f"`evolve arena` failed in {checkout}.")
            run.kill()
            return time.perf_counter() - began


if __name__ == "__main__":
    main()
