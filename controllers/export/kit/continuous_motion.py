"""Motion and missiles in continuous space, as in the room and in Xpilot. A body meets walls as a square."""

import math

from controllers.export.interface import ARMED, BRISK
from controllers.export.kit.bodies import FORCE, MISSILE_RANGE, MISSILE_SPEED, cool_down, discharge, push, wound
from controllers.export.kit.fair_play import count_tick, sound_shot
from controllers.export.kit.level import BODY, HEARING, NEVER, NOBODY, REACTS, Level, Thing, cast, is_wall
from controllers.export.translation import given
from gridvision.physics.maths import clamp, direction, length
from gridvision.physics.terrain import SKIN

__all__ = ["move"]
if ARMED:
    __all__ += ["fly", "launch"]

WALKS = given(bool)
FRICTION = given(float)  # the share of its speed that a walker loses in a tick
STOP_SPEED = given(float)  # a walker that is slower than this loses as much as if it were not
ACCELERATION = given(float)  # the most that it gains in a tick, as a share of the speed that it wants

THRUSTS = given(bool)
SAFE_SPEED = given(float)  # a ship that meets a wall any faster is destroyed
REBOUND = given(float)  # the share of its speed that a slower one keeps

MUZZLE_AHEAD = given(float)  # where a missile starts, in cells from the middle of the body
MUZZLE_RIGHT = given(float)


def slide(level: Level, body: Thing) -> tuple[bool, bool]:
    """Move a body by its velocity, as far as walls allow. Return whether they stopped it along x, and along y."""
    radius, strides = min(body.radius, 0.499), int(2 * max(abs(body.vx), abs(body.vy))) + 1
    stopped_x, stopped_y = False, False
    for _ in range(strides):
        if not stopped_x:
            x, way = body.x + body.vx / strides, 1.0 if body.vx >= 0 else -1.0
            column, top, bottom = math.floor(x + way * radius), math.floor(body.y - radius), math.floor(body.y + radius)
            stopped_x = is_wall(level, column, top) or is_wall(level, column, bottom)
            body.x = column + 0.5 - way * (0.5 + radius + SKIN) if stopped_x else x
        if not stopped_y:
            y, way = body.y + body.vy / strides, 1.0 if body.vy >= 0 else -1.0
            row, left, right = math.floor(y + way * radius), math.floor(body.x - radius), math.floor(body.x + radius)
            stopped_y = is_wall(level, left, row) or is_wall(level, right, row)
            body.y = row + 0.5 - way * (0.5 + radius + SKIN) if stopped_y else y
    return stopped_x, stopped_y


def walk(body: Thing) -> None:
    """Quake II's ground movement: friction, then acceleration toward the wished velocity."""
    speed, effort = length(body.vx, body.vy), length(body.forward, body.strafe)
    if speed > 0:
        kept = max(1 - FRICTION * max(STOP_SPEED / speed, 1.0), 0.0)
        body.vx *= kept
        body.vy *= kept
    if effort > 0:
        ahead_x, ahead_y = direction(body.heading)
        wish, forward, right = BRISK * min(effort, 1.0), body.forward / effort, body.strafe / effort
        x, y = forward * ahead_x - right * ahead_y, forward * ahead_y + right * ahead_x
        gain = clamp(wish - (body.vx * x + body.vy * y), 0.0, ACCELERATION * wish)
        body.vx += gain * x
        body.vy += gain * y


def accelerate(body: Thing) -> None:
    if WALKS:
        walk(body)
    elif not THRUSTS:
        push(body)
    elif body.forward > 0:
        ahead_x, ahead_y = direction(body.heading)
        body.vx += FORCE * ahead_x
        body.vy += FORCE * ahead_y


def is_jostling(level: Level, body: Thing, from_x: float, from_y: float) -> bool:
    """Whether a body that has moved from a point overlaps another, and more than it did."""
    for other in level.things:
        gap = max(abs(body.x - other.x), abs(body.y - other.y))
        is_nearer = gap < max(abs(from_x - other.x), abs(from_y - other.y))
        if (
            other is not body
            and other.kind == BODY
            and not other.gone
            and is_nearer
            and gap < body.radius + other.radius
        ):
            return True
    return False


def move(level: Level, body: Thing) -> bool:
    """Play a tick of a body. Return whether it bumped into something."""
    if ARMED:
        cool_down(body)
    if REACTS or HEARING:
        count_tick(body)
    accelerate(body)
    if WALKS:
        from_x, from_y = body.x, body.y
    stopped_x, stopped_y = slide(level, body)
    if WALKS and is_jostling(level, body, from_x, from_y):
        body.x, body.y, stopped_x, stopped_y = from_x, from_y, True, True
    if not THRUSTS:
        body.vx, body.vy = 0.0 if stopped_x else body.vx, 0.0 if stopped_y else body.vy
    elif stopped_x or stopped_y:
        body.gone = length(body.vx, body.vy) > SAFE_SPEED
        body.vx *= -REBOUND if stopped_x else REBOUND
        body.vy *= -REBOUND if stopped_y else REBOUND
    return stopped_x or stopped_y


def launch(level: Level, body: Thing) -> Thing:
    """Return a missile for the game to add to its things. It is gone at once if the muzzle is in a wall."""
    if HEARING:
        sound_shot(level, body)
    missile = discharge(body, body.heading)
    x, y = direction(body.heading)
    dx, dy = MUZZLE_AHEAD * x - MUZZLE_RIGHT * y, MUZZLE_AHEAD * y + MUZZLE_RIGHT * x
    room, _ = cast(level, body.x, body.y, dx, dy, 2.0)
    missile.x, missile.y, missile.gone = body.x + dx, body.y + dy, room <= 1.001
    missile.vx, missile.vy, missile.ticks_left = MISSILE_SPEED * x, MISSILE_SPEED * y, MISSILE_RANGE / MISSILE_SPEED
    return missile


def crossing(offset: float, speed: float, radius: float) -> tuple[float, float]:
    """Return the times between which a point is level with a body, along one axis."""
    if speed == 0:
        return -NEVER, NEVER if abs(offset) <= radius else -NEVER
    edge = radius if speed > 0 else -radius
    return (offset - edge) / speed, (offset + edge) / speed


def fly(level: Level, missile: Thing) -> int:
    """Play a tick of a missile. Return the index of the foe that it has wounded, or NOBODY."""
    if missile.gone:
        return NOBODY
    wall, _ = cast(level, missile.x, missile.y, missile.vx, missile.vy, 1.0)
    flown = min(min(wall, missile.ticks_left), 1.0)  # the share of this tick for which it flies
    victim = NOBODY
    for index in range(len(level.things)):
        thing = level.things[index]
        if thing.kind == BODY and not thing.gone and thing.team != missile.team:
            enter_x, leave_x = crossing(thing.x - missile.x, missile.vx, thing.radius)
            enter_y, leave_y = crossing(thing.y - missile.y, missile.vy, thing.radius)
            enter = max(max(enter_x, enter_y), 0.0)
            if enter <= min(min(leave_x, leave_y), flown):
                flown, victim = enter, index
    missile.x += flown * missile.vx
    missile.y += flown * missile.vy
    missile.ticks_left -= 1
    missile.gone = victim != NOBODY or wall <= 1 or missile.ticks_left <= 0
    if victim != NOBODY:
        wound(level.things[victim], missile.health)
    return victim
