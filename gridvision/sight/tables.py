"""Walls never move, so an eye that does not turn looks them up: a row for each cell, and an entry for each ray."""

import numpy as np

from gridvision.jit.records import Record, aligned_zeros
from gridvision.jit.simd import whole_vectors
from gridvision.sight.octagon import fill_table

MAX_TABLE_BYTES = 128 * 2**20  # on a map that would need more, walls are traced at each look


def tabulate_walls(eye: Record, cells: np.ndarray) -> np.ndarray:
    """Return a ring's table, or no rows for another eye. Only an octagon's is filled before it looks."""
    width = whole_vectors(int(eye.n_rays))
    wanted = eye.ring and 2 * cells.size * width <= MAX_TABLE_BYTES
    table = aligned_zeros((cells.size if wanted else 0, width), np.uint16)
    if wanted and eye.octagon:
        fill_table(eye, cells, table)
    return table
