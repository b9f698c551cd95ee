import numpy as np
import pytest

from gridvision.chance import below, roll, uniform
from gridvision.scene import STATUS

pytestmark = [pytest.mark.kernels, pytest.mark.filterwarnings("ignore:overflow encountered")]


@pytest.fixture
def dice():
    return np.zeros(1, STATUS)[0]


def test_rolls_are_those_of_splitmix64(dice):
    assert [roll(dice) for _ in range(3)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]


def test_uniform_fills_its_range(dice):
    draws = [uniform(dice, -2.0, 3.0) for _ in range(500)]
    assert -2 <= min(draws) < -1.9
    assert 2.9 < max(draws) < 3


def test_below_gives_each_number_about_as_often(dice):
    assert np.bincount([below(dice, 3) for _ in range(900)]) == pytest.approx([300] * 3, abs=45)
