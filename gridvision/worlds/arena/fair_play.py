"""Limits that make an enemy fair to a person: a time to react, ears, and sleep. They hold for any controller."""

import gridvision as gv
from gridvision import Record, WorldState, inline

ECHO = 20  # ticks for which a shot is heard


@inline
def applies(world: WorldState) -> bool:
    settings = world.settings
    for role in range(len(settings.reaction)):
        if settings.reaction[role] or settings.hearing[role] or settings.asleep[role]:
            return True
    return False


@inline
def restrain(world: WorldState) -> None:
    """As a tick begins, cancel what a body has decided but may not do."""
    for index in range(len(world.bodies)):
        body, own = world.bodies[index], world.body_state[index]
        if body.thinks:
            own.sighted = (own.sighted or world.status.tick) if body.sees_foe else 0
            own.asleep &= not body.sees_foe
            body.ready &= has_reacted(world, body, world.status.tick)
        if own.asleep:
            action = world.actions[index]
            action.forward = action.strafe = action.turn = action.shoot = 0.0


@inline
def has_reacted(world: WorldState, body: Record, tick: int) -> bool:
    """Whether a body may use its weapons on a tick."""
    own, reaction = world.body_state[body.number], world.settings.reaction[body.role]
    return not own.asleep and (reaction == 0 or 0 < own.sighted <= tick - reaction)


@inline
def sound_shot(world: WorldState, shooter: Record) -> None:
    for index in range(len(world.bodies)):
        body, own = world.bodies[index], world.body_state[index]
        hears = gv.length(shooter.x - body.x, shooter.y - body.y) < world.settings.hearing[body.role]
        if hears and body.team != shooter.team:
            own.heard_x, own.heard_y = gv.direction(gv.angle_of(shooter.x - body.x, shooter.y - body.y))
            own.heard_until, own.asleep = world.status.tick + ECHO, False


@inline
def inform(world: WorldState) -> None:
    """As a tick ends, tell each body what it hears, and whether its weapon will work."""
    for index in range(len(world.bodies)):
        body, own, senses = world.bodies[index], world.body_state[index], world.senses[index]
        body.ready &= has_reacted(world, body, world.status.tick + 1)
        hears = world.status.tick < own.heard_until
        senses.heard_forward, senses.heard_right = gv.to_body(body, own.heard_x, own.heard_y) if hears else (0.0, 0.0)
