"""What a map holds, which worlds it suits, and how it looks."""

import numpy as np

from gridvision.errors import GridvisionError
from gridvision.maps import Map, Mark
from gridvision.physics.zones import Region, patches
from gridvision.world import World
from gridvision.worlds import WORLDS
from scenarios.config.layers import PRESETS
from scenarios.storage.loading import load_scenario

PREVIEW_SIDE = 78  # characters
_ZONES = {"S": Mark.START, "E": Mark.ENEMY, "G": Mark.GOAL}


def check_map(grid: Map) -> str:
    """Describe a map. One on which no world can be played is refused."""
    worlds = {kind: world.read({}, "world") for kind, world in WORLDS.items()}
    worlds["dungeon"] = load_scenario(PRESETS / "dungeon.toml").world  # an arena with fewer bodies
    refusals = _refusals(grid, worlds)
    if len(refusals) == len(worlds):
        raise GridvisionError(refusals[next(reversed(WORLDS))])
    height, width = grid.marks.shape
    n_open, sealed = int((~grid.walls).sum()), ~grid.walls & ~Region(grid, 1).inside
    n_sealed = patches(sealed)[1]
    zones = [f"{count:,} {letter}" for letter, mark in _ZONES.items() if (count := (grid.marks == mark).sum())]
    lines = [
        f"{grid.name}: a map in {grid.format} format",
        *grid.taken,
        f"size: {width} × {height}",
        f"open cells: {n_open}",
        f"sealed regions: {n_sealed}" + (f" ({sealed.sum()} cells, where nobody starts)" if n_sealed else ""),
        f"marked cells: {', '.join(zones) or 'none, so each world uses its default places'}",
        f"suits: {', '.join(kind for kind in worlds if kind not in refusals)}",
        *(f"does not suit {kind}: {why.removeprefix(f'{grid.name}: ')}" for kind, why in refusals.items()),
        *([f"simplified: {'; '.join(grid.simplified)}"] if grid.simplified else []),
    ]
    return "\n".join([*lines, "", _preview(grid, sealed)])


def _refusals(grid: Map, worlds: dict[str, World]) -> dict[str, str]:
    """Why each world that cannot use the map cannot."""
    refusals = {}
    for kind, world in worlds.items():
        try:
            world.zones(grid)
        except GridvisionError as error:
            refusals[kind] = str(error)
    return refusals


def _preview(grid: Map, sealed: np.ndarray) -> str:
    """Draw the map in our own letters. A large one is shrunk, each character standing for a square of cells."""
    side = -(-max(grid.marks.shape) // PREVIEW_SIDE)

    def count(cells: np.ndarray) -> np.ndarray:
        rows, columns = (np.arange(0, length, side) for length in cells.shape)
        return np.add.reduceat(np.add.reduceat(cells.astype(np.int32), rows, axis=0), columns, axis=1)

    walls, shut_in, area = count(grid.walls), count(sealed), count(np.ones_like(sealed))
    signs = {letter: count((grid.marks == mark) & ~sealed) > 0 for letter, mark in _ZONES.items()}
    signs |= {"#": 2 * walls > area, "~": 2 * shut_in > area - walls, "+": walls > 0}
    rows = ["".join(row) for row in np.select(list(signs.values()), list(signs), ".")]
    legend = ["~ is sealed off."] if sealed.any() else []
    if side > 1:
        legend.append(f"A character is {side} × {side} cells; + is partly wall.")
    return "\n".join([*rows, " ".join(legend)]).rstrip()
