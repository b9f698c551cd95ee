"""Parker and Parker's navigation task (section V), with XPilot's physics."""

from enum import IntEnum
from typing import ClassVar

import numpy as np

from gridvision.chance import uniform
from gridvision.errors import GridvisionError
from gridvision.kernels import Record, inline, kernel
from gridvision.maps import Map, Mark
from gridvision.maths import clamp, length
from gridvision.places import Places
from gridvision.scene import Scene, draw_place, face, spawn
from gridvision.settings import setting
from gridvision.sight.eye import MAX_RAYS, Spec
from gridvision.terrain import slide
from gridvision.world import MAX_TICKS, Facts, Law, MapNames, World, map_setting

SHIP, TARGET = 0, 1  # the bodies and their sides. Zone 0 is the ship's, and each life has another
AGE, FLEEING, HAS_REACHED = 0, 1, 2  # the ship's clocks

# XPilot's figures, in cells and frames.
PIXEL = 1 / 35
RADIUS, THRUST, SAFE_SPEED = 16 * PIXEL, 1.8 * PIXEL, 5 * PIXEL
REBOUND = 0.89
MAX_TURN = 15.0

# Ours: within two cells is beside the target, which then drifts three cells away.
BESIDE, DRIFT_SPEED, DRIFT_FRAMES = 2.0, 0.1, 30
MAX_LIVES = 100


class Fact(IntEnum):
    POINTS = 0
    LIVES = 1  # those that have ended
    LIVES_REACHED = 2
    LIVES_SURVIVED = 3
    LIFE_POINTS = 4  # of the present life
    START_DISTANCE = 5


@kernel
def reset(scene: Scene) -> None:
    """Begin the next life."""
    status, ship, target = scene.status, scene.bodies[SHIP], scene.bodies[TARGET]
    x, y = draw_place(scene, 0)
    spawn(ship, x + 0.5, y + 0.5, uniform(status, 0.0, 360.0), 1)
    x, y = draw_place(scene, 1 + int(status.facts[Fact.LIVES]))
    spawn(target, x + 0.5, y + 0.5, -90.0, 1)
    ship.radius = target.radius = RADIUS
    ship.clocks[AGE] = ship.clocks[FLEEING] = ship.clocks[HAS_REACHED] = 0
    ship.thinks, status.goal = True, TARGET
    status.facts[Fact.START_DISTANCE] = length(target.x - ship.x, target.y - ship.y)


@kernel
def advance(scene: Scene) -> None:
    rules, facts = scene.rules.view(RULES)[0], scene.status.facts
    ship, target = scene.bodies[SHIP], scene.bodies[TARGET]
    ship.clocks[AGE] += 1
    alive = _fly(scene, ship, scene.actions[SHIP])
    if alive:
        distance = length(target.x - ship.x, target.y - ship.y)
        facts[Fact.LIFE_POINTS] += max(facts[Fact.START_DISTANCE] - distance, 0.0)
        if distance <= BESIDE:
            facts[Fact.LIFE_POINTS] += rules.bonus
            ship.clocks[HAS_REACHED] = 1
        _drift(scene, ship, target, distance <= BESIDE)
    if not alive or ship.clocks[AGE] >= rules.ticks:
        facts[Fact.POINTS] += facts[Fact.LIFE_POINTS] * (2 if alive else 1)
        facts[Fact.LIFE_POINTS] = 0
        facts[Fact.LIVES] += 1
        facts[Fact.LIVES_REACHED] += ship.clocks[HAS_REACHED]
        facts[Fact.LIVES_SURVIVED] += alive
        scene.status.over = facts[Fact.LIVES] == len(scene.zones) - 2
        if not scene.status.over:
            reset(scene)
        elif not alive:
            ship.health, ship.thinks = 0, False


@inline
def _fly(scene: Scene, ship: Record, action: Record) -> bool:
    """Turn, thrust and move. Return whether the ship has survived."""
    face(ship, ship.heading + clamp(action.turn, -MAX_TURN, MAX_TURN))
    if action.forward > 0:
        ship.vx += THRUST * ship.ahead_x
        ship.vy += THRUST * ship.ahead_y
    stopped_x, stopped_y = slide(scene.cells, ship, ship.vx, ship.vy)
    if stopped_x or stopped_y:
        if length(ship.vx, ship.vy) > SAFE_SPEED:
            return False
        ship.vx *= -REBOUND if stopped_x else REBOUND
        ship.vy *= -REBOUND if stopped_y else REBOUND
    return True


@inline
def _drift(scene: Scene, ship: Record, target: Record, reached: bool) -> None:
    if ship.clocks[FLEEING] > 0:
        ship.clocks[FLEEING] -= 1
        slide(scene.cells, target, DRIFT_SPEED * target.ahead_x, DRIFT_SPEED * target.ahead_y)
    elif reached:
        ship.clocks[FLEEING] = DRIFT_FRAMES
        face(target, uniform(scene.status, 0.0, 360.0))


class Xpilot(World):
    """A ship must fly close to a target, once for each goal on the map: by default north, then south.

    It thrusts when `forward` is positive, and nothing slows it. A wall kills it unless it is very slow. It
    sees a ring of rays and knows where the target is. Each frame earns the cells by which it is nearer than
    at the start, and a bonus beside the target. A life counts double if the ship survives it.
    """

    kind: ClassVar = "xpilot"
    version: ClassVar = 1
    roles: ClassVar = ("ship",)
    facts: ClassVar = Fact
    law: ClassVar = Law(reset, advance)
    ticks_per_second: ClassVar = 20

    map: MapNames = map_setting("xpilot")
    ticks: int = setting(400, "The frames that each life lasts at the most.", 1, MAX_TICKS)
    bonus: float = setting(20.0, "Points for a frame within two cells of the target.", 0, 1_000_000)
    rays: int = setting(72, "Rays of the retina, all the way round.", 8, MAX_RAYS)
    sight: float = setting(12.0, "Cells that the rays reach.", 1, 4096)

    def spec(self) -> Spec:
        return Spec(
            angles=tuple(90 + 360 * ray / self.rays for ray in range(self.rays)),
            ring=True,
            radius=self.sight,
            picture=False,
            armed=False,
            goal=True,
            max_turn=MAX_TURN,
            speed=10 * PIXEL,
        )

    def sides(self) -> list[int]:
        return [SHIP, TARGET]

    def zones(self, grid: Map) -> list[np.ndarray]:
        places = Places(grid, 2)
        start, goals = places.marked(Mark.START), places.goals()
        if len(goals) > MAX_LIVES:
            raise GridvisionError(f"{grid.name}: has {len(goals)} goals, over the limit of {MAX_LIVES}.")
        if start is None:
            start = places.around(places.middle, min(9, len(places.all) // 2))
        if not goals:
            south = np.array([0, min(0.4 * (places.high - places.low)[1], 20)])
            goals = [places.around(places.middle + way, 1, taken=start) for way in (-south, south)]
        return [start, *goals]

    def fitness(self, facts: Facts, role: str) -> np.ndarray:
        """The points of all lives. Ours: a frame further away than the start earns nothing."""
        return facts["points"]

    def headlines(self, facts: Facts, role: str) -> Facts:
        lives = facts["lives"]
        return {"reached": facts["lives_reached"] / lives, "survived": facts["lives_survived"] / lives}


RULES = Xpilot.layout()
