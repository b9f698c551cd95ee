"""The state of one game, in the form that every world shares."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gridvision.jit.kernels import inline
from gridvision.jit.records import Record, record
from gridvision.jit.references import passed_by_reference
from gridvision.physics.maths import direction, wrap

NOBODY = -1


class Kind(IntEnum):
    """What a ray hits, from the viewer's team. A world's own kinds are numbered on from `len(Kind)`."""

    EMPTY = 0
    OBSTACLE = 1
    FOE = 2
    FOE_MISSILE = 3
    FRIEND = 4
    FRIEND_MISSILE = 5


N_KINDS, MAX_KINDS = len(Kind), 16

MOVES = ("forward", "strafe", "turn", "shoot")  # the actions of every world. Its own follow these
MAX_ACTIONS, MAX_SENSES = 16, 32
ACTION = record(**dict.fromkeys(MOVES, "f8"))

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
    rng_state="u8",  # its own noise, so that drawing on it changes nothing in the world
    health="f8",  # it is in the game while this is above 0
    cooldown="f8",  # ticks until it can shoot again
    decided_x="f8",  # where it was at its last decision
    decided_y="f8",
    moved_x="f8",  # and how far it had then come since the one before
    moved_y="f8",
    number="i4",  # its place in `bodies`, `body_state`, `actions` and `senses`
    cell="u4",  # of `occupants`, in reading order: the one that it was last entered in
    role="i2",  # its place in the world's roles, and after those in its npcs
    parent="i2",  # set by `breed` until an ecology has given it that body's genes, and otherwise NOBODY
    team="i2",
    looks="i2",  # one of the world's own kinds, as which rays show it; or 0 for a friend or a foe
    eye="u2",
    sees_foe="?",  # whether it had one in sight at its last decision, if the engine was asked to note that
    needs_foe="?",  # whether its world cancels a shot that it chooses with none in sight
    ready="?",
    thinks="?",  # whether its controller is asked on this tick
    newborn="?",  # set to have its memory wiped
    blind="?",
)

MISSILE = record(x="f8", y="f8", vx="f8", vy="f8", ticks_left="f8", role="i4", team="i4")

# `cell` and `next` are for `thing_at`: the cell under which it is listed, and the next thing in that list.
THING = record(x="f8", y="f8", radius="f8", kind="i4", number="i4", cell="i4", next="i4", present="?")

STATUS = record(
    rng_state="u8",
    seed="u8",
    tick="i8",
    steps="i8",  # living, controlled bodies, summed over the ticks
    n_playing="i8",  # how many of those there are now
    n_missiles="i8",
    goal="i8",  # the body that is the goal, or NOBODY
    acting="i8",  # the body whose controller is running, or NOBODY while the world is
    n_listed="i8",  # for octagons: how much of their list of all that moves is up to date
    seers="i8",  # a bit for each role that has had a foe in sight, if that is being noted
    over="?",
    bred="?",  # whether any body has a `parent`
    things_listed="?",  # whether `first_things` has been brought up to date on this tick
)


@passed_by_reference
class WorldState(NamedTuple):
    """What a world's `reset` and `advance` work on. The first four are records, and the rest arrays."""

    status: Record  # STATUS
    settings: Record  # the world's numbers and switches
    facts: Record  # as the world declares them
    state: Record  # likewise
    bodies: np.ndarray  # of BODY, role after role
    body_state: np.ndarray  # as the world declares it, one a body
    actions: np.ndarray  # of ACTION and the world's own, one a body
    senses: np.ndarray  # the world's own, one a body
    missiles: np.ndarray  # of MISSILE; the first `n_missiles` are in flight
    things: np.ndarray  # of THING, kind after kind
    cells: np.ndarray  # (height, width) of terrain.CELL
    occupants: np.ndarray  # for each cell in reading order, the body that was last entered in it
    first_things: np.ndarray  # likewise, the first thing in each cell's list
    places: np.ndarray  # (n, 2): x and y of every zone's cells, zone after zone
    zones: np.ndarray  # where each zone begins in `places`, and where the last ends


@inline
def seen_as(body: Record, viewer: Record) -> int:
    """The kind as which one body's rays show another."""
    return body.looks or (Kind.FRIEND.value if body.team == viewer.team else Kind.FOE.value)


@inline
def face(body: Record, heading: float) -> None:
    """Turn a body to a heading: degrees clockwise from east."""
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
