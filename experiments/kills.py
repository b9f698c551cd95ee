"""Kill runs at random moments, resume each, and see whether it ends byte for byte as an unbroken one.

Every built-in algorithm is tried. Each victim is the real command, except that it saves far more often and says which
stage it is in. It is killed a random while after a random stage begins, and the next `resume` is the next victim.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

Case = tuple[str, dict[str, Any]]  # a scenario, and settings for it

MEADOW = Path(__file__).parents[1] / "examples" / "meadow-predators.toml"
SMALL = {
    "world.ticks": 60,
    "evolution.generations": 40,
    "evolution.population": 12,
    "evolution.brood": 4,
    "evolution.in_flight": 8,
}
LONG = SMALL | {"evolution.generations": 120}  # into a second block of history
BURSTS = LONG | {"evolution.bursts": True}  # and past a burst
# The runs that an algorithm has besides those in which two roles co-evolve.
OTHER_CASES: dict[str, list[Case]] = {
    "tournament": [("room-elman", BURSTS | {"evolution.shaping_bar": 0})],
    "queue": [("xpilot", BURSTS | {"evolution.warm_up": 20}), ("room", BURSTS | {"evolution.shaping_bar": 0})],
    "generational": [("xpilot-chain", BURSTS | {"evolution.elites": 2})],
    "es": [("dungeon", LONG)],
    "map-elites": [("arena-roster", LONG)],
    "ecology": [(str(MEADOW), {"world.ticks": 150, "evolution.generations": 120})],  # which keeps a lineage
}

# Each stage, and the seconds after its beginning within which a kill comes.
STAGES = {"start-up": 1.5, "opening the folder": 0.03, "a generation": 0.03, "a save": 0.005, "the play-off": 0.04}
SAVE_EVERY = 0.03
UNREPEATED = (".lock", "checkpoint-earlier.npz")  # the latter is whatever the clock last had saved


def main(arguments: list[str] | None = None) -> None:
    from results import print_table

    from evolution.algorithms import ALGORITHMS

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--algorithms", nargs="+", choices=ALGORITHMS, default=list(ALGORITHMS), help="by default, all")
    parser.add_argument("--kills", type=int, default=25, help="for each algorithm, shared among its runs")
    parser.add_argument("--cases", type=int, help="at most this many runs for each algorithm")
    parser.add_argument("--generations", type=int, help="in place of each run's own")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args(arguments)
    rng, seeds, rows = random.Random(options.seed), count(options.seed), []
    length = {} if options.generations is None else {"evolution.generations": options.generations}
    for algorithm in options.algorithms:
        cases = cases_of(algorithm)[: options.cases]
        for number, (preset, settings) in enumerate(cases):
            settings = {"seed": next(seeds), "evolution.algorithm": algorithm} | settings | length
            with tempfile.TemporaryDirectory() as folder:
                rows.append(trial(preset, settings, len(range(number, options.kills, len(cases))), Path(folder), rng))
            print(*rows[-1], file=sys.stderr)
    totals = [sum(column) for column in list(zip(*rows, strict=True))[2:-1]]
    same = sum(row[-1] == "none" for row in rows)
    total = ["All", f"{sum(totals)} kills", *totals, f"{same} of {len(rows)} runs the same"]
    print_table("Kills, by the stage that they hit", ["Preset", "Method", *STAGES, "Files that differ"], [*rows, total])
    if same < len(rows):
        raise SystemExit(1)


def cases_of(algorithm: str) -> list[Case]:
    """Its own runs, and co-evolution in the arena under each way of choosing opponents."""
    from evolution.algorithms import ALGORITHMS
    from evolution.opponents import OPPONENTS

    if algorithm == "ecology":  # which needs a world in which bodies breed
        return OTHER_CASES[algorithm]
    arena = "arena-steering" if ALGORITHMS[algorithm].genome_kinds == ("reals",) else "arena"
    duels = [(arena, SMALL | {"evolution.opponents": scheme, "evolution.hall_size": 4}) for scheme in OPPONENTS]
    return [*OTHER_CASES.get(algorithm, []), *duels]


def trial(preset: str, settings: dict[str, Any], kills: int, folder: Path, rng: random.Random) -> list[Any]:
    import scenarios
    from scenarios.storage.runs import is_run

    unbroken, out = scenarios.evolve(preset, folder / "unbroken", settings=settings, workers=1), folder / "broken"
    flags = [f"--set={key}={str(value).lower()}" for key, value in settings.items()]
    hits: Counter[str] = Counter()
    while (done := hits.total()) < kills:
        command = ["resume", str(out)] if is_run(out) else ["evolve", preset, "--out", str(out), *flags]
        is_late = done >= min(0.87 * kills, max(kills - 1, 1))  # so a run with few kills has one in its play-off too
        aim = "the play-off" if is_late else rng.choices(list(STAGES)[:-1], (2, 3, 6, 6))[0]
        if stage := kill([*command, f"--workers={rng.randint(1, 2)}"], aim, rng):
            hits[stage] += 1
    broken = scenarios.resume(out) if is_run(out) else scenarios.evolve(preset, out, settings=settings)
    ours, theirs = contents(broken.path), contents(unbroken.path)
    differing = sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))
    method = unbroken.scenario.evolution
    has_rivals = len(unbroken.roles) == 2 and not unbroken.scenario.is_ecology
    words = method.algorithm + (f", {method.opponents}" if has_rivals else "")
    return [f"`{Path(preset).name}`", words, *(hits[stage] for stage in STAGES), ", ".join(differing) or "none"]


def kill(command: list[str], aim: str, rng: random.Random) -> str | None:
    """Return the stage in which the command died, or None if it ended first."""
    launch = [sys.executable, __file__, "--victim", *command]
    with subprocess.Popen(launch, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as victim:
        assert victim.stdout
        said, turns = ["start-up"], rng.randint(2, 10) if aim in ("a generation", "a save") else 1
        while said.count(aim) < turns and said[-1] != "the play-off" and (line := victim.stdout.readline()):
            said.append(line.strip())
        time.sleep(rng.uniform(0, STAGES.get(said[-1], 0)))
        victim.kill()
        said += victim.stdout.read().splitlines()
    if any(line.startswith(("error:", "Traceback")) for line in said):
        raise SystemExit("\n".join(said))
    return None if "finished" in said else [line for line in said if line in STAGES][-1]


def contents(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in UNREPEATED)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def be_victim() -> None:
    import gridvision_cli
    from scenarios.runs import evolving
    from scenarios.runs.recorder import Recorder

    stages = ["start-up"]

    def announced(function: Callable[..., Any], stage: str, then: str | None = None) -> Callable[..., Any]:
        def wrapper(*arguments: Any, **options: Any) -> Any:
            stages.append(stage)
            os.write(1, f"{stage}\n".encode())
            result = function(*arguments, **options)
            stages.pop()
            os.write(1, f"{then or stages[-1]}\n".encode())
            return result

        return wrapper

    evolving.SAVE_EVERY = SAVE_EVERY
    evolving.create_run = announced(evolving.create_run, "opening the folder")
    evolving.reopen = announced(evolving.reopen, "opening the folder")
    evolving._breed = announced(evolving._breed, "a generation", then="a save")  # of the whole log
    evolving.select_champions = announced(evolving.select_champions, "the play-off", then="finished")
    Recorder.save = announced(Recorder.save, "a save")
    gridvision_cli.main()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--victim"]:
        del sys.argv[1]
        be_victim()
    else:
        main()
