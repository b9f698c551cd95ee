import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gridvision.physics.maths import angle_of, direction, tanh, wrap
from tests.twins import turn_between, unit

angles = st.floats(-1000, 1000)
lengths = st.floats(-1e6, 1e6)


@given(angles)
@example(45.0)
def test_direction_is_the_cosine_and_the_sine(angle):
    assert direction(angle) == pytest.approx(unit(angle), rel=0, abs=1e-13)


def test_the_four_compass_points_are_exact():
    assert [direction(angle) for angle in (0, 90, 180, 270)] == [(1, 0), (0, 1), (-1, 0), (0, -1)]


@given(lengths, lengths)
@example(1.0, 0.4142)
def test_angle_of_is_the_arctangent(x, y):
    expected = math.degrees(math.atan2(y, x)) if x or y else 0
    assert abs(turn_between(angle_of(x, y), expected)) < 1e-7


@given(st.floats(-15, 15) | st.floats(allow_nan=False))
def test_tanh_is_the_hyperbolic_tangent(value):
    assert tanh(value) == pytest.approx(math.tanh(value), rel=0, abs=1e-9)
    assert abs(tanh(value)) <= 1


@given(angles)
def test_wrap_keeps_the_direction_within_half_a_turn(angle):
    assert abs(wrap(angle)) <= 180 + 1e-9
    assert unit(wrap(angle)) == pytest.approx(unit(angle), abs=1e-12)
