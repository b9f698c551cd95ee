"""How an episode of the arena begins, and what happens in a tick."""

import math

import gridvision as gv
from gridvision import NOBODY, Record, WorldState, inline, kernel
from gridvision.worlds.arena import fair_play

REBOUND = 0  # the first choice of `collisions`
NUDGE = 1e-9  # off the very middle of a cell, so that a missile's steps round as a ray's do


@kernel
def reset(world: WorldState) -> None:
    settings = world.settings
    for index in range(len(world.bodies)):
        body = world.bodies[index]
        gv.spawn_in(world, body, settings.start[body.role], settings.health[body.role])
        ammunition = settings.ammunition[body.role]
        body.energy = 0 if settings.damage[body.role] == 0 else ammunition if ammunition else math.inf
        body.ready = body.energy > 0
        body.thinks = gv.integer(world, 2) == 0
        world.body_state[index].asleep = settings.asleep[body.role]
    world.state.fair_play = fair_play.applies(world)
    if world.state.fair_play:
        fair_play.inform(world)


@kernel
def advance(world: WorldState) -> None:
    settings = world.settings
    if world.state.fair_play:
        fair_play.restrain(world)
    for index in range(len(world.bodies)):
        body = world.bodies[index]
        gv.turn(world, body, settings.max_turn[gv.nonnegative(body.role)])
    for index in range(len(world.bodies)):
        body = world.bodies[index]
        if body.health > 0:
            role = gv.nonnegative(body.role)
            gv.push(world, body, settings.force[role], settings.viscosity[role])
    for index in range(len(world.bodies)):
        body = world.bodies[index]
        if body.health > 0:
            if body.thinks & body.ready & (world.actions[index].shoot > 0):
                _shoot(world, body)
            if not gv.move(world, body):
                _collide(world, body)
            body.cooldown = max(body.cooldown - 1, 0.0)
            body.ready = body.cooldown == 0 and body.energy > 0
            body.thinks = not body.thinks
    if _any_role_bites(world):
        _bite_all(world)
    for index in range(world.status.n_missiles - 1, -1, -1):
        missile = world.missiles[gv.nonnegative(index)]
        if not _fly(world, missile) or missile.ticks_left <= 0:
            gv.remove_missile(world, index)
    if world.status.tick >= settings.ticks:
        _count_wounds(world)
    if world.state.fair_play:
        fair_play.inform(world)


@inline
def _collide(world: WorldState, body: Record) -> None:
    """To slide is to keep the larger part of the velocity if that way is open, or else the smaller, or else none."""
    world.facts.bumps[body.role] += 1
    if world.settings.collisions == REBOUND:
        gv.rebound(world, body)
        return
    vx, vy = body.vx, body.vy
    for attempt in range(2):
        body.vx, body.vy = (vx, 0.0) if (abs(vx) >= abs(vy)) == (attempt == 0) else (0.0, vy)
        if gv.move(world, body):
            return
    body.vx = body.vy = 0.0


@inline
def _shoot(world: WorldState, body: Record) -> None:
    """A missile steps from cell to cell just as a ray does, so it hits what that ray shows."""
    settings, role, heading = world.settings, body.role, body.heading
    spread = settings.spread[role]
    if spread:
        gv.face(body, heading + gv.uniform(world, -spread, spread))
    x, y = int(body.x) + 0.5 + NUDGE * body.ahead_x, int(body.y) + 0.5 + NUDGE * body.ahead_y
    speed = settings.missile_speed[role] / max(abs(body.ahead_x), abs(body.ahead_y))
    gv.launch(world, body, x, y, speed, settings.missile_range[role])
    if spread:
        gv.face(body, heading)
    body.cooldown = settings.refractory[role]
    body.energy -= 1
    world.facts.shots[role] += 1
    if world.state.fair_play:
        fair_play.sound_shot(world, body)


@inline
def _fly(world: WorldState, missile: Record) -> bool:
    """Move a missile, and return whether it flies on. It also hits a foe that has stepped into its cell.

    A fast one takes several strides, none of more than a cell, so that it passes through nothing.
    """
    if _strike(world, missile, int(missile.x), int(missile.y)):
        return False
    speed = world.settings.missile_speed[gv.nonnegative(missile.role)]
    if speed <= 1:
        return _stride(world, missile, 1.0)
    strides = math.ceil(speed)
    while strides and _stride(world, missile, 1 / math.ceil(speed)) and missile.ticks_left > 0:
        strides -= 1
    return strides == 0


@inline
def _stride(world: WorldState, missile: Record, ticks: float) -> bool:
    x, y = int(missile.x), int(missile.y)
    missile.x += ticks * missile.vx
    missile.y += ticks * missile.vy
    missile.ticks_left -= ticks
    to_x, to_y = math.floor(missile.x), math.floor(missile.y)
    return not (gv.is_blocked(world, x, y, to_x, to_y) or _strike(world, missile, to_x, to_y))


@inline
def _strike(world: WorldState, missile: Record, x: int, y: int) -> bool:
    occupant = gv.occupant(world, x, y)
    if occupant == NOBODY or world.bodies[occupant].team == missile.team:
        return False
    world.facts.hits[missile.role] += 1
    _wound(world, world.bodies[occupant], missile.role, world.settings.damage[missile.role])
    return True


@inline
def _any_role_bites(world: WorldState) -> bool:
    damage = 0
    for role in range(len(world.settings.touch_damage)):
        damage += world.settings.touch_damage[role]
    return damage > 0


@inline
def _bite_all(world: WorldState) -> None:
    """All choose before any is hurt, so that no role gains by coming first."""
    settings, tick = world.settings, world.status.tick
    for index in range(len(world.bodies)):
        body, jaws = world.bodies[index], world.body_state[index]
        can_bite = body.health > 0 and settings.touch_damage[body.role] > 0 and tick >= jaws.next_bite
        jaws.victim = _foe_beside(world, body) if can_bite and fair_play.has_reacted(world, body, tick) else NOBODY
    for index in range(len(world.bodies)):
        role, jaws = world.bodies[index].role, world.body_state[index]
        if jaws.victim != NOBODY:
            jaws.next_bite = tick + settings.refractory[role]
            _wound(world, world.bodies[jaws.victim], role, settings.touch_damage[role])


@inline
def _foe_beside(world: WorldState, body: Record) -> int:
    x, y = int(body.x), int(body.y)
    for neighbour in range(9):
        to_x, to_y = x + neighbour % 3 - 1, y + neighbour // 3 - 1
        other = gv.occupant(world, to_x, to_y)
        if other != NOBODY and world.bodies[other].team != body.team and not gv.is_blocked(world, x, y, to_x, to_y):
            return other
    return NOBODY


@inline
def _wound(world: WorldState, victim: Record, by_role: int, damage: float) -> None:
    damage = min(damage, victim.health)
    victim.health -= damage
    world.body_state[victim.number].asleep = False
    world.facts.damage[by_role] += damage
    _count_wounds(world)
    if victim.health <= 0:
        world.status.over = not _foes_remain(world)


@kernel
def _count_wounds(world: WorldState) -> None:
    """The health that each role lacks. It is counted afresh, since a game that extends this one may heal or hurt."""
    wounds, full = world.facts.wounds, world.settings.health
    for role in range(len(wounds)):
        wounds[role] = 0.0
    for index in range(len(world.bodies)):
        body = world.bodies[index]
        if body.role < len(wounds):
            wounds[body.role] += full[body.role] - min(max(body.health, 0.0), full[body.role])


@inline
def _foes_remain(world: WorldState) -> bool:
    team = NOBODY
    for index in range(len(world.bodies)):
        body = world.bodies[index]
        if body.health > 0:
            if team != NOBODY and body.team != team:
                return True
            team = body.team
    return False
