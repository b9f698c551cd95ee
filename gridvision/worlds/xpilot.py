"""Parker and Parker's navigation task (section V), with XPilot's physics."""

from typing import ClassVar

import numpy as np

import gridvision as gv
from gridvision import Facts, Map, MapNames, Mark, Record, Region, Spec, WorldState, inline, kernel, length, setting

SHIP, TARGET = 0, 1  # the bodies. Zone 0 is the ship's, and each life has another

# XPilot's figures, in cells and frames.
PIXEL = 1 / 35
RADIUS, THRUST = 16 * PIXEL, 1.8 * PIXEL
REBOUND = 0.89
MAX_TURN = 15.0

SAFE_SPEED = 5 * PIXEL  # ours: in XPilot it is a map's option, and 20 by default

# Ours: within two cells is beside the target, which then drifts three cells away.
BESIDE, DRIFT_SPEED, DRIFT_FRAMES = 2.0, 0.1, 30
MAX_LIVES = 100

THRUSTER = gv.Motion(
    gait="thrust", radius=RADIUS, force=THRUST, viscosity=0, safe_speed=SAFE_SPEED, rebound=REBOUND, health=1
)


@kernel
def reset(world: WorldState) -> None:
    """Begin the next life."""
    state, ship, target = world.state, world.bodies[SHIP], world.bodies[TARGET]
    x, y = gv.random_cell(world, 0)
    gv.spawn(ship, x + 0.5, y + 0.5, gv.uniform(world, 0.0, 360.0), 1)
    x, y = gv.random_cell(world, 1 + int(world.facts.lives))
    gv.spawn(target, x + 0.5, y + 0.5, -90.0, 1)
    ship.radius = target.radius = RADIUS
    state.age, state.fleeing, state.has_reached = 0, 0, False
    world.status.goal = TARGET
    world.facts.start_distance = length(target.x - ship.x, target.y - ship.y)


@kernel
def advance(world: WorldState) -> None:
    facts, state, ship, target = world.facts, world.state, world.bodies[SHIP], world.bodies[TARGET]
    state.age += 1
    alive = _fly(world, ship, world.actions[SHIP])
    if alive:
        distance = length(target.x - ship.x, target.y - ship.y)
        facts.life_points += max(facts.start_distance - distance, 0.0)
        if distance <= BESIDE:
            facts.life_points += world.settings.bonus
            state.has_reached = True
        _drift(world, target, distance <= BESIDE)
    if not alive or state.age >= world.settings.ticks:
        facts.points += facts.life_points * (2 if alive else 1)
        facts.life_points = 0
        facts.lives += 1
        facts.lives_reached += state.has_reached
        facts.lives_survived += alive
        world.status.over = facts.lives == len(world.zones) - 2
        if not world.status.over:
            reset(world)
        elif not alive:
            ship.health = 0


@inline
def _fly(world: WorldState, ship: Record, action: Record) -> bool:
    """Turn, thrust and move. Return whether the ship has survived."""
    gv.face(ship, ship.heading + gv.clamp(action.turn, -MAX_TURN, MAX_TURN))
    if action.forward > 0:
        ship.vx += THRUST * ship.ahead_x
        ship.vy += THRUST * ship.ahead_y
    stopped_x, stopped_y = gv.slide(world, ship, ship.vx, ship.vy)
    if stopped_x or stopped_y:
        if length(ship.vx, ship.vy) > SAFE_SPEED:
            return False
        ship.vx *= -REBOUND if stopped_x else REBOUND
        ship.vy *= -REBOUND if stopped_y else REBOUND
    return True


@inline
def _drift(world: WorldState, target: Record, reached: bool) -> None:
    if world.state.fleeing > 0:
        world.state.fleeing -= 1
        gv.slide(world, target, DRIFT_SPEED * target.ahead_x, DRIFT_SPEED * target.ahead_y)
    elif reached:
        world.state.fleeing = DRIFT_FRAMES
        gv.face(target, gv.uniform(world, 0.0, 360.0))


class Xpilot(gv.World):
    """A ship must fly close to a target, once for each goal on the map: by default north, then south.

    It thrusts when `forward` is positive, and nothing slows it. A wall kills it unless it is very slow. It
    sees a ring of rays and knows where the target is. Each frame earns the cells by which it is nearer than
    at the start, and a bonus beside the target. A life counts double if the ship survives it.
    """

    roles: ClassVar = ("ship",)
    npcs: ClassVar = ("target",)
    facts: ClassVar = ("points", "lives", "lives_reached", "lives_survived", "life_points", "start_distance")
    state: ClassVar = {
        "age": int,
        "fleeing": int,
        "has_reached": bool,
    }  # of the present life, as the last two facts are
    reset, advance = reset, advance
    inspected: ClassVar = False

    map: MapNames = gv.map_setting("xpilot")
    ticks: int = setting(400, "The maximum length of each life, in frames.", 1, gv.MAX_TICKS)
    bonus: float = setting(20.0, "Points for a frame within two cells of the target.", 0, 1_000_000)
    rays: int = setting(72, "The number of rays in the ring around the ship.", 8, 256)
    sight: float = setting(12.0, "Cells that the rays reach.", 1, 4096)

    def spec(self, role: str | None = None) -> Spec:
        limits = {"max_turn": MAX_TURN, "speed": 10 * PIXEL, "actions": ("forward", "turn"), "motion": THRUSTER}
        return Spec.of_ring(self.rays, self.sight, goal=True, missile_radius=0.0, **limits)

    def max_ticks(self) -> int:
        return self.ticks * MAX_LIVES

    def zones(self, grid: Map) -> list[np.ndarray]:
        region = Region(grid, 2)
        start, goals = region.marked(Mark.START), region.goals()
        if len(goals) > MAX_LIVES:
            raise gv.GridvisionError(f"{grid.name}: has {len(goals)} goals, over the limit of {MAX_LIVES}.")
        if start is None:
            start = region.around(region.middle, min(9, len(region.all) // 2))
        if not goals:
            south = np.array([0, min(0.4 * (region.high - region.low)[1], 20)])
            goals = [region.around(region.middle + way, 1, taken=start) for way in (-south, south)]
        return [start, *goals]

    def fitness(self, facts: Facts, role: str) -> np.ndarray:
        """The points of all lives. Ours: a frame further away than the start earns nothing."""
        return facts["points"]

    def headlines(self, facts: Facts, role: str) -> Facts:
        lives = facts["lives"]
        return {"reached": facts["lives_reached"] / lives, "survived": facts["lives_survived"] / lives}
