"""Do tiers hold? Make a roster of each run or agent, and score its tiers on games that the roster never played."""

import argparse
from pathlib import Path

import numpy as np
from results import print_table

import scenarios
import viewer

RATES = (0.25, 0.5, 0.7)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", default=["dungeon/guards"], help="runs or agents that meet `players`")
    parser.add_argument("--out", type=Path, default=Path("runs"), help="where the rosters are kept")
    parser.add_argument("--episodes", type=int, default=200, help="for each tier, style and kind of level")
    parser.add_argument("--also-on", nargs="+", default=[], metavar="MAP", help="more levels, for the order alone")
    parser.add_argument("--seed", type=int, default=0, help="of the scores")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args(arguments)
    rows, misses = [], []
    for number, source in enumerate(options.sources, 1):
        cast = viewer.roster(source, options.out / f"roster-{number}", win_rates=RATES, workers=options.workers)
        agents = [tier.agent for tier in cast.tiers]
        own = np.array([wins_by_cell(agent, agent.scenario.world.map_names, options) for agent in agents])
        others = np.array([wins_by_cell(agent, options.also_on, options) for agent in agents])
        rates, ordered = own.mean(axis=1), (np.diff(np.hstack([own, others]), axis=0) > 0).all(axis=0)
        misses.append(100 * np.abs(rates - RATES).max())
        still = scenarios.score(agents[0], against="idle", episodes=options.episodes, workers=options.workers)
        tiers = [f"{rate:.1%} at {tier.handicap:g}" for rate, tier in zip(rates, cast.tiers, strict=True)]
        rows.append([source, *tiers, f"{misses[-1]:.1f}", f"{ordered.sum()} of {len(ordered)}", f"{still.contact:.0%}"])
    asked = [f"Asked {rate:.0%}" for rate in RATES]
    heading = ["", *asked, "Worst miss", "Pairs in order", "The easy tier finds a still player"]
    print_table("Wins against the armed styles, at each handicap", heading, rows)
    print(f"\nThe worst miss of a roster is {np.mean(misses):.1f} points on average, and {max(misses):.1f} at most.")


def wins_by_cell(agent: scenarios.Agent, maps: list[str], options: argparse.Namespace) -> list[float]:
    """The share of wins for each pair of a style and a kind of level."""
    if not maps:
        return []
    styles = agent.scenario.design(agent.scenario.world.foes_of(agent.role)[0]).styles
    settings = None if maps == agent.scenario.world.map_names else {"world.map": maps}
    episodes = options.episodes * len(styles) * len(maps)
    table = scenarios.score(
        agent, settings=settings, episodes=episodes, seed=options.seed, workers=options.workers
    ).table
    return [table.cell(style, kind)["wins"] for kind in dict.fromkeys(table.kinds) for style in styles]


if __name__ == "__main__":
    main()
