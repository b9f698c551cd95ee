"""Do the sentries of examples/browser play as well in that game's own loop as they do in gridvision?"""

import argparse
import subprocess
import tempfile
from pathlib import Path

from results import print_table

import scenarios

GAME = Path(__file__).resolve().parents[1] / "examples" / "browser"


def win_rates(games: int) -> dict[str, list[float]]:
    """For each difficulty, against the hunter: in gridvision and in the game, and then in each when blind."""
    tiers = [scenarios.load_agent(path) for path in sorted(GAME.glob("enemies/tier-*.json"))]
    with tempfile.TemporaryDirectory() as folder:
        hunter, *_ = scenarios.export(scenarios.Agent(tiers[0].scenario, "avatar"), "js", folder, steps=1)
        lines = subprocess.check_output(["node", GAME / "headless.mjs", hunter, str(games)], text=True).splitlines()
    rates = {}
    for tier, (name, sighted, blind) in zip(tiers, map(str.split, lines), strict=True):
        at_home = [scenarios.score(tier, episodes=games, blind=each).summary()["win_rate"] for each in (False, True)]
        rates[name] = [at_home[0], float(sighted), at_home[1], float(blind)]
    return rates


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=600, help="for each figure")
    rates = win_rates(parser.parse_args(arguments).games)
    rows = [[name, *(f"{rate:.0%}" for rate in row)] for name, row in rates.items()]
    heading = ["Sentries", "In gridvision", "In the game", "Blind, in gridvision", "Blind, in the game"]
    print_table("Wins against the hunter", heading, rows)


if __name__ == "__main__":
    main()
