"""Handing a learner's actions to a game, for all of its bodies in one call of a kernel."""

import math

import numpy as np

from gridvision.jit.kernels import inline, kernel

SHOOT = 3  # its place in an order


@kernel
def order_all(memory: np.ndarray, bodies: np.ndarray, actions: np.ndarray, turn_scale: float) -> bool:
    """Give each body its row of the actions, as `Game.order` would. Return whether all were finite."""
    for row in range(len(bodies)):
        order = memory[bodies[row]]
        order[0], order[1], order[2] = actions[row, 0], actions[row, 1], actions[row, 2] * turn_scale
        order[SHOOT] = 1.0 if actions[row, SHOOT] > 0 else -1.0
        if not math.isfinite(order[0] + order[1] + order[2] + actions[row, SHOOT]):
            return False
    return True


@inline
def is_newborn(memory: np.ndarray) -> bool:
    """An order to shoot is 1 or -1, so only the wiped memory of a new life holds 0."""
    return memory[SHOOT] == 0
