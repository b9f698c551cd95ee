"""What bodies and their weapons do in any world."""

from controllers.export.interface import ARMED, FEELS_MOVES, INTERVAL, MAX_TURN, Action
from controllers.export.kit.level import ASLEEP, MISSILE, RESTRAINED, TIERED, Thing
from controllers.export.translation import given
from gridvision.physics.maths import clamp, direction, length, wrap
from gridvision.physics.motion import TOP_SPEED

__all__ = ["HEALTH", "INTERVAL", "TICKS_PER_SECOND", "can_shoot", "spawn", "steer"]

TICKS_PER_SECOND = given(int)  # at which its world is watched
RADIUS = given(float)  # of a body
HEALTH = given(float)
FORCE = given(float)  # the speed that a body gains in a tick
VISCOSITY = given(float)  # the share of its speed that it loses in a tick

# Whether its role has each of the usual actions.
MOVES_AHEAD = given(bool)
STRAFES = given(bool)
TURNS = given(bool)
FIRES = given(bool)

FULL_ENERGY = given(float)  # the energy with which a body starts
SHOT_ENERGY = given(float)  # the energy that a shot takes
RECHARGE = given(float)  # energy regained in a tick without a shot
RELOAD = given(int)  # ticks between shots
SPREAD = given(float)  # degrees by which a shot may stray to either side
DAMAGE = given(float)  # the health that a missile takes
MISSILE_SPEED = given(float)  # cells a tick
MISSILE_RANGE = given(float)  # cells


def spawn(x: float, y: float, team: int) -> Thing:
    """Return a body at rest, facing east, for the game to add to its things."""
    body = Thing()
    body.x, body.y, body.team = x, y, team
    body.radius, body.health = RADIUS, HEALTH
    if ARMED:
        body.energy = FULL_ENERGY
    if FEELS_MOVES:
        body.decided_x, body.decided_y = x, y
    if TIERED:
        body.spread, body.reload = SPREAD, RELOAD
    return body


def can_shoot(body: Thing) -> bool:
    if RESTRAINED and body.holds_fire:
        return False
    return ARMED and body.cooldown == 0 and body.energy >= SHOT_ENERGY


def steer(body: Thing, action: Action) -> bool:
    """Carry out a decision: turn now, and keep up its effort until the next. Return whether to launch a missile."""
    if ASLEEP and body.restrained and not body.awake:
        body.forward, body.strafe = 0.0, 0.0
        return False
    if TURNS:
        body.heading = wrap(body.heading + clamp(action.turn, -MAX_TURN, MAX_TURN))
    if MOVES_AHEAD:
        body.forward = clamp(action.forward, -1.0, 1.0)
    if STRAFES:
        body.strafe = clamp(action.strafe, -1.0, 1.0)
    return FIRES and action.shoot > 0 and can_shoot(body)


def push(body: Thing) -> None:
    ahead_x, ahead_y = direction(body.heading)
    x, y = body.forward * ahead_x - body.strafe * ahead_y, body.forward * ahead_y + body.strafe * ahead_x
    gain = FORCE if body.strafe == 0 else FORCE / max(length(x, y), 1.0)
    body.vx = clamp((1 - VISCOSITY) * body.vx + gain * x, -TOP_SPEED, TOP_SPEED)
    body.vy = clamp((1 - VISCOSITY) * body.vy + gain * y, -TOP_SPEED, TOP_SPEED)


def cool_down(body: Thing) -> None:
    if RECHARGE and body.cooldown < (body.reload if TIERED else RELOAD):
        body.energy = min(body.energy + RECHARGE, FULL_ENERGY)
    if body.cooldown > 0:
        body.cooldown -= 1


def discharge(body: Thing, heading: float) -> Thing:
    """Pay for a shot, and return its missile, which has yet to be placed."""
    body.cooldown = body.reload if TIERED else RELOAD
    body.energy -= SHOT_ENERGY
    missile = Thing()
    missile.kind, missile.team, missile.health, missile.heading = MISSILE, body.team, DAMAGE, heading
    return missile


def wound(victim: Thing, damage: float) -> None:
    victim.health = max(victim.health - damage, 0.0)
    victim.gone = victim.health == 0
    if ASLEEP:
        victim.awake = True
