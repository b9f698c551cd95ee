"""Vardy's retina (section 1.1): a ray to each cell on the rim of a rasterised octagon.

What a ray shows is one coarse pixel, and the lowest pixel wins: the nearest thing, and of two in one cell the
lower kind. Walls never move, so their pixels are looked up in a table, and the moving things are painted over
them. Distances run from the middle of one cell to the middle of another.
"""

import math
from typing import Any

import numpy as np

from gridvision.kernels import Record, inline, kernel
from gridvision.lanes import LANES, bits, convert, greater, load, lowest_bit, spread, store, whole_lanes
from gridvision.maths import angle_of
from gridvision.scene import Kind
from gridvision.sight.eye import CELLS_SHIFT, HANDFUL, KIND_MASK, MAX_RADIUS, RANK_SHIFT, View
from gridvision.terrain import bars_step, is_wall

MAX_TABLE_BYTES = 128 * 2**20  # on a map that would need more, walls are traced at each look
UNSEEN = 2**16 - 1 - KIND_MASK  # a pixel that never wins, for the few cells that fall between rays
OTHER_SIDE = Kind.FOE ^ Kind.FRIEND  # turns a kind as one side sees it into the same thing as the other does


def rim(radius: int) -> list[tuple[int, int]]:
    """Return the rim's cells, clockwise from straight down the map."""
    half_side = _half_side(radius)
    span = range(-radius, radius + 1)
    cells = [(x, y) for x in span for y in span if max(abs(x), abs(y), abs(x) + abs(y) - half_side) == radius]
    return sorted(cells, key=lambda cell: angle_of(cell[1], -cell[0]) % 360)


def _half_side(radius: int) -> int:
    return round(radius * (math.sqrt(2) - 1))


def fit_octagon(eye: Record) -> None:
    """Give an eye the tables of the octagon of its radius."""
    radius = int(eye.radius)
    cells = rim(radius)
    eye.octagon, eye.half_side = True, _half_side(radius)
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


def tabulate_walls(eye: Record, cells: np.ndarray) -> np.ndarray:
    """Return the pixels seen from each cell when nothing else is about, or no rows if that is not needed."""
    width = whole_lanes(int(eye.n_rays))
    wanted = eye.octagon and 2 * cells.size * width <= MAX_TABLE_BYTES
    table = np.zeros((cells.size if wanted else 0, width), np.uint16)
    if wanted:
        _fill_table(eye, cells, table)
    return table


@kernel
def _fill_table(eye: Record, cells: np.ndarray, table: np.ndarray) -> None:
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


@inline
def see_octagon(view: View) -> None:
    """Fill in the eye's coarse pixels."""
    eye = view.eye
    viewer = view.bodies[eye.body]
    if viewer.blind:
        for ray in range(eye.n_rays):
            eye.pixels[ray] = eye.empty
        return
    x, y = int(viewer.x), int(viewer.y)
    if len(view.wall_table):
        walls = view.wall_table[y * view.cells.shape[1] + x]
        for at in range(0, eye.n_rays, LANES):
            store(eye.pixels, at, load(walls, at))
    else:
        _trace_walls(eye, view.cells, x, y, eye.pixels)
    if not eye.n_things:
        _list_things(view)
    kinds, turned = view.things[2], OTHER_SIDE * viewer.side
    for first in range(0, eye.n_things, HANDFUL):
        in_reach = _find_spots(view, first, x, y)
        while in_reach:
            nth, in_reach = np.uint64(lowest_bit(in_reach)), in_reach & in_reach - 1
            _paint(eye, eye.spots[eye.found[nth]], kinds[np.uint64(first) + nth] ^ turned)


@inline
def _find_spots(view: View, first: int, x: int, y: int) -> int:
    """Note where a handful of things stand in the octagon round a cell. Return a bit for each that is in it."""
    eye, in_reach = view.eye, 0
    for at in range(0, min(HANDFUL, eye.n_things - first), LANES):
        dx, dy = load(view.things[0], first + at) - x, load(view.things[1], first + at) - y
        store(eye.found, at, convert(_spot(dx, dy), np.uint16))
        dx, dy = greater(dx, 0 - dx), greater(dy, 0 - dy)
        rings = greater(greater(dx, dy), dx + dy - eye.half_side)
        in_reach |= bits((rings > 0) & (rings <= int(eye.radius))) << at
    return in_reach


@inline
def _spot(dx: Any, dy: Any) -> Any:
    """The place in the eye's `spots` of a cell so far from the viewer's."""
    return (dy + MAX_RADIUS) * (2 * MAX_RADIUS + 1) + dx + MAX_RADIUS


@inline
def _list_things(view: View) -> None:
    """Note the cell of all that moves, and its kind as side 0 sees it. Every eye uses the list for this tick.

    Side 1 is its foe, and each kind of foe is 2 below the same kind of friend.
    """
    xs, ys, kinds = view.things[0], view.things[1], view.things[2]
    count = np.uint64(0)
    for index in range(len(view.bodies)):
        body = view.bodies[index]
        xs[count], ys[count], kinds[count] = int(body.x), int(body.y), Kind.FRIEND.value - 2 * body.side
        count += np.uint64(body.health > 0)
    for index in range(view.status.n_missiles):
        missile = view.missiles[index]
        xs[count], ys[count], kinds[count] = (
            int(missile.x),
            int(missile.y),
            Kind.FRIEND_MISSILE.value - 2 * missile.side,
        )
        count += np.uint64(1)
    view.eye.n_things = count
    store(xs, count, spread(np.int16(-2 * MAX_RADIUS)))  # the spare lanes are out of everybody's reach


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
