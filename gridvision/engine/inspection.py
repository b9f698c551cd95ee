"""Whether a user's world has left a state in which a game can go on. The senses trust all that is checked here."""

import math

import numpy as np

from gridvision.errors import WorldError
from gridvision.jit.intrinsics import as_row
from gridvision.jit.kernels import kernel
from gridvision.physics.motion import is_wall
from gridvision.physics.state import N_KINDS, NOBODY, WorldState


@kernel
def inspect_state(world: WorldState, facts: np.ndarray, n_kinds: int) -> None:
    """Raise a `WorldError` at the first fault."""
    status, (height, width), total = world.status, world.cells.shape, 0.0
    for index in range(len(facts)):
        total += facts[index]
    if not math.isfinite(total):
        raise WorldError("a fact is not a finite number.")
    for index in range(len(world.bodies)):
        body = world.bodies[index]
        if not math.isfinite(body.x + body.y + body.vx + body.vy + body.heading + body.radius + body.health):
            raise WorldError("a body's position, velocity, heading, radius or health is not a finite number.")
        if body.number != index or not (body.role >= 0 and 0 <= body.cell < height * width):
            raise WorldError("a body's number, role and cell are set by the engine, and must not be changed.")
        if not (body.looks == 0 or N_KINDS <= body.looks < n_kinds):
            raise WorldError("a body's looks must be 0, or one of the world's own kinds, numbered from len(Kind).")
        for value in as_row(world.senses[index]):
            if not math.isfinite(value):
                raise WorldError("a sense is not a finite number.")
        if body.health > 0 and is_wall(world, body.x, body.y):
            raise WorldError("a living body is in a wall, or off the map.")
    if not (NOBODY <= status.goal < len(world.bodies) and 0 <= status.n_missiles <= len(world.missiles)):
        raise WorldError(
            "status.goal must be a body's number or NOBODY, and only the engine may set status.n_missiles."
        )
    for index in range(status.n_missiles):
        missile = world.missiles[index]
        if not math.isfinite(missile.x + missile.y + missile.vx + missile.vy):
            raise WorldError("a missile's position or velocity is not a finite number.")
        if not (missile.ticks_left <= 0 or (0 <= missile.x <= width and 0 <= missile.y <= height)):
            raise WorldError("a missile is off the map. End its flight with missile.ticks_left = 0.")
    for index in range(len(world.things)):
        thing = world.things[index]
        if not ((thing.x >= 0) & (thing.x < width) & (thing.y >= 0) & (thing.y < height)) and thing.present:
            raise WorldError("a thing that is present is off the map, or its position is not a finite number.")
        if not N_KINDS <= thing.kind < n_kinds:
            raise WorldError("a thing's kind must be one of the world's own kinds, which are numbered from len(Kind).")
