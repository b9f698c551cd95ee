"""Are the difficulties of examples/browser in order, for every way of playing and on every level?"""

import argparse
import json
import subprocess
from collections import defaultdict
from pathlib import Path

from results import print_table

GAME = Path(__file__).resolve().parents[1] / "examples" / "browser"
Table = dict[str, dict[str, list[float]]]  # by style and by level: on Easy, Normal and Hard


def play(games: int, seed: int, *options: str) -> list[dict]:
    """Play the game under Node.js. Return how the games ended, for each level, style and difficulty."""
    command = ["node", GAME / "headless.mjs", "--games", str(games), "--seed", str(seed), *options]
    return [json.loads(line) for line in subprocess.check_output(command, text=True).splitlines()]


def tabulate(results: list[dict], figure: str) -> Table:
    table: Table = defaultdict(lambda: defaultdict(list))
    for each in results:
        table[each["style"]][each["level"]].append(each[figure])
    return table


def print_order(title: str, table: Table, spec: str) -> None:
    rows = [
        [style, *(" / ".join(f"{value:{spec}}" for value in cell) for cell in levels.values())]
        for style, levels in table.items()
    ]
    print_table(f"{title}, on Easy / Normal / Hard", ["Style", *next(iter(table.values()))], rows)
    steps = [min(easy - normal, normal - hard) for levels in table.values() for easy, normal, hard in levels.values()]
    print(f"\n{sum(step > 0 for step in steps)} of {len(steps)} are in order. The least step is {min(steps):{spec}}.")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="for each figure")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--levels", nargs="+", default=[], help="only these")
    options = parser.parse_args(arguments)
    levels = [f"--level={level}" for level in options.levels]
    results = play(options.games, options.seed, *levels)
    armed, unarmed = ([each for each in results if each["fires"] == fires] for fires in (True, False))
    print_order("The player's wins", tabulate(armed, "won"), ".0%")
    print(f"\nTime runs out in {max(each['late'] for each in armed):.0%} of the games at most.")
    print_order("Seconds for which a player who never fires lives", tabulate(unarmed, "seconds"), ".0f")
    won, late = (max(each[outcome] for each in unarmed) for outcome in ("won", "late"))
    print(f"\nAt best it wins {won:.0%} of the games, and lives until time is up in {late:.0%}.")
    blind = play(-(-options.games // 10), options.seed, *levels, "--blind", "--style=rusher", "--difficulty=hard")
    print(f"\nBlind guards on Hard kill the rusher in {max(each['killed'] for each in blind):.0%} of the games.")


if __name__ == "__main__":
    main()
