from types import SimpleNamespace

import numpy as np
import pytest

from gridvision.physics.rng import integer, next_u64, uniform
from gridvision.physics.state import STATUS

pytestmark = [pytest.mark.kernels, pytest.mark.filterwarnings("ignore:overflow encountered")]


@pytest.fixture
def world():
    return SimpleNamespace(status=np.zeros(1, STATUS)[0])


def test_bits_are_those_of_splitmix64(world):
    assert [next_u64(world.status) for _ in range(3)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]


def test_uniform_fills_its_range(world):
    draws = [uniform(world, -2.0, 3.0) for _ in range(500)]
    assert -2 <= min(draws) < -1.9
    assert 2.9 < max(draws) < 3


def test_integer_gives_each_number_about_as_often(world):
    assert np.bincount([integer(world, 3) for _ in range(900)]) == pytest.approx([300] * 3, abs=45)
