"""What a learner is shown: the senses of a controller, for all of its bodies in one call of a kernel."""

import math
from typing import Any, Protocol

import numpy as np
from gymnasium import spaces

from gridvision import GridvisionError, Spec, View, bearing, goal, retina, velocity, weapon_ready
from gridvision.engine.game import Game
from gridvision.engine.level import Packed
from gridvision.errors import brief, suggest
from gridvision.jit.kernels import kernel
from gridvision.sight.eye import HEIGHT, WIDTH, look_from
from gridvision.sight.picture import Channel, draw_channel
from scenarios.envs.stepping import is_newborn
from scenarios.settings.scenario import Scenario


class Observer(Protocol):
    def space(self) -> spaces.Space[Any]: ...

    def observe(self, game: Game, bodies: np.ndarray) -> np.ndarray:
        """Return a row for each body, in memory that nothing will write to again."""


def observer_for(scenario: Scenario, spec: Spec, observation: str | None) -> Observer:
    """By default a role that has a picture shows it in grey."""
    has_picture = spec.picture
    offered = ["grey", "colour", "retina"] if has_picture else ["retina"]
    chosen = observation or offered[0]
    if chosen not in offered:
        raise GridvisionError(f"observation: {scenario.name} has no {brief(chosen)}. {suggest(chosen, offered)}")
    return Retina(scenario, spec) if chosen == "retina" else Frame(colour=chosen == "colour")


class Frame:
    """The first-person picture, as (240, 320, channels) bytes."""

    def __init__(self, colour: bool) -> None:
        self._channels = np.array([Channel.RED, Channel.GREEN, Channel.BLUE] if colour else [Channel.GREY], np.int64)

    def space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 255, (HEIGHT, WIDTH, len(self._channels)), np.uint8)

    def observe(self, game: Game, bodies: np.ndarray) -> np.ndarray:
        planes = np.empty((len(bodies), len(self._channels), HEIGHT, WIDTH), np.uint8)
        _draw(game.storage.view, bodies, self._channels, planes)
        return planes.transpose(0, 2, 3, 1)


class Retina:
    """One vector: the rays' kinds, their distances, their bearings, and then seven things that the body feels."""

    def __init__(self, scenario: Scenario, spec: Spec) -> None:
        far = max(math.hypot(*level.map.marks.shape) for level in scenario.levels)
        rays = np.repeat([(0, spec.n_kinds - 1), (0, 2 * spec.radius), (-180, 180)], spec.n_rays, axis=0)
        body = [(-far, far), (-far, far), (0, 1), (-180, 180), (0, far), (0, 1), (0, 1)]
        self._low, self._high = np.vstack([rays, body]).T

    def space(self) -> spaces.Space[Any]:
        return spaces.Box(self._low, self._high, dtype=np.float64)

    def observe(self, game: Game, bodies: np.ndarray) -> np.ndarray:
        vectors = np.empty((len(bodies), len(self._low)))
        _sense(game.storage.view, bodies, game.memory, vectors)
        return vectors


@kernel
def _draw(packed: Packed, bodies: np.ndarray, channels: np.ndarray, planes: np.ndarray) -> None:
    for row in range(len(bodies)):
        view = View(packed[0][packed[2][bodies[row]].eye], packed[1][0], *packed[2:])
        look_from(view, bodies[row])
        for plane in range(len(channels)):
            draw_channel(view, channels[plane], planes[row, plane])


@kernel
def _sense(packed: Packed, bodies: np.ndarray, memory: np.ndarray, vectors: np.ndarray) -> None:
    for row in range(len(bodies)):
        view = View(packed[0][packed[2][bodies[row]].eye], packed[1][0], *packed[2:])
        body, vector = bodies[row], vectors[row]
        look_from(view, body)
        kinds, distances = retina(view)
        count = len(kinds)
        for ray in range(count):
            vector[ray], vector[count + ray], vector[2 * count + ray] = kinds[ray], distances[ray], bearing(view, ray)
        felt = vector[3 * count :]
        felt[0], felt[1] = velocity(view)
        felt[2] = weapon_ready(view)
        _, felt[3], felt[4] = goal(view)
        felt[5] = view.bodies[body].thinks
        felt[6] = is_newborn(memory, body)
