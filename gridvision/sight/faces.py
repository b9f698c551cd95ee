"""Which wall each ray of a ring meets, remembered for each cell.

A ring's rays do not turn with the body. From most cells, a ray meets the same face of wall wherever in the cell it
starts, and then its length is one product. An entry is worked out when it is first needed. Threads share the table,
and would all write the same entry.
"""

import math

import numpy as np

from gridvision.jit.intrinsics import nonnegative
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record
from gridvision.physics.terrain import cast, is_wall
from gridvision.sight.eye import View

UNKNOWN, VARIOUS, FIRST = 0, 1, 2  # the entries. From FIRST on, they are the faces as `cast` numbers them
DISTANT = 2**15  # a face beyond any map, for a ray that meets no wall within reach
MARGIN = 1e-6  # far more than rounding can move a ray
OVERSHOOT = 3.0  # cells, so that a face which is only partly in reach is found all the same


@inline
def first_entry(view: View, viewer: Record) -> int:
    """Where the table's row for a viewer's cell begins."""
    cell = int(viewer.y) * view.cells.shape[1] + int(viewer.x)
    return nonnegative(view.eye.table_start + cell * view.eye.table_width)


@inline
def to_wall(view: View, viewer: Record, ray: int, dx: float, dy: float) -> float:
    """How far a ray, which points along (dx, dy) on the map, goes before it meets a wall; or more than it reaches."""
    eye, entries = view.eye, view.wall_table[first_entry(view, viewer) :]
    face = int(entries[ray]) - FIRST
    if face >= 0:
        return abs(((face >> 1) - (viewer.x, viewer.y)[face & 1]) * eye.per[ray, face & 1])
    if entries[ray] == UNKNOWN:
        entries[ray] = _entry(view.cells, int(viewer.x) + 0.5, int(viewer.y) + 0.5, dx, dy, eye.radius + 2)
    return cast(view.cells, viewer.x, viewer.y, dx, dy, eye.radius)[0]


@kernel
def _entry(cells: np.ndarray, x: float, y: float, dx: float, dy: float, reach: float) -> int:
    """Cast from the middle of a cell, and from just outside its two outermost corners. No wall fits between those."""
    out_x, out_y = math.copysign(0.5 + MARGIN, dx), math.copysign(0.5 + MARGIN, -dy)
    face, alike, nearest, low, high = -1, True, math.inf, math.inf, -math.inf
    for side in range(-1, 2):
        from_x, from_y = x + side * out_x, y + side * out_y
        if is_wall(cells, math.floor(from_x), math.floor(from_y)):
            return VARIOUS
        along, met = cast(cells, from_x, from_y, dx, dy, reach + OVERSHOOT)
        alike &= along <= reach + OVERSHOOT and face in (-1, met)
        face, nearest = met, min(nearest, along)
        place = from_x + along * dx if met & 1 else from_y + along * dy
        low, high = min(low, place), max(high, place)
    if nearest > reach:
        return FIRST + DISTANT
    if not alike:
        return VARIOUS
    rank = (face >> 1) - ((dy if face & 1 else dx) < 0)
    for cell in range(int(low), int(high) + 1):  # the wall must also be unbroken from one ray's end to another's
        if not (is_wall(cells, cell, rank) if face & 1 else is_wall(cells, rank, cell)):
            return VARIOUS
    return FIRST + face
