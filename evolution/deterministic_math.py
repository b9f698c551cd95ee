"""Logarithms, exponentials and random draws whose bits are the same on every processor.

NumPy and the C library choose their code by the processor, and the choices round differently. These use only + − × ÷,
square roots and powers of two, each as an operation of its own, so that none is fused with the next.
"""

from collections.abc import Sequence
from math import factorial

import numpy as np
from numpy.typing import ArrayLike

LN2 = 0.6931471805599453
LN2_HEAD = 0.6931471803691238  # its last 21 bits are zero, so it can be multiplied by an exponent exactly
LN2_TAIL = 1.9082149292705877e-10
ROOT_HALF = 0.7071067811865476
ATANH_SERIES = [2 / power for power in range(21, 1, -2)]
EXP_SERIES = [1 / factorial(power) for power in range(13, 1, -1)]

Shape = int | tuple[int, ...]


def log(values: ArrayLike) -> np.ndarray:
    """The natural logarithm of finite numbers above zero, good to the last bit but one."""
    mantissa, exponent = np.frexp(np.asarray(values, np.float64))
    small = mantissa < ROOT_HALF
    excess, exponent = mantissa + mantissa * small - 1.0, exponent - small
    ratio = excess / (2.0 + excess)  # log(1 + excess) is 2 atanh(ratio)
    square = ratio * ratio
    shortfall = ratio * (excess - square * _polynomial(ATANH_SERIES, square))
    return exponent * LN2_HEAD + (excess - (shortfall - exponent * LN2_TAIL))


def exp(values: ArrayLike) -> np.ndarray:
    """e to the power of each number, good to the last bit but one."""
    values = np.clip(np.asarray(values, np.float64), -750.0, 750.0)  # beyond these lie only zero and infinity
    doublings = np.rint(values / LN2)
    rest = values - doublings * LN2_HEAD - doublings * LN2_TAIL
    return np.ldexp(1.0 + (rest + rest * rest * _polynomial(EXP_SERIES, rest)), doublings.astype(np.int32))


def uniform(rng: np.random.Generator, low: float, high: float, shape: Shape) -> np.ndarray:
    """As `rng.uniform`, whose multiplication and addition some compilers fuse."""
    return low + (high - low) * rng.random(shape)


def normal(rng: np.random.Generator, shape: Shape) -> np.ndarray:
    """Draw from the standard normal distribution, by Marsaglia's polar method."""
    count, found = int(np.prod(shape)), np.empty(0)
    while len(found) < count:
        x, y = uniform(rng, -1.0, 1.0, (2, (count - len(found)) * 2 // 3 + 8))
        square = x * x + y * y
        inside = (square > 0.0) & (square < 1.0)
        scale = np.sqrt(-2.0 * log(square[inside]) / square[inside])
        found = np.concatenate([found, x[inside] * scale, y[inside] * scale])
    return found[:count].reshape(shape)


def laplace_of(draws: np.ndarray) -> np.ndarray:
    """Turn draws of `rng.random` into what `rng.laplace` would have made of them, to the last bit but one."""
    tails = np.minimum(draws + draws, 2.0 - draws - draws)
    return np.copysign(log(np.maximum(tails, 1 / 2**53)), draws - 0.5)


def _polynomial(coefficients: Sequence[float], x: np.ndarray) -> np.ndarray:
    """By Horner's rule, from the highest power down."""
    total = coefficients[0] * x + coefficients[1]
    for coefficient in coefficients[2:]:
        total *= x
        total += coefficient
    return total
