"""Rays cast through continuous space, for worlds whose bodies do not fill cells. All but walls look round."""

import math

from gridvision.jit.kernels import inline
from gridvision.physics.state import Kind, seen_as, to_world
from gridvision.sight.eye import View
from gridvision.sight.faces import to_wall
from gridvision.sight.masking import is_masked


@inline
def cast_ray(view: View, ray: int) -> tuple[int, float]:
    """Return the kind and distance of the first thing along one ray."""
    eye = view.eye
    viewer = view.bodies[eye.body]
    if eye.masked and is_masked(eye, viewer, view.status, ray):
        return Kind.EMPTY.value, 2 * eye.radius
    dx, dy = eye.ray_x[ray], eye.ray_y[ray]
    if not eye.ring:
        dx, dy = to_world(viewer, dx, dy)
    nearest, kind = to_wall(view, viewer, ray, dx, dy), Kind.OBSTACLE.value
    for index in range(len(view.bodies)):
        body = view.bodies[index]
        if body.health > 0 and index != eye.body:
            distance = _to_disc(body.x - viewer.x, body.y - viewer.y, body.radius, dx, dy)
            if distance < nearest:
                nearest, kind = distance, seen_as(body, viewer)
    for index in range(view.status.n_missiles if eye.missile_radius else 0):
        missile = view.missiles[index]
        distance = _to_disc(missile.x - viewer.x, missile.y - viewer.y, eye.missile_radius, dx, dy)
        if distance < nearest:
            nearest = distance
            kind = Kind.FRIEND_MISSILE.value if missile.team == viewer.team else Kind.FOE_MISSILE.value
    for index in range(len(view.things)):
        thing = view.things[index]
        if thing.present:
            distance = _to_disc(thing.x - viewer.x, thing.y - viewer.y, thing.radius, dx, dy)
            if distance < nearest:
                nearest, kind = distance, int(thing.kind)
    return (kind, nearest) if nearest <= eye.radius else (Kind.EMPTY.value, 2 * eye.radius)


@inline
def _to_disc(x: float, y: float, radius: float, dx: float, dy: float) -> float:
    """How far a ray from the origin goes before it meets a disc whose middle is ahead of it; or infinity."""
    along, aside = x * dx + y * dy, y * dx - x * dy
    if abs(aside) < radius and along > 0:
        return max(along - math.sqrt(radius * radius - aside * aside), 0.0)
    return math.inf
