"""How near the walls are, along sixteen neighbouring lines of sight at once.

Nearness is one over the depth. For a grid line it is the ray's speed across the line times one over the line's
distance, so a whole fan of rays costs one division. It is negative for a ray that heads away from the line.
"""

import numpy as np

from gridvision.jit.kernels import inline
from gridvision.jit.records import Record
from gridvision.jit.simd import (
    LANES,
    Vector,
    bits,
    highest_bit,
    load,
    lowest_bit,
    maximum,
    minimum,
    splat,
    store,
    where,
)
from gridvision.physics.state import to_body
from gridvision.physics.terrain import NEVER, cell_at

EVERY_RAY = 2**LANES - 1
SLACK = 1e-6  # by which the fan is widened, so that rounding hides no cell

Pair = tuple[float, float]
Hits = tuple[Vector, Vector]


def fit_map(eye: Record, walls: np.ndarray) -> None:
    """Tell an eye the extent of a map's open cells, and its pillars: the wall cells within that."""
    columns, rows = (np.flatnonzero(~walls.all(axis=axis)) for axis in (0, 1))
    eye.extent = (left, right), (top, bottom) = (columns[0], columns[-1] + 1), (rows[0], rows[-1] + 1)
    inside = walls[top:bottom, left:right]
    eye.n_pillars = count = np.count_nonzero(inside)
    if count <= LANES:
        y, x = np.nonzero(inside)
        eye.pillar_x[:count], eye.pillar_y[:count] = left + x + 0.5, top + y + 0.5


@inline
def find_box(eye: Record, cells: np.ndarray, viewer: Record) -> None:
    """Begin a look. Nothing is seen beyond the viewer's open rectangle if that is shut, or else beyond the extent."""
    box, extent = cell_at(cells, viewer.x, viewer.y), eye.extent
    left, right = (int(box.left), int(box.right)) if box.shut else (extent[0, 0], extent[0, 1])
    top, bottom = (int(box.top), int(box.bottom)) if box.shut else (extent[1, 0], extent[1, 1])
    eye.box[0], eye.box[1] = _per(left, viewer.x), _per(right, viewer.x)
    eye.box[2], eye.box[3] = _per(top, viewer.y), _per(bottom, viewer.y)
    eye.shut = box.shut
    if not eye.shut and eye.n_pillars <= LANES:
        _find_pillars(eye, viewer)


@inline
def find_walls(eye: Record, cells: np.ndarray, viewer: Record, slopes: np.ndarray) -> Hits:
    """Return each ray's nearness, and whether its wall runs across the map.

    A ray goes `slopes[ray]` to the viewer's right for each unit ahead. The fan is at most 10 degrees wide.
    A few pillars are tried one by one; among more, the fan is swept through the map.
    """
    dx = viewer.ahead_x - viewer.ahead_y * load(slopes, 0)
    dy = viewer.ahead_y + viewer.ahead_x * load(slopes, 0)
    beside, before = maximum(dx * eye.box[0], dx * eye.box[1]), maximum(dy * eye.box[2], dy * eye.box[3])
    nearness, across = maximum(beside, before), before >= beside
    if eye.shut:
        return nearness, across
    if eye.n_pillars <= LANES:
        in_fan = (load(eye.pillar_right, 0) >= slopes[0]) & (load(eye.pillar_left, 0) <= slopes[LANES - 1])
        pillars = eye.pillars_ahead & bits(in_fan)
        while pillars:
            pillar, pillars = lowest_bit(pillars), pillars & pillars - 1
            met, face_on = _meet_pillar(viewer, dx, dy, int(eye.pillar_x[pillar]), int(eye.pillar_y[pillar]))
            nearness, across = _nearer(nearness, across, met, face_on)
        return nearness, across
    middle = slopes[LANES // 2]
    if abs(viewer.ahead_y + viewer.ahead_x * middle) > abs(viewer.ahead_x - viewer.ahead_y * middle):
        fan = (viewer.y, viewer.x), (viewer.ahead_y, viewer.ahead_x), (viewer.ahead_x, -viewer.ahead_y)
        return _sweep(cells, eye.extent, True, fan, slopes, nearness, across)
    fan = (viewer.x, viewer.y), (viewer.ahead_x, viewer.ahead_y), (-viewer.ahead_y, viewer.ahead_x)
    return _sweep(cells, eye.extent, False, fan, slopes, nearness, across)


@inline
def _per(line: int, position: float) -> float:
    """One over the distance to a grid line. A viewer who stands on the line is just past it."""
    return 1 / (line - position) if line != position else -NEVER


@inline
def _nearer(nearness: Vector, across: Vector, met: Vector, met_across: Vector) -> Hits:
    """For each ray, the nearer of two walls."""
    return maximum(met, nearness), where(met > nearness, met_across, across)


@inline
def _find_pillars(eye: Record, viewer: Record) -> None:
    """Note the slopes between which each pillar lies: those of a square round it that faces the viewer."""
    depth, aside = to_body(viewer, load(eye.pillar_x, 0) - viewer.x, load(eye.pillar_y, 0) - viewer.y)
    reach = (abs(viewer.ahead_x) + abs(viewer.ahead_y)) / 2 + SLACK
    front, back = 1 / maximum(depth - reach, 1 / NEVER), 1 / maximum(depth + reach, 1 / NEVER)
    left, right = aside - reach, aside + reach
    store(eye.pillar_left, 0, minimum(left * front, left * back))
    store(eye.pillar_right, 0, maximum(right * front, right * back))
    eye.pillars_ahead = bits(depth > -reach) & (1 << eye.n_pillars) - 1


@inline
def _meet_pillar(viewer: Record, dx: Vector, dy: Vector, column: int, row: int) -> Hits:
    one, other = dy * _per(row, viewer.y), dy * _per(row + 1, viewer.y)
    enter, leave = maximum(one, other), minimum(one, other)
    if row == int(viewer.y):
        enter, leave = splat(NEVER), enter
    return _meet_wall(enter, leave, dx, viewer.x, column, column + 1)


@inline
def _sweep(
    cells: np.ndarray,
    extent: np.ndarray,
    by_rows: bool,
    fan: tuple[Pair, Pair, Pair],
    slopes: np.ndarray,
    nearness: Vector,
    across: Vector,
) -> Hits:
    """Move away from the eye, a rank of cells at a time, until every ray has met a wall or left the extent.

    A rank is a row or a column of the map, whichever lies more squarely to the fan. Pairs are (u, v): u counts
    the ranks, and v the cells within one. Only the cells between the outermost unstopped rays are looked at.
    """
    origin, ahead, aside = fan
    step = 1 if ahead[0] + aside[0] * slopes[0] > 0 else -1
    u, unstopped = int(origin[0]), EVERY_RAY
    while unstopped:
        u, v, last = _next_wall(cells, extent, by_rows, origin, _drifts(ahead, aside, slopes, unstopped), u, step)
        if v > last:
            break
        du, dv = ahead[0] + aside[0] * load(slopes, 0), ahead[1] + aside[1] * load(slopes, 0)
        front = u + (step < 0)
        enter = du * (step * NEVER if u == int(origin[0]) else _per(front, origin[0]))
        leave = du * _per(front + step, origin[0])
        while v <= last:
            end = v + 1
            while end <= last and _open_cells(cells, by_rows, u, end) == 0:
                end += 1
            met, face_on = _meet_wall(enter, leave, dv, origin[1], v, end)
            nearness, across = _nearer(nearness, across, met, face_on == splat(by_rows))
            v = end + _open_cells(cells, by_rows, u, end) if end <= last else end
        u, unstopped = u + step, bits(nearness < leave)
    return nearness, across


@inline
def _next_wall(
    cells: np.ndarray, extent: np.ndarray, by_rows: bool, origin: Pair, drifts: Pair, u: int, step: int
) -> tuple[int, int, int]:
    """The first rank from `u` on with a wall in the fan, that wall, and the fan's last cell; or v past the last."""
    ranks, span = extent[int(by_rows)], extent[int(not by_rows)]
    low, high = drifts
    far = step * (u + (step > 0) - origin[0])  # to the back of the rank
    start, stop = origin[1] - SLACK + low * (far - (low > 0)), origin[1] + SLACK + high * (far - (high < 0))
    while ranks[0] <= u < ranks[1]:
        first, last = max(int(start), span[0]), min(int(stop), span[1] - 1)
        if first > last:
            break
        v = first + _open_cells(cells, by_rows, u, first)
        if v <= last:
            return u, v, last
        u, start, stop = u + step, start + low, stop + high
        spare = _clearance(cells, by_rows, u - step, first) - (last - first)
        if spare > 6:  # open ground is crossed in a stride: the fan drifts less than 4 cells in 3 ranks
            stride = (spare - 2) * 3 // 4 - 1
            u, start, stop = u + step * stride, start + low * stride, stop + high * stride
    return u, 1, 0


@inline
def _drifts(ahead: Pair, aside: Pair, slopes: np.ndarray, rays: int) -> Pair:
    """The least and the most that any of some rays moves along a rank, from one rank to the next."""
    left, right = slopes[lowest_bit(rays)], slopes[highest_bit(rays)]
    one = (ahead[1] + aside[1] * left) / abs(ahead[0] + aside[0] * left)
    other = (ahead[1] + aside[1] * right) / abs(ahead[0] + aside[0] * right)
    return min(one, other), max(one, other)


@inline
def _open_cells(cells: np.ndarray, by_rows: bool, u: int, v: int) -> int:
    return int(cell_at(cells, v, u).open_right if by_rows else cell_at(cells, u, v).open_down)


@inline
def _clearance(cells: np.ndarray, by_rows: bool, u: int, v: int) -> int:
    return int(cell_at(cells, v, u).clearance if by_rows else cell_at(cells, u, v).clearance)


@inline
def _meet_wall(enter: Vector, leave: Vector, dv: Vector, position: float, start: int, end: int) -> Hits:
    """Where rays meet a stretch of wall in a rank, or 0; and whether each meets its front, not an end."""
    one, other = dv * _per(start, position), dv * _per(end, position)
    if start <= position < end:
        return where(enter >= maximum(one, other), enter, splat(0.0)), splat(True)
    side = maximum(one, other)
    met = minimum(enter, side)
    return where(met >= maximum(leave, minimum(one, other)), met, splat(0.0)), enter <= side
