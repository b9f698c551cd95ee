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
from scenarios.envs.stepping import is_newborn

MOST = float(np.finfo(np.float32).max)  # that a world's own sense may be. The checkers frown on infinity


class Observer:
    @property
    def kernel(self) -> Any:
        """Given a body's view and its memory, it fills in the body's row of a `blank`."""
        raise NotImplementedError

    def space(self) -> spaces.Space[Any]:
        raise NotImplementedError

    def blank(self, count: int) -> np.ndarray:
        """Room for what so many bodies see."""
        raise NotImplementedError

    def shown(self, seen: np.ndarray) -> np.ndarray:
        """The same, as the space has it."""
        return seen

    def observe(self, game: Game, bodies: np.ndarray) -> np.ndarray:
        """Return a row for each body, in memory that nothing will write to again."""
        raise NotImplementedError


def observer_for(match: Match, spec: Spec, observation: str | None) -> Observer:
    """By default a role that has a picture shows it in grey."""
    has_picture = spec.picture
    offered = ["grey", "colour", "retina"] if has_picture else ["retina"]
    chosen = observation or offered[0]
    if chosen not in offered:
        raise GridvisionError(f"observation: {match.name} has no {brief(chosen)}. {suggest(chosen, offered)}")
    return Retina(match, spec) if chosen == "retina" else Frame(colour=chosen == "colour")


class Frame(Observer):
    """The first-person picture, as (240, 320, channels) bytes."""

    def __init__(self, colour: bool) -> None:
        self._channels = 3 if colour else 1

    @property
    def kernel(self) -> Any:
        return _draw

    def space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 255, (HEIGHT, WIDTH, self._channels), np.uint8)

    def blank(self, count: int) -> np.ndarray:
        return np.empty((count, self._channels, HEIGHT, WIDTH), np.uint8)

    def shown(self, seen: np.ndarray) -> np.ndarray:
        return seen.transpose(0, 2, 3, 1)

    def observe(self, game: Game, bodies: np.ndarray) -> np.ndarray:
        _draw_all(game.storage.view, bodies, game.memory, seen := self.blank(len(bodies)))
        return self.shown(seen)


class Retina(Observer):
    """One vector: the rays' kinds, distances and bearings, `spec.felt`, and whether the body thinks and is new."""

    def __init__(self, match: Match, spec: Spec) -> None:
        far = math.hypot(*match.levels.largest)
        rays = np.repeat([(0, spec.n_kinds - 1), (0, 2 * spec.radius), (-180, 180)], spec.n_rays, axis=0)
        usual, own = np.split([*spec.felt.values()], [len(FELT)])
        bounds = rays, np.nan_to_num(usual, posinf=far, neginf=-far), own.clip(-MOST, MOST), [(0, 1), (0, 1)]
        self._low, self._high = np.vstack(bounds).T

    @property
    def kernel(self) -> Any:
        return _sense

    def space(self) -> spaces.Space[Any]:
        return spaces.Box(self._low, self._high, dtype=np.float64)

    def blank(self, count: int) -> np.ndarray:
        return np.empty((count, len(self._low)))

    def observe(self, game: Game, bodies: np.ndarray) -> np.ndarray:
        _sense_all(game.storage.view, bodies, game.memory, seen := self.blank(len(bodies)))
        return seen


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
