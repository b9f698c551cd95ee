"""The eye: a world's optics, and what has been seen so far on this tick."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gridvision.kernels import Record, inline, record
from gridvision.lanes import LANES
from gridvision.maths import direction

MAX_RAYS = 256
MAX_RADIUS = 40  # of an octagon: the largest with no more than MAX_RAYS
HANDFUL = 3 * LANES  # of things, which an octagon looks for at once
WIDTH, HEIGHT = 320, 240

# A coarse pixel is 16 bits: the distance rounded up to whole cells, then in an octagon its rank among the
# distances that round alike, and last the kind.
CELLS_SHIFT, RANK_SHIFT, KIND_MASK = 9, 3, 7
MAX_CELLS = 100  # anything further is shown as this far

# A cell of an octagon: its pixel, with no kind; how many rays pass through it; and the first of those.
SPOT = np.dtype((np.record, np.dtype([("pixel", "u2"), ("n_rays", "u2"), ("rays", "u1", 3)], align=True)))

EYE = record(
    # The optics.
    n_rays="i8",
    radius="f8",  # how far the rays reach; those that hit nothing report twice this
    spacing="f8",  # the mean angle between rays
    ring="?",
    octagon="?",
    picture="?",
    angles=("f8", MAX_RAYS),  # on the map for a ring, else from the heading
    ray_x=("f8", MAX_RAYS),
    ray_y=("f8", MAX_RAYS),
    rim=("i1", (MAX_RAYS, 2)),  # an octagon's rim cells
    half_side="i8",
    spots=(SPOT, (2 * MAX_RADIUS + 1) ** 2),
    lengths=("f4", 2**16 >> RANK_SHIFT),  # an octagon's exact distance for each pixel
    empty="u2",  # its pixel for a ray that hits nothing
    eye_height="f8",
    wall_height="f8",
    body_height="f8",
    # Whose eye it is now, and what that body has asked for.
    body="i8",
    retina_done="?",
    kinds=("u1", MAX_RAYS),
    distances=("f8", MAX_RAYS),
    pixels_done="?",
    pixels=("u2", MAX_RAYS),
    n_things="i8",  # in the view's list, or 0 if that has yet to be made
    found=("u2", HANDFUL),  # the spots in which they stand
    strips_done="i8",  # a bit for each strip of the picture's columns
    wall_top=("u2", WIDTH + LANES),  # down a column come ceiling, wall, foe and floor; any may have no rows
    foe_top=("u2", WIDTH + LANES),
    floor_top=("u2", WIDTH + LANES),
    shaded=("u2", WIDTH + LANES),  # above 0 where the wall runs across the map
    box=("f8", 4),  # one over the distance to each side of a rectangle beyond which nothing is seen
    shut="?",  # whether there is no wall inside it
    drawn=("u1", (4, WIDTH)),  # for drawing: each column's three row numbers, and its wall's shade
)


class View(NamedTuple):
    """What a controller is given to see with. Pass it to the senses: its fields are the engine's own."""

    eye: Record
    status: Record
    bodies: np.ndarray
    missiles: np.ndarray
    cells: np.ndarray
    wall_table: np.ndarray  # (cells, rays): an octagon's pixels of walls, or no rows
    things: np.ndarray  # rows of x, y and kind: all that moves in an octagon's world


@dataclass(frozen=True, kw_only=True)
class Spec:
    """What a world offers a body: all that a controller may know in order to size itself."""

    angles: tuple[float, ...]  # of the rays, clockwise: on the map for a ring, else from the heading
    ring: bool  # whether the rays go all the way round
    radius: float  # how far they reach, in cells
    picture: bool  # whether there is a 320 × 240 first-person frame
    armed: bool
    goal: bool
    max_turn: float  # degrees an action
    speed: float  # a brisk speed, in cells a tick

    @property
    def n_rays(self) -> int:
        return len(self.angles)


def new_eye(spec: Spec) -> Record:
    """Return an eye with plain rays and no picture. A world adds what else it has."""
    eye: Record = np.zeros(1, EYE)[0]
    count = spec.n_rays
    eye.n_rays, eye.radius, eye.ring = count, spec.radius, spec.ring
    eye.spacing = 360 / count if spec.ring else spec.angles[1] - spec.angles[0]
    eye.angles[:count] = spec.angles
    eye.ray_x[:count], eye.ray_y[:count] = zip(*map(direction, spec.angles), strict=True)
    return eye


@inline
def look_from(eye: Record, body: int) -> None:
    """Give the eye to a body, forgetting all that it saw."""
    eye.n_things = 0
    hand_on(eye, body)


@inline
def hand_on(eye: Record, body: int) -> None:
    """The same, when nothing has moved since the last look."""
    eye.body, eye.retina_done, eye.pixels_done, eye.strips_done = body, False, False, 0
