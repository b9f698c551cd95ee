"""Fresh starts on a fixed map, so that a run learns the level and not the one path between its marks."""

from dataclasses import replace

import numpy as np

from gridvision.engine.level import Level
from gridvision.errors import GridvisionError
from gridvision.maps import Mark
from gridvision.maps.generated import Dice, with_zones
from gridvision.physics.zones import Region

TRIES = 8  # from the middle of a small level, nothing is far enough for E


def with_fresh_starts(level: Level, seed: int) -> Level:
    """The same walls, with S and E drawn as on a generated level. One that has no room for that stays as it is."""
    grid, dice, starts = level.map, Dice(seed), (Mark.START, Mark.ENEMY)
    outside = ~Region(grid).inside
    unmarked = np.where(np.isin(grid.marks, starts), Mark.OPEN, grid.marks).astype(grid.marks.dtype)
    for _ in range(TRIES):
        if (drawn := with_zones(outside, dice)) is None:
            continue
        marks = np.where(np.isin(drawn, starts) & (unmarked == Mark.OPEN), drawn, unmarked)
        try:
            return Level(level.world, replace(grid, marks=marks), like=level)
        except GridvisionError:  # the zones leave too few cells for some role
            continue
    return level
