"""Random numbers inside kernels: SplitMix64, its state kept in the `dice` field of a record."""

import numpy as np

from gridvision.kernels import Record, inline, kernel
from gridvision.maths import direction


@kernel
def roll(owner: Record) -> np.uint64:
    """Return 64 random bits."""
    owner.dice += np.uint64(0x9E3779B97F4A7C15)
    bits = owner.dice
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def uniform(owner: Record, low: float, high: float) -> float:
    return low + (high - low) * (float(roll(owner) >> np.uint64(11)) * 2.0**-53)


@inline
def below(owner: Record, count: int) -> int:
    """Return a whole number from 0 to `count` - 1."""
    return int(uniform(owner, 0.0, count))


@inline
def any_direction(owner: Record) -> tuple[float, float]:
    return direction(uniform(owner, 0.0, 360.0))
