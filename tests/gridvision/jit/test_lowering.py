"""Our way through the compiler against its twin, the same function as plain Python."""

from itertools import product

import numba
import numpy as np
import pytest

from gridvision.jit.pipeline import KernelCompiler
from gridvision.jit.records import record

PAIRS = record(value="f8", grid=("i4", (2, 3)))


def short_way(function):
    return numba.njit(pipeline_class=KernelCompiler, _nrt=False)(function)


def walk(start, stop, step):
    trail = 0
    for number in range(start, stop, step):
        trail = 7 * trail + number + 100
    for number in range(stop):
        trail += number
    return trail


def test_a_loop_meets_the_numbers_of_its_range():
    fast = short_way(walk)
    for ends in product((-3, 0, 5), (-4, 0, 1, 6), (-3, -1, 1, 4)):
        assert fast(*ends) == walk(*ends)


def shuffle(cube, start, stop):
    row = cube[1][2]
    part, rest = row[start:stop], row[start:]
    for index in range(len(part)):
        part[index] += cube[0, 1, index] * cube[1, 0][index]
    cube[0, 0, 0] = row[-1] + row[:stop].size
    return len(part), len(rest), cube.shape[2], cube[1].shape[0]


@pytest.mark.parametrize("kind", [np.float64, np.int16])
def test_items_rows_and_slices_are_those_of_numpy(kind):
    fast = short_way(shuffle)
    for ends in ((0, 5), (1, 3), (2, 2), (3, 99), (5, 5)):
        ours, twins = np.tile(np.arange(30, dtype=kind), 2).reshape(2, 2, 3, 5)
        assert fast(ours, *ends) == shuffle(twins, *ends)
        assert np.array_equal(ours, twins)


def fill(floats):
    records = floats[1:].view(PAIRS)
    for index in range(len(records)):
        records[index].value = index + 0.5
        records[index].grid[1, 2] = records[index].grid[0][1] = index + 3
    return len(records)


def test_a_row_of_floats_is_written_through_its_records():
    ours, twins = np.zeros((2, 1 + 3 * PAIRS.itemsize // 8))
    assert short_way(fill)(ours) == fill(twins) == 3
    assert ours.tobytes() == twins.tobytes()
