"""Write guards.js: the bundled guards of the dungeon, with a tier for each difficulty."""

import argparse
import shutil
import tempfile
from pathlib import Path

import scenarios
import viewer

WIN_RATES = (0.1, 0.5, 0.7)  # the guards' on Easy, Normal and Hard, in the dungeon itself


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("guards", nargs="?", default="dungeon/guards", help="a run or an agent of the dungeon")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent, help="the game's folder")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        tiers, kit = Path(folder, "tiers"), Path(folder, "kit")
        roster = viewer.roster(options.guards, tiers, win_rates=WIN_RATES, workers=options.workers)
        scenarios.export(tiers, "js", kit, name="guards", steps=len(WIN_RATES))
        shutil.copy(kit / "guards.js", options.out)
    for tier in roster.tiers:
        print(f"{tier.name}: wins {tier.rate:.0%} with a handicap of {tier.handicap:g}")


if __name__ == "__main__":
    main()
