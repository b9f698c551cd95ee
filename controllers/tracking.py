"""The retina as a few vectors, and things followed from one decision to the next. It uses only the senses.

A vector is a complex number in a frame that does not turn with the body: a ring of rays is its own compass, and
any other eye counts the turns that it has made.
"""

import math

import numpy as np

from gridvision.controller import as_floats
from gridvision.jit.kernels import inline
from gridvision.jit.records import Record, record
from gridvision.jit.simd import LANES, bits, load, lowest_bit
from gridvision.physics.maths import angle_of, clamp, direction, wrap
from gridvision.physics.state import Kind
from gridvision.senses import coarse_retina, compass, distance_along, goal, ray_direction, velocity
from gridvision.sight.eye import BEYOND, KIND_MASK, SQUARE_SHIFT, View
from gridvision.spec import Spec

GATE = 2.5  # cells from where a thing was expected, within which it is taken for the same thing
LOYALTY = 2.0  # cells by which another thing must be nearer, to be followed in its place
CLUMP = 0.9  # cells within which the ends of rays are taken for one thing
MEMORY = 5  # decisions for which a foe that is out of sight is still followed
WALL_REACH = 4.0  # cells within which a wall pushes
NEAR_MISS = 2.5  # cells within which a passing missile is worth swerving from
SHOT_SPEED = 2.0  # times a brisk speed: what a missile is assumed to fly at, toward the body, when first seen
HANDFUL = 4 * LANES  # rays that are looked through at once

# What a controller is told of its body.
BUILD = record(sight="f8", speed="f8", max_turn="f8", interval="f8", ring="?", has_goal="?")

# Where a thing is from the body, its own velocity, and for how many decisions it has been seen and then lost.
TRACK = record(place="c16", velocity="c16", seen="i8", lost="i8")

PERCEPT = record(
    heading="f8",
    ahead="c16",
    velocity="c16",
    spin="c16",  # what turns a ray's direction into this frame
    walls="c16",  # the sum of pushes away from those that are near
    tracks=(TRACK, 2),
)
FOE, MISSILE = 0, 1  # the tracks. In a world with a goal, that is the foe

Pixels = tuple[np.ndarray, int]  # as `coarse_retina` returns them


def build_of(spec: Spec) -> np.ndarray:
    return as_floats(BUILD, spec.radius, spec.speed, spec.max_turn, spec.interval, spec.ring, spec.goal)


@inline
def size(vector: complex) -> float:
    return math.sqrt(vector.real * vector.real + vector.imag * vector.imag)


@inline
def scaled(vector: complex, factor: float) -> complex:
    return complex(vector.real * factor, vector.imag * factor)


@inline
def unit(vector: complex) -> complex:
    """The same direction at length 1, or 0 for no direction."""
    return scaled(vector, 1 / max(size(vector), 1e-9))


@inline
def limited(vector: complex, most: float) -> complex:
    if vector.real * vector.real + vector.imag * vector.imag < 0.999 * most * most:  # which needs no root
        return vector
    return scaled(vector, most / max(size(vector), most))


@inline
def toward(angle: float) -> complex:
    x, y = direction(angle)
    return complex(x, y)


@inline
def perceive(percept: Record, build: Record, view: View, trust: float, agility: float) -> Pixels:
    """Look, bring the percept up to date, and return what was seen.

    A foe's track is an alpha-beta filter: `trust` and `agility` are the shares of a surprise that go into its place
    and into its velocity.
    """
    if build.ring:
        percept.heading = compass(view)
    percept.ahead = toward(percept.heading)
    forward, right = velocity(view)
    moving = complex(forward, right) * percept.ahead
    shift, percept.velocity = scaled(moving + percept.velocity, build.interval / 2), moving
    percept.spin = spin = complex(1.0, 0.0) if build.ring else percept.ahead
    seen = coarse_retina(view)  # only now, so that the processor can look while it is still working those out
    percept.walls = push_from(view, seen, Kind.OBSTACLE.value, WALL_REACH, spin)
    for which in range(2):
        track = percept.tracks[which]
        track.place += scaled(track.velocity, build.interval) - shift
        found, place = find(view, seen, Kind.FOE.value + which, track, spin)
        if which == FOE and build.has_goal:
            found, angle, distance = goal(view)
            place = scaled(toward(angle) * percept.ahead, distance)
        if not found:
            track.lost += 1
            if which == MISSILE or track.lost > MEMORY:
                track.seen = 0
        elif track.seen and size(place - track.place) < GATE + which:
            surprise = place - track.place
            track.place += scaled(surprise, 1.0 if which == MISSILE else trust)
            gain = 0.7 if which == MISSILE else max(agility, 0.8 / (track.seen + 1))
            track.velocity += scaled(surprise, gain / build.interval)
            track.seen, track.lost = track.seen + 1, 0
        else:
            track.place, track.velocity = place, scaled(unit(place), -SHOT_SPEED * build.speed * which)
            track.seen, track.lost = 1, 0
        if not track.seen:
            track.place = track.velocity = complex(0.0, 0.0)
    return seen


@inline
def push_from(view: View, seen: Pixels, kind: int, reach: float, spin: complex) -> complex:
    """The sum of pushes away from all of a kind that is in reach: stronger when nearer, and at most 1."""
    (pixels, n_rays), x, y = seen, 0.0, 0.0
    for first in range(0, n_rays, HANDFUL):
        rays = _rays_of(pixels, first, kind, reach)
        while rays:
            ray, rays = first + lowest_bit(rays), rays & rays - 1
            nearness = max(1 - distance_along(view, ray) / reach, 0.0)
            across, down = ray_direction(view, ray)
            x, y = x - across * nearness, y - down * nearness
    return limited(scaled(complex(x, y) * spin, 16 / n_rays), 1.0)


@inline
def find(view: View, seen: Pixels, kind: int, track: Record, spin: complex) -> tuple[bool, complex]:
    """The middle of the nearest thing of a kind, with a preference for the one that is being followed."""
    (pixels, n_rays), best, least = seen, complex(0.0, 0.0), math.inf
    for first in range(0, n_rays, HANDFUL):
        rays = _rays_of(pixels, first, kind, math.inf)
        while rays:
            ray, rays = first + lowest_bit(rays), rays & rays - 1
            end = _end_of(view, ray, spin)
            cost = distance_along(view, ray) + (min(size(end - track.place), LOYALTY) if track.seen else 0.0)
            if cost < least:
                best, least = end, cost
    if least == math.inf:
        return False, best
    total, count = complex(0.0, 0.0), 0
    for first in range(0, n_rays, HANDFUL):
        rays = _rays_of(pixels, first, kind, math.inf)
        while rays:
            end, rays = _end_of(view, first + lowest_bit(rays), spin), rays & rays - 1
            if size(end - best) < CLUMP:
                total, count = total + end, count + 1
    return True, scaled(total, 1 / count)


@inline
def _rays_of(pixels: np.ndarray, first: int, kind: int, reach: float) -> int:
    """A bit for each of a handful of rays that shows a kind. Most that show it out of reach are left out."""
    some, most = load(pixels, first, HANDFUL), int(min(reach * reach + 1, BEYOND)) << SQUARE_SHIFT | KIND_MASK
    return bits((some & KIND_MASK == kind) & (some <= most))


@inline
def _end_of(view: View, ray: int, spin: complex) -> complex:
    (across, down), distance = ray_direction(view, ray), distance_along(view, ray)
    return complex(across * distance, down * distance) * spin


@inline
def swerve(percept: Record) -> complex:
    """The way out of the nearest missile's path: longer the closer it will pass, and 0 if it is going away."""
    missile = percept.tracks[MISSILE]
    course = unit(missile.velocity - percept.velocity)
    relative = missile.place * course.conjugate()  # how far it is past the body, and how far to one side
    if not missile.seen or relative.real >= 0:
        return complex(0.0, 0.0)
    urgency = max(1 - abs(relative.imag) / NEAR_MISS, 0.0)
    return course * complex(0.0, urgency if relative.imag < 0 else -urgency)


@inline
def intercept(way: complex, velocity: complex, shot_speed: float) -> complex:
    """The direction in which a shot keeps pace with a foe's motion across the line of sight."""
    across = clamp((velocity * way.conjugate()).imag / shot_speed, -0.9, 0.9)
    return way * complex(math.sqrt(1 - across * across), across)


@inline
def steer(percept: Record, build: Record, aim: complex, push: complex, action: Record) -> None:
    """Turn toward `aim`, as far as the body can, and push along `push`, which is at most of length 1."""
    way = aim * percept.ahead.conjugate()
    action.turn = clamp(angle_of(way.real, way.imag), -build.max_turn, build.max_turn)
    percept.heading = wrap(percept.heading + action.turn)
    effort = push * toward(percept.heading).conjugate()
    action.forward, action.strafe = effort.real, effort.imag
