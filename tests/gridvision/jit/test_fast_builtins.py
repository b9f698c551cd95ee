import math

import numba
import numpy as np
import pytest

import gridvision as gv
from gridvision.jit.pipeline import KernelCompiler
from gridvision.jit.records import record


def extremes(a, b):
    return min(a, b), max(a, b), min(a, 1, b), max(b, 0.5, a), int(a)


@pytest.mark.parametrize(
    "pair", [(3, -4), (-2.7, 1.5), (1.5, math.nan), (np.int16(7), 2.5), (np.uint8(200), np.int32(-3))], ids=str
)
def test_int_min_and_max_give_in_our_kernels_what_numba_gives(pair):
    assert repr(numba.njit(pipeline_class=KernelCompiler)(extremes)(*pair)) == repr(numba.njit(extremes)(*pair))


def test_a_kernel_is_ordinary_python():
    @gv.kernel
    def shuffle(row, index):
        def twice(number):
            return 2 * number

        min = max((1, 5, 2))
        return row[index - 1] + row[index - 3 :].size + twice(min) + max(row[:2])

    row = np.array([1.0, 20.0, 300.0, 4000.0])
    assert shuffle(row, 0) == shuffle.py_func(row, 0) == 4000 + 3 + 10 + 20


def test_floats_are_seen_as_as_many_whole_records_as_fit():
    layout = record(value="f8", grid=("i4", (2, 3)))

    def fill(floats):
        records = gv.as_records(floats[1:], layout)
        for index in range(len(records)):
            records[index].value, records[index].grid[1, 2] = index + 0.5, gv.nonnegative(index + 3)
        return len(records)

    ours, twins = np.zeros((2, 3 + 3 * layout.itemsize // 8))
    assert gv.kernel(fill)(ours) == fill(twins) == 3
    assert ours.tobytes() == twins.tobytes() and ours.any()
