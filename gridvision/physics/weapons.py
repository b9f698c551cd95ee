"""Shooting. A missile is spent once its `ticks_left` is no more than 0, and is cleared away after the tick."""

from gridvision.errors import WorldError
from gridvision.jit.kernels import inline
from gridvision.jit.records import Record
from gridvision.physics.maths import clamp
from gridvision.physics.motion import distance_to_wall
from gridvision.physics.state import NOBODY, WorldState


@inline
def launch(world: WorldState, shooter: Record, x: float, y: float, speed: float, reach: float) -> None:
    """Start a missile from a point along the shooter's heading, at `speed` cells a tick, to fly `reach` cells."""
    if len(world.missiles) == 0:
        raise WorldError("there is no room for missiles. Give a role's spec armed=True, or the world a max_missiles.")
    if world.status.n_missiles == len(world.missiles):
        raise WorldError("too many missiles are in flight. Return a higher number from the world's max_missiles.")
    missile = world.missiles[world.status.n_missiles]
    world.status.n_missiles += 1
    missile.x, missile.y, missile.role, missile.team = x, y, shooter.role, shooter.team
    missile.vx, missile.vy = speed * shooter.ahead_x, speed * shooter.ahead_y
    missile.ticks_left = reach / speed


@inline
def remove_missile(world: WorldState, index: int) -> None:
    """Remove a missile at once. The last missile takes its slot, so loop over the missiles backward."""
    if not 0 <= index < world.status.n_missiles:
        raise WorldError("there is no such missile in flight.")
    world.status.n_missiles -= 1
    world.missiles[index] = world.missiles[world.status.n_missiles]
    world.missiles[world.status.n_missiles].ticks_left = 0.0


@inline
def shoot(world: WorldState, body: Record, speed: float, reach: float, reload: float) -> bool:
    """Fire if the body's action asks and its weapon is ready, and return whether it fired. Call it on every tick.

    A shot costs 1 energy, and the weapon is ready again after `reload` ticks.
    """
    fires = body.thinks and body.ready and world.actions[body.number].shoot > 0
    if fires:
        launch(world, body, body.x, body.y, speed, reach)
        body.cooldown, body.energy = reload, body.energy - 1
    body.cooldown = max(body.cooldown - 1, 0.0)
    body.ready = body.cooldown == 0 and body.energy > 0
    return fires


@inline
def fly(world: WorldState, missile: Record) -> int:
    """Move a missile for a tick. Return the number of the foe that it hit, or NOBODY. A foe or a wall stops it."""
    if missile.ticks_left <= 0:
        return NOBODY
    vx, vy, victim = missile.vx, missile.vy, NOBODY
    wall = distance_to_wall(world, missile.x, missile.y, vx, vy, 2.0)
    flown = min(wall, missile.ticks_left, 1.0)  # the share of this tick for which it flies
    for body in world.bodies:
        if body.health > 0 and body.team != missile.team:
            dx, dy = body.x - missile.x, body.y - missile.y
            nearest = clamp((dx * vx + dy * vy) / max(vx * vx + vy * vy, 1e-12), 0.0, flown)
            dx, dy = dx - nearest * vx, dy - nearest * vy
            if dx * dx + dy * dy < body.radius * body.radius:
                flown, victim = nearest, int(body.number)
    missile.x += flown * vx
    missile.y += flown * vy
    missile.ticks_left = missile.ticks_left - 1 if victim == NOBODY and wall > 1 else 0.0
    return victim
