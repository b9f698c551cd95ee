"""Kill runs at random moments, resume each, and see whether it ends byte for byte as an unbroken one.

Each victim is the real command, except that it saves far more often and says which level it is in. It is
killed a random while after a random level begins, and the `resume` that follows is the next victim.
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
from itertools import product
from pathlib import Path
from typing import Any

ALGORITHMS, OPPONENTS = ("tournament", "queue", "generational"), ("last-champion", "hall-of-fame", "nash")
SMALL = {"world.ticks": 60, "evolution.population": 12, "evolution.brood": 4, "evolution.in_flight": 8}
LONG = {"evolution.generations": 120, "evolution.bursts": True}  # past a burst, and into a second block of history
CASES: list[tuple[str, dict[str, Any]]] = [
    ("xpilot", LONG | {"evolution.warm_up": 20}),
    ("xpilot-chain", LONG | {"evolution.algorithm": "generational", "evolution.elites": 2}),
    ("room", LONG | {"evolution.shaping_bar": 0}),
    ("room-elman", LONG | {"evolution.algorithm": "tournament", "evolution.shaping_bar": 0}),
    *(
        ("arena", {"evolution.algorithm": one, "evolution.opponents": other, "evolution.hall_size": 4})
        for one, other in product(ALGORITHMS, OPPONENTS)
    ),
]
MEADOW = Path(__file__).parents[1] / "examples" / "meadow-predators.toml"
ECOLOGY = (str(MEADOW), {"world.ticks": 150, "evolution.generations": 120})  # which keeps a lineage

# Each stage, and the seconds after its beginning within which a kill comes.
STAGES = {"start-up": 1.5, "opening the folder": 0.03, "a generation": 0.03, "a save": 0.005, "the play-off": 0.04}
SAVE_EVERY = 0.03
UNREPEATED = (".lock", "checkpoint-earlier.npz")  # the latter is whatever the clock last had saved


def main(arguments: list[str] | None = None) -> None:
    from results import print_table

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200, help="shared among the kinds of run")
    parser.add_argument("--cases", type=int, default=len(CASES), help="how many kinds of run")
    parser.add_argument("--ecology", action="store_true", help="kill an ecology, in place of those")
    parser.add_argument("--generations", type=int, help="in place of each kind's own")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args(arguments)
    rng, rows, cases = random.Random(options.seed), [], [ECOLOGY] if options.ecology else CASES[: options.cases]
    length = {} if options.generations is None else {"evolution.generations": options.generations}
    for number, (preset, settings) in enumerate(cases):
        small = {} if options.ecology else SMALL
        settings = {"seed": options.seed + number, "evolution.generations": 40} | small | settings | length
        with tempfile.TemporaryDirectory() as folder:
            rows.append(trial(preset, settings, len(range(number, options.kills, len(cases))), Path(folder), rng))
        print(*rows[-1], file=sys.stderr)
    totals = [sum(column) for column in list(zip(*rows, strict=True))[2:-1]]
    same = sum(row[-1] == "none" for row in rows)
    rows.append(["All", f"{sum(totals)} kills", *totals, f"{same} of {len(rows)} runs the same"])
    print_table("Kills, by the stage that they hit", ["Preset", "Method", *STAGES, "Files that differ"], rows)
    if same < len(cases):
        raise SystemExit(1)


def trial(preset: str, settings: dict[str, Any], kills: int, folder: Path, rng: random.Random) -> list[Any]:
    import scenarios
    from scenarios.storage.runs import is_run

    unbroken, out = scenarios.evolve(preset, folder / "unbroken", settings=settings, workers=1), folder / "broken"
    flags = [f"--set={key}={str(value).lower()}" for key, value in settings.items()]
    hits: Counter[str] = Counter()
    while (done := hits.total()) < kills:
        command = ["resume", str(out)] if is_run(out) else ["evolve", preset, "--out", str(out), *flags]
        aim = "the play-off" if done >= 0.87 * kills else rng.choices(list(STAGES)[:-1], (2, 3, 6, 6))[0]
        if level := kill([*command, f"--workers={rng.randint(1, 2)}"], aim, rng):
            hits[level] += 1
    broken = scenarios.resume(out) if is_run(out) else scenarios.evolve(preset, out, settings=settings)
    ours, theirs = contents(broken.path), contents(unbroken.path)
    differing = sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))
    method = unbroken.scenario.evolution
    has_rivals = len(unbroken.roles) == 2 and not unbroken.scenario.is_ecology
    words = method.algorithm + (f", {method.opponents}" if has_rivals else "")
    return [f"`{Path(preset).name}`", words, *(hits[level] for level in STAGES), ", ".join(differing) or "none"]


def kill(command: list[str], aim: str, rng: random.Random) -> str | None:
    """Return the stage in which the command died, or None if it ended first."""
    launch = [sys.executable, __file__, "--victim", *command]
    with subprocess.Popen(launch, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as victim:
        assert victim.stdout
        said, turns = ["start-up"], rng.randint(2, 6) if aim in ("a generation", "a save") else 1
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

    levels = ["start-up"]

    def announced(function: Callable[..., Any], level: str, then: str | None = None) -> Callable[..., Any]:
        def wrapper(*arguments: Any, **options: Any) -> Any:
            levels.append(level)
            os.write(1, f"{level}\n".encode())
            result = function(*arguments, **options)
            levels.pop()
            os.write(1, f"{then or levels[-1]}\n".encode())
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
