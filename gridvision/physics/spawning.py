"""Putting bodies into a game, and the zones in which they start."""

import math

from gridvision.errors import WorldError
from gridvision.jit.kernels import inline
from gridvision.jit.records import Record
from gridvision.physics.motion import enter_cell, occupant
from gridvision.physics.rng import integer, uniform
from gridvision.physics.state import NOBODY, WorldState, face

TRIES_EACH = 50  # for each cell of a zone, so that its last free cell is missed once in 10²¹ times


@inline
def _span(world: WorldState, zone: int) -> tuple[int, int]:
    """Where a zone's cells begin in `places`, and how many they are."""
    number = zone + 0  # compiled code has no int() of a Zone
    if not 0 <= number < len(world.zones) - 1:
        raise WorldError("there is no such zone.")
    return world.zones[number], world.zones[number + 1] - world.zones[number]


@inline
def random_cell(world: WorldState, zone: int) -> tuple[int, int]:
    """Return the x and y of a random cell of a zone."""
    first, count = _span(world, zone)
    index = first + integer(world, count)
    return int(world.places[index, 0]), int(world.places[index, 1])


@inline
def in_zone(world: WorldState, x: float, y: float, zone: int) -> bool:
    """Return whether a point is in a zone. It searches all of the zone's cells."""
    first, count = _span(world, zone)
    found = False
    for index in range(first, first + count):
        found |= 0 <= x - world.places[index, 0] < 1 and 0 <= y - world.places[index, 1] < 1
    return found


@inline
def spawn(body: Record, x: float, y: float, heading: float, health: float) -> None:
    """Put a body into the game at a point. It starts at rest, ready to act and to shoot, with an empty memory."""
    body.x, body.y, body.vx, body.vy = x, y, 0.0, 0.0
    face(body, heading)
    body.health, body.cooldown, body.energy = health, 0, math.inf
    body.ready = body.thinks = body.newborn = True


@inline
def breed(world: WorldState, parent: Record, child: Record) -> None:
    """Give a free body of the same role its parent's genes and an empty memory. In an ecology, the genes mutate.

    The child is spawned where its parent stands, with its parent's health, unless it was spawned on this tick.
    """
    if child.role != parent.role or child.number == parent.number:
        raise WorldError("breed needs a child that is another body of its parent's role.")
    if child.health > 0 and not child.newborn:
        raise WorldError("breed needs a child that is free, with a health of 0 or less.")
    if child.health <= 0:
        spawn(child, parent.x, parent.y, parent.heading, parent.health)
    # A parent that was itself bred on this tick has no genes of its own yet.
    child.parent = parent.number if parent.parent == NOBODY else parent.parent
    world.status.bred = True


@inline
def spawn_in(world: WorldState, body: Record, zone: int, health: float) -> None:
    """Spawn a body in the middle of a free cell of a zone, facing any way."""
    for _ in range(TRIES_EACH * _span(world, zone)[1]):
        x, y = random_cell(world, zone)
        taken = occupant(world, x, y)
        if taken == NOBODY or taken == body.number:
            spawn(body, x + 0.5, y + 0.5, uniform(world, 0.0, 360.0), health)
            enter_cell(world, body)
            return
    raise WorldError("the zone has no free cell. Mark more cells on the map, or have fewer bodies start there.")
