"""The list of all that moves, which every octagon looks through. A crowd is listed block by block.

The map is cut into bands from north to south, and each band into blocks from west to east.
"""

import numpy as np

from gridvision.jit.intrinsics import nonnegative
from gridvision.jit.kernels import inline
from gridvision.jit.records import Record
from gridvision.jit.simd import splat, store
from gridvision.physics.state import NOBODY, Kind
from gridvision.sight.eye import HANDFUL, View
from gridvision.spec import MAX_RADIUS

FIELDS = 4  # the list's rows: x, y, kind and team. As many spare ones follow, and then where each block starts
STARTS = 2 * FIELDS
FEW = 3 * HANDFUL  # things, which are not worth sorting
BAND_SHIFT = 2  # a band is four rows of the map

Grid = tuple[int, int, int]  # the number of bands, the blocks in each, and the log of a block's width


def new_list(most: int, height: int) -> np.ndarray:
    return np.zeros((STARTS + 1, max(most + HANDFUL, (height >> BAND_SHIFT) + 3)), np.int16)


@inline
def list_all_that_moves(view: View) -> None:
    """Note the cell, the team and the kind of each, as a foe sees it. Every eye uses the list for this tick."""
    listed, at = view.listed, 0
    for index in range(len(view.bodies)):
        body = view.bodies[index]
        _note(listed, at, body, body.looks or Kind.FOE.value, NOBODY if body.looks else body.team)
        at += body.health > 0
    for index in range(view.status.n_missiles):
        missile = view.missiles[index]
        _note(listed, at, missile, Kind.FOE_MISSILE.value, missile.team)
        at += 1
    for index in range(len(view.things)):
        thing = view.things[index]
        _note(listed, at, thing, thing.kind, NOBODY)
        at += thing.present
    view.status.n_listed = at
    store(listed[0], at, splat(np.int16(-2 * MAX_RADIUS), HANDFUL))  # the spare lanes are out of everybody's reach


@inline
def _note(listed: np.ndarray, at: int, mover: Record, kind: int, team: int) -> None:
    at = nonnegative(at)
    listed[0, at], listed[1, at], listed[2, at], listed[3, at] = int(mover.x), int(mover.y), kind, team


@inline
def bands_near(view: View, y: int, reach: int) -> tuple[int, int]:
    """Return the first band within reach of a row, and the one after the last."""
    return max(y - reach, 0) >> BAND_SHIFT, (min(y + reach, len(view.cells)) >> BAND_SHIFT) + 1


@inline
def listed_near(view: View, grid: Grid, band: int, x: int, reach: int) -> tuple[int, int]:
    """Return the ends of a part of the list that holds all of a band that is within reach of a column."""
    starts = view.listed[STARTS]
    west, east = _block(x - reach, band << BAND_SHIFT, grid), _block(x + reach, band << BAND_SHIFT, grid)
    return int(starts[west]), int(starts[east + 1])


@inline
def grid_of(view: View) -> Grid:
    """Blocks are as narrow as they can be without outnumbering the crowd."""
    height, width = view.cells.shape
    bands, shift = (height >> BAND_SHIFT) + 1, BAND_SHIFT + 1
    while width >> shift and bands * ((width >> shift) + 1) > view.status.n_listed:
        shift += 1
    return bands, (width >> shift) + 1, shift


@inline
def is_crowd(count: int) -> bool:
    return FEW < count < 2**15  # more cannot be counted in the list's 16 bits


@inline
def sort_into_blocks(view: View) -> None:
    """A counting sort. Each block's place starts at its end, and has reached its start once all are put back."""
    listed, count, grid = view.listed, view.status.n_listed, grid_of(view)
    places, blocks = listed[STARTS], grid[0] * grid[1]
    for block in range(blocks + 1):
        places[block] = 0
    for field in range(FIELDS):
        row, spare = listed[field], listed[FIELDS + field]
        for at in range(count):
            spare[at] = row[at]
    xs, ys = listed[FIELDS], listed[FIELDS + 1]
    for at in range(count):
        places[_block(int(xs[at]), int(ys[at]), grid)] += 1
    for block in range(blocks):
        places[block + 1] += places[block]
    for at in range(count):
        block = _block(int(xs[at]), int(ys[at]), grid)
        places[block] = to = places[block] - 1
        for field in range(FIELDS):
            listed[field, to] = listed[FIELDS + field, at]


@inline
def _block(x: int, y: int, grid: Grid) -> int:
    """A world may send a missile off the map."""
    bands, across, shift = grid
    return min(max(y >> BAND_SHIFT, 0), bands - 1) * across + min(max(x >> shift, 0), across - 1)
