"""Rays cast through continuous space, for worlds whose bodies do not fill cells. Bodies look round."""

import math

from gridvision.kernels import inline
from gridvision.scene import Kind, to_world
from gridvision.sight.eye import View
from gridvision.terrain import cast


@inline
def cast_ray(view: View, ray: int) -> tuple[int, float]:
    """Return the kind and distance of the first thing along one ray. Bolts are points, and go unseen."""
    eye = view.eye
    viewer = view.bodies[eye.body]
    dx, dy = eye.ray_x[ray], eye.ray_y[ray]
    if not eye.ring:
        dx, dy = to_world(viewer, dx, dy)
    nearest, _ = cast(view.cells, viewer.x, viewer.y, dx, dy, eye.radius)
    kind = Kind.OBSTACLE.value
    for index in range(len(view.bodies)):
        body = view.bodies[index]
        if body.health > 0 and index != eye.body:
            along = (body.x - viewer.x) * dx + (body.y - viewer.y) * dy
            aside = (body.y - viewer.y) * dx - (body.x - viewer.x) * dy
            if along > 0 and abs(aside) < body.radius:
                distance = max(along - math.sqrt(body.radius * body.radius - aside * aside), 0.0)
                if distance < nearest:
                    nearest = distance
                    kind = Kind.FRIEND.value if body.side == viewer.side else Kind.FOE.value
    return (kind, nearest) if nearest <= eye.radius else (Kind.EMPTY.value, 2 * eye.radius)
