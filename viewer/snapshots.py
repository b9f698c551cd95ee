"""A game at one tick, as the drawers take it."""

from dataclasses import dataclass

import numpy as np

from gridvision.engine.game import Game
from gridvision.spec import Spec


@dataclass(frozen=True, eq=False, slots=True)
class Snapshot:
    """The game at one tick, when the controllers have chosen and the world has not yet moved."""

    tick: int
    over: bool
    goal: int
    places: np.ndarray  # (bodies, 2)
    bodies: np.ndarray
    missiles: np.ndarray
    things: np.ndarray  # those that are present
    memory: np.ndarray
    heap: np.ndarray

    @classmethod
    def of(cls, game: Game) -> "Snapshot":
        state, status = game.state, game.state.status
        return cls(
            tick=int(status["tick"]),
            over=game.over,
            goal=int(status["goal"]),
            places=np.column_stack([state.bodies["x"], state.bodies["y"]]),
            bodies=state.bodies.copy(),
            missiles=state.missiles[: status["n_missiles"]].copy(),
            things=state.things[state.things["present"]],
            memory=game.memory.copy(),
            heap=game.storage.heap.copy(),
        )

    def restore(self, game: Game) -> None:
        """Put back all that is seen or counted. Who fills each cell always stays as at the newest tick."""
        game.storage.heap[:], game.memory[:] = self.heap, self.memory


@dataclass(frozen=True, eq=False)
class Sight:
    """What a body's rays meet. Angles are degrees on the map."""

    origin: np.ndarray
    angles: np.ndarray
    kinds: np.ndarray
    distances: np.ndarray
    heading: float
    spec: Spec
    possible: frozenset[int] = frozenset()  # the built-in kinds that this body could ever see
