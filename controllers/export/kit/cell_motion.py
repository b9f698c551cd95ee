"""Motion and missiles where each body fills a cell, as in the arena."""

import math

from controllers.export.interface import ARMED
from controllers.export.kit.bodies import (
    MISSILE_RANGE,
    MISSILE_SPEED,
    RELOAD,
    SPREAD,
    cool_down,
    discharge,
    push,
    wound,
)
from controllers.export.kit.fair_play import count_tick, has_reacted, sound_again, sound_shot
from controllers.export.kit.level import (
    BITE_DAMAGE,
    BODY,
    HEARING,
    NOBODY,
    REACTS,
    RESTRAINED,
    TIERED,
    Level,
    Thing,
    is_barred,
    uniform,
)
from controllers.export.translation import given
from gridvision.physics.maths import direction, length, wrap

__all__ = ["fly", "move"]
if ARMED:
    __all__ += ["launch"]
if BITE_DAMAGE:
    __all__ += ["bite"]

SLIDES = given(bool)
NUDGE = 1e-9  # off the very middle of a cell, so that a missile's steps round as a ray's do


def occupant(level: Level, column: int, row: int) -> int:
    """Return the index of the body that fills a cell, or NOBODY."""
    for index in range(len(level.things)):
        thing = level.things[index]
        if column <= thing.x < column + 1 and row <= thing.y < row + 1 and thing.kind == BODY and not thing.gone:
            return index
    return NOBODY


def advance(level: Level, body: Thing) -> bool:
    """Move a body by its velocity, and return true; unless a wall or another body fills the cell ahead."""
    column, row = math.floor(body.x), math.floor(body.y)
    to_column, to_row = math.floor(body.x + body.vx), math.floor(body.y + body.vy)
    is_leaving = to_column != column or to_row != row
    if is_leaving and (
        is_barred(level, column, row, to_column, to_row) or occupant(level, to_column, to_row) != NOBODY
    ):
        return False
    body.x += body.vx
    body.y += body.vy
    return True


def move(level: Level, body: Thing) -> bool:
    """Play a tick of a body. Return whether it bumped into something."""
    if HEARING and body.has_fired:
        sound_again(level, body)
    cool_down(body)
    if REACTS or HEARING:
        count_tick(body)
    push(body)
    if advance(level, body):
        return False
    # It slides: it keeps the larger part of its velocity if that way is open, or else the smaller, or else none.
    if SLIDES:
        vx, vy = body.vx, body.vy
        for attempt in range(2):
            is_sideways = (abs(vx) >= abs(vy)) == (attempt == 0)
            body.vx, body.vy = (vx, 0.0) if is_sideways else (0.0, vy)
            if advance(level, body):
                return True
        body.vx, body.vy = 0.0, 0.0
    else:
        # It rebounds, at the same speed and in a random direction.
        speed = length(body.vx, body.vy)
        x, y = direction(uniform(level, 0.0, 360.0))
        body.vx, body.vy = speed * x, speed * y
    return True


def launch(level: Level, body: Thing) -> Thing:
    """Return a missile for the game to add to its things. It steps from cell to cell just as a ray does."""
    if HEARING:
        sound_shot(level, body)
    if TIERED:
        missile = discharge(body, wrap(body.heading + uniform(level, -body.spread, body.spread)))
    else:
        missile = discharge(body, wrap(body.heading + uniform(level, -SPREAD, SPREAD)) if SPREAD else body.heading)
    x, y = direction(missile.heading)
    speed = MISSILE_SPEED / max(abs(x), abs(y))
    missile.x, missile.y = math.floor(body.x) + 0.5 + NUDGE * x, math.floor(body.y) + 0.5 + NUDGE * y
    missile.vx, missile.vy, missile.ticks_left = speed * x, speed * y, MISSILE_RANGE / speed
    return missile


def foe_in(level: Level, column: int, row: int, team: int) -> int:
    index = occupant(level, column, row)
    return index if index != NOBODY and level.things[index].team != team else NOBODY


def fly(level: Level, missile: Thing) -> int:
    """Play a tick of a missile. Return the index of the foe that it has wounded, or NOBODY."""
    # A fast one takes several strides, none of more than a cell.
    strides = 1 + int(max(abs(missile.vx), abs(missile.vy)) - NUDGE)
    victim = NOBODY if missile.gone else foe_in(level, math.floor(missile.x), math.floor(missile.y), missile.team)
    for _ in range(strides):
        if missile.gone or victim != NOBODY:
            break
        column, row = math.floor(missile.x), math.floor(missile.y)
        missile.x += 1 / strides * missile.vx
        missile.y += 1 / strides * missile.vy
        missile.ticks_left -= 1 / strides
        is_stopped = is_barred(level, column, row, math.floor(missile.x), math.floor(missile.y))
        if not is_stopped:
            victim = foe_in(level, math.floor(missile.x), math.floor(missile.y), missile.team)
        missile.gone = is_stopped or missile.ticks_left <= 0
    if victim != NOBODY:
        wound(level.things[victim], missile.health)
        missile.gone = True
    return victim


def choose_bite(level: Level, body: Thing) -> int:
    """Return the index of the neighbouring foe that a body bites on this tick, or NOBODY."""
    body.bite_cooldown = max(body.bite_cooldown - 1, 0)
    if body.bite_cooldown > 0 or (RESTRAINED and body.restrained and not has_reacted(body, 1)):
        return NOBODY
    column, row = math.floor(body.x), math.floor(body.y)
    for neighbour in range(9):
        to_column, to_row = column + neighbour % 3 - 1, row + neighbour // 3 - 1
        victim = foe_in(level, to_column, to_row, body.team)
        if victim != NOBODY and not is_barred(level, column, row, to_column, to_row):
            body.bite_cooldown = body.reload if TIERED else RELOAD
            return victim
    return NOBODY


def bite(level: Level, body: Thing) -> int:
    """Play a tick of a body's jaws. Return the index of the neighbouring foe that it has wounded, or NOBODY."""
    victim = choose_bite(level, body)
    if victim != NOBODY:
        wound(level.things[victim], BITE_DAMAGE)
    return victim
