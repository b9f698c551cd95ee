"""How the guards of `dungeon` fight and search, beside three programmed explorers, and what they cost.

--parts picks some of these, and by default all of them:
  held-out  runs that never meet the maze, the kiter or the rusher
  preset    runs of the preset as it is
  limits    runs with a narrow field of view, and as sleepers that hear, in a fifth as many runs
  cpu       the CPU of the preset's runs, against that of `evolve arena-steering`
  large     the bundled guards on a large map, and on any levels that --levels names

--maps is a folder that holds room-32-32-4.map, maze-32-32-2.map and Berlin_0_256.map, of the Moving AI benchmarks.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from any_game import TimedExperiment, seconds_of
from results import print_table

import scenarios
from controllers.programmed.stand_ins import ARMED_STYLES

PARTS = ("held-out", "preset", "limits", "cpu", "large")
GENERATED = [f"generated:{kind}" for kind in ("rooms", "caves", "pillars", "maze")]
HELD_OUT = {"world.map": GENERATED[:3], "roles.player.styles": ["explorer", "explorer", "camper"]}
LIMITS = {
    "A field of view of 120°": {"world.roles.guards.field_of_view": 120},
    "Sleepers that hear": {"world.roles.guards.asleep": True, "world.roles.guards.hearing": 20},
}
TRACED = 6  # games on each level in which a body's every move is looked at


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--maps", type=Path)
    parser.add_argument("--levels", nargs="+", default=[])
    chosen, others = parser.parse_known_args(arguments)
    experiment = TimedExperiment(__doc__, others, runs=10, episodes=60, first_seed=1001)
    files = [str(chosen.maps / f"{name}.map") for name in ("room-32-32-4", "maze-32-32-2")] if chosen.maps else []
    judge = Judge(experiment, GENERATED + files)
    for part, settings in {"held-out": HELD_OUT, "preset": {}}.items():
        if part in chosen.parts:
            judge.print_all(
                part, [run.champion() for run in experiment.timed(f"dungeon-{part}", "dungeon", **settings)]
            )
    if "limits" in chosen.parts:
        rows = [under_limits(experiment, judge, number) for number in range(len(LIMITS))]
        print_table(
            "Wins against the armed styles, in %", ["Limit", "Three explorers", "Evolved (the worst run)"], rows
        )
    if "cpu" in chosen.parts:
        guards = seconds_of(experiment.timed("dungeon-preset", "dungeon"))
        usual = seconds_of(experiment.timed("arena-steering", "arena-steering", min(experiment.options.runs, 3))).mean()
        print(
            f"\nA run takes {guards.mean():.0f} s of CPU, {guards.mean() / usual:.2f} times that of `arena-steering`."
        )
        print(f"The longest takes {guards.max() / usual:.2f} times.")
    if "large" in chosen.parts:
        berlin = [str(chosen.maps / "Berlin_0_256.map")] if chosen.maps else ["generated:pillars:128x128#1"]
        rows = [on_level(experiment, level) for level in ("generated:rooms#1", *berlin, *chosen.levels)]
        heading = ["Level", "Contact", "Wins", "Three explorers' wins", "A step", "A body's memory"]
        print_table("The bundled guards against the armed styles", heading, rows)


class Judge:
    """Plays guards on some kinds of level, with seeds that nothing was tuned on."""

    def __init__(self, experiment: TimedExperiment, levels: list[str]) -> None:
        self.options, self.levels = experiment.options, levels

    def score(self, guards: object, against: str, settings: dict | None = None, **how: object) -> scenarios.Score:
        game = scenarios.load_scenario("dungeon", {"world.map": self.levels} | (settings or {}))
        episodes = self.options.episodes * len(self.levels) * (5 if against == "players" else 1)
        how |= {"episodes": episodes, "seed": self.options.first_seed, "workers": self.options.workers}
        return scenarios.score(guards, against=against, scenario=game, **how)

    def figures(self, guards: object) -> dict[str, float]:
        fights, search = self.score(guards, "players"), self.score(guards, "idle")
        kinds = {Path(kind).stem.removeprefix("generated:"): kind for kind in dict.fromkeys(fights.table.kinds)}
        shares = {"Wins against the armed styles": fights.table.cell("armed")["wins"]}
        shares |= {f"… the {style}": fights.table.cell(style)["wins"] for style in ARMED_STYLES}
        shares |= {f"… in {name}": fights.table.cell("armed", kind)["wins"] for name, kind in kinds.items()}
        shares |= {f"Finds a still player in {name}": search.table.cell(kind=kinds[name])["contact"] for name in kinds}
        shares |= {
            "Wins when blind": self.score(guards, "explorer", blind=True).wins,
            "Ticks stuck": self.stuck(guards),
        }
        turning = fights.headlines["turning"].mean() * 20
        return {f"{name}, %": 100 * share for name, share in shares.items()} | {"Degrees turned in a second": turning}

    def stuck(self, guards: object) -> float:
        """The share of a guard's ticks in which it pushes, and moves less than a twentieth of a cell."""
        agent = scenarios.load_agent(guards)
        game = scenarios.load_scenario("dungeon", {"world.map": self.levels, "roles.guards.agent": agent})
        rows = scenarios.trace(game, range(min(TRACED, self.options.episodes) * len(self.levels)))
        bodies = rows["body"].max() + 1
        moved = np.hypot(*(np.roll(rows[axis], -bodies) - rows[axis] for axis in "xy"))
        living = (rows["role"] == "guards") & (rows["health"] > 0)
        return float(((moved < 0.05) & (np.hypot(rows["forward"], rows["strafe"]) > 0.1))[living].mean())

    def print_all(self, title: str, champions: list[scenarios.Agent]) -> None:
        baseline, evolved, rows = self.figures(explorers()), [*map(self.figures, champions)], []
        for name, figure in baseline.items():
            values = [each[name] for each in evolved]
            worst = max(values) if name.startswith(("Wins when", "Ticks", "Degrees")) else min(values)
            rows.append([name, f"{figure:.0f}", f"{np.mean(values):.0f}", f"{worst:.0f}"])
        print_table(f"{len(champions)} runs: {title}", ["", "Three explorers", "Evolved", "The worst run"], rows)


def explorers() -> scenarios.Agent:
    return scenarios.Agent(scenarios.load_scenario("dungeon", {"roles.guards.controller": "explorer"}), "guards")


def under_limits(experiment: TimedExperiment, judge: Judge, number: int) -> list[str]:
    name, settings = list(LIMITS.items())[number]
    runs = experiment.timed(f"dungeon-limit-{number}", "dungeon", -(-experiment.options.runs // 5), **settings)
    sides = [explorers(), *(run.champion() for run in runs)]
    baseline, *wins = (100 * judge.score(each, "players", settings).table.cell("armed")["wins"] for each in sides)
    return [name, f"{baseline:.0f}", f"{np.mean(wins):.0f} ({min(wins):.0f})"]


def on_level(experiment: TimedExperiment, level: str) -> list[str]:
    """The cost is that of a search, with a player that stands still. Loading the level drops out of the difference."""
    judge, costs = Judge(experiment, [level]), []
    ours, theirs = (judge.score(each, "players").table.cell("armed") for each in ("dungeon/guards", explorers()))
    game = scenarios.load_scenario("dungeon", {"world.map": level, "roles.player.controller": "idle"})
    genes = scenarios.load_agent("dungeon/guards").genes
    for episodes in (1, 1, 1 + 5 * experiment.options.episodes):
        began = time.process_time()
        _, facts = scenarios.evaluate(game, [genes], range(episodes), workers=1, facts=True)
        costs.append((time.process_time() - began, facts["steps"].sum()))
    seconds, steps = np.subtract(costs[-1], costs[-2])
    shares = [f"{share:.0%}" for share in (ours["contact"], ours["wins"], theirs["wins"])]
    return [
        Path(level).name,
        *shares,
        f"{seconds / steps * 1e9:.0f} ns",
        f"{game.controllers['guards'].memory / 128:.0f} KB",
    ]


if __name__ == "__main__":
    main()
