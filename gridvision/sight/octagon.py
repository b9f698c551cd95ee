"""Vardy's retina (section 1.1): a ray to each cell on the rim of a rasterised octagon.

What a ray shows is one coarse pixel, and the lowest pixel wins: the nearest thing, and of two in one cell the
lower kind. Walls never move, so their pixels are looked up in a table, and the moving things are painted over
them. Distances run from the middle of one cell to the middle of another.
"""

from typing import Any

import numpy as np

from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record
from gridvision.jit.simd import (
    LANES,
    bits,
    convert,
    load,
    lowest_bit,
    maximum,
    minimum,
    prefetch,
    square_root,
    store,
    where,
)
from gridvision.physics.state import Kind
from gridvision.physics.terrain import bars_step
from gridvision.sight.eye import BRUSH, EMPTY_PIXEL, HANDFUL, KIND_MASK, SQUARE_SHIFT, View
from gridvision.sight.masking import mask_pixels
from gridvision.sight.spatial_index import (
    bands_near,
    grid_of,
    is_crowd,
    list_all_that_moves,
    listed_near,
    sort_into_blocks,
)
from gridvision.spec import MAX_RADIUS, half_side, rim

BEFRIEND = Kind.FRIEND - Kind.FOE  # added to the kind of a foe or its missile, this gives a friend's
OPEN = 2**16 - 1  # higher than any pixel


def fit_octagon(eye: Record) -> None:
    """Give an eye the tables of the octagon of its radius."""
    radius = int(eye.radius)
    cells = rim(radius)
    eye.octagon, eye.half_side = True, half_side(radius)
    eye.rim[: len(cells)] = cells
    through: dict[tuple[int, int], set[int]] = {}
    for ray, (x, y) in enumerate(cells):
        steps = max(abs(x), abs(y))
        for step in range(1, steps + 1):
            through.setdefault((_part(x, step, steps), _part(y, step, steps)), set()).add(ray)
    # A cell's rays are an arc. There is a stencil for each width of arc, and a cell slides it round into place.
    count, widths = len(cells), sorted({0, *map(len, through.values())})
    arcs = np.arange(2 * count + BRUSH) % count < np.c_[widths]
    eye.stencils[: arcs.size] = np.where(arcs, 0, 2**16 - 1).ravel()
    for (x, y), rays in through.items():
        (first,) = (ray for ray in rays if (ray - 1) % count not in rays)
        stencil = widths.index(len(rays)) * arcs.shape[1] + count - first
        eye.spots[_spot(x, y)] = x * x + y * y << SQUARE_SHIFT, stencil


def fill_table(eye: Record, cells: np.ndarray, table: np.ndarray) -> None:
    """Give each open cell's row the pixels that are seen from there when nothing else is about."""
    (height, width), margin = cells.shape, int(eye.radius)
    framed = np.zeros((height + 2 * margin, width + 2 * margin), np.uint16)
    framed[margin:-margin, margin:-margin][cells["right"] > 0] = OPEN
    _trace_from_every_cell(eye, framed.ravel(), width, np.empty(height * framed.shape[1], np.uint16), table)


@kernel
def _trace_from_every_cell(eye: Record, framed: np.ndarray, width: int, seen: np.ndarray, table: np.ndarray) -> None:
    """A ray takes the same steps from any cell, so each step is taken from all cells at once. `seen` is for one ray."""
    margin = int(eye.radius)
    row = width + 2 * margin
    first, count = margin * row + margin, len(seen) - 2 * margin
    for ray in range(eye.n_rays):
        end_x, end_y = int(eye.rim[ray, 0]), int(eye.rim[ray, 1])
        steps, last_x, last_y = max(abs(end_x), abs(end_y)), 0, 0
        for cell in range(count):
            seen[cell] = EMPTY_PIXEL
        for step in range(1, steps + 1):
            dx, dy = _part(end_x, step, steps), _part(end_y, step, steps)
            pixel, ahead = (
                np.uint16(eye.spots[_spot(dx, dy)].pixel | Kind.OBSTACLE.value),
                framed[first + dy * row + dx :],
            )
            one_side, other_side = framed[first + last_y * row + dx :], framed[first + dy * row + last_x :]
            for cell in range(count):
                seen[cell] = min(seen[cell], np.uint16(pixel | ahead[cell] & (one_side[cell] | other_side[cell])))
            last_x, last_y = dx, dy
        for y in range(len(seen) // row):
            for x in range(width):
                table[y * width + x, ray] = seen[y * row + x]


@inline
def _trace_walls(eye: Record, cells: np.ndarray, x: int, y: int, pixels: np.ndarray) -> None:
    height, width = cells.shape
    clear = min(cells[y, x].clearance, x + 1, y + 1, width - x, height - y)
    for ray in range(eye.n_rays):
        pixels[ray] = EMPTY_PIXEL
        end_x, end_y = int(eye.rim[ray, 0]), int(eye.rim[ray, 1])
        steps = max(abs(end_x), abs(end_y))
        for step in range(max(clear, 1), steps + 1):
            last_x, last_y = _part(end_x, step - 1, steps), _part(end_y, step - 1, steps)
            dx, dy = _part(end_x, step, steps), _part(end_y, step, steps)
            if bars_step(cells, x + last_x, y + last_y, x + dx, y + dy):
                pixels[ray] = eye.spots[_spot(dx, dy)].pixel | Kind.OBSTACLE.value
                break


@inline
def _part(end: int, step: int, steps: int) -> int:
    """`step`/`steps` of `end`, halves rounded away from zero so that all eight octants are alike."""
    size = int(abs(end) * step / steps + 0.5)
    return size if end >= 0 else -size


@kernel
def see_octagon(view: View, exactly: bool) -> None:
    """Fill in the eye's coarse pixels, and from those, if it is to see `exactly`, its kinds and distances.

    It needs a table of the walls, and is slow in a crowd. Most games need no more, and so have less to compile.
    """
    eye = view.eye
    viewer = view.bodies[eye.body]
    if not eye.pixels_done:
        x, y = int(viewer.x), int(viewer.y)
        _look_up_walls(view, viewer, x, y)
        if not view.status.n_listed:
            list_all_that_moves(view)
        _paint_listed(view, 0, view.status.n_listed, x, y, viewer.team)
    _finish(view, viewer, exactly)


@kernel
def see_octagon_at_scale(view: View, exactly: bool) -> None:
    """The same, on a map that may be too large for a table, and among any number of things."""
    eye = view.eye
    viewer = view.bodies[eye.body]
    if not eye.pixels_done:
        x, y, reach = int(viewer.x), int(viewer.y), int(eye.radius)
        if eye.table_width:
            _look_up_walls(view, viewer, x, y)
        else:
            _trace_walls(eye, view.cells, x, y, eye.pixels[:])
        if not view.status.n_listed:
            list_all_that_moves(view)
            if is_crowd(view.status.n_listed):
                sort_into_blocks(view)
        if is_crowd(view.status.n_listed):
            grid, (north, south) = grid_of(view), bands_near(view, y, reach)
            for band in range(north, south):
                start, stop = listed_near(view, grid, band, x, reach)
                _paint_listed(view, start, stop, x, y, viewer.team)
        else:
            _paint_listed(view, 0, view.status.n_listed, x, y, viewer.team)
    _finish(view, viewer, exactly)


@inline
def _finish(view: View, viewer: Record, exactly: bool) -> None:
    eye = view.eye
    if not eye.pixels_done and (eye.masked or viewer.blind):
        mask_pixels(eye, viewer, view.status)
    eye.pixels_done = True
    if exactly:
        eye.retina_done = True
        for at in range(0, eye.n_rays, LANES):
            pixels = load(eye.pixels, at)
            lengths = square_root(convert(pixels >> SQUARE_SHIFT, np.float32))
            store(eye.kinds, at, convert(pixels & KIND_MASK, np.int64))
            store(eye.distances, at, convert(where(pixels == EMPTY_PIXEL, 2 * eye.radius, lengths), np.float64))


@inline
def _look_up_walls(view: View, viewer: Record, x: int, y: int) -> None:
    eye, width = view.eye, view.cells.shape[1]
    here = eye.table_start + (y * width + x) * eye.table_width
    ahead = eye.table_start + (int(viewer.y + 2 * viewer.vy) * width + int(viewer.x + 2 * viewer.vx)) * eye.table_width
    for at in range(0, eye.n_rays, LANES):
        store(eye.pixels, at, load(view.wall_table, here + at))
        prefetch(view.wall_table, ahead + at)  # for its next look


@inline
def _paint_listed(view: View, start: int, stop: int, x: int, y: int, team: int) -> None:
    for first in range(start, stop, HANDFUL):
        _paint(view.eye, _find_spots(view, first, x, y, team))


@inline
def _find_spots(view: View, first: int, x: int, y: int, team: int) -> int:
    """Note where a handful of things stand in the octagon round a cell. Return a bit for each that is in it."""
    eye, listed = view.eye, view.listed
    dx, dy = load(listed[0], first, HANDFUL) - x, load(listed[1], first, HANDFUL) - y
    kinds, teams = load(listed[2], first, HANDFUL), load(listed[3], first, HANDFUL)
    store(eye.found[0], 0, convert(_spot(dx, dy), np.uint16))
    store(eye.found[1], 0, convert(where(teams == team, kinds + BEFRIEND, kinds), np.uint16))
    dx, dy = maximum(dx, 0 - dx), maximum(dy, 0 - dy)
    rings = maximum(maximum(dx, dy), dx + dy - eye.half_side)
    return bits((rings > 0) & (rings <= int(eye.radius)))


@inline
def _spot(dx: Any, dy: Any) -> Any:
    """The place in the eye's `spots` of a cell so far from the viewer's."""
    return (dy + MAX_RADIUS) * (2 * MAX_RADIUS + 1) + dx + MAX_RADIUS


@inline
def _paint(eye: Record, in_reach: int) -> None:
    """Show each thing that was found in reach on the rays through its cell."""
    for at in range(0, eye.n_rays, BRUSH):
        pixels, waiting = load(eye.pixels, at, BRUSH), in_reach
        while waiting:
            nth, waiting = lowest_bit(waiting), waiting & waiting - 1
            spot, kind = eye.spots[eye.found[0, nth]], eye.found[1, nth]
            pixels = minimum(pixels, load(eye.stencils, spot.stencil + at, BRUSH) | (spot.pixel | kind))
        store(eye.pixels, at, pixels)
