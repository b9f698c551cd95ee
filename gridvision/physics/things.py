"""Placing things, and finding the thing in a cell. Each cell has a list of them, which is made when first needed."""

from gridvision.jit.kernels import inline
from gridvision.jit.records import Record
from gridvision.physics.spawning import random_cell
from gridvision.physics.state import NOBODY, WorldState


@inline
def place_in(world: WorldState, thing: Record, zone: int) -> None:
    """Make a thing present, in the middle of a random cell of a zone."""
    x, y = random_cell(world, zone)
    thing.x, thing.y, thing.present = x + 0.5, y + 0.5, True
    if world.status.things_listed:
        _leave_list(world, thing)
        _join_list(world, thing)


@inline
def thing_at(world: WorldState, x: float, y: float) -> int:
    """Return the index of a thing that is present in the cell at a point, or NOBODY.

    If you set a thing's `x` and `y` yourself after the tick's first call, it is found there from the next tick.
    """
    cell = _cell_at(world, x, y)
    if cell == NOBODY or not len(world.things):
        return NOBODY
    if not world.status.things_listed:
        _list_things(world)
    number = _first_in(world, cell)
    while number != NOBODY:
        thing = world.things[number]
        if thing.present and _cell_at(world, thing.x, thing.y) == cell:
            break
        number = int(thing.next)
    return number


@inline
def _list_things(world: WorldState) -> None:
    world.status.things_listed = True
    for thing in world.things:
        thing.cell = NOBODY
    for thing in world.things:
        _join_list(world, thing)


@inline
def _first_in(world: WorldState, cell: int) -> int:
    """The table is never cleared, so an entry counts only if its thing agrees."""
    number = int(world.first_things[cell])
    return number if number != NOBODY and world.things[number].cell == cell else NOBODY


@inline
def _join_list(world: WorldState, thing: Record) -> None:
    cell = _cell_at(world, thing.x, thing.y)
    if cell != NOBODY:
        thing.next, world.first_things[cell] = _first_in(world, cell), thing.number
    thing.cell = cell


@inline
def _leave_list(world: WorldState, thing: Record) -> None:
    if thing.cell != NOBODY:
        before = world.things[world.first_things[thing.cell]]
        if before.number == thing.number:
            world.first_things[thing.cell] = thing.next
        else:
            while before.next != thing.number:
                before = world.things[before.next]
            before.next = thing.next
        thing.cell = NOBODY


@inline
def _cell_at(world: WorldState, x: float, y: float) -> int:
    height, width = world.cells.shape
    return int(y) * width + int(x) if 0 <= x < width and 0 <= y < height else NOBODY
