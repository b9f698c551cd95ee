"""All that a controller can know. Each sense is worked out only when it is asked for.

These functions work alike in plain Python and in compiled code. Distances are in cells. Bearings are in
degrees from the body's heading, positive to the right. A blind body sees an empty retina, a plain grey
picture and no goal, and still feels its own speed and weapon, and the senses that its world has added.
"""

from typing import Any

import numpy as np

from gridvision.jit.intrinsics import as_row, floor, nonnegative
from gridvision.jit.kernels import call, inline, kernel
from gridvision.jit.records import Record
from gridvision.jit.simd import COUNTING, Vector, convert, load, maximum, splat, where
from gridvision.physics.maths import angle_of, length, wrap
from gridvision.physics.rng import next_u64, scramble
from gridvision.physics.state import NOBODY, to_body
from gridvision.sight.eye import BEYOND, SQUARE_SHIFT, View
from gridvision.sight.picture import Channel, mean_of_block
from gridvision.sight.rays import cast_ray
from gridvision.sight.retina import Seen, cast_chosen
from gridvision.spec import MAX_RAYS

_ROOTS = np.sqrt(np.arange(BEYOND + 1, dtype=np.float32)).astype(float)  # as `see_octagon` rounds them


@inline
def retina(view: View) -> tuple[np.ndarray, np.ndarray]:
    """Return each ray's kind and distance, from left to right. Copy what you want to keep.

    A ring starts straight down the map, whatever the heading. An empty ray reports twice the eye's radius.
    """
    eye = view.eye
    if not eye.retina_done:
        call(eye.see, (view, True))
    count = nonnegative(eye.n_rays)
    return eye.kinds[:count], eye.distances[:count]


@inline
def retina_in_lanes(view: View) -> tuple[np.ndarray, np.ndarray, int]:
    """Return the same with spare room after the last ray, so that it can be read in lanes; and the number of rays."""
    count = len(retina(view)[0])
    return view.eye.kinds[:], view.eye.distances[:], count


@inline
def coarse_retina(view: View) -> tuple[np.ndarray, int]:
    """Return the retina as coarse pixels, and their number. An octagon makes these far faster than a `retina`.

    Empty pixels fill out the row, so that it can be read in lanes.
    """
    if not view.eye.pixels_done:
        call(view.eye.see, (view, False))
    return view.eye.pixels, nonnegative(view.eye.n_rays)


@inline
def distance_along(view: View, ray: int) -> float:
    """Return the exact distance for a pixel of `coarse_retina` that is not empty."""
    eye, ray = view.eye, ray & MAX_RAYS - 1
    return _ROOTS[eye.pixels[ray] >> SQUARE_SHIFT] if eye.octagon else eye.distances[ray]


@inline
def ray_direction(view: View, ray: int) -> tuple[float, float]:
    """Return a ray as a unit vector: along the map's axes for a ring, and otherwise forward and to the right."""
    return view.eye.ray_x[ray & MAX_RAYS - 1], view.eye.ray_y[ray & MAX_RAYS - 1]


@inline
def ray_directions(view: View) -> tuple[np.ndarray, np.ndarray]:
    """Return the same for all rays, as two rows that can be read in lanes."""
    return view.eye.ray_x[:], view.eye.ray_y[:]


@inline
def compass(view: View) -> float:
    """Return the body's heading on the map, which a ring of rays reveals. Any other eye gives 0."""
    return wrap(view.eye.angles[0] - bearing(view, 0))


@inline
def sight_radius(view: View) -> float:
    """Return how far the rays reach."""
    return view.eye.radius


@inline
def bearing(view: View, ray: int) -> float:
    """Return the turn that would face the body along a ray."""
    eye = view.eye
    if not -eye.n_rays <= ray < eye.n_rays:
        raise IndexError("there is no such ray")
    ray = ray if ray >= 0 else ray + eye.n_rays
    return wrap(eye.angles[ray] - view.bodies[eye.body].heading) if eye.ring else eye.angles[ray]


@inline
def ray_toward(view: View, angle: float) -> int:
    """Return the ray nearest to a bearing. Outside a field of view, that is the ray at its edge."""
    eye = view.eye
    count, ray = eye.n_rays, int(_rays_round(view, angle))
    if not eye.ring:
        return min(max(ray, 0), count - 1)
    angle = wrap(angle) + view.bodies[eye.body].heading
    ray = ray if 0 <= ray < count else 0
    if eye.octagon:  # its rays are not evenly spread
        for step in (1, count - 1):
            while abs(wrap(eye.angles[(ray + step) % count] - angle)) < abs(wrap(eye.angles[ray] - angle)):
                ray = (ray + step) % count
    return ray


@inline
def _rays_round(view: View, angle: Any) -> Any:
    """How many rays, were they evenly spread, lie between the first and a bearing. It works on lanes as well."""
    eye, angle = view.eye, wrap(angle)
    if eye.ring:
        return floor((wrap(angle + view.bodies[eye.body].heading - eye.angles[0] - 180) + 180) / eye.spacing + 0.5)
    return floor((angle - eye.angles[0]) / eye.spacing + 0.5)


@kernel
def look(view: View, angle: float) -> tuple[int, float]:
    """Return the kind and distance on the ray nearest to a bearing, casting no other ray."""
    eye, ray = view.eye, ray_toward(view, angle)
    if eye.retina_done or eye.octagon or view.bodies[eye.body].blind:
        kinds, distances = retina(view)
        return int(kinds[ray]), distances[ray]
    return cast_ray(view, ray)


@inline
def looks(view: View, angles: Vector, count: int) -> Seen:
    """The same for the bearings in the first few lanes."""
    eye = view.eye
    if eye.octagon:
        kinds, distances = splat(np.uint8(0)), splat(0.0)
        for lane in range(count):
            (kind, distance), here = look(view, angles[lane]), load(COUNTING, 0) == lane
            kinds, distances = where(here, kind, kinds), where(here, distance, distances)
        return kinds, distances
    rays = maximum(convert(_rays_round(view, angles), np.int32), 0)
    return cast_chosen(view, where(rays >= eye.n_rays, 0 if eye.ring else eye.n_rays - 1, rays), count)


@inline
def nearest(view: View, kind: int) -> tuple[bool, float, float]:
    """Return whether a thing of this kind is in sight, the bearing of the nearest one's middle, and its distance."""
    kinds, distances = retina(view)
    best = -1
    for ray in range(len(kinds)):
        if kinds[ray] == kind and (best < 0 or distances[ray] < distances[best]):
            best = ray
    if best < 0:
        return False, 0.0, 0.0
    toward = bearing(view, best)
    spread, count = 0.0, 0
    for ray in range(len(kinds)):
        if kinds[ray] == kind and distances[ray] < distances[best] + 0.5:
            off = wrap(bearing(view, ray) - toward)
            if abs(off) < 45:
                spread, count = spread + off, count + 1
    return True, wrap(toward + spread / count), distances[best]


@inline
def grey(view: View, x: int, y: int, width: int, height: int) -> float:
    """Return the mean grey, from 0 to 1, of a rectangle of the 320 × 240 frame, clipped to it.

    (x, y) is the top left corner. A world without a picture shows plain grey.
    """
    return mean_of_block(view, Channel.GREY.value, int(x), int(y), int(width), int(height))


@inline
def colour(view: View, channel: int, x: int, y: int, width: int, height: int) -> float:
    """Return the same as `grey` for channel 0 (red), 1 (green), 2 (blue) or 3 (grey)."""
    return mean_of_block(view, int(channel) & 3, int(x), int(y), int(width), int(height))


@inline
def velocity(view: View) -> tuple[float, float]:
    """Return the body's own speed forward and to its right, in cells a tick."""
    body = view.bodies[view.eye.body]
    return to_body(body, body.vx, body.vy)


@inline
def moved(view: View) -> tuple[float, float]:
    """Return how far the body has gone since its last decision: forward and to the right, as it faces now."""
    body = view.bodies[view.eye.body]
    return to_body(body, body.moved_x, body.moved_y)


@inline
def weapon_ready(view: View) -> bool:
    """Return whether the body would fire if it chose to now."""
    return view.bodies[view.eye.body].ready & view.eye.armed


@inline
def goal(view: View) -> tuple[bool, float, float]:
    """Return whether there is a goal, its bearing and its distance. Walls do not hide it."""
    body = view.bodies[view.eye.body]
    if view.status.goal == NOBODY or body.blind:
        return False, 0.0, 0.0
    target = view.bodies[view.status.goal]
    forward, right = to_body(body, target.x - body.x, target.y - body.y)
    return True, angle_of(forward, right), length(forward, right)


@inline
def own_sense(view: View, place: int) -> float:
    """Return one of the world's custom senses, by its index in `spec.senses`."""
    eye = view.eye
    if not 0 <= place < eye.n_senses:
        raise IndexError("there is no such sense: they are counted from 0, as in spec.senses")
    return view.senses[eye.body * eye.senses_size + eye.sense_slots[place]]


@inline
def set_action(view: View, action: Record, place: int, value: float) -> None:
    """Set an action by its index in `spec.actions`, for a controller that must work in any world."""
    if not 0 <= place < view.eye.n_actions:
        raise IndexError("there is no such action: they are counted from 0, as in spec.actions")
    as_row(action)[view.eye.action_slots[place]] = value


@inline
def noise(view: View) -> float:
    """Return a new random number from 0 up to 1. The episode's seed decides them all."""
    return float(next_u64(view.bodies[view.eye.body]) >> np.uint64(11)) * 2.0**-53


@inline
def episode_noise(view: View) -> float:
    """Return a random number from 0 up to 1 that is the same for all bodies, and throughout an episode."""
    return float(scramble(view.status.seed) >> np.uint64(11)) * 2.0**-53
