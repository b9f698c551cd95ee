"""From a level to all of an agent's senses but the picture."""

from controllers.export.interface import (
    EMPTY,
    FAR,
    FEELS_SPEED,
    FEELS_WEAPON,
    KNOWS_GOAL,
    OCTAGON,
    RAYS,
    RING,
    Senses,
    bearing,
)
from controllers.export.kit.bodies import can_shoot
from controllers.export.kit.disc_eye import see_discs
from controllers.export.kit.level import Level, Thing, uniform
from controllers.export.kit.octagon_eye import see_cells
from controllers.export.translation import given
from gridvision.physics.maths import angle_of, direction, length

__all__ = ["sense"]

FIELD_OF_VIEW = given(float)  # degrees round the heading, outside which a ray shows nothing
NOISE = given(float)  # the chance that a ray shows nothing


def sense(level: Level, body: Thing, senses: Senses) -> None:
    """Fill in what a body senses. A blind one still feels its own speed and weapon."""
    if RING:
        senses.heading = body.heading
    for ray in range(RAYS):
        senses.kinds[ray], senses.distances[ray] = EMPTY, FAR
    if not body.blind:
        if OCTAGON:
            see_cells(level, body, senses)
        else:
            see_discs(level, body, senses)
    if FIELD_OF_VIEW < 360 or NOISE > 0:
        for ray in range(RAYS):
            if (FIELD_OF_VIEW < 360 and abs(bearing(senses, ray)) > FIELD_OF_VIEW / 2) or (
                NOISE > 0 and uniform(level, 0.0, 1.0) < NOISE
            ):
                senses.kinds[ray], senses.distances[ray] = EMPTY, FAR
    if FEELS_WEAPON:
        senses.weapon_ready = can_shoot(body)
    if FEELS_SPEED:
        ahead_x, ahead_y = direction(body.heading)
        senses.speed_ahead = body.vx * ahead_x + body.vy * ahead_y
        senses.speed_right = body.vy * ahead_x - body.vx * ahead_y
    if KNOWS_GOAL:
        senses.has_goal, senses.goal_bearing, senses.goal_distance = False, 0.0, 0.0
        for thing in level.things:
            if thing.is_goal and not thing.gone and not body.blind:
                x, y = thing.x - body.x, thing.y - body.y
                ahead, right = x * ahead_x + y * ahead_y, y * ahead_x - x * ahead_y
                senses.has_goal = True
                senses.goal_bearing, senses.goal_distance = angle_of(ahead, right), length(ahead, right)
