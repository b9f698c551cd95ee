"""How near the walls are, along sixteen neighbouring lines of sight at once.

Nearness is one over the depth. For a grid line it is the ray's speed across the line times one over the line's
distance, so a whole fan of rays costs one division. It is negative for a ray that heads away from the line.
"""

import numpy as np

from gridvision.jit.kernels import inline
from gridvision.jit.records import Record
from gridvision.jit.simd import LANES, Vector, bits, highest_bit, load, lowest_bit, maximum, minimum, splat, where
from gridvision.physics.terrain import NEVER

EVERY_RAY = 2**LANES - 1
SLACK = 1e-6  # by which the fan is widened, so that rounding hides no cell


@inline
def find_box(eye: Record, cells: np.ndarray, viewer: Record) -> None:
    """Begin a look. Nothing is seen beyond the viewer's open rectangle if that is shut, or else beyond the map."""
    box, (height, width) = cells[int(viewer.y), int(viewer.x)], cells.shape
    eye.box[0], eye.box[1] = _per(box.left * box.shut, viewer.x), _per(box.right if box.shut else width, viewer.x)
    eye.box[2], eye.box[3] = _per(box.top * box.shut, viewer.y), _per(box.bottom if box.shut else height, viewer.y)
    eye.shut = box.shut


@inline
def find_walls(eye: Record, cells: np.ndarray, viewer: Record, slopes: np.ndarray) -> tuple[Vector, int]:
    """Return each ray's nearness, and a bit for each whose wall runs across the map.

    A ray goes `slopes[ray]` to the viewer's right for each unit ahead. The fan is at most 10 degrees wide.
    """
    dx = viewer.ahead_x - viewer.ahead_y * load(slopes, 0)
    dy = viewer.ahead_y + viewer.ahead_x * load(slopes, 0)
    beside, before = maximum(dx * eye.box[0], dx * eye.box[1]), maximum(dy * eye.box[2], dy * eye.box[3])
    nearness, across = maximum(beside, before), bits(before >= beside)
    if eye.shut:
        return nearness, across
    middle = slopes[LANES // 2]
    if abs(viewer.ahead_y + viewer.ahead_x * middle) > abs(viewer.ahead_x - viewer.ahead_y * middle):
        ahead, aside = (viewer.ahead_y, viewer.ahead_x), (viewer.ahead_x, -viewer.ahead_y)
        return _sweep(cells, True, (viewer.y, viewer.x), ahead, aside, slopes, nearness, across)
    ahead, aside = (viewer.ahead_x, viewer.ahead_y), (-viewer.ahead_y, viewer.ahead_x)
    return _sweep(cells, False, (viewer.x, viewer.y), ahead, aside, slopes, nearness, across)


@inline
def _per(line: int, position: float) -> float:
    """One over the distance to a grid line. A viewer who stands on the line is just past it."""
    return 1 / (line - position) if line != position else -NEVER


Pair = tuple[float, float]


@inline
def _sweep(
    cells: np.ndarray,
    by_rows: bool,
    origin: Pair,
    ahead: Pair,
    aside: Pair,
    slopes: np.ndarray,
    nearness: Vector,
    across: int,
) -> tuple[Vector, int]:
    """Move away from the eye, a rank of cells at a time, until every ray has met a wall.

    A rank is a row or a column of the map, whichever lies more squarely to the fan. Pairs are (u, v): u counts
    the ranks, and v the cells within one. Only the cells between the outermost unstopped rays are looked at.
    """
    du, dv = ahead[0] + aside[0] * load(slopes, 0), ahead[1] + aside[1] * load(slopes, 0)
    step = 1 if ahead[0] + aside[0] * slopes[0] > 0 else -1
    u, unstopped = int(origin[0]), EVERY_RAY
    while unstopped:
        u, v, last = _next_wall(cells, by_rows, origin, _drifts(ahead, aside, slopes, unstopped), u, step)
        if v > last:
            break
        front = u + (step < 0)
        enter = du * (step * NEVER if u == int(origin[0]) else _per(front, origin[0]))
        leave = du * _per(front + step, origin[0])
        while v <= last:
            end = v + 1
            while end <= last and _open_cells(cells, by_rows, u, end) == 0:
                end += 1
            met, face_on = _meet_wall(enter, leave, dv, origin[1], v, end)
            nearer = bits(met > nearness)
            nearness = maximum(met, nearness)
            across = across & ~nearer | nearer & (face_on if by_rows else ~face_on)
            v = end + _open_cells(cells, by_rows, u, end) if end <= last else end
        u, unstopped = u + step, bits(nearness < leave)
    return nearness, across


@inline
def _next_wall(cells: np.ndarray, by_rows: bool, origin: Pair, drifts: Pair, u: int, step: int) -> tuple[int, int, int]:
    """The first rank from `u` on with a wall in the fan, that wall, and the fan's last cell; or v past the last."""
    n_ranks, n_cells = cells.shape if by_rows else cells.shape[::-1]
    low, high = drifts
    far = step * (u + (step > 0) - origin[0])  # to the back of the rank
    start, stop = origin[1] - SLACK + low * (far - (low > 0)), origin[1] + SLACK + high * (far - (high < 0))
    while 0 <= u < n_ranks:
        first, last = max(int(start), 0), min(int(stop), n_cells - 1)
        if first > last:
            break
        v = first + _open_cells(cells, by_rows, u, first)
        if v <= last:
            return u, v, last
        u, start, stop = u + step, start + low, stop + high
        spare = _clearance(cells, by_rows, u - step, first) - (last - first)
        if spare > 6:  # open ground is crossed in a stride: the fan drifts less than 4 cells in 3 ranks
            ranks = (spare - 2) * 3 // 4 - 1
            u, start, stop = u + step * ranks, start + low * ranks, stop + high * ranks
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
    return int(cells[u, v].open_right if by_rows else cells[v, u].open_down)


@inline
def _clearance(cells: np.ndarray, by_rows: bool, u: int, v: int) -> int:
    return int(cells[u, v].clearance if by_rows else cells[v, u].clearance)


@inline
def _meet_wall(enter: Vector, leave: Vector, dv: Vector, position: float, start: int, end: int) -> tuple[Vector, int]:
    """Where rays meet a stretch of wall in a rank, or 0; and a bit for each that meets its front, not an end."""
    one, other = dv * _per(start, position), dv * _per(end, position)
    if start <= position < end:
        return where(enter >= maximum(one, other), enter, splat(0.0)), EVERY_RAY
    side = maximum(one, other)
    met = minimum(enter, side)
    return where(met >= maximum(leave, minimum(one, other)), met, splat(0.0)), bits(enter <= side)
