"""Vardy's retina (section 1.1): a ray to each cell on the rim of a rasterised octagon.

Walls never move, so their distances are looked up in a table, and the few moving things are painted
over them. Distances run from the middle of one cell to the middle of another.
"""

import math

import numpy as np

from gridvision.kernels import Record, inline, kernel
from gridvision.maths import angle_of
from gridvision.scene import Kind
from gridvision.sight.eye import MAX_RADIUS, View
from gridvision.terrain import bars_step, is_wall

MAX_TABLE_BYTES = 128 * 2**20  # on a map that would need more, walls are traced at each look


def rim(radius: int) -> list[tuple[int, int]]:
    """Return the rim's cells, clockwise from straight down the map."""
    half_side = round(radius * (math.sqrt(2) - 1))
    span = range(-radius, radius + 1)
    cells = [(x, y) for x in span for y in span if max(abs(x), abs(y), abs(x) + abs(y) - half_side) == radius]
    return sorted(cells, key=lambda cell: angle_of(cell[1], -cell[0]) % 360)


def fit_octagon(eye: Record) -> None:
    """Give an eye the tables of the octagon of its radius."""
    cells = rim(int(eye.radius))
    eye.octagon = True
    eye.rim[: len(cells)] = cells
    through: dict[tuple[int, int], set[int]] = {}
    for ray, (x, y) in enumerate(cells):
        steps = max(abs(x), abs(y))
        for step in range(1, steps + 1):
            through.setdefault((_part(x, step, steps), _part(y, step, steps)), set()).add(ray)
    for (x, y), rays in through.items():
        first = next(ray for ray in rays if (ray - 1) % len(cells) not in rays)
        eye.cover[MAX_RADIUS + y, MAX_RADIUS + x] = first, len(rays)


def tabulate_walls(eye: Record, cells: np.ndarray) -> np.ndarray:
    """Return the distance to a wall along each ray from each cell, or no rows if that is not needed."""
    wanted = eye.octagon and 4 * cells.size * eye.n_rays <= MAX_TABLE_BYTES
    table = np.zeros((cells.size if wanted else 0, eye.n_rays), np.float32)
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
def _trace_walls(eye: Record, cells: np.ndarray, x: int, y: int, distances: np.ndarray) -> None:
    box, reach = cells[y, x], int(eye.radius)
    in_the_open = box.left + reach <= x < box.right - reach and box.top + reach <= y < box.bottom - reach
    for ray in range(eye.n_rays):
        distances[ray] = 2 * eye.radius
        if in_the_open:
            continue
        end_x, end_y = int(eye.rim[ray, 0]), int(eye.rim[ray, 1])
        steps = max(abs(end_x), abs(end_y))
        last_x = last_y = 0
        for step in range(1, steps + 1):
            dx, dy = _part(end_x, step, steps), _part(end_y, step, steps)
            if bars_step(cells, x + last_x, y + last_y, x + dx, y + dy):
                distances[ray] = _distance(dx, dy)
                break
            last_x, last_y = dx, dy


@inline
def _part(end: int, step: int, steps: int) -> int:
    """`step`/`steps` of `end`, halves rounded away from zero so that all eight octants are alike."""
    size = int(abs(end) * step / steps + 0.5)
    return size if end >= 0 else -size


@inline
def _distance(dx: int, dy: int) -> float:
    """Rounded as the table is, so that a thing behind a corner ties with it, and stays hidden."""
    return np.float64(np.float32(math.sqrt(dx * dx + dy * dy)))


@inline
def see_octagon(view: View) -> None:
    eye = view.eye
    viewer = view.bodies[eye.body]
    x, y = int(viewer.x), int(viewer.y)
    if len(view.wall_table):
        _copy_walls(eye, view.wall_table[y * view.cells.shape[1] + x])
    else:
        _trace_walls(eye, view.cells, x, y, eye.traced)
        _copy_walls(eye, eye.traced)
    for index in range(len(view.bodies)):
        body = view.bodies[index]
        if body.health > 0 and index != eye.body:
            kind = Kind.FRIEND if body.side == viewer.side else Kind.FOE
            _paint(eye, int(body.x) - x, int(body.y) - y, kind.value)
    for index in range(view.status.n_missiles):
        missile = view.missiles[index]
        kind = Kind.FRIEND_MISSILE if missile.side == viewer.side else Kind.FOE_MISSILE
        _paint(eye, int(missile.x) - x, int(missile.y) - y, kind.value)


@inline
def _copy_walls(eye: Record, walls: np.ndarray) -> None:
    nothing = np.float32(2 * eye.radius)
    for ray in range(eye.n_rays):
        eye.distances[ray] = walls[ray]
        eye.kinds[ray] = Kind.OBSTACLE.value if walls[ray] < nothing else Kind.EMPTY.value


@inline
def _paint(eye: Record, dx: int, dy: int, kind: int) -> None:
    """Show a thing on the rays through its cell. Of two things in one cell, the lower kind is seen."""
    if max(abs(dx), abs(dy)) > int(eye.radius):
        return
    ray, count = (int(eye.cover[MAX_RADIUS + dy, MAX_RADIUS + dx, 0]), eye.cover[MAX_RADIUS + dy, MAX_RADIUS + dx, 1])
    distance = _distance(dx, dy)
    for _ in range(count):
        if distance < eye.distances[ray] or (distance == eye.distances[ray] and kind < eye.kinds[ray]):
            eye.distances[ray], eye.kinds[ray] = distance, kind
        ray = ray + 1 if ray + 1 < eye.n_rays else 0
