"""Moving and colliding. A body either fills a cell and `move`s, or `slide`s through continuous space."""

import math

from gridvision.errors import WorldError
from gridvision.jit.intrinsics import nonnegative
from gridvision.jit.kernels import inline
from gridvision.jit.records import Record
from gridvision.physics import terrain
from gridvision.physics.maths import clamp, direction, length
from gridvision.physics.rng import uniform
from gridvision.physics.state import NOBODY, WorldState, face, to_world

TOP_SPEED = 0.99  # cells a tick along an axis, to which `push` can bring a body
WIDEST, FURTHEST = 0.499, 10_000.0  # the radius of a body that slides, and the way that it goes in a tick


@inline
def turn(world: WorldState, body: Record, limit: float) -> None:
    """Turn a body as its action asks, by up to `limit` degrees, if it has decided on this tick."""
    angle = world.actions[nonnegative(body.number)].turn
    if body.thinks and angle != 0:
        face(body, body.heading + clamp(angle, -limit, limit))


@inline
def push(world: WorldState, body: Record, force: float, viscosity: float) -> None:
    """Change a body's velocity: it loses the share `viscosity`, and gains up to `force` as its last action asks."""
    action = world.actions[nonnegative(body.number)]
    x, y = to_world(body, clamp(action.forward, -1.0, 1.0), clamp(action.strafe, -1.0, 1.0))
    gain = force if action.strafe == 0 else force / max(length(x, y), 1.0)
    body.vx = clamp((1 - viscosity) * body.vx + gain * x, -TOP_SPEED, TOP_SPEED)
    body.vy = clamp((1 - viscosity) * body.vy + gain * y, -TOP_SPEED, TOP_SPEED)


@inline
def move(world: WorldState, body: Record) -> bool:
    """Move a body by its velocity, and return true; unless a wall or another body fills the cell ahead."""
    if not (abs(body.vx) <= 1 and abs(body.vy) <= 1):
        raise WorldError("move takes a body up to one cell a tick along each axis. For more speed, use slide.")
    to_x, to_y = math.floor(body.x + body.vx), math.floor(body.y + body.vy)
    if terrain.bars_step(world.cells, int(body.x), int(body.y), to_x, to_y):
        return False
    cell = nonnegative(to_y * world.cells.shape[1] + to_x)
    before = world.occupants[body.cell]
    _leave_cell(world, body)  # first, so that no branch asks whether it stays in its cell, which is a toss-up
    taken = world.occupants[cell]
    if taken != NOBODY and world.bodies[nonnegative(taken)].health > 0:
        world.occupants[body.cell] = before
        return False
    body.x += body.vx
    body.y += body.vy
    body.cell, world.occupants[cell] = cell, body.number
    return True


@inline
def rebound(world: WorldState, body: Record) -> None:
    """Send a body off at the same speed, in a random direction."""
    speed = length(body.vx, body.vy)
    across, down = direction(uniform(world, 0.0, 360.0))
    body.vx, body.vy = speed * across, speed * down


@inline
def enter_cell(world: WorldState, body: Record) -> None:
    """Make a body the occupant of the cell in which it stands. `move` and `spawn_in` do so themselves."""
    x, y = int(body.x), int(body.y)
    if terrain.is_wall(world.cells, x, y):
        raise WorldError("a body cannot enter a wall, or leave the map.")
    _leave_cell(world, body)
    body.cell = y * world.cells.shape[1] + x
    world.occupants[body.cell] = body.number


@inline
def _leave_cell(world: WorldState, body: Record) -> None:
    if world.occupants[body.cell] == body.number:
        world.occupants[body.cell] = NOBODY


@inline
def occupant(world: WorldState, x: float, y: float) -> int:
    """Return the number of the living body that fills the cell at a point, or NOBODY."""
    height, width = world.cells.shape
    if not (0 <= x < nonnegative(width) and 0 <= y < nonnegative(height)):
        return NOBODY
    number = int(world.occupants[nonnegative(int(y) * width + int(x))])
    return number if number != NOBODY and world.bodies[nonnegative(number)].health > 0 else NOBODY


@inline
def touching(one: Record, other: Record) -> bool:
    """Whether two bodies or things overlap, as discs."""
    dx, dy, reach = one.x - other.x, one.y - other.y, one.radius + other.radius
    return dx * dx + dy * dy < reach * reach


@inline
def is_wall(world: WorldState, x: float, y: float) -> bool:
    """Whether a point is in a wall, or off the map."""
    return not (x >= 0 and y >= 0) or terrain.is_wall(world.cells, int(x), int(y))


@inline
def is_blocked(world: WorldState, x: int, y: int, to_x: int, to_y: int) -> bool:
    """Whether a step to a neighbouring cell ends in a wall, or squeezes between two that touch at a corner."""
    return terrain.bars_step(world.cells, x, y, to_x, to_y)


@inline
def distance_to_wall(world: WorldState, x: float, y: float, dx: float, dy: float, reach: float) -> float:
    """Return the distance to a wall in multiples of (dx, dy), or more than `reach` if no wall is that near."""
    if is_wall(world, x, y) or not abs(dx) + abs(dy) < FURTHEST:
        return 0.0
    return terrain.cast(world.cells, x, y, dx, dy, reach)[0]


@inline
def slide(world: WorldState, body: Record, dx: float, dy: float) -> tuple[bool, bool]:
    """Move a body by (dx, dy), as far as walls allow. Return whether they stopped it along x, and along y.

    It meets walls as a square, no wider than a cell, and passes through other bodies.
    """
    cells, radius = world.cells, min(body.radius, WIDEST)
    if not (0 <= body.x < cells.shape[1] and 0 <= body.y < cells.shape[0] and abs(dx) + abs(dy) < FURTHEST):
        raise WorldError("slide needs a body on the map, and a finite distance to move.")
    box = terrain.cell_at(cells, body.x, body.y)
    reach_x, reach_y = radius + abs(dx), radius + abs(dy)
    if box.left + reach_x < body.x < box.right - reach_x and box.top + reach_y < body.y < box.bottom - reach_y:
        body.x += dx
        body.y += dy
        return False, False
    strides = int(2 * max(abs(dx), abs(dy))) + 1  # none long enough to cross a wall
    stopped_x = stopped_y = False
    for _ in range(strides):
        if not stopped_x:
            x = body.x + dx / strides
            column = math.floor(x + math.copysign(radius, dx))
            low, high = math.floor(body.y - radius), math.floor(body.y + radius)
            stopped_x = terrain.is_wall(cells, column, low) or terrain.is_wall(cells, column, high)
            body.x = _against(column, radius, dx) if stopped_x else x
        if not stopped_y:
            y = body.y + dy / strides
            row = math.floor(y + math.copysign(radius, dy))
            low, high = math.floor(body.x - radius), math.floor(body.x + radius)
            stopped_y = terrain.is_wall(cells, low, row) or terrain.is_wall(cells, high, row)
            body.y = _against(row, radius, dy) if stopped_y else y
    return stopped_x, stopped_y


@inline
def _against(wall: int, radius: float, speed: float) -> float:
    return wall + 0.5 - math.copysign(0.5 + radius + terrain.SKIN, speed)
