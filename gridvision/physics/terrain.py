"""Walls as kernels meet them: what blocks a step, and how far a ray flies.

Each open cell knows a wall-free rectangle round it, so a ray crosses open ground in one stride.
"""

import math

import numpy as np

from gridvision.jit.intrinsics import nonnegative, within
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record

_FIELDS = {  # all zero for a wall
    **dict.fromkeys(("left", "top", "right", "bottom"), "i2"),  # the rectangle's edges, as grid lines
    **dict.fromkeys(("open_right", "open_down"), "i2"),  # how many open cells there are in a line, this one included
    "clearance": "i2",  # king's moves to the nearest wall
    "shut": "?",  # whether wall runs all the way round the rectangle
    "roomy": "?",  # whether it can be entered from every side, since no two walls touch at a corner of it
}
CELL = np.dtype((np.record, [*_FIELDS.items()]))  # packed tightly, for there is one a cell
NEVER = 1e30
SKIN = 1e-9  # the gap that a body keeps from a wall, so that rounding never puts it inside


def survey(walls: np.ndarray) -> np.ndarray:
    """Return the (height, width) array of CELL for an array that is true at walls."""
    cells, framed = np.zeros(walls.shape, CELL), np.ascontiguousarray(np.pad(walls, 1, constant_values=True))
    _cover_with_rectangles(np.array(walls, order="C"), framed, cells)
    cells["roomy"] = ~(walls | (framed[:-2, 1:-1] | framed[2:, 1:-1]) & (framed[1:-1, :-2] | framed[1:-1, 2:]))
    _measure_open_ground(cells)
    return cells


@kernel
def _cover_with_rectangles(done: np.ndarray, framed: np.ndarray, cells: np.ndarray) -> None:
    height, width = done.shape
    for top in range(height):
        for left in range(width):
            if done[top, left]:
                continue
            right, bottom = left + 1, top + 1
            while right < width and not done[top, right]:
                right += 1
            while bottom < height and not _any_between(done[bottom], left, right):
                bottom += 1
            shut = True
            for y in range(top + 1, bottom + 1):  # `framed` is the walls with one more all round
                shut &= framed[y, left] & framed[y, right + 1]
            for x in range(left + 1, right + 1):
                shut &= framed[top, x] & framed[bottom + 1, x]
            for y in range(top, bottom):
                for x in range(left, right):
                    done[y, x] = True
                    cell = cells[y, x]
                    cell.left, cell.top, cell.right, cell.bottom, cell.shut = left, top, right, bottom, shut


@kernel
def _measure_open_ground(cells: np.ndarray) -> None:
    height, width = cells.shape
    for y in range(height - 1, -1, -1):
        for x in range(width - 1, -1, -1):
            if not is_wall(cells, x, y):
                cell = cells[y, x]
                cell.open_right = 1 + (cells[y, x + 1].open_right if x + 1 < width else 0)
                cell.open_down = 1 + (cells[y + 1, x].open_down if y + 1 < height else 0)
                cell.clearance = 1 + _least_clearance(cells, x, y, 1)
    for y in range(height):
        for x in range(width):
            cells[y, x].clearance = min(cells[y, x].clearance, 1 + _least_clearance(cells, x, y, -1))


@inline
def _least_clearance(cells: np.ndarray, x: int, y: int, onward: int) -> int:
    """Among the four neighbours that come after a cell in reading order, or with -1 before it."""
    height, width = cells.shape
    least = height + width
    for dx, dy in ((1, 0), (-1, 1), (0, 1), (1, 1)):
        if 0 <= x + onward * dx < width and 0 <= y + onward * dy < height:
            least = min(least, cells[y + onward * dy, x + onward * dx].clearance)
    return least


@inline
def _any_between(row: np.ndarray, start: int, stop: int) -> bool:
    while start < stop and not row[start]:
        start += 1
    return start < stop


@inline
def cell_at(cells: np.ndarray, x: float, y: float) -> Record:
    """The cell that holds a point of the map."""
    return cells[nonnegative(int(y)), nonnegative(int(x))]


@inline
def is_on_map(cells: np.ndarray, x: int, y: int) -> bool:
    return within(x, cells.shape[1]) and within(y, cells.shape[0])


@inline
def is_wall(cells: np.ndarray, x: int, y: int) -> bool:
    return not is_on_map(cells, x, y) or cell_at(cells, x, y).right == 0


@inline
def bars_step(cells: np.ndarray, x: int, y: int, to_x: int, to_y: int) -> bool:
    """Whether a step to a neighbouring cell ends in a wall, or squeezes between two that touch at a corner."""
    if is_on_map(cells, to_x, to_y) and cell_at(cells, to_x, to_y).roomy:
        return False
    return is_wall(cells, to_x, to_y) or (is_wall(cells, to_x, y) and is_wall(cells, x, to_y))


@inline
def cast(cells: np.ndarray, x: float, y: float, dx: float, dy: float, reach: float) -> tuple[float, int]:
    """Follow a ray from an open point. Return how many times (dx, dy) fits before a wall, and the face hit.

    The face is twice the number of its grid line, plus one if that line runs across the map.
    The search ends early, with a result above `reach`, if no wall is that near.
    """
    column, row = int(x), int(y)
    per_x, per_y = one_over(dx), one_over(dy)
    while True:
        box = cell_at(cells, column, row)
        line_x = int(box.right if dx >= 0 else box.left)
        line_y = int(box.bottom if dy >= 0 else box.top)
        to_x, to_y = (line_x - x) * per_x, (line_y - y) * per_y
        if to_x < to_y:
            along, face = to_x, 2 * line_x
            column, row = line_x - (dx < 0), _onward(row, y + to_x * dy, line_y, dy)
        else:
            along, face = to_y, 2 * line_y + 1
            column, row = _onward(column, x + to_y * dx, line_x, dx), line_y - (dy < 0)
        if along > reach or is_wall(cells, column, row):
            return along, face


@inline
def one_over(speed: float) -> float:
    return 1 / speed if abs(speed) > 1 / NEVER else math.copysign(NEVER, speed + 0.0)


@inline
def _onward(cell: int, position: float, line: int, speed: float) -> int:
    """The cell that holds `position`, though rounding may put it behind `cell` or past `line`."""
    return min(max(int(position), cell), line - 1) if speed >= 0 else max(min(int(position), cell), line)
