"""Is the dungeon a fair test of guards? Programmed ones find a player there, and win about half of their fights.

It also shows that a run on generated levels keeps a flat memory, and scores the champion of the open arena.
"""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from results import print_table
from scaling import peak_memory

import scenarios
from controllers.programmed.stand_ins import ARMED_STYLES
from gridvision.maps import Map, Mark
from scenarios.storage.finding import find_map

GENERATED = ["generated:rooms", "generated:caves", "generated:pillars"]
MOVING_AI = ["room-32-32-4.map", "maze-32-32-2.map"]
PARTS = ("finding", "baseline", "champion", "memory")
NO_LIMITS = {"world.roles.guards.max_turn": 180, "world.roles.guards.reaction": 0, "world.roles.guards.spread": 0}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", type=Path, help=f"the folder that holds {' and '.join(MOVING_AI)}")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--games", type=int, default=200, help="for each style on each kind of level")
    parser.add_argument("--generations", type=int, default=300, help="of the run whose memory is watched")
    parser.add_argument("--population", type=int, default=8, help="in that run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args(arguments)
    files = [str(options.maps / name) for name in MOVING_AI] if options.maps else []
    kinds = [*GENERATED, "generated:maze", *files]
    if "finding" in options.parts:
        print_finding([*GENERATED, *files[:1]], options)
    if "baseline" in options.parts:
        print_fights("Three explorers as the guards", "explorer", kinds, {}, options)
    if "champion" in options.parts:
        for limits, settings in {"under the dungeon's limits": {}, "with no limits": NO_LIMITS}.items():
            print_fights(f"The arena-steering champion, {limits}", "arena-steering/animals", kinds, settings, options)
    if "memory" in options.parts:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            from judge import peaks_of_run  # by the name that a new process can import

            peaks = fresh.submit(peaks_of_run, options.generations, options.population, options.seed).result()
        shown = np.unique(np.linspace(0, len(peaks) - 1, 6).astype(int))
        rows = [[generation, f"{peaks[generation]:.1f} MB"] for generation in shown]
        print_table("A run of the dungeon", ["Generation", "Peak memory so far"], rows)


def play(guards: str, against: str, settings: dict, games: int, options: argparse.Namespace) -> scenarios.Score:
    how = {"episodes": games, "seed": options.seed, "workers": options.workers}
    return scenarios.score(guards, against=against, scenario="dungeon", settings=settings, **how)


def print_finding(kinds: list[str], options: argparse.Namespace) -> None:
    rows = []
    for kind in kinds:
        row: list[object] = [f"`{Path(kind).name}`"]
        with tempfile.TemporaryDirectory() as folder:
            for level in (kind, cornered_generator(kind, Path(folder))):
                found = play("explorer", "idle", {"world.map": level}, options.games, options)
                row += [f"{found.contact:.1%}", f"{np.median(found.facts['guards_first_contact']):.0f}"]
        rows.append(row)
    heading = ["Level", "Found", "Median tick", "Found, from a corner", "Median tick"]
    print_table("Three explorers search for a still player", heading, rows)


def cornered_generator(kind: str, folder: Path) -> str:
    """Write a generator of the same levels, with the guards side by side in a corner, and return its name."""
    text = f"from judge import cornered\n\ndef level(seed):\n    return cornered({kind!r}, seed)\n"
    (folder / "corner.py").write_text(text, encoding="utf-8")
    return f"{folder / 'corner.py'}:level"


def cornered(kind: str, seed: int) -> Map:
    """E is the three open cells nearest to one of the corners, and S is all that is over 16 cells from them."""
    grid = find_map(kind, seed)
    cells = np.argwhere(~grid.walls)
    corner = (np.array(grid.marks.shape) - 1) * divmod(seed % 4, 2)
    first = cells[((cells - corner) ** 2).sum(axis=1).argmin()]
    gaps = np.hypot(*(cells - first).T)
    marks = np.where(grid.walls, Mark.WALL, Mark.OPEN)
    marks[*cells[gaps > 16].T], marks[*cells[gaps.argsort(kind="stable")[:3]].T] = Mark.START, Mark.ENEMY
    return Map(grid.name, marks)


def print_fights(title: str, guards: str, kinds: list[str], settings: dict, options: argparse.Namespace) -> None:
    settings = settings | {"world.map": kinds, "roles.player.styles": ARMED_STYLES}
    table = play(guards, "players", settings, options.games * len(kinds) * len(ARMED_STYLES), options).table
    styles = [*ARMED_STYLES, "armed"]
    rows = [
        [f"`{kind.removeprefix('maps/')}`", *(in_words(table.cell(style, kind)) for style in styles)]
        for kind in [*dict.fromkeys(table.kinds), "all"]
    ]
    print_table(f"{title}: contact / wins", ["Level", *styles], rows)


def in_words(cell: dict[str, float]) -> str:
    return f"{cell['contact']:.0%} / {cell['wins']:.0%}"


def peaks_of_run(generations: int, population: int, seed: int) -> list[float]:
    """The most megabytes that this process has held, by the end of each generation."""
    peaks: list[float] = []

    def note(_: scenarios.Progress) -> None:
        peaks.append(peak_memory() / 2**20)

    with tempfile.TemporaryDirectory() as folder:
        settings = {"evolution.population": population, "evolution.generations": generations}
        scenarios.evolve("dungeon", Path(folder, "run"), seed=seed, settings=settings, progress=note)
    return peaks


if __name__ == "__main__":
    main()
