"""What passes between a game and an exported agent, and what any controller may ask of it. Portable Python."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from controllers.export.translation import each, given
from gridvision.physics.maths import wrap

__all__ = ["Action", "Senses"]

HAS_RAYS = given(bool)
HAS_PICTURE = given(bool)
FEELS_SPEED = given(bool)
FEELS_WEAPON = given(bool)
KNOWS_GOAL = given(bool)
KNOWS_HEADING = given(bool)
KNOWS_PLACE = given(bool)
FEELS_MOVES = given(bool)
IS_RANDOM = given(bool)
OWN_SENSES = given(tuple)  # the names of those that the world adds, and the game must supply
OWN_ACTIONS = given(tuple)
ARMED = given(bool)
HEARS = given(bool)
RING = given(bool)
OCTAGON = given(bool)

# What a ray hits.
EMPTY, OBSTACLE, FOE, FOE_MISSILE, FRIEND, FRIEND_MISSILE = range(6)
FIRST_OWN_KIND = FRIEND_MISSILE + 1
OWN_KINDS = given(int)  # how many kinds the world adds
KIND_COUNT = given(int)

RAYS = given(int)
SIGHT = given(float)  # how far the rays reach, in cells
FAR = 2 * SIGHT  # the distance of a ray that hits nothing
SPACING = given(float)  # the mean angle between rays
FIELD_OF_VIEW = given(float)  # degrees round the heading, outside which a ray shows nothing
NOISE = given(float)  # the chance that a ray shows nothing
INTERVAL = given(int)  # ticks from one decision to the next
MAX_TURN = given(float)  # degrees a decision
BRISK = given(float)  # a brisk speed, in cells a tick

# Of the rays, in degrees clockwise: from east on the map for a ring of rays, and from straight ahead for a fan.
ANGLES: Annotated[list[float], RAYS] = given(list)
# The cosine of each angle.
RAY_X: Annotated[list[float], RAYS] = given(list)
# The sine of each angle.
RAY_Y: Annotated[list[float], RAYS] = given(list)

RED, GREEN, BLUE, GREY = range(4)
WIDTH = given(int)  # of the picture, in pixels
HEIGHT = given(int)
BYTES_PER_PIXEL = given(int)

if HAS_RAYS:
    __all__ += ["ANGLES", "EMPTY", "FAR", "RAYS", "SIGHT", "bearing"]
if HAS_PICTURE:
    __all__ += ["BYTES_PER_PIXEL", "HEIGHT", "RED", "WIDTH", "Block"]


@dataclass(frozen=True)
class Block:
    """A rectangle within the frame. (x, y) is its top left corner."""

    channel: int
    x: int
    y: int
    width: int
    height: int


Picture = Callable[[Block], float]


class Senses:
    """All that the agent knows."""

    if HAS_RAYS:
        kinds: Annotated[list[int], RAYS]  # what each ray hits first
        distances: Annotated[list[float], RAYS]  # how far each ray goes, in cells
    if KNOWS_HEADING:
        heading: float  # where it faces, in degrees clockwise from east
    if FEELS_SPEED:
        speed_ahead: float  # its own speed forward, in cells a tick
        speed_right: float  # its own speed to its right, in cells a tick
    if FEELS_WEAPON:
        weapon_ready: bool  # whether a shot would leave now
    if KNOWS_GOAL:
        has_goal: bool  # whether there is a goal; walls do not hide it
        goal_bearing: float  # degrees to the right of ahead; 0 if there is none
        goal_distance: float  # cells in a straight line; 0 if there is none
    if HAS_PICTURE:
        picture: Picture  # the mean, from 0 to 1, of a block of the first-person frame
    if KNOWS_PLACE:
        body_x: float  # cells from the level's left edge, which only its memory of places reads
        body_y: float  # cells from the level's top edge
    if FEELS_MOVES:
        moved_ahead: float = 0.0  # cells that it has gone forward since its last decision, as it faces now
        moved_right: float = 0.0  # cells that it has gone to its right since then
    if IS_RANDOM:
        random_now: float  # a fresh random number, from 0 up to 1
        random_at_birth: float  # another, which it reads only at the first decision of a life
    if HEARS:
        heard_forward: float = 0.0  # the way to a shot that it has just heard, at length 1: forward; 0 if there is none
        heard_right: float = 0.0  # the same to its right
    for _ in each(OWN_SENSES):
        own: float = 0.0  # one of the world's own senses


@dataclass(frozen=True)
class Action:
    forward: float = 0.0  # effort ahead, from -1 to 1
    strafe: float = 0.0  # effort to the right, from -1 to 1
    turn: float = 0.0  # degrees to the right
    shoot: float = 0.0  # fire if this is above 0 and the weapon is ready
    for _ in each(OWN_ACTIONS):
        own: float = 0.0  # one of the world's own actions, from -1 to 1


def bearing(senses: Senses, ray: int) -> float:
    """Return the turn that would face the body along a ray."""
    return wrap(ANGLES[ray] - senses.heading) if RING else ANGLES[ray]


def ray_toward(senses: Senses, angle: float) -> int:
    """Return the ray nearest to a bearing."""
    if not RING:
        ray = math.floor((wrap(angle) - ANGLES[0]) / SPACING + 0.5)
        return 0 if ray < 0 else min(ray, RAYS - 1)
    on_map = wrap(angle) + senses.heading
    ray = math.floor((wrap(on_map - ANGLES[0] - 180) + 180) / SPACING + 0.5)
    if ray < 0 or ray >= RAYS:
        ray = 0
    # The rays are not evenly spread.
    if OCTAGON:
        while abs(wrap(ANGLES[(ray + 1) % RAYS] - on_map)) < abs(wrap(ANGLES[ray] - on_map)):
            ray = (ray + 1) % RAYS
        while abs(wrap(ANGLES[(ray + RAYS - 1) % RAYS] - on_map)) < abs(wrap(ANGLES[ray] - on_map)):
            ray = (ray + RAYS - 1) % RAYS
    return ray
