"""What a learner is shown: the senses of a controller, for all of its bodies in one call of a kernel."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

from gridvision import GridvisionError, Spec, View
from gridvision.engine.game import Game
from gridvision.engine.level import Packed
from gridvision.engine.match import Match
from gridvision.engine.observations import sense
from gridvision.errors import brief, suggest
from gridvision.jit.kernels import kernel
from gridvision.jit.references import unpack
from gridvision.sight.eye import HEIGHT, WIDTH, look_from
from gridvision.sight.picture import Channel, draw_channel
from gridvision.spec import FELT
from scenarios.envs.actions import is_newborn

MOST = float(np.finfo(np.float32).max)  # that a world's own sense may be. The checkers frown on infinity


class Observer:
    """Shows the first-person picture as (240, 320, channels) bytes, by default in grey, or else the retina.

    The retina is one vector: the rays' kinds, distances and bearings, `spec.felt`, and whether the body thinks and
    is new.
    """

    memory = 0  # floats that its kernel keeps for each body, after the body's orders

    def __init__(self, match: Match, spec: Spec, observation: str | None) -> None:
        offered = ["grey", "colour", "retina"] if spec.picture else ["retina"]
        chosen = observation or offered[0]
        if chosen not in offered:
            raise GridvisionError(f"observation: {match.name} has no {brief(chosen)}. {suggest(chosen, offered)}")
        self._channels = {"retina": 0, "grey": 1, "colour": 3}[chosen]
        self._low, self._high = _retina_bounds(match, spec)

    @property
    def kernel(self) -> Any:
        """Given a body's view and its memory, it fills in the body's row of a `blank`."""
        return _draw if self._channels else _sense

    def space(self) -> spaces.Space[Any]:
        if self._channels:
            return spaces.Box(0, 255, (HEIGHT, WIDTH, self._channels), np.uint8)
        return spaces.Box(self._low, self._high, dtype=np.float64)

    def blank(self, count: int) -> np.ndarray:
        """Room for what so many bodies see."""
        if self._channels:
            return np.empty((count, self._channels, HEIGHT, WIDTH), np.uint8)
        return np.empty((count, len(self._low)))

    def shown(self, seen: np.ndarray) -> np.ndarray:
        """The same, as the space has it."""
        return seen.transpose(0, 2, 3, 1) if self._channels else seen

    def observe(self, game: Game, bodies: np.ndarray) -> np.ndarray:
        """Return a row for each body, in memory that nothing will write to again."""
        observe_all = _draw_all if self._channels else _sense_all
        observe_all(game.storage.view, bodies, game.memory, seen := self.blank(len(bodies)))
        return self.shown(seen)


def _retina_bounds(match: Match, spec: Spec) -> np.ndarray:
    far = math.hypot(*match.levels.largest)
    rays = np.repeat([(0, spec.n_kinds - 1), (0, 2 * spec.radius), (-180, 180)], spec.n_rays, axis=0)
    usual, own = np.split([*spec.felt.values()], [len(FELT)])
    return np.vstack([rays, np.nan_to_num(usual, posinf=far, neginf=-far), own.clip(-MOST, MOST), [(0, 1), (0, 1)]]).T


@kernel
def _draw(view: View, memory: np.ndarray, planes: np.ndarray) -> None:
    for plane in range(len(planes)):
        draw_channel(view, plane if len(planes) > 1 else Channel.GREY.value, planes[plane])


@kernel
def _sense(view: View, memory: np.ndarray, vector: np.ndarray) -> None:
    sense(view, vector)
    vector[-2], vector[-1] = view.bodies[view.eye.body].thinks, is_newborn(memory)


@kernel
def _draw_all(packed: Packed, bodies: np.ndarray, memory: np.ndarray, seen: np.ndarray) -> None:
    view = unpack(View, packed)
    for row in range(len(bodies)):
        view = look_from(view, packed[0], bodies[row])
        _draw(view, memory[bodies[row]], seen[row])


@kernel
def _sense_all(packed: Packed, bodies: np.ndarray, memory: np.ndarray, seen: np.ndarray) -> None:
    view = unpack(View, packed)
    for row in range(len(bodies)):
        view = look_from(view, packed[0], bodies[row])
        _sense(view, memory[bodies[row]], seen[row])
