"""The eye of a continuous world, in which all but walls look round."""

import math

from controllers.export.interface import EMPTY, FAR, OBSTACLE, RAY_X, RAY_Y, RAYS, RING, SIGHT, Senses
from controllers.export.kit.level import MISSILE, Level, Thing, cast, seen_as
from controllers.export.translation import given
from gridvision.physics.maths import direction

MISSILE_RADIUS = given(float)  # how large a missile looks; 0 for unseen


def see_discs(level: Level, body: Thing, senses: Senses) -> None:
    """Each ray goes to the surface of the first wall or disc in its way."""
    if not RING:
        ahead_x, ahead_y = direction(body.heading)
    for ray in range(RAYS):
        dx = RAY_X[ray] if RING else RAY_X[ray] * ahead_x - RAY_Y[ray] * ahead_y
        dy = RAY_Y[ray] if RING else RAY_X[ray] * ahead_y + RAY_Y[ray] * ahead_x
        nearest, _ = cast(level, body.x, body.y, dx, dy, SIGHT)
        kind = OBSTACLE
        for thing in level.things:
            x, y, radius = thing.x - body.x, thing.y - body.y, MISSILE_RADIUS if thing.kind == MISSILE else thing.radius
            along, aside = x * dx + y * dy, y * dx - x * dy
            if along > 0 and abs(aside) < radius and not thing.gone:
                distance = max(along - math.sqrt(radius * radius - aside * aside), 0.0)
                if distance < nearest:
                    nearest, kind = distance, seen_as(thing, body)
        senses.kinds[ray] = kind if nearest <= SIGHT else EMPTY
        senses.distances[ray] = nearest if nearest <= SIGHT else FAR
