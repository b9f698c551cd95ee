"""Parker and Bryant's Quake II room (section III), with that game's movement and sizes."""

import math
from dataclasses import replace
from typing import ClassVar

import numpy as np

import gridvision as gv
from gridvision import (
    Facts,
    Map,
    MapNames,
    Mark,
    Record,
    Region,
    Spec,
    WorldState,
    clamp,
    inline,
    kernel,
    length,
    setting,
)

NEVER = 1e30
SHOOTER, ENEMY = 0, 1  # the bodies, their roles, and their start zones

# Quake II's figures, in cells and frames.
UNIT = 1 / 64
FRAME = 1 / 40
SPEED = UNIT * FRAME
RADIUS, BODY_HEIGHT, EYE_HEIGHT, WALL_HEIGHT = 16 * UNIT, 56 * UNIT, 46 * UNIT, 128 * UNIT
TOP_SPEED, STOP_SPEED, BOLT_SPEED = 300 * SPEED, 100 * SPEED, 1000 * SPEED
FRICTION, ACCELERATION = 6 * FRAME, 10 * FRAME
MUZZLE_AHEAD, MUZZLE_RIGHT = 24 * UNIT, 8 * UNIT
MAX_TURN = 10.0
FULL_ENERGY, SHOT_ENERGY = 25.0, 5.0

# Ours: the enemy keeps each of its three whims for half a second to two, and turns up to 180 degrees a second.
SHORTEST_WHIM, LONGEST_WHIM, ENEMY_TURN = 20, 80, 4.5
BOLT_RANGE = 64.0
CARD = ((1.0, 1.0),)
FIGURE = ((18 / 32, 46 / 56), (8 / 32, 1.0))  # a trunk and a head, as shares of the box that a bolt must hit

WALKER = gv.Motion(
    gait="walk",
    radius=RADIUS,
    friction=FRICTION,
    stop_speed=STOP_SPEED,
    acceleration=ACCELERATION,
    health=1,
    missile_speed=BOLT_SPEED,
    missile_range=BOLT_RANGE,
    muzzle=(MUZZLE_AHEAD, MUZZLE_RIGHT),
    ammunition=FULL_ENERGY,
    shot_energy=SHOT_ENERGY,
)

X, Y, LIFE = 0, 1, 2  # of a record of the enemy. Its lives are counted from 1, and 0 is dead


@kernel
def reset(world: WorldState) -> None:
    _drop_in(world, SHOOTER)
    world.bodies[SHOOTER].energy = FULL_ENERGY
    _drop_in_enemy(world)
    _note_enemy(world, world.state.truth)
    _note_enemy(world, world.state.latest)
    _note_enemy(world, world.state.earlier)


@kernel
def advance(world: WorldState) -> None:
    if world.settings.lag:
        _put_enemy_back(world)
    _play_frame(world)
    if world.settings.lag:
        _show_enemy_late(world)


@inline
def _play_frame(world: WorldState) -> None:
    shooter, enemy = world.bodies[SHOOTER], world.bodies[ENEMY]
    _walk(world, shooter, world.actions[SHOOTER], 1.0, enemy)
    _use_weapon(world, shooter, world.actions[SHOOTER].shoot > 0)
    if enemy.health > 0:
        _wander(world, world.actions[ENEMY])
        _walk(world, enemy, world.actions[ENEMY], world.settings.enemy_speed, shooter)
    else:
        enemy.cooldown -= 1
        if enemy.cooldown <= 0:
            _drop_in_enemy(world)
    for index in range(world.status.n_missiles - 1, -1, -1):
        bolt = world.missiles[index]
        if enemy.health > 0 and _passes_through(bolt, enemy):
            enemy.health, enemy.cooldown, bolt.ticks_left = 0, world.settings.respawn_delay, 0.0
            world.facts.kills += 1
        bolt.x += bolt.vx
        bolt.y += bolt.vy
        bolt.ticks_left -= 1


@inline
def _note_enemy(world: WorldState, note: np.ndarray) -> None:
    enemy = world.bodies[ENEMY]
    note[X], note[Y], note[LIFE] = enemy.x, enemy.y, enemy.health * (world.facts.kills + 1)


@inline
def _put_enemy_back(world: WorldState) -> None:
    enemy, truth = world.bodies[ENEMY], world.state.truth
    enemy.x, enemy.y, enemy.health = truth[X], truth[Y], int(truth[LIFE] > 0)


@inline
def _show_enemy_late(world: WorldState) -> None:
    """Between frames, the enemy's body stands where Quake II's client would draw it.

    The server is a frame behind, and reports every `lag` - 1 frames. The client moves a body from the last report but
    one toward the last, except that it dies or appears as soon as that is reported.
    """
    enemy, truth, latest, earlier = world.bodies[ENEMY], world.state.truth, world.state.latest, world.state.earlier
    gap = world.settings.lag - 1
    waited = world.status.tick % gap if gap else 0
    if waited == 0:
        start = latest if gap and latest[LIFE] == truth[LIFE] else truth
        for part in (X, Y, LIFE):
            earlier[part], latest[part] = start[part], truth[part]
    _note_enemy(world, truth)
    share = waited / max(gap, 1)
    enemy.x, enemy.y = earlier[X] + share * (latest[X] - earlier[X]), earlier[Y] + share * (latest[Y] - earlier[Y])
    enemy.health = int(latest[LIFE] > 0)


@kernel
def _drop_in(world: WorldState, index: int) -> None:
    body = world.bodies[index]
    x, y = gv.random_cell(world, index)
    across, down = gv.uniform(world, 0.26, 0.74), gv.uniform(world, 0.26, 0.74)
    gv.spawn(body, x + across, y + down, gv.uniform(world, 0.0, 360.0), 1)
    body.radius = RADIUS
    for whim in range(3):
        world.state.whims[whim] = 0


@inline
def _drop_in_enemy(world: WorldState) -> None:
    for _ in range(100):  # on a tiny map there may be no place clear of the shooter
        _drop_in(world, ENEMY)
        if _gap(world.bodies[SHOOTER], world.bodies[ENEMY]) > 0:
            return


@inline
def _gap(one: Record, other: Record) -> float:
    return max(abs(one.x - other.x), abs(one.y - other.y)) - 2 * RADIUS


@inline
def _wander(world: WorldState, action: Record) -> None:
    """Draw the forward speed, the side speed and the turn anew, each after an interval of its own."""
    whims = world.state.whims
    for whim in range(3):
        whims[whim] -= 1
        if whims[whim] <= 0:
            whims[whim] = SHORTEST_WHIM + gv.integer(world, LONGEST_WHIM - SHORTEST_WHIM + 1)
            value = gv.uniform(world, -1.0, 1.0)
            if whim == 0:
                action.forward = value
            elif whim == 1:
                action.strafe = value
            else:
                action.turn = value * ENEMY_TURN


@inline
def _walk(world: WorldState, body: Record, action: Record, vigour: float, other: Record) -> None:
    """Quake II's ground movement: friction, then acceleration toward the wished velocity."""
    gv.face(body, body.heading + clamp(action.turn, -MAX_TURN, MAX_TURN))
    speed = length(body.vx, body.vy)
    if speed > 0:
        kept = max(1 - FRICTION * max(STOP_SPEED / speed, 1.0), 0.0)
        body.vx *= kept
        body.vy *= kept
    forward, strafe = clamp(action.forward, -1.0, 1.0), clamp(action.strafe, -1.0, 1.0)
    effort = length(forward, strafe)
    if effort > 0:
        wish = vigour * TOP_SPEED * min(effort, 1.0)
        x, y = gv.to_world(body, forward / effort, strafe / effort)
        gain = clamp(wish - (body.vx * x + body.vy * y), 0.0, ACCELERATION * wish)
        body.vx += gain * x
        body.vy += gain * y
    from_x, from_y, gap = body.x, body.y, _gap(body, other)
    stopped_x, stopped_y = gv.slide(world, body, body.vx, body.vy)
    if other.health > 0 and _gap(body, other) < min(gap, 0.0):
        body.x, body.y = from_x, from_y
        stopped_x = stopped_y = True
    body.vx = 0.0 if stopped_x else body.vx
    body.vy = 0.0 if stopped_y else body.vy
    if world.settings.rounding:
        body.x, body.y = _in_eighths(body.x, UNIT), _in_eighths(body.y, UNIT)
        body.vx, body.vy = _in_eighths(body.vx, SPEED), _in_eighths(body.vy, SPEED)


@inline
def _in_eighths(value: float, unit: float) -> float:
    """Round toward zero, as Quake II does. So a walker drifts toward the map's origin."""
    return int(value * (8 / unit)) * (unit / 8)


@inline
def _use_weapon(world: WorldState, shooter: Record, trigger: bool) -> None:
    if trigger and shooter.ready:
        shooter.energy -= SHOT_ENERGY
        shooter.cooldown = world.settings.shot_gap
        world.facts.shots += 1
        dx, dy = gv.to_world(shooter, MUZZLE_AHEAD, MUZZLE_RIGHT)
        if gv.distance_to_wall(world, shooter.x, shooter.y, dx, dy, 2.0) > 1.001:  # the muzzle is not in a wall
            x, y = shooter.x + dx, shooter.y + dy
            distance = gv.distance_to_wall(world, x, y, shooter.ahead_x, shooter.ahead_y, BOLT_RANGE)
            gv.launch(world, shooter, x, y, BOLT_SPEED, min(distance, BOLT_RANGE))
    else:
        shooter.energy = min(shooter.energy + world.settings.recharge, FULL_ENERGY)
    shooter.cooldown = max(shooter.cooldown - 1, 0.0)
    shooter.ready = shooter.cooldown == 0 and shooter.energy >= SHOT_ENERGY


@inline
def _passes_through(bolt: Record, body: Record) -> bool:
    """Whether this frame's stretch of a bolt's flight crosses a body's box."""
    if max(abs(body.x - bolt.x), abs(body.y - bolt.y)) > RADIUS + BOLT_SPEED:
        return False
    enter_x, leave_x = _crossing(body.x - bolt.x, bolt.vx)
    enter_y, leave_y = _crossing(body.y - bolt.y, bolt.vy)
    return max(enter_x, enter_y, 0.0) <= min(leave_x, leave_y, bolt.ticks_left, 1.0)


@inline
def _crossing(offset: float, speed: float) -> tuple[float, float]:
    """The times between which a point is level with a body, along one axis."""
    if abs(speed) < 1 / NEVER:
        return (-NEVER, NEVER) if abs(offset) <= RADIUS else (NEVER, -NEVER)
    near = math.copysign(RADIUS, speed)
    return (offset - near) / speed, (offset + near) / speed


class Room(gv.World):
    """A shooter hunts a wandering, unarmed enemy, at 40 frames a second. A cell is 64 of Quake's units.

    The shooter sees a first-person picture, and a row of rays across the same 90 degrees. A shot costs 5 of
    its 25 energy. One bolt kills the enemy, who soon appears again somewhere else. With `lag`, the enemy's
    body is where it is seen, and `state.truth` says where a bolt can hit it.
    """

    roles: ClassVar = ("shooter",)
    npcs: ClassVar = ("enemy",)
    facts: ClassVar = ("kills", "shots")
    state: ClassVar = {
        "whims": (int, 3),  # the frames for which the enemy keeps each
        "truth": (float, 3),  # with lag: the enemy as it is, and in the server's last two reports
        "latest": (float, 3),
        "earlier": (float, 3),
    }
    reset, advance = reset, advance
    inspected: ClassVar = False
    ticks_per_second: ClassVar = 40
    difficulty: ClassVar = "enemy_speed"

    map: MapNames = gv.map_setting("room")
    ticks: int = setting(960, "The frames that a game lasts.", 1, gv.MAX_TICKS)
    enemy_speed: float = setting(
        1.0, "The enemy's speed, as a share of full speed. Shaping raises it from 0 to this.", 0, 1
    )
    recharge: float = setting(0.1, "Energy regained in a frame without a shot.", 0, 25)
    shot_gap: int = setting(4, "Frames between the shots of a burst.", 1, gv.MAX_TICKS)
    respawn_delay: int = setting(60, "Frames until a dead enemy is back.", 1, gv.MAX_TICKS)
    lag: int = setting(0, "Frames by which the enemy is seen late. Quake II's is 5.", 0, gv.MAX_TICKS)
    rounding: bool = setting(False, "Truncate positions and velocities to eighths of a unit, as Quake II does.")
    figure: bool = setting(False, "Draw the enemy as a trunk and a head, thinner than the box that a bolt must hit.")
    rays: int = setting(64, "The number of rays across the field of view.", 2, 256)
    sight: float = setting(16.0, "Cells that the retina's rays reach. The picture has no limit.", 1, 4096)

    def spec(self, role: str | None = None) -> Spec:
        """Bolts are points, and go unseen."""
        optics = {"picture": True, "heights": (EYE_HEIGHT, WALL_HEIGHT, BODY_HEIGHT), "missile_radius": 0.0}
        optics["outline"] = FIGURE if self.figure else CARD
        motion = replace(WALKER, refractory=self.shot_gap, recharge=self.recharge)
        limits = {"armed": True, "max_turn": MAX_TURN, "speed": TOP_SPEED, "motion": motion}
        return Spec.of_fan(self.rays, 90, self.sight, **limits, **optics)

    def reload(self, role: str) -> int:
        return self.shot_gap

    def max_missiles(self) -> int:
        return int(BOLT_RANGE / BOLT_SPEED / self.shot_gap) + 2

    def zones(self, grid: Map) -> list[np.ndarray]:
        region = Region(grid, 2)
        marked = [region.marked(Mark.START), region.marked(Mark.ENEMY)]
        return [region.all if zone is None else zone for zone in marked]

    def fitness(self, facts: Facts, role: str) -> np.ndarray:
        """(5 × kills)²."""
        return np.square(5 * facts["kills"])
