"""Do the self-tests pass under Node.js, Mono and Godot, for every bundled agent, a roster and each controller?"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import scenarios
import viewer

CONTROLLERS = "action-rules", "cyclic", "elman", "network", "perceptron", "steering"
ROLES = {"arena": "animals", "room": "shooter", "xpilot": "ship"}
COMMANDS = {
    "js": "node selftest.mjs",
    "csharp": "mcs -warnaserror -out:selftest.exe *.cs && mono selftest.exe",
    "gdscript": "gdparse agent.gd selftest.gd && godot3-server -s selftest.gd",  # gdparse reads Godot 4's
}


def agents(folder: Path, only: str) -> Iterator[tuple[str, scenarios.Agent | Path]]:
    yield from ((name, scenarios.load_agent(name)) for name in scenarios.bundled_agents() if only in name)
    if only in (name := "a roster of dungeon/guards"):
        viewer.roster("dungeon/guards", folder / "roster", settings={"world.map": "generated:rooms#17"}, workers=1)
        yield name, folder / "roster"
    for world, role in ROLES.items():
        for controller in CONTROLLERS:
            if only in (name := f"{controller} in {world}"):
                small = {"evolution.population": 10, "evolution.generations": 3, "evolution.algorithm": "generational"}
                settings = {f"roles.{role}.controller": controller, **small}
                yield name, scenarios.evolve(world, folder / name, settings=settings, workers=1).champion(role)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--only", default="", help="a part of the agents' names")
    parser.add_argument("--to", nargs="+", choices=COMMANDS, default=list(COMMANDS), help="the languages")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        for name, agent in agents(Path(folder), options.only):
            for language in options.to:
                scenarios.export(agent, language, folder, steps=options.steps)
                said = subprocess.check_output(COMMANDS[language], shell=True, cwd=folder, text=True)
                print(f"{name:28}{language:10}{said.splitlines()[-1]}", flush=True)


if __name__ == "__main__":
    main()
