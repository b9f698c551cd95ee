"""The numbers that a caller passes beside the settings, refused in the same words as a setting is."""

import numpy as np

from gridvision.errors import GridvisionError, brief

MAX_EPISODE_SEED = 2**64 - 1


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if not (isinstance(value, int | np.integer) and least <= value <= most):
        raise GridvisionError(f"{name}: must be a whole number from {least:,} to {most:,}, but is {brief(value)}.")
    return int(value)


def episode_seed(seed: object) -> int:
    """Check the seed of one episode, as opposed to that of a run or a score."""
    return whole_number("seed", seed, 0, MAX_EPISODE_SEED)
