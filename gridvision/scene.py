"""The state of one game, in the form that all three worlds share. Lengths are cells and times are ticks."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gridvision.chance import below
from gridvision.kernels import Record, inline, record
from gridvision.maths import direction, wrap

MAX_FACTS = 12
NOBODY = -1


class Kind(IntEnum):
    """What a ray hits, from the viewer's side of the game."""

    EMPTY = 0
    OBSTACLE = 1
    FOE = 2
    FOE_MISSILE = 3
    FRIEND = 4
    FRIEND_MISSILE = 5


ACTION = record(forward="f8", strafe="f8", turn="f8", shoot="f8")

BODY = record(
    x="f8",
    y="f8",
    vx="f8",
    vy="f8",
    heading="f8",
    ahead_x="f8",  # the heading as a unit vector
    ahead_y="f8",
    radius="f8",
    energy="f8",  # what is left to shoot with
    dice="u8",  # its own noise, so that drawing on it changes nothing in the world
    side="i8",  # 0 or 1: the index of its role. A side without a role is moved by the world
    health="i8",  # it is in the game while this is above 0
    cooldown="i8",  # ticks until it can shoot again
    clocks=("i8", 3),  # for the world's own use
    ready="?",
    thinks="?",  # whether its controller is asked on this tick
    newborn="?",  # set by a world to have its memory wiped
    blind="?",
)

MISSILE = record(x="f8", y="f8", vx="f8", vy="f8", ticks_left="f8", side="i8")

STATUS = record(
    dice="u8",
    tick="i8",
    steps="i8",  # living, controlled bodies, summed over the ticks
    n_missiles="i8",
    goal="i8",  # the body that is the goal, or NOBODY
    facts=("f8", MAX_FACTS),
    over="?",
)


class Scene(NamedTuple):
    """What a world's `reset` and `advance` work on."""

    status: Record  # STATUS
    rules: np.ndarray  # the world's settings: one record, as float64
    bodies: np.ndarray  # of BODY
    actions: np.ndarray  # of ACTION, one a body
    missiles: np.ndarray  # of MISSILE; the first `n_missiles` are in flight
    cells: np.ndarray  # (height, width) of terrain.CELL
    occupants: np.ndarray  # (height, width): the body that fills each cell, in worlds where bodies do
    places: np.ndarray  # (n, 2): x and y of every start zone's cells, zone after zone
    zones: np.ndarray  # where each zone begins in `places`, and where the last ends


@inline
def draw_place(scene: Scene, zone: int) -> tuple[int, int]:
    """Return a random cell of a start zone."""
    index = scene.zones[zone] + below(scene.status, scene.zones[zone + 1] - scene.zones[zone])
    return int(scene.places[index, 0]), int(scene.places[index, 1])


@inline
def spawn(body: Record, x: float, y: float, heading: float, health: int) -> None:
    """Put a body into the game, at rest and with no memories."""
    body.x, body.y, body.vx, body.vy = x, y, 0.0, 0.0
    face(body, heading)
    body.health, body.cooldown, body.energy = health, 0, 0.0
    body.ready = body.thinks = False
    body.newborn = True


@inline
def face(body: Record, heading: float) -> None:
    body.heading = wrap(heading)
    body.ahead_x, body.ahead_y = direction(body.heading)


@inline
def to_world(body: Record, forward: float, right: float) -> tuple[float, float]:
    """Turn a vector from a body's own axes to the map's."""
    return forward * body.ahead_x - right * body.ahead_y, forward * body.ahead_y + right * body.ahead_x


@inline
def to_body(body: Record, x: float, y: float) -> tuple[float, float]:
    """Turn a vector from the map's axes to a body's own: forward, and to the right."""
    return x * body.ahead_x + y * body.ahead_y, y * body.ahead_x - x * body.ahead_y


@inline
def launch(scene: Scene, shooter: Record, x: float, y: float, speed: float, distance: float) -> None:
    """Start a missile along the shooter's heading, to fly `distance` at the most."""
    missile = scene.missiles[scene.status.n_missiles]
    scene.status.n_missiles += 1
    missile.x, missile.y, missile.side = x, y, shooter.side
    missile.vx, missile.vy = speed * shooter.ahead_x, speed * shooter.ahead_y
    missile.ticks_left = distance / speed


@inline
def remove_missile(scene: Scene, index: int) -> None:
    """End a missile's flight. The last one takes its place, so go through them backward."""
    scene.status.n_missiles -= 1
    scene.missiles[index] = scene.missiles[scene.status.n_missiles]
