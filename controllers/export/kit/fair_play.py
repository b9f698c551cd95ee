"""The limits that make an enemy fair to a person: a time to react, ears, and sleep. They are those of the arena.

They bind only a body that the kit senses for, so the one that a person plays has none.
"""

from dataclasses import dataclass
from typing import Annotated

from controllers.export.interface import FOE, RAYS, Senses
from controllers.export.kit.level import ASLEEP, BODY, HEARING, REACTS, TIERED, Level, Thing
from controllers.export.translation import given
from gridvision.physics.maths import angle_of, direction, length

__all__ = []
if HEARING:
    __all__ += ["sound_shot"]
if TIERED:
    __all__ += ["equip"]

REACTION = given(int)  # ticks for which a foe must have been in sight, for a weapon to work
ECHO = 20  # ticks for which a shot is heard
LONG_AGO = 2_000_000  # ticks, at which a count stops
MEMBER_COUNT = given(int)


@dataclass(frozen=True)
class Handicap:
    reaction: int
    spread: float
    reload: int


# For each member of the roster.
HANDICAPS: Annotated[list[Handicap], MEMBER_COUNT] = given(list)


def equip(body: Thing, member: int) -> None:
    """Give a body the reaction, the spread and the reload of a member. Its mind does so whenever it thinks."""
    handicap = HANDICAPS[member]
    body.reaction, body.spread, body.reload = handicap.reaction, handicap.spread, handicap.reload


def has_reacted(body: Thing, ticks_ago: int) -> bool:
    """Whether a body could use its weapons, so long ago."""
    if ASLEEP and not body.awake:
        return False
    if not REACTS:
        return True
    reaction = body.reaction if TIERED else REACTION
    return reaction == 0 or body.in_sight > reaction + ticks_ago


def watch(body: Thing, senses: Senses) -> None:
    """Note whether a body sees a foe as it decides, and hold its fire unless it has had time to react."""
    was_ready, sees_foe = has_reacted(body, 0), False
    for ray in range(RAYS):
        sees_foe = sees_foe or senses.kinds[ray] == FOE
    if REACTS:
        body.in_sight = max(body.in_sight, 1) if sees_foe else 0
    if ASLEEP:
        body.awake = body.awake or sees_foe
    body.restrained, body.holds_fire = True, not (was_ready and has_reacted(body, 0))


def hear(thing: Thing, shooter: Thing, ticks: int) -> None:
    x, y = shooter.x - thing.x, shooter.y - thing.y
    if thing.kind == BODY and thing.team != shooter.team and length(x, y) < HEARING:
        heard_x, heard_y = direction(angle_of(x, y))
        thing.heard_x, thing.heard_y, thing.echo = heard_x, heard_y, ticks
        if ASLEEP:
            thing.awake = True


def sound_shot(level: Level, shooter: Thing) -> None:
    """Let a body's foes hear it, through walls. `launch` does so; call it for a shot that your game makes itself."""
    shooter.has_fired = True
    for thing in level.things:
        hear(thing, shooter, ECHO + 1)


def sound_again(level: Level, shooter: Thing) -> None:
    """In the arena a body fires in its turn to move, so those before it hear the shot from where they have moved to."""
    shooter.has_fired = False
    for thing in level.things:
        if thing is shooter:
            break
        hear(thing, shooter, ECHO)


def count_tick(body: Thing) -> None:
    if REACTS and 0 < body.in_sight < LONG_AGO:
        body.in_sight += 1
    if HEARING and body.echo > 0:
        body.echo -= 1
