"""A game at one tick, as the drawers take it."""

from dataclasses import dataclass

import numpy as np

from gridvision.engine.game import Game
from gridvision.engine.living import Life, LivingGame
from gridvision.physics.state import Kind
from gridvision.spec import Spec
from scenarios.behaviour.observing import sleepers


@dataclass(frozen=True, eq=False, slots=True)
class Snapshot:
    """The game at one tick, when the controllers have chosen and the world has not yet moved."""

    tick: int
    over: bool
    goal: int
    places: np.ndarray  # (bodies, 2)
    bodies: np.ndarray
    asleep: np.ndarray  # for each body
    missiles: np.ndarray
    things: np.ndarray  # those that are present
    memory: np.ndarray
    heap: np.ndarray
    lives: dict[int, Life] | None = None  # in an ecology

    @classmethod
    def of(cls, game: Game) -> "Snapshot":
        state, status = game.state, game.state.status
        return cls(
            tick=game.tick,
            over=game.over,
            goal=int(status["goal"]),
            places=np.column_stack([state.bodies["x"], state.bodies["y"]]),
            bodies=state.bodies.copy(),
            asleep=sleepers(state),
            missiles=state.missiles[: status["n_missiles"]].copy(),
            things=state.things[state.things["present"]],
            memory=game.memory.copy(),
            heap=game.storage.heap.copy(),
            lives=dict(game.lives) if isinstance(game, LivingGame) else None,
        )

    def restore(self, game: Game) -> None:
        """Put back all that is seen or counted. Who fills each cell always stays as at the newest tick."""
        game.storage.heap[:], game.memory[:] = self.heap, self.memory
        if isinstance(game, LivingGame) and self.lives is not None:
            game.lives = dict(self.lives)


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

    @property
    def open(self) -> np.ndarray:
        """Whether each ray is within the field of view."""
        return np.abs((self.angles - self.heading + 180) % 360 - 180) <= self.spec.field_of_view / 2

    @property
    def reaches(self) -> np.ndarray:
        """How far each ray goes."""
        return np.where(self.kinds == Kind.EMPTY, self.spec.radius, self.distances) * self.open

    @property
    def ends(self) -> np.ndarray:
        angles = np.radians(self.angles)
        return self.origin + self.reaches[:, np.newaxis] * np.column_stack([np.cos(angles), np.sin(angles)])

    def covers(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Whether the nearest ray reaches each of some points."""
        ways = (x - self.origin[0]) + 1j * (y - self.origin[1])
        off = np.abs((np.angle(ways, deg=True)[:, np.newaxis] - self.angles + 180) % 360 - 180)
        within = self.spec.ring | (off.min(axis=1) <= abs(self.angles[1] - self.angles[0]))
        return within & (np.abs(ways) <= self.reaches[off.argmin(axis=1)] + 0.5)

    def bodies_met(self, now: Snapshot, viewer: int) -> np.ndarray:
        """Whether a ray ends on each body."""
        bodies, met = now.bodies, np.zeros(len(now.bodies), bool)
        usual = np.where(bodies["team"] == bodies["team"][viewer], Kind.FRIEND, Kind.FOE)
        kinds = np.where(bodies["looks"] > 0, bodies["looks"], usual)
        places = np.floor(now.places) + 0.5 if self.spec.octagon else now.places
        gaps = np.linalg.norm(self.ends[:, np.newaxis] - places, axis=2) - bodies["radius"]
        gaps[(self.kinds[:, np.newaxis] != kinds) | (bodies["health"] <= 0) | (bodies["number"] == viewer)] = np.inf
        met[gaps.argmin(axis=1)[gaps.min(axis=1) < 0.5]] = True
        return met
