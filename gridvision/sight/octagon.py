"""Vardy's retina (section 1.1): a ray to each cell on the rim of a rasterised octagon.

What a ray shows is one coarse pixel, and the lowest pixel wins: the nearest thing, and of two in one cell the
lower kind. Walls never move, so their pixels are looked up in a table, and the moving things are painted over
them. Distances run from the middle of one cell to the middle of another.
"""

import math
from typing import Any

import numpy as np

from gridvision.jit.intrinsics import nonnegative
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record
from gridvision.jit.simd import LANES, bits, convert, load, lowest_bit, maximum, minimum, prefetch, store, where
from gridvision.physics.state import Kind
from gridvision.physics.terrain import bars_step
from gridvision.sight.eye import BRUSH, CELLS_SHIFT, HANDFUL, KIND_MASK, RANK_SHIFT, View
from gridvision.sight.masking import mask_pixels
from gridvision.sight.spatial_index import bands_near, list_all_that_moves, listed_near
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
    pixels = _pixels_of({x * x + y * y for x, y in through} | {4 * radius * radius})
    for square, pixel in pixels.items():
        eye.lengths[pixel >> RANK_SHIFT] = math.sqrt(square)
    eye.empty = pixels[4 * radius * radius]
    # A cell's rays are an arc. There is a stencil for each width of arc, and a cell slides it round into place.
    count, widths = len(cells), sorted({0, *map(len, through.values())})
    arcs = np.arange(2 * count + BRUSH) % count < np.c_[widths]
    eye.stencils[: arcs.size] = np.where(arcs, 0, 2**16 - 1).ravel()
    for (x, y), rays in through.items():
        (first,) = (ray for ray in rays if (ray - 1) % count not in rays)
        eye.spots[_spot(x, y)] = pixels[x * x + y * y], widths.index(len(rays)) * arcs.shape[1] + count - first


def _pixels_of(squares: set[int]) -> dict[int, int]:
    """Give each squared distance a pixel with no kind, in the same order."""
    pixels, last = {}, 0
    for square in sorted(squares):
        pixels[square] = last = max(math.ceil(math.sqrt(square)) << CELLS_SHIFT, last + (1 << RANK_SHIFT))
    return pixels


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
            seen[cell] = eye.empty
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
        pixels[ray] = eye.empty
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
    """Fill in the eye's coarse pixels, and from those, if it is to see `exactly`, its kinds and distances."""
    eye = view.eye
    if not eye.pixels_done:
        eye.pixels_done = True
        _paint_all(view)
    if exactly:
        eye.retina_done = True
        for at in range(0, eye.n_rays, LANES):
            store(eye.kinds, at, convert(load(eye.pixels, at) & KIND_MASK, np.int64))
            for ray in range(at, at + LANES):
                eye.distances[nonnegative(ray)] = eye.lengths[eye.pixels[nonnegative(ray)] >> RANK_SHIFT]


@inline
def _paint_all(view: View) -> None:
    eye = view.eye
    viewer = view.bodies[eye.body]
    if viewer.blind:
        for ray in range(eye.n_rays):
            eye.pixels[ray] = eye.empty
        return
    x, y = int(viewer.x), int(viewer.y)
    if eye.table_width:
        _look_up_walls(view, viewer, x, y)
    else:
        _trace_walls(eye, view.cells, x, y, eye.pixels[:])
    if not view.status.n_listed:
        list_all_that_moves(view)
    north, south = bands_near(view, y, int(eye.radius))
    for band in range(north, south):
        start, stop = listed_near(view, band, x, int(eye.radius))
        while start < stop:
            in_reach = _find_spots(view, start, min(HANDFUL, stop - start), x, y, viewer.team)
            _paint(eye, in_reach)
            start += HANDFUL
    if eye.masked:
        mask_pixels(eye, viewer, view.status)


@inline
def _look_up_walls(view: View, viewer: Record, x: int, y: int) -> None:
    eye, width = view.eye, view.cells.shape[1]
    here = eye.table_start + (y * width + x) * eye.table_width
    ahead = eye.table_start + (int(viewer.y + 2 * viewer.vy) * width + int(viewer.x + 2 * viewer.vx)) * eye.table_width
    for at in range(0, eye.n_rays, LANES):
        store(eye.pixels, at, load(view.wall_table, here + at))
        prefetch(view.wall_table, ahead + at)  # for its next look


@inline
def _find_spots(view: View, first: int, count: int, x: int, y: int, team: int) -> int:
    """Note where a handful of things stand in the octagon round a cell. Return a bit for each that is in it."""
    eye, listed, in_reach = view.eye, view.listed, 0
    half, radius = eye.half_side, int(eye.radius)
    for at in range(0, count, LANES):
        dx, dy = load(listed[0], first + at) - x, load(listed[1], first + at) - y
        kinds, teams = load(listed[2], first + at), load(listed[3], first + at)
        store(eye.found[0], at, convert(_spot(dx, dy), np.uint16))
        store(eye.found[1], at, convert(where(teams == team, kinds + BEFRIEND, kinds), np.uint16))
        dx, dy = maximum(dx, 0 - dx), maximum(dy, 0 - dy)
        rings = maximum(maximum(dx, dy), dx + dy - half)
        in_reach |= bits((rings > 0) & (rings <= radius)) << at
    return in_reach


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
