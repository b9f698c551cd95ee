"""The ground on which skills are tried: the arena's own law, with one candidate and a stage-managed partner.

The partner is moved by the world, so it behaves alike whatever the candidate can see or do to it.
"""

import math
from enum import IntEnum
from typing import ClassVar

from gridvision.chance import below, uniform
from gridvision.kernels import Record, inline, kernel
from gridvision.maths import angle_of, direction
from gridvision.scene import NOBODY, Scene, face, launch, spawn
from gridvision.settings import setting
from gridvision.world import Law
from gridvision.worlds import arena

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


class Fact(IntEnum):
    """The arena's own facts about the candidate, and where the round ended. Places are from the middle."""

    HITS = arena.Fact.ANIMALS_HITS
    WOUNDS = arena.Fact.AVATAR_HITS
    SHOTS = arena.Fact.ANIMALS_SHOTS
    BUMPS = arena.Fact.ANIMALS_BUMPS
    BLOCKS = 6  # entered, besides the first
    BEARING = 7  # in degrees, of the partner's start
    X = 8
    Y = 9
    PARTNER_X = 10
    PARTNER_Y = 11


@kernel
def reset(scene: Scene) -> None:
    rules, status, middle = scene.rules.view(RULES)[0], scene.status, _middle(scene)
    for body in scene.bodies:
        scene.occupants[int(body.y), int(body.x)] = NOBODY
        body.health, body.thinks = 0, False
    candidate = scene.bodies[CANDIDATE]
    _enter(scene, CANDIDATE, middle, middle, uniform(status, 0.0, 360.0), 0.0)
    candidate.thinks = below(status, 2) == 0
    candidate.clocks[0] = candidate.clocks[1] = 0
    _visit(candidate)
    status.facts[Fact.BEARING.value] = bearing = uniform(status, 0.0, 360.0)
    x, y = direction(bearing)
    if rules.drill == Drill.QUARRY:
        _enter(scene, PARTNER, middle + 7 * x, middle + 7 * y, bearing, 0.3)
    elif rules.drill == Drill.CHASER:
        _enter(scene, PARTNER, middle + 5 * x, middle + 5 * y, bearing + 180, 0.3)
    elif rules.drill == Drill.STILL:
        distance = uniform(status, 4.0, 8.0)
        _enter(scene, PARTNER, middle + distance * x, middle + distance * y, bearing, 0.0)
    elif rules.drill == Drill.CROSSING:
        nearest, speed = uniform(status, 4.0, 7.0), uniform(status, 0.25, TOP_SPEED)
        course = bearing + 90 + 180 * below(status, 2)
        across, down = direction(course)
        run_up = speed * rules.ticks / 2
        x, y = middle + nearest * x - run_up * across, middle + nearest * y - run_up * down
        _enter(scene, PARTNER, x, y, course, speed)


@kernel
def advance(scene: Scene) -> None:
    rules, facts, middle = scene.rules.view(RULES)[0], scene.status.facts, _middle(scene)
    candidate, partner, action = scene.bodies[CANDIDATE], scene.bodies[PARTNER], scene.actions[CANDIDATE]
    if scene.status.tick > rules.ticks - CEASE_FIRE:
        action.shoot = 0.0
    if rules.drill == Drill.CROSSING:
        action.forward = action.strafe = 0.0
    elif rules.drill == Drill.CHASER:
        face(partner, angle_of(candidate.x - partner.x, candidate.y - partner.y))
    elif rules.drill == Drill.SHOT and scene.status.tick == SHOT_AT:
        face(partner, facts[Fact.BEARING.value] + 180)
        x = candidate.x + SHOT_FLIGHT * (candidate.vx - rules.missile_speed * partner.ahead_x)
        y = candidate.y + SHOT_FLIGHT * (candidate.vy - rules.missile_speed * partner.ahead_y)
        launch(scene, partner, x, y, rules.missile_speed, rules.missile_range)
    _advance_arena(scene)
    partner.thinks = False
    facts[Fact.BLOCKS.value] += _visit(candidate)
    facts[Fact.X.value], facts[Fact.Y.value] = candidate.x - middle, candidate.y - middle
    facts[Fact.PARTNER_X.value], facts[Fact.PARTNER_Y.value] = partner.x - middle, partner.y - middle


@inline
def _middle(scene: Scene) -> float:
    return len(scene.cells) // 2 + 0.5


@inline
def _enter(scene: Scene, index: int, x: float, y: float, heading: float, speed: float) -> None:
    """Bring on a body that cannot be killed. Until it thinks, it keeps up its speed."""
    body = scene.bodies[index]
    spawn(body, x, y, heading, 1_000_000)
    body.radius, body.energy, body.ready = 0.5, math.inf, True
    body.vx, body.vy = speed * body.ahead_x, speed * body.ahead_y
    scene.actions[index].forward = speed / TOP_SPEED
    scene.occupants[int(y), int(x)] = index


@inline
def _visit(body: Record) -> bool:
    """Tick off the block that a body is in, as a bit in its clocks, and return whether that is new."""
    block = int(body.y) // BLOCK % 8 * 8 + int(body.x) // BLOCK % 8
    before = body.clocks[block // 32]
    body.clocks[block // 32] = before | 1 << block % 32
    return body.clocks[block // 32] != before


@inline
def _advance_arena(scene: Scene) -> None:
    """Play the arena's tick, hiding the one setting that it does not know."""
    status, rules, bodies, actions, missiles, cells, occupants, places, zones = scene
    arena.advance(Scene(status, rules[:-1], bodies, actions, missiles, cells, occupants, places, zones))


class TrialGround(arena.Arena):
    """The candidate is a lone animal, and starts at rest in the middle of a square map."""

    facts: ClassVar = Fact  # type: ignore[assignment]
    law: ClassVar = Law(reset, advance)

    n_animals: int = setting(1, "Only the candidate.", 1, 1)
    drill: int = setting(Drill.ALONE.value, "What the partner does.", 0, len(Drill) - 1)


RULES = TrialGround.layout()
