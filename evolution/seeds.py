"""Episode seeds, as a pure function of the run's seed and of who is playing."""

from enum import IntEnum
from functools import lru_cache

import numpy as np

_MULTIPLIERS, _SHIFT = (np.uint64(0xFF51AFD7ED558CCD), np.uint64(0xC4CEB9FE1A85EC53)), np.uint64(33)


class Stream(IntEnum):
    """Seeds for different purposes never overlap, save by a chance of one in 2**63 a pair."""

    BREEDING = 0
    OPPONENTS = 1
    TRAINING = 2
    PLAYOFF = 3
    FINAL_SCORE = 4
    SCORE = 5
    COMMON = 6  # training, where a whole generation plays the same episodes
    LEVELS = 7  # the pool of generated levels that a generation shares
    PROGRESS = 8  # champions' scores as a run goes
    VERDICT = 9  # the final champion against generation 0's
    GROUPS = 10  # who plays with whom, where genomes are separate


def episode_seeds(seed: int, path: tuple[int, ...], first: int, count: int, trials: int) -> np.ndarray:
    """Return (count, trials) seeds below 2**63, for the individuals numbered from `first`."""
    individuals = _scramble(_key(seed, path) + np.arange(first, first + count, dtype=np.uint64))
    return _scramble(individuals[:, np.newaxis] + np.arange(trials, dtype=np.uint64)) >> np.uint64(1)


def generator(seed: int, *path: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=path))


@lru_cache(maxsize=64)
def _key(seed: int, path: tuple[int, ...]) -> np.uint64:
    return np.random.SeedSequence(seed, spawn_key=path).generate_state(1, np.uint64)[0]


def _scramble(bits: np.ndarray) -> np.ndarray:
    """MurmurHash3's finishing mix: one-to-one, and each bit out depends on every bit in."""
    for multiplier in _MULTIPLIERS:
        bits = (bits ^ (bits >> _SHIFT)) * multiplier
    return bits ^ (bits >> _SHIFT)
