"""Walls never move, so an eye that does not turn looks them up: a row for each cell, and an entry for each ray."""

import numpy as np

from gridvision.jit.records import Record, aligned_zeros
from gridvision.jit.simd import whole_vectors
from gridvision.sight.faces import VARIOUS
from gridvision.sight.octagon import fill_table

MAX_TABLE_BYTES = 128 * 2**20  # on a map that would need more, walls are traced at each look


def tabulate_walls(eye: Record, cells: np.ndarray) -> np.ndarray:
    """Return an eye's table, and tell the eye its width. Only an octagon's is filled before it looks.

    An eye that turns, or whose map is too large, gets one row for all cells, which remembers nothing.
    """
    width = whole_vectors(int(eye.n_rays))
    if not eye.ring or 2 * cells.size * width > MAX_TABLE_BYTES:
        return np.full((1, width), VARIOUS, np.uint16)
    eye.table_width, table = width, aligned_zeros((cells.size, width), np.uint16)
    if eye.octagon:
        fill_table(eye, cells, table)
    return table
