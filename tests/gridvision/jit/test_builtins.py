import math

import numba
import numpy as np
import pytest

from gridvision.jit.pipeline import KernelCompiler


def extremes(a, b):
    return min(a, b), max(a, b), min(a, 1, b), max(b, 0.5, a), int(a)


@pytest.mark.parametrize(
    "pair", [(3, -4), (-2.7, 1.5), (1.5, math.nan), (np.int16(7), 2.5), (np.uint8(200), np.int32(-3))], ids=str
)
def test_int_min_and_max_give_in_our_kernels_what_numba_gives(pair):
    assert repr(numba.njit(pipeline_class=KernelCompiler)(extremes)(*pair)) == repr(numba.njit(extremes)(*pair))
