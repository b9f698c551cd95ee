"""A game's tiles and things, as the kit wants them."""

import math

from controllers.export.interface import (
    FEELS_MOVES,
    FOE,
    FOE_MISSILE,
    FRIEND,
    FRIEND_MISSILE,
    KNOWS_GOAL,
    OWN_KINDS,
    OWN_SENSES,
)
from controllers.export.translation import each, given
from gridvision.jit.intrinsics import floor

__all__ = ["BODY", "MISSILE", "NOBODY", "Level", "Thing", "is_wall"]
if OWN_SENSES:
    __all__ += ["OwnSenses"]

BODY = 0  # the kind of a thing that is seen as a friend or a foe
MISSILE = FOE_MISSILE  # and of one that is seen as a friend's or a foe's missile
NOBODY = -1  # in place of a thing's index
NEVER = 1e30

BITE_DAMAGE = given(float)  # the health that a bite takes
HEARING = given(float)  # cells within which a body hears a foe's shot
REACTS = given(bool)  # whether a weapon works only once a foe has been in sight for a time
ASLEEP = given(bool)
RESTRAINED = REACTS or ASLEEP
TIERED = given(bool)  # whether the members of a roster differ in their handicaps


class OwnSenses:
    """What the game tells a body, beside what the body sees."""

    for _ in each(OWN_SENSES):
        own: float


class Thing:
    """A body, a missile, or anything else that is seen. Lengths are in cells, and y grows southward."""

    x: float
    y: float
    vx: float  # cells a tick
    vy: float
    heading: float  # degrees clockwise from east
    radius: float
    kind: int  # a body's, a missile's, or that which a ray is to show
    team: int
    health: float  # for a missile, how much it takes
    gone: bool  # dead or spent. The kit passes over it, and the game may drop it
    blind: bool
    if KNOWS_GOAL:
        is_goal: bool
    # The kit keeps the rest.
    forward: float  # the effort of its last action
    strafe: float
    energy: float  # what it has left to shoot with
    cooldown: int  # ticks until it can shoot again
    if BITE_DAMAGE:
        bite_cooldown: int
    ticks_left: float  # of a missile's flight
    if FEELS_MOVES:
        decided_x: float  # where it was at its last decision
        decided_y: float
    if RESTRAINED:
        restrained: bool  # whether the limits of fair play bind it
        holds_fire: bool
    if REACTS:
        in_sight: int  # ticks for which it has had a foe in sight, counted from 1; or 0
    if HEARING:
        heard_x: float  # the way to the last shot that it heard
        heard_y: float
        echo: int  # ticks until it hears that no more
        has_fired: bool  # since it last moved
    if TIERED:
        reaction: int
        spread: float
        reload: int
    if ASLEEP:
        awake: bool  # the game may set this too, to wake it
    if OWN_KINDS:
        looks: int  # the game may set this to one of the world's own kinds, as which rays then show a body
    if OWN_SENSES:
        senses: OwnSenses  # the game sets these


class Level:
    """Whatever lies outside it is wall."""

    width: int
    height: int
    walls: list[bool]  # for each cell, row by row from the top
    things: list[Thing]
    seed: float  # of the kit's random numbers: any whole number from 0 to 2^32
    tile_size: float  # the width of a cell in the game's own units, for a game that moves its own bodies
    halted: bool  # whether the kit has found that those units are wrong, and stopped every body that it drives


def is_wall(level: Level, column: int, row: int) -> bool:
    if column < 0 or column >= level.width or row < 0 or row >= level.height:
        return True
    return bool(level.walls[row * level.width + column])


def is_barred(level: Level, column: int, row: int, to_column: int, to_row: int) -> bool:
    """Whether a step to a neighbouring cell ends in a wall, or squeezes between two that touch at a corner."""
    return is_wall(level, to_column, to_row) or (is_wall(level, to_column, row) and is_wall(level, column, to_row))


def cast(level: Level, x: float, y: float, dx: float, dy: float, reach: float) -> tuple[float, bool]:
    """Return how many times (dx, dy) fits before a wall, and whether its face runs east to west.

    The search ends early, with a result above `reach`, if no wall is that near.
    """
    column, row = math.floor(x), math.floor(y)
    per_x, per_y = 1 / dx if dx != 0 else NEVER, 1 / dy if dy != 0 else NEVER
    along, across = 0.0, False
    while along <= reach and not is_wall(level, column, row):
        to_x = ((column + 1 if dx >= 0 else column) - x) * per_x
        to_y = ((row + 1 if dy >= 0 else row) - y) * per_y
        across = to_y <= to_x
        if across:
            along = to_y
            row += 1 if dy >= 0 else -1
        else:
            along = to_x
            column += 1 if dx >= 0 else -1
    return along, across


def seen_as(thing: Thing, viewer: Thing) -> int:
    if OWN_KINDS and thing.kind == BODY and thing.looks > 0:
        return thing.looks
    if thing.kind == BODY:
        return FRIEND if thing.team == viewer.team else FOE
    return FRIEND_MISSILE if thing.kind == MISSILE and thing.team == viewer.team else thing.kind


def uniform(level: Level, low: float, high: float) -> float:
    """Return a random number. The same seed gives the same numbers in every language."""
    level.seed = level.seed * 1664525 + 1013904223
    level.seed -= 4294967296.0 * floor(level.seed / 4294967296.0)
    return low + (high - low) * (level.seed / 4294967296.0)
