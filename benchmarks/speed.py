"""Decisions a second on one core, beside the peers.

Ours and the peers take turns over several rounds, and each ratio is the median of the rounds' ratios, so a
machine whose speed drifts still compares fairly. Our figures include senses and evolved controllers.
"""

import argparse
import os
import re
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import adapters
from machine import describe, on_cores

from gridvision.engine.levels import KEPT
from scenarios import Scenario
from scenarios.play.jobs import Job
from scenarios.play.lineups import lineup
from scenarios.play.scoring import fresh_seeds

Timer = Callable[[float], float]  # works for about so many seconds, and returns its rate

OTHER_PRESETS = ("dungeon", "arena-steering", "arena-cyclic", "room-elman", "room-pillars", "room-quake", "room-rules")
PEERS = {
    "PufferLib, snake": "snake",
    "PufferLib, snake, network": "snake_network",
    "PufferLib, target": "target",
    "PufferLib, target, network": "target_network",
    "MAgent2, array API": "magent2_arrays",
    "JaxMARL, simple_tag": "jaxmarl_simple_tag",
    "MAgent2, PettingZoo API": "magent2_pettingzoo",
    "ViZDoom": "vizdoom_room",
}
COMPARISONS = [
    ("arena", "PufferLib, snake"),
    ("arena", "PufferLib, target"),
    ("arena-steering", "PufferLib, snake, network"),
    ("arena-steering", "PufferLib, target, network"),
    ("dungeon", "PufferLib, snake, network"),
    ("arena", "MAgent2, array API"),
    ("arena", "JaxMARL, simple_tag"),
    ("room", "ViZDoom"),
    ("Gymnasium room", "ViZDoom"),
    ("PettingZoo arena", "MAgent2, PettingZoo API"),
]


def champions(preset: str) -> Timer:
    return native(lineup(preset))


def idle(preset: str) -> Timer:
    return native(lineup(preset, {f"roles.{role}.controller": "idle" for role in lineup(preset).roles}))


def native(scenario: Scenario) -> Timer:
    """Decisions a second. An arena's body decides on every second step. Generated levels are made beforehand."""
    match = scenario.match
    job = Job(match, fresh_seeds(match, 0, KEPT))
    (interval,) = {match.spec(role).interval for role in match.roles}

    def timer(seconds: float) -> float:
        steps, began = 0, time.perf_counter()
        while time.perf_counter() - began < seconds:
            steps += match.facts(job.run())["steps"].sum()
        return steps / interval / (time.perf_counter() - began)

    return timer


def peer(process: subprocess.Popen[str], name: str, seconds: float) -> float:
    assert process.stdin and process.stdout
    print(name, seconds, file=process.stdin, flush=True)
    for line in process.stdout:
        if line.startswith("rate "):
            return float(line.split()[1])
    raise SystemExit(f"The peers' process ended while timing {name}.")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", help="the Python of an environment that has peers/requirements.txt")
    parser.add_argument("--only", default="", help="a regular expression for the names of those to time")
    parser.add_argument("--seconds", type=float, default=1.0)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args(arguments)
    with on_cores(1), ExitStack() as stack:
        timers = {world: champions(world) for world in ("arena", "room", "xpilot")}
        timers |= {f"{world}, idle": idle(world) for world in list(timers)}
        timers |= {preset: champions(preset) for preset in OTHER_PRESETS}
        timers["Gymnasium room"] = adapters.gym_room_frames_per_second
        timers["PettingZoo arena"] = adapters.pettingzoo_arena_steps_per_second
        if options.peers:
            command = [options.peers, str(Path(__file__).parent / "peers" / "measure.py")]
            environment = os.environ | {"OMP_NUM_THREADS": "1", "JAX_PLATFORMS": "cpu"}
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
            process = stack.enter_context(subprocess.Popen(command, env=environment, **pipes))
            timers |= {label: partial(peer, process, name) for label, name in PEERS.items()}
        timers = {label: timer for label, timer in timers.items() if re.search(options.only, label)}
        for timer in timers.values():
            timer(0.01)
        rounds = [{label: timer(options.seconds) for label, timer in timers.items()} for _ in range(options.rounds)]

    print(f"{describe()}\n\nDecisions or frames a second, on one core:")
    for label in timers:
        print(f"  {label:28}{median(each[label] for each in rounds):12,.0f}")
    for ours, theirs in filter(lambda pair: timers.keys() >= {*pair}, COMPARISONS):
        ratios = [each[ours] / each[theirs] for each in rounds]
        print(f"{ours} / {theirs}: {median(ratios):,.2f} ({min(ratios):,.2f} to {max(ratios):,.2f})")


if __name__ == "__main__":
    main()
