"""Vardy's retina (section 1.1): a ray to each cell on the rim of a rasterised octagon.

What a ray shows is one coarse pixel, and the lowest pixel wins: the nearest thing, and of two in one cell the
lower kind. Walls never move, so their pixels are looked up in a table, and the moving things are painted over
them. Distances run from the middle of one cell to the middle of another.
"""

import math
from typing import Any

import numpy as np

from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record
from gridvision.jit.simd import LANES, bits, convert, load, lowest_bit, maximum, prefetch, store
from gridvision.physics.state import Kind
from gridvision.physics.terrain import bars_step, is_wall
from gridvision.sight.eye import CELLS_SHIFT, HANDFUL, KIND_MASK, RANK_SHIFT, View
from gridvision.sight.listing import list_all_that_moves, listed_near
from gridvision.sight.masking import mask_pixels
from gridvision.sight.spec import MAX_RADIUS, half_side, rim

UNSEEN = 2**16 - 1 - KIND_MASK  # a pixel that never wins, for the few cells that fall between rays
BEFRIEND = Kind.FRIEND - Kind.FOE  # added to the kind of a foe or its missile, this gives a friend's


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
    eye.spots["pixel"] = UNSEEN
    for (x, y), rays in through.items():
        first = next(ray for ray in rays if (ray - 1) % len(cells) not in rays)
        first_rays = [(first + min(nth, len(rays) - 1)) % len(cells) for nth in range(3)]
        eye.spots[_spot(x, y)] = pixels[x * x + y * y], len(rays), first_rays


def _pixels_of(squares: set[int]) -> dict[int, int]:
    """Give each squared distance a pixel with no kind, in the same order."""
    pixels, last = {}, 0
    for square in sorted(squares):
        pixels[square] = last = max(math.ceil(math.sqrt(square)) << CELLS_SHIFT, last + (1 << RANK_SHIFT))
    return pixels


@kernel
def fill_table(eye: Record, cells: np.ndarray, table: np.ndarray) -> None:
    """Give each open cell's row the pixels that are seen from there when nothing else is about."""
    height, width = cells.shape
    for y in range(height):
        for x in range(width):
            if not is_wall(cells, x, y):
                _trace_walls(eye, cells, x, y, table[y * width + x])


@kernel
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
        for ray in range(eye.n_rays):
            eye.kinds[ray], eye.distances[ray] = eye.pixels[ray] & KIND_MASK, eye.lengths[eye.pixels[ray] >> RANK_SHIFT]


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
        walls = eye.table_start + (y * view.cells.shape[1] + x) * eye.table_width
        onward = (int(viewer.y + 2 * viewer.vy) - y) * view.cells.shape[1] + int(viewer.x + 2 * viewer.vx) - x
        for at in range(0, eye.n_rays, LANES):
            store(eye.pixels, at, load(view.wall_table, walls + at))
            prefetch(view.wall_table, walls + onward * eye.table_width + at)  # for its next look
    else:
        _trace_walls(eye, view.cells, x, y, eye.pixels[:])
    if not view.status.n_listed:
        list_all_that_moves(view)
    kinds, teams, team = view.listed[2], view.listed[3], viewer.team
    start, stop = listed_near(view, y, int(eye.radius))
    for first in range(start, stop, HANDFUL):
        in_reach = _find_spots(view, first, stop, x, y)
        while in_reach:
            nth, in_reach = lowest_bit(in_reach), in_reach & in_reach - 1
            met = first + nth
            _paint(eye, eye.spots[eye.found[nth]], kinds[met] + BEFRIEND * (teams[met] == team))
    if eye.masked:
        mask_pixels(eye, viewer, view.status)


@inline
def _find_spots(view: View, first: int, stop: int, x: int, y: int) -> int:
    """Note where a handful of things stand in the octagon round a cell. Return a bit for each that is in it."""
    eye, in_reach = view.eye, 0
    for at in range(0, min(HANDFUL, stop - first), LANES):
        dx, dy = load(view.listed[0], first + at) - x, load(view.listed[1], first + at) - y
        store(eye.found, at, convert(_spot(dx, dy), np.uint16))
        dx, dy = maximum(dx, 0 - dx), maximum(dy, 0 - dy)
        rings = maximum(maximum(dx, dy), dx + dy - eye.half_side)
        in_reach |= bits((rings > 0) & (rings <= int(eye.radius))) << at
    return in_reach


@inline
def _spot(dx: Any, dy: Any) -> Any:
    """The place in the eye's `spots` of a cell so far from the viewer's."""
    return (dy + MAX_RADIUS) * (2 * MAX_RADIUS + 1) + dx + MAX_RADIUS


@inline
def _paint(eye: Record, spot: Record, kind: int) -> None:
    """Show a thing on the rays through its cell. Few cover more than three, so those are done without asking."""
    pixel = np.uint16(spot.pixel | kind)
    one, two, ray = spot.rays[0], spot.rays[1], spot.rays[2]
    shown = min(eye.pixels[one], pixel), min(eye.pixels[two], pixel), min(eye.pixels[ray], pixel)
    eye.pixels[one], eye.pixels[two], eye.pixels[ray] = shown
    for _ in range(3, spot.n_rays):
        ray = np.uint8(ray + 1 if ray + 1 < eye.n_rays else 0)
        eye.pixels[ray] = min(eye.pixels[ray], pixel)
