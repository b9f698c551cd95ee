"""The list of all that moves, which every octagon looks through. A crowd is listed in bands, from north to south."""

import numpy as np

from gridvision.jit.kernels import inline
from gridvision.jit.simd import LANES, splat, store
from gridvision.physics.state import NOBODY, Kind
from gridvision.sight.eye import HANDFUL, View
from gridvision.spec import MAX_RADIUS

FIELDS = 4  # the list's rows: x, y, kind and team. As many spare ones follow, and then where each band starts
STARTS = 2 * FIELDS
BAND_SHIFT = 2  # a band is four rows of the map


def new_list(most: int, height: int) -> np.ndarray:
    return np.zeros((STARTS + 1, max(most + LANES, (height >> BAND_SHIFT) + 3)), np.int16)


@inline
def list_all_that_moves(view: View) -> None:
    """Note the cell, the team and the kind of each, as a foe sees it. Every eye uses the list for this tick."""
    xs, ys, kinds, teams = view.listed[0], view.listed[1], view.listed[2], view.listed[3]
    at = 0
    for index in range(len(view.bodies)):
        body = view.bodies[index]
        if body.health > 0:
            xs[at], ys[at] = int(body.x), int(body.y)
            kinds[at], teams[at] = body.looks or Kind.FOE.value, NOBODY if body.looks else body.team
            at += 1
    for index in range(view.status.n_missiles):
        missile = view.missiles[index]
        xs[at], ys[at], kinds[at], teams[at] = int(missile.x), int(missile.y), Kind.FOE_MISSILE.value, missile.team
        at += 1
    for index in range(len(view.things)):
        thing = view.things[index]
        if thing.present:
            xs[at], ys[at], kinds[at], teams[at] = int(thing.x), int(thing.y), thing.kind, NOBODY
            at += 1
    view.status.n_listed = at
    store(xs, at, splat(np.int16(-2 * MAX_RADIUS)))  # the spare lanes are out of everybody's reach
    if _is_crowd(at):
        _sort_into_bands(view.listed, at, (len(view.cells) >> BAND_SHIFT) + 1)


@inline
def listed_near(view: View, y: int, reach: int) -> tuple[int, int]:
    """Return the ends of a part of the list that holds all within reach of a row."""
    if not _is_crowd(view.status.n_listed):
        return 0, view.status.n_listed
    north, south = max(y - reach, 0) >> BAND_SHIFT, min(y + reach, len(view.cells)) >> BAND_SHIFT
    return int(view.listed[STARTS, north]), int(view.listed[STARTS, south + 1])


@inline
def _is_crowd(count: int) -> bool:
    return 2 * HANDFUL < count < 2**15  # fewer are not worth sorting, and more cannot be counted in the list's 16 bits


@inline
def _sort_into_bands(listed: np.ndarray, count: int, bands: int) -> None:
    """A counting sort. Each band's place starts at its end, and has reached its start once all are put back."""
    places = listed[STARTS]
    for band in range(bands + 1):
        places[band] = 0
    for field in range(FIELDS):
        row, spare = listed[field], listed[FIELDS + field]
        for at in range(count):
            spare[at] = row[at]
    ys = listed[FIELDS + 1]
    for at in range(count):
        places[_band(ys[at], bands)] += 1
    for band in range(bands):
        places[band + 1] += places[band]
    for at in range(count):
        band = _band(ys[at], bands)
        places[band] = to = places[band] - 1
        for field in range(FIELDS):
            listed[field, to] = listed[FIELDS + field, at]


@inline
def _band(y: int, bands: int) -> int:
    return min(max(y >> BAND_SHIFT, 0), bands - 1)  # a world may send a missile off the map
