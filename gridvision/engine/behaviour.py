"""Facts about how each role behaves, which the engine can count in any world. See `World.behaviour`."""

import math

import numpy as np

from gridvision.jit.intrinsics import as_records
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.records import Record, record
from gridvision.jit.simd import LANES, bits, load
from gridvision.physics.maths import length, wrap
from gridvision.physics.state import Kind
from gridvision.senses import coarse_retina, weapon_ready
from gridvision.sight.eye import KIND_MASK, View
from gridvision.sight.retina import is_foe_in_reach, shows_foe
from gridvision.world import BEHAVIOUR_FACTS

# One for each role, at the very start of the heap. The counts are those over which the two means are taken.
TALLY = record(**dict.fromkeys(BEHAVIOUR_FACTS, "f8"), decisions="f8", decisions_with_foes="f8", steps="f8")
TALLY_FLOATS = TALLY.itemsize // 8
BYTE = np.dtype(np.uint8)


def footprint_floats(n_bodies: int, n_cells: int) -> int:
    """Room for each body's last place and heading, and for a byte a cell, with a bit for each role that was there."""
    return 3 * n_bodies + math.ceil(n_cells / 8)


@kernel
def note_contact(view: View) -> None:
    """Note only whether a body has a foe in sight. If it has not cast all of its rays, few more are cast."""
    eye = view.eye
    sees_foe = _sees_foe(view) if eye.octagon or eye.retina_done else int(shows_foe(view))
    view.status.seers |= sees_foe << int(view.bodies[eye.body].role)


@inline
def may_see_foe(view: View) -> bool:
    """A quick test, which is true if the body does."""
    if view.eye.octagon:
        return True
    viewer, found = view.bodies[view.eye.body], False
    for index in range(len(view.bodies)):
        found |= is_foe_in_reach(view.eye, viewer, view.bodies[index])
    return found


@kernel
def note_sighting(heap: np.ndarray, view: View, action: Record) -> None:
    """Note at each decision whether the body has a foe in sight, for a world whose rules depend on that."""
    body = view.bodies[view.eye.body]
    body.sees_foe = _sees_foe(view)
    view.status.seers |= int(body.sees_foe) << int(body.role)


@kernel
def note_decision(heap: np.ndarray, view: View, action: Record) -> None:
    """Count what a body saw and chose."""
    body = view.bodies[view.eye.body]
    tally, sees_foe = _tally(heap, body.role), _sees_foe(view)
    if not view.status.seers >> body.role & 1:
        tally.first_contact = view.status.tick
    body.sees_foe, view.status.seers = sees_foe, view.status.seers | sees_foe << int(body.role)
    tally.decisions += 1
    tally.foe_in_sight += (sees_foe - tally.foe_in_sight) / tally.decisions
    tally.blind_shots += weapon_ready(view) and action.shoot > 0 and not (sees_foe or body.needs_foe)
    nearest = math.inf
    for index in range(len(view.bodies)):
        other = view.bodies[index]
        if other.health > 0 and other.team != body.team:
            nearest = min(nearest, length(other.x - body.x, other.y - body.y))
    if nearest < math.inf:
        tally.decisions_with_foes += 1
        tally.foe_range += (nearest - tally.foe_range) / tally.decisions_with_foes


@kernel
def note_moves(heap: np.ndarray, footprints: np.ndarray, bodies: np.ndarray, n_roles: int, width: int) -> None:
    """Count where the bodies have gone. One that is newly born has not travelled."""
    visitors = as_records(footprints[3 * len(bodies) :], BYTE)
    for index in range(len(bodies)):
        body = bodies[index]
        if body.health > 0 and body.role < n_roles:
            tally, cell, bit = _tally(heap, body.role), int(body.y) * width + int(body.x), 1 << int(body.role)
            if not body.newborn:
                tally.distance += length(body.x - footprints[3 * index], body.y - footprints[3 * index + 1])
                tally.steps += 1
                tally.turning += (abs(wrap(body.heading - footprints[3 * index + 2])) - tally.turning) / tally.steps
            tally.cells_visited += not visitors[cell] & bit
            visitors[cell] |= bit
        footprints[3 * index], footprints[3 * index + 1], footprints[3 * index + 2] = body.x, body.y, body.heading


@inline
def _tally(heap: np.ndarray, role: int) -> Record:
    return as_records(heap, TALLY)[role]


@inline
def _sees_foe(view: View) -> int:
    pixels, count = coarse_retina(view)
    found = 0
    for at in range(0, count, LANES):
        found |= bits(load(pixels, at) & KIND_MASK == Kind.FOE.value)
    return 1 if found else 0
