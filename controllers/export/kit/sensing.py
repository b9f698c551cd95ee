"""From a level to all of an agent's senses but the picture."""

from controllers.export.interface import (
    EMPTY,
    FAR,
    FEELS_MOVES,
    FEELS_SPEED,
    FEELS_WEAPON,
    FIELD_OF_VIEW,
    HEARS,
    IS_RANDOM,
    KNOWS_GOAL,
    KNOWS_HEADING,
    KNOWS_PLACE,
    NOISE,
    OCTAGON,
    OWN_SENSES,
    RAYS,
    Senses,
    bearing,
)
from controllers.export.kit.bodies import can_shoot
from controllers.export.kit.disc_eye import see_discs
from controllers.export.kit.fair_play import has_reacted, watch
from controllers.export.kit.level import RESTRAINED, Level, Thing, uniform
from controllers.export.kit.octagon_eye import see_cells
from controllers.export.translation import each
from gridvision.physics.maths import angle_of, direction, length

__all__ = ["sense"]


def sense(level: Level, body: Thing, senses: Senses) -> None:
    """Fill in what a body senses. A blind one still feels its own speed and weapon."""
    if KNOWS_HEADING:
        senses.heading = body.heading
    if KNOWS_PLACE:
        senses.body_x, senses.body_y = body.x, body.y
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
        if RESTRAINED:
            body.holds_fire = not has_reacted(body, 0)
        senses.weapon_ready = can_shoot(body)
    if RESTRAINED:
        watch(body, senses)
    if FEELS_SPEED or FEELS_MOVES or HEARS:
        ahead_x, ahead_y = direction(body.heading)
    if FEELS_SPEED:
        senses.speed_ahead = body.vx * ahead_x + body.vy * ahead_y
        senses.speed_right = body.vy * ahead_x - body.vx * ahead_y
    if FEELS_MOVES:
        moved_x, moved_y = body.x - body.decided_x, body.y - body.decided_y
        senses.moved_ahead = moved_x * ahead_x + moved_y * ahead_y
        senses.moved_right = moved_y * ahead_x - moved_x * ahead_y
        body.decided_x, body.decided_y = body.x, body.y
    if IS_RANDOM:
        senses.random_now, senses.random_at_birth = uniform(level, 0.0, 1.0), uniform(level, 0.0, 1.0)
    for _ in each(OWN_SENSES):
        senses.own = body.senses.own
    if HEARS:
        senses.heard_forward = body.heard_x * ahead_x + body.heard_y * ahead_y if body.echo > 0 else 0.0
        senses.heard_right = body.heard_y * ahead_x - body.heard_x * ahead_y if body.echo > 0 else 0.0
    if KNOWS_GOAL:
        senses.has_goal, senses.goal_bearing, senses.goal_distance = False, 0.0, 0.0
        for thing in level.things:
            if thing.is_goal and not thing.gone and not body.blind:
                x, y = thing.x - body.x, thing.y - body.y
                ahead, right = x * ahead_x + y * ahead_y, y * ahead_x - x * ahead_y
                senses.has_goal = True
                senses.goal_bearing, senses.goal_distance = angle_of(ahead, right), length(ahead, right)
