"""The eye: a world's optics, and what has been seen so far on this tick."""

from typing import NamedTuple

import numpy as np

from gridvision.jit.kernels import inline
from gridvision.jit.records import Record, record
from gridvision.jit.references import passed_by_reference, with_first
from gridvision.jit.simd import LANES
from gridvision.physics.maths import direction
from gridvision.physics.state import MAX_ACTIONS, MAX_SENSES
from gridvision.physics.terrain import one_over
from gridvision.spec import MAX_CARDS, MAX_RADIUS, MAX_RAYS, Spec

HANDFUL = 2 * LANES  # so many moving things are looked through at once
BRUSH = 8 * LANES  # and so many of an octagon's rays are painted at once
WIDTH, HEIGHT = 320, 240
MAP_SIDE, MAX_REACH = 64, 24  # of a memory of places: its side, and the cells of a ray that it notes

# A coarse pixel is 16 bits: the square of the distance, rounded up, and then the kind.
SQUARE_SHIFT, KIND_MASK = 4, 15
FAR, BEYOND = 99, 2**12 - 1  # beyond so many cells, the square is the highest that fits. Any other is kept below that
EMPTY_PIXEL = BEYOND << SQUARE_SHIFT  # an octagon's, for a ray that hits nothing

# A cell of an octagon: its pixel, with no kind; and where the stencil begins that picks out the rays through it.
SPOT = np.dtype((np.record, [("pixel", "u2"), ("stencil", "u2")]))

EYE = record(
    # The optics.
    see="i8",  # the handle of the kernel that fills in its retina, so that no controller is compiled with any
    n_rays="i8",
    radius="f8",  # how far the rays reach; those that hit nothing report twice this
    spacing="f8",  # the mean angle between rays
    ring="?",
    octagon="?",
    picture="?",
    armed="?",
    masked="?",  # whether either of the next two can hide a ray
    half_view="f8",
    noise="f8",
    missile_radius="f8",
    angles=("f8", MAX_RAYS),  # on the map for a ring, else from the heading
    ray_x=("f8", MAX_RAYS),
    ray_y=("f8", MAX_RAYS),
    per=("f8", (MAX_RAYS, 2)),  # one over each of those two
    rim=("i1", (MAX_RAYS, 2)),  # an octagon's rim cells
    half_side="i8",
    spots=(SPOT, (2 * MAX_RADIUS + 1) ** 2),
    stencils=("u2", 2**14),  # 0 for the rays that are painted, and all ones for the rest
    table_start="i8",  # where its rows begin in the view's table
    table_width="i8",  # and how many it has there for each cell; 0 if it has none
    eye_height="f8",
    wall_height="f8",
    body_height="f8",
    n_cards="i8",
    outline=("f8", (MAX_CARDS, 2)),
    extent=("i8", (2, 2)),  # the grid lines between which the map's open cells lie, along x and then y
    n_pillars="i8",  # the wall cells within that
    pillar_x=("f8", LANES),  # and their middles, if they fit
    pillar_y=("f8", LANES),
    # For each of the role's senses and actions, its place in a body's record of all the world's.
    n_senses="i8",
    sense_slots=("u1", MAX_SENSES),
    senses_size="i8",
    n_actions="i8",
    action_slots=("u1", MAX_ACTIONS),
    # Whose eye it is now, and what that body has asked for.
    body="u4",
    retina_done="?",
    kinds=("i8", MAX_RAYS),
    distances=("f8", MAX_RAYS),
    chosen=("i4", LANES),  # a few rays to be cast together, and what the tables hold for each
    chosen_x=("f8", LANES),
    chosen_y=("f8", LANES),
    chosen_entries=("u2", LANES),
    pixels_done="?",
    pixels=("u2", MAX_RAYS + BRUSH),  # the spare ones are 0
    found=("u2", (2, HANDFUL)),  # the spots in which a handful stand, and their kinds
    strips_done="i8",  # a bit for each strip of the picture's columns
    wall_top=("u2", WIDTH + LANES),  # down a column come ceiling, wall, foe and floor; any may have no rows
    foe_top=("u2", WIDTH + LANES),
    floor_top=("u2", WIDTH + LANES),
    shaded=("u2", WIDTH + LANES),  # all ones where the wall runs across the map
    nearness=("f8", WIDTH),  # one over the wall's depth
    box=("f8", 4),  # one over the distance to each side of a rectangle beyond which nothing is seen
    shut="?",  # whether there is no wall inside it
    pillars_ahead="i8",  # a bit for each
    pillar_left=("f8", LANES),  # the slopes between which each is seen
    pillar_right=("f8", LANES),
    sums=("u2", WIDTH + LANES),  # down each column of a band
    drawn=("u1", (4, WIDTH)),  # for drawing: each column's three row numbers, and its wall's shade
    # Room in which a memory of places finds its route.
    passed=("u2", LANES * (MAX_REACH + 2)),  # the cells that some rays pass through
    n_queued="i8",
    queue=("u2", MAP_SIDE**2 + 1),
    depths=("i2", MAP_SIDE**2),
    friends=("i2", 4),  # the cells of some that are in sight
    n_friends="i8",
)


@passed_by_reference
class View(NamedTuple):
    """What a controller is given to see with. Pass it to the senses: its fields are the engine's own."""

    eye: Record
    status: Record
    bodies: np.ndarray
    missiles: np.ndarray
    things: np.ndarray
    cells: np.ndarray
    wall_table: np.ndarray  # for each cell and each ray of a ring: an octagon's pixel of wall, or any other's face
    listed: np.ndarray  # for octagons: all that moves, as spatial_index.py keeps it
    senses: np.ndarray  # the world's own, as floats


def new_eye(spec: Spec) -> Record:
    """Return an eye for a spec. An octagon still needs its tables."""
    eye: Record = np.zeros(1, EYE)[0]
    count = spec.n_rays
    eye.n_rays, eye.radius, eye.ring = count, spec.radius, spec.ring
    eye.picture, eye.armed, eye.missile_radius = spec.picture, spec.armed, spec.missile_radius
    eye.eye_height, eye.wall_height, eye.body_height = spec.heights
    eye.n_cards, eye.outline[: len(spec.outline)] = len(spec.outline), spec.outline
    eye.masked, eye.half_view, eye.noise = (
        spec.field_of_view < 360 or spec.noise > 0,
        spec.field_of_view / 2,
        spec.noise,
    )
    eye.spacing = 360 / count if spec.ring else spec.angles[1] - spec.angles[0]
    eye.angles[:count] = spec.angles
    eye.ray_x[:count], eye.ray_y[:count] = zip(*map(direction, spec.angles), strict=True)
    eye.per[:count] = [[*map(one_over, direction(angle))] for angle in spec.angles]
    return eye


@inline
def look_from(view: View, eyes: np.ndarray, body: int) -> View:
    """Return the view with a body's own eye, which has forgotten all that it saw."""
    view.status.n_listed = 0
    return hand_on(view, eyes, body)


@inline
def hand_on(view: View, eyes: np.ndarray, body: int) -> View:
    """The same, when nothing has moved since the last look."""
    eye = eyes[view.bodies[body].eye]
    eye.body, eye.retina_done, eye.pixels_done, eye.strips_done = body, False, False, 0
    return with_first(view, eye)
