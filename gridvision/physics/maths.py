"""Trigonometry from + − × ÷ alone, because each system's maths library rounds differently.

Angles are degrees. They grow clockwise on the map: 0 is east and 90 is south, since y grows downward.
"""

import math

from gridvision.jit.intrinsics import floor
from gridvision.jit.kernels import inline

RADIANS = math.pi / 180
TANH_LIMIT = 12.0  # beyond which it is taken to be level


@inline
def clamp(value: float, low: float, high: float) -> float:
    """Return the nearest number from `low` to `high`."""
    return min(max(value, low), high)


@inline
def wrap(angle: float) -> float:
    """Return the same direction as an angle from -180 up to 180."""
    return angle - 360.0 * floor(angle * (1 / 360) + 0.5)


@inline
def direction(angle: float) -> tuple[float, float]:
    """Return the (cosine, sine) of an angle in degrees, accurate to 1e-13."""
    quarter = floor(angle * (1 / 90) + 0.5)
    x = (angle - 90.0 * quarter) * RADIANS
    s = x * x
    sine = -1 / 5040 + s * (1 / 362880 + s * (-1 / 39916800 + s * (1 / 6227020800)))
    sine = x + x * s * (-1 / 6 + s * (1 / 120 + s * sine))
    cosine = 1 / 40320 + s * (-1 / 3628800 + s * (1 / 479001600 + s * (-1 / 87178291200)))
    cosine = 1 + s * (-1 / 2 + s * (1 / 24 + s * (-1 / 720 + s * cosine)))
    across, down = (-sine, cosine) if int(quarter) & 1 else (cosine, sine)
    sign = -1.0 if int(quarter) & 2 else 1.0
    return sign * across, sign * down


@inline
def length(x: float, y: float) -> float:
    """Return the length of a vector."""
    return math.sqrt(x * x + y * y)


@inline
def angle_of(x: float, y: float) -> float:
    """Return the direction of a vector in degrees, accurate to 1e-7, or 0 for the zero vector."""
    small, large = min(abs(x), abs(y)), max(abs(x), abs(y))
    if large == 0:
        return 0.0
    past_middle = small > 0.4142 * large  # beyond 22.5 degrees, measure from the diagonal
    t = (small - large) / (small + large) if past_middle else small / large
    s = t * t
    series = 1 / 11 - s * (1 / 13 - s * (1 / 15 - s * (1 / 17 - s * (1 / 19))))
    series = 1 - s * (1 / 3 - s * (1 / 5 - s * (1 / 7 - s * (1 / 9 - s * series))))
    angle = t * series * (1 / RADIANS) + (45.0 if past_middle else 0.0)
    angle = 90 - angle if abs(y) > abs(x) else angle
    angle = 180 - angle if x < 0 else angle
    return -angle if y < 0 else angle


@inline
def tanh(value: float) -> float:
    """Return the hyperbolic tangent, accurate to 1e-9."""
    return tanh_within(clamp(value, -TANH_LIMIT, TANH_LIMIT))


@inline
def tanh_within(value: float) -> float:
    """The same for a value within TANH_LIMIT: a continued fraction for a quarter of it, doubled twice."""
    x = value * 0.25
    s = x * x
    above = x * (135135 + s * (17325 + s * (378 + s)))
    below = 135135 + s * (62370 + s * (3150 + s * 28))
    above, below = 2 * above * below, above * above + below * below
    return 2 * above * below / (above * above + below * below)
