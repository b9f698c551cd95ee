"""Random numbers inside kernels: SplitMix64, its state kept in the `rng_state` field of a record."""

import math

import numpy as np

from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record
from gridvision.physics.state import WorldState


@kernel
def next_u64(owner: Record) -> np.uint64:
    """Return 64 random bits."""
    owner.rng_state += np.uint64(0x9E3779B97F4A7C15)
    return scramble(owner.rng_state)


@kernel
def scramble(bits: np.uint64) -> np.uint64:
    """Return 64 bits that look random, and are always the same for the same."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def uniform(world: WorldState, low: float, high: float) -> float:
    """Return a number from `low` up to `high`. The episode's seed decides them all."""
    return low + (high - low) * (float(next_u64(world.status) >> np.uint64(11)) * 2.0**-53)


@inline
def integer(world: WorldState, count: int) -> int:
    """Return a whole number from 0 to `count` - 1."""
    return int(uniform(world, 0.0, count))


@inline
def normal(world: WorldState, mean: float, deviation: float) -> float:
    """Return a number from a normal distribution, by Marsaglia's polar method."""
    while True:
        x, y = uniform(world, -1.0, 1.0), uniform(world, -1.0, 1.0)
        square = x * x + y * y
        if 0 < square < 1:
            return mean + deviation * x * math.sqrt(-2 * _logarithm(square) / square)


@inline
def _logarithm(share: float) -> float:
    """Of a number above 0 and below 1, from + − × ÷ alone, and good to 1e-15."""
    halvings = 0
    while share < math.sqrt(0.5):
        share, halvings = 2 * share, halvings + 1
    ratio, series = (share - 1) / (share + 1), 0.0
    for odd in range(19, 0, -2):
        series = 1 / odd + ratio * ratio * series
    return 2 * ratio * series - halvings * 0.6931471805599453
