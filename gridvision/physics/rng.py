"""Random numbers inside kernels: SplitMix64, its state kept in the `rng_state` field of a record."""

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
