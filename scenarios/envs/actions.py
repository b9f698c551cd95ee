"""Handing a learner's actions to a game, for all of its bodies in one call of a kernel."""

import math

import numpy as np

from gridvision.jit.kernels import inline, kernel
from gridvision.physics.state import MOVES
from gridvision.world import World

TURN, SHOOT = MOVES.index("turn"), MOVES.index("shoot")  # their places in an order


def action_slots(world: World, role: str) -> np.ndarray:
    """A learner's action is the four of every world, and then its role's own. These are their places in an order."""
    names = (*MOVES, *world.declared("actions"))
    return np.array([*map(names.index, (*MOVES, *world.spec_of(role).own_actions))])


@kernel
def order_all(
    memory: np.ndarray, bodies: np.ndarray, actions: np.ndarray, slots: np.ndarray, turn_scale: float
) -> bool:
    """Give each body its row of the actions, as `Game.order` would. Return whether all were finite."""
    for row in range(len(bodies)):
        order, total = memory[bodies[row]], actions[row, TURN] * turn_scale
        for column in range(len(slots)):
            order[slots[column]] = actions[row, column]
            total += actions[row, column]
        order[TURN], order[SHOOT] = actions[row, TURN] * turn_scale, 1.0 if actions[row, SHOOT] > 0 else -1.0
        if not math.isfinite(total):
            return False
    return True


@inline
def is_newborn(memory: np.ndarray) -> bool:
    """An order to shoot is 1 or -1, so only the wiped memory of a new life holds 0."""
    return memory[SHOOT] == 0
