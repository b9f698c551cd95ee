"""The ground on which skills are tried: the arena's own rules, with one candidate and a partner.

The partner is moved by the world, so it behaves alike whatever the candidate can see or do to it.
"""

from enum import IntEnum
from typing import ClassVar

import gridvision as gv
from gridvision import Record, WorldState, angle_of, direction, face, inline, kernel, setting, uniform
from gridvision.worlds.arena import Arena, rules

CANDIDATE, PARTNER = 0, 1
TOP_SPEED = 0.5  # cells a tick, under the arena's usual force and viscosity
BLOCK = 5  # the side of the squares by which ground covered is counted, 8 × 8 of them
CEASE_FIRE = 14  # the last ticks of a round, so that every shot has time to land
SHOT_AT, SHOT_FLIGHT = 16, 10  # ticks: when the lone missile appears, and how long it takes to arrive


class Drill(IntEnum):
    """What the partner does."""

    ALONE = 0
    QUARRY = 1  # runs straight away
    CHASER = 2  # comes at the candidate
    SHOT = 3  # is not there, but one missile comes, aimed at where the candidate is going
    STILL = 4
    CROSSING = 5  # passes by in a straight line, while the candidate is held in place


@kernel
def reset(world: WorldState) -> None:
    settings, middle = world.settings, _middle(world)
    _enter(world, CANDIDATE, middle, middle, uniform(world, 0.0, 360.0), 0.0)
    world.bodies[CANDIDATE].thinks = gv.integer(world, 2) == 0
    if settings.damage[CANDIDATE] == 0:
        world.bodies[CANDIDATE].energy, world.bodies[CANDIDATE].ready = 0, False
    _visit(world, world.bodies[CANDIDATE])
    world.facts.bearing = bearing = uniform(world, 0.0, 360.0)
    x, y = direction(bearing)
    if settings.drill == Drill.QUARRY:
        _enter(world, PARTNER, middle + 7 * x, middle + 7 * y, bearing, 0.3)
    elif settings.drill == Drill.CHASER:
        _enter(world, PARTNER, middle + 5 * x, middle + 5 * y, bearing + 180, 0.3)
    elif settings.drill == Drill.STILL:
        distance = uniform(world, 4.0, 8.0)
        _enter(world, PARTNER, middle + distance * x, middle + distance * y, bearing, 0.0)
    elif settings.drill == Drill.CROSSING:
        nearest, speed = uniform(world, 4.0, 7.0), uniform(world, 0.25, TOP_SPEED)
        course = bearing + 90 + 180 * gv.integer(world, 2)
        across, down = direction(course)
        run_up = speed * settings.ticks / 2
        x, y = middle + nearest * x - run_up * across, middle + nearest * y - run_up * down
        _enter(world, PARTNER, x, y, course, speed)


@kernel
def advance(world: WorldState) -> None:
    settings, facts, middle = world.settings, world.facts, _middle(world)
    candidate, partner, action = world.bodies[CANDIDATE], world.bodies[PARTNER], world.actions[CANDIDATE]
    if world.status.tick > settings.ticks - CEASE_FIRE:
        action.shoot = 0.0
    if settings.drill == Drill.CROSSING:
        action.forward = action.strafe = 0.0
    elif settings.drill == Drill.CHASER:
        face(partner, angle_of(candidate.x - partner.x, candidate.y - partner.y))
    elif settings.drill == Drill.SHOT and world.status.tick == SHOT_AT:
        face(partner, facts.bearing + 180)
        speed = settings.missile_speed[PARTNER]
        x = candidate.x + SHOT_FLIGHT * (candidate.vx - speed * partner.ahead_x)
        y = candidate.y + SHOT_FLIGHT * (candidate.vy - speed * partner.ahead_y)
        gv.launch(world, partner, x, y, speed, settings.missile_range[PARTNER])
    rules.advance(world)
    partner.thinks = False
    facts.blocks += _visit(world, candidate)
    facts.x, facts.y = candidate.x - middle, candidate.y - middle
    facts.partner_x, facts.partner_y = partner.x - middle, partner.y - middle


@inline
def _middle(world: WorldState) -> float:
    return len(world.cells) // 2 + 0.5


@inline
def _enter(world: WorldState, index: int, x: float, y: float, heading: float, speed: float) -> None:
    """Bring on a body that cannot be killed. Until it thinks, it keeps up its speed."""
    body = world.bodies[index]
    gv.spawn(body, x, y, heading, 1_000_000)
    gv.enter_cell(world, body)
    body.vx, body.vy, body.thinks = speed * body.ahead_x, speed * body.ahead_y, False
    world.actions[index].forward = speed / TOP_SPEED


@inline
def _visit(world: WorldState, body: Record) -> bool:
    """Tick off the block that a body is in, and return whether that is new."""
    block = int(body.y) // BLOCK % 8 * 8 + int(body.x) // BLOCK % 8
    known, world.state.visited[block] = world.state.visited[block], True
    return not known


class TrialGround(Arena):
    """The candidate is a lone animal, and starts at rest in the middle of a square map."""

    # Blocks entered besides the first, the bearing of the partner's start, and where both ended, from the middle.
    facts: ClassVar = ("blocks", "bearing", "x", "y", "partner_x", "partner_y")
    state: ClassVar = {"visited": (bool, 64)}
    reset, advance = reset, advance
    inspected: ClassVar = False

    n_animals: int = setting(1, "Only the candidate.", 1, 1)
    drill: int = setting(Drill.ALONE.value, "What the partner does.", 0, len(Drill) - 1)
