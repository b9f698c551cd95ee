"""Do the guards play as well in Godot and in Phaser, with those engines' physics, as they do in gridvision?

Each example is copied, and played with no display against the exported explorer, from the starts of our own games.
Godot needs godot3-server. Phaser needs npm, Chromium and Playwright.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from results import print_table

import scenarios

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent / "examples"
WON = "The guards win"
HARMLESS = re.compile("locale|make_dir_recursive")  # what Godot 3.2 says under LANG=C, and on its first run
LEFT_OUT = shutil.ignore_patterns("guards", "node_modules", ".import")

Setup = dict[str, list]  # where each body starts, and the seeds of the two sides' random numbers
Play = Callable[[list[Setup], int], list[str]]  # from setups and frames a second, to each game's outcome


def fighters(handicap: float) -> dict[str, scenarios.Agent]:
    """The bundled guards and the explorer, on the examples' level."""
    settings = {
        "world.map": EXAMPLES / "maps" / "keep.tmx",
        "world.roles.guards.handicap": handicap,
        "roles.player": {"controller": "explorer"},
    }
    scenario = scenarios.load_scenario("dungeon", settings)
    guards = scenarios.Agent.of(scenario, "guards", scenarios.load_agent("dungeon/guards").genes)
    return {"guards": guards, "explorer": scenarios.Agent(scenario, "player")}


def setup_of(scenario: scenarios.Scenario, seed: int, blind: bool) -> Setup:
    bodies = []
    for body in scenario.start(seed).state.bodies:
        is_guard = scenario.world.roles[body.role] == "guards"
        place = {"x": body.x, "y": body.y, "heading": body.heading}
        bodies.append({"type": "enemy" if is_guard else "player", "blind": blind and is_guard, **place})
    return {"bodies": bodies, "seeds": np.random.default_rng(seed).integers(2**32, size=2).tolist()}


def copy_example(engine: str, folder: Path, agents: dict[str, scenarios.Agent], language: str, suffix: str) -> None:
    """The explorer is driven by a copy of the script that drives the guards."""
    shutil.copytree(EXAMPLES / engine, folder, ignore=LEFT_OUT)
    shutil.copy(HERE / "in_engines" / f"measure{suffix}", folder)
    squad = (folder / f"squad{suffix}").read_text("utf-8")
    (folder / f"explorers{suffix}").write_text(squad.replace("guards/guards", "explorer/explorer"), "utf-8")
    for name, agent in agents.items():
        scenarios.export(agent, language, folder / name, name=name, steps=1)


@contextmanager
def in_godot(folder: Path, agents: dict[str, scenarios.Agent]) -> Iterator[tuple[str, Play]]:
    copy_example("godot", folder, agents, "gdscript", ".gd")
    scene = folder / "dungeon.tscn"
    scene.write_text(scene.read_text("utf-8").replace("dungeon.gd", "measure.gd"), "utf-8")

    def play(setups: list[Setup], fps: int) -> list[str]:
        (folder / "setups.json").write_text(json.dumps(setups), "utf-8")
        command = ["godot3-server", "--path", folder, "--fixed-fps", str(fps)]
        settings = os.environ | {"FRAMES_A_SECOND": str(fps)}
        done = subprocess.run(command, env=settings, capture_output=True, text=True, timeout=60 * len(setups))
        errors = [line for line in done.stderr.splitlines() if "ERROR" in line and not HARMLESS.search(line)]
        if done.returncode or errors:
            raise RuntimeError(f"Godot said:\n{done.stderr[:2000]}")
        return [line.removeprefix("outcome: ") for line in done.stdout.splitlines() if line.startswith("outcome: ")]

    version = subprocess.run(["godot3-server", "--version"], capture_output=True, text=True).stdout
    yield f"Godot {version.split('.stable')[0]}", play


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def served(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def in_phaser(folder: Path, agents: dict[str, scenarios.Agent], version: str = "") -> Iterator[tuple[str, Play]]:
    from playwright.sync_api import sync_playwright

    copy_example("phaser", folder, agents, "js", ".js")
    wanted = [f"phaser@{version}"] if version else []
    subprocess.run(["npm", "install", "--silent", "--no-audit", "--ignore-scripts", *wanted], cwd=folder, check=True)
    flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with served(folder) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        page.goto(address)
        page.wait_for_function("window.game?.scene.getScene('dungeon')?.squad !== undefined", timeout=120_000)
        program = "async ([setups, fps]) => (await import('./measure.js')).play(game, setups, fps)"
        yield f"Phaser {page.evaluate('Phaser.VERSION')}", lambda setups, fps: page.evaluate(program, [setups, fps])


def share(wins: list[bool]) -> str:
    """With the half width of its 95% interval."""
    rate = float(np.mean(wins))
    return f"{rate:.1%} ± {196 * np.sqrt(rate * (1 - rate) / len(wins)):.1f}"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--engines", nargs="+", choices=("godot", "phaser"), default=["godot", "phaser"])
    parser.add_argument("--games", type=int, default=400, help="at each frame rate")
    parser.add_argument("--blind-games", type=int, default=20, help="at 60 frames a second")
    parser.add_argument("--fps", type=int, nargs="+", default=[30, 60, 144])
    parser.add_argument("--handicap", type=float, default=0.0, help="of the guards, as in a tier")
    parser.add_argument("--phaser", default="", help="a version to install, in place of the example's")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    agents = fighters(options.handicap)
    guards, engines = agents["guards"], {"godot": in_godot, "phaser": partial(in_phaser, version=options.phaser)}
    score = partial(scenarios.score, guards, against=agents["explorer"], seed=options.seed, workers=1)
    at_home = score(episodes=max(10, len(options.fps)) * options.games)
    blind_at_home = score(episodes=options.blind_games, blind=True).outcomes["wins"].sum()
    rows = [["gridvision", *[share(at_home.outcomes["wins"])] * len(options.fps), f"{blind_at_home:.0f}"]]

    seeds = at_home.seeds.tolist()
    batches = [seeds[number * options.games :][: options.games] for number in range(len(options.fps))]
    for engine in options.engines:
        with tempfile.TemporaryDirectory() as scratch, engines[engine](Path(scratch, engine), agents) as (name, play):

            def wins(seeds: list[int], fps: int, blind: bool = False, play: Play = play) -> list[bool]:
                outcomes = play([setup_of(guards.scenario, seed, blind) for seed in seeds], fps)
                return [outcome == WON for outcome, _ in zip(outcomes, seeds, strict=True)]

            sighted = [share(wins(batch, fps)) for batch, fps in zip(batches, options.fps, strict=True)]
            rows.append([name, *sighted, sum(wins(seeds[: options.blind_games], 60, blind=True))])
    heading = ["", *(f"{fps} frames a second" for fps in options.fps), f"Wins in {options.blind_games} blind games"]
    print_table("The guards' wins against the explorer", heading, rows)


if __name__ == "__main__":
    main()
