"""The perceptron as it is exported. Portable Python."""

from dataclasses import dataclass
from typing import Annotated

from controllers.export.interface import (
    BRISK,
    FIRST_OWN_KIND,
    FOE,
    KNOWS_GOAL,
    OBSTACLE,
    OWN_KINDS,
    RAYS,
    SIGHT,
    Action,
    Senses,
    bearing,
    ray_toward,
)
from controllers.export.translation import given
from gridvision.physics.maths import angle_of, direction, length, tanh, wrap

SHOOTS = given(bool)
INPUT_COUNT = given(int)
FULL_TURN = given(float)  # degrees


@dataclass(frozen=True)
class Weights:
    """From one input."""

    thrust: float
    turn: float
    if SHOOTS:
        shoot: float


@dataclass(frozen=True)
class Brain:
    weights: Annotated[list[Weights], INPUT_COUNT]


class Memory:
    """A perceptron remembers nothing: this is room to work in."""

    inputs: Annotated[list[float], INPUT_COUNT]


def wall_along(senses: Senses, angle: float) -> float:
    """Return how close a wall is along a bearing: 1 when touching, 0 when out of sight."""
    ray = ray_toward(senses, angle)
    return max(1 - senses.distances[ray] / SIGHT, 0.0) if senses.kinds[ray] == OBSTACLE else 0.0


def nearest_ray(senses: Senses, kind: int) -> int:
    """Return the shortest ray that shows a kind, or -1."""
    best = -1
    for ray in range(RAYS):
        if senses.kinds[ray] == kind and (best < 0 or senses.distances[ray] < senses.distances[best]):
            best = ray
    return best


def middle_of(senses: Senses, nearest: int) -> float:
    """Return the bearing of the middle of the thing that a ray hits."""
    toward, spread, count = bearing(senses, nearest), 0.0, 0
    for ray in range(RAYS):
        if senses.kinds[ray] == senses.kinds[nearest] and senses.distances[ray] < senses.distances[nearest] + 0.5:
            off = wrap(bearing(senses, ray) - toward)
            if abs(off) < 45:
                spread += off
                count += 1
    return wrap(toward + spread / count)


def point(inputs: list[float], slot: int, angle: float, size: float) -> None:
    cosine, sine = direction(angle)
    inputs[slot], inputs[slot + 1], inputs[slot + 2] = sine, cosine, size


def encode_inputs(senses: Senses, inputs: list[float]) -> None:
    for slot in range(INPUT_COUNT):
        inputs[slot] = wall_along(senses, 45.0 * slot) if slot < 8 else 0.0
    ahead, right = senses.speed_ahead, senses.speed_right
    inputs[8] = wall_along(senses, angle_of(ahead, right))
    inputs[9], inputs[10], inputs[11] = ahead / BRISK, right / BRISK, length(ahead, right) / BRISK
    if KNOWS_GOAL:
        if senses.has_goal:
            point(inputs, 12, senses.goal_bearing, senses.goal_distance / (senses.goal_distance + SIGHT))
    else:
        foe = nearest_ray(senses, FOE)
        if foe >= 0:
            point(inputs, 12, middle_of(senses, foe), senses.distances[foe] / (senses.distances[foe] + SIGHT))
    inputs[15] = 1.0
    if OWN_KINDS:
        for own in range(OWN_KINDS):
            ray = nearest_ray(senses, FIRST_OWN_KIND + own)
            if ray >= 0:
                point(inputs, 16 + 3 * own, middle_of(senses, ray), SIGHT / (senses.distances[ray] + SIGHT))


def decide(brain: Brain, memory: Memory, senses: Senses) -> Action:
    encode_inputs(senses, memory.inputs)
    thrust, turn, shoot = 0.0, 0.0, 0.0
    for slot in range(INPUT_COUNT):
        thrust += brain.weights[slot].thrust * memory.inputs[slot]
        turn += brain.weights[slot].turn * memory.inputs[slot]
        if SHOOTS:
            shoot += brain.weights[slot].shoot * memory.inputs[slot]
    return Action(1.0 if thrust >= 0 else 0.0, 0.0, FULL_TURN * tanh(turn), shoot)
