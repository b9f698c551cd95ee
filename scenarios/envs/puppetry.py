"""A game whose puppets are ordered, stepped and observed on every tick, at the least cost in Python.

Handing a lone record to a kernel costs more than a tick does, and a scene and a view hold three. So here each
goes in as its array of one, and the kernel takes it out. (numba cannot return a view, so no helper can.)
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from gridvision import View, episodes
from gridvision.episodes import Cast
from gridvision.game import PUPPET, Game
from gridvision.kernels import inline, kernel
from gridvision.scene import Scene
from scenarios.settings.scenario import Scenario

Packed = tuple[Any, ...]
SHOOT = 3  # its place in an order


class PuppetGame(Game):
    """The episode is the one that `Scenario.start` gives with the same puppets."""

    def __init__(self, scenario: Scenario, stage: int, puppets: Sequence[str]) -> None:
        controllers = [PUPPET if role in puppets else scenario.controllers[role] for role in scenario.roles]
        super().__init__(scenario.stages[stage], controllers)
        eye, status, *rest = self._view
        self.packed_view = (eye.base, status.base, *rest)
        self._packed_scene = (status.base, *self.scene[1:])
        self.tally: np.ndarray = status.facts
        self.health: np.ndarray = self.scene.bodies["health"]

    def order_all(self, bodies: np.ndarray, actions: np.ndarray, turn_scale: float) -> bool:
        """Give each body its row of the actions, as `order` would. Return whether all were finite."""
        return _order(self.memory, bodies, actions, turn_scale)

    def tick(self) -> bool:
        """Do what `step` does, and return whether the episode is over."""
        if not self.compiled:
            self.step()
            return self.over
        try:
            return _tick(self._cast[:], self._packed_scene, self.packed_view, self._players)
        except Exception as error:
            self._explain(error)


@inline
def is_newborn(memory: np.ndarray, body: int) -> bool:
    """An order to shoot is 1 or -1, so only the wiped memory of a new life holds 0."""
    return memory[body, SHOOT] == 0


@kernel
def _order(memory: np.ndarray, bodies: np.ndarray, actions: np.ndarray, turn_scale: float) -> bool:
    for row in range(len(bodies)):
        order = memory[bodies[row]]
        order[0], order[1], order[2] = actions[row, 0], actions[row, 1], actions[row, 2] * turn_scale
        order[SHOOT] = 1.0 if actions[row, SHOOT] > 0 else -1.0
        if not math.isfinite(order[0] + order[1] + order[2] + actions[row, SHOOT]):
            return False
    return True


@kernel
def _tick(cast: Packed, scenery: Packed, packed: Packed, players: tuple[np.ndarray, np.ndarray]) -> bool:
    scene, view = Scene(scenery[0][0], *scenery[1:]), View(packed[0][0], packed[1][0], *packed[2:])
    playing = not scene.status.over
    episodes.step(Cast(*cast), scene, view, players, playing, playing)
    return scene.status.over
