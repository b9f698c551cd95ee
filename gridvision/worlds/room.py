"""Parker and Bryant's Quake II room (section III), with that game's movement and sizes."""

import math
from enum import IntEnum
from typing import ClassVar

import numpy as np

from gridvision.chance import below, uniform
from gridvision.kernels import Record, inline, kernel
from gridvision.maps import Map, Mark
from gridvision.maths import clamp, length
from gridvision.places import Places
from gridvision.scene import Scene, draw_place, face, launch, remove_missile, spawn, to_world
from gridvision.settings import setting
from gridvision.sight.eye import MAX_RAYS, Spec
from gridvision.terrain import NEVER, cast, slide
from gridvision.world import MAX_TICKS, Facts, Law, MapNames, World, map_setting

SHOOTER, ENEMY = 0, 1  # the bodies, their sides, and their start zones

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


class Fact(IntEnum):
    KILLS = 0
    SHOTS = 1


@kernel
def reset(scene: Scene) -> None:
    shooter = scene.bodies[SHOOTER]
    _drop_in(scene, SHOOTER)
    shooter.energy, shooter.ready, shooter.thinks = FULL_ENERGY, True, True
    _drop_in_enemy(scene)


@kernel
def advance(scene: Scene) -> None:
    rules = scene.rules.view(RULES)[0]
    shooter, enemy = scene.bodies[SHOOTER], scene.bodies[ENEMY]
    _walk(scene, shooter, scene.actions[SHOOTER], 1.0, enemy)
    _use_weapon(scene, rules, shooter, scene.actions[SHOOTER].shoot > 0)
    if enemy.health > 0:
        _wander(scene.status, enemy, scene.actions[ENEMY])
        _walk(scene, enemy, scene.actions[ENEMY], rules.enemy_speed, shooter)
    else:
        enemy.cooldown -= 1
        if enemy.cooldown <= 0:
            _drop_in_enemy(scene)
    for index in range(scene.status.n_missiles - 1, -1, -1):
        bolt = scene.missiles[index]
        if enemy.health > 0 and _passes_through(bolt, enemy):
            enemy.health, enemy.cooldown, bolt.ticks_left = 0, rules.respawn_delay, 0.0
            scene.status.facts[Fact.KILLS] += 1
        bolt.x += bolt.vx
        bolt.y += bolt.vy
        bolt.ticks_left -= 1
        if bolt.ticks_left <= 0:
            remove_missile(scene, index)
    scene.status.over = scene.status.tick >= rules.ticks


@kernel
def _drop_in(scene: Scene, index: int) -> None:
    status, body = scene.status, scene.bodies[index]
    x, y = draw_place(scene, index)
    across, down = uniform(status, 0.26, 0.74), uniform(status, 0.26, 0.74)
    spawn(body, x + across, y + down, uniform(status, 0.0, 360.0), 1)
    body.radius = RADIUS
    for whim in range(3):
        body.clocks[whim] = 0


@inline
def _drop_in_enemy(scene: Scene) -> None:
    for _ in range(100):  # on a tiny map there may be no place clear of the shooter
        _drop_in(scene, ENEMY)
        if _gap(scene.bodies[SHOOTER], scene.bodies[ENEMY]) > 0:
            return


@inline
def _gap(one: Record, other: Record) -> float:
    return max(abs(one.x - other.x), abs(one.y - other.y)) - 2 * RADIUS


@inline
def _wander(status: Record, enemy: Record, action: Record) -> None:
    """Draw the forward speed, the side speed and the turn anew, each after an interval of its own."""
    for whim in range(3):
        enemy.clocks[whim] -= 1
        if enemy.clocks[whim] <= 0:
            enemy.clocks[whim] = SHORTEST_WHIM + below(status, LONGEST_WHIM - SHORTEST_WHIM + 1)
            value = uniform(status, -1.0, 1.0)
            if whim == 0:
                action.forward = value
            elif whim == 1:
                action.strafe = value
            else:
                action.turn = value * ENEMY_TURN


@inline
def _walk(scene: Scene, body: Record, action: Record, vigour: float, other: Record) -> None:
    """Quake II's ground movement: friction, then acceleration toward the wished velocity."""
    face(body, body.heading + clamp(action.turn, -MAX_TURN, MAX_TURN))
    speed = length(body.vx, body.vy)
    if speed > 0:
        kept = max(1 - FRICTION * max(STOP_SPEED / speed, 1.0), 0.0)
        body.vx *= kept
        body.vy *= kept
    forward, strafe = clamp(action.forward, -1.0, 1.0), clamp(action.strafe, -1.0, 1.0)
    effort = length(forward, strafe)
    if effort > 0:
        wish = vigour * TOP_SPEED * min(effort, 1.0)
        x, y = to_world(body, forward / effort, strafe / effort)
        gain = clamp(wish - (body.vx * x + body.vy * y), 0.0, ACCELERATION * wish)
        body.vx += gain * x
        body.vy += gain * y
    from_x, from_y, gap = body.x, body.y, _gap(body, other)
    stopped_x, stopped_y = slide(scene.cells, body, body.vx, body.vy)
    if other.health > 0 and _gap(body, other) < min(gap, 0.0):
        body.x, body.y = from_x, from_y
        stopped_x = stopped_y = True
    body.vx = 0.0 if stopped_x else body.vx
    body.vy = 0.0 if stopped_y else body.vy


@inline
def _use_weapon(scene: Scene, rules: Record, shooter: Record, trigger: bool) -> None:
    if trigger and shooter.ready:
        shooter.energy -= SHOT_ENERGY
        shooter.cooldown = rules.shot_gap
        scene.status.facts[Fact.SHOTS] += 1
        dx, dy = to_world(shooter, MUZZLE_AHEAD, MUZZLE_RIGHT)
        if cast(scene.cells, shooter.x, shooter.y, dx, dy, 2.0)[0] > 1.001:  # the muzzle is not in a wall
            x, y = shooter.x + dx, shooter.y + dy
            distance, _ = cast(scene.cells, x, y, shooter.ahead_x, shooter.ahead_y, BOLT_RANGE)
            launch(scene, shooter, x, y, BOLT_SPEED, min(distance, BOLT_RANGE))
    else:
        shooter.energy = min(shooter.energy + rules.recharge, FULL_ENERGY)
    shooter.cooldown = max(shooter.cooldown - 1, 0)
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


class Room(World):
    """A shooter hunts a wandering, unarmed enemy, at 40 frames a second. A cell is 64 of Quake's units.

    The shooter sees a first-person picture, and a row of rays across the same 90 degrees. A shot costs 5 of
    its 25 energy. One bolt kills the enemy, who soon appears again somewhere else.
    """

    kind: ClassVar = "room"
    version: ClassVar = 1
    roles: ClassVar = ("shooter",)
    facts: ClassVar = Fact
    law: ClassVar = Law(reset, advance)
    ticks_per_second: ClassVar = 40
    difficulty: ClassVar = "enemy_speed"

    map: MapNames = map_setting("room")
    ticks: int = setting(960, "The frames that a game lasts.", 1, MAX_TICKS)
    enemy_speed: float = setting(1.0, "The enemy's share of full speed. Shaping works up to this.", 0, 1)
    recharge: float = setting(0.1, "Energy regained in a frame without a shot.", 0, 25)
    shot_gap: int = setting(4, "Frames between the shots of a burst.", 1, MAX_TICKS)
    respawn_delay: int = setting(60, "Frames until a dead enemy is back.", 1, MAX_TICKS)
    rays: int = setting(64, "Rays of the retina, across the field of view.", 2, MAX_RAYS)
    sight: float = setting(16.0, "Cells that the retina's rays reach. The picture has no limit.", 1, 4096)

    def spec(self) -> Spec:
        return Spec(
            angles=tuple(90 * (ray + 0.5) / self.rays - 45 for ray in range(self.rays)),
            ring=False,
            radius=self.sight,
            picture=True,
            armed=True,
            goal=False,
            max_turn=MAX_TURN,
            speed=TOP_SPEED,
        )

    def eye(self) -> Record:
        eye = super().eye()
        eye.picture = True
        eye.eye_height, eye.wall_height, eye.body_height = EYE_HEIGHT, WALL_HEIGHT, BODY_HEIGHT
        return eye

    def sides(self) -> list[int]:
        return [SHOOTER, ENEMY]

    def reload(self, role: str) -> int:
        return self.shot_gap

    def max_missiles(self) -> int:
        return int(BOLT_RANGE / BOLT_SPEED / self.shot_gap) + 2

    def zones(self, grid: Map) -> list[np.ndarray]:
        places = Places(grid, 2)
        marked = [places.marked(Mark.START), places.marked(Mark.ENEMY)]
        return [places.all if zone is None else zone for zone in marked]

    def fitness(self, facts: Facts, role: str) -> np.ndarray:
        """(5 × kills)²."""
        return np.square(5 * facts["kills"])

    def headlines(self, facts: Facts, role: str) -> Facts:
        return {"kills": facts["kills"], "shots": facts["shots"]}


RULES = Room.layout()
