"""What a decision costs in each language, with the kit's rays or picture, over the scenes of real episodes.

The programs in replays/ read scenes.txt, which holds numbers: the map's width and height, how many rays and scenes
there are, the walls, and the scenes. A scene is whether it begins a life, the body that decides, how many things
there are, where that body last decided, ten numbers for each thing, and then gridvision's action, kinds and distances.
A body's readiness there includes its time to react, so the programs tell the kit that it has had that time. Each
program prints how many rays and actions differ from gridvision's, and the seconds of CPU for a decision, over passes
that take as long as it is told.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

import gridvision
import scenarios
from scenarios.play.lineups import matchup

# A preset, a role and its settings. Where no champion is bundled, or the controller is another, the genes are random.
STEERING, GUARDS = "steering, arena", "network, dungeon"
CASES = {
    STEERING: ("arena-steering", "animals", {}),
    GUARDS: ("dungeon", "guards", {"world.map": "generated:rooms#17"}),
    "action rules, arena": ("arena", "animals", {}),
    "cyclic, arena": ("arena-cyclic", "animals", {}),
    "Elman, arena": ("arena", "animals", {"roles.animals.controller": "elman"}),
    "cyclic, picture": ("room", "shooter", {}),
    "Elman, picture": ("room-elman", "shooter", {}),
    "perceptron, Xpilot": ("xpilot", "ship", {}),
}

# Each language's program, the command that builds it, its option that defines a symbol, and the command that runs it.
PROGRAMS = {
    "c": ("replay.c", "cc -std=c99 -O2 replay.c -o replay -lm", "-D", ["./replay"]),
    "js": ("replay.mjs", "", "", ["node", "replay.mjs"]),
    "csharp": ("Replay.cs", "mcs -optimize Replay.cs Agent.cs", "-d:", ["mono", "Replay.exe"]),
    "gdscript": ("replay.gd", "", "", ["godot3-server", "-s", "replay.gd"]),
    "python": ("replay.py", "", "", [sys.executable, "-S", "replay.py"]),
}
# Each symbol is defined if the export's page has these words.
SYMBOLS = {
    "RAYS": "### The rays",
    "GOAL": "there is a goal",
    "MOVED": "since its last decision",
    "REACTS": "only while",
}


class Result(NamedTuple):
    wrong_rays: float
    wrong_actions: float
    seconds: float
    allocated: float = 0  # bytes, in all the decisions of C#


def things_of(state: gridvision.WorldState) -> list[tuple[float, ...]]:
    bodies = [
        (each.x, each.y, each.vx, each.vy, each.heading, each.radius, 0, each.team, each.ready, at == state.status.goal)
        for at, each in enumerate(state.bodies)
        if each.health > 0
    ]
    missiles = state.missiles[: state.status.n_missiles]
    return [
        *bodies,
        *((each.x, each.y, 0, 0, 0, 0, gridvision.Kind.FOE_MISSILE, each.team, 0, 0) for each in missiles),
        *((each.x, each.y, 0, 0, 0, each.radius, each.kind, 0, 0, 0) for each in state.things if each.present),
    ]


def scenes_of(scenario: scenarios.Scenario, role: str, rays: int) -> Iterator[list[float]]:
    """Those in which the role's first body decides, episode after episode."""
    body = scenario.world.body_roles().index(scenario.world.roles.index(role))
    for game in map(scenario.start, count()):
        state = game.state
        while not game.over and state.bodies[body].health > 0:
            newborn = not game.memory[body].view(np.uint64).any()
            decided = state.bodies[body].decided_x, state.bodies[body].decided_y
            game.step(advance=False)
            if state.bodies[body].thinks:
                things, (kinds, distances) = things_of(state), gridvision.retina(game.view(body))
                head = newborn, (state.bodies["health"][:body] > 0).sum(), len(things), *decided
                yield [*head, *np.ravel(things), *state.actions[body].tolist()[:4], *kinds[:rays], *distances[:rays]]
            game.step(think=False)


def replay(agent: scenarios.Agent, languages: list[str], scenes: int, seconds: float) -> dict[str, Result]:
    scenario, role = matchup(agent)
    spec, walls, results = scenario.world.spec_of(role), scenario.start(0).state.cells["right"] == 0, {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pages = [scenarios.export(agent, language, folder, steps=1)[1] for language in languages]
        page = pages[-1].read_text(encoding="utf-8")
        rays = spec.n_rays * (SYMBOLS["RAYS"] in page)
        rows = [[*walls.shape[::-1], rays, scenes], walls.ravel(), *islice(scenes_of(scenario, role, rays), scenes)]
        lines = (" ".join(["%.17g"] * len(row)) % tuple(row) for row in rows)
        (folder / "scenes.txt").write_text("\n".join(lines), encoding="utf-8")
        symbols = [symbol for symbol, words in SYMBOLS.items() if words in page]
        for language in languages:
            program, build, define, run = PROGRAMS[language]
            shutil.copy(Path(__file__).with_name("replays") / program, folder)
            if build:
                subprocess.run([*build.split(), *(define + symbol for symbol in symbols)], cwd=folder, check=True)
            printed = subprocess.check_output([*run, str(seconds)], cwd=folder)
            results[language] = Result(*map(float, printed.splitlines()[-1].split()))
    return results


def agent_for(preset: str, role: str, settings: dict[str, object]) -> tuple[scenarios.Agent, str]:
    scenario = scenarios.load_scenario(preset, settings)
    if f"roles.{role}.controller" not in settings and f"{preset}/{role}" in scenarios.bundled_agents():
        champion = scenarios.load_agent(f"{preset}/{role}")
        return (scenarios.Agent.of(scenario, role, champion.genes) if settings else champion), "champion"
    genes = np.random.default_rng(0).uniform(-1, 1, scenario.controllers[role].genome.size)
    return scenarios.Agent.of(scenario, role, genes), "random"


def main() -> None:
    from machine import describe

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=5000, help="recorded scenes for each agent")
    parser.add_argument("--only", default="", help="a pattern that the names of the cases must hold")
    options = parser.parse_args()
    tools = {language: (build.split() or run)[0] for language, (_, build, _, run) in PROGRAMS.items()}
    languages = [language for language, tool in tools.items() if shutil.which(tool)]
    print(describe())
    for language, tool in tools.items():
        version = subprocess.getoutput(f"{tool} --version") if language in languages else f"no {tool}"
        print(f"{language}: {version.splitlines()[0]}")
    print(f"{'microseconds a decision':24}{'genes':>10}{''.join(f'{each:>10}' for each in languages)}  differences")
    seconds = {}
    for label in filter(re.compile(options.only).search, CASES):
        agent, genes = agent_for(*CASES[label])
        results = replay(agent, languages, options.steps, seconds=1).values()
        seconds[label] = np.array([each.seconds for each in results])
        times = "".join(f"{1e6 * each.seconds:10.1f}" for each in results)
        wrong = [sum(getattr(each, name) for each in results) for name in ("wrong_rays", "wrong_actions", "allocated")]
        print(f"{label:24}{genes:>10}{times}", " {:.0f} rays, {:.0f} actions, {:.0f} bytes".format(*wrong), flush=True)
    if STEERING in seconds and GUARDS in seconds:
        ratios = "".join(f"{ratio:10.1f}" for ratio in seconds[GUARDS] / seconds[STEERING])
        print(f"{'the guards / steering':34}{ratios}")


if __name__ == "__main__":
    main()
